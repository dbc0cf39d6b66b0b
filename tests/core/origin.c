#include "support/test.h"

static vast_dvec3 through(const float *m, vast_dvec3 p) {
    return (vast_dvec3){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12], m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                        m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14]};
}

TEST(a_walkers_eye_sees_what_is_ahead_down_its_negative_z_whatever_the_origin_and_the_up) {
    for (int i = 0; i < 100; i++) {
        vast_origin origin = {.pos = parse_pos("26000ly,1,-1e20"), .rotation = random_rotation(), .units_per_m = 100};
        vast_dquat stance = random_rotation(), rotation;
        vast_dvec3 up = rotated(stance, (vast_dvec3){0, 1, 0}), ahead = rotated(stance, (vast_dvec3){1, 0, 0});
        vast_walker walker = {.pos = moved(origin.pos, 3, -4, 5), .look = {up, ahead}};
        vast_pos eye, mark = moved(walker.pos, 2 * ahead.x + up.x, 2 * ahead.y + up.y, 2 * ahead.z + up.z);
        float view[16];
        assert_ok(vast_walker_eye(&walker, 1.5, &eye, &rotation));
        vast_origin_eye_matrix(&origin, &eye, &rotation, view);
        vast_dvec3 seen = through(view, vast_origin_to_view(&origin, &mark));
        assert_near(distance_between(seen, (vast_dvec3){0, -50, -200}), 0, 1e-3);
    }
}

TEST(a_shifts_matrix_takes_old_view_space_to_new) {
    vast_origin from = {.pos = parse_pos("1e26,0,0"), .rotation = random_rotation(), .units_per_m = 2},
                to = {.pos = moved(from.pos, 7, 8, 9), .rotation = random_rotation(), .units_per_m = 0.5};
    vast_pos mark = moved(from.pos, -3, 1, 20);
    vast_shift shift;
    float matrix[16];
    assert_ok(vast_shift_between(NULL, &from, &to, seconds(0), &shift, NULL));
    vast_shift_to_matrix(&shift, matrix);
    assert_near(distance_between(through(matrix, vast_origin_to_view(&from, &mark)), vast_origin_to_view(&to, &mark)),
                0, 1e-5);
}

TEST(a_scale_that_overflows_a_double_is_refused) {
    const vast_origin from = {.units_per_m = 1}, to = {.pos = parse_pos("1e26,0,-1e26"), .units_per_m = 1e300};
    assert_int_equal(vast_shift_between(NULL, &from, &to, seconds(0), &(vast_shift){0}, NULL), VAST_ERR_RANGE);
    const vast_lens lens = {sizeof lens, .width_px = 100, .height_px = 100, .fov_y = 1, .min_px = 1};
    assert_int_equal(vast_lens_magnify(&lens, &to.pos, 1e-320, &(double){0}, NULL), VAST_ERR_RANGE);
}

TEST(no_origin_is_the_frames_zero_in_metres) {
    const vast_dvec3 metres = {1.5, -2, 1e9};
    vast_pos pos, back;
    assert_ok(vast_pos_from_metres(&metres, &pos));
    assert_true(distance_between(vast_origin_to_view(NULL, &pos), metres) == 0);
    assert_true(distance_between(vast_pos_to_metres(&pos), metres) == 0);
    assert_ok(vast_origin_from_view(NULL, &metres, &back));
    assert_memory_equal(&back, &pos, sizeof pos);
}

TEST(a_microsecond_counts_after_the_age_of_the_universe) {
    vast_fixed age = seconds(4.35e17), later;
    assert_ok(vast_fixed_add(age, 1e-6, &later));
    assert_near(vast_fixed_diff(age, later), -1e-6, 0x1p-33);
    assert_int_equal(vast_fixed_add(age, NAN, &later), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_fixed_add(age, 0x1p94, &later), VAST_ERR_RANGE);
}

RUN_TESTS(CASE(a_walkers_eye_sees_what_is_ahead_down_its_negative_z_whatever_the_origin_and_the_up),
          CASE(a_shifts_matrix_takes_old_view_space_to_new), CASE(a_scale_that_overflows_a_double_is_refused),
          CASE(no_origin_is_the_frames_zero_in_metres), CASE(a_microsecond_counts_after_the_age_of_the_universe))
