// Small queries among plants that stand close together.
#include "support/wood.h"

#include <vast/land/collide.h>

static const vast_species kinds[] = {
    {sizeof *kinds, {0, 1, 0}, 2, .shape = {VAST_SHAPE_CAPSULE, 0.02f, {0, 0, 0}, {0, 0.4f, 0}}},
    {sizeof *kinds, {0, 6, 0}, 5, .shape = {VAST_SHAPE_CAPSULE, 0.5f, {0, -1, 0}, {0.5f, 9, 0}}},
    {.struct_size = sizeof *kinds, {0, 1, 0}, 1.5f}};
enum { MOST = 40000 };
static vast_placement given[MOST];
static vast_obstacle found[MOST];

static vast_placement on_the_ground(uint64_t id, double reach_m, uint32_t species_count) {
    vast_placement plant = random_plant(id, reach_m, species_count);
    plant.pos.y = 0;
    return plant;
}

// Each plant is moved to the probe behind the patch's back, so those that the probe touches are those that it read.
static size_t plants_read(const wood *w, const vast_volume *reach) {
    vast_patch_info info = {.struct_size = sizeof info};
    size_t centre, count;
    assert_ok(vast_patch_describe(w->patches[0], &info));
    assert_ok(vast_patch_find(w->patches[0], 0, &centre));
    for (size_t i = 0; i < info.plant_count; i++)
        ((vast_plant *)info.plants)[i] = info.plants[centre];
    assert_ok(vast_foliage_obstacles(w->foliage, reach, VAST_QUERY_SOLID, NULL, 0, &count, NULL));
    return count;
}

TEST(a_probe_reads_only_the_plants_that_are_near_it) {
    for (size_t count = MOST / 10; count <= MOST; count *= 10) {
        wood w;
        for (size_t id = 1; id < count; id++)
            given[id] = on_the_ground(id, 32, 1);
        given[0] = (vast_placement){.pos = {9, 0, 9}};
        assert_ok(wood_create(&w, NULL, kinds, COUNT(kinds)));
        wood_plant(&w, given, count);
        vast_volume reach = {wood_pos(&w, (vast_dvec3){9, 0, 9}), .radius_m = 0.3};
        // A subcell has a quarter of the plants, and this is their number in 80 m².
        assert_in_range(plants_read(&w, &reach), 1, count * 80 / (64 * 64));
        wood_destroy(&w);
    }
}

// A query of all plants goes through the subcells, and takes the solid ones by the same shapes.
static size_t compare_with_subcells(const wood *w, const vast_volume *region) {
    uint64_t sums[2] = {0};
    size_t count;
    for (uint32_t solid = 0; solid < 2; solid++) {
        assert_ok(vast_foliage_obstacles(w->foliage, region, solid ? VAST_QUERY_SOLID : VAST_QUERY_ALL, found, MOST,
                                         &count, NULL));
        for (const vast_obstacle *o = found; o < found + count; o++)
            if (solid || o->species != 2)
                sums[solid] += vast_hash(o->species, &o->id, sizeof o->id);
    }
    assert_int_equal(sums[1], sums[0]);
    return count;
}

static void compare_ray(const wood *w, vast_pos from) {
    vast_ray ray = {sizeof ray, .from = from, .direction = random_vector(1), .length_m = 20, .radius_m = 0.1};
    vast_ray_hit short_hit = {.distance_m = 20}, long_hit = {.distance_m = 20};
    vast_foliage_ray(w->foliage, &ray, &short_hit, NULL);
    ray.length_m = INFINITY;
    vast_foliage_ray(w->foliage, &ray, &long_hit, NULL);
    assert_near(short_hit.distance_m, fmin(long_hit.distance_m, 20), 1e-6);
}

// It starts thin, grows thick and past its corner, and is felled again. Some plants are far wider than a subcell.
TEST(a_small_query_finds_the_same_plants_through_any_edits) {
    wood w;
    size_t total = 0;
    for (size_t id = 0; id < 50; id++)
        given[id] = on_the_ground(id, 20, COUNT(kinds));
    assert_ok(wood_create(&w, NULL, kinds, COUNT(kinds)));
    assert_ok(wood_add(&w, (vast_dvec3){0},
                       (vast_patch_desc){.rotation = {0.01, 0.6, 0, 0.8}, .plants = given, .plant_count = 50}));
    for (uint64_t id = 50; id < 3000; id++) {
        vast_placement plant = on_the_ground(id, id % 200 ? 20 : 20 + (double)id / 20, COUNT(kinds));
        vast_shape beam = {VAST_SHAPE_BOX, 0, {0, 0, 0}, {(float)id, 0.5f, 0.5f}};
        if (id < 2000)
            assert_ok(
                vast_patch_insert(w.patches[0], &plant, id % 97 || plant.species == 2 ? NULL : &beam, NULL, NULL));
        if (id >= 1500)
            assert_ok(vast_patch_remove(w.patches[0], id - 1500, NULL, NULL));
        vast_dvec3 at = random_vector(25);
        at.y /= 10;
        vast_volume region = {wood_pos(&w, at), random_rotation(), {0, 0, random_between(0, 3)}, random_between(0, 2)};
        total += compare_with_subcells(&w, &region);
        compare_ray(&w, region.pos);
    }
    assert_true(total > 3000);
    wood_destroy(&w);
}

TEST(a_walker_meets_the_trunk_that_it_touches_among_hundreds_that_it_nearly_does) {
    wood w;
    for (size_t id = 0; id < 300; id++)
        given[id] = (vast_placement){id, {(float)(0.4 * cos((double)id)), 0.5f, (float)(0.4 * sin((double)id))}};
    given[299].pos = (vast_vec3){0.3f, 0.5f, 0};
    assert_ok(wood_create(&w, NULL, kinds, COUNT(kinds)));
    wood_plant(&w, given, 300);
    vast_probe probe = {wood_pos(&w, (vast_dvec3){0, 0.9, 0}), {0, 0.6, 0}, .radius_m = 0.3};
    vast_foliage_collide(w.foliage, &probe);
    assert_int_equal(probe.count, 1);
    assert_int_equal(probe.contacts[0].body, 299);
    wood_destroy(&w);
}

static vast_result grow_and_edit(const vast_host *host) {
    wood w;
    vast_result result = wood_create(&w, host, kinds, COUNT(kinds));
    if (result == VAST_OK)
        result = wood_add(&w, (vast_dvec3){0}, (vast_patch_desc){.plants = given, .plant_count = 100});
    for (size_t id = 100; id < 102 && result == VAST_OK; id++)
        result = vast_patch_insert(w.patches[0], &given[id], NULL, NULL, NULL);
    wood_destroy(&w);
    return result;
}

TEST(a_thicket_survives_every_refused_allocation) {
    for (size_t id = 0; id < 102; id++)
        given[id] = on_the_ground(id, id < 101 ? 5 : 0, 2);
    given[101].pos.x = -50;
    sweep_allocations(grow_and_edit);
}

RUN_TESTS(CASE(a_probe_reads_only_the_plants_that_are_near_it),
          CASE(a_small_query_finds_the_same_plants_through_any_edits),
          CASE(a_walker_meets_the_trunk_that_it_touches_among_hundreds_that_it_nearly_does),
          CASE(a_thicket_survives_every_refused_allocation))
