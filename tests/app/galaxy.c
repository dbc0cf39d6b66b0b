#include "scenes/galaxy/galaxy.h"
#include "app/support/scene.h"
#include "cli/start_target.h"
#include "scenes/galaxy/labels.h"

static viewer r;
static galaxy *g;
static vast_error error;

static void start(void) {
    scene_options options = {.target = "galaxy", .shift_at_m = NAN, .threads = 1, .quality = QUALITY_LOW};
    assert_true(start_target(&r, &options, &error) && viewer_frame(&r, 0, NULL, FRAME_WAIT, &error));
    g = r.scene;
}

static void play(controls input, double seconds) {
    input.aspect = 2;
    assert_true(viewer_frame(&r, r.time_s + 0.1, &input, FRAME_SKIP, &error));
    assert_true(viewer_frame(&r, r.time_s + seconds, &input, FRAME_SKIP, &error));
    assert_true(sky_view_take(&g->seen, &g->cosmos, g->field, &g->camera, 2000, 1000, &error));
}

static vast_projected on_screen(const vast_pos *pos) {
    vast_projected at;
    assert_ok(vast_lens_project(&g->seen.galaxy_lens, pos, NULL, 1, &at, NULL));
    return at;
}

static controls pointing_at(vast_projected at) {
    return (controls){.pointer_x = at.x_px / 1000 - 1, .pointer_y = 1 - at.y_px / 500};
}

TEST(the_picture_is_the_same_anywhere_but_not_with_floats) {
    enter_scratch_folder();
    assert_same_picture_anywhere("galaxy --time 52 --fps 1");
    vast("shot galaxy --time 52 --fps 1 --size 320x180 --quality low --no-hud --float32 -o f.png");
    assert_true(share_that_differs("here.png", "f.png") > 0.2);
}

TEST(the_simulation_is_the_same_however_it_is_viewed) {
    enter_scratch_folder();
    assert_one_state_hash("galaxy", 5);
    start();
    uint64_t before = cosmos_hash(&g->cosmos);
    vast_frame_motion nudge = {sizeof nudge, .pos = moved(g->cosmos.systems[1].pos, 1e-9, 0, 0)};
    vast_body sun = {.frame = g->cosmos.systems[1].globes[0].frame};
    assert_ok(vast_frames_transfer(g->frames, &sun, g->cosmos.galaxy, seconds(0), &sun, NULL));
    nudge.rotation = sun.rotation;
    assert_ok(vast_frames_set(g->frames, g->cosmos.systems[1].globes[0].frame, g->cosmos.galaxy, &nudge, NULL));
    assert_int_not_equal(cosmos_hash(&g->cosmos), before);
    viewer_stop(&r);
}

TEST(the_autopilot_zooms_from_the_galaxy_to_a_bolt_with_no_cut) {
    start();
    assert_true(g->camera.focus_m > 100000 * LIGHT_YEAR_M);
    vast_dvec3 last = {0};
    for (int frame = 1; frame <= 60 * 30; frame++) {
        double before_m = g->camera.focus_m;
        vast_body eye;
        assert_true(viewer_frame(&r, frame / 30.0, NULL, FRAME_SKIP, &error));
        assert_true(cosmos_camera_in(&g->cosmos, &g->camera, g->cosmos.ships[0].frame, &eye, &error));
        vast_dvec3 way = vast_dvec3_unit(vast_pos_diff(&eye.pos, &(vast_pos){0}));
        assert_true(g->camera.focus_m < 1.001 * before_m && g->camera.focus_m > 0.88 * before_m);
        assert_true(frame == 1 || distance_between(way, last) < 0.03);
        last = way;
    }
    assert_true(g->camera.focus_m < 0.1);
    viewer_stop(&r);
}

TEST(travel_takes_no_more_memory) {
    enter_scratch_folder();
    double at_first = figure(vast("sim galaxy --seconds 1 --json"), "peak_bytes");
    outcome later = vast("sim galaxy --seconds 400 --fps 0.2 --json");
    assert_near(figure(later, "peak_bytes"), at_first, 0);
    assert_true(figure(later, "jumps") > 100 && figure(later, "distance_m") > 1e5 * LIGHT_YEAR_M);
}

TEST(the_wheel_zooms_about_the_cursor_and_comes_back) {
    start();
    play((controls){0}, 0);
    vast_pos mark = spiral_pos((vast_dvec3){-50000, 0, 0}), sun = g->cosmos.systems[0].pos;
    vast_projected mark_before = on_screen(&mark), sun_before = on_screen(&sun);
    controls input = pointing_at(sun_before);
    input.wheel = 25;
    play(input, 4);
    assert_true(g->camera.focus_m < 2 * LIGHT_YEAR_M);
    assert_near(hypotf(on_screen(&sun).x_px - sun_before.x_px, on_screen(&sun).y_px - sun_before.y_px), 0, 0.1);
    input.wheel = -25;
    play(input, 4);
    assert_near(hypotf(on_screen(&mark).x_px - mark_before.x_px, on_screen(&mark).y_px - mark_before.y_px), 0, 0.01);

    // Anywhere else, it dives into the disc under the cursor.
    input = pointing_at(mark_before);
    input.wheel = 6;
    play(input, 4);
    assert_true(on_screen(&mark).distance_m < 0.1 * mark_before.distance_m);
    assert_near(hypotf(on_screen(&mark).x_px - mark_before.x_px, on_screen(&mark).y_px - mark_before.y_px), 0, 1);
    viewer_stop(&r);
}

TEST(a_click_on_a_star_flies_to_its_planets) {
    start();
    play((controls){.pressed['3'] = true}, 15);
    assert_string_equal(g->zoomer.focus.name.text, "Earth");
    const seen_star *best = NULL;
    for (const seen_star *s = g->seen.stars.items; s < g->seen.stars.items + g->seen.stars.count; s++)
        if (s->at.x_px > 0 && s->at.x_px < 500 && s->at.y_px > 0 && s->at.y_px < 1000 &&
            (!best || s->flux > best->flux))
            best = s;
    if (!best)
        fail_msg("no star is seen");
    vast_pos pos = spiral_pos(best->star->place);
    assert_near(hypotf(on_screen(&pos).x_px - best->at.x_px, on_screen(&pos).y_px - best->at.y_px), 0, 0.01);
    star_name name = star_name_of(best->star);
    controls input = pointing_at(best->at);
    input.pressed[KEY_MOUSE_LEFT] = true;
    play(input, 20);
    assert_string_equal(g->zoomer.focus.name.text, name.text);
    assert_near(hypotf(on_screen(&pos).x_px - 1000, on_screen(&pos).y_px - 500), 0, 0.5);
    assert_true(g->seen.sights.count >= 4 && on_screen(&pos).distance_m < LIGHT_YEAR_M);
    viewer_stop(&r);
}

TEST(lengths_take_a_fitting_unit) {
    assert_string_equal(length_format(length_round_down(0.0034)).text, "2 mm");
    assert_string_equal(length_format(length_round_down(7.1e6)).text, "5,000 km");
    assert_string_equal(length_format(length_round_down(1.9 * AU_M)).text, "1 au");
    assert_string_equal(length_format(26040 * LIGHT_YEAR_M).text, "26,000 ly");
}

TEST(bad_settings_are_refused) {
    enter_scratch_folder();
    vast_refuses(1, "nothing is called", "sim galaxy --seconds 0 --focus Vulcan");
    vast_refuses(1, "--distance", "sim galaxy --seconds 0 --focus Earth --distance 10km");
    vast_refuses(2, "--warp", "sim galaxy --seconds 0 --warp 0");
}

TEST(the_window_follows_the_wheel_and_the_keys) {
    enter_scratch_folder();
    window_start("galaxy --focus Mars --distance 1e9");
    window_do("search --name vast mousemove --window %1 160 90 click --repeat 3 --delay 20 5 key period sleep 1");
    outcome end = window_quit();
    assert_true(figure(end, "focus_distance_m") > 1.1e9);
    assert_near(figure(end, "warp"), 10, 0);
}

RUN_TESTS(CASE(the_picture_is_the_same_anywhere_but_not_with_floats),
          CASE(the_simulation_is_the_same_however_it_is_viewed),
          CASE(the_autopilot_zooms_from_the_galaxy_to_a_bolt_with_no_cut), CASE(travel_takes_no_more_memory),
          CASE(the_wheel_zooms_about_the_cursor_and_comes_back), CASE(a_click_on_a_star_flies_to_its_planets),
          CASE(lengths_take_a_fitting_unit), CASE(bad_settings_are_refused),
          CASE(the_window_follows_the_wheel_and_the_keys))
