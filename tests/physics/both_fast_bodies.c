// Bodies that go farther in a step than they are thick, on each engine.
#include "physics/support/space.h"
#include "support/land.h"

static const vast_dvec3 STILL = {0};
static const vast_pos ZERO;

static space on_earth(void) {
    return space_create(&(vast_gravity_field){sizeof(vast_gravity_field), .strength_m_s2 = 10});
}

static void add_wall(const space *s, double x) {
    add_box(s->physics, moved(ZERO, x, 0, 0), STILL, (vast_dvec3){0.1, 20, 20}, 0);
}

TEST(a_tumbling_plank_does_not_pivot_through_a_wall) {
    for (double speed = 15; speed < 900; speed *= 1.2) {
        space s = space_create(NULL);
        add_wall(&s, 5);
        const vast_body_id plank = add_box(s.physics, ZERO, STILL, (vast_dvec3){1, 0.02, 0.15}, 5);
        const vast_dquat tilt = vast_dquat_about((vast_dvec3){0, 0.6, 0.8}, random_between(0.4, 1.1));
        const vast_body thrown = {.rotation = tilt, .velocity = {speed, 0, 0}, .spin = {1, 1, 0}};
        assert_ok(vast_physics_set(s.physics, plank, &thrown, NULL));
        for (vast_dvec3 at = STILL; s.tick < 60 && fmax(fabs(at.y), fabs(at.z)) < 18;) {
            if (at.x > 5)
                fail_msg("it went through at %g m/s", speed);
            step_ticks(s.physics, &s.tick, 1);
            at = offset_of(s.physics, plank, ZERO);
        }
        space_destroy(&s);
    }
}

TEST(a_tilted_rod_does_not_pass_through_a_trunk) {
    hills h;
    assert_ok(hills_create(&h, (hills_desc){.per_hectare = 300}));
    vast_physics *physics =
        physics_on_engine(&(vast_physics_desc){sizeof(vast_physics_desc), .land = h.land, .loader = h.loader});
    const vast_pos middle = hills_place(&h, 100, 1, 100);
    const vast_body_id rod = add_box(physics, middle, STILL, (vast_dvec3){1, 0.03, 0.03}, 2);
    int tick = 0;
    step_ticks(physics, &tick, 1);
    vast_obstacle trunk;
    assert_ok(vast_foliage_nearest(vast_land_foliage(h.land), &middle, 50, VAST_QUERY_SOLID, &trunk, NULL, NULL));
    for (double speed = 20; speed < 600; speed *= 1.3) {
        const vast_body thrown = {.pos = moved(trunk.volume.pos, -2, 0, 0),
                                  .rotation = vast_dquat_about((vast_dvec3){0, 0, 1}, 0.8),
                                  .velocity = {speed, 0, 0}};
        assert_ok(vast_physics_set(physics, rod, &thrown, NULL));
        step_ticks(physics, &tick, 10);
        if (state_of(physics, rod).velocity.x > 0.8 * speed)
            fail_msg("it went through at %g m/s", speed);
    }
    vast_physics_destroy(physics);
    hills_destroy(&h);
}

TEST(a_thin_body_of_the_users_is_stopped_by_a_wall_that_it_meets_face_on) {
    const vast_engine_shape shape = {VAST_SHAPE_BOX, .half_m = {0.02, 1, 0.5}, .scale = 1};
    for (double speed = 15; speed < 900; speed *= 1.5) {
        space s = space_create(NULL);
        const vast_engine *engine = vast_physics_engine(s.physics);
        vast_rigid_body door = {sizeof door, .state.velocity = {speed, 0, 0}};
        vast_body_id id;
        add_wall(&s, 5);
        assert_ok(engine->create_body(engine->user, &shape, 20, &door.native, NULL));
        assert_ok(vast_physics_add(s.physics, &door, &id, NULL));
        space_run(&s, 0.5);
        assert_true(offset_of(s.physics, id, ZERO).x < 5);
        assert_ok(vast_physics_remove(s.physics, id));
        engine->destroy_body(engine->user, door.native);
        space_destroy(&s);
    }
}

TEST(a_floor_that_a_ball_skims_does_not_hide_a_wall) {
    for (double speed = 60; speed < 600; speed *= 1.5) {
        space s = on_earth();
        add_box(s.physics, moved(ZERO, 0, -0.5, 0), STILL, (vast_dvec3){10, 0.5, 10}, 0);
        add_wall(&s, 5);
        const vast_body_id ball = add_ball(s.physics, moved(ZERO, 0, 0.08, 0), (vast_dvec3){speed, 0, 0}, 0.1, 1);
        space_run(&s, 0.2);
        assert_true(offset_of(s.physics, ball, ZERO).x < 5);
        space_destroy(&s);
    }
}

TEST(a_ball_that_glances_off_a_wall_gains_no_distance) {
    for (double share = 0.1; share < 1; share += 0.2) {
        space s = space_create(NULL);
        const vast_dvec3 velocity = {60, 0, 240};
        add_wall(&s, 0.2 + share);
        const vast_body_id ball = add_ball(s.physics, ZERO, velocity, 0.1, 1);
        step_ticks(s.physics, &s.tick, 1);
        const vast_dvec3 after = state_of(s.physics, ball).velocity;
        assert_true(after.x < 1);
        assert_near(offset_of(s.physics, ball, ZERO).z, (share * velocity.z + (1 - share) * after.z) / 60, 0.03);
        space_destroy(&s);
    }
}

TEST(a_fast_bat_of_no_mass_hits_a_ball_that_is_still) {
    for (double speed = 15; speed < 600; speed *= 1.5) {
        space s = space_create(NULL);
        // A fixed body keeps the island at rest.
        add_box(s.physics, moved(ZERO, 0, -2, 0), STILL, (vast_dvec3){1, 0.2, 1}, 0);
        const vast_body_id bat = add_box(s.physics, moved(ZERO, -5.3, 0, 0), (vast_dvec3){speed, 0, 0},
                                         (vast_dvec3){0.05, 1, 1}, 0),
                           ball = add_ball(s.physics, ZERO, STILL, 0.05, 1);
        space_run(&s, 0.5);
        assert_true(offset_of(s.physics, ball, state_of(s.physics, bat).pos).x > 0);
        space_destroy(&s);
    }
}

RUN_ON_EACH_ENGINE(CASE(a_tumbling_plank_does_not_pivot_through_a_wall),
                   CASE(a_tilted_rod_does_not_pass_through_a_trunk),
                   CASE(a_thin_body_of_the_users_is_stopped_by_a_wall_that_it_meets_face_on),
                   CASE(a_floor_that_a_ball_skims_does_not_hide_a_wall),
                   CASE(a_ball_that_glances_off_a_wall_gains_no_distance),
                   CASE(a_fast_bat_of_no_mass_hits_a_ball_that_is_still))
