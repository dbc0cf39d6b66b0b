#include "support/test.h"

#include <vast/motion.h>

static const double G = VAST_STANDARD_GRAVITY;
static const vast_dvec3 ZERO;

static vast_gravity *gravity_of(vast_gravity_field *fields, size_t count) {
    vast_gravity *gravity;
    fields[0].struct_size = sizeof *fields;
    assert_ok(vast_gravity_create(NULL, fields, count, &gravity, NULL));
    return gravity;
}

static void assert_pull(const vast_gravity *gravity, vast_pos pos, vast_dvec3 expected) {
    assert_near(distance_between(vast_gravity_at(gravity, &pos).acceleration, expected), 0, 1e-8);
}

TEST(each_kind_pulls_as_it_should_26000_light_years_out) {
    vast_pos c = parse_pos("26000ly,-1au,3");
    assert_pull(NULL, c, (vast_dvec3){0, -G, 0});
    const struct {
        vast_gravity_field field;
        vast_dvec3 at, expected;
    } cases[] = {
        {{.kind = VAST_GRAVITY_POINT, .strength_m_s2 = 0}, {3, 4, 0}, {0, 0, 0}},
        {{.axis = {0, 0, -5}, .strength_m_s2 = 2}, {1, 2, 3}, {0, 0, -2}},
        {{.kind = VAST_GRAVITY_POINT, .strength_m_s2 = G}, {3, 4, 0}, {-0.6 * G, -0.8 * G, 0}},
        {{.kind = VAST_GRAVITY_POINT, .strength_m_s2 = G, .surface_m = 10}, {0, 0, 20}, {0, 0, -G / 4}},
        {{.kind = VAST_GRAVITY_POINT, .strength_m_s2 = G, .surface_m = 10}, {0, 0, 5}, {0, 0, -G / 2}},
        {{.kind = VAST_GRAVITY_SPIN_SIMPLE, .strength_m_s2 = G}, {0, -1, 7}, {0, -G, 0}},
        {{.kind = VAST_GRAVITY_SPIN_TRUE, .axis = {1, 0, 0}, .spin_rad_s = 2}, {7, 3, 0}, {0, 12, 0}},
        {{.kind = VAST_GRAVITY_SPIN_TRUE, .spin_up_rad_s2 = 0.5}, {4, 0, 0}, {0, -2, 0}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        vast_gravity_field field = cases[i].field;
        field.centre = c;
        vast_gravity *gravity = gravity_of(&field, 1);
        assert_pull(gravity, moved(c, cases[i].at.x, cases[i].at.y, cases[i].at.z), cases[i].expected);
        if (field.kind != VAST_GRAVITY_UNIFORM)
            assert_near(distance_between(vast_gravity_at(gravity, &c).up, ZERO), 0, 0);
        vast_gravity_destroy(gravity);
    }
}

TEST(equal_priorities_add_and_higher_ones_hide_until_they_fade) {
    vast_gravity_field fields[] = {
        {.axis = {1, 0, 0}, .strength_m_s2 = 8, .priority = 1, .half_box_m = {2, 0, 0}, .blend_m = 2},
        {.strength_m_s2 = 4, .reach_m = 100},
        {.kind = VAST_GRAVITY_NONE, .axis = {0, 0, 1}, .priority = 7, .half_length_m = 1},
        {.axis = {0, 0, 1}, .strength_m_s2 = 2, .reach_m = 100}};
    vast_gravity *gravity = gravity_of(fields, COUNT(fields));
    const vast_pos zero = {0};
    assert_pull(gravity, moved(zero, 0, 0, 0.5), ZERO);
    assert_pull(gravity, moved(zero, 2, 0, 5), (vast_dvec3){8, 0, 0});
    assert_pull(gravity, moved(zero, -3, 0, 5), (vast_dvec3){4, -2, 1});
    assert_pull(gravity, moved(zero, 4, 0, 5), (vast_dvec3){0, -4, 2});
    assert_pull(gravity, moved(zero, 101, 0, 5), ZERO);
    vast_gravity_destroy(gravity);
}

TEST(the_nearest_point_of_a_slanting_axis_is_found_far_away) {
    vast_gravity_field field = {.struct_size = sizeof field, .centre = parse_pos("1Gly,0,0"), .axis = {1, 1, 0}};
    vast_pos pos = moved(field.centre, 4, 0, 9);
    assert_ok(vast_gravity_field_nearest(&field, &pos, &pos, NULL));
    assert_near(distance_between(vast_pos_diff(&pos, &field.centre), (vast_dvec3){2, 2, 0}), 0, 1e-9);
}

// Flies from `height` above the floor with an upward speed, and interpolates the landing between ticks.
static void assert_lands(double radius, double spin, double height, double speed, double time, double offset) {
    vast_gravity_field field = {.kind = VAST_GRAVITY_SPIN_TRUE, .centre = parse_pos("26000ly,0,0"), .spin_rad_s = spin};
    vast_gravity *gravity = gravity_of(&field, 1);
    const double rates[] = {24, 60, 240};
    for (size_t i = 0; i < COUNT(rates); i++) {
        vast_pos pos = moved(field.centre, 0, height - radius, 0), last;
        vast_dvec3 velocity = {0, speed, 0}, last_velocity, r = {0};
        double t = 0;
        for (double step = 1 / rates[i]; step > 1e-8;) {
            last = pos, last_velocity = velocity;
            assert_ok(vast_gravity_fly(gravity, step, &pos, &velocity, NULL));
            r = vast_pos_diff(&pos, &field.centre);
            if (hypot(r.x, r.y) < radius)
                t += step;
            else
                pos = last, velocity = last_velocity, step /= 2;
        }
        assert_near(t, time, 1e-6);
        assert_near(radius * atan2(r.x, -r.y), offset, 1e-6);
    }
    vast_gravity_destroy(gravity);
}

TEST(drops_and_jumps_land_where_the_closed_forms_say) {
    assert_lands(12, sqrt(G / 12), 1.5, 0, 0.612037, -0.575074);
    assert_lands(12, sqrt(G / 12), 0, 3, 0.568362, 0.309702);
    assert_lands(830, M_PI / 30, 1.5, 0, 0.574887, -0.060235);
    assert_lands(830, M_PI / 30, 0, 3, 0.658414, 0.045440);
}

TEST(what_rests_in_the_still_frame_gains_no_energy) {
    vast_gravity_field field = {.kind = VAST_GRAVITY_SPIN_TRUE, .spin_rad_s = sqrt(G / 12)};
    vast_gravity *gravity = gravity_of(&field, 1);
    vast_pos pos = moved(field.centre, 6, 0, 0);
    vast_dvec3 velocity = {0, -6 * field.spin_rad_s, 0};
    for (int tick = 0; tick < 240; tick++)
        assert_ok(vast_gravity_fly(gravity, 1. / 24, &pos, &velocity, NULL));
    vast_dvec3 expected = {6 * cos(10 * field.spin_rad_s), -6 * sin(10 * field.spin_rad_s), 0};
    assert_near(distance_between(vast_pos_diff(&pos, &field.centre), expected), 0, 1e-6);
    vast_gravity_destroy(gravity);
}

// A second field, too weak to matter, leaves no closed form: the forces themselves are then integrated.
TEST(the_closed_form_agrees_with_the_forces_while_spinning_up) {
    for (int i = 0; i < 50; i++) {
        vast_gravity_field fields[] = {{.kind = VAST_GRAVITY_SPIN_TRUE,
                                        .axis = random_vector(1),
                                        .spin_rad_s = random_between(-1, 1),
                                        .spin_up_rad_s2 = random_between(-0.3, 0.3)},
                                       {.strength_m_s2 = 1e-30}};
        vast_dvec3 start = random_vector(10), velocities[2] = {random_vector(5)};
        vast_pos ends[2];
        velocities[1] = velocities[0];
        for (size_t count = 1; count <= 2; count++) {
            vast_gravity *gravity = gravity_of(fields, count);
            ends[count - 1] = moved((vast_pos){0}, start.x, start.y, start.z);
            assert_ok(vast_gravity_fly(gravity, i % 2 ? 2 : -2, &ends[count - 1], &velocities[count - 1], NULL));
            vast_gravity_destroy(gravity);
        }
        assert_near(distance_between(vast_pos_diff(&ends[0], &ends[1]), ZERO), 0, 1e-6);
        assert_near(distance_between(velocities[0], velocities[1]), 0, 1e-6);
    }
}

TEST(a_circular_orbit_closes) {
    vast_gravity_field field = {.kind = VAST_GRAVITY_POINT, .strength_m_s2 = G, .surface_m = 10};
    vast_gravity *gravity = gravity_of(&field, 1);
    vast_pos start = moved(field.centre, 20, 0, 0), pos = start;
    vast_dvec3 velocity = {0, sqrt(G / 4 * 20), 0};
    assert_ok(vast_gravity_fly(gravity, 2 * M_PI * 20 / velocity.y, &pos, &velocity, NULL));
    assert_near(distance_between(vast_pos_diff(&pos, &start), ZERO), 0, 1e-7);
    assert_int_equal(vast_gravity_fly(gravity, 1e9, &pos, &velocity, NULL), VAST_ERR_LIMIT);
    vast_gravity_destroy(gravity);
}

TEST(an_object_turns_upright_at_once_or_by_degrees_even_through_a_half_turn) {
    const vast_dvec3 y = {0, 1, 0}, down = {0, -1, 0}, z = {0, 0, 1};
    vast_dquat q = {0, 0, 0, 1};
    assert_near(distance_between(rotated(vast_dquat_upright(&q, NULL, &down, INFINITY), y), down), 0, 1e-15);
    for (int i = 1; i <= 40; i++) {
        q = vast_dquat_upright(&q, NULL, &down, 0.1);
        assert_near(rotated(q, y).y, cos(fmin(0.1 * i, M_PI)), 1e-12);
    }
    for (int i = 0; i < 1000; i++) {
        vast_dvec3 up = rotated(random_rotation(), y);
        q = random_rotation();
        assert_near(distance_between(rotated(vast_dquat_upright(&q, &z, &up, INFINITY), z), up), 0, 1e-12);
        assert_near(distance_between(rotated(vast_dquat_upright(&q, &z, &ZERO, 1), y), rotated(q, y)), 0, 1e-12);
    }
}

static vast_result make_and_destroy(const vast_host *host) {
    vast_gravity *gravity = NULL;
    vast_result result =
        vast_gravity_create(host, &(vast_gravity_field){.struct_size = sizeof(vast_gravity_field)}, 1, &gravity, NULL);
    vast_gravity_destroy(gravity);
    return result;
}

TEST(a_bad_field_is_refused_and_changes_nothing) {
    vast_gravity_field good = {.strength_m_s2 = G}, bad = {.struct_size = sizeof bad, .reach_m = -1};
    vast_gravity *gravity = gravity_of(&good, 1);
    vast_error error;
    assert_int_equal(vast_gravity_set(gravity, 0, &bad, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "must be positive");
    assert_int_equal(vast_gravity_set(gravity, 1, &good, NULL), VAST_ERR_NOT_FOUND);
    assert_pull(gravity, good.centre, (vast_dvec3){0, -G, 0});
    vast_gravity_destroy(gravity);
    sweep_allocations(make_and_destroy);
}

// The floor bears what is pulled towards it, and also turns the walker round the ring.
static double weight_walking(double radius, double spin, double speed) {
    vast_gravity_field field = {.kind = VAST_GRAVITY_SPIN_TRUE, .spin_rad_s = spin};
    vast_gravity *gravity = gravity_of(&field, 1);
    vast_pos pos = moved(field.centre, 0, -radius, 0);
    vast_gravity_pull pull = vast_gravity_at(gravity, &pos);
    vast_gravity_destroy(gravity);
    return (-pull.acceleration.y + 2 * speed * pull.spin.z + speed * speed / radius) / -pull.acceleration.y;
}

TEST(walking_with_the_spin_is_heavier_and_against_it_lighter) {
    assert_near(weight_walking(12, sqrt(G / 12), 1.4), 1.274767, 1e-6);
    assert_near(weight_walking(12, sqrt(G / 12), -1.4), 0.758544, 1e-6);
    assert_near(weight_walking(830, M_PI / 30, 1.4), 1.032474, 1e-6);
    assert_near(weight_walking(830, M_PI / 30, -1.4), 0.968045, 1e-6);
}

RUN_TESTS(CASE(each_kind_pulls_as_it_should_26000_light_years_out),
          CASE(equal_priorities_add_and_higher_ones_hide_until_they_fade),
          CASE(the_nearest_point_of_a_slanting_axis_is_found_far_away),
          CASE(drops_and_jumps_land_where_the_closed_forms_say), CASE(what_rests_in_the_still_frame_gains_no_energy),
          CASE(the_closed_form_agrees_with_the_forces_while_spinning_up), CASE(a_circular_orbit_closes),
          CASE(an_object_turns_upright_at_once_or_by_degrees_even_through_a_half_turn),
          CASE(a_bad_field_is_refused_and_changes_nothing),
          CASE(walking_with_the_spin_is_heavier_and_against_it_lighter))
