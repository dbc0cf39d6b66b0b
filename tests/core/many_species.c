// Patches in which most species are missing from most subcells.
#include "support/wood.h"

enum { SPECIES = 1000, PLANTS = 3000 };

static void create(wood *w, float draw_m) {
    static vast_species species[SPECIES];
    for (size_t i = 0; i < SPECIES; i++)
        species[i] = (vast_species){sizeof *species, .radius_m = 1, .lod_m = {20 + (float)i / 4, draw_m}};
    assert_ok(wood_create(w, NULL, species, SPECIES));
}

static double gap(double at, double low, double high) {
    return at - fmin(fmax(at, low), high);
}

// Each plant must be listed as its subcell's box alone decides, and no two ranges could be one within a batch of 64.
static void check_ranges(const wood *w) {
    const vast_patch *patch = w->patches[0];
    vast_patch_info info = {.struct_size = sizeof info};
    assert_ok(vast_patch_describe(patch, &info));
    vast_dvec3 n = rotated(random_rotation(), (vast_dvec3){1, 0, 0});
    vast_plane plane = {(float)n.x, (float)n.y, (float)n.z, (float)random_between(-50, 50)};
    vast_visible visible;
    assert_ok(vast_foliage_cull(w->foliage, w->eye, &(vast_camera){sizeof(vast_camera), &w->origin, &plane, 1},
                                &visible, NULL));
    static const vast_range *listed[2 * PLANTS];
    memset(listed, 0, sizeof listed);
    for (const vast_range *range = visible.ranges; range && range < visible.ranges + visible.range_count; range++) {
        assert_true(range->count > 0);
        for (uint32_t i = range->first; i < range->first + range->count; i++) {
            assert_null(listed[i]);
            listed[i] = range;
        }
    }
    size_t subcell = 0, last_subcell = 0;
    for (size_t i = 0; i < info.plant_count; i++, last_subcell = subcell) {
        vast_placement plant;
        vast_subcell box;
        assert_ok(vast_patch_get(patch, i, &plant));
        for (subcell = 0;; subcell++) {
            assert_ok(vast_patch_subcell(patch, subcell, plant.species, &box));
            if (i - box.first < box.count)
                break;
        }
        const vast_dvec3 c = info.corner_m, low = {c.x + box.min.x, c.y + box.min.y, c.z + box.min.z},
                         high = {c.x + box.max.x, c.y + box.max.y, c.z + box.max.z};
        assert_true(gap(plant.pos.x, low.x, high.x) == 0 && gap(plant.pos.z, low.z, high.z) == 0);
        double depth = fmax(n.x * low.x, n.x * high.x) + fmax(n.y * low.y, n.y * high.y) +
                       fmax(n.z * low.z, n.z * high.z) + plane.d,
               beyond = hypot(hypot(gap(0, low.x, high.x), gap(0, low.y, high.y)), gap(0, low.z, high.z)) -
                        (20 + plant.species / 4.0);
        if (fabs(depth) > 0.01)
            assert_int_equal(listed[i] != NULL, depth > 0);
        if (!listed[i])
            continue;
        assert_int_equal(listed[i]->species, plant.species);
        if (fabs(beyond) > 0.01)
            assert_int_equal(listed[i]->lod, beyond > 0);
        const vast_range *before = i ? listed[i - 1] : NULL;
        if (before && before->species == plant.species && before->lod == listed[i]->lod &&
            subcell / 64 == last_subcell / 64)
            assert_ptr_equal(before, listed[i]);
    }
}

TEST(ranges_follow_the_subcells_and_join_across_empty_ones_through_any_edits) {
    static const uint32_t counts[] = {1, 7, 60, SPECIES};
    for (size_t round = 0; round < COUNT(counts); round++) {
        enum { FEW = 400 };
        vast_placement plants[FEW];
        for (uint64_t id = 0; id < FEW; id++) {
            plants[id] = random_plant(id, 150, counts[round]);
            plants[id].pos.y /= 8;
        }
        wood w;
        create(&w, 1000);
        wood_plant(&w, plants, FEW / 2);
        for (int edit = 0; edit < 600; edit++) {
            if (edit % 150 == 0)
                check_ranges(&w);
            const vast_placement *plant = &plants[random_bits() % FEW];
            if (vast_patch_remove(w.patches[0], plant->id, NULL, NULL) != VAST_OK)
                assert_ok(vast_patch_insert(w.patches[0], plant, NULL, NULL, NULL));
        }
        wood_destroy(&w);
    }
}

TEST(a_patch_takes_no_word_for_each_species_in_each_subcell) {
    wood w;
    create(&w, 1000);
    assert_ok(wood_fill(&w, 1, PLANTS, 256, SPECIES));
    vast_patch_info info = {.struct_size = sizeof info};
    assert_ok(vast_patch_describe(w.patches[0], &info));
    assert_true(info.subcell_count > 400 && info.bytes < info.subcell_count * SPECIES * 3 / 4);
    wood_destroy(&w);
}

// The square of that distance is more than a float holds.
TEST(a_species_that_is_never_too_far_is_seen_from_across_a_galaxy) {
    wood w;
    create(&w, 1e30f);
    assert_ok(
        wood_add(&w, (vast_dvec3){1e21, 0, 0}, (vast_patch_desc){.plants = &(vast_placement){0}, .plant_count = 1}));
    vast_visible visible;
    assert_ok(vast_foliage_cull(w.foliage, w.eye, &(vast_camera){sizeof(vast_camera), &w.origin}, &visible, NULL));
    assert_true(visible.range_count == 1 && visible.ranges[0].lod == 1);
    wood_destroy(&w);
}

RUN_TESTS(CASE(ranges_follow_the_subcells_and_join_across_empty_ones_through_any_edits),
          CASE(a_patch_takes_no_word_for_each_species_in_each_subcell),
          CASE(a_species_that_is_never_too_far_is_seen_from_across_a_galaxy))
