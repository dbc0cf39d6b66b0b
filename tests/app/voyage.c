#include "scenes/voyage/voyage.h"
#include "app/support/scene.h"
#include "cli/start_target.h"
#include "scenes/voyage/plan.h"
#include "viewer/offscreen.h"

static vast_error error;

static voyage *start(viewer *r, double time_s, bool picture) {
    scene_options options = {"voyage", .shift_at_m = NAN, .threads = 2, .quality = QUALITY_LOW, .picture = picture};
    if (!start_target(r, &options, &error) || !viewer_run_until(r, time_s, 1, FRAME_SKIP, &error))
        fail_msg("%s", error.message);
    return r->scene;
}

// Watches one tick from the orbit's frame, whichever frame holds the camera. The step must be what the velocities at
// its ends make it, and the velocity must change as little as in flight.
static void tick_smoothly(viewer *r, controls *input, double slack_m_s) {
    voyage *v = r->scene;
    vast_body from, to;
    assert_true(voyage_camera_in(v, REALM_ORBIT, &from, &error));
    assert_true(viewer_frame(r, r->time_s + TICK_S, input, FRAME_SKIP, &error));
    assert_true(voyage_camera_in(v, REALM_ORBIT, &to, &error));
    vast_dvec3 mean = dvec_mix(from.velocity, to.velocity, 0.5),
               stepped = dvec_scale(vast_pos_diff(&to.pos, &from.pos), 1 / TICK_S);
    double speed = vast_dvec3_length(mean) + 0.05 * vast_dvec3_length(place_of(&to)) * (v->realm < REALM_DRUM);
    assert_near(distance_between(stepped, mean), 0, (input ? 0.03 : 0.002) * speed + slack_m_s);
    assert_near(distance_between(from.velocity, to.velocity), 0, 0.06 * speed + 2 * slack_m_s);
    assert_near(
        distance_between(rotated(from.rotation, (vast_dvec3){1, 0, 0}), rotated(to.rotation, (vast_dvec3){1, 0, 0})), 0,
        0.02);
}

TEST(the_camera_never_jumps_on_a_round_trip_through_five_frames) {
    viewer r;
    voyage *v = start(&r, 0, false);
    assert_true(vast_dvec3_length(place_of(&v->camera)) > 80000 * LIGHT_YEAR_M);
    while (r.time_s < ROUND_TRIP_S + 1)
        tick_smoothly(&r, NULL, 0.01);
    assert_int_equal(v->handovers, 2 * (REALMS - 1));
    viewer_stop(&r);
}

TEST(the_shot_goes_through_the_tunnel_clears_the_ground_and_ends_in_the_grass) {
    viewer r;
    voyage *v = start(&r, 45, false);
    double clearance_m = NAN, in_tube_s = 0;
    while (r.time_s < COURSE_S) {
        vast_body from, to;
        assert_true(voyage_camera_in(v, REALM_DRUM, &from, &error));
        assert_true(viewer_frame(&r, r.time_s + 0.1, NULL, FRAME_SKIP, &error));
        assert_true(voyage_camera_in(v, REALM_DRUM, &to, &error));
        assert_true(drum_lets_pass(place_of(&from), place_of(&to)));
        in_tube_s += 0.1 * (drum_part_at(place_of(&to)) == DRUM_TUBE);
        if (drum_part_at(place_of(&to)) != DRUM_INSIDE)
            continue;
        vast_ground ground;
        assert_ok(vast_loader_ground(streaming_loader(v->inside.streaming), &to.pos, &ground, NULL));
        clearance_m = DRUM_RADIUS_M - hypot(place_of(&to).x, place_of(&to).y) - fmax(ground.height_m, 0);
        assert_true(clearance_m > 0.15);
    }
    assert_true(in_tube_s > 10 && clearance_m < 0.7 && v->on_foot);
    viewer_stop(&r);
}

TEST(the_player_can_take_over_anywhere_and_leave_with_no_jump) {
    const double times_s[] = {14, 30, 44, 60, 68, 78, 95};
    for (size_t i = 0; i < COUNT(times_s); i++) {
        viewer r;
        start(&r, times_s[i], false);
        for (int tick = 0; tick < 60; tick++)
            tick_smoothly(&r, &(controls){0}, 0.5);
        viewer_stop(&r);
    }
    viewer r;
    voyage *v = start(&r, 68, false);
    assert_int_equal(v->realm, REALM_DRUM);
    for (int tick = 0; tick < 120 * TICKS_A_SECOND && v->realm != REALM_SUN; tick++)
        tick_smoothly(&r, &(controls){.held['s'] = true}, 8);
    assert_int_equal(v->realm, REALM_SUN);
    viewer_stop(&r);
}

TEST(at_the_end_the_player_is_on_foot) {
    viewer r;
    voyage *v = start(&r, COURSE_S, false);
    vast_pos crouched = v->camera.pos;
    assert_true(viewer_frame(&r, r.time_s + 3, &(controls){.held['w'] = true}, FRAME_SKIP, &error));
    vast_dvec3 walked = vast_pos_diff(&v->camera.pos, &crouched);
    assert_int_equal(v->walker.state, VAST_WALKER_GROUNDED);
    assert_near(hypot(walked.x, walked.z), 9.3, 0.5);
    assert_near(walked.y, 1.3, 0.6);
    viewer_stop(&r);
}

// Played live, with loads racing the frames, a picture comes to be the one that waiting for every cell gives.
TEST(every_part_is_drawn_and_no_picture_lacks_a_cell) {
    headless *context;
    enter_scratch_folder();
    assert_true(offscreen_open(&context, &error));
    viewer r;
    voyage *v = start(&r, 0, true);
    const double times_s[] = {1, 30, 52, 70.5, 78, 85.5, 92, 104, COURSE_S};
    for (size_t i = 0; i < COUNT(times_s); i++) {
        while (r.time_s < times_s[i] || viewer_loading(&r).progress < 1)
            assert_true(viewer_frame(&r, fmin(r.time_s + 0.25, times_s[i]), NULL, FRAME_LIVE, &error));
        if (drum_shows_land(place_of(&v->eye_in_drum))) {
            vast_stream_status cells = {.struct_size = sizeof cells};
            assert_ok(vast_land_status(v->inside.land, NULL, 0, &cells, NULL));
            assert_true(cells.loaded > 100 && cells.failed == 0);
        }
        if (!viewer_draw(&r, 240, 135, false, &error) || !render_target_save_png(&r.target, "live.png", &error))
            fail_msg("%s", error.message);
        assert_true(colours_in("live.png") > 30);
        assert_true(viewer_frame(&r, times_s[i], NULL, FRAME_WAIT, &error) && viewer_draw(&r, 240, 135, false, &error));
        assert_true(render_target_save_png(&r.target, "waited.png", &error));
        assert_near(share_that_differs("live.png", "waited.png"), 0, 0.005);
    }
    viewer_stop(&r);
    offscreen_close(context);
}

TEST(live_frames_hold_it_until_the_land_is_there_and_change_nothing) {
    viewer live, waited;
    const voyage *v = start(&live, 86, false), *truth = start(&waited, 90, false);
    // As after a cut, nothing is loaded round it.
    assert_true(streaming_wait(v->inside.streaming, NULL, &error) && v->land_is_shown);
    assert_true(viewer_frame(&live, 86.1, NULL, FRAME_LIVE, &error));
    assert_near(live.time_s, 86, 1e-9);
    while (live.time_s < 90)
        assert_true(viewer_frame(&live, fmin(live.time_s + 0.1, 90), NULL, FRAME_LIVE, &error));
    assert_true(v->ticks == truth->ticks && !memcmp(&v->camera.pos, &truth->camera.pos, sizeof v->camera.pos));
    viewer_stop(&live);
    viewer_stop(&waited);
}

TEST(it_is_the_same_wherever_and_however_it_is_viewed) {
    enter_scratch_folder();
    assert_one_state_hash("voyage --time 85", 2);
    assert_same_picture_anywhere("voyage --time 85.7");
}

TEST(a_window_opens_on_the_autopilot_and_its_menu_leads_to_other_scenes) {
    enter_scratch_folder();
    window_start("");
    window_do("sleep 0.5");
    outcome watched = window_quit();
    assert_contains(watched.err, "playing voyage");
    assert_true(json_is_false(json_object_get(watched.json, "by_hand")) && figure(watched, "distance_m") > 0);
    window_start("");
    window_do("key m sleep 0.5 key 3");
    window_await("playing runner");
    assert_true(figure(window_quit(), "frames") > 0);
}

RUN_TESTS(CASE(a_window_opens_on_the_autopilot_and_its_menu_leads_to_other_scenes),
          CASE(the_camera_never_jumps_on_a_round_trip_through_five_frames),
          CASE(the_shot_goes_through_the_tunnel_clears_the_ground_and_ends_in_the_grass),
          CASE(the_player_can_take_over_anywhere_and_leave_with_no_jump), CASE(at_the_end_the_player_is_on_foot),
          CASE(every_part_is_drawn_and_no_picture_lacks_a_cell),
          CASE(live_frames_hold_it_until_the_land_is_there_and_change_nothing),
          CASE(it_is_the_same_wherever_and_however_it_is_viewed))
