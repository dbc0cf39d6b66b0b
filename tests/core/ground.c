// Rays on the terrain, and its occluder.
#include "support/land.h"

static double height_above_ground(const hills *h, vast_pos pos) {
    vast_pos flat;
    vast_ground ground;
    assert_ok(vast_surface_flatten(vast_land_surface(h->land), &pos, &flat, NULL));
    assert_ok(vast_terrain_ground(vast_land_terrain(h->land), &pos, &ground));
    return vast_fixed_to_double(flat.y) - ground.height_m;
}

TEST(a_ray_stops_where_small_steps_first_go_underground) {
    for (int ring = 0; ring < 2; ring++) {
        hills h;
        assert_ok(hills_create(&h, (hills_desc){.ring_radius_m = 150 * ring, .height_m = 10}));
        assert_ok(load_land_around(h.land, h.loader, hills_place(&h, 0, 0, 0)));
        // On a ring the triangles are chords of the bent ground.
        double tolerance = ring ? 0.02 : 1e-6;
        int hits = 0;
        for (int i = 0; i < 100; i++) {
            vast_pos from = hills_place(&h, random_between(-20, 20), 13, random_between(-20, 20));
            vast_dvec3 way = rotated(random_rotation(), (vast_dvec3){1, 0, 0});
            vast_terrain_hit hit = {.distance_m = 60};
            if (vast_terrain_ray(vast_land_terrain(h.land), &from, &way, 60, &hit, NULL) == VAST_OK) {
                double d = hit.distance_m;
                assert_near(height_above_ground(&h, moved(from, way.x * d, way.y * d, way.z * d)), 0, tolerance);
                assert_true(hit.normal.x * way.x + hit.normal.y * way.y + hit.normal.z * way.z < 0);
                hits++;
            }
            for (int step = 0; step < hit.distance_m * 4; step++)
                assert_true(height_above_ground(&h, moved(from, way.x * step / 4, way.y * step / 4, way.z * step / 4)) >
                            -tolerance);
        }
        assert_in_range(hits, 20, 80);
        assert_int_equal(vast_terrain_ray(vast_land_terrain(h.land), &h.origin, &(vast_dvec3){0}, 1, NULL, NULL),
                         VAST_ERR_ARGUMENT);
        hills_destroy(&h);
    }
}

TEST(an_endless_ray_finds_what_a_long_one_does) {
    for (int ring = 0; ring < 2; ring++) {
        hills h;
        assert_ok(hills_create(&h, (hills_desc){.ring_radius_m = 150 * ring, .height_m = 10}));
        assert_ok(load_land_around(h.land, h.loader, hills_place(&h, 0, 0, 0)));
        const vast_terrain *terrain = vast_land_terrain(h.land);
        int hits = 0;
        for (int i = 0; i < 100; i++) {
            vast_pos from = hills_place(&h, random_between(-20, 20), 13, random_between(-20, 20));
            vast_dvec3 way = i ? rotated(random_rotation(), (vast_dvec3){1, 0, 0}) : (vast_dvec3){0, 0, 1};
            vast_terrain_hit near = {0}, endless = {0};
            vast_result found = vast_terrain_ray(terrain, &from, &way, 20000, &near, NULL);
            assert_int_equal(vast_terrain_ray(terrain, &from, &way, INFINITY, &endless, NULL), found);
            assert_true(found == VAST_OK || found == VAST_ERR_NOT_FOUND);
            assert_near(endless.distance_m, near.distance_m, 0);
            hits += found == VAST_OK;
        }
        assert_in_range(hits, 20, 99);
        hills_destroy(&h);
    }
}

// The triangle's height over x and z, or NaN if it is not there.
static double height_on(vast_vec3 a, vast_vec3 b, vast_vec3 c, double x, double z) {
    double area = (double)(b.x - a.x) * (c.z - a.z) - (double)(c.x - a.x) * (b.z - a.z),
           u = ((x - a.x) * (c.z - a.z) - (c.x - a.x) * (z - a.z)) / area,
           v = ((b.x - a.x) * (z - a.z) - (x - a.x) * (b.z - a.z)) / area;
    return u >= 0 && v >= 0 && u + v <= 1 ? a.y + u * (b.y - a.y) + v * (c.y - a.y) : NAN;
}

static double drawn_height(const hills *h, const vast_tile_draws *draws, double x, double z) {
    static vast_tile_vertex v[VAST_TILE_VERTICES];
    uint16_t indices[VAST_TILE_INDICES];
    for (const vast_tile_draw *draw = draws->items; draw < draws->items + draws->count; draw++) {
        vast_dvec3 corner = vast_pos_diff(&draw->corner, &h->origin);
        double width = 64 << draw->key.level, height = NAN;
        if (x < corner.x || x > corner.x + width || z < corner.z || z > corner.z + width)
            continue;
        vast_land_cell *tile;
        assert_ok(vast_loader_load(h->loader, &draw->key, &tile, NULL));
        vast_tile_vertices(tile->heights, tile->spacing_m, v);
        vast_land_discard(h->land, tile);
        for (size_t t = 0, count = vast_tile_indices(draw->stitch, indices); isnan(height) && t < count; t += 3)
            height =
                height_on(v[indices[t]].pos, v[indices[t + 1]].pos, v[indices[t + 2]].pos, x - corner.x, z - corner.z);
        return height;
    }
    return NAN;
}

TEST(the_occluder_lies_just_under_the_drawn_ground) {
    hills h;
    assert_ok(hills_create(&h, (hills_desc){.height_m = 10}));
    assert_ok(load_land_around(h.land, h.loader, h.origin));
    vast_camera camera = {sizeof camera, &(vast_origin){.pos = h.origin, .units_per_m = 1}, .pos = {5, 14, 5}};
    vast_tile_draws draws;
    vast_terrain_mesh mesh;
    vast_terrain_eye *eye;
    assert_ok(vast_terrain_eye_create(vast_land_terrain(h.land), &eye, NULL));
    assert_ok(vast_terrain_eye_select(eye, &camera, &draws, NULL));
    for (uint32_t step = 2; step <= 4; step += 2) {
        assert_ok(vast_terrain_eye_occluders(eye, &camera, 120, step, &mesh, NULL));
        double gaps = 0, count = 0;
        for (size_t t = 0; t < mesh.index_count; t += 3, count++) {
            vast_vec3 a = mesh.vertices[mesh.indices[t]], b = mesh.vertices[mesh.indices[t + 1]],
                      c = mesh.vertices[mesh.indices[t + 2]];
            double u = random_between(0.001, 0.999), v = random_between(0.001, 0.999) * (1 - u), w = 1 - u - v,
                   gap = drawn_height(&h, &draws, u * a.x + v * b.x + w * c.x, u * a.z + v * b.z + w * c.z) -
                         (u * a.y + v * b.y + w * c.y);
            assert_true(gap > -1e-4);
            gaps += gap;
        }
        assert_true(count > 1000 && gaps / count < step);
    }
    camera.pos.y = -20;
    assert_ok(vast_terrain_eye_occluders(eye, &camera, 120, 2, &mesh, NULL));
    assert_int_equal(mesh.index_count, 0);
    vast_terrain_eye_destroy(eye);
    hills_destroy(&h);
}

TEST(no_ray_passes_through_the_ground_between_levels) {
    for (int ring = 0; ring < 2; ring++) {
        hills h;
        assert_ok(hills_create(&h, (hills_desc){.ring_radius_m = 150 * ring, .height_m = 10}));
        assert_ok(load_land_around(h.land, h.loader, hills_place(&h, 0, 0, 0)));
        // Each ray goes from above the ground to under it, across the end of level 0.
        double border = 0;
        while (vast_streamer_find(vast_land_streamer(h.land), &(vast_cell_key){VAST_GRID_TERRAIN, .z = (int64_t)border},
                                  NULL) == VAST_OK)
            border++;
        border *= VAST_TILE_QUADS * h.layout.spacing_m;
        for (int i = 0; i < 200; i++) {
            double x = random_between(5, 50), side = i % 2 ? 1 : -1, z = border + random_between(-3, 3);
            vast_pos from = hills_place(&h, x, 13, z - 20 * side), to = hills_place(&h, x, -13, z + 20 * side);
            vast_dvec3 way = vast_pos_diff(&to, &from);
            assert_ok(vast_terrain_ray(vast_land_terrain(h.land), &from, &way, 48, &(vast_terrain_hit){0}, NULL));
        }
        hills_destroy(&h);
    }
}

RUN_TESTS(CASE(an_endless_ray_finds_what_a_long_one_does), CASE(a_ray_stops_where_small_steps_first_go_underground),
          CASE(the_occluder_lies_just_under_the_drawn_ground), CASE(no_ray_passes_through_the_ground_between_levels))
