#include "support/test.h"

#include <vast/space/zoom.h>

static const vast_fixed now;

static vast_view *new_view(const vast_frames *frames) {
    vast_view *view;
    assert_ok(vast_view_create(&(vast_view_desc){sizeof(vast_view_desc), .frames = frames}, &view, NULL));
    return view;
}

// As a renderer would: a float kept since the last shift, then the camera.
static vast_dvec3 drawn(vast_vec3 kept, const vast_shift *camera) {
    return vast_shift_point(camera, &(vast_dvec3){kept.x, kept.y, kept.z});
}

TEST(the_pivot_stays_put_through_every_scale_and_the_view_comes_back) {
    vast_view *view = new_view(NULL);
    vast_zoom zoom = {
        .pivot = {.pos = parse_pos("26000ly,3au,1mm"), .rotation = random_rotation(), .units_per_m = 1e6}};
    vast_pos bolt = moved(zoom.pivot.pos, 3e-5, -2e-5, 1e-5);
    vast_dvec3 place = vast_zoom_to_view(&zoom, &bolt);
    assert_ok(vast_zoom_about(&zoom, &bolt, 1e6, NULL));
    vast_pos back;
    assert_ok(vast_zoom_from_view(&zoom, &(vast_dvec3){0}, &back));
    assert_near(distance_between(vast_pos_diff(&bolt, &back), (vast_dvec3){3e-5, -2e-5, 1e-5}), 0, 1e-9);
    const vast_zoom start = zoom;
    vast_vec3 kept = {0};
    for (int step = -3300; step <= 3300; step++) {
        vast_shift camera, shift;
        assert_ok(vast_zoom_about(&zoom, &bolt, abs(step) == 3300 ? 1e6 : pow(10, abs(step) / 100.0 - 27), NULL));
        assert_ok(vast_view_zoom(view, &zoom, 0, now, &camera, &shift, NULL));
        const vast_origin *origin = vast_view_origin(view);
        if (shift.epochs)
            vast_pos_to_local(&origin->pos, origin->units_per_m, &bolt, 1, &kept);
        assert_near(distance_between(drawn(kept, &camera), place), 0, 1e-4);
        assert_true(camera.scale >= 1 / 8.0 && camera.scale <= 8);
    }
    assert_memory_equal(&zoom, &start, sizeof zoom);
    // One shift to each factor of 8, there and back.
    assert_near((double)vast_view_origin(view)->epoch, 2 * 33 / log10(8), 2);
    vast_view_destroy(view);
}

TEST(panning_and_turning_shift_only_past_the_boundary) {
    vast_view *view = new_view(NULL);
    vast_zoom zoom = {.pivot.units_per_m = 1};
    vast_pos rock = parse_pos("5,6,7");
    for (int step = 0; step <= 1100; step++) {
        vast_shift camera;
        zoom.pivot.pos = moved((vast_pos){0}, step, 0, 0);
        zoom.pivot.rotation = random_rotation();
        assert_ok(vast_view_zoom(view, &zoom, 0, now, &camera, NULL, NULL));
        assert_int_equal(vast_view_origin(view)->epoch, step > 1024);
        vast_dvec3 kept = vast_origin_to_view(vast_view_origin(view), &rock);
        assert_near(distance_between(vast_shift_point(&camera, &kept), vast_zoom_to_view(&zoom, &rock)), 0, 1e-9);
    }
    vast_view_destroy(view);
}

TEST(the_view_joins_the_zooms_frame) {
    vast_frames *frames;
    vast_zoom zoom = {.pivot.units_per_m = 1};
    vast_frame_motion far = {sizeof far, .pos = parse_pos("1e24,0,0"), .velocity = {7500, 0, 0}};
    assert_ok(vast_frames_create(NULL, &frames, NULL));
    assert_ok(vast_frames_add(frames, 1, (vast_frame){0}, &far, &zoom.pivot.frame, NULL));
    vast_view *view = new_view(frames);
    vast_shift camera;
    for (int i = 0; i < 3; i++)
        assert_ok(vast_view_zoom(view, &zoom, 0, seconds(1000 * i), &camera, NULL, NULL));
    assert_true(vast_view_origin(view)->frame.bits == zoom.pivot.frame.bits && vast_view_origin(view)->epoch == 1);
    assert_near(distance_between(camera.offset, (vast_dvec3){0}), 0, 0);
    vast_view_destroy(view);
    vast_frames_destroy(frames);
}

TEST(bad_scales_are_refused_and_change_nothing) {
    vast_view *view = new_view(NULL);
    const double scales[] = {0, -1, NAN, INFINITY, 1e9, 1e-31};
    vast_shift camera;
    vast_error error;
    for (size_t i = 0; i < COUNT(scales); i++) {
        vast_zoom zoom = {.pivot.units_per_m = 2};
        assert_int_not_equal(vast_zoom_about(&zoom, NULL, scales[i], &error), VAST_OK);
        assert_contains(error.message, "units_per_m");
        assert_near(zoom.pivot.units_per_m, 2, 0);
        assert_int_equal(vast_view_zoom(view, &zoom, 0.5, now, &camera, NULL, NULL), VAST_ERR_ARGUMENT);
        zoom.pivot.units_per_m = scales[i];
        assert_int_not_equal(vast_view_zoom(view, &zoom, 0, now, &camera, NULL, NULL), VAST_OK);
    }
    assert_int_equal(vast_view_origin(view)->epoch, 0);
    vast_view_destroy(view);
}

RUN_TESTS(CASE(the_pivot_stays_put_through_every_scale_and_the_view_comes_back),
          CASE(panning_and_turning_shift_only_past_the_boundary), CASE(the_view_joins_the_zooms_frame),
          CASE(bad_scales_are_refused_and_change_nothing))
