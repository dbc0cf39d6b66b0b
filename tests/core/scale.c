// Faults that come with scale, each with the input that shows it.
#include "support/test.h"

#include <vast/space/lens.h>

#define EQUATOR_M 6378137.0
#define DAY_S 86164

static const vast_frame root;
static vast_frames *frames;

static vast_frame add(vast_frame parent, vast_frame_motion motion) {
    static uint64_t key;
    vast_frame frame;
    if (!frames)
        assert_ok(vast_frames_create(NULL, &frames, NULL));
    motion.struct_size = sizeof motion;
    assert_ok(vast_frames_add(frames, ++key, parent, &motion, &frame, NULL));
    return frame;
}

static double miss(vast_frame frame, vast_pos pos, vast_frame from, vast_fixed time, vast_dvec3 expected) {
    vast_body body = {.frame = frame, .pos = pos};
    assert_ok(vast_frames_transfer(frames, &body, from, time, &body, NULL));
    return distance_between(vast_pos_diff(&body.pos, &(vast_pos){0}), expected);
}

TEST(ports_a_millimetre_apart_at_26000_light_years_are_so_within_a_nanometre) {
    vast_dquat turn = random_rotation();
    vast_frame station = add(root, (vast_frame_motion){.pos = parse_pos("26000ly,0,0")});
    vast_frame ship = add(root, (vast_frame_motion){.pos = parse_pos("26000ly+1mm,0,0"), .rotation = turn});
    assert_near(miss(ship, (vast_pos){0}, station, seconds(0), (vast_dvec3){0.001, 0, 0}), 0, 1e-9);
}

TEST(a_neighbour_keeps_its_distance_at_every_alpha_under_time_warp) {
    vast_frame star = add(root, (vast_frame_motion){.pos = parse_pos("26000ly,0,0"), .rotation = random_rotation()});
    vast_frame a = add(star, (vast_frame_motion){.velocity = {7500, 0, 0}});
    vast_frame convoy = add(star, (vast_frame_motion){.velocity = {7000, 0, 0}});
    vast_frame b = add(convoy, (vast_frame_motion){.pos = parse_pos("10km,0,0"), .velocity = {500, 0, 0}});
    for (int tick = 0; tick < 432000; tick += 4001)
        for (int alpha = 0; alpha <= 16; alpha++) {
            vast_fixed time = seconds((tick + alpha / 16.0) / 120 * 1000);
            assert_near(miss(b, (vast_pos){0}, a, time, (vast_dvec3){10000, 0, 0}), 0, 1e-9);
        }
}

TEST(a_point_on_a_spinning_earth_is_within_a_micrometre) {
    vast_frame earth = add(root, (vast_frame_motion){.spin_axis = {0, 1, 0}, .spin_period = seconds(DAY_S)});
    for (int i = 0; i < 1000; i++) {
        double time = floor(random_between(0, DAY_S) * 1024) / 1024, angle = 2 * M_PI * time / DAY_S;
        vast_dvec3 right = {EQUATOR_M * cos(angle), 0, -EQUATOR_M * sin(angle)};
        assert_near(miss(earth, moved((vast_pos){0}, EQUATOR_M, 0, 0), root, seconds(time), right), 0, 1e-6);
    }
}

TEST(a_billion_whole_turns_end_in_the_starting_pose) {
    vast_frame earth = add(root, (vast_frame_motion){.spin_axis = {0.4, 0.9, 0}, .spin_period = seconds(DAY_S)});
    vast_pos town = moved((vast_pos){0}, 0, 0, EQUATOR_M);
    assert_near(miss(earth, town, root, seconds(DAY_S * 1e9), (vast_dvec3){0, 0, EQUATOR_M}), 0, 1e-6);
}

TEST(an_object_at_1e24_metres_has_a_finite_distance_and_the_right_direction) {
    vast_lens lens = {sizeof lens, .width_px = 1000, .height_px = 1000, .fov_y = M_PI / 2};
    vast_pos far = parse_pos("0.6e24,0,-0.8e24");
    vast_projected seen;
    assert_ok(vast_lens_project(&lens, &far, NULL, 1, &seen, NULL));
    assert_near(seen.distance_m, 1e24, 2e17);
    assert_near(seen.x_px, 875, 1e-3);
    assert_near(seen.y_px, 500, 1e-3);
}

RUN_TESTS(CASE(ports_a_millimetre_apart_at_26000_light_years_are_so_within_a_nanometre),
          CASE(a_neighbour_keeps_its_distance_at_every_alpha_under_time_warp),
          CASE(a_point_on_a_spinning_earth_is_within_a_micrometre),
          CASE(a_billion_whole_turns_end_in_the_starting_pose),
          CASE(an_object_at_1e24_metres_has_a_finite_distance_and_the_right_direction))
