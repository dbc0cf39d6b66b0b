#include "app/support/scene.h"
#include "cli/start_target.h"
#include "viewer/land/land_scene.h"

TEST(the_picture_is_the_same_anywhere_but_not_with_floats) {
    enter_scratch_folder();
    assert_same_picture_anywhere("forest --time 15");
    outcome shot = vast("shot forest --time 15 --size 320x180 --no-hud --at 1e8,1e8,1e8 --float32 -o f.png --json");
    assert_true(figure(shot, "plants_drawn") > 1000 && figure(shot, "triangles") > 10000);
    assert_true(figure(shot, "draw_calls") < 200);
    assert_true(share_that_differs("here.png", "f.png") > 0.05);
}

TEST(the_simulation_is_the_same_however_it_is_viewed) {
    enter_scratch_folder();
    assert_one_state_hash("forest", 1);
    outcome run = vast("sim forest --seconds 10 --shift-at 100 --fps 10 --json");
    assert_near(figure(run, "distance_m"), 450, 50);
    assert_near(figure(run, "shifts"), 5, 1);
    assert_true(figure(run, "peak_bytes") > 1e6);
}

TEST(a_nudge_of_a_nanometre_changes_the_hash) {
    viewer r;
    vast_error error;
    json_t *more = json_object();
    scene_options options = {.target = "forest", .shift_at_m = NAN, .threads = 1, .quality = QUALITY_LOW};
    assert_true(start_target(&r, &options, &error));
    uint64_t before = r.kind->report(r.scene, more).state_hash;
    land_scene *f = r.scene;
    f->eye.now.pos = moved(f->eye.now.pos, 1e-9, 0, 0);
    assert_int_not_equal(r.kind->report(r.scene, more).state_hash, before);
    json_decref(more);
    viewer_stop(&r);
}

static vast_pos position_of(outcome run) {
    return parse_pos(json_string_value(json_object_get(run.json, "position")));
}

TEST(the_window_moves_on_key_presses_and_quits_cleanly) {
    enter_scratch_folder();
    window_start("forest --at 26000ly,0,0");
    outcome idle = window_quit();
    vast_pos start = position_of(idle);
    assert_true(figure(idle, "distance_m") == 0);

    window_start("forest --at 26000ly,0,0");
    window_do("keydown w keydown space sleep 1.5 keyup w keyup space sleep 0.5");
    vast_pos end = position_of(window_quit());
    vast_dvec3 flown = vast_pos_diff(&end, &start);
    assert_true(flown.z < -1 && flown.y > 1);
}

RUN_TESTS(CASE(the_picture_is_the_same_anywhere_but_not_with_floats),
          CASE(the_simulation_is_the_same_however_it_is_viewed), CASE(a_nudge_of_a_nanometre_changes_the_hash),
          CASE(the_window_moves_on_key_presses_and_quits_cleanly))
