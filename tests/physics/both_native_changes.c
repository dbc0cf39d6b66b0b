// What the user does to a body through its engine, on each engine.
#include "physics/support/space.h"

static const vast_dvec3 STILL = {0}, CRATE = {0.5, 0.5, 0.5};
static const vast_pos ZERO;

// As an impulse does.
static void kick(const space *s, vast_body_id body, vast_dvec3 velocity, vast_dvec3 spin) {
    const vast_engine *engine = vast_physics_engine(s->physics);
    vast_local state = engine_body_of(s->physics, body).state;
    state.velocity = vast_dvec3_along(state.velocity, velocity, 1);
    state.spin = vast_dvec3_along(state.spin, spin, 1);
    engine->write_body(engine->user, vast_physics_native(s->physics, body), &state);
}

static void push(const space *s, vast_body_id body, vast_dvec3 force, vast_dvec3 torque) {
    const vast_engine *engine = vast_physics_engine(s->physics);
    engine->push_body(engine->user, vast_physics_native(s->physics, body), &force, &torque);
}

static void assert_motion(const space *s, vast_body_id body, vast_dvec3 velocity, vast_dvec3 spin) {
    assert_near(distance_between(state_of(s->physics, body).velocity, velocity), 0, 1e-3);
    assert_near(distance_between(state_of(s->physics, body).spin, spin), 0, 1e-3);
}

TEST(an_impulse_just_after_an_add_or_a_set_counts) {
    space s = space_create(NULL);
    const vast_dvec3 up = {0, 2, 0}, turn = {0, 0, 1};
    const vast_body_id crate = add_box(s.physics, ZERO, (vast_dvec3){7800, 0, 0}, CRATE, 10);
    kick(&s, crate, up, turn);
    assert_motion(&s, crate, (vast_dvec3){7800, 2, 0}, turn);
    space_run(&s, 1);
    assert_motion(&s, crate, (vast_dvec3){7800, 2, 0}, turn);

    assert_ok(vast_physics_set(s.physics, crate, &(vast_body){.velocity = {0, 0, 1}}, NULL));
    kick(&s, crate, up, STILL);
    space_run(&s, 1);
    assert_motion(&s, crate, (vast_dvec3){0, 2, 1}, STILL);
    space_destroy(&s);
}

TEST(forces_do_not_pile_up_on_a_sleeper) {
    space s = space_create(&(vast_gravity_field){sizeof(vast_gravity_field), .strength_m_s2 = 10});
    add_box(s.physics, moved(ZERO, 0, -1, 0), STILL, (vast_dvec3){5, 0.5, 5}, 0);
    const vast_body_id crate = add_box(s.physics, ZERO, STILL, CRATE, 10);
    space_run(&s, 3);
    assert_true(engine_body_of(s.physics, crate).is_asleep);
    for (int i = 0; i < 100; i++) {
        push(&s, crate, (vast_dvec3){0, 50, 0}, STILL);
        step_ticks(s.physics, &s.tick, 1);
    }
    assert_ok(vast_physics_push(s.physics, crate, NULL, NULL, NULL));
    step_ticks(s.physics, &s.tick, 1);
    assert_near(state_of(s.physics, crate).velocity.y, 0, 0.05);
    space_destroy(&s);
}

TEST(setting_a_body_mends_a_force_or_a_torque_that_is_nan) {
    const vast_dvec3 bad = {NAN, 0, 0};
    for (int is_torque = 0; is_torque < 2; is_torque++) {
        space s = space_create(NULL);
        const vast_body_id crate = add_box(s.physics, ZERO, STILL, CRATE, 10);
        step_ticks(s.physics, &s.tick, 1);
        push(&s, crate, is_torque ? STILL : bad, is_torque ? bad : STILL);
        while (vast_physics_step(s.physics, tick_time(s.tick + 1), NULL) == VAST_OK)
            assert_true(++s.tick < 3);
        assert_ok(vast_physics_set(s.physics, crate, &(vast_body){.velocity = {1, 0, 0}}, NULL));
        space_run(&s, 1);
        assert_near(offset_of(s.physics, crate, ZERO).x, 1, 1e-3);
        space_destroy(&s);
    }
}

RUN_ON_EACH_ENGINE(CASE(an_impulse_just_after_an_add_or_a_set_counts), CASE(forces_do_not_pile_up_on_a_sleeper),
                   CASE(setting_a_body_mends_a_force_or_a_torque_that_is_nan))
