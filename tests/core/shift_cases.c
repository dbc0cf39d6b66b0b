// Each fault that an origin shift is known to cause, with the figure that shows it is mended.
#include "support/test.h"

#include <vast/motion/follow.h>
#include <vast/space/clock.h>
#include <vast/space/phase.h>
#include <vast/space/repair.h>

static const vast_fixed zero;

static vast_origin origin_at(double x) {
    return (vast_origin){.pos = moved((vast_pos){0}, x, 0, 0), .units_per_m = 1};
}

static vast_shift shift_between(vast_origin from, vast_origin to) {
    vast_shift shift;
    assert_ok(vast_shift_between(NULL, &from, &to, zero, &shift, NULL));
    return shift;
}

static vast_shift shift_of(double x) {
    return shift_between(origin_at(0), origin_at(x));
}

static vast_view *view_of(vast_view_desc desc) {
    vast_view *view;
    desc.struct_size = sizeof desc;
    assert_ok(vast_view_create(&desc, &view, NULL));
    return view;
}

static vast_frame frame_of(vast_frames **frames, vast_frame_motion motion) {
    vast_frame frame;
    motion.struct_size = sizeof motion;
    assert_ok(vast_frames_create(NULL, frames, NULL));
    assert_ok(vast_frames_add(*frames, 1, (vast_frame){0}, &motion, &frame, NULL));
    return frame;
}

TEST(a_trail_does_not_stretch) {
    vast_vec3 trail[] = {{1020, 0, 0}, {1025, 0, 0}, {1030, 0, 0}};
    vast_shift shift = shift_of(1024);
    assert_ok(vast_shift_points(&shift, &(vast_array){trail, 3, 0, 0}));
    assert_true(trail[0].x == -4 && trail[1].x == 1 && trail[2].x == 6);
}

TEST(an_emitter_does_not_spray_along_the_jump) {
    vast_shift shift = shift_of(1024);
    assert_near(10 * vast_shift_travel(&shift, &(vast_dvec3){1023.5, 0, 0}, &(vast_dvec3){0.5, 0, 0}).x, 10, 0);
}

TEST(interpolation_does_not_streak_with_kept_floats_or_exact_history) {
    vast_vec3 kept[] = {{1023, 0, 0}, {1025, 0, 0}};
    vast_shift shift = shift_of(1024);
    assert_ok(vast_shift_points(&shift, &(vast_array){kept, 2, 0, 0}));
    assert_near(kept[0].x + 0.25 * (kept[1].x - kept[0].x), -0.5, 0);

    vast_body previous = {.pos = origin_at(1023).pos}, current = {.pos = origin_at(1025).pos}, drawn;
    vast_origin after = origin_at(1024);
    assert_ok(vast_body_mix(&previous, &current, 0.25, &drawn, NULL));
    assert_near(vast_origin_to_view(&after, &drawn.pos).x, -0.5, 0);
}

static float ndc_x(const float *m, vast_vec3 p) {
    return (m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12]) / (m[3] * p.x + m[7] * p.y + m[11] * p.z + m[15]);
}

TEST(last_frames_view_projection_does_not_smear) {
    float last[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, -4095.5f, 0, 1, 0};
    const float now[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, -0.5f, 0, 1, 0};
    vast_shift shift = shift_of(4096);
    assert_ok(vast_shift_projections(&shift, &(vast_array){last, 1, 0, 0}));
    assert_near(ndc_x(last, (vast_vec3){4, 0, -10}), 0.45, 1e-7);
    assert_near(ndc_x(now, (vast_vec3){4, 0, -10}), 0.35, 1e-7);
}

TEST(a_point_keeps_its_place_in_a_shadow_texel) {
    const double texel_m = 0.03;
    vast_dquat light = random_rotation();
    vast_dvec3 right = rotated(light, (vast_dvec3){1, 0, 0}), up = rotated(light, (vast_dvec3){0, 1, 0});
    vast_pos far = parse_pos("1e28,-26000ly,3"), point = moved(far, 7, 8, 9);
    double first = 0;
    for (int i = 0; i < 20; i++) {
        vast_origin origin = {.pos = moved(far, 200 * i * right.x, 200 * i * right.y, 200 * i * right.z),
                              .units_per_m = 1};
        vast_dvec3 wanted = random_vector(50), centre = wanted, p = vast_origin_to_view(&origin, &point);
        assert_ok(vast_phase_snap(&origin, &right, &up, texel_m, &centre));
        assert_true(distance_between(centre, wanted) <= texel_m * 0.7072);
        double texels =
            ((p.x - centre.x) * right.x + (p.y - centre.y) * right.y + (p.z - centre.z) * right.z) / texel_m;
        first = i ? first : texels;
        assert_near(remainder(texels - first, 1), 0, 1e-8);
    }
}

TEST(a_tiled_texture_keeps_its_phase) {
    for (int shift = 0; shift <= 1024; shift += 1024) {
        vast_origin origin = origin_at(1e12 + shift);
        vast_dvec3 phase;
        assert_ok(vast_phase_tile(&origin.pos, &(vast_dvec3){12, 0, 0}, &phase));
        double u = (phase.x + 5 - shift) / 12;
        assert_near(u - floor(u), 0.75, 1e-13);
    }
}

TEST(doppler_does_not_spike) {
    vast_shift shift = shift_of(1024);
    vast_dvec3 travel = vast_shift_travel(&shift, &(vast_dvec3){1023.75, 0, 0}, &(vast_dvec3){0.25, 0, 0});
    vast_body source = {.pos = origin_at(2000).pos}, listener;
    vast_origin after = origin_at(1024);
    assert_ok(vast_body_from_view(&(vast_local){.pos.x = 0.25, .velocity.x = travel.x * 60}, &after, &listener, NULL));
    double pitch;
    assert_ok(vast_body_doppler(NULL, &source, &listener, source.frame, zero, 343, &pitch, NULL));
    assert_near(pitch, 1.08746, 5e-6);
    assert_ok(vast_body_doppler(NULL, &listener, &source, source.frame, zero, 343, &pitch, NULL));
    assert_near(pitch, 343.0 / 313, 1e-12);
}

TEST(a_cabin_has_no_doppler) {
    vast_frames *frames;
    vast_frame cabin = frame_of(&frames, (vast_frame_motion){.velocity.x = 300});
    vast_body source = {.frame = cabin}, listener = {.frame = cabin, .pos = origin_at(3).pos};
    assert_ok(vast_frames_transfer(frames, &listener, (vast_frame){0}, seconds(9), &listener, NULL));
    double pitch;
    assert_ok(vast_body_doppler(frames, &source, &listener, cabin, seconds(9), 343, &pitch, NULL));
    assert_near(pitch, 1, 0);
    vast_frames_destroy(frames);
}

TEST(a_pooled_object_catches_up_on_three_shifts) {
    vast_view *view = view_of((vast_view_desc){.boundary = 1000});
    vast_origin kept = *vast_view_origin(view);
    vast_vec3 sleeper = {5, 0, 0};
    const float steps[] = {1024, 1024, 2000};
    vast_shift shift;
    for (size_t i = 0; i < COUNT(steps); i++)
        assert_ok(vast_view_update_local(view, &(vast_vec3){steps[i], 0, 0}, NULL, NULL));
    for (uint64_t missed = 3, i = 0; i < 2; i++, missed = 0) {
        assert_ok(vast_view_catch_up(view, &kept, &shift, NULL));
        assert_ok(vast_shift_points(&shift, &(vast_array){&sleeper, 1, 0, 0}));
        assert_int_equal(shift.epochs, missed);
        assert_near(sleeper.x, 5 - 4048, 0);
    }
    vast_view_destroy(view);
}

// What a parent and its child both run. A child's offset is from its parent, so its root is all there is to repair.
typedef struct node {
    struct node *parent;
    const vast_view *view;
    vast_origin kept;
    vast_vec3 offset;
} node;

static void node_follows_shifts(void *user, const vast_shift *unused) {
    (void)unused;
    node *root = user;
    while (root->parent)
        root = root->parent;
    vast_shift shift;
    assert_ok(vast_view_catch_up(root->view, &root->kept, &shift, NULL));
    assert_ok(vast_shift_points(&shift, &(vast_array){&root->offset, 1, 0, 0}));
}

TEST(a_child_moves_once_when_it_and_its_parent_both_follow_shifts) {
    vast_view *view = view_of((vast_view_desc){.boundary = 1000});
    node parent = {NULL, view, *vast_view_origin(view), {1030, 0, 0}}, child = {.parent = &parent, .offset.x = 2};
    assert_ok(vast_view_subscribe(view, 0, node_follows_shifts, &parent, NULL, NULL));
    assert_ok(vast_view_subscribe(view, 0, node_follows_shifts, &child, NULL, NULL));
    assert_ok(vast_view_update_local(view, &(vast_vec3){1024, 0, 0}, NULL, NULL));
    assert_near(parent.offset.x + child.offset.x, 1032 - 1024, 0);
    vast_view_destroy(view);
}

TEST(a_bullet_heeds_the_origins_velocity) {
    vast_origin origin = {.units_per_m = 1, .velocity.x = 1000};
    vast_view *view = view_of((vast_view_desc){.origin = &origin});
    struct {
        vast_vec3 pos, velocity;
    } craft_and_bullet[] = {{{0}, {0}}, {{0}, {800, 0, 0}}}, *all = craft_and_bullet;
    for (int half = 1; half <= 2; half++) {
        all[0].pos.x += all[0].velocity.x / 2;
        all[1].pos.x += all[1].velocity.x / 2;
        assert_ok(vast_origin_transfer(NULL, vast_view_origin(view), origin.frame, seconds(half / 2.0), &origin, NULL));
        origin.velocity.x = 1200;
        vast_shift shift;
        assert_ok(vast_view_move(view, &origin, origin.time, &shift, NULL));
        assert_ok(vast_shift_points(&shift, &(vast_array){&all->pos, 2, sizeof *all, 0}));
        assert_ok(vast_shift_velocities(&shift, &(vast_array){&all->velocity, 2, sizeof *all, 0}, NULL));
    }
    assert_near(all[1].pos.x - all[0].pos.x, 800, 0);
    assert_near(vast_fixed_to_double(origin.pos.x) + all[1].pos.x, 1800, 0);
    vast_view_destroy(view);
}

TEST(no_speed_is_gained_on_changing_frame) {
    vast_frames *frames;
    vast_frame turning = frame_of(&frames, (vast_frame_motion){.spin_axis.y = 1, .spin_period = seconds(21549.425)});
    vast_body craft = {.pos = origin_at(700e3).pos, .velocity.z = -2300};
    assert_ok(vast_frames_transfer(frames, &craft, turning, seconds(777), &craft, NULL));
    assert_near(distance_between(craft.velocity, (vast_dvec3){0}), 2095.90, 0.005);
    assert_ok(vast_frames_transfer(frames, &craft, (vast_frame){0}, seconds(777), &craft, NULL));
    assert_near(distance_between(craft.velocity, (vast_dvec3){0, 0, -2300}), 0, 1e-9);
    vast_frames_destroy(frames);
}

TEST(slow_motion_is_not_lost) {
    vast_pos start = origin_at(370e3).pos, pos = start;
    vast_clock clock = {.rate = 60, .longest_frame_s = 10};
    assert_ok(vast_clock_advance(&clock, 10, NULL));
    while (vast_clock_tick(&clock))
        pos = moved(pos, 0.5 / 60, 0, 0);
    assert_near(vast_pos_diff(&pos, &start).x, 5, 1e-6);
}

TEST(peers_with_different_origins_agree) {
    vast_origin sender = origin_at(1e7), start = origin_at(1e7 + 1024);
    vast_view *receiver = view_of((vast_view_desc){.origin = &start, .boundary = 1000});
    vast_body sent, got;
    vast_local seen;
    uint8_t packet[VAST_BODY_BYTES];
    assert_ok(vast_body_from_view(&(vast_local){.pos.x = 0.25}, &sender, &sent, NULL));
    assert_ok(vast_body_write(NULL, &sent, zero, packet, NULL));
    assert_ok(vast_view_update_local(receiver, &(vast_vec3){1024, 0, 0}, NULL, NULL));
    assert_ok(vast_body_read(NULL, packet, sizeof packet, &got, NULL, NULL));
    assert_ok(vast_body_to_view(NULL, &got, vast_view_origin(receiver), &seen, NULL));
    assert_near(seen.pos.x, -2047.75, 0);
    vast_view_destroy(receiver);
}

// How far a camera whose view shifts ever is from one whose view does not.
static double swoop_of(vast_view_desc policy, bool told) {
    vast_view *views[] = {view_of((vast_view_desc){.follow = VAST_FOLLOW_NEVER}), view_of(policy)};
    vast_follow cameras[2] = {{.mount.z = 10, .lag_s = 0.3}, {.mount.z = 10, .lag_s = 0.3}};
    double worst = 0;
    for (int frame = 0; frame < 600; frame++) {
        double t = frame / 60.0;
        vast_body craft = {.pos = moved((vast_pos){0}, 20 * sin(t), 0, -200 * t), .velocity = {20 * cos(t), 0, -200}};
        vast_pos places[2];
        for (int i = 0; i < 2; i++) {
            vast_origin now = *vast_view_origin(views[i]);
            vast_local target;
            vast_shift shift;
            assert_ok(vast_origin_transfer(NULL, &now, now.frame, seconds(t), &now, NULL));
            assert_ok(vast_body_to_view(NULL, &craft, &now, &target, NULL));
            assert_ok(vast_follow_update(&cameras[i], &target, 1 / 60.0, NULL));
            assert_ok(vast_view_update(views[i], &craft, seconds(t), &shift, NULL));
            if (told)
                assert_ok(vast_follow_shift(&cameras[i], &shift));
            assert_ok(vast_origin_from_view(vast_view_origin(views[i]), &cameras[i].camera.pos, &places[i]));
        }
        worst = fmax(worst, distance_between(vast_pos_diff(&places[0], &places[1]), (vast_dvec3){0}));
    }
    vast_view_destroy(views[0]);
    vast_view_destroy(views[1]);
    return worst;
}

TEST(the_follow_camera_does_not_swoop) {
    assert_near(swoop_of((vast_view_desc){.boundary = 50}, true), 0, 1e-8);
    assert_near(swoop_of((vast_view_desc){.boundary = 50, .speed_boundary = 5}, true), 0, 1e-6);
    assert_true(swoop_of((vast_view_desc){.boundary = 50}, false) > 10);
}

TEST(a_float_derived_again_does_not_wear) {
    vast_origin home = origin_at(0), away = origin_at(0x1p20);
    vast_shift out = shift_between(home, away), back = shift_between(away, home);
    vast_pos exact = origin_at(0.1).pos;
    vast_vec3 kept = {0.1f, 0, 0}, derived;
    assert_ok(vast_shift_points(&out, &(vast_array){&kept, 1, 0, 0}));
    assert_ok(vast_shift_points(&back, &(vast_array){&kept, 1, 0, 0}));
    vast_pos_to_local(&home.pos, 1, &exact, 1, &derived);
    assert_true(derived.x == 0.1f && kept.x == 0.125f);
}

TEST(the_wind_does_not_jump) {
    const vast_pos before = parse_pos("1e12+100,-1,0"), after = moved(before, 1000, 0, 0);
    float was[4], is[4];
    vast_wind_phase(&before, seconds(1e6 * VAST_WIND_PERIOD + 2.5), was);
    vast_wind_phase(&after, seconds(2.5), is);
    // A plant 1,005 m from the one origin is 5 m from the other.
    assert_true(was[0] == 100 && fmodf(was[0] + 1005, VAST_WIND_PERIOD) == is[0] + 5);
    assert_true(is[1] == VAST_WIND_PERIOD - 1 && is[2] == 0 && was[3] == 2.5f && is[3] == 2.5f);
}

RUN_TESTS(CASE(a_trail_does_not_stretch), CASE(an_emitter_does_not_spray_along_the_jump),
          CASE(interpolation_does_not_streak_with_kept_floats_or_exact_history),
          CASE(last_frames_view_projection_does_not_smear), CASE(a_point_keeps_its_place_in_a_shadow_texel),
          CASE(a_tiled_texture_keeps_its_phase), CASE(doppler_does_not_spike), CASE(a_cabin_has_no_doppler),
          CASE(a_pooled_object_catches_up_on_three_shifts),
          CASE(a_child_moves_once_when_it_and_its_parent_both_follow_shifts), CASE(a_bullet_heeds_the_origins_velocity),
          CASE(no_speed_is_gained_on_changing_frame), CASE(slow_motion_is_not_lost),
          CASE(peers_with_different_origins_agree), CASE(the_follow_camera_does_not_swoop),
          CASE(a_float_derived_again_does_not_wear), CASE(the_wind_does_not_jump))
