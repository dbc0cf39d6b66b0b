// Two viewers show the forest, one with the GPU's cull and one without, and the same things are done to both.
#include "app/support/scene.h"
#include "cli/start_target.h"
#include "viewer/land/land_scene.h"
#include "viewer/offscreen.h"

enum { WITH, WITHOUT, WAYS };

static vast_error error;
static viewer viewers[WAYS];
static int width = 213, height = 119;

static void draw(viewer *v, double yaw, double pitch, frame_loading loading) {
    land_scene *s = v->scene;
    const fly_pose pose = {s->eye.now.pos, yaw, pitch};
    s->eye = (fly_camera){.now = pose, .before = pose};
    assert_does(viewer_frame(v, v->time_s, NULL, loading, &error) && viewer_draw(v, width, height, false, &error));
}

// Where two surfaces are at the very same depth, the one that is drawn first shows.
static void assert_same_next_frame(double yaw, double pitch) {
    for (int way = 0; way < WAYS; way++) {
        draw(&viewers[way], yaw, pitch, FRAME_WAIT);
        assert_does(render_target_save_png(&viewers[way].target, way == WITH ? "with.png" : "without.png", &error));
    }
    assert_true(colours_in("with.png") > 50);
    assert_near(share_that_differs("with.png", "without.png") * width * height, 0, 2);
}

TEST(the_first_frame_is_the_same_with_far_fewer_plants) {
    assert_same_next_frame(0, 0.06);
    const draw_stats with = viewers[WITH].stats, without = viewers[WITHOUT].stats;
    assert_true(with.plants > 50 && with.plants < without.plants / 4 && with.triangles < without.triangles * 0.9);
}

TEST(nothing_comes_late_after_a_turn_or_a_change_of_size) {
    assert_same_next_frame(2, 0.06);
    width = 97;
    height = 161;
    assert_same_next_frame(4, 0.9);
    width = 213;
    height = 119;
}

TEST(what_a_felled_tree_hid_shows_at_once) {
    assert_same_next_frame(0, 0.06);
    for (int way = 0; way < WAYS; way++) {
        land_scene *s = viewers[way].scene;
        for (int i = 0; i < 3; i++)
            assert_does(tree_edits_fell(&s->edits, &s->eye.now.pos, (vast_dvec3){0, 0, -1}, 60, 4, 0, &error));
        assert_int_equal(s->edits.felled, 3);
    }
    assert_same_next_frame(0, 0.06);
}

TEST(a_jump_into_the_air_shifts_the_origin_and_changes_nothing) {
    json_t *unused = json_object();
    uint64_t shifts = land_scene_report(viewers[WITH].scene, unused).shifts;
    for (int way = 0; way < WAYS; way++) {
        land_scene *s = viewers[way].scene;
        s->eye.now.pos = moved(s->eye.now.pos, 90, 45, -70);
    }
    assert_same_next_frame(1, -0.5);
    assert_true(land_scene_report(viewers[WITH].scene, unused).shifts > shifts);
    json_decref(unused);
}

TEST(a_live_frame_is_counted_late_and_rightly) {
    viewer *v = &viewers[WITH];
    draw(v, 3, -0.3, FRAME_WAIT);
    uint64_t exact = v->stats.plants;
    draw(v, 3, 1.5, FRAME_WAIT);
    assert_true(v->stats.plants < exact);
    for (int i = 0; i < 2; i++) {
        draw(v, 3, -0.3, FRAME_LIVE);
        gpu_finish();
    }
    assert_int_equal(v->stats.plants, exact);
}

TEST(the_option_takes_on_or_off) {
    vast_refuses(2, "--gpu-cull takes on or off", "sim forest --seconds 1 --gpu-cull maybe");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(the_first_frame_is_the_same_with_far_fewer_plants),
                                       CASE(nothing_comes_late_after_a_turn_or_a_change_of_size),
                                       CASE(what_a_felled_tree_hid_shows_at_once),
                                       CASE(a_jump_into_the_air_shifts_the_origin_and_changes_nothing),
                                       CASE(a_live_frame_is_counted_late_and_rightly),
                                       CASE(the_option_takes_on_or_off)};
    headless *context;
    enter_scratch_folder();
    assert_does(offscreen_open(&context, &error));
    for (int way = 0; way < WAYS; way++) {
        const scene_options options = {
            .target = "forest",
            .shift_at_m = 50,
            .threads = 2,
            .quality = QUALITY_LOW,
            .picture = true,
            .settings = {[LAND_SETTING_WALK] = "woods", [LAND_SETTING_GPU_CULL] = way == WITH ? "on" : "off"}};
        assert_does(start_target(&viewers[way], &options, &error));
    }
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    for (int way = 0; way < WAYS; way++)
        viewer_stop(&viewers[way]);
    offscreen_close(context);
    return failed || gpu_live_objects();
}
