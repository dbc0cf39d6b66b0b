#include "support/test.h"

enum { LEVELS = 4, TOPS = 2, SAMPLES = TOPS * VAST_TILE_QUADS << (LEVELS - 1), ROW = VAST_TILE_QUADS + 1 };

static float flat[VAST_TILE_SAMPLES];

static int compare(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

// Every edge inside the ground belongs to exactly two triangles, and together they cover it once, facing up.
static void assert_watertight(const vast_tile_draws *draws) {
    uint64_t *edges = malloc(draws->count * VAST_TILE_INDICES * sizeof *edges);
    size_t count = 0;
    int64_t doubled_area = 0;
    assert_non_null(edges);
    for (const vast_tile_draw *draw = draws->items; draw < draws->items + draws->count; draw++) {
        uint16_t indices[VAST_TILE_INDICES];
        size_t total = vast_tile_indices(draw->stitch, indices);
        for (size_t t = 0; t < total; t += 3) {
            int64_t x[3], z[3];
            for (int c = 0; c < 3; c++) {
                x[c] = ((draw->key.x * VAST_TILE_QUADS + indices[t + c] % ROW) * (1 << draw->key.level)) + SAMPLES / 2;
                z[c] = ((draw->key.z * VAST_TILE_QUADS + indices[t + c] / ROW) * (1 << draw->key.level)) + SAMPLES / 2;
            }
            int64_t area = (z[1] - z[0]) * (x[2] - x[0]) - (x[1] - x[0]) * (z[2] - z[0]);
            assert_true(area >= 0);
            doubled_area += area;
            for (int c = 0, d = 2; c < 3; d = c++) {
                uint64_t a = x[c] << 16 | z[c], b = x[d] << 16 | z[d];
                bool outer = (x[c] == x[d] && x[c] % SAMPLES == 0) || (z[c] == z[d] && z[c] % SAMPLES == 0);
                if (!outer)
                    edges[count++] = a < b ? a << 32 | b : b << 32 | a;
            }
        }
    }
    assert_int_equal(doubled_area, 2 * SAMPLES * SAMPLES);
    qsort(edges, count, sizeof *edges, compare);
    assert_int_equal(count % 2, 0);
    for (size_t i = 0; i < count; i += 2)
        assert_true(edges[i] == edges[i + 1] && (i == 0 || edges[i] != edges[i - 1]));
    free(edges);
}

TEST(the_surface_has_no_crack_whichever_tiles_are_missing) {
    uint32_t stitches = 0, levels = 0;
    for (int round = 0; round < 12; round++) {
        vast_terrain_desc desc = {sizeof desc, NULL,   parse_pos("1e26,0,-1e26"),
                                  1,           LEVELS, .split = random_between(0.2, 1.2)};
        vast_terrain *terrain;
        assert_ok(vast_terrain_create(&desc, &terrain, NULL));
        for (uint32_t level = 0; level < LEVELS; level++)
            for (int side = TOPS << (LEVELS - 1 - level), i = 0; i < side * side; i++)
                if (level == LEVELS - 1 || random_bits() % 100 >= (uint64_t)round)
                    assert_ok(vast_terrain_add(terrain,
                                               &(vast_cell_key){0, level, i % side - side / 2, 0, i / side - side / 2},
                                               flat, NULL, NULL));
        vast_dvec3 eye = random_vector(SAMPLES / 2.0);
        vast_tile_draws draws;
        vast_terrain_eye *own;
        assert_ok(vast_terrain_eye_create(terrain, &own, NULL));
        assert_ok(vast_terrain_eye_select(own,
                                          &(vast_camera){sizeof(vast_camera),
                                                         &(vast_origin){.pos = desc.origin, .units_per_m = 1},
                                                         .pos = {(float)eye.x, 2, (float)eye.z}},
                                          &draws, NULL));
        assert_watertight(&draws);
        for (size_t i = 0; i < draws.count; i++)
            stitches |= draws.items[i].stitch, levels |= 1 << draws.items[i].key.level;
        vast_terrain_eye_destroy(own);
        vast_terrain_destroy(terrain);
    }
    assert_int_equal(stitches, 15);
    assert_int_equal(levels & 7, 7);
}

TEST(the_ground_is_the_surface_that_is_drawn) {
    static vast_tile_vertex vertices[VAST_TILE_VERTICES];
    float heights[VAST_TILE_SAMPLES];
    uint16_t indices[VAST_TILE_INDICES];
    for (size_t i = 0; i < COUNT(heights); i++)
        heights[i] = (float)random_between(-20, 20);
    vast_tile_vertices(heights, 2.5, vertices);
    for (size_t t = 0, count = vast_tile_indices(0, indices); t < count; t += 3) {
        vast_vec3 a = vertices[indices[t]].pos, b = vertices[indices[t + 1]].pos, c = vertices[indices[t + 2]].pos;
        vast_ground ground =
            vast_tile_ground(heights, 2.5, 0.2 * a.x + 0.3 * b.x + 0.5 * c.x, 0.2 * a.z + 0.3 * b.z + 0.5 * c.z);
        assert_near(ground.height_m, 0.2 * a.y + 0.3 * b.y + 0.5 * c.y, 1e-9);
    }
}

// A tile of level 1 at height zero, and one of its children, from x = 0 to 32, at `height`.
static vast_terrain *two_levels(uint64_t levels, float height) {
    static float raised[VAST_TILE_SAMPLES];
    vast_terrain *terrain;
    for (size_t i = 0; i < COUNT(raised); i++)
        raised[i] = height;
    assert_ok(vast_terrain_create(&(vast_terrain_desc){sizeof(vast_terrain_desc), .spacing_m = 1, .levels = levels},
                                  &terrain, NULL));
    assert_ok(vast_terrain_add(terrain, &(vast_cell_key){.level = 1}, flat, NULL, NULL));
    assert_ok(vast_terrain_add(terrain, &(vast_cell_key){0}, raised, NULL, NULL));
    return terrain;
}

// Where along x a ray comes down that is aimed at `x` and `y`, or NaN.
static double lands_at(const vast_terrain *terrain, double x, double y, vast_dvec3 way) {
    vast_terrain_hit hit;
    double back = random_between(5, 15);
    vast_pos from = moved((vast_pos){0}, x - back * way.x, y - back * way.y, 9.3);
    if (vast_terrain_ray(terrain, &from, &way, 99, &hit, NULL) != VAST_OK)
        return NAN;
    assert_true(hit.normal.x * way.x + hit.normal.y * way.y < 0);
    return x + (hit.distance_m - back) * way.x;
}

TEST(an_endless_ray_crosses_any_gap_to_the_ground) {
    vast_terrain *terrain = two_levels(2, 1);
    vast_terrain_hit hit;
    vast_pos orbit = moved((vast_pos){0}, 5, 4e8, 5), far_east = moved((vast_pos){0}, 1e9, 0.5, 5);
    assert_ok(vast_terrain_ray(terrain, &orbit, &(vast_dvec3){0, -1, 0}, INFINITY, &hit, NULL));
    assert_near(hit.distance_m, 4e8 - 1, 1e-6);
    assert_int_equal(vast_terrain_ray(terrain, &orbit, &(vast_dvec3){0, -1, 0}, 4e8 - 2, &hit, NULL),
                     VAST_ERR_NOT_FOUND);
    assert_int_equal(vast_terrain_ray(terrain, &orbit, &(vast_dvec3){0, 1, 0}, INFINITY, &hit, NULL),
                     VAST_ERR_NOT_FOUND);
    // This passes over the lower tile, and meets the step up to the higher.
    assert_ok(vast_terrain_ray(terrain, &far_east, &(vast_dvec3){-1, 0, 0}, INFINITY, &hit, NULL));
    assert_near(hit.distance_m, 1e9 - 32, 1e-5);
    vast_terrain_destroy(terrain);
}

TEST(a_ray_is_not_lost_where_levels_meet_or_the_tiles_end) {
    const vast_dvec3 east = {0.96, -0.28, 0}, west = {-0.96, -0.28, 0};
    vast_terrain *terrain = two_levels(2, 0);
    for (int i = 0; i < 100; i++) {
        double x = random_between(0, 2);
        assert_near(lands_at(terrain, 32 + x, 0, east), 32 + x, 1e-6);
        assert_near(lands_at(terrain, 64 - x, 0, east), 64 - x, 1e-6);
        assert_near(lands_at(terrain, x, 0, east), x, 1e-6);
    }
    for (int power = -300; power <= 300; power += 600) {
        vast_terrain_hit hit;
        vast_pos from = moved((vast_pos){0}, 1, 4, 1);
        assert_ok(
            vast_terrain_ray(terrain, &from, &(vast_dvec3){3 * pow(10, power), -4 * pow(10, power)}, 9, &hit, NULL));
        assert_near(hit.distance_m, 5, 1e-9);
    }
    vast_terrain_destroy(terrain);
    terrain = two_levels(VAST_MAX_TERRAIN_LEVELS, 1);
    for (int i = 0; i < 100; i++) {
        double x = random_between(0.01, 2);
        assert_near(lands_at(terrain, 32 - x, 1, west), 32 - x, 1e-6);
        assert_near(lands_at(terrain, 32, x / 2.1, west), 32, 1e-6);
        assert_true(isnan(lands_at(terrain, 64, -x, west)));
    }
    vast_terrain_destroy(terrain);
}

static float lowest_occluder(vast_terrain_eye *eye) {
    vast_terrain_mesh mesh;
    float lowest = INFINITY;
    assert_ok(vast_terrain_eye_occluders(eye, &(vast_camera){sizeof(vast_camera), .pos.y = 9}, 99, 4, &mesh, NULL));
    for (size_t i = 0; i < mesh.vertex_count; i++)
        lowest = fminf(lowest, mesh.vertices[i].y);
    return lowest;
}

TEST(a_removed_tile_is_gone_from_the_ground_and_the_occluder) {
    static float sunk[VAST_TILE_SAMPLES];
    const vast_cell_key child = {0}, parent = {.level = 1};
    const vast_pos pos = moved((vast_pos){0}, 5, 0, 5);
    vast_terrain *terrain = two_levels(2, 1);
    vast_terrain_eye *eye;
    vast_ground ground;
    assert_ok(vast_terrain_eye_create(terrain, &eye, NULL));
    assert_true(lowest_occluder(eye) == 0);
    assert_int_equal(vast_terrain_remove(terrain, &(vast_cell_key){.level = 64}), VAST_ERR_NOT_FOUND);
    assert_ok(vast_terrain_remove(terrain, &parent));
    assert_int_equal(vast_terrain_remove(terrain, &parent), VAST_ERR_NOT_FOUND);
    assert_true(isinf(lowest_occluder(eye)));
    for (size_t i = 0; i < COUNT(sunk); i++)
        sunk[i] = -3;
    assert_ok(vast_terrain_add(terrain, &parent, sunk, NULL, NULL));
    assert_true(lowest_occluder(eye) == -3);
    assert_true(vast_terrain_ground(terrain, &pos, &ground) == VAST_OK && ground.height_m == 1);
    assert_ok(vast_terrain_remove(terrain, &child));
    assert_true(vast_terrain_ground(terrain, &pos, &ground) == VAST_OK && ground.height_m == -3);
    vast_terrain_destroy(terrain);
    vast_terrain_eye_destroy(eye);
}

RUN_TESTS(CASE(an_endless_ray_crosses_any_gap_to_the_ground),
          CASE(the_surface_has_no_crack_whichever_tiles_are_missing), CASE(the_ground_is_the_surface_that_is_drawn),
          CASE(a_ray_is_not_lost_where_levels_meet_or_the_tiles_end),
          CASE(a_removed_tile_is_gone_from_the_ground_and_the_occluder))
