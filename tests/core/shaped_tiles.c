// Tiles of every level under random shapes, insets and detail.
#include "support/shaped.h"

enum { SHAPES = 5, QUADS = VAST_TILE_QUADS };

typedef struct trial {
    vast_land_shape shapes[SHAPES];
    vast_land_point points[SHAPES][8];
    vast_terrain_inset inset;
    shaped_desc desc;
} trial;

// All lies round the corner where four tiles meet, which on a ring is on its seam.
static void make_trial(trial *t, int round) {
    for (int i = 0; i < SHAPES; i++)
        t->shapes[i] = random_shape((uint64_t)i, 0, 0, t->points[i]);
    t->inset = (vast_terrain_inset){-31.5, -20, 44, 57.25, -4};
    t->desc = (shaped_desc){.ground = {.shapes = t->shapes,
                                       .shape_count = SHAPES,
                                       .insets = &t->inset,
                                       .inset_count = round % 3 == 1,
                                       .detail = round % 5 == 2},
                            .ring_radius_m = round % 2 ? 1500 : 0};
}

static vast_land_cell *load_tile(const shaped *s, int level, int64_t x, int64_t z) {
    const int64_t lap = (int64_t)(2 * M_PI * s->layout.ring_radius_m / ldexp(QUADS * s->layout.spacing_m, level) + 0.5);
    vast_land_cell *tile;
    assert_ok(vast_loader_load(
        s->loader, &(vast_cell_key){VAST_GRID_TERRAIN, (uint32_t)level, lap ? (x + lap) % lap : x, 0, z}, &tile, NULL));
    return tile;
}

static float sample(const vast_land_cell *tile, int i, int j) {
    return tile->heights[(j + 1) * VAST_TILE_SIDE + i + 1];
}

static bool exists(const shaped *s, int level, double x, double z, vast_cell_key *key, vast_dvec3 *offset_m) {
    const vast_pos pos = shaped_place(s, x, z);
    return vast_land_locate(s->land, VAST_GRID_TERRAIN, (uint32_t)level, &pos, key, offset_m, NULL) == VAST_OK;
}

static int finest_level(const shaped *s, double x, double z) {
    int level = 0;
    while (exists(s, level - 1, x, z, &(vast_cell_key){0}, NULL))
        level--;
    return level;
}

static void assert_meets_parent(const shaped *s, const vast_land_cell *tile) {
    const vast_cell_key *key = &tile->key;
    const int odd_x = (int)(key->x & 1), odd_z = (int)(key->z & 1);
    vast_land_cell *parent = load_tile(s, (int32_t)key->level + 1, (key->x - odd_x) / 2, (key->z - odd_z) / 2);
    for (int j = 0; j <= QUADS; j += 2)
        for (int i = 0; i <= QUADS; i += 2)
            assert_true(sample(tile, i, j) == sample(parent, (odd_x * QUADS + i) / 2, (odd_z * QUADS + j) / 2));
    vast_land_discard(s->land, parent);
}

// A neighbour of the same level has the very same samples. Where there is none, the edge is the parent's straight one,
// and the neighbour is no more than one level coarser.
static void assert_meets_neighbour(const shaped *s, const vast_land_cell *tile, int step_x, int step_z, int *ends) {
    const int level = (int32_t)tile->key.level;
    const double width_m = QUADS * tile->spacing_m, x = ((double)(tile->key.x + step_x) + 0.5) * width_m,
                 z = ((double)(tile->key.z + step_z) + 0.5) * width_m;
    vast_cell_key key;
    if (exists(s, level, x, z, &key, NULL)) {
        vast_land_cell *next = load_tile(s, level, key.x, key.z);
        for (int j = -1; j <= QUADS + 1; j++)
            for (int i = -1; i <= QUADS + 1; i++)
                if (abs(2 * (i - step_x * QUADS) - QUADS) <= QUADS + 2 &&
                    abs(2 * (j - step_z * QUADS) - QUADS) <= QUADS + 2)
                    assert_true(sample(tile, i, j) == sample(next, i - step_x * QUADS, j - step_z * QUADS));
        vast_land_discard(s->land, next);
        return;
    }
    assert_true(exists(s, level + 1, x, z, &key, NULL));
    const int along_x = !step_x, along_z = !step_z;
    for (int n = 1; n < QUADS; n += 2) {
        const int i = along_x ? n : (step_x > 0) * QUADS, j = along_z ? n : (step_z > 0) * QUADS;
        assert_near(sample(tile, i, j),
                    (sample(tile, i - along_x, j - along_z) + sample(tile, i + along_x, j + along_z)) / 2, 1e-4);
    }
    ++*ends;
}

// It runs first, so that its random shapes stay the same.
TEST(every_platform_shapes_the_ground_to_the_same_bits) {
    uint64_t hash = 0;
    for (int round = 0; round < 4; round++) {
        trial t;
        shaped s;
        make_trial(&t, round);
        assert_ok(shaped_create(&s, t.desc, NULL));
        for (int level = -6; level <= 1; level++) {
            vast_land_cell *tile = load_tile(&s, level, -1, 0);
            hash = vast_hash(hash, tile->heights, VAST_TILE_SAMPLES * sizeof(float));
            vast_land_discard(s.land, tile);
            const vast_ground ground = shaped_ground(&s, 7.3 * level, 11.1 * round);
            hash = vast_hash(hash, &ground, sizeof ground);
        }
        shaped_destroy(&s);
    }
    assert_int_equal(hash, 0x1cd096945d5f1807);
}

TEST(random_shapes_leave_no_crack_between_tiles_or_levels) {
    int ends = 0;
    for (int round = 0; round < 10; round++) {
        trial t;
        shaped s;
        make_trial(&t, round);
        assert_ok(shaped_create(&s, t.desc, NULL));
        for (int n = 0; n < 14; n++) {
            const vast_dvec3 at = random_vector(n % 3 ? 130 : 700);
            const int level = n ? finest_level(&s, at.x, at.z) + (n % 7 == 1) : 0;
            vast_cell_key key;
            assert_true(exists(&s, level, at.x, at.z, &key, NULL));
            vast_land_cell *tile = load_tile(&s, level, key.x, key.z);
            if (level < 1)
                assert_meets_parent(&s, tile);
            for (int edge = 0; edge < 4; edge++)
                assert_meets_neighbour(&s, tile, edge < 2 ? 2 * edge - 1 : 0, edge < 2 ? 0 : 2 * edge - 5, &ends);
            vast_land_discard(s.land, tile);
        }
        shaped_destroy(&s);
    }
    assert_true(ends > 20);
}

TEST(a_point_is_on_the_finest_tile_there) {
    for (int round = 0; round < 10; round++) {
        trial t;
        shaped s;
        make_trial(&t, round);
        assert_ok(shaped_create(&s, t.desc, NULL));
        for (int n = 0; n < 40; n++) {
            const vast_dvec3 at = random_vector(n % 4 ? 90 : 300);
            vast_cell_key key;
            vast_dvec3 offset;
            assert_true(exists(&s, finest_level(&s, at.x, at.z), at.x, at.z, &key, &offset));
            vast_land_cell *tile = load_tile(&s, (int32_t)key.level, key.x, key.z);
            for (int i = 0; i < 30; i++) {
                const double x = random_between(0, QUADS * tile->spacing_m),
                             z = random_between(0, QUADS * tile->spacing_m);
                assert_near(shaped_ground(&s, at.x - offset.x + x, at.z - offset.z + z).height_m,
                            vast_tile_ground(tile->heights, tile->spacing_m, x, z).height_m, 2e-4);
            }
            vast_land_discard(s.land, tile);
        }
        shaped_destroy(&s);
    }
}

TEST(shapes_give_the_same_bits_at_any_distance) {
    trial t;
    shaped near, far;
    make_trial(&t, 0);
    assert_ok(shaped_create(&near, t.desc, NULL));
    t.desc.zero_tile = INT64_C(1) << 47;
    assert_ok(shaped_create(&far, t.desc, NULL));
    for (int i = 0; i < 500; i++) {
        const vast_dvec3 at = random_vector(100);
        assert_true(shaped_ground(&near, at.x, at.z).height_m == shaped_ground(&far, at.x, at.z).height_m);
    }
    shaped_destroy(&near);
    shaped_destroy(&far);
}

TEST(a_shape_past_the_rim_of_the_finest_tiles_changes_the_coarser_ones) {
    const vast_land_shape sunk = {
        .struct_size = sizeof sunk, .effects = VAST_EFFECT_LEVEL, .radius_m = 3300, .falloff_m = 500};
    shaped s;
    assert_ok(shaped_create(&s, (shaped_desc){.ground = {.shapes = &sunk, .shape_count = 1}, .samples = 33}, NULL));
    vast_land_cell *tile = load_tile(&s, 1, -2, 0);
    for (int i = 0; i < 200; i++) {
        const double x = random_between(0, 2048), z = random_between(0, 2048);
        assert_near(shaped_ground(&s, x - 4096, z).height_m, vast_tile_ground(tile->heights, 64, x, z).height_m, 1e-6);
    }
    assert_true(sample(tile, 32, 0) == 0 && sample(tile, 0, 0) > 190);
    vast_land_discard(s.land, tile);
    shaped_destroy(&s);
}

static double ripples(double x, double z) {
    return 100 + x / 16 + sin(x) * cos(z / 2);
}

TEST(an_inset_gives_its_own_samples_and_changes_nothing_two_samples_away) {
    const vast_terrain_inset inset = {100, 1000, 200, 1100, -5};
    shaped bare, s;
    assert_ok(shaped_create(&bare, (shaped_desc){.height_at = ripples}, NULL));
    assert_ok(
        shaped_create(&s, (shaped_desc){.ground = {.insets = &inset, .inset_count = 1}, .height_at = ripples}, NULL));
    for (int i = 0; i < 400; i++) {
        const double x = floor(random_between(100, 201)), z = floor(random_between(1000, 1101)),
                     aside = i % 2 ? 67 : 233;
        assert_true(shaped_ground(&s, x, z).height_m == (float)ripples(x, z));
        assert_true(shaped_ground(&s, aside, z).height_m == shaped_ground(&bare, aside, z).height_m);
    }
    assert_int_equal(finest_level(&s, 150, 1050), -5);
    assert_int_equal(finest_level(&s, 150, 4000), 0);
    vast_cell_range tiles;
    assert_ok(vast_layout_inset_tiles(&s.layout, &inset, -5, &tiles, NULL));
    assert_memory_equal(&tiles, &((vast_cell_range){{3, 0, 31}, {6, 0, 34}}), sizeof tiles);
    assert_int_equal(vast_layout_inset_tiles(&s.layout, &inset, -6, &tiles, NULL), VAST_ERR_NOT_FOUND);
    shaped_destroy(&s);
    shaped_destroy(&bare);
}

static double hillside(double x, double z) {
    return x / 5 + z / 10;
}

// The root mean square of how far the ground is from the line between the points `half_m` to each side.
static double roughness_m(const shaped *s, double half_m) {
    double sum = 0;
    for (int i = 0; i < 400; i++) {
        const double x = (2 * floor(random_between(0, 200)) + 1) * half_m, z = 32 * floor(random_between(0, 50)),
                     off_m = shaped_ground(s, x, z).height_m -
                             (shaped_ground(s, x - half_m, z).height_m + shaped_ground(s, x + half_m, z).height_m) / 2;
        sum += off_m * off_m;
    }
    return sqrt(sum / 400);
}

TEST(detail_keeps_the_samples_and_is_as_rough_as_real_ground) {
    shaped s, other;
    assert_ok(shaped_create(&s, (shaped_desc){.ground.detail = 1, .height_at = hillside}, NULL));
    assert_ok(
        shaped_create(&other, (shaped_desc){.ground = {.detail = 1, .detail_seed = 1}, .height_at = hillside}, NULL));
    for (int i = -40; i < 40; i++) {
        assert_true(shaped_ground(&s, 32 * i, 96 * i).height_m == (float)hillside(32 * i, 96 * i));
        assert_true(shaped_ground(&s, 32 * i + 7, 5).height_m != shaped_ground(&other, 32 * i + 7, 5).height_m);
    }
    assert_near(log2(roughness_m(&s, 16) / roughness_m(&s, 1)) / 4, 0.9, 0.06);
    assert_int_equal(finest_level(&s, 5e5, -7e5), -5);
    shaped_destroy(&s);
    shaped_destroy(&other);
}

static vast_result load_under_shapes(const vast_host *host) {
    static trial t;
    if (!t.desc.ground.shapes) {
        make_trial(&t, 4);
        t.shapes[0].effects = VAST_EFFECT_SMOOTH, t.shapes[0].order = 9, t.shapes[0].falloff_m = 200;
        t.desc.per_hectare = 2;
    }
    shaped s;
    t.desc.host = host;
    vast_result result = shaped_create(&s, t.desc, NULL);
    const vast_cell_key keys[] = {{VAST_GRID_TERRAIN, (uint32_t)-4}, {VAST_GRID_PLANTS}};
    for (size_t i = 0; i < COUNT(keys) && result == VAST_OK; i++) {
        vast_land_cell *cell = NULL;
        result = vast_loader_load(s.loader, &keys[i], &cell, NULL);
        vast_land_discard(s.land, cell);
    }
    shaped_destroy(&s);
    return result;
}

TEST(every_failed_allocation_is_reported_and_leaks_nothing) {
    sweep_allocations(load_under_shapes);
}

RUN_TESTS(CASE(every_platform_shapes_the_ground_to_the_same_bits),
          CASE(random_shapes_leave_no_crack_between_tiles_or_levels), CASE(a_point_is_on_the_finest_tile_there),
          CASE(shapes_give_the_same_bits_at_any_distance),
          CASE(a_shape_past_the_rim_of_the_finest_tiles_changes_the_coarser_ones),
          CASE(an_inset_gives_its_own_samples_and_changes_nothing_two_samples_away),
          CASE(detail_keeps_the_samples_and_is_as_rough_as_real_ground),
          CASE(every_failed_allocation_is_reported_and_leaks_nothing))
