// A scene goes on while its picture is destroyed and made again: in a new context, or at another quality.
#include "app/support/scene.h"
#include "cli/start_target.h"
#include "viewer/land/land_scene.h"
#include "viewer/offscreen.h"

static vast_error error;
static headless *context;

static void start(viewer *v, scene_options options, double time_s) {
    options.shift_at_m = NAN;
    options.threads = 2;
    options.quality = QUALITY_LOW;
    assert_does(start_target(v, &options, &error) && viewer_run_until(v, time_s, 4, FRAME_SKIP, &error));
}

// A frame in which no time passes.
static void shoot(viewer *v, const char *file) {
    assert_does(viewer_frame(v, v->time_s, NULL, FRAME_WAIT, &error) && viewer_draw(v, 160, 90, false, &error) &&
                render_target_save_png(&v->target, file, &error) && viewer_draw(v, 160, 90, true, &error));
}

static uint64_t state_after(viewer *v, double time_s) {
    json_t *more = json_object();
    assert_does(viewer_run_until(v, time_s, 4, FRAME_SKIP, &error));
    uint64_t hash = v->kind->report(v->scene, more).state_hash;
    json_decref(more);
    return hash;
}

static void lose_context(viewer *v, quality level) {
    viewer_destroy_picture(v);
    offscreen_close(context);
    assert_int_equal(gpu_live_objects(), 0);
    assert_does(offscreen_open(&context, &error) && viewer_create_picture(v, level, &error));
}

static void assert_survives(scene_options options, double time_s) {
    viewer drawn, undisturbed;
    start(&undisturbed, options, time_s);
    options.picture = true;
    start(&drawn, options, time_s);
    shoot(&drawn, "before.png");
    lose_context(&drawn, QUALITY_LOW);
    shoot(&drawn, "after.png");
    assert_true(colours_in("before.png") > 30);
    assert_near(share_that_differs("before.png", "after.png"), 0, 0.001);
    assert_int_equal(state_after(&drawn, time_s + 1), state_after(&undisturbed, time_s + 1));
    viewer_stop(&drawn);
    viewer_stop(&undisturbed);
}

TEST(every_scene_survives_a_lost_context) {
    const char *const names[] = {"galaxy", "runner", "station", "tunnel"};
    for (size_t i = 0; i < COUNT(names); i++)
        assert_survives((scene_options){.target = names[i]}, 2);
    assert_survives((scene_options){.target = "voyage"}, 85.8);
    assert_survives((scene_options){.target = "forest", .given = {{"--walk", "dungeon"}}}, 1);
}

TEST(felled_trees_stay_felled_and_the_save_goes_on_at_another_quality) {
    viewer v;
    scene_options options = {
        .target = "forest", .picture = true, .given = {{"--walk", "woods"}, {"--fell", "0.5"}, {"--save", "a.save"}}};
    start(&v, options, 2);
    const land_scene *s = v.scene;
    uint64_t felled = s->edits.felled;
    assert_true(felled > 1);
    shoot(&v, "before.png");
    lose_context(&v, QUALITY_MEDIUM);
    shoot(&v, "medium.png");
    assert_true(share_that_differs("before.png", "medium.png") > 0.1);
    lose_context(&v, QUALITY_LOW);
    shoot(&v, "after.png");
    assert_near(share_that_differs("before.png", "after.png"), 0, 0.001);
    uint64_t hash = state_after(&v, 4);
    assert_true(s->edits.felled > felled);
    viewer_stop(&v);

    options.picture = false;
    options.given[2].text = "b.save";
    start(&v, options, 2);
    assert_int_equal(state_after(&v, 4), hash);
    viewer_stop(&v);
}

TEST(a_lower_resolution_or_a_dense_screen_takes_fewer_samples) {
    viewer v;
    start(&v, (scene_options){.target = "runner", .picture = true}, 2);
    shoot(&v, "whole.png");
    v.resolution = 0.5f;
    shoot(&v, "half.png");
    assert_true(v.hdr.width == 80 && v.hdr.height == 45 && v.target.width == 160);
    double share = share_that_differs("whole.png", "half.png");
    assert_true(share > 0.02 && share < 0.5);
    v.resolution = 1;
    lose_context(&v, QUALITY_HIGH);
    shoot(&v, "high.png");
    assert_int_equal(v.hdr.width, 320);
    v.px_per_point = 3;
    shoot(&v, "dense.png");
    assert_int_equal(v.hdr.width, 160);
    viewer_stop(&v);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(every_scene_survives_a_lost_context),
                                       CASE(felled_trees_stay_felled_and_the_save_goes_on_at_another_quality),
                                       CASE(a_lower_resolution_or_a_dense_screen_takes_fewer_samples)};
    enter_scratch_folder();
    assert_does(offscreen_open(&context, &error));
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    offscreen_close(context);
    return failed || gpu_live_objects();
}
