// The helpers for vectors and rotations, against closed forms.
#include "support/test.h"

static const vast_dvec3 zero = {0}, x_axis = {1, 0, 0}, y_axis = {0, 1, 0}, z_axis = {0, 0, 1};

#define assert_at(a, b) assert_near(distance_between(a, b), 0, 1e-13)

TEST(vectors_follow_the_usual_rules) {
    const vast_dvec3 a = {2, -3, 6}, b = {1, 4, -8};
    assert_true(vast_dvec3_length(a) == 7 && vast_dvec3_dot(a, b) == -58);
    assert_at(vast_dvec3_cross(a, b), ((vast_dvec3){0, 22, 11}));
    assert_at(vast_dvec3_along(a, b, -2), ((vast_dvec3){0, -11, 22}));
    for (int power = -300; power <= 300; power += 100)
        assert_at(vast_dvec3_unit(vast_dvec3_along(zero, a, pow(10, power))), ((vast_dvec3){2. / 7, -3. / 7, 6. / 7}));
    assert_at(vast_dvec3_unit(zero), zero);
    assert_at(vast_dvec3_unit((vast_dvec3){NAN, 1, 0}), zero);
}

TEST(a_turn_about_an_axis_is_rodrigues_formula) {
    for (int i = 0; i < 200; i++) {
        vast_dvec3 axis = random_vector(50), n = vast_dvec3_unit(axis), v = random_vector(1);
        double angle = random_between(-9, 9);
        vast_dvec3 expected =
            vast_dvec3_along(vast_dvec3_along(zero, v, cos(angle)), vast_dvec3_cross(n, v), sin(angle));
        expected = vast_dvec3_along(expected, n, vast_dvec3_dot(n, v) * (1 - cos(angle)));
        assert_at(vast_dquat_rotate(vast_dquat_about(axis, angle), v), expected);
    }
    assert_true(vast_dquat_about(zero, 2).w == 1);
}

TEST(rotations_compose_and_undo_and_zero_is_none) {
    for (int i = 0; i < 200; i++) {
        vast_dquat a = random_rotation(), b = random_rotation(), long_a = {3 * a.x, 3 * a.y, 3 * a.z, 3 * a.w};
        vast_dvec3 v = random_vector(1);
        assert_at(rotated(vast_dquat_multiply(long_a, b), v), rotated(a, rotated(b, v)));
        assert_at(rotated(vast_dquat_inverse(long_a), rotated(a, v)), v);
        assert_at(vast_dquat_rotate(long_a, v), rotated(a, v));
        assert_at(rotated(vast_dquat_multiply((vast_dquat){0}, a), v), rotated(a, v));
    }
}

TEST(a_mix_goes_the_short_way) {
    vast_dquat a = vast_dquat_about(y_axis, 3), b = vast_dquat_about(y_axis, -3);
    assert_at(rotated(vast_dquat_mix(a, b, 0.5), x_axis), ((vast_dvec3){-1, 0, 0}));
    assert_at(rotated(vast_dquat_mix(a, b, 0), z_axis), rotated(a, z_axis));
    assert_at(rotated(vast_dquat_mix(a, b, 1), z_axis), rotated(b, z_axis));
}

TEST(a_camera_looks_ahead_with_no_roll_even_straight_up) {
    for (int i = 0; i < 400; i++) {
        vast_dvec3 ahead = i < 2 ? (i ? x_axis : y_axis) : random_vector(9),
                   up = i < 40 ? vast_dvec3_along(zero, ahead, i % 3 - 1) : random_vector(9);
        vast_dquat q = vast_dquat_looking(ahead, up);
        assert_near(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w, 1, 1e-14);
        assert_at(rotated(q, (vast_dvec3){0, 0, -1}), vast_dvec3_unit(ahead));
        assert_near(vast_dvec3_dot(rotated(q, x_axis), up), 0, 1e-12);
        assert_true(vast_dvec3_dot(rotated(q, y_axis), up) > -1e-12);
    }
}

RUN_TESTS(CASE(vectors_follow_the_usual_rules), CASE(a_turn_about_an_axis_is_rodrigues_formula),
          CASE(rotations_compose_and_undo_and_zero_is_none), CASE(a_mix_goes_the_short_way),
          CASE(a_camera_looks_ahead_with_no_roll_even_straight_up))
