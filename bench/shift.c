// A frame with an origin shift, beside one without: the library's share of it, and the whole of the viewer's.
#include "cli/start_target.h"
#include "support/stand.h"
#include "viewer/land/land_scene.h"
#include "viewer/offscreen.h"

typedef struct walker {
    const stand *stand;
    vast_view *view;
    size_t plants;
} walker;

// Floats the origin, culls, and makes each visible patch's matrix.
static void library_frame(void *user, size_t heading) {
    walker *w = user;
    const stand *s = w->stand;
    vast_body focus = {0};
    must(vast_pos_add(&s->origin.pos, &(vast_dvec3){(double)heading, 2, 0}, &focus.pos));
    must(vast_view_update(w->view, &focus, (vast_fixed){0}, NULL, NULL));
    vast_camera camera = stand_camera(s, heading);
    vast_plane planes[6];
    camera.origin = vast_view_origin(w->view);
    vast_dvec3 zero = vast_origin_to_view(camera.origin, &s->origin.pos);
    for (size_t i = 0; i < COUNT_OF(planes); i++) {
        planes[i] = camera.planes[i];
        planes[i].d -= (float)(planes[i].x * zero.x + planes[i].y * zero.y + planes[i].z * zero.z);
    }
    camera.planes = planes;
    camera.pos = (vast_vec3){camera.pos.x + (float)zero.x, camera.pos.y + (float)zero.y, camera.pos.z + (float)zero.z};
    vast_visible visible;
    must(vast_foliage_cull(s->foliage, s->eye, &camera, &visible, NULL));
    float matrix[16];
    for (size_t i = 0; i < visible.range_count; i++)
        if (i == 0 || visible.ranges[i].patch != visible.ranges[i - 1].patch)
            vast_patch_matrix(visible.ranges[i].patch, camera.origin, matrix);
    w->plants = visible.plant_count;
}

static bool race_library(vast_error *error) {
    stand s;
    stand_create_standard(&s, 1e6, 1);
    walker still = {.stand = &s}, shifting = still;
    vast_view_desc desc = {.struct_size = sizeof desc, .origin = &s.origin};
    must(vast_view_create(&desc, &still.view, NULL));
    desc.follow = VAST_FOLLOW_ALWAYS;
    must(vast_view_create(&desc, &shifting.view, NULL));
    method methods[] = {{library_frame, &still, 0}, {library_frame, &shifting, 0}};
    race_warm(methods, COUNT_OF(methods), 101, HEADINGS);
    bool fair = still.plants == shifting.plants && vast_view_origin(still.view)->epoch == 0 &&
                vast_view_origin(shifting.view)->epoch > HEADINGS;
    report("library_frame_us", methods[0].seconds * 1e6);
    report_at_most("library_time_with_over_without", methods[1].seconds / methods[0].seconds, 1.2);
    vast_view_destroy(still.view);
    vast_view_destroy(shifting.view);
    stand_destroy(&s);
    return fair || fail(error, "the two views do not differ in their shifts alone");
}

// Nothing is streamed, so whatever is uploaded is the shift's doing.
static void draw_frame(void *user, size_t call) {
    (void)call;
    viewer *v = user;
    vast_error error;
    if (!viewer_frame(v, v->time_s + 1.0 / 60, NULL, FRAME_SKIP, &error) || !viewer_draw(v, 640, 360, false, &error))
        must(VAST_ERR_ARGUMENT);
    gpu_finish();
}

static bool race_viewer(viewer *still, viewer *shifting, vast_error *error) {
    scene_options options = {
        .target = "forest", .shift_at_m = 1024, .threads = 2, .quality = QUALITY_LOW, .picture = true};
    TRY(start_target(still, &options, error) && viewer_run_until(still, 0, 60, FRAME_SKIP, error));
    options.shift_at_m = 0;
    TRY(start_target(shifting, &options, error) && viewer_run_until(shifting, 0, 60, FRAME_SKIP, error));
    const land_scene *s = shifting->scene;
    uint64_t uploaded = land_renderer_plants_uploaded(s->renderer);
    method methods[] = {{draw_frame, still, 0}, {draw_frame, shifting, 0}};
    race_warm(methods, COUNT_OF(methods), 25, 1);
    report_text("renderer", gpu_renderer());
    report("viewer_frame_ms", methods[0].seconds * 1e3);
    report("viewer_shifts", (double)vast_view_origin(s->view)->epoch);
    report_at_most("viewer_time_with_over_without", methods[1].seconds / methods[0].seconds, 1.2);
    report_at_most("plants_uploaded", (double)(land_renderer_plants_uploaded(s->renderer) - uploaded), 0);
    return true;
}

bool bench_shift(vast_error *error) {
    headless *context;
    TRY(race_library(error) && offscreen_open(&context, error));
    viewer still = {0}, shifting = {0};
    bool ok = race_viewer(&still, &shifting, error);
    viewer_stop(&still);
    viewer_stop(&shifting);
    offscreen_close(context);
    return ok;
}
