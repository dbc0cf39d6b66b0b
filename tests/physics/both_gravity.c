// Each body under its own gravity, on each engine.
#include "physics/support/space.h"

#define ORBIT_M 700e3
#define GM 3.5316e12
#define ORBIT_M_S sqrt(GM / ORBIT_M)

static const vast_dvec3 CRATE = {0.5, 0.5, 0.5};

static vast_gravity_field planet(void) {
    return (vast_gravity_field){sizeof(vast_gravity_field), VAST_GRAVITY_POINT, parse_pos("26000ly,0,0"),
                                .strength_m_s2 = GM / 600e3 / 600e3, .surface_m = 600e3};
}

TEST(a_shot_straight_up_from_orbit_is_10003_39_metres_away_after_ten_seconds) {
    const vast_gravity_field field = planet();
    space s = space_create(&field);
    const vast_pos start = moved(field.centre, 0, ORBIT_M, 0);
    const vast_body_id ship = add_ball(s.physics, moved(start, 0, 0, 0), (vast_dvec3){ORBIT_M_S, 0, 0}, 0.01, 1000),
                       shot = add_ball(s.physics, moved(start, 0, 0, 0.1), (vast_dvec3){ORBIT_M_S, 1000, 0}, 0.01, 1);
    space_run(&s, 10);
    assert_near(vast_dvec3_length(offset_of(s.physics, shot, state_of(s.physics, ship).pos)), 10003.39, 0.01);
    assert_near(vast_dvec3_length(offset_of(s.physics, ship, field.centre)), ORBIT_M, 0.002);
    space_destroy(&s);
}

TEST(bodies_that_touch_in_orbit_stay_in_it_and_beside_one_that_is_free) {
    const vast_gravity_field field = planet();
    space s = space_create(&field);
    const vast_pos start = moved(field.centre, 0, ORBIT_M, 0);
    const vast_dvec3 velocity = {ORBIT_M_S, 0, 0}, press = {0, 0, 500}, back = {0, 0, -500}, plate = {3, 3, 0.5};
    const vast_body_id a = add_box(s.physics, moved(start, 0, 0, -0.5), velocity, plate, 100),
                       b = add_box(s.physics, moved(start, 0, 0, 0.5), velocity, plate, 100),
                       free = add_box(s.physics, moved(start, 0, 0, 3), velocity, CRATE, 100);
    while (s.tick < 600) {
        assert_ok(vast_physics_push(s.physics, a, &press, NULL, NULL));
        assert_ok(vast_physics_push(s.physics, b, &back, NULL, NULL));
        step_ticks(s.physics, &s.tick, 1);
    }
    const vast_dvec3 apart = offset_of(s.physics, a, state_of(s.physics, free).pos);
    assert_near(apart.x, 0, 0.02);
    assert_near(apart.y, 0, 0.02);
    space_destroy(&s);
}

TEST(a_craft_that_thrusts_in_orbit_closes_as_its_thrust_alone_says) {
    const vast_gravity_field field = planet();
    space s = space_create(&field);
    const vast_pos start = moved(field.centre, 0, ORBIT_M, 0);
    const vast_dvec3 velocity = {ORBIT_M_S, 0, 0}, thrust = {0, 0, 4000};
    const vast_body_id port = add_box(s.physics, moved(start, 0, 0, 4), velocity, CRATE, 1e5),
                       craft = add_box(s.physics, start, velocity, CRATE, 1000);
    while (s.tick < 60) {
        assert_ok(vast_physics_push(s.physics, craft, &thrust, NULL, NULL));
        step_ticks(s.physics, &s.tick, 1);
    }
    const vast_dvec3 apart = offset_of(s.physics, port, state_of(s.physics, craft).pos);
    assert_near(distance_between(apart, (vast_dvec3){0, 0, 2}), 0, 1e-3);
    space_destroy(&s);
}

TEST(a_craft_whose_thrust_is_its_weight_hovers) {
    space s = space_create(&(vast_gravity_field){sizeof(vast_gravity_field), .strength_m_s2 = 10});
    const vast_body_id craft = add_box(s.physics, (vast_pos){0}, (vast_dvec3){0}, CRATE, 100);
    while (s.tick < 600) {
        assert_ok(vast_physics_push(s.physics, craft, &(vast_dvec3){0, 1000, 0}, NULL, NULL));
        step_ticks(s.physics, &s.tick, 1);
    }
    assert_near(offset_of(s.physics, craft, (vast_pos){0}).y, 0, 1e-3);
    space_destroy(&s);
}

TEST(a_ball_thrown_in_a_spinning_frame_flies_straight_among_the_stars) {
    const double rate = 0.1, duration_s = 4;
    const vast_gravity_field field = {sizeof field, VAST_GRAVITY_SPIN_TRUE, parse_pos("0,1e15,0"), .spin_rad_s = rate};
    space s = space_create(&field);
    const vast_dvec3 start = {0, -900, 0}, thrown = {3, 20, 1};
    const vast_body_id ball = add_ball(s.physics, moved(field.centre, 0, start.y, 0), thrown, 0.2, 1);
    space_run(&s, duration_s);
    const vast_dvec3 axis = {0, 0, 1}, inertial = vast_dvec3_along(thrown, vast_dvec3_cross(axis, start), rate),
                     expected = rotated(vast_dquat_about(axis, -rate * duration_s),
                                        vast_dvec3_along(start, inertial, duration_s));
    assert_near(distance_between(offset_of(s.physics, ball, field.centre), expected), 0, 1e-3);
    space_destroy(&s);
}

TEST(a_floating_sleeper_falls_when_gravity_comes_on) {
    vast_gravity_field field = {sizeof field};
    space s = space_create(&field);
    const vast_body_id ball = add_ball(s.physics, (vast_pos){0}, (vast_dvec3){0}, 1, 1);
    space_run(&s, 4);
    // ODE lets no body sleep that touches nothing.
    assert_int_equal(engine_body_of(s.physics, ball).is_asleep != 0, engine_in_hand() == ENGINE_BULLET);
    field.strength_m_s2 = 2;
    assert_ok(vast_gravity_set(s.gravity, 0, &field, NULL));
    space_run(&s, 1);
    assert_near(offset_of(s.physics, ball, (vast_pos){0}).y, -1, 1e-3);
    space_destroy(&s);
}

TEST(a_body_of_no_mass_goes_on_at_its_velocity_and_carries_a_crate) {
    space s = space_create(&(vast_gravity_field){sizeof(vast_gravity_field), .strength_m_s2 = 10});
    const vast_dvec3 velocity = {400, 0, 0};
    const vast_body_id deck = add_box(s.physics, (vast_pos){0}, velocity, (vast_dvec3){5, 0.5, 5}, 0),
                       crate = add_box(s.physics, moved((vast_pos){0}, 0, 1.2, 0), velocity, CRATE, 10);
    space_run(&s, 10);
    assert_near(distance_between(offset_of(s.physics, deck, (vast_pos){0}), (vast_dvec3){4000, 0, 0}), 0, 1e-3);
    assert_near(distance_between(offset_of(s.physics, crate, (vast_pos){0}), (vast_dvec3){4000, 1, 0}), 0, 0.02);
    space_destroy(&s);
}

RUN_ON_EACH_ENGINE(CASE(a_shot_straight_up_from_orbit_is_10003_39_metres_away_after_ten_seconds),
                   CASE(bodies_that_touch_in_orbit_stay_in_it_and_beside_one_that_is_free),
                   CASE(a_craft_that_thrusts_in_orbit_closes_as_its_thrust_alone_says),
                   CASE(a_craft_whose_thrust_is_its_weight_hovers),
                   CASE(a_ball_thrown_in_a_spinning_frame_flies_straight_among_the_stars),
                   CASE(a_floating_sleeper_falls_when_gravity_comes_on),
                   CASE(a_body_of_no_mass_goes_on_at_its_velocity_and_carries_a_crate))
