// What a land's rules grow under shapes, in water and on materials.
#include "support/shaped.h"

enum { MOST = 24000, PINE = 0, OAK, FERN };

static const vast_species species[] = {
    {sizeof *species, {0, 6, 0}, 7, .shape = {VAST_SHAPE_CAPSULE, 0.3f, {0, 0, 0}, {0, 10, 0}}},
    {sizeof *species, {0, 6, 0}, 7, .shape = {VAST_SHAPE_CAPSULE, 0.5f, {0, 0, 0}, {0, 6, 0}}},
    {sizeof *species, {0, 0.5f, 0}, 1}};

// The plants of cells -1, 0 and 0, 0, from the land's zero and in the order of their places.
typedef struct wood {
    vast_placement plants[MOST];
    size_t count;
} wood;

static wood before, after;

static int by_place(const void *a, const void *b) {
    const vast_vec3 first = ((const vast_placement *)a)->pos, second = ((const vast_placement *)b)->pos;
    return first.x != second.x ? (first.x > second.x) - (first.x < second.x)
                               : (first.z > second.z) - (first.z < second.z);
}

static void grow(shaped_desc desc, wood *out) {
    shaped s;
    desc.species = species, desc.species_count = COUNT(species);
    assert_ok(shaped_create(&s, desc, NULL));
    out->count = 0;
    for (int x = -1; x <= 0; x++) {
        vast_land_cell *cell;
        assert_ok(vast_loader_load(s.loader, &(vast_cell_key){VAST_GRID_PLANTS, .x = x}, &cell, NULL));
        vast_placement plant;
        for (size_t i = 0; cell->patch && vast_patch_get(cell->patch, i, &plant) == VAST_OK; i++) {
            assert_true(out->count < MOST);
            plant.pos.x += 256 * (float)x;
            out->plants[out->count++] = plant;
        }
        vast_land_discard(s.land, cell);
    }
    qsort(out->plants, out->count, sizeof *out->plants, by_place);
    shaped_destroy(&s);
}

// With the same id, at the same x and z.
static bool has(const wood *w, const vast_placement *plant) {
    const vast_placement *same = bsearch(plant, w->plants, w->count, sizeof *plant, by_place);
    return same && same->id == plant->id && same->scale == plant->scale;
}

static vast_scatter_rule rule_of(uint64_t key, uint32_t version, uint32_t kind, double per_hectare) {
    return (vast_scatter_rule){sizeof(vast_scatter_rule), key, version, kind, per_hectare};
}

static vast_land_shape disc(uint64_t key, double x, double z, double radius_m, uint32_t effects) {
    return (vast_land_shape){sizeof(vast_land_shape), key, .effects = effects, .anchor = moved((vast_pos){0}, x, 0, z),
                             .radius_m = radius_m};
}

// From the edge of a disc's falloff.
static double outside_m(const vast_land_shape *shape, const vast_placement *plant) {
    const vast_dvec3 middle = vast_pos_to_metres(&shape->anchor);
    return hypot(plant->pos.x - middle.x, plant->pos.z - middle.z) - shape->radius_m - shape->falloff_m;
}

static size_t count_in(const wood *w, const vast_land_shape *shape, uint32_t kind) {
    size_t count = 0;
    for (size_t i = 0; i < w->count; i++)
        count += w->plants[i].species == kind && outside_m(shape, &w->plants[i]) < 0;
    return count;
}

static void assert_same_outside(const vast_land_shape *shapes, size_t count) {
    for (int way = 0; way < 2; way++) {
        const wood *from = way ? &before : &after, *to = way ? &after : &before;
        for (const vast_placement *plant = from->plants; plant < from->plants + from->count; plant++) {
            double least_m = INFINITY;
            for (size_t i = 0; i < count; i++)
                least_m = fmin(least_m, outside_m(&shapes[i], plant));
            assert_true(least_m < 1e-3 || has(to, plant));
        }
    }
}

static void assert_trunks_apart(const wood *w) {
    for (const vast_placement *a = w->plants; a < w->plants + w->count; a++)
        for (const vast_placement *b = a + 1; b < w->plants + w->count && b->pos.x - a->pos.x < 1; b++) {
            assert_true(a->id != b->id);
            assert_true(a->species == FERN || b->species == FERN ||
                        hypotf(a->pos.x - b->pos.x, a->pos.z - b->pos.z) >
                            species[a->species].shape.radius_m + species[b->species].shape.radius_m ||
                        (a->species == OAK && b->species == OAK));
        }
}

TEST(a_road_has_no_tree_within_4_m_of_its_line_and_every_other_stays_as_it_was) {
    const vast_land_point ends[] = {{-300, 20}, {300, 220}};
    for (int round = 0; round < 4; round++) {
        const vast_land_shape road = {sizeof road,
                                      1,
                                      0,
                                      VAST_OUTLINE_PATH,
                                      VAST_EFFECT_PLANTS | (round / 2 ? VAST_EFFECT_GRADE : 0),
                                      .points = ends,
                                      2,
                                      .radius_m = 4};
        vast_scatter_rule rules[] = {rule_of(1, 1 + round % 2, PINE, 250), rule_of(2, 1 + round % 2, OAK, 150)};
        rules[1].spacing_m = 3, rules[0].max_slope = 0.5;
        grow((shaped_desc){.rules = rules, 2}, &before);
        grow((shaped_desc){.ground = {0, &road, 1}, .rules = rules, 2}, &after);
        size_t kept = 0;
        for (const vast_placement *plant = before.plants; plant < before.plants + before.count; plant++) {
            const double from_line_m = fabs(3.0 * plant->pos.z - plant->pos.x - 360) / sqrt(10);
            kept += has(&after, plant);
            assert_true(fabs(from_line_m - 4) < 1e-3 || has(&after, plant) == (from_line_m > 4));
        }
        assert_int_equal(after.count, kept);
        assert_in_range(before.count - kept, 100, 200);
    }
}

TEST(shares_multiply_and_thickening_only_adds_plants_inside_its_shape) {
    vast_land_shape shapes[] = {disc(1, -100, 120, 80, VAST_EFFECT_PLANTS), disc(2, 120, 120, 70, VAST_EFFECT_PLANTS),
                                disc(3, 120, 120, 70, VAST_EFFECT_PLANTS)};
    shapes[0].plant_share = 3, shapes[0].only_species = PINE + 1;
    shapes[1].plant_share = 8, shapes[2].plant_share = 0.25;
    for (int round = 0; round < 4; round++) {
        vast_scatter_rule rules[] = {rule_of(1, 1 + round % 2, PINE, 100), rule_of(2, 1 + round % 2, OAK, 60)};
        rules[0].spacing_m = round / 2 ? 2 : 0;
        grow((shaped_desc){.rules = rules, 2}, &before);
        grow((shaped_desc){.ground = {0, shapes, 3}, .rules = rules, 2}, &after);
        for (size_t i = 0; i < before.count; i++)
            assert_true(has(&after, &before.plants[i]));
        assert_same_outside(shapes, 2);
        assert_near((double)count_in(&after, &shapes[0], PINE) / (M_PI * 0.64 * 100), 3, 0.2);
        assert_int_equal(count_in(&after, &shapes[0], OAK), count_in(&before, &shapes[0], OAK));
        assert_near((double)count_in(&after, &shapes[1], OAK) / (M_PI * 0.49 * 60), 2, 0.2);
        if (round % 2)
            assert_trunks_apart(&after);
    }
}

static const vast_ground_material soils[] = {{sizeof *soils, 1}, {sizeof *soils, 2, .min_slope = 0.3}};

static vast_land_shape random_disc(uint64_t key) {
    const uint32_t effects = (uint32_t)(random_bits() % 32);
    const double x = random_between(-80, 80), z = random_between(60, 200);
    vast_land_shape shape =
        disc(key, x, z, random_between(5, 50),
             (effects & 1 ? VAST_EFFECT_LEVEL : 0) | (effects & 2 ? VAST_EFFECT_MATERIAL : 0) |
                 (effects & 4 ? VAST_EFFECT_WATER : 0) | (effects >= 8 || !effects ? VAST_EFFECT_PLANTS : 0));
    shape.falloff_m = random_bits() % 2 ? 0 : 15;
    shape.level_m = random_between(220, 270);
    shape.water_m = random_between(150, 215);
    shape.material = (uint32_t)(random_bits() % 2);
    shape.plant_share = random_between(0, 4);
    return shape;
}

// The oaks are of version 1, so they may touch one another.
TEST(no_shape_changes_a_plant_outside_it_or_lets_two_trunks_meet) {
    vast_scatter_rule rules[] = {rule_of(1, 2, PINE, 250), rule_of(2, 1, OAK, 150), rule_of(3, 2, PINE, 100),
                                 rule_of(4, 2, FERN, 100)};
    rules[0].max_slope = 0.35;
    rules[1].min_altitude_m = 240, rules[1].max_altitude_m = 300;
    rules[2].materials = 2, rules[2].spacing_m = 2.5;
    rules[3].spacing_m = 1, rules[3].clump_m = 64, rules[3].bare_share = 0.3;
    shaped_desc desc = {.ground = {.materials = soils, .material_count = 2}, .rules = rules, COUNT(rules)};
    grow(desc, &before);
    for (int round = 0; round < 8; round++) {
        vast_land_shape shapes[4];
        for (size_t i = 0; i < 3; i++)
            shapes[i] = random_disc(i);
        desc.ground.shapes = shapes, desc.ground.shape_count = 3;
        grow(desc, &after);
        assert_same_outside(shapes, 3);
        assert_trunks_apart(&after);
        if (round < 7)
            continue;
        // One that clears does nothing else, even among those that thicken.
        shapes[0].effects |= VAST_EFFECT_PLANTS, shapes[0].plant_share = 8;
        grow(desc, &before);
        shapes[3] = (vast_land_shape){sizeof *shapes, 9, .effects = VAST_EFFECT_PLANTS, .anchor = shapes[0].anchor,
                                      .radius_m = shapes[0].radius_m / 2};
        desc.ground.shape_count = 4;
        grow(desc, &after);
        assert_same_outside(&shapes[3], 1);
        assert_true(after.count < before.count);
    }
}

// From 190 m at z = 0 to 200 m at z = 256.
static double shore(double x, double z) {
    (void)x;
    return 190 + z / 25.6;
}

static void heights_of(const wood *w, uint32_t kind, double *lowest_m, double *highest_m) {
    *lowest_m = INFINITY, *highest_m = -INFINITY;
    for (size_t i = 0; i < w->count; i++)
        if (w->plants[i].species == kind) {
            *lowest_m = fmin(*lowest_m, w->plants[i].pos.y);
            *highest_m = fmax(*highest_m, w->plants[i].pos.y);
        }
}

TEST(nothing_grows_in_a_lake_or_the_sea_unless_its_rule_asks) {
    vast_land_shape lake = disc(1, 0, 128, 400, VAST_EFFECT_WATER);
    lake.water_m = 195;
    vast_scatter_rule rules[] = {rule_of(1, 1, PINE, 100), rule_of(2, 2, OAK, 100), rule_of(3, 2, FERN, 100)};
    rules[1].min_depth_m = -1, rules[1].max_depth_m = 0.5;
    rules[2].min_depth_m = 1, rules[2].max_depth_m = 3;
    const double expected[][2] = {{195, 200}, {194.5, 200}, {192, 194}};
    for (size_t sea = 0; sea < 2; sea++) {
        grow(
            (shaped_desc){
                .ground = {0, &lake, !sea, .has_sea = sea, .sea_m = 195}, .height_at = shore, .rules = rules, 3},
            &after);
        for (uint32_t kind = 0; kind < 3; kind++) {
            double lowest_m, highest_m;
            heights_of(&after, kind, &lowest_m, &highest_m);
            assert_near(lowest_m, expected[kind][0] + 0.05, 0.051);
            assert_near(highest_m, expected[kind][1] - 0.05, 0.051);
        }
    }
}

TEST(a_rule_grows_only_where_its_material_is_the_strongest) {
    vast_land_shape patch = disc(1, -100, 100, 60, VAST_EFFECT_MATERIAL);
    patch.material = 1, patch.falloff_m = 10;
    vast_scatter_rule rule = rule_of(1, 2, PINE, 200);
    rule.materials = 2;
    const shaped_desc desc = {.ground = {0, &patch, 1, soils, 2}, .rules = &rule, 1};
    grow(desc, &after);
    shaped s;
    assert_ok(shaped_create(&s, desc, NULL));
    for (const vast_placement *plant = after.plants; plant < after.plants + after.count; plant++) {
        const vast_pos pos = shaped_place(&s, plant->pos.x, plant->pos.z);
        vast_ground_sample sample;
        assert_ok(vast_loader_sample(s.loader, &pos, &sample, NULL));
        assert_int_equal(sample.mix.materials[0], 1);
    }
    shaped_destroy(&s);
    patch.falloff_m = 0;
    assert_near((double)count_in(&after, &patch, PINE), M_PI * 0.36 * 200, 12);
    assert_true(after.count > 400);
    rule.materials = 4;
    vast_error error;
    assert_int_equal(shaped_create(&s, desc, &error), VAST_ERR_NOT_FOUND);
    assert_contains(error.message, "material 2");
    shaped_destroy(&s);
}

TEST(a_tiles_cover_heeds_shapes_water_and_materials) {
    vast_land_shape shapes[] = {disc(1, 128, 192, 50, VAST_EFFECT_PLANTS), disc(2, 320, 192, 50, VAST_EFFECT_PLANTS),
                                disc(3, 512, 192, 50, VAST_EFFECT_MATERIAL)};
    shapes[1].plant_share = 2, shapes[2].material = 1;
    vast_scatter_rule rule = rule_of(1, 2, PINE, 200);
    rule.materials = 1;
    shaped s;
    assert_ok(shaped_create(
        &s,
        (shaped_desc){
            .ground = {0, shapes, 3, soils, 2, .has_sea = 1, .sea_m = 193}, .height_at = shore, .rules = &rule, 1},
        NULL));
    vast_land_cell *tile;
    float shares[VAST_TILE_QUADS + 1][VAST_TILE_QUADS + 1];
    assert_ok(vast_loader_load(s.loader, &(vast_cell_key){VAST_GRID_TERRAIN}, &tile, NULL));
    assert_ok(vast_land_cover(s.land, tile, 0, (float *)shares, NULL));
    assert_true(shares[6][4] == 0 && shares[6][10] == 2 && shares[6][16] == 0 && shares[6][22] == 1);
    assert_true(shares[2][22] == 0 && shares[3][22] == 1);
    vast_land_discard(s.land, tile);
    shaped_destroy(&s);
}

TEST(a_land_grows_what_a_stand_does) {
    const vast_scatter_rule rules[] = {rule_of(1, 2, PINE, 200), rule_of(2, 2, OAK, 200), rule_of(3, 2, FERN, 50)};
    grow((shaped_desc){.rules = rules, 3}, &after);
    size_t in_first = 0;
    for (size_t i = 0; i < after.count; i++)
        in_first += after.plants[i].pos.x >= 0;
    assert_ok(vast_scatter_grow_stand(&(vast_scatter_stand){sizeof(vast_scatter_stand), NULL, rules, 3, species, 3},
                                      &(vast_scatter_cell){sizeof(vast_scatter_cell), .size_m = 256}, before.plants,
                                      MOST, &before.count, NULL));
    assert_int_equal(before.count, in_first);
    uint64_t ids = 0;
    for (size_t i = 0; i < in_first; i++)
        ids += before.plants[i].id - after.plants[after.count - 1 - i].id;
    assert_int_equal(ids, 0);
}

// Saves name these plants. If this fails, restore the algorithm and give the new one a new version.
TEST(what_shapes_let_grow_is_the_same_on_every_machine_and_in_every_release) {
    vast_land_shape shapes[] = {disc(1, 0, 100, 50, VAST_EFFECT_PLANTS), disc(2, 40, 140, 30, VAST_EFFECT_MATERIAL)};
    shapes[0].plant_share = 3, shapes[0].falloff_m = 20, shapes[1].material = 1;
    vast_scatter_rule rules[] = {rule_of(1, 2, PINE, 200), rule_of(2, 1, OAK, 50), rule_of(3, 2, PINE, 100)};
    rules[2].materials = 2, rules[2].spacing_m = 2.5;
    grow((shaped_desc){.ground = {0, shapes, 2, soils, 2}, .rules = rules, 3}, &after);
    uint64_t ids = 0;
    for (size_t i = 0; i < after.count; i++)
        ids += after.plants[i].id;
    assert_int_equal(after.count, 3973);
    assert_int_equal(ids, 0xe757e8e62eaa67e1);
}

static vast_result load_thickened(const vast_host *host) {
    vast_land_shape grove = disc(1, 100, 100, 30, VAST_EFFECT_PLANTS);
    grove.plant_share = 3;
    const vast_scatter_rule rule = rule_of(1, 2, PINE, 20);
    shaped s;
    vast_land_cell *cell = NULL;
    vast_result result = shaped_create(&s, (shaped_desc){host, {0, &grove, 1}, .rules = &rule, 1, species, 3}, NULL);
    if (result == VAST_OK)
        result = vast_loader_load(s.loader, &(vast_cell_key){VAST_GRID_PLANTS}, &cell, NULL);
    vast_land_discard(s.land, cell);
    shaped_destroy(&s);
    return result;
}

TEST(a_failed_allocation_is_reported_and_leaks_nothing) {
    sweep_allocations(load_thickened);
}

RUN_TESTS(CASE(a_road_has_no_tree_within_4_m_of_its_line_and_every_other_stays_as_it_was),
          CASE(shares_multiply_and_thickening_only_adds_plants_inside_its_shape),
          CASE(no_shape_changes_a_plant_outside_it_or_lets_two_trunks_meet),
          CASE(nothing_grows_in_a_lake_or_the_sea_unless_its_rule_asks),
          CASE(a_rule_grows_only_where_its_material_is_the_strongest),
          CASE(a_tiles_cover_heeds_shapes_water_and_materials), CASE(a_land_grows_what_a_stand_does),
          CASE(what_shapes_let_grow_is_the_same_on_every_machine_and_in_every_release),
          CASE(a_failed_allocation_is_reported_and_leaks_nothing))
