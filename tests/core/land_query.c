// Questions about a land, and a land that is loaded for physics alone.
#include "support/land.h"

static const double ring_radii[] = {0, 150};

static vast_stream_status status_of(const vast_land *land) {
    vast_stream_status status = {.struct_size = sizeof status};
    assert_ok(vast_land_status(land, NULL, 0, &status, NULL));
    return status;
}

static void start(hills *h, double ring_radius_m, double physics_radius_m, vast_dvec3 at) {
    assert_ok(hills_create(h, (hills_desc){.ring_radius_m = ring_radius_m, .height_m = 6, .per_hectare = 300}));
    const vast_observer observer = {sizeof observer, hills_place(h, at.x, at.y, at.z),
                                    .physics_radius_m = physics_radius_m};
    assert_ok(vast_land_fill(h->land, h->loader, &observer, 1, NULL));
}

TEST(a_position_gives_its_cell_and_that_gives_the_heights_under_it) {
    for (size_t r = 0; r < COUNT(ring_radii); r++) {
        hills h;
        start(&h, ring_radii[r], 0, (vast_dvec3){0});
        for (uint32_t i = 0; i < 200; i++) {
            const uint32_t grid = i % 4 == 3 ? VAST_GRID_PLANTS : VAST_GRID_TERRAIN, level = i % 4 % 3;
            const vast_dvec3 at = random_vector(50);
            const vast_pos pos = hills_place(&h, at.x, at.y, at.z);
            const double x = at.x < 0 ? at.x + 2 * M_PI * ring_radii[r] : at.x,
                         width_m =
                             i % 4 == 3 ? h.layout.cell_m : ldexp(h.layout.spacing_m * VAST_TILE_QUADS, (int)level);
            const vast_cell_key truth = {grid, level, .x = (int64_t)floor(x / width_m),
                                         .z = (int64_t)floor(at.z / width_m)};
            vast_cell_key key;
            vast_dvec3 offset;
            assert_ok(vast_land_locate(h.land, grid, level, &pos, &key, &offset, NULL));
            assert_memory_equal(&key, &truth, sizeof key);
            assert_near(distance_between(
                            offset, (vast_dvec3){x - (double)key.x * width_m, at.y, at.z - (double)key.z * width_m}),
                        0, 1e-6);
            const vast_land_cell *cell = vast_land_find(h.land, &key);
            assert_true(cell && !cell->heights == (grid == VAST_GRID_PLANTS) && !cell->patch != !cell->heights);
            if (i % 4 == 0)
                assert_near(vast_tile_ground(cell->heights, cell->spacing_m, offset.x, offset.z).height_m,
                            hills_ground(&h, at.x, at.z), 1e-5);
            key.z += 1000;
            assert_null(vast_land_find(h.land, &key));
        }
        vast_cell_key key;
        assert_int_equal(vast_land_locate(h.land, VAST_GRID_TERRAIN, 3, &h.origin, &key, NULL, NULL),
                         VAST_ERR_NOT_FOUND);
        assert_int_equal(vast_land_locate(h.land, VAST_GRID_PLANTS, 1, &h.origin, &key, NULL, NULL),
                         VAST_ERR_NOT_FOUND);
        assert_int_equal(vast_land_locate(h.land, 0, 0, &h.origin, &key, NULL, NULL), VAST_ERR_NOT_FOUND);
        const vast_pos far = moved(h.origin, 0, 0, 1e27);
        assert_int_equal(vast_land_locate(h.land, VAST_GRID_PLANTS, 0, &far, &key, NULL, NULL), VAST_ERR_RANGE);
        hills_destroy(&h);
    }
}

// From a little above the ground near `at`, and mostly downwards.
static vast_ray random_ray(const hills *h, vast_dvec3 at, double length_m) {
    const vast_pos from = hills_place(h, at.x + random_between(-3, 3), 8, at.z + random_between(-3, 3)),
                   to = hills_place(h, at.x + random_between(-20, 20), random_between(-8, 9),
                                    at.z + random_between(-20, 20));
    return (vast_ray){sizeof(vast_ray), from, vast_pos_diff(&to, &from), length_m};
}

static double height_above_ground(const hills *h, const vast_pos *pos) {
    vast_pos flat;
    vast_ground ground;
    assert_ok(vast_surface_flatten(vast_land_surface(h->land), pos, &flat, NULL));
    assert_ok(vast_loader_ground(h->loader, pos, &ground, NULL));
    return vast_fixed_to_double(flat.y) - ground.height_m;
}

static vast_pos step_along(vast_pos pos, vast_dvec3 way, double length_m) {
    const double times = length_m / distance_between(way, (vast_dvec3){0});
    return moved(pos, way.x * times, way.y * times, way.z * times);
}

// To the nearest trunk, up to 1 m.
static double room_at(const hills *h, const vast_pos *pos, vast_obstacle *nearest) {
    double distance_m = 1;
    vast_foliage_nearest(vast_land_foliage(h->land), pos, 1, VAST_QUERY_SOLID, nearest, &distance_m, NULL);
    return distance_m;
}

TEST(a_ray_ends_on_the_first_ground_or_trunk_and_names_the_plant) {
    for (size_t r = 0; r < COUNT(ring_radii); r++) {
        hills h;
        int met[3] = {0};
        start(&h, ring_radii[r], 0, (vast_dvec3){0});
        for (int i = 0; i < 200; i++) {
            const vast_ray ray = random_ray(&h, random_vector(10), 30);
            vast_land_hit hit = {.distance_m = ray.length_m};
            vast_obstacle trunk;
            vast_result result = vast_land_ray(h.land, &ray, &hit, NULL);
            met[result != VAST_OK ? 0 : hit.obstacle.patch ? 1 : 2]++;
            for (int step = 0; step + 1 < 4 * hit.distance_m; step++) {
                const vast_pos before = step_along(ray.from, ray.direction, step / 4.0);
                assert_true(height_above_ground(&h, &before) > -0.01 && room_at(&h, &before, &trunk) > 0);
            }
            if (result == VAST_ERR_NOT_FOUND || hit.distance_m == 0)
                continue;
            const vast_pos end = step_along(ray.from, ray.direction, hit.distance_m),
                           off = step_along(hit.pos, hit.normal, 0.02);
            assert_near(distance_between(vast_pos_diff(&hit.pos, &end), (vast_dvec3){0}), 0, 1e-6);
            if (!hit.obstacle.patch) {
                assert_near(height_above_ground(&h, &hit.pos), 0, 0.01);
                assert_true(height_above_ground(&h, &off) > height_above_ground(&h, &hit.pos) + 0.015);
                assert_memory_equal(&hit.plant, &(vast_plant_id){0}, sizeof hit.plant);
                continue;
            }
            assert_near(room_at(&h, &off, &trunk), 0.02, 1e-4);
            assert_true(trunk.id == hit.plant.bits);
            assert_ok(vast_land_fell(h.land, &hit.plant, NULL, NULL));
            assert_true(room_at(&h, &hit.pos, &trunk) > 1e-4);
        }
        assert_true(met[0] > 5 && met[1] > 5 && met[2] > 5);
        vast_land_hit hit;
        vast_error error;
        assert_int_equal(vast_land_ray(h.land, &(vast_ray){sizeof(vast_ray)}, &hit, &error), VAST_ERR_ARGUMENT);
        assert_contains(error.message, "direction");
        hills_destroy(&h);
    }
}

static uint64_t cells_within(double radius_m, vast_dvec3 at, double width_m) {
    uint64_t count = 0;
    for (int z = -9; z < 9; z++)
        for (int x = -9; x < 9; x++)
            count += hypot(fmax(fabs((x + 0.5) * width_m - at.x) - width_m / 2, 0),
                           fmax(fabs((z + 0.5) * width_m - at.z) - width_m / 2, 0)) <= radius_m;
    return count;
}

TEST(an_observer_for_physics_has_only_the_finest_cells_in_its_radius_however_high_it_is) {
    for (int i = 0; i < 12; i++) {
        hills h;
        const vast_dvec3 at = {random_between(-99, 99), i % 2 ? 140 : 4e5, random_between(-99, 99)};
        const double radius_m = random_between(1, 130);
        start(&h, ring_radii[i % 2], radius_m, at);
        assert_int_equal(status_of(h.land).loaded,
                         cells_within(radius_m, at, h.layout.cell_m) +
                             cells_within(radius_m, at, h.layout.spacing_m * VAST_TILE_QUADS));
        hills_destroy(&h);
    }
}

static size_t colliders_round(const hills *h, vast_pos pos) {
    vast_colliders *colliders;
    vast_collider_events events;
    assert_ok(vast_colliders_create(&(vast_colliders_desc){sizeof(vast_colliders_desc), vast_land_foliage(h->land)},
                                    &colliders, NULL));
    assert_ok(vast_colliders_update(colliders, &(vast_actor){pos, .radius_m = 20}, 1, 0.01, &events, NULL));
    vast_colliders_destroy(colliders);
    return events.live_count;
}

// From where the server has nothing loaded. Returns how many came down near zero on the client.
static int count_long_shots(const hills h[2]) {
    const vast_pos zero = hills_place(h, 0, 0, 0);
    int count = 0;
    for (int i = 0; i < 100; i++) {
        const vast_pos from = hills_place(h, random_between(-400, 400), 60, random_between(-400, 400)),
                       to = hills_place(h, random_between(-60, 60), 0, random_between(-60, 60));
        const vast_ray ray = {sizeof ray, from, vast_pos_diff(&to, &from), INFINITY};
        vast_land_hit client, server;
        if (vast_land_ray(h[0].land, &ray, &client, NULL) != VAST_OK ||
            distance_between(vast_pos_diff(&client.pos, &zero), (vast_dvec3){0}) > 50)
            continue;
        assert_ok(vast_land_ray(h[1].land, &ray, &server, NULL));
        assert_near(server.distance_m, client.distance_m, 1e-6);
        count++;
    }
    return count;
}

TEST(a_server_has_the_rays_colliders_and_walk_of_a_client) {
    for (size_t r = 0; r < COUNT(ring_radii); r++) {
        hills h[2];
        vast_walker walkers[2];
        vast_gravity *gravity = NULL;
        for (int i = 0; i < 2; i++) {
            start(&h[i], ring_radii[r], 35 * i, (vast_dvec3){0});
            walkers[i] =
                (vast_walker){.pos = hills_place(h, 0, 8, 0), .look = {.up = {0, 1, 0}, .forward = {-0.8, 0, 0.6}}};
        }
        assert_true(status_of(h[1].land).loaded == 8 && status_of(h[0].land).loaded > 50);
        for (int i = 0; i < 100; i++) {
            const vast_ray ray = random_ray(h, (vast_dvec3){0}, 30);
            vast_land_hit client = {0}, server = {0};
            assert_int_equal(vast_land_ray(h[1].land, &ray, &server, NULL),
                             vast_land_ray(h[0].land, &ray, &client, NULL));
            assert_true(server.distance_m == client.distance_m && server.plant.bits == client.plant.bits);
        }
        assert_true(count_long_shots(h) > 10);
        assert_true(colliders_round(&h[1], walkers->pos) > 10);
        assert_int_equal(colliders_round(&h[1], walkers->pos), colliders_round(&h[0], walkers->pos));
        const vast_gravity_field spin = {sizeof spin, VAST_GRAVITY_SPIN_SIMPLE, .centre = h->origin,
                                         .strength_m_s2 = 10};
        if (r)
            assert_ok(vast_gravity_create(NULL, &spin, 1, &gravity, NULL));
        for (int step = 0; step < 2 * 900; step++) {
            hills *own = &h[step % 2];
            vast_walker *walker = &walkers[step % 2];
            const vast_observer observer = {sizeof observer, walker->pos, .physics_radius_m = step % 2 * 3};
            assert_ok(vast_land_fill(own->land, own->loader, &observer, 1, NULL));
            assert_ok(vast_walker_step(
                walker, &(vast_walker_desc){sizeof(vast_walker_desc), gravity, vast_land_collide, .user = own->land},
                &(vast_walker_input){.forward = 1, .speed_m_s = 5}, 1.0 / 30, NULL, NULL));
        }
        const vast_pos home = hills_place(h, 0, 0, 0);
        assert_true(distance_between(vast_pos_diff(&walkers->pos, &home), (vast_dvec3){0}) > 70);
        assert_near(distance_between(vast_pos_diff(&walkers[0].pos, &walkers[1].pos), (vast_dvec3){0}), 0, 1e-6);
        vast_gravity_destroy(gravity);
        hills_destroy(&h[0]);
        hills_destroy(&h[1]);
    }
}

// Level ground at 10 m for each level up.
static vast_result terraces(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    (void)user, (void)error;
    for (int i = 0; i < VAST_TILE_SAMPLES; i++)
        heights[i] = 10.f * (float)key->level;
    return VAST_OK;
}

static vast_land *terraced_for_physics(const vast_layout *layout, vast_pos pos) {
    vast_land *land;
    vast_loader *loader;
    assert_ok(vast_land_create(&(vast_land_desc){sizeof(vast_land_desc), .layout = layout}, &land, NULL));
    assert_ok(
        vast_loader_create(land, &(vast_land_source){sizeof(vast_land_source), .heights = terraces}, &loader, NULL));
    assert_ok(
        vast_land_fill(land, loader, &(vast_observer){sizeof(vast_observer), pos, .physics_radius_m = 5}, 1, NULL));
    vast_loader_destroy(loader);
    return land;
}

TEST(past_the_rim_of_the_finest_level_physics_has_the_next) {
    const vast_pos pos = moved((vast_pos){0}, -1100, 0, 100);
    vast_land *land = terraced_for_physics(&(vast_layout){sizeof(vast_layout), .columns = 99, .rows = 99}, pos);
    vast_ground ground;
    vast_cell_key key;
    assert_int_equal(vast_land_locate(land, VAST_GRID_TERRAIN, 1, &pos, &key, NULL, NULL), VAST_ERR_NOT_FOUND);
    assert_ok(vast_terrain_ground(vast_land_terrain(land), &pos, &ground));
    assert_true(ground.height_m == 20 && status_of(land).loaded == 2);
    vast_land_destroy(land);
}

TEST(a_ray_from_where_nothing_is_loaded_meets_a_lone_tile) {
    vast_land *land = terraced_for_physics(NULL, moved((vast_pos){0}, 100, 0, 100));
    for (int i = 0; i < 300; i++) {
        const vast_dvec3 back = random_vector(i % 2 ? 5000 : 300);
        const vast_pos to = moved((vast_pos){0}, random_between(0, 256), 0, random_between(0, 256)),
                       from = moved(to, back.x, 1 + fabs(back.y) / 9, back.z);
        vast_land_hit hit;
        assert_ok(
            vast_land_ray(land, &(vast_ray){sizeof(vast_ray), from, vast_pos_diff(&to, &from), INFINITY}, &hit, NULL));
        assert_near(distance_between(vast_pos_diff(&hit.pos, &to), (vast_dvec3){0}), 0, 1e-4);
    }
    vast_land_destroy(land);
}

RUN_TESTS(CASE(a_position_gives_its_cell_and_that_gives_the_heights_under_it),
          CASE(a_ray_ends_on_the_first_ground_or_trunk_and_names_the_plant),
          CASE(an_observer_for_physics_has_only_the_finest_cells_in_its_radius_however_high_it_is),
          CASE(a_server_has_the_rays_colliders_and_walk_of_a_client),
          CASE(past_the_rim_of_the_finest_level_physics_has_the_next),
          CASE(a_ray_from_where_nothing_is_loaded_meets_a_lone_tile))
