// A viewer that has been running draws a land as one that has just started does.
#include "app/support/scene.h"
#include "app/support/worlds.h"
#include "cli/start_target.h"
#include "render/land/land_renderer_parts.h"
#include "viewer/land/land_scene.h"
#include "viewer/offscreen.h"

#include <vast/land/changes.h>

static vast_error error;

// Level ground with five roads side by side, each of its own colour, so that a tile on them has two pages of maps.
static void make_roads(void) {
    const char *const colours[] = {"c02020", "20c020", "2020c0", "c0c020", "c020c0"};
    enter_scratch_folder();
    vast_quietly("new w");
    for (int i = 0; i < (int)COUNT(colours); i++) {
        char line[128];
        snprintf(line, sizeof line, "material w m%d --painted --grass 0 --colour %s", i, colours[i]);
        vast_quietly(line);
        snprintf(line, sizeof line, "shape w --coords land --path %d,500,%d,-30000 --width 7 --material m%d", 9 * i,
                 9 * i + 3000, i);
        vast_quietly(line);
    }
}

static land_scene *start(viewer *v) {
    const scene_options options = {
        .target = "w", .shift_at_m = NAN, .threads = 2, .quality = QUALITY_LOW, .picture = true};
    assert_does(start_target(v, &options, &error));
    return v->scene;
}

// From over the roads, so far to the north.
static void draw_at(viewer *v, double north_m, const char *file) {
    land_scene *s = v->scene;
    const fly_pose pose = {moved((vast_pos){0}, 67 + north_m * 3 / 30.5, 70, -north_m), 0, -0.5};
    s->eye = (fly_camera){.now = pose, .before = pose};
    assert_does(viewer_frame(v, 0, NULL, FRAME_WAIT, &error) && viewer_draw(v, 160, 90, false, &error) &&
                render_target_save_png(&v->target, file, &error) && gpu_check(&error));
}

TEST(materials_lie_where_they_should_after_their_atlas_has_been_written_over) {
    make_roads();
    viewer v;
    const material_maps *maps = &start(&v)->renderer->ground.maps;
    draw_at(&v, 0, "first.png");
    const uint64_t before = maps->written, capacity = maps->capacity;
    // The coarse tiles stay loaded all the while, and their pages are overtaken.
    for (int trip = 1; trip < 60 && maps->written < before + 2 * maps->capacity; trip++) {
        draw_at(&v, 400 * trip, "away.png");
        draw_at(&v, 0, "back.png");
        assert_true(share_that_differs("first.png", "back.png") < 0.001);
    }
    assert_true(maps->written >= before + 2 * capacity && maps->capacity <= 2 * capacity);
    assert_true(share_that_differs("first.png", "away.png") > 0.05);
    const uint64_t written = maps->written;
    for (int frame = 0; frame < 4; frame++)
        draw_at(&v, 0, "back.png");
    assert_true(maps->written < written + maps->used);
    viewer_stop(&v);
}

TEST(a_lake_that_is_dug_at_run_time_looks_as_one_that_was_baked) {
    make_roads();
    viewer v;
    land_scene *s = start(&v);
    draw_at(&v, 0, "dry.png");
    const vast_land_shape lake = {.struct_size = sizeof lake,
                                  .key = 1,
                                  .effects = VAST_EFFECT_RAISE | VAST_EFFECT_MATERIAL | VAST_EFFECT_WATER,
                                  .anchor = moved((vast_pos){0}, 40, 0, -150),
                                  .radius_m = 40,
                                  .falloff_m = 20,
                                  .raise_m = -4,
                                  .water_m = -1,
                                  .material = 3};
    assert_ok(vast_land_set_shape(s->land, &lake, &error));
    draw_at(&v, 0, "dug.png");
    assert_ok(vast_land_remove_shape(s->land, lake.key, &error));
    draw_at(&v, 0, "filled.png");
    viewer_stop(&v);
    vast_quietly("shape w --coords land --disc 40,-150,40 --falloff 20 --raise -4 --water -1 --material m3");
    start(&v);
    draw_at(&v, 0, "baked.png");
    viewer_stop(&v);
    assert_true(share_that_differs("dry.png", "dug.png") > 0.05);
    assert_true(share_that_differs("dry.png", "filled.png") < 0.005);
    assert_true(share_that_differs("dug.png", "baked.png") < 0.005);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(materials_lie_where_they_should_after_their_atlas_has_been_written_over),
                                       CASE(a_lake_that_is_dug_at_run_time_looks_as_one_that_was_baked)};
    headless *context;
    assert_does(offscreen_open(&context, &error));
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    offscreen_close(context);
    return failed;
}
