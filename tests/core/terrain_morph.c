// Tiles that morph between levels.
#include "support/tiles.h"

enum { QUADS = VAST_TILE_QUADS, ROW = QUADS + 1, MOST_DRAWS = 640 };

static const double splits[] = {0.5, 0.8, 1, 1.5, 2.5};
static uint16_t indices[VAST_TILE_INDICES];

static vast_dvec3 widened(vast_vec3 a) {
    return (vast_dvec3){a.x, a.y, a.z};
}
static vast_dvec3 minus(vast_dvec3 a, vast_dvec3 b) {
    return (vast_dvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static double volume(vast_dvec3 a, vast_dvec3 b, vast_dvec3 c) {
    return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x);
}

// ---- Cracks

typedef struct rim_edge {
    vast_vec3 from, to;
} rim_edge;

static int compare_edges(const void *a, const void *b) {
    return memcmp(a, b, sizeof(rim_edge));
}

// The edges round a tile, counter-clockwise, less those of no length and those where the terrain ends.
static size_t add_rim(const vast_tile_draw *draw, const vast_tile_vertex *vertices, bool ring, rim_edge *edges) {
    const int64_t tiles = 1 << (TILE_LEVELS - 1 - draw->key.level);
    const struct {
        int first, stride;
        bool ends;
    } sides[] = {{0, ROW, !ring && draw->key.x == 0},
                 {QUADS * ROW, 1, draw->key.z == tiles - 1},
                 {ROW * ROW - 1, -ROW, !ring && draw->key.x == TOPS_X * tiles - 1},
                 {QUADS, -1, draw->key.z == -tiles}};
    size_t count = 0;
    for (size_t side = 0; side < COUNT(sides); side++)
        for (int i = 0, at = sides[side].first; !sides[side].ends && i < QUADS; i++, at += sides[side].stride) {
            edges[count] = (rim_edge){vertices[at].pos, vertices[at + sides[side].stride].pos};
            count += distance_between(widened(edges[count].from), widened(edges[count].to)) > 0;
        }
    return count;
}

TEST(tiles_meet_in_the_very_same_floats_at_any_split_whichever_are_missing) {
    static rim_edge edges[MOST_DRAWS * 4 * QUADS];
    static vast_tile_vertex vertices[VAST_TILE_VERTICES];
    size_t sliding = 0, stitched = 0;
    for (size_t round = 0; round < 4 * COUNT(splits); round++) {
        bool ring = round % 2;
        rough_tiles t = rough_tiles_create(ring, splits[round / 4], round % 4 < 2 ? 0 : 0.03);
        for (int place = 0; place < 2; place++) {
            vast_tile_draws draws = rough_tiles_select(&t, rough_tiles_random_point(30));
            size_t count = 0;
            for (const vast_tile_draw *draw = draws.items; draw < draws.items + draws.count; draw++) {
                rough_tiles_morph(&t, draws.items, draw, vertices);
                count += add_rim(draw, vertices, ring, edges + count);
                for (int edge = 0; edge < 4; edge++)
                    sliding += draw->edge_morphs[edge] % UINT16_MAX != 0;
                stitched += draw->stitch != 0;
            }
            qsort(edges, count, sizeof *edges, compare_edges);
            for (size_t i = 0; i < count; i++)
                assert_non_null(
                    bsearch(&(rim_edge){edges[i].to, edges[i].from}, edges, count, sizeof *edges, compare_edges));
        }
        rough_tiles_destroy(&t);
    }
    assert_true(sliding > 300 && stitched > 300);
}

// ---- Jumps

typedef struct kept_draws {
    vast_tile_draw items[MOST_DRAWS];
    size_t count;
} kept_draws;

static void keep(kept_draws *kept, vast_tile_draws draws) {
    memcpy(kept->items, draws.items, draws.count * sizeof *draws.items);
    kept->count = draws.count;
}

// The same for the same tiles in any order.
static uint64_t digest(vast_tile_draws draws) {
    uint64_t sum = 0;
    for (size_t i = 0; i < draws.count; i++)
        sum += vast_hash(0, &draws.items[i].key, sizeof(vast_cell_key));
    return sum;
}

// The drawn tile over a point that is given in samples.
static const vast_tile_draw *draw_over(const kept_draws *draws, double x, double z) {
    for (const vast_tile_draw *draw = draws->items; draw < draws->items + draws->count; draw++)
        if (floor(x / (QUADS << draw->key.level)) == (double)draw->key.x &&
            floor(z / (QUADS << draw->key.level)) == (double)draw->key.z)
            return draw;
    fail_msg("nothing is drawn at %g, %g", x, z);
}

typedef struct spot {
    double height_m;
    vast_dvec3 normal;
} spot;

// Where the upright through a point, in samples, meets a tile's triangles, which are measured from `anchor`.
static spot spot_at(const rough_tiles *t, const vast_tile_draw *anchor, const vast_tile_draw *draw,
                    const vast_tile_vertex *vertices, double x, double z) {
    const double from = QUADS << anchor->key.level;
    vast_dquat turn;
    const vast_dvec3 floor_m = vast_ring_bend(t->surface.ring_radius_m,
                                              &(vast_dvec3){(x - (double)anchor->key.x * from) * TILE_SPACING_M, 0,
                                                            (z - (double)anchor->key.z * from) * TILE_SPACING_M},
                                              &turn),
                     up = rotated(turn, (vast_dvec3){0, 1, 0});
    const double column = x / (1 << draw->key.level) - (double)draw->key.x * QUADS,
                 row = z / (1 << draw->key.level) - (double)draw->key.z * QUADS;
    for (const uint16_t *corners = indices; corners < indices + VAST_TILE_INDICES; corners += 3) {
        const int first_row = corners[0] / ROW, first_column = corners[0] % ROW;
        if (fabs(first_row - row) > 2 || fabs(first_column - column) > 2)
            continue;
        vast_dvec3 p[3], normal = {0, 0, 0};
        for (int i = 0; i < 3; i++)
            p[i] = minus(widened(vertices[corners[i]].pos), floor_m);
        const double shares[] = {volume(up, p[1], p[2]), volume(up, p[2], p[0]), volume(up, p[0], p[1])},
                     whole = shares[0] + shares[1] + shares[2];
        if (!(whole > 1e-6 && fmin(shares[0], fmin(shares[1], shares[2])) >= 0))
            continue;
        for (int i = 0; i < 3; i++) {
            vast_vec3 own = vertices[corners[i]].normal;
            normal =
                (vast_dvec3){normal.x + shares[i] * own.x, normal.y + shares[i] * own.y, normal.z + shares[i] * own.z};
        }
        const double length = distance_between(normal, (vast_dvec3){0, 0, 0});
        return (spot){volume(p[0], p[1], p[2]) / whole, {normal.x / length, normal.y / length, normal.z / length}};
    }
    fail_msg("no triangle is at %g, %g", x, z);
}

static bool is_drawn_alike(const vast_tile_draw *a, const vast_tile_draw *b) {
    bool alike = a->key.level == b->key.level && a->stitch == b->stitch && abs(a->morph - b->morph) < 2;
    for (int edge = 0; edge < 4; edge++)
        alike &= abs(a->edge_morphs[edge] - b->edge_morphs[edge]) < 2;
    return alike;
}

// Compares two surfaces over the tiles of `fine` that differ, mostly by their edges. Returns how many those are.
static size_t assert_same_surface(const rough_tiles *t, const kept_draws *fine, const kept_draws *other) {
    static vast_tile_vertex vertices[2][VAST_TILE_VERTICES];
    size_t count = 0;
    for (const vast_tile_draw *draw = fine->items; draw < fine->items + fine->count; draw++) {
        const double step = 1 << draw->key.level, x = (double)draw->key.x * QUADS * step,
                     z = (double)draw->key.z * QUADS * step;
        const vast_tile_draw *before = draw_over(other, x, z);
        if (before->key.level < draw->key.level || is_drawn_alike(draw, before))
            continue;
        rough_tiles_morph(t, before, draw, vertices[0]);
        rough_tiles_morph(t, before, before, vertices[1]);
        for (int i = 0; i < 48; i++) {
            const double reaches[][2] = {{0.01, 1}, {QUADS - 1, QUADS - 0.01}, {0.01, QUADS - 0.01}},
                         *across = reaches[i % 3], *along = reaches[i / 3 % 3],
                         at_x = x + step * random_between(across[0], across[1]),
                         at_z = z + step * random_between(along[0], along[1]);
            const spot a = spot_at(t, before, draw, vertices[0], at_x, at_z),
                       b = spot_at(t, before, before, vertices[1], at_x, at_z);
            // On a ring the middle of a slope is not quite over the middle of its foot.
            assert_near(a.height_m, b.height_m, t->surface.ring_radius_m ? 0.01 : 0.001);
            assert_near(distance_between(a.normal, b.normal), 0, 0.005);
        }
        count++;
    }
    return count;
}

TEST(neither_heights_nor_normals_jump_when_a_tile_splits_or_merges) {
    static kept_draws sides[2];
    vast_tile_indices(0, indices);
    for (size_t round = 0; round < 4 * COUNT(splits); round++) {
        rough_tiles t = rough_tiles_create(round % 2, splits[round / 4], round % 4 < 2 ? 0 : 0.02);
        size_t compared = 0;
        for (int change = 0; change < 6; change++) {
            // Halves the way between two places with different tiles, down to a micrometre.
            vast_dvec3 ends[] = {rough_tiles_random_point(60), rough_tiles_random_point(60)};
            const uint64_t first = digest(rough_tiles_select(&t, ends[0]));
            while (distance_between(ends[0], ends[1]) > 1e-6) {
                vast_dvec3 middle = {(ends[0].x + ends[1].x) / 2, (ends[0].y + ends[1].y) / 2,
                                     (ends[0].z + ends[1].z) / 2};
                ends[digest(rough_tiles_select(&t, middle)) != first] = middle;
            }
            keep(&sides[0], rough_tiles_select(&t, ends[0]));
            keep(&sides[1], rough_tiles_select(&t, ends[1]));
            compared += assert_same_surface(&t, &sides[0], &sides[1]) + assert_same_surface(&t, &sides[1], &sides[0]);
        }
        assert_true(compared >= 16);
        rough_tiles_destroy(&t);
    }
}

TEST(a_morph_is_spread_over_the_cameras_way) {
    static kept_draws before;
    for (size_t round = 0; round < COUNT(splits); round++) {
        rough_tiles t = rough_tiles_create(round % 2, splits[round], 0.01);
        vast_dvec3 at = {500, 15, -100};
        size_t changes = 0;
        keep(&before, rough_tiles_select(&t, at));
        for (int step = 0; step < 300; step++) {
            at = (vast_dvec3){at.x + 0.4, at.y, at.z + 0.3};
            const vast_tile_draws draws = rough_tiles_select(&t, at);
            for (const vast_tile_draw *draw = draws.items; draw < draws.items + draws.count; draw++) {
                const double samples = QUADS << draw->key.level;
                const vast_tile_draw *was =
                    draw_over(&before, (double)draw->key.x * samples, (double)draw->key.z * samples);
                // A morph takes at least a thirtieth of the distance at which the parent splits.
                const double most = (0.4 + 0.3) / (splits[round] * 2 * samples * TILE_SPACING_M / 30) * UINT16_MAX + 2;
                for (int edge = 0; was->key.level == draw->key.level && edge < 4; edge++) {
                    assert_near(draw->edge_morphs[edge], was->edge_morphs[edge], most);
                    assert_near(draw->morph, was->morph, most);
                    changes += draw->morph != was->morph;
                }
            }
            keep(&before, draws);
        }
        assert_true(changes > 100);
        rough_tiles_destroy(&t);
    }
}

// ---- The ground that is drawn

TEST(the_ground_near_the_camera_is_drawn_as_it_is_walked_on) {
    static kept_draws draws;
    static vast_tile_vertex vertices[VAST_TILE_VERTICES];
    vast_tile_indices(0, indices);
    for (int round = 0; round < 4; round++) {
        rough_tiles t = rough_tiles_create(round % 2, round < 2 ? 1 : 1.5, 0);
        for (int place = 0; place < 60; place++) {
            const vast_dvec3 at = rough_tiles_random_point(2);
            keep(&draws, rough_tiles_select(&t, at));
            for (const vast_tile_draw *draw = draws.items; draw->distance_m < QUADS * TILE_SPACING_M; draw++)
                assert_true(draw->key.level == 0 && draw->morph == 0);
            const vast_tile_draw *under = draw_over(&draws, at.x / TILE_SPACING_M, at.z / TILE_SPACING_M);
            vast_ground ground;
            assert_ok(vast_terrain_ground(t.terrain, &t.origin.pos, &ground));
            assert_memory_equal(under->edge_morphs, (uint16_t[4]){0}, sizeof under->edge_morphs);
            rough_tiles_morph(&t, under, under, vertices);
            assert_near(spot_at(&t, under, under, vertices, at.x / TILE_SPACING_M, at.z / TILE_SPACING_M).height_m,
                        ground.height_m, round % 2 ? 0.005 : 1e-4);
        }
        rough_tiles_destroy(&t);
    }
}

// Beside the edge of a large tile, the finest one waits for a neighbour of every level to finish its morph.
TEST(the_finest_level_is_whole_at_the_camera_however_many_lie_above_it) {
    enum { LEVELS = 16, AROUND = 10 };
    static const float level_ground[VAST_TILE_SAMPLES];
    for (int round = 0; round < 8; round++) {
        vast_terrain_desc desc = {
            .struct_size = sizeof desc, .spacing_m = 1, .levels = LEVELS, .split = round % 2 ? 1 : 1.5};
        vast_terrain *terrain;
        vast_terrain_eye *eye;
        vast_tile_draws draws;
        assert_ok(vast_terrain_create(&desc, &terrain, NULL));
        assert_ok(vast_terrain_eye_create(terrain, &eye, NULL));
        const int32_t along = 50 << round;
        for (uint32_t level = 0; level < LEVELS; level++)
            for (int i = 0; i < AROUND * AROUND; i++) {
                const vast_cell_key key = {
                    .level = level, .x = (along / QUADS >> level & ~1) + i % AROUND - 4, .z = i / AROUND - 4};
                assert_ok(vast_terrain_add(terrain, &key, level_ground, NULL, NULL));
            }
        assert_ok(vast_terrain_eye_select(eye, &(vast_camera){sizeof(vast_camera), .pos = {(float)along, 2, 9}}, &draws,
                                          NULL));
        for (const vast_tile_draw *draw = draws.items; draw->distance_m < QUADS; draw++)
            assert_true(draw->key.level == 0 && draw->morph == 0);
        assert_true(draws.items->distance_m == 2);
        vast_terrain_eye_destroy(eye);
        vast_terrain_destroy(terrain);
    }
}

TEST(the_occluder_lies_under_the_morphed_ground) {
    static kept_draws draws;
    static vast_tile_vertex vertices[VAST_TILE_VERTICES];
    vast_tile_indices(0, indices);
    rough_tiles t = rough_tiles_create(false, 1.5, 0);
    size_t compared = 0;
    for (uint32_t round = 0; round < 4; round++) {
        const vast_dvec3 at = rough_tiles_random_point(10);
        keep(&draws, rough_tiles_select(&t, at));
        const vast_camera camera = rough_tiles_camera(&t, at);
        const vast_tile_draw *morphed = NULL;
        vast_terrain_mesh mesh;
        assert_ok(vast_terrain_eye_occluders(t.eye, &camera, 400, 2u << round, &mesh, NULL));
        for (const uint32_t *corners = mesh.indices; corners < mesh.indices + mesh.index_count; corners += 3)
            for (uint32_t sample = 0; sample <= round; sample++) {
                const vast_vec3 a = mesh.vertices[corners[0]], b = mesh.vertices[corners[1]],
                                c = mesh.vertices[corners[2]];
                const double u = random_between(0.01, 0.99), v = random_between(0.01, 0.99) * (1 - u), w = 1 - u - v,
                             x = (at.x + u * a.x + v * b.x + w * c.x) / TILE_SPACING_M,
                             z = (at.z + u * a.z + v * b.z + w * c.z) / TILE_SPACING_M;
                const vast_tile_draw *draw = draw_over(&draws, x, z);
                if (!draw->morph)
                    continue;
                if (draw != morphed)
                    rough_tiles_morph(&t, draw, draw, vertices);
                morphed = draw;
                assert_true(at.y + u * a.y + v * b.y + w * c.y <
                            spot_at(&t, draw, draw, vertices, x, z).height_m + 1e-3);
                compared++;
            }
    }
    assert_true(compared > 1000);
    rough_tiles_destroy(&t);
}

TEST(a_tile_has_no_vertices_until_it_and_its_parent_are_there) {
    static vast_morph_vertex vertices[VAST_TILE_VERTICES];
    const vast_cell_key parent = {.level = TILE_LEVELS - 1, .z = -1},
                        child = {.level = TILE_LEVELS - 2, .x = 1, .z = -1};
    rough_tiles t = rough_tiles_create(false, 1.5, 0);
    vast_error error;
    assert_ok(vast_terrain_vertices(t.terrain, &child, vertices, NULL));
    assert_ok(vast_terrain_remove(t.terrain, &parent));
    assert_int_equal(vast_terrain_vertices(t.terrain, &child, vertices, &error), VAST_ERR_NOT_READY);
    assert_contains(error.message, "first drawn");
    assert_int_equal(vast_terrain_vertices(t.terrain, &parent, vertices, NULL), VAST_ERR_NOT_FOUND);
    assert_int_equal(vast_terrain_vertices(t.terrain, &(vast_cell_key){.level = 64}, vertices, NULL),
                     VAST_ERR_NOT_FOUND);
    rough_tiles_destroy(&t);
}

RUN_TESTS(CASE(tiles_meet_in_the_very_same_floats_at_any_split_whichever_are_missing),
          CASE(neither_heights_nor_normals_jump_when_a_tile_splits_or_merges),
          CASE(a_morph_is_spread_over_the_cameras_way), CASE(the_ground_near_the_camera_is_drawn_as_it_is_walked_on),
          CASE(the_finest_level_is_whole_at_the_camera_however_many_lie_above_it),
          CASE(the_occluder_lies_under_the_morphed_ground),
          CASE(a_tile_has_no_vertices_until_it_and_its_parent_are_there))
