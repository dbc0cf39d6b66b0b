// Tiles of levels below zero, in a terrain with no land.
#include "support/tiles.h"
#include "terrain/terrain.h"

enum { QUADS = VAST_TILE_QUADS, ROW = QUADS + 1, FINEST = -VAST_MAX_FINE_LEVELS };

// ---- Grids

TEST(a_fine_cell_holds_its_point_and_shares_a_corner_with_its_parent) {
    for (int round = 0; round < 3000; round++) {
        const vast_grid grid = {parse_pos("1e26,3au,-1e26"), {random_between(0.01, 900), 0, 256}, .id = 7};
        const uint32_t level = (uint32_t)(-1 - round % VAST_MAX_FINE_LEVELS);
        const vast_pos pos = moved(grid.origin, random_between(-1e12, 1e12), 5, random_between(-900, 900));
        vast_cell_key key, parent, found;
        vast_dvec3 offset;
        vast_pos corner, parents_corner;
        assert_ok(vast_grid_locate(&grid, level, &pos, &key, &offset));
        assert_ok(vast_grid_locate(&grid, level + 1, &pos, &parent, NULL));
        assert_true(key.level == level && key.x - (key.x & 1) == 2 * parent.x && key.z - (key.z & 1) == 2 * parent.z);
        assert_true(offset.x >= 0 && offset.x < ldexp(grid.cell_m.x, (int32_t)level) + 1e-9 && offset.y == 5);
        assert_ok(vast_grid_position(&grid, &key, &offset, &corner));
        assert_memory_equal(&corner, &pos, sizeof pos);

        // A corner is the first point of its cell, to the step.
        assert_ok(vast_grid_corner(&grid, &key, &corner));
        assert_ok(vast_grid_locate(&grid, level, &corner, &found, &offset));
        assert_true(found.x == key.x && found.z == key.z && offset.x == 0 && offset.z == 0);
        corner = moved(corner, -0x1p-32, 0, -0x1p-32);
        assert_ok(vast_grid_locate(&grid, level, &corner, &found, NULL));
        assert_true(found.x == key.x - 1 && found.z == key.z - 1);

        assert_ok(vast_grid_corner(&grid, &(vast_cell_key){7, level, 2 * parent.x, 0, 2 * parent.z}, &corner));
        assert_ok(vast_grid_corner(&grid, &parent, &parents_corner));
        assert_memory_equal(&corner, &parents_corner, sizeof corner);
    }
}

TEST(levels_below_the_finest_and_indices_past_64_bits_are_refused) {
    static const float heights[VAST_TILE_SAMPLES];
    const vast_grid grid = {.cell_m = {1, 0, 1}};
    const vast_pos far = parse_pos("1e16,0,0");
    vast_cell_key key;
    assert_ok(vast_grid_locate(&grid, (uint32_t)-9, &far, &key, NULL));
    assert_int_equal(vast_grid_locate(&grid, (uint32_t)-10, &far, &key, NULL), VAST_ERR_RANGE);
    assert_int_equal(vast_grid_locate(&grid, (uint32_t)(FINEST - 1), &grid.origin, &key, NULL), VAST_ERR_RANGE);
    rough_tiles t = rough_tiles_create(true, 1.5, 1);
    key = (vast_cell_key){.level = (uint32_t)(FINEST - 1)};
    assert_int_equal(vast_terrain_add(t.terrain, &key, heights, NULL, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_terrain_remove(t.terrain, &key), VAST_ERR_NOT_FOUND);
    key = (vast_cell_key){.level = (uint32_t)-2, .x = TOPS_X << (TILE_LEVELS + 1)};
    assert_int_equal(vast_terrain_add(t.terrain, &key, heights, NULL, NULL), VAST_ERR_ARGUMENT);
    key.x--;
    assert_ok(vast_terrain_add(t.terrain, &key, heights, NULL, NULL));
    rough_tiles_destroy(&t);
}

// ---- The same tiles under other numbers

// The tiles that `t` has, each `by` levels lower in a terrain whose level 0 is that much coarser.
static rough_tiles renumbered(const rough_tiles *t, uint32_t by) {
    rough_tiles low = {.surface = t->surface};
    const vast_terrain_desc desc = {.struct_size = sizeof desc,
                                    .origin = t->surface.origin,
                                    .spacing_m = TILE_SPACING_M * (1 << by),
                                    .levels = TILE_LEVELS - by,
                                    .ring_radius_m = t->surface.ring_radius_m};
    assert_ok(vast_terrain_create(&desc, &low.terrain, NULL));
    assert_ok(vast_terrain_eye_create(low.terrain, &low.eye, NULL));
    vast_cell_key key;
    for (size_t i = 0; rough_tile_key(i, &key); i++)
        if (vasti_terrain_tile(t->terrain, key.level, key.x, key.z))
            assert_ok(vast_terrain_add(low.terrain, &(vast_cell_key){0, key.level - by, key.x, 0, key.z},
                                       rough_tile_heights(&key), NULL, NULL));
    return low;
}

static const vast_tile_draw *draw_of(vast_tile_draws draws, uint32_t level, int64_t x, int64_t z) {
    for (const vast_tile_draw *draw = draws.items; draw < draws.items + draws.count; draw++)
        if (draw->key.level == level && draw->key.x == x && draw->key.z == z)
            return draw;
    fail_msg("tile %lld, %lld of level %d is not drawn", (long long)x, (long long)z, (int32_t)level);
}

TEST(tiles_are_drawn_and_occlude_alike_whatever_their_levels_are_called) {
    static vast_tile_vertex vertices[2][VAST_TILE_VERTICES];
    for (uint32_t round = 0; round < 6; round++) {
        const uint32_t by = 1 + round / 2;
        rough_tiles t = rough_tiles_create(round % 2, 1.5, 0.03), low = renumbered(&t, by);
        const vast_dvec3 at = rough_tiles_random_point(20);
        const vast_tile_draws draws = rough_tiles_select(&t, at), lows = rough_tiles_select(&low, at);
        const vast_cell_key *first = &draws.items->key;
        const vast_tile_draw *anchor = draw_of(lows, first->level - by, first->x, first->z);
        assert_int_equal(lows.count, draws.count);
        for (const vast_tile_draw *draw = draws.items; draw < draws.items + draws.count; draw++) {
            const vast_tile_draw *twin = draw_of(lows, draw->key.level - by, draw->key.x, draw->key.z);
            assert_true(twin->stitch == draw->stitch && abs(twin->morph - draw->morph) < 2);
            rough_tiles_morph(&t, draws.items, draw, vertices[0]);
            rough_tiles_morph(&low, anchor, twin, vertices[1]);
            for (int i = 0; i < VAST_TILE_VERTICES; i++)
                assert_near(distance_between(vasti_widen(vertices[0][i].pos), vasti_widen(vertices[1][i].pos)), 0,
                            2e-3);
        }
        vast_terrain_mesh meshes[2];
        const vast_camera camera = rough_tiles_camera(&t, at);
        assert_ok(vast_terrain_eye_occluders(t.eye, &camera, 2000, 4, &meshes[0], NULL));
        assert_ok(vast_terrain_eye_occluders(low.eye, &camera, 2000, 4, &meshes[1], NULL));
        assert_true(meshes[0].index_count > 1000 && meshes[0].index_count == meshes[1].index_count);
        assert_int_equal(meshes[0].vertex_count, meshes[1].vertex_count);
        rough_tiles_destroy(&t);
        rough_tiles_destroy(&low);
    }
}

// ---- A well: tiles that get finer round one point, down to the finest level

enum { LEVELS = 2, TOPS = 5, AROUND = 6, MOST_TILES = 2 * TOPS + (LEVELS - FINEST) * AROUND * AROUND };
#define SPACING_M 307.0
#define LAP_M (TOPS * 2 * QUADS * SPACING_M)

typedef struct well {
    rough_tiles t;
    double x_m, z_m;
    size_t count;
    vast_cell_key keys[MOST_TILES];
    float heights[MOST_TILES][VAST_TILE_SAMPLES];
} well;

static well w;

static double spacing_of(const vast_cell_key *key) {
    return ldexp(SPACING_M, (int32_t)key->level);
}

// A sample that first appears at some level is off by up to a third of that level's spacing.
static float well_height(int64_t column, int64_t row, int32_t level) {
    const int64_t round = (int64_t)(TOPS * 2 * QUADS) << -FINEST, scale = INT64_C(1) << (level - FINEST);
    int64_t at[2] = {(column * scale % round + round) % round, row * scale};
    for (; level < LEVELS - 1 && !((column | row) & 1); level++)
        column /= 2, row /= 2;
    const double luck = (double)(vast_hash(3, at, sizeof at) >> 40) * 0x1p-24;
    return (float)(luck * fmin(ldexp(SPACING_M, level) / 3, 2));
}

static void add_to_well(vast_cell_key key, bool is_ring) {
    const int64_t round = (int64_t)TOPS << (LEVELS - 1 - (int32_t)key.level);
    key.x = is_ring ? (key.x + round) % round : key.x;
    for (int i = 0; i < VAST_TILE_SAMPLES; i++)
        w.heights[w.count][i] = well_height(key.x * QUADS + i % VAST_TILE_SIDE - 1,
                                            key.z * QUADS + i / VAST_TILE_SIDE - 1, (int32_t)key.level);
    assert_ok(vast_terrain_add(w.t.terrain, &key, w.heights[w.count], NULL, NULL));
    w.keys[w.count++] = key;
}

// It lies by a ring's seam. Each tile under the top is then taken out with the chance `missing`.
static void open_well(bool is_ring, double missing) {
    w.t = (rough_tiles){.surface = {sizeof(vast_surface), parse_pos("1e26,3au,-1e26"), is_ring * LAP_M / (2 * M_PI)}};
    w.x_m = random_between(-2, 2);
    w.z_m = random_between(-50, 50);
    w.count = 0;
    const vast_terrain_desc desc = {sizeof desc, .origin = w.t.surface.origin, .spacing_m = SPACING_M, .levels = LEVELS,
                                    .ring_radius_m = w.t.surface.ring_radius_m};
    assert_ok(vast_terrain_create(&desc, &w.t.terrain, NULL));
    assert_ok(vast_terrain_eye_create(w.t.terrain, &w.t.eye, NULL));
    for (int i = 0; i < 2 * TOPS; i++)
        add_to_well((vast_cell_key){.level = LEVELS - 1, .x = i / 2 - 2, .z = i % 2 - 1}, is_ring);
    for (int32_t level = LEVELS - 2; level >= FINEST; level--)
        for (int i = 0; i < AROUND * AROUND; i++) {
            const double parent_m = ldexp(2 * QUADS * SPACING_M, level);
            const int64_t z = 2 * (int64_t)floor(w.z_m / parent_m) + i / AROUND - 2;
            if (level < LEVELS - 2 || (z >= -2 && z < 2))
                add_to_well(
                    (vast_cell_key){0, (uint32_t)level, 2 * (int64_t)floor(w.x_m / parent_m) + i % AROUND - 2, 0, z},
                    is_ring);
        }
    for (size_t i = 0; i < w.count; i++)
        if (vasti_level(&w.keys[i]) < 0 && random_between(0, 1) < missing) {
            assert_ok(vast_terrain_remove(w.t.terrain, &w.keys[i]));
            w.keys[i].grid = 1;
        }
}

static vast_pos in_well(double x_m, double y_m, double z_m) {
    vast_pos pos = moved((vast_pos){0}, w.x_m + x_m, y_m, w.z_m + z_m);
    assert_ok(vast_surface_place(&w.t.surface, &pos, &pos, NULL));
    return pos;
}

// How far a point is above the finest tile that is left under it, by looking at them all.
static double clearance_of(vast_pos pos) {
    assert_ok(vast_surface_flatten(&w.t.surface, &pos, &pos, NULL));
    const vast_dvec3 flat = vast_pos_to_metres(&pos);
    for (size_t i = w.count; i-- > 0;) {
        const double width_m = QUADS * spacing_of(&w.keys[i]), x = flat.x - (double)w.keys[i].x * width_m,
                     z = flat.z - (double)w.keys[i].z * width_m;
        if (!w.keys[i].grid && x >= 0 && x < width_m && z >= 0 && z < width_m)
            return flat.y - vast_tile_ground(w.heights[i], spacing_of(&w.keys[i]), x, z).height_m;
    }
    fail_msg("no tile is at %g, %g", flat.x, flat.z);
}

TEST(the_ground_is_that_of_the_finest_tile_whichever_are_missing) {
    for (int round = 0; round < 6; round++) {
        open_well(round % 2, (round >> 1) * 0.45);
        for (int i = 0; i < 400; i++) {
            const vast_dvec3 at = random_vector(ldexp(2, i % 12));
            const vast_pos pos = in_well(at.x, 0, at.z);
            vast_ground ground;
            assert_ok(vast_terrain_ground(w.t.terrain, &pos, &ground));
            assert_near(ground.height_m, -clearance_of(pos), 1e-5);
        }
        for (size_t i = 0; i < w.count; i++)
            if (!w.keys[i].grid && vasti_level(&w.keys[i]) < 0)
                assert_ok(vast_terrain_remove(w.t.terrain, &w.keys[i]));
        assert_false(vasti_terrain_has_fine_tiles(w.t.terrain));
        rough_tiles_destroy(&w.t);
    }
}

TEST(a_ray_stops_where_small_steps_first_go_under_ground_of_any_depth) {
    for (int round = 0; round < 3; round++) {
        open_well(false, round * 0.45);
        int hits = 0;
        for (int i = 0; i < 60; i++) {
            const double length_m = ldexp(8, i % 6);
            const vast_dvec3 at = random_vector(length_m / 2), to = random_vector(length_m / 8);
            const vast_pos from = in_well(at.x, 2.1, at.z);
            const vast_dvec3 way =
                vasti_direction_or((vast_dvec3){to.x - at.x, random_between(-3, -1), to.z - at.z}, at);
            vast_terrain_hit hit = {.distance_m = length_m};
            if (vast_terrain_ray(w.t.terrain, &from, &way, length_m, &hit, NULL) == VAST_OK) {
                const double d = hit.distance_m + 1e-5;
                assert_true(clearance_of(moved(from, way.x * d, way.y * d, way.z * d)) < 1e-6);
                hits++;
            }
            for (int step = 0; step < 300; step++) {
                const double d = hit.distance_m * step / 300;
                assert_true(clearance_of(moved(from, way.x * d, way.y * d, way.z * d)) > -1e-6);
            }
        }
        assert_true(hits > 40);
        rough_tiles_destroy(&w.t);
    }
}

TEST(a_level_ray_does_not_step_over_one_fine_tile) {
    static float flat[VAST_TILE_SAMPLES], tower[VAST_TILE_SAMPLES];
    for (int i = 0; i < VAST_TILE_SAMPLES; i++)
        tower[i] = i % VAST_TILE_SIDE > 16 ? 500 : 0;
    for (uint32_t under = 0; under < 4; under++) {
        vast_terrain *terrain;
        const vast_terrain_desc desc = {sizeof desc, .spacing_m = 32, .levels = 3};
        assert_ok(vast_terrain_create(&desc, &terrain, NULL));
        if (under < 3)
            assert_ok(vast_terrain_add(terrain, &(vast_cell_key){.level = under}, flat, NULL, NULL));
        assert_ok(vast_terrain_add(terrain, &(vast_cell_key){0, (uint32_t)-10, 700, 0, 300}, tower, NULL, NULL));
        const vast_pos from = moved((vast_pos){0}, 1, 250, 300.5);
        vast_terrain_hit hit;
        assert_ok(vast_terrain_ray(terrain, &from, &(vast_dvec3){1, 0, 0}, INFINITY, &hit, NULL));
        assert_near(hit.distance_m, 699 + 15.5 / 32, 1e-6);
        vast_terrain_destroy(terrain);
    }
}

// An upright line near a ball's centre, and the triangles that it meets.
typedef struct plumb {
    vast_dvec3 through, up;
    int count;
    double height_m;
} plumb;

static void meet_plumbs(void *user, const vast_dvec3 corners[3]) {
    for (plumb *line = user; line < (plumb *)user + 8; line++) {
        vast_dvec3 p[3];
        for (int i = 0; i < 3; i++)
            p[i] = vasti_sub(corners[i], line->through);
        double whole = 0, least = HUGE_VAL;
        for (int i = 0; i < 3; i++) {
            const double share = vasti_dot(line->up, vasti_cross(p[i], p[(i + 1) % 3]));
            whole += share;
            least = fmin(least, share);
        }
        if (least < 0)
            continue;
        line->count++;
        line->height_m = vasti_dot(p[0], vasti_cross(p[1], p[2])) / whole;
    }
}

TEST(the_triangles_near_a_ball_cover_the_finest_ground_once) {
    for (int round = 0; round < 6; round++) {
        open_well(round % 2, (round >> 1) * 0.45);
        for (int i = 0; i < 30; i++) {
            const double radius_m = ldexp(1, i % 3);
            const vast_dvec3 at = random_vector(ldexp(6, i % 4));
            const vast_pos centre = in_well(at.x, 0, at.z);
            plumb lines[8];
            for (size_t k = 0; k < COUNT(lines); k++) {
                const vast_dvec3 off = random_vector(0.7 * radius_m);
                const vast_pos foot = in_well(at.x + off.x, 0, at.z + off.z),
                               top = in_well(at.x + off.x, 1, at.z + off.z);
                lines[k] = (plumb){vast_pos_diff(&foot, &centre), .up = vast_pos_diff(&top, &foot)};
            }
            vasti_terrain_triangles(w.t.terrain, &centre, radius_m, meet_plumbs, lines);
            for (const plumb *line = lines; line < lines + COUNT(lines); line++) {
                const double height_m = -clearance_of(moved(centre, line->through.x, line->through.y, line->through.z));
                assert_int_equal(line->count, 1);
                // On a ring, triangles are chords of the bent ground, and the coarsest sag by 0.75 m.
                assert_near(line->height_m, height_m, round % 2 ? (round > 1 ? 1 : 1e-4) : 1e-6);
            }
        }
        rough_tiles_destroy(&w.t);
    }
}

typedef struct rim_edge {
    vast_vec3 from, to;
} rim_edge;

static int compare_edges(const void *a, const void *b) {
    return memcmp(a, b, sizeof(rim_edge));
}

TEST(the_drawn_tiles_meet_in_the_very_same_floats_down_to_the_finest_level) {
    static rim_edge edges[MOST_TILES * 4 * QUADS];
    static bool must_meet[COUNT(edges)];
    static rim_edge sorted[COUNT(edges)];
    static vast_tile_vertex vertices[VAST_TILE_VERTICES];
    static const int sides[4][2] = {{0, ROW}, {QUADS * ROW, 1}, {ROW * ROW - 1, -ROW}, {QUADS, -1}};
    for (int round = 0; round < 6; round++) {
        open_well(round % 2, round < 4 ? 0 : 0.01);
        const vast_dvec3 away = random_vector(round < 2 ? 0 : 30);
        const vast_tile_draws draws = rough_tiles_select(&w.t, (vast_dvec3){w.x_m + away.x, 1, w.z_m + away.z});
        if (round < 2)
            assert_true(vasti_level(&draws.items->key) == FINEST && draws.items->morph == 0);
        size_t count = 0;
        for (const vast_tile_draw *draw = draws.items; draw < draws.items + draws.count; draw++) {
            rough_tiles_morph(&w.t, draws.items, draw, vertices);
            for (int i = 0; i < 4 * QUADS; i++) {
                const int *side = sides[i / QUADS], at = side[0] + i % QUADS * side[1];
                edges[count] = (rim_edge){vertices[at].pos, vertices[at + side[1]].pos};
                must_meet[count] = vasti_level(&draw->key) < -1; // Coarser ones may end the terrain.
                count += distance_between(vasti_widen(edges[count].from), vasti_widen(edges[count].to)) > 0;
            }
        }
        memcpy(sorted, edges, count * sizeof *edges);
        qsort(sorted, count, sizeof *sorted, compare_edges);
        for (size_t i = 0; i < count; i++)
            assert_true(!must_meet[i] ||
                        bsearch(&(rim_edge){edges[i].to, edges[i].from}, sorted, count, sizeof *sorted, compare_edges));
        assert_true(count > 40 * 4 * QUADS);
        rough_tiles_destroy(&w.t);
    }
}

static vast_result add_fine_tiles(const vast_host *host) {
    static const float heights[VAST_TILE_SAMPLES];
    vast_terrain *terrain;
    const vast_terrain_desc desc = {sizeof desc, host, .spacing_m = 1, .levels = 9};
    vast_result result = vast_terrain_create(&desc, &terrain, NULL);
    if (result != VAST_OK)
        return result;
    for (int32_t i = 1; result == VAST_OK && i <= VAST_MAX_FINE_LEVELS; i++)
        result =
            vast_terrain_add(terrain, &(vast_cell_key){0, (uint32_t)-i, .x = (int64_t)i << 30}, heights, NULL, NULL);
    assert_true(terrain->tiles.count || !vasti_terrain_has_fine_tiles(terrain));
    vast_terrain_destroy(terrain);
    return result;
}

TEST(adding_fine_tiles_survives_every_failed_allocation) {
    sweep_allocations(add_fine_tiles);
}

RUN_TESTS(CASE(a_fine_cell_holds_its_point_and_shares_a_corner_with_its_parent),
          CASE(levels_below_the_finest_and_indices_past_64_bits_are_refused),
          CASE(tiles_are_drawn_and_occlude_alike_whatever_their_levels_are_called),
          CASE(the_ground_is_that_of_the_finest_tile_whichever_are_missing),
          CASE(a_ray_stops_where_small_steps_first_go_under_ground_of_any_depth),
          CASE(a_level_ray_does_not_step_over_one_fine_tile),
          CASE(the_triangles_near_a_ball_cover_the_finest_ground_once),
          CASE(the_drawn_tiles_meet_in_the_very_same_floats_down_to_the_finest_level),
          CASE(adding_fine_tiles_survives_every_failed_allocation))
