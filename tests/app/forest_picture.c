// What the forest looks like on foot. One scene is drawn again with one thing changed.
#include "app/support/scene.h"
#include "base/vector.h"
#include "cli/start_target.h"
#include "scenes/voyage/drum_land.h"
#include "scenes/voyage/plan.h"
#include "viewer/land/land_scene.h"
#include "viewer/offscreen.h"

#include <vast/foliage/wind.h>

static vast_error error;

// It has drawn one frame.
static land_scene *start(viewer *r, const char *where, const char *hour, const char *save) {
    scene_options options = {
        .target = "forest",
        .shift_at_m = NAN,
        .threads = 2,
        .quality = QUALITY_LOW,
        .picture = true,
        .settings = {[LAND_SETTING_WALK] = where, [LAND_SETTING_HOUR] = hour, [LAND_SETTING_SAVE] = save}};
    assert_does(start_target(r, &options, &error) && viewer_frame(r, 0, NULL, FRAME_WAIT, &error) &&
                viewer_draw(r, 240, 135, false, &error));
    return r->scene;
}

static void shoot(viewer *r, const char *file) {
    land_scene *f = r->scene;
    hdr_target_begin(&r->hdr, HDR_LAND);
    assert_does(land_renderer_draw(f->renderer, f->land, &f->camera, &r->hdr, &r->stats, &error));
    hdr_target_resolve(&r->hdr, r->hdr.colour, &LAND_LOOK, &r->stats);
    assert_does(render_target_save_png(&r->target, file, &error) && gpu_check(&error));
}

TEST(wind_moves_the_grass_and_lanterns_light_it) {
    viewer r;
    land_scene *f = start(&r, "shore", "22", NULL);
    f->camera.pose.rotation = fly_camera_rotation(-1, -0.7);
    shoot(&r, "lit.png");
    land_counts counts = land_renderer_count(f->renderer);
    assert_true(counts.lights >= 256 && counts.blades > 2000);
    f->camera.time = seconds(VAST_WIND_PERIOD);
    shoot(&r, "again.png");
    assert_true(share_that_differs("lit.png", "again.png") < 0.01);
    f->camera.time = seconds(2);
    shoot(&r, "later.png");
    assert_true(share_that_differs("lit.png", "later.png") > 0.1);
    // The last light of all comes to hang over the grass.
    f->camera.lights.items[counts.lights - 1].pos = moved(f->camera.pose.eye, 1.7, -0.2, -1.1);
    shoot(&r, "brighter.png");
    assert_true(share_that_differs("later.png", "brighter.png") > 0.5);
    viewer_stop(&r);
}

TEST(an_edited_patch_looks_as_it_does_when_loaded_from_the_save) {
    viewer r;
    land_scene *f = start(&r, "woods", NULL, "edits.save");
    shoot(&r, "wild.png");
    const vast_pos *eye = &f->camera.pose.eye;
    for (int i = 0; i < 3; i++)
        assert_does(tree_edits_fell(&f->edits, eye, (vast_dvec3){0, 0, -1}, 60, 4, 0, &error));
    shoot(&r, "felled.png");
    for (int i = 0; i < 4; i++)
        assert_does(tree_edits_plant(&f->edits, eye, (vast_dvec3){0.1 * i, -0.14, -0.97}, 60, &error));
    assert_true(f->edits.felled == 3 && f->edits.planted == 4);
    shoot(&r, "planted.png");
    viewer_stop(&r);
    assert_true(share_that_differs("wild.png", "felled.png") > 0.03);
    assert_true(share_that_differs("felled.png", "planted.png") > 0.03);
    start(&r, "woods", NULL, "edits.save");
    shoot(&r, "restored.png");
    assert_true(share_that_differs("planted.png", "restored.png") < 0.005);

    // The debug view draws what the frozen camera culled, from anywhere.
    f = r.scene;
    camera_pose frozen = f->camera.pose;
    uint64_t drawn[2];
    for (int i = 0; i < 2; i++) {
        r.stats.plants = 0;
        shoot(&r, "debug.png");
        drawn[i] = r.stats.plants;
        f->camera.frozen = &frozen;
        f->camera.pose = (camera_pose){moved(frozen.eye, 50, 200, 0), fly_camera_rotation(2, -1)};
    }
    land_counts counts = land_renderer_count(f->renderer);
    assert_int_equal(drawn[0], drawn[1]);
    assert_true(counts.occluded > 0 && counts.casting > 1000);
    viewer_stop(&r);
}

TEST(grass_stands_underfoot_all_round_a_ring_with_no_seam) {
    drum_land in = {0};
    render_target picture = {0};
    render_target_resize(&picture, 240, 135);
    hdr_target hdr;
    hdr_target_create(&hdr, QUALITY_LOW);
    hdr.output = &picture;
    assert_does(drum_land_create(&in, &(scene_options){.threads = 2, .quality = QUALITY_LOW, .picture = true}, &error));
    for (int quarter = 0; quarter < 3; quarter++) {
        vast_body eye = {0};
        vast_ground ground = {0};
        vast_pos flat = moved((vast_pos){0}, quarter * M_PI_2 * DRUM_RADIUS_M - 1e-5, 0, -3600);
        while (!(ground.height_m > 3 && ground.height_m < 200 && ground.slope < 0.1)) {
            flat = moved(flat, 0, 0, -20);
            assert_ok(vast_surface_place(vast_land_surface(in.land), &flat, &eye.pos, NULL));
            assert_ok(vast_loader_ground(streaming_loader(in.streaming), &eye.pos, &ground, NULL));
        }
        for (int side = 0; side < 2; side++) {
            vast_pos above = moved(flat, 2e-5 * side, ground.height_m + 1.7, 0);
            assert_ok(vast_surface_place(vast_land_surface(in.land), &above, &eye.pos, &eye.rotation));
            eye.rotation = vast_dquat_multiply(eye.rotation, vast_dquat_about((vast_dvec3){0, 1, 0}, -1.6 * quarter));
            vast_origin origin = {.pos = eye.pos, .units_per_m = 1};
            hdr_target_begin(&hdr, HDR_LAND);
            assert_does(streaming_wait(in.streaming, &(vast_observer){sizeof(vast_observer), .pos = eye.pos}, &error) &&
                        drum_land_draw(&in, &origin, &eye, seconds(0), 0, 0, &hdr, &(draw_stats){0}, &error));
            hdr_target_resolve(&hdr, hdr.colour, &LAND_LOOK, &(draw_stats){0});
            assert_does(render_target_save_png(&picture, side ? "after.png" : "before.png", &error));
            assert_true(land_renderer_count(in.renderer).blades > 2000);
        }
        assert_near(share_that_differs("before.png", "after.png"), 0, 0.05);
    }
    drum_land_destroy(&in);
    hdr_target_destroy(&hdr);
    render_target_destroy(&picture);
}

TEST(grass_wind_and_lanterns_are_the_same_anywhere) {
    assert_same_picture_anywhere("forest --walk shore --hour 18.3 --time 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(wind_moves_the_grass_and_lanterns_light_it),
                                       CASE(an_edited_patch_looks_as_it_does_when_loaded_from_the_save),
                                       CASE(grass_stands_underfoot_all_round_a_ring_with_no_seam),
                                       CASE(grass_wind_and_lanterns_are_the_same_anywhere)};
    headless *context;
    enter_scratch_folder();
    assert_does(offscreen_open(&context, &error));
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    offscreen_close(context);
    return failed;
}
