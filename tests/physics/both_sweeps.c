// Rays, projectiles and fast bodies, on each engine.
#include "physics/support/space.h"
#include "support/land.h"

static const vast_dvec3 STILL = {0}, CRATE = {0.5, 0.5, 0.5};

TEST(balls_that_close_at_15_km_a_second_are_swept_and_collide) {
    space s = space_create(NULL);
    const vast_pos start = parse_pos("26000ly,0,0");
    const vast_body_id a = add_ball(s.physics, start, (vast_dvec3){7500, 0, 0}, 5, 1000),
                       b = add_ball(s.physics, moved(start, 10100, 0, 0), (vast_dvec3){-7500, 0, 0}, 5, 1000);
    const vast_sweep sweep = {sizeof sweep, start, {7500, 0, 0}, .duration_s = 1, .radius_m = 5, .ignored = a};
    vast_physics_hit hit;
    assert_ok(vast_physics_sweep(s.physics, &sweep, &hit, NULL));
    assert_memory_equal(&hit.thing.body, &b, sizeof b);
    assert_near(hit.time_s, 0.672667, 1e-6);
    assert_near(vast_pos_diff(&hit.pos, &start).x, 5045, 0.01);
    assert_near(hit.normal.x, -1, 1e-3);

    step_ticks(s.physics, &s.tick, 41);
    assert_true(share_an_island(s.physics, a, b));
    space_run(&s, 0.5);
    const double a_m = offset_of(s.physics, a, start).x, b_m = offset_of(s.physics, b, start).x;
    assert_true(b_m - a_m > 9);
    assert_near((a_m + b_m) / 2, 5050, 0.01);
    assert_near(state_of(s.physics, a).velocity.x + state_of(s.physics, b).velocity.x, 0, 0.01);
    space_destroy(&s);
}

TEST(a_ray_meets_true_shapes_in_any_island_and_passes_their_balls) {
    space s = space_create(NULL);
    const vast_pos from = parse_pos("0,26000ly,0");
    add_box(s.physics, moved(from, 1000, 0.6, 0), STILL, (vast_dvec3){3, 0.5, 3}, 1);
    const vast_body_id far = add_box(s.physics, moved(from, 3e6, 0.4, 0), STILL, CRATE, 1);
    add_box(s.physics, moved(from, 4e6, 0, 0), STILL, CRATE, 1);
    vast_sweep ray = {sizeof ray, from, .travel_m = {1e7, 0, 0}};
    vast_physics_hit hit;
    assert_ok(vast_physics_sweep(s.physics, &ray, &hit, NULL));
    assert_memory_equal(&hit.thing.body, &far, sizeof far);
    assert_near(vast_pos_diff(&hit.pos, &from).x, 3e6 - 0.5, 2e-3);
    ray.travel_m.x = 2e6;
    assert_int_equal(vast_physics_sweep(s.physics, &ray, &hit, NULL), VAST_ERR_NOT_FOUND);
    ray.radius_m = 0.2;
    assert_ok(vast_physics_sweep(s.physics, &ray, &hit, NULL));
    assert_near(vast_pos_diff(&hit.pos, &from).x, 997 - sqrt(0.03), 0.03);
    space_destroy(&s);
}

TEST(a_shot_meets_a_body_that_crosses_its_way_only_if_it_leads_it) {
    space s = space_create(NULL);
    add_box(s.physics, moved((vast_pos){0}, 2000, 0, -7800), (vast_dvec3){0, 0, 7800}, CRATE, 1);
    vast_sweep shot = {sizeof shot, .travel_m = {4000, 0, 0}, .duration_s = 2};
    vast_physics_hit hit;
    assert_ok(vast_physics_sweep(s.physics, &shot, &hit, NULL));
    assert_near(hit.time_s, 1 - 0.5 / 7800, 1e-6);
    assert_near(hit.normal.z, 1, 1e-3);
    shot.duration_s = 2.01;
    assert_int_equal(vast_physics_sweep(s.physics, &shot, &hit, NULL), VAST_ERR_NOT_FOUND);
    space_destroy(&s);
}

TEST(no_speed_takes_a_crate_through_a_thin_wall) {
    for (double speed = 20; speed < 20000; speed *= 1.7) {
        space s = space_create(NULL);
        add_box(s.physics, moved((vast_pos){0}, 0.2 * speed + 3, 0, 0), STILL, (vast_dvec3){0.05, 10, 10}, 0);
        const vast_body_id crate = add_box(s.physics, (vast_pos){0}, (vast_dvec3){speed, 0, 0}, CRATE, 10);
        space_run(&s, 0.5);
        if (offset_of(s.physics, crate, (vast_pos){0}).x > 0.2 * speed + 3)
            fail_msg("it went through at %g m/s", speed);
        space_destroy(&s);
    }
}

static vast_physics *physics_on(const hills *h) {
    return physics_on_engine(&(vast_physics_desc){sizeof(vast_physics_desc), .land = h->land, .loader = h->loader});
}

static double clearance(const hills *h, vast_pos pos) {
    vast_ground ground;
    assert_ok(vast_loader_ground(h->loader, &pos, &ground, NULL));
    return vast_pos_diff(&pos, &h->origin).y - ground.height_m;
}

TEST(no_speed_or_angle_takes_a_body_through_the_ground) {
    hills h;
    assert_ok(hills_create(&h, (hills_desc){.height_m = 30}));
    vast_physics *physics = physics_on(&h);
    int tick = 0;
    for (int i = 0; i < 32; i++) {
        const double speed = 30 * pow(1.19, i), dive = random_between(0.15, 1.5), turn = random_between(0, 6.28);
        const vast_dvec3 velocity = {speed * cos(dive) * cos(turn), -speed * sin(dive), speed * cos(dive) * sin(turn)};
        const vast_pos start = hills_place(&h, random_between(0, 600), 70, random_between(0, 600));
        const vast_body_id id =
            i % 2 ? add_box(physics, start, velocity, CRATE, 10) : add_ball(physics, start, velocity, 0.2, 1);
        double least_m = INFINITY;
        for (int after = 0; after < 20; after += least_m < 2) {
            step_ticks(physics, &tick, 1);
            least_m = fmin(least_m, clearance(&h, state_of(physics, id).pos));
            assert_true(tick < 50000);
        }
        if (least_m < 0)
            fail_msg("at %g m/s it went %g m under the ground", speed, -least_m);
        assert_ok(vast_physics_remove(physics, id));
    }
    vast_physics_destroy(physics);
    hills_destroy(&h);
}

TEST(a_ray_meets_the_nearest_of_a_body_a_trunk_and_the_ground) {
    hills h;
    assert_ok(hills_create(&h, (hills_desc){.height_m = 1, .per_hectare = 300}));
    vast_physics *physics = physics_on(&h);
    const vast_pos above = hills_place(&h, 100, 40, 100);
    const vast_body_id crate = add_box(physics, hills_place(&h, 100, 3, 100), STILL, CRATE, 10);
    vast_sweep down = {sizeof down, above, .travel_m = {0, -100, 0}};
    vast_physics_hit hit;
    assert_ok(vast_physics_sweep(physics, &down, &hit, NULL));
    assert_memory_equal(&hit.thing.body, &crate, sizeof crate);
    down.ignored = crate;
    assert_ok(vast_physics_sweep(physics, &down, &hit, NULL));
    assert_true(!hit.thing.body.generation && !hit.thing.plant.cell.grid);
    assert_near(clearance(&h, hit.pos), 0, 1e-3);

    vast_obstacle trunk;
    assert_ok(vast_foliage_nearest(vast_land_foliage(h.land), &hit.pos, 50, VAST_QUERY_SOLID, &trunk, NULL, NULL));
    down.from = moved(trunk.volume.pos, 0, 50, 0);
    assert_ok(vast_physics_sweep(physics, &down, &hit, NULL));
    assert_int_equal(hit.thing.plant.bits, trunk.id);
    vast_physics_destroy(physics);
    hills_destroy(&h);
}

RUN_ON_EACH_ENGINE(CASE(balls_that_close_at_15_km_a_second_are_swept_and_collide),
                   CASE(a_ray_meets_true_shapes_in_any_island_and_passes_their_balls),
                   CASE(a_shot_meets_a_body_that_crosses_its_way_only_if_it_leads_it),
                   CASE(no_speed_takes_a_crate_through_a_thin_wall),
                   CASE(no_speed_or_angle_takes_a_body_through_the_ground),
                   CASE(a_ray_meets_the_nearest_of_a_body_a_trunk_and_the_ground))
