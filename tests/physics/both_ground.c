// Bodies on a land's ground, among its trunks and props, as the land loads and changes.
#include "physics/support/bullet_ray.h"
#include "physics/support/engines.h"
#include "support/house.h"
#include "support/moor.h"

#include <vast/ode.h>

typedef struct scene {
    moor moor;
    vast_gravity *gravity;
    vast_physics *physics;
    int tick;
} scene;

enum { BY_HOST, BY_LOADER };
static const vast_dvec3 still, crate_m = {0.5, 0.5, 0.5};

static void begin(scene *s, moor_desc land, int loads) {
    *s = (scene){0};
    assert_ok(moor_create(&s->moor, land));
    const vast_gravity_field spin = {sizeof spin, VAST_GRAVITY_SPIN_SIMPLE, vast_land_surface(s->moor.land)->origin,
                                     .strength_m_s2 = VAST_STANDARD_GRAVITY};
    if (land.ring_radius_m)
        assert_ok(vast_gravity_create(NULL, &spin, 1, &s->gravity, NULL));
    s->physics = physics_on_engine(&(vast_physics_desc){.struct_size = sizeof(vast_physics_desc),
                                                        .host = land.host,
                                                        .gravity = s->gravity,
                                                        .land = s->moor.land,
                                                        .loader = loads == BY_LOADER ? s->moor.loader : NULL});
}

static void end(scene *s) {
    vast_physics_destroy(s->physics);
    vast_gravity_destroy(s->gravity);
    moor_destroy(&s->moor);
}

static void run(scene *s, int ticks) {
    step_ticks(s->physics, &s->tick, ticks);
}

static size_t observer_count(const scene *s) {
    size_t count;
    vast_physics_observers(s->physics, &count);
    return count;
}

// As a host with no loader does on each frame.
static void run_and_load(scene *s, int ticks) {
    for (int i = 0; i < ticks; i++) {
        size_t count;
        run(s, 1);
        const vast_observer *observers = vast_physics_observers(s->physics, &count);
        assert_ok(vast_land_fill(s->moor.land, s->moor.loader, observers, count, NULL));
    }
}

static vast_body_id add_crate(scene *s, double x, double height_m, double z) {
    return add_box(s->physics, moor_above(&s->moor, x, height_m, z), still, crate_m, 20);
}

static vast_dvec3 flat_of(const scene *s, vast_body_id body) {
    const vast_body state = state_of(s->physics, body);
    return moor_flat(&s->moor, &state.pos);
}

static double height_of(scene *s, vast_body_id body) {
    const vast_dvec3 flat = flat_of(s, body);
    return flat.y - moor_ground(&s->moor, flat.x, flat.z);
}

static bool is_asleep(const scene *s, vast_body_id body) {
    return engine_body_of(s->physics, body).is_asleep;
}

static void run_until_asleep(scene *s, vast_body_id body) {
    for (int i = 0; i < 900 && !is_asleep(s, body); i++)
        run(s, 1);
    assert_true(is_asleep(s, body));
}

static void teleport(scene *s, vast_body_id body, vast_pos pos, vast_dvec3 velocity) {
    assert_ok(vast_physics_set(s->physics, body, &(vast_body){.pos = pos, .velocity = velocity}, NULL));
}

static vast_island_id island_of(const scene *s, vast_body_id body) {
    vast_island_id island;
    assert_ok(vast_islands_get(vast_physics_islands(s->physics), body, NULL, &island));
    return island;
}

static vast_origin origin_of(const scene *s, vast_body_id body) {
    vast_origin origin;
    assert_ok(vast_islands_origin(vast_physics_islands(s->physics), island_of(s, body), &origin));
    return origin;
}

// ---- Each engine's own ray, at the colliders in a body's world

typedef struct ray_hit {
    double distance_m; // Infinite for none.
    const void *collider;
} ray_hit;

static void meet_geom(void *user, dGeomID a, dGeomID b) {
    ray_hit *hit = user;
    dGeomID ray = dGeomGetClass(a) == dRayClass ? a : b, other = ray == a ? b : a;
    dContactGeom contact;
    if (dGeomIsSpace(other))
        dSpaceCollide2(ray, other, user, meet_geom);
    else if (!dGeomGetBody(other) && dCollide(ray, other, 1, &contact, sizeof contact) &&
             contact.depth < hit->distance_m)
        *hit = (ray_hit){contact.depth, other};
}

static ray_hit engine_ray(const scene *s, vast_body_id body, vast_pos from, vast_pos to) {
    const vast_origin origin = origin_of(s, body);
    const vast_dvec3 a = vast_pos_diff(&from, &origin.pos), b = vast_pos_diff(&to, &origin.pos);
    ray_hit hit = {INFINITY};
    double share;
    if (engine_in_hand() == ENGINE_ODE) {
        dGeomID ray = dCreateRay(NULL, distance_between(a, b));
        dGeomRaySet(ray, a.x, a.y, a.z, b.x - a.x, b.y - a.y, b.z - a.z);
        dGeomRaySetClosestHit(ray, 1);
        dSpaceCollide2(ray, (dGeomID)vast_ode_space(s->physics, body), &hit, meet_geom);
        dGeomDestroy(ray);
    } else if (bullet_ray(vast_bullet_world(s->physics, body), &a, &b, &share, &hit.collider)) {
        hit.distance_m = share * distance_between(a, b);
    }
    return hit;
}

// Casts one ray in the engine and in the land, and checks that they meet the same thing. Returns how far they differ.
static double compare_ray(const scene *s, vast_body_id body, vast_pos from, vast_pos to, vast_land_hit *expected) {
    const vast_dvec3 way = vast_pos_diff(&to, &from);
    const vast_ray ray = {sizeof ray, from, way, distance_between(way, still)};
    const ray_hit hit = engine_ray(s, body, from, to);
    vast_physics_thing thing;
    assert_ok(vast_land_ray(s->moor.land, &ray, expected, NULL));
    assert_ok(vast_physics_identify(s->physics, hit.collider, &thing));
    assert_int_equal(thing.body.generation, 0);
    assert_memory_equal(&thing.plant, &expected->plant, sizeof thing.plant);
    return fabs(hit.distance_m - expected->distance_m);
}

// ---- Ground

TEST(two_cars_121_km_apart_on_one_terrain_do_not_sink) {
    scene s;
    begin(&s, (moor_desc){.base_m = 800, .relief_m = 10}, BY_LOADER);
    vast_body_id cars[2];
    for (int i = 0; i < 2; i++)
        cars[i] = add_box(s.physics, moor_above(&s.moor, i * 121000, 1, 30), still, (vast_dvec3){2, 0.5, 1}, 1200);
    run(&s, 300);
    assert_false(share_an_island(s.physics, cars[0], cars[1]));
    for (int i = 0; i < 2; i++) {
        assert_near(height_of(&s, cars[i]), 0.53, 0.06);
        assert_near(flat_of(&s, cars[i]).x, i * 121000, 0.5);
    }
    end(&s);
}

TEST(the_engine_has_the_lands_ground_at_10000_places_within_a_millimetre) {
    const vast_terrain_inset inset = {30, -20, 60, 10, .level = -2};
    for (int ring = 0; ring < 2; ring++) {
        scene s;
        begin(&s, (moor_desc){.ring_radius_m = ring * 2000, .base_m = ring ? 0 : 3000, .relief_m = 60, .inset = &inset},
              BY_LOADER);
        moor_raise(&s.moor, -20, 15, 6, 3);
        const vast_body_id probe = add_ball(s.physics, moor_above(&s.moor, 0, 50, 0), still, 50, 1);
        double worst_m = 0;
        for (int visit = 0; visit < 50; visit++) {
            const vast_dvec3 at = random_vector(visit < 10 ? 60 : visit < 30 ? 400 : 100000);
            teleport(&s, probe, moor_above(&s.moor, at.x, 0, at.z), still);
            assert_ok(vast_physics_regroup(s.physics, NULL));
            for (int i = 0; i < 200; i++) {
                const vast_dvec3 off = random_vector(30);
                const double x = at.x + off.x, z = at.z + off.z, ground_m = moor_ground(&s.moor, x, z);
                vast_land_hit hit;
                worst_m = fmax(worst_m, compare_ray(&s, probe, moor_place(&s.moor, x, ground_m + 3, z),
                                                    moor_place(&s.moor, x, ground_m - 3, z), &hit));
                assert_near(hit.distance_m, 3, ring ? 0.01 : 1e-3);
            }
        }
        print_message("%s: at most %.3f mm apart\n", ring ? "ring" : "plane", worst_m * 1000);
        assert_true(worst_m < 1e-3);
        end(&s);
    }
}

TEST(crates_come_to_rest_all_round_a_ring) {
    enum { CRATES = 6 };
    scene s;
    begin(&s, (moor_desc){.ring_radius_m = 1000, .relief_m = 5}, BY_LOADER);
    vast_body_id crates[CRATES];
    for (int i = 0; i < CRATES; i++)
        crates[i] = add_crate(&s, 2000 * M_PI * i / CRATES, 2, 50);
    const vast_body_id on_axis = add_ball(s.physics, moor_place(&s.moor, 0, 1000, 5000), still, 1, 1);
    run(&s, 1);
    teleport(&s, on_axis, moor_place(&s.moor, 0, 999.5, 5000), still);
    run(&s, 400);
    for (int i = 0; i < CRATES; i++)
        assert_near(height_of(&s, crates[i]), 0.5, 0.03);
    assert_true(flat_of(&s, on_axis).y < 900);
    end(&s);
}

TEST(a_car_at_300_m_s_stays_on_the_ground_and_never_waits) {
    for (int loads = BY_HOST; loads <= BY_LOADER; loads++) {
        scene s;
        begin(&s, (moor_desc){.base_m = 100}, loads);
        const vast_body_id car = add_box(s.physics, moor_above(&s.moor, 0, 0.5, 0), (vast_dvec3){240, 0, 180},
                                         (vast_dvec3){2, 0.5, 2}, 1200);
        assert_ok(vast_physics_regroup(s.physics, NULL));
        for (int tick = 0; tick < 300; tick++) {
            // This host loads only twice a second.
            size_t count;
            const vast_observer *observers = vast_physics_observers(s.physics, &count);
            if (loads == BY_HOST && tick % 30 == 0)
                assert_ok(vast_land_fill(s.moor.land, s.moor.loader, observers, count, NULL));
            const vast_dvec3 before = flat_of(&s, car);
            run(&s, 1);
            assert_int_equal(observer_count(&s), 1);
            assert_true(distance_between(before, flat_of(&s, car)) > 4);
            assert_near(height_of(&s, car), 0.5, 0.1);
        }
        const vast_origin origin = origin_of(&s, car);
        assert_true(distance_between(origin.velocity, still) == 0);
        end(&s);
    }
}

// ---- Loading

TEST(a_teleport_onto_unloaded_ground_lands_at_once_with_a_loader) {
    scene s;
    begin(&s, (moor_desc){.base_m = 2500, .relief_m = 10}, BY_LOADER);
    const vast_body_id crate = add_crate(&s, 0, 0.6, 0);
    run(&s, 10);
    teleport(&s, crate, moor_above(&s.moor, 5000000.3, 0.8, -70000), still);
    run(&s, 1);
    assert_near(state_of(s.physics, crate).velocity.y, -VAST_STANDARD_GRAVITY / 60, 1e-4);
    run(&s, 120);
    assert_near(height_of(&s, crate), 0.5, 0.03);
    vast_ground ground;
    const vast_pos left = moor_place(&s.moor, 0, 0, 0);
    assert_int_equal(vast_terrain_ground(vast_land_terrain(s.moor.land), &left, &ground), VAST_ERR_NOT_FOUND);
    end(&s);
}

TEST(with_no_loader_a_body_waits_for_its_ground_and_the_drawn_land_stays) {
    scene s;
    begin(&s, (moor_desc){.base_m = 2500, .relief_m = 10}, BY_HOST);
    const vast_observer camera = {sizeof camera, moor_above(&s.moor, 0, 2, 0)};
    assert_ok(vast_land_fill(s.moor.land, s.moor.loader, &camera, 1, NULL));
    vast_stream_status before = {sizeof before}, after = before;
    assert_ok(vast_land_status(s.moor.land, NULL, 0, &before, NULL));
    const vast_body_id near = add_crate(&s, 0, 1, 0), far = add_crate(&s, 10, 1, 0);
    run(&s, 5);
    // The camera has coarse ground there.
    const vast_pos there = moor_above(&s.moor, 1500, 1, 0);
    teleport(&s, far, there, (vast_dvec3){1, -2, 0});
    run(&s, 100);
    const vast_body waiting = state_of(s.physics, far);
    assert_near(distance_between(vast_pos_diff(&waiting.pos, &there), still), 0, 1e-5);
    assert_near(distance_between(waiting.velocity, (vast_dvec3){1, -2, 0}), 0, 1e-6);
    assert_near(height_of(&s, near), 0.5, 0.03);
    assert_ok(vast_land_status(s.moor.land, NULL, 0, &after, NULL));
    assert_true(before.loaded > 100 && after.loaded == before.loaded);

    run_and_load(&s, 100);
    assert_near(height_of(&s, far), 0.5, 0.03);
    end(&s);
}

TEST(a_body_waits_for_plants_that_are_late) {
    scene s;
    begin(&s, (moor_desc){0}, BY_HOST);
    const vast_observer bare = {sizeof bare, moor_place(&s.moor, 0, 0, 0), .physics_radius_m = 100,
                                .ignored_layers = UINT64_C(1) << s.moor.layout.levels};
    assert_ok(vast_land_fill(s.moor.land, s.moor.loader, &bare, 1, NULL));
    const vast_body_id crate = add_crate(&s, 0, 2, 0);
    run(&s, 30);
    assert_near(height_of(&s, crate), 2, 1e-5);
    assert_ok(moor_load(&s.moor, 0, 0, 100));
    run(&s, 90);
    assert_near(height_of(&s, crate), 0.5, 0.02);
    end(&s);
}

TEST(a_source_that_is_not_ready_holds_up_only_the_bodies_that_need_it) {
    scene s;
    begin(&s, (moor_desc){0}, BY_LOADER);
    s.moor.late_past_x_m = 5000;
    const vast_body_id late = add_crate(&s, 9000, 2, 0);
    run(&s, 5);
    const vast_body_id prompt = add_crate(&s, 1000, 2, 0),
                       skater = add_ball(s.physics, moor_place(&s.moor, 5050, 0.5, 0), (vast_dvec3){100, 0, 0}, 0.5, 1);
    run(&s, 90);
    assert_near(height_of(&s, late), 2, 1e-5);
    assert_near(height_of(&s, prompt), 0.5, 0.02);
    // The last tile ends at 5,120 m, and trees may lean 13 m.
    assert_near(flat_of(&s, skater).x, 5105, 3);
    s.moor.late_past_x_m = INFINITY;
    run(&s, 90);
    assert_near(height_of(&s, late), 0.5, 0.02);
    assert_true(flat_of(&s, skater).x > 5200);
    assert_near(height_of(&s, skater), 0.5, 0.05);
    end(&s);
}

TEST(a_body_off_the_edge_of_a_land_falls_without_waiting) {
    scene s;
    begin(&s, (moor_desc){.samples = 100}, BY_HOST);
    const vast_body_id ball = add_ball(s.physics, moor_place(&s.moor, 1e6, 1, 0), still, 0.5, 1);
    run(&s, 60);
    assert_near(flat_of(&s, ball).y, 1 - VAST_STANDARD_GRAVITY / 2, 0.1);
    assert_int_equal(observer_count(&s), 0);
    end(&s);
}

TEST(a_craft_high_above_costs_no_fine_tile_and_lands_when_it_comes_down) {
    for (int loads = BY_HOST; loads <= BY_LOADER; loads++) {
        scene s;
        begin(&s, (moor_desc){.base_m = 1500, .relief_m = 10}, loads);
        const vast_body_id station = add_ball(s.physics, moor_place(&s.moor, 0, 400e3, 0), (vast_dvec3){7800}, 10, 1e5);
        run(&s, 2);
        assert_int_equal(observer_count(&s), 0);
        const vast_body_id craft = add_ball(s.physics, moor_above(&s.moor, 0, 2000, 0), (vast_dvec3){300}, 2, 1000);
        (loads == BY_HOST ? run_and_load : run)(&s, 240);
        assert_near(flat_of(&s, craft).x, 1200, loads == BY_HOST ? 10.1 : 0.1);
        assert_int_equal(s.moor.fine_reads, 0);
        assert_true(origin_of(&s, craft).velocity.x > 200 && origin_of(&s, station).velocity.x > 7000);
        const vast_dvec3 over = flat_of(&s, craft);
        assert_true(
            isinf(engine_ray(&s, craft, moor_place(&s.moor, over.x, over.y, 0), moor_place(&s.moor, over.x, 0, 0))
                      .distance_m));

        while (height_of(&s, craft) > 10) {
            const vast_dvec3 before = flat_of(&s, craft);
            (loads == BY_HOST ? run_and_load : run)(&s, 1);
            assert_true(flat_of(&s, craft).y < before.y);
        }
        assert_true(distance_between(origin_of(&s, craft).velocity, still) == 0);
        for (int i = 0; i < 30; i++) {
            (loads == BY_HOST ? run_and_load : run)(&s, 1);
            assert_true(height_of(&s, craft) > 0);
        }
        end(&s);
    }
}

TEST(a_spire_or_a_shaft_between_coarse_samples_is_solid) {
    for (int round = 0; round < 4; round++) {
        const int loads = round % 2;
        scene s;
        begin(&s, (moor_desc){.base_m = 2000, .spire_m = round < 2 ? 830 : -600}, loads);
        const vast_body_id crate = add_crate(&s, 24, 10, 24);
        (loads == BY_HOST ? run_and_load : run)(&s, 180);
        assert_near(height_of(&s, crate), 0.5, 0.03);
        end(&s);
    }
}

// Its island is at rest just while it is grounded.
TEST(a_craft_is_grounded_well_before_it_lands_and_stays_so_until_it_is_higher_again) {
    scene s;
    begin(&s, (moor_desc){0}, BY_LOADER);
    const vast_body_id craft = add_ball(s.physics, moor_place(&s.moor, 0, 300, 0), (vast_dvec3){150, -20, 0}, 2, 1000);
    double heights_m[2];
    for (int climbs = 0; climbs < 2; climbs++) {
        do {
            const double lift_n =
                1000 * (VAST_STANDARD_GRAVITY + (40 * climbs - 20 - state_of(s.physics, craft).velocity.y) * 10);
            assert_ok(vast_physics_push(s.physics, craft, &(vast_dvec3){0, lift_n, 0}, NULL, NULL));
            run(&s, 1);
            assert_true(s.tick < 2000);
        } while ((origin_of(&s, craft).velocity.x == 0) == climbs);
        heights_m[climbs] = height_of(&s, craft);
    }
    assert_true(heights_m[0] > 50 && heights_m[0] < 200 && heights_m[1] > heights_m[0] + 20 && heights_m[1] < 300);
    end(&s);
}

TEST(a_walker_that_teleports_has_its_ground_at_once_or_waits_for_it) {
    for (int loads = BY_HOST; loads <= BY_LOADER; loads++) {
        scene s;
        begin(&s, (moor_desc){.base_m = 2500, .relief_m = 10}, loads);
        const vast_body_id crate = add_crate(&s, 5, 0.6, 0);
        vast_walker walker = {.pos = moor_above(&s.moor, 0, 1, 0)};
        vast_body_id id;
        assert_ok(vast_physics_add_walker(s.physics, &walker, NULL, 80, &id, NULL));
        for (int tick = 0; tick < 200; tick++) {
            (loads == BY_HOST ? run_and_load : run)(&s, 1);
            if (tick == 100)
                walker = (vast_walker){.pos = moor_above(&s.moor, 80000, 1, 0)};
            assert_ok(vast_physics_walk(s.physics, id, &walker, NULL, NULL, NULL));
            const vast_dvec3 flat = moor_flat(&s.moor, &walker.pos);
            const double height_m = flat.y - moor_ground(&s.moor, flat.x, flat.z);
            if (tick == 100)
                assert_int_equal(height_m > 0.9999, loads == BY_HOST);
            if (tick % 100 == 99)
                assert_true(walker.state == VAST_WALKER_GROUNDED && fabs(height_m) < 0.05);
        }
        assert_near(height_of(&s, crate), 0.5, 0.03);
        end(&s);
    }
}

TEST(a_crowd_has_few_observers_and_a_fixed_body_has_none) {
    scene s;
    begin(&s, (moor_desc){0}, BY_LOADER);
    add_box(s.physics, moor_place(&s.moor, 9000, 0, 0), still, crate_m, 0);
    run(&s, 1);
    assert_true(observer_count(&s) == 0 && s.moor.fine_reads == 0);
    // Each is an island, with pieces of its own, so the pool must grow.
    vast_body_id crates[100];
    for (int i = 0; i < 100; i++) {
        crates[i] = add_crate(&s, -27 + i % 10 * 6, 0.6, -27 + (int)(i / 10) * 6);
        run(&s, i % 10 == 9);
    }
    run(&s, 30);
    assert_in_range(observer_count(&s), 1, 4);
    for (int i = 0; i < 100; i++)
        assert_near(height_of(&s, crates[i]), 0.5, 0.02);
    end(&s);
}

// ---- Trunks and props

// Bullet's ray stops a centimetre short of a capsule, and may meet a plant that it misses by a few.
static bool grazes_a_plant(const scene *s, vast_pos from, vast_pos to) {
    const vast_dvec3 way = vast_pos_diff(&to, &from);
    vast_ray ray = {sizeof ray, from, way, distance_between(way, still)};
    vast_land_hit thin, fat;
    assert_ok(vast_land_ray(s->moor.land, &ray, &thin, NULL));
    ray.radius_m = 0.1;
    assert_ok(vast_land_ray(s->moor.land, &ray, &fat, NULL));
    return thin.distance_m - fat.distance_m > 2.5 * ray.radius_m;
}

TEST(the_engine_has_the_lands_trunks_and_props) {
    const vast_placement house = {.id = 77, {20, 0, 10}, {0, 0.6f, 0, 0.8f}, .scale = 1.5f, .species = MOOR_HOUSE};
    for (int ring = 0; ring < 2; ring++) {
        scene s;
        begin(&s, (moor_desc){.ring_radius_m = ring * 1000, .per_hectare = 300, .placed = &house, .placed_count = 1},
              BY_LOADER);
        const vast_body_id probe = add_ball(s.physics, moor_place(&s.moor, 20, 0, 10), still, 45, 1);
        assert_ok(vast_physics_regroup(s.physics, NULL));
        int met[2] = {0};
        for (int i = 0; i < 1500; i++) {
            const vast_dvec3 a = random_vector(25), b = random_vector(i % 2 ? 25 : 6);
            const vast_pos from = moor_place(&s.moor, 20 + a.x, 15, 10 + a.z),
                           to = moor_place(&s.moor, 20 + b.x, -1, 10 + b.z);
            if (grazes_a_plant(&s, from, to))
                continue;
            vast_land_hit hit;
            const double off_m = compare_ray(&s, probe, from, to, &hit);
            assert_near(off_m, 0, hit.obstacle.kind == VAST_SHAPE_CAPSULE ? 0.05 : 0.005);
            met[hit.obstacle.species] += hit.obstacle.patch != NULL;
        }
        assert_true(met[MOOR_TREE] > 50 && met[MOOR_HOUSE] > 200);
        end(&s);
    }
}

TEST(a_trunk_stops_a_ball_in_each_of_two_islands_and_a_roof_holds_a_crate) {
    // The tree lies on the ground along +X, and has its root in another cell than the balls are in.
    const vast_placement placed[] = {{.id = 1, {127, 0.5f, 20}, {0, 0, -0.70710678f, 0.70710678f}, .scale = 2},
                                     {.id = 2, {40, 0, 40}, .species = MOOR_HOUSE}};
    scene s;
    begin(&s, (moor_desc){.placed = placed, .placed_count = 2}, BY_LOADER);
    const vast_body_id crate = add_crate(&s, 40, 5, 40);
    vast_body_id balls[2];
    for (int i = 0; i < 2; i++)
        balls[i] = add_ball(s.physics, moor_place(&s.moor, 130 + 8 * i, 0.4, 16), (vast_dvec3){0, 0, 4}, 0.4, 10);
    run(&s, 150);
    assert_false(share_an_island(s.physics, balls[0], balls[1]));
    for (int i = 0; i < 2; i++)
        assert_true(flat_of(&s, balls[i]).z > 17 && flat_of(&s, balls[i]).z < 20 - 1.15);
    assert_near(height_of(&s, crate), HOUSE_ROOF + 0.5, 0.05);
    end(&s);
}

TEST(a_prop_is_solid_high_over_the_ground_and_far_from_its_root) {
    // The second has its root in the next cell, 110 m from the crate.
    const vast_placement props[] = {{.id = 1, {20, 700, 64}, .species = MOOR_HOUSE},
                                    {.id = 1, {130, 0, 64}, .scale = 30, .species = MOOR_HOUSE}};
    for (int round = 0; round < 8; round++) {
        const vast_placement *prop = &props[round / 4];
        const int loads = round % 2;
        scene s;
        begin(&s, (moor_desc){.base_m = 2000, .placed = prop, .placed_count = 1}, loads);
        // The tiles may be there before the plants.
        const vast_observer bare = {sizeof bare, moor_place(&s.moor, 20, 0, 64), .physics_radius_m = 20,
                                    .ignored_layers = UINT64_C(1) << s.moor.layout.levels};
        assert_ok(vast_land_fill(s.moor.land, s.moor.loader, &bare, round / 2 % 2, NULL));
        const double roof_m = prop->pos.y + HOUSE_ROOF * fmax(prop->scale, 1);
        const vast_body_id crate = add_crate(&s, 20, roof_m + 0.6, 64);
        run(&s, 30);
        (loads == BY_HOST ? run_and_load : run)(&s, 120);
        assert_near(height_of(&s, crate), roof_m + 0.5, 0.05);
        end(&s);
    }
}

TEST(a_large_prop_that_is_planted_stays_solid_when_its_maker_leaves) {
    scene s;
    begin(&s, (moor_desc){0}, BY_HOST);
    const vast_body_id crate = add_crate(&s, 20, 0.6, 64);
    run_and_load(&s, 10);
    assert_ok(moor_load(&s.moor, 70, 64, 80));
    const vast_planting house = {sizeof house, .id = 5, .pos = moor_place(&s.moor, 130, 0, 64), .scale = 30,
                                 .species = MOOR_HOUSE};
    assert_ok(vast_land_plant(s.moor.land, &house, NULL, NULL));
    teleport(&s, crate, moor_place(&s.moor, 20, 30 * HOUSE_ROOF + 3, 64), still);
    run_and_load(&s, 120);
    assert_near(height_of(&s, crate), 30 * HOUSE_ROOF + 0.5, 0.05);
    end(&s);
}

// ---- Changes

static vast_plant_id plant_at(const scene *s, double x, double z) {
    const vast_ray down = {sizeof down, moor_place(&s->moor, x, 50, z), {0, -1, 0}, 100};
    vast_land_hit hit;
    assert_ok(vast_land_ray(s->moor.land, &down, &hit, NULL));
    assert_non_null(hit.obstacle.patch);
    return hit.plant;
}

TEST(a_sleeper_wakes_when_a_trunk_under_it_is_felled_and_not_for_another) {
    // Three trees hold up a platform, and a fourth stands beside it.
    const vast_placement placed[] = {
        {.id = 1, {20, 0, 19}}, {.id = 2, {20, 0, 21}}, {.id = 3, {22, 0, 20}}, {.id = 4, {24.5f, 0, 20}}};
    scene s;
    begin(&s, (moor_desc){.placed = placed, .placed_count = 4}, BY_LOADER);
    const double top_m = MOOR_TREE_M + MOOR_TRUNK_M;
    const vast_body_id platform =
        add_box(s.physics, moor_place(&s.moor, 20.7, top_m + 0.25, 20), still, (vast_dvec3){2, 0.2, 2}, 30);
    run_until_asleep(&s, platform);
    assert_near(height_of(&s, platform), top_m + 0.2, 0.03);

    const vast_plant_id ids[] = {plant_at(&s, 20, 19), plant_at(&s, 20, 21), plant_at(&s, 22, 20),
                                 plant_at(&s, 24.5, 20)};
    assert_ok(vast_land_fell(s.moor.land, &ids[3], NULL, NULL));
    run(&s, 1);
    assert_true(is_asleep(&s, platform));
    assert_ok(vast_land_redo(s.moor.land, VAST_GRID_TERRAIN, NULL, NULL, NULL));
    run(&s, 1);
    assert_true(is_asleep(&s, platform));

    for (int i = 0; i < 3; i++)
        assert_ok(vast_land_fell(s.moor.land, &ids[i], NULL, NULL));
    run(&s, 150);
    assert_near(height_of(&s, platform), 0.2, 0.02);
    end(&s);
}

TEST(a_sleeper_sleeps_on_when_it_changes_island) {
    scene s;
    begin(&s, (moor_desc){.relief_m = 5}, BY_LOADER);
    const vast_body_id crate = add_crate(&s, 10, 0.6, 10);
    for (int i = 0; i < 3; i++)
        add_crate(&s, 15 + 2 * i, 0.6, 10);
    run_until_asleep(&s, crate);
    const vast_island_id first = island_of(&s, crate);
    const vast_dvec3 at = flat_of(&s, crate);
    // This joins it to the larger island.
    add_crate(&s, 12.5, 0.6, 10);
    for (int i = 0; i < 20; i++) {
        run(&s, 1);
        assert_true(is_asleep(&s, crate));
    }
    assert_true(island_of(&s, crate).slot != first.slot);
    assert_near(distance_between(at, flat_of(&s, crate)), 0, 1e-4);
    end(&s);
}

TEST(a_sleeper_sleeps_on_while_its_ground_unloads_and_wakes_if_that_comes_back_changed) {
    scene s;
    begin(&s, (moor_desc){0}, BY_HOST);
    const vast_body_id crate = add_crate(&s, 10, 0.6, 10);
    run_and_load(&s, 1);
    run_until_asleep(&s, crate);
    const double raises_m[] = {0, -1, 5};
    for (size_t i = 0; i < COUNT(raises_m); i++) {
        assert_ok(vast_land_fill(s.moor.land, s.moor.loader, NULL, 0, NULL));
        run(&s, 5);
        assert_true(is_asleep(&s, crate));
        if (raises_m[i])
            moor_raise(&s.moor, 10, 10, 5, raises_m[i]);
        run_and_load(&s, 3);
        assert_int_equal(is_asleep(&s, crate), !raises_m[i]);
        run_until_asleep(&s, crate);
        assert_near(flat_of(&s, crate).y, raises_m[i] + 0.5, 0.02);
    }
    end(&s);
}

TEST(raised_ground_lifts_a_stack_whole_and_lowered_ground_lets_it_down) {
    for (int ring = 0; ring < 2; ring++) {
        scene s;
        begin(&s, (moor_desc){.ring_radius_m = ring * 1000}, BY_LOADER);
        // On the ring, this is overhead.
        const double x = 1000 * M_PI;
        const vast_body_id stack[] = {add_crate(&s, x, 0.5, 10), add_crate(&s, x, 1.5, 10), add_crate(&s, x, 2.5, 10)},
                           bystander = add_crate(&s, x, 0.5, 900);
        run_until_asleep(&s, stack[2]);
        run_until_asleep(&s, bystander);
        const double raises_m[] = {1.2, 300, 299};
        for (size_t round = 0; round < COUNT(raises_m); round++) {
            moor_raise(&s.moor, x, 10, 8, raises_m[round]);
            run(&s, round < 2 ? 1 : 120);
            assert_true(is_asleep(&s, bystander));
            for (int i = 0; i < 3; i++)
                assert_near(flat_of(&s, stack[i]).y, raises_m[round] + 0.5 + i, 0.05);
            if (round < 2)
                run_until_asleep(&s, stack[2]);
        }
        end(&s);
    }
}

TEST(ground_that_rises_over_a_falling_body_takes_it_and_leaves_one_in_a_cellar) {
    for (int loads = BY_HOST; loads <= BY_LOADER; loads++) {
        scene s;
        begin(&s, (moor_desc){.relief_m = 10}, loads);
        const vast_body_id falling = add_crate(&s, 0, 40, 0), in_cellar = add_crate(&s, 10, -30, 0);
        (loads == BY_HOST ? run_and_load : run)(&s, 5);
        moor_raise(&s.moor, 0, 0, 20, 100);
        (loads == BY_HOST ? run_and_load : run)(&s, 90);
        assert_near(height_of(&s, falling), 0.5, 0.05);
        assert_true(height_of(&s, in_cellar) < -130);
        end(&s);
    }
}

// Does a few loads a frame, so that a change takes many frames to go in.
static void run_and_load_slowly(scene *s) {
    size_t count;
    vast_stream_tasks tasks;
    run(s, 1);
    const vast_observer *observers = vast_physics_observers(s->physics, &count);
    assert_ok(vast_land_update(s->moor.land, observers, count, 1, &tasks, NULL));
    for (const vast_stream_task *task = tasks.items; task < tasks.items + tasks.count; task++) {
        vast_land_cell *cell;
        if (task->kind != VAST_TASK_LOAD)
            continue;
        assert_ok(vast_loader_load(s->moor.loader, &task->key, &cell, NULL));
        if (vast_land_finish(s->moor.land, task, cell, NULL, NULL) != VAST_OK)
            vast_land_discard(s->moor.land, cell);
    }
}

TEST(no_ball_gets_under_ground_that_is_reshaped_while_it_loads_slowly) {
    enum { BALLS = 12 };
    scene s;
    begin(&s, (moor_desc){.base_m = 900, .relief_m = 10, .max_loads = 2}, BY_HOST);
    vast_body_id balls[BALLS];
    for (int i = 0; i < BALLS; i++) {
        const vast_dvec3 at = random_vector(40), way = random_vector(i % 2 * 8);
        balls[i] = add_ball(s.physics, moor_above(&s.moor, at.x, 1 + i, at.z), (vast_dvec3){way.x, 0, way.z}, 0.6, 5);
    }
    int lifts = 0;
    for (int change = 0; change < 12; change++) {
        for (int quiet_ticks = 0; quiet_ticks < 5;) {
            vast_stream_status status = {sizeof status};
            const double before_m = flat_of(&s, balls[change]).y;
            run_and_load_slowly(&s);
            lifts += flat_of(&s, balls[change]).y > before_m + 1;
            assert_ok(vast_land_status(s.moor.land, NULL, 0, &status, NULL));
            quiet_ticks = status.pending || status.outdated ? 0 : quiet_ticks + 1;
        }
        for (int i = 0; i < BALLS; i++)
            assert_true(height_of(&s, balls[i]) > 0.3);
        const vast_dvec3 at = flat_of(&s, balls[(change + 1) % BALLS]);
        moor_raise(&s.moor, at.x, at.z, random_between(15, 40), random_between(-3, 12));
    }
    assert_true(lifts >= 2);
    end(&s);
}

// ---- Memory

TEST(a_steady_step_on_a_land_allocates_nothing) {
    test_heap heap = {0};
    const vast_host host = test_host(&heap);
    scene s;
    begin(&s, (moor_desc){.host = &host, .per_hectare = 100}, BY_LOADER);
    vast_body_id balls[20];
    for (int i = 0; i < 20; i++)
        balls[i] = add_ball(s.physics, moor_place(&s.moor, i * 3000, 0.5, 0), still, 0.5, 1);
    size_t calls = 0;
    for (int tick = 0; tick < 480; tick++) {
        for (int i = 0; i < 20; i++)
            assert_ok(vast_physics_push(s.physics, balls[i], &(vast_dvec3){5 * cos(tick * M_PI / 30)}, NULL, NULL));
        run(&s, 1);
        calls = tick < 240 ? heap.calls : calls;
    }
    assert_int_equal(heap.calls, calls);
    end(&s);
    assert_int_equal(heap.live_bytes, 0);
}

TEST(a_step_that_runs_out_of_memory_can_be_taken_again) {
    const vast_placement house = {.id = 2, {40, 0, 40}, .species = MOOR_HOUSE};
    for (size_t refused = 1, failures = 1; failures; refused++) {
        test_heap heap = {0};
        const vast_host host = test_host(&heap);
        scene s;
        begin(&s, (moor_desc){.host = &host, .placed = &house, .placed_count = 1}, BY_LOADER);
        const vast_body_id crates[] = {add_crate(&s, 40, HOUSE_ROOF + 0.5, 40), add_crate(&s, 60, 0.5, 60)};
        heap.refuse_call = heap.calls + refused;
        const vast_result result = vast_physics_step(s.physics, tick_time(1), NULL);
        failures = heap.calls >= heap.refuse_call;
        assert_int_equal(result, failures ? VAST_ERR_MEMORY : VAST_OK);
        assert_true(failures || refused > 20);
        heap.refuse_call = 0;
        s.tick = !failures;
        run(&s, 15);
        assert_near(flat_of(&s, crates[0]).y, HOUSE_ROOF + 0.5, 0.05);
        assert_near(flat_of(&s, crates[1]).y, 0.5, 0.05);
        end(&s);
        assert_int_equal(heap.live_bytes, 0);
    }
}

static vast_engine real_engine;
static int colliders_allowed;

static vast_result create_or_refuse(void *user, void *world, const vast_engine_shape *shape, const vast_dvec3 *pos_m,
                                    const vast_dquat *rotation, void **collider, vast_error *error) {
    return colliders_allowed-- ? real_engine.create_collider(user, world, shape, pos_m, rotation, collider, error)
                               : VAST_ERR_LIMIT;
}

TEST(a_collider_that_the_engine_refuses_is_made_at_the_next_step) {
    const vast_placement house = {.id = 2, {32, 0, 32}, .species = MOOR_HOUSE};
    for (int refused = 0; refused < 5; refused++) {
        scene s;
        begin(&s, (moor_desc){.placed = &house, .placed_count = 1}, BY_LOADER);
        vast_engine *engine = (vast_engine *)vast_physics_engine(s.physics);
        real_engine = *engine;
        engine->create_collider = create_or_refuse;
        colliders_allowed = refused;
        const vast_body_id probe = add_ball(s.physics, moor_place(&s.moor, 32, 0, 32), still, 10, 1);
        assert_int_equal(vast_physics_regroup(s.physics, NULL), VAST_ERR_LIMIT);
        assert_ok(vast_physics_regroup(s.physics, NULL));
        assert_int_equal(refused - colliders_allowed, 4 + 1 + 1);
        for (int i = 0; i < 5; i++) {
            const double x = i == 4 ? 32 : 26 + 12 * (i & 1), z = i == 4 ? 32 : 26 + 6 * (i & 2);
            const ray_hit hit = engine_ray(&s, probe, moor_place(&s.moor, x, 5, z), moor_place(&s.moor, x, -1, z));
            assert_near(hit.distance_m, i == 4 ? 5 - HOUSE_ROOF : 5, 1e-3);
        }
        end(&s);
    }
}

RUN_ON_EACH_ENGINE(
    CASE(two_cars_121_km_apart_on_one_terrain_do_not_sink),
    CASE(the_engine_has_the_lands_ground_at_10000_places_within_a_millimetre),
    CASE(crates_come_to_rest_all_round_a_ring), CASE(a_car_at_300_m_s_stays_on_the_ground_and_never_waits),
    CASE(a_teleport_onto_unloaded_ground_lands_at_once_with_a_loader),
    CASE(with_no_loader_a_body_waits_for_its_ground_and_the_drawn_land_stays),
    CASE(a_body_waits_for_plants_that_are_late), CASE(a_source_that_is_not_ready_holds_up_only_the_bodies_that_need_it),
    CASE(a_body_off_the_edge_of_a_land_falls_without_waiting),
    CASE(a_craft_high_above_costs_no_fine_tile_and_lands_when_it_comes_down),
    CASE(a_spire_or_a_shaft_between_coarse_samples_is_solid),
    CASE(a_craft_is_grounded_well_before_it_lands_and_stays_so_until_it_is_higher_again),
    CASE(a_walker_that_teleports_has_its_ground_at_once_or_waits_for_it),
    CASE(a_crowd_has_few_observers_and_a_fixed_body_has_none), CASE(the_engine_has_the_lands_trunks_and_props),
    CASE(a_trunk_stops_a_ball_in_each_of_two_islands_and_a_roof_holds_a_crate),
    CASE(a_prop_is_solid_high_over_the_ground_and_far_from_its_root),
    CASE(a_large_prop_that_is_planted_stays_solid_when_its_maker_leaves),
    CASE(a_sleeper_wakes_when_a_trunk_under_it_is_felled_and_not_for_another),
    CASE(a_sleeper_sleeps_on_when_it_changes_island),
    CASE(a_sleeper_sleeps_on_while_its_ground_unloads_and_wakes_if_that_comes_back_changed),
    CASE(raised_ground_lifts_a_stack_whole_and_lowered_ground_lets_it_down),
    CASE(ground_that_rises_over_a_falling_body_takes_it_and_leaves_one_in_a_cellar),
    CASE(no_ball_gets_under_ground_that_is_reshaped_while_it_loads_slowly),
    CASE(a_steady_step_on_a_land_allocates_nothing), CASE(a_step_that_runs_out_of_memory_can_be_taken_again),
    CASE(a_collider_that_the_engine_refuses_is_made_at_the_next_step))
