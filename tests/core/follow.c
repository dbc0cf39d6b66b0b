#include "support/test.h"

#include <vast/motion/follow.h>

TEST(the_lag_under_acceleration_is_the_same_at_any_frame_rate) {
    for (int fps = 24; fps <= 240; fps *= 3) {
        vast_follow follow = {.mount.z = 10, .lag_s = 0.5};
        vast_local target = {.velocity.z = -8000};
        for (int frame = 0; frame <= 10 * fps; frame++) {
            double t = (double)frame / fps;
            target.pos.z = -8000 * t - 2 * t * t;
            assert_ok(vast_follow_update(&follow, &target, 1.0 / fps, NULL));
        }
        assert_near(follow.camera.pos.z - target.pos.z, 10 + 4 * 0.5 * 0.5, 0.001);
    }
}

TEST(it_looks_at_its_aim_and_stays_level_from_any_side) {
    vast_follow follow = {.mount = {0, 2, 10}, .aim.z = -5, .up = {0, 0, 3}};
    for (int i = 0; i < 200; i++) {
        vast_local target = {.rotation = i < 2 ? (vast_dquat){0, i, 0, 1 - i} : random_rotation()};
        assert_ok(vast_follow_update(&follow, &target, 0.1, NULL));
        vast_dvec3 sight = rotated(target.rotation, (vast_dvec3){0, -2, -15});
        assert_near(distance_between(rotated(follow.camera.rotation, (vast_dvec3){0, 0, -sqrt(229)}), sight), 0, 1e-9);
        assert_near(rotated(follow.camera.rotation, (vast_dvec3){1, 0, 0}).z, 0, 1e-9);
        assert_true(rotated(follow.camera.rotation, (vast_dvec3){0, 1, 0}).z > 0);
    }
}

TEST(a_shift_that_turns_and_zooms_keeps_the_lag) {
    vast_follow plain = {.mount.z = 10, .lag_s = 0.4};
    assert_ok(vast_follow_update(&plain, &(vast_local){0}, 0, NULL));
    assert_ok(vast_follow_update(&plain, &(vast_local){.pos.x = 3}, 0.1, NULL));
    vast_follow shifted = plain;
    vast_shift shift = {.rotation = random_rotation(), .offset = random_vector(99), .scale = 0.25};
    vast_local target = {.pos.x = 5}, same = {.pos = vast_shift_point(&shift, &target.pos), .rotation = shift.rotation};
    assert_ok(vast_follow_shift(&shifted, &shift));
    assert_ok(vast_follow_update(&plain, &target, 0.1, NULL));
    assert_ok(vast_follow_update(&shifted, &same, 0.1, NULL));
    vast_dvec3 top = {0, 1, 0};
    assert_near(distance_between(shifted.camera.pos, vast_shift_point(&shift, &plain.camera.pos)), 0, 1e-12);
    assert_near(distance_between(rotated(shifted.camera.rotation, top),
                                 rotated(shift.rotation, rotated(plain.camera.rotation, top))),
                0, 1e-12);
}

TEST(a_nan_or_a_zero_scale_changes_nothing) {
    vast_follow follow = {.mount.z = 10, .lag_s = 0.4, .started = 1}, before = follow;
    assert_int_equal(vast_follow_update(&follow, &(vast_local){.pos.x = NAN}, 0.1, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_follow_update(&follow, &(vast_local){0}, -1, NULL), VAST_ERR_ARGUMENT);
    assert_int_equal(vast_follow_shift(&follow, &(vast_shift){.offset.x = 1}), VAST_ERR_ARGUMENT);
    assert_memory_equal(&follow, &before, sizeof follow);
}

RUN_TESTS(CASE(the_lag_under_acceleration_is_the_same_at_any_frame_rate),
          CASE(it_looks_at_its_aim_and_stays_level_from_any_side), CASE(a_shift_that_turns_and_zooms_keeps_the_lag),
          CASE(a_nan_or_a_zero_scale_changes_nothing))
