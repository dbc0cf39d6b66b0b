// Which tiles are chosen, and which of their blocks are listed.
#include "support/tiles.h"

enum { QUADS = VAST_TILE_QUADS, BLOCK_INDICES = VAST_TILE_INDICES / VAST_TILE_BLOCKS, MOST_TILES = 850 };

// From a flat point to the box round a tile's samples.
static double distance_to(const vast_cell_key *key, vast_dvec3 at) {
    const float *heights = rough_tile_heights(key);
    double width_m = (QUADS << key->level) * TILE_SPACING_M, x = (double)key->x * width_m, z = (double)key->z * width_m,
           low = INFINITY, high = -INFINITY;
    for (int i = 0; i < VAST_TILE_SAMPLES; i++)
        low = fmin(low, heights[i]), high = fmax(high, heights[i]);
    return distance_between(at, (vast_dvec3){fmin(fmax(at.x, x), x + width_m), fmin(fmax(at.y, low), high),
                                             fmin(fmax(at.z, z), z + width_m)});
}

TEST(a_tile_splits_within_split_of_its_widths_and_the_nearest_comes_first) {
    for (int round = 0; round < 3; round++) {
        const double split = (double[]){1, 1.5, 2.5}[round], widths = fmax(split, 1.125);
        // At 1, a tile off the axes may be kept waiting for as long as the morphs of its own and higher levels take.
        const double surely = split > 1 ? split : 0.8;
        rough_tiles t = rough_tiles_create(false, split, 0);
        for (int place = 0; place < 6; place++) {
            // From far off, all are at nearly one distance.
            const vast_dvec3 at = rough_tiles_random_point(place ? 200 : 1e12);
            const vast_tile_draws draws = rough_tiles_select(&t, at);
            for (const vast_tile_draw *draw = draws.items; draw < draws.items + draws.count; draw++) {
                const vast_cell_key *key = &draw->key, parent = {.level = key->level + 1,
                                                                 .x = key->x / 2,
                                                                 .z = (key->z - (key->z < 0)) / 2};
                const double width_m = (QUADS << key->level) * TILE_SPACING_M, distance_m = distance_to(key, at);
                assert_near(draw->distance_m, distance_m, 1e-3 + 1e-6 * distance_m);
                assert_true(draw == draws.items || draw[-1].distance_m <= draw->distance_m);
                assert_true(key->level == 0 || distance_m > surely * width_m - 1e-3);
                assert_true(parent.level == TILE_LEVELS || distance_to(&parent, at) < widths * 2 * width_m + 1e-3);
            }
        }
        rough_tiles_destroy(&t);
    }
}

TEST(the_choice_does_not_depend_on_what_came_and_went_or_was_asked_before) {
    for (int ring = 0; ring < 2; ring++) {
        rough_tiles used = rough_tiles_create(ring, 1.5, 0);
        bool gone[MOST_TILES] = {0};
        vast_dvec3 at = {0, 0, 0};
        vast_cell_key key;
        for (int round = 0; round < 8; round++) {
            for (size_t i = 0; rough_tile_key(i, &key); i++)
                if (random_between(0, 1) < (gone[i] ? 0.7 : key.level + 1 < TILE_LEVELS ? 0.02 : 0.1)) {
                    assert_ok(gone[i] ? vast_terrain_add(used.terrain, &key, rough_tile_heights(&key), NULL, NULL)
                                      : vast_terrain_remove(used.terrain, &key));
                    gone[i] = !gone[i];
                }
            // This one is made from the finest level up, and loses no tile but its first tops.
            rough_tiles fresh = rough_tiles_create(ring, 1.5, 1);
            for (size_t i = MOST_TILES; i-- > 0 && rough_tile_key(i, &key);)
                if (key.level + 1 < TILE_LEVELS ? !gone[i] : gone[i])
                    assert_ok(gone[i] ? vast_terrain_remove(fresh.terrain, &key)
                                      : vast_terrain_add(fresh.terrain, &key, rough_tile_heights(&key), NULL, NULL));
            // From the last place again, then with other detail, then from another place.
            for (int ask = 0; ask < 3; ask++) {
                at = ask == 2 ? rough_tiles_random_point(50) : at;
                vast_camera camera = rough_tiles_camera(&used, at);
                camera.detail = ask == 1 ? 2 : 1;
                vast_tile_draws draws[2];
                vast_terrain_eye *eye;
                assert_ok(vast_terrain_eye_create(fresh.terrain, &eye, NULL));
                assert_ok(vast_terrain_eye_select(used.eye, &camera, &draws[0], NULL));
                assert_ok(vast_terrain_eye_select(eye, &camera, &draws[1], NULL));
                uint64_t sums[2] = {0, 0};
                for (int side = 0; side < 2; side++)
                    for (size_t i = 0; i < draws[side].count; i++) {
                        const vast_tile_draw *draw = &draws[side].items[i];
                        const uint64_t parts[] = {draw->stitch, draw->morph,
                                                  vast_hash(0, draw->edge_morphs, sizeof draw->edge_morphs)};
                        sums[side] += vast_hash(vast_hash(0, &draw->key, sizeof draw->key), parts, sizeof parts);
                    }
                assert_true(draws[0].count > 0 && sums[0] == sums[1]);
                vast_terrain_eye_destroy(eye);
            }
            rough_tiles_destroy(&fresh);
        }
        rough_tiles_destroy(&used);
    }
}

// How far the vertices of a block's triangles come past the plane that cuts off most of them.
static double reach_past_planes(const vast_camera *camera, const vast_dvec3 *points, const uint16_t *indices) {
    double least = INFINITY;
    for (const vast_plane *plane = camera->planes; plane < camera->planes + camera->plane_count; plane++) {
        double most = -INFINITY;
        for (int i = 0; i < BLOCK_INDICES; i++)
            most = fmax(most, plane->x * points[indices[i]].x + plane->y * points[indices[i]].y +
                                  plane->z * points[indices[i]].z + plane->d);
        least = fmin(least, most);
    }
    return least;
}

TEST(the_blocks_that_are_listed_are_those_within_the_planes) {
    static vast_tile_draw all[MOST_TILES];
    static vast_tile_vertex vertices[VAST_TILE_VERTICES];
    static vast_dvec3 points[VAST_TILE_VERTICES];
    uint16_t indices[VAST_TILE_INDICES];
    size_t kept = 0, needed = 0, cut = 0;
    vast_tile_indices(0, indices);
    for (int round = 0; round < 8; round++) {
        rough_tiles t = rough_tiles_create(round % 2, 1.5, 0);
        const vast_dvec3 at = rough_tiles_random_point(30);
        vast_tile_draws draws = rough_tiles_select(&t, at);
        const size_t count = draws.count;
        memcpy(all, draws.items, count * sizeof *all);
        vast_plane planes[3];
        for (size_t i = 0; i < COUNT(planes); i++) {
            vast_dvec3 normal = rotated(random_rotation(), (vast_dvec3){1, 0, 0});
            planes[i] = (vast_plane){(float)normal.x, (float)normal.y, (float)normal.z, (float)random_between(20, 100)};
        }
        vast_camera camera = rough_tiles_camera(&t, at);
        camera.planes = planes;
        camera.plane_count = COUNT(planes);
        // A list for other planes, from the same place, must not be taken for this one.
        planes[round % 3].d -= 1000;
        assert_ok(vast_terrain_eye_select(t.eye, &camera, &draws, NULL));
        planes[round % 3].d += 1000;
        assert_ok(vast_terrain_eye_select(t.eye, &camera, &draws, NULL));
        const vast_tile_draw *next = draws.items;
        for (const vast_tile_draw *tile = all; tile < all + count; tile++) {
            assert_int_equal(tile->blocks, UINT16_MAX);
            const bool listed =
                next < draws.items + draws.count && memcmp(&next->key, &tile->key, sizeof tile->key) == 0;
            const uint32_t blocks = listed ? next++->blocks : 0;
            const vast_dvec3 corner = vast_pos_diff(&tile->corner, &t.origin.pos);
            rough_tiles_morph(&t, tile, tile, vertices);
            for (int i = 0; i < VAST_TILE_VERTICES; i++) {
                vast_dvec3 p =
                    rotated(tile->rotation, (vast_dvec3){vertices[i].pos.x, vertices[i].pos.y, vertices[i].pos.z});
                points[i] = (vast_dvec3){corner.x + p.x, corner.y + p.y, corner.z + p.z};
            }
            for (size_t block = 0; block < VAST_TILE_BLOCKS; block++) {
                const bool within = reach_past_planes(&camera, points, indices + block * BLOCK_INDICES) >= 0;
                assert_true(!within || blocks >> block & 1);
                needed += within;
                kept += blocks >> block & 1;
            }
            cut += blocks % UINT16_MAX != 0;
        }
        assert_true(next == draws.items + draws.count);
        rough_tiles_destroy(&t);
    }
    assert_true(cut > 50 && kept < needed + needed / 20);
}

static vast_result select_with(const vast_host *host) {
    vast_terrain_desc desc = {
        .struct_size = sizeof desc, .host = host, .spacing_m = TILE_SPACING_M, .levels = TILE_LEVELS};
    vast_terrain *terrain = NULL;
    vast_terrain_eye *eye = NULL;
    vast_tile_draws draws = {0};
    vast_cell_key key;
    vast_result result = vast_terrain_create(&desc, &terrain, NULL);
    result = result == VAST_OK ? vast_terrain_eye_create(terrain, &eye, NULL) : result;
    for (size_t i = 0; result == VAST_OK && i < (size_t)5 * TOPS_X * TOPS_Z && rough_tile_key(i, &key); i++) {
        result = vast_terrain_eye_select(eye, &(vast_camera){.struct_size = sizeof(vast_camera)}, &draws, NULL);
        result = result == VAST_OK ? vast_terrain_add(terrain, &key, rough_tile_heights(&key), NULL, NULL) : result;
    }
    assert_true(result != VAST_OK || draws.count > (size_t)TOPS_X * TOPS_Z);
    vast_terrain_eye_destroy(eye);
    vast_terrain_destroy(terrain);
    return result;
}

TEST(a_refused_allocation_is_reported_and_leaks_nothing) {
    sweep_allocations(select_with);
}

RUN_TESTS(CASE(a_tile_splits_within_split_of_its_widths_and_the_nearest_comes_first),
          CASE(the_choice_does_not_depend_on_what_came_and_went_or_was_asked_before),
          CASE(the_blocks_that_are_listed_are_those_within_the_planes),
          CASE(a_refused_allocation_is_reported_and_leaks_nothing))
