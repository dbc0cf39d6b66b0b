#include "support/test.h"

#include <vast/motion.h>

static const double DEGREE = M_PI / 180;
static const vast_dvec3 X = {1, 0, 0}, Y = {0, 1, 0}, AHEAD = {0, 0, -1};

static double dot(vast_dvec3 a, vast_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

TEST(mouse_circles_leave_no_roll_for_any_up) {
    const double circle[][2] = {{0, 30}, {30, 0}, {0, -30}, {-30, 0}};
    for (int i = 0; i < 100; i++) {
        vast_dquat tip = random_rotation();
        vast_look look = {.up = rotated(tip, Y), .forward = rotated(tip, AHEAD)};
        for (int move = 0; move < 400; move++) {
            assert_ok(vast_look_turn(&look, NULL, circle[move % 4][0] * DEGREE, circle[move % 4][1] * DEGREE, 0, NULL));
            vast_dquat camera = vast_look_rotation(&look);
            assert_near(dot(rotated(camera, X), rotated(tip, Y)), 0, 1e-12);
            assert_near(distance_between(rotated(camera, AHEAD), vast_look_direction(&look)), 0, 1e-12);
        }
        assert_near(distance_between(vast_look_direction(&look), rotated(tip, AHEAD)), 0, 1e-12);
    }
}

TEST(a_flick_turns_as_far_at_any_pitch_and_frame_rate) {
    const vast_look_desc desc = {.struct_size = sizeof desc, .smoothing_s = 0.25};
    for (int fps = 24; fps <= 144; fps += 120) {
        vast_look look = {.pitch = 60 * DEGREE};
        for (int frame = 0; frame < 10 * fps; frame++) {
            assert_ok(vast_look_turn(&look, &desc, frame ? 0 : 90 * DEGREE, 0, 1. / fps, NULL));
            if (frame + 1 == fps / 4)
                assert_near(atan2(-look.forward.x, -look.forward.z), 90 * DEGREE * (1 - exp(-1)), 1e-12);
        }
        assert_near(distance_between(vast_look_direction(&look), (vast_dvec3){-0.5, sqrt(0.75), 0}), 0, 1e-12);
    }
}

TEST(pitch_stops_at_its_limit_and_yaw_still_works_straight_up) {
    vast_look look = {0};
    assert_ok(vast_look_turn(&look, NULL, 0, 100, 0.1, NULL));
    assert_ok(vast_look_turn(&look, NULL, 90 * DEGREE, 0, 0.1, NULL));
    assert_near(distance_between(rotated(vast_look_rotation(&look), Y), X), 0, 1e-12);
    assert_ok(vast_look_turn(&look, NULL, 0, -90 * DEGREE, 0.1, NULL));
    assert_near(vast_look_direction(&look).x, -1, 1e-12);
    assert_ok(vast_look_turn(&look, &(vast_look_desc){sizeof(vast_look_desc), .max_pitch = 1}, 0, -3, 0, NULL));
    assert_near(look.pitch, -1, 0);
    assert_int_equal(vast_look_turn(&look, NULL, NAN, 0, 0, NULL), VAST_ERR_ARGUMENT);
    assert_near(look.forward.x, -1, 1e-12);
}

TEST(a_half_turn_of_up_keeps_the_heading) {
    vast_look look = {.forward = X};
    vast_look_upright(&look, &(vast_dvec3){0, -1, 0}, INFINITY);
    vast_dquat camera = vast_look_rotation(&look);
    assert_near(distance_between(rotated(camera, Y), (vast_dvec3){0, -1, 0}), 0, 1e-12);
    assert_near(distance_between(rotated(camera, AHEAD), X), 0, 1e-12);
}

RUN_TESTS(CASE(mouse_circles_leave_no_roll_for_any_up), CASE(a_flick_turns_as_far_at_any_pitch_and_frame_rate),
          CASE(pitch_stops_at_its_limit_and_yaw_still_works_straight_up), CASE(a_half_turn_of_up_keeps_the_heading))
