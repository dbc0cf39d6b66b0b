// The viewer on foot among three detailed trees, with the GPU's cull and without, at its usual quality and size.
#include "cli/commands.h"
#include "cli/start_target.h"
#include "platform/threads.h"
#include "support/bench.h"
#include "viewer/land/land_scene.h"
#include "viewer/offscreen.h"

enum { VIEWS = 8, WIDTH = 1280, HEIGHT = 720 };
enum { WITH, WITHOUT, WAYS };
// The views lie evenly round a circle about the middle of the terrain, and each looks another way.
#define CIRCLE_M 12000
#define PITCH 0.06
// In one frame. It leaves nothing on the screen that was there before.
#define TURN (100 * M_PI / 180)

// Of one kind of frame, over all the views.
typedef struct frames {
    double triangles[WAYS], plants[WAYS], seconds[WAYS];
    double worst_triangles_share, worst_pixels_share;
} frames;

static bool run(const char *const *words, vast_error *error) {
    return commands_dispatch((char **)words) == 0 || fail(error, "vast %s failed", words[0]);
}

static bool make_world(const char *data, const char *folder, vast_error *error) {
    path terrain = path_format("%s/terrain/N44W072.hgt", data);
    TRY(run((const char *[]){"import", "terrain", terrain.text, folder, NULL}, error));
    for (const char *const *name = (const char *[]){"oak", "pine", "aspen", NULL}; *name; name++) {
        path file = path_format("%s/trees/eztree-%s.glb", data, *name);
        TRY(run((const char *[]){"import", "model", file.text, folder, "--name", *name, NULL}, error) &&
            run((const char *[]){"scatter", folder, "--species", *name, "--per-hectare", "100", NULL}, error));
    }
    return true;
}

static bool look(viewer *v, double yaw, vast_error *error) {
    land_scene *s = v->scene;
    const fly_pose pose = {s->eye.now.pos, yaw, PITCH};
    s->eye = (fly_camera){.now = pose, .before = pose};
    return viewer_frame(v, v->time_s, NULL, FRAME_WAIT, error);
}

// Any difference at all counts.
static double share_that_differs(const viewer *viewers) {
    uint8_t *with = render_target_read(&viewers[WITH].target), *without = render_target_read(&viewers[WITHOUT].target);
    double count = 0;
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++)
        count += memcmp(with + 3 * i, without + 3 * i, 3) != 0;
    free(with);
    free(without);
    return count / (WIDTH * HEIGHT);
}

static bool draw_both(viewer *viewers, double yaw, frames *f, vast_error *error) {
    for (int way = 0; way < WAYS; way++) {
        viewer *v = &viewers[way];
        TRY(look(v, yaw, error));
        double start_s = wall_seconds();
        TRY(viewer_draw(v, WIDTH, HEIGHT, false, error));
        gpu_finish();
        f->seconds[way] += (wall_seconds() - start_s) / VIEWS;
        f->triangles[way] += (double)v->stats.triangles / VIEWS;
        f->plants[way] += (double)v->stats.plants / VIEWS;
    }
    f->worst_triangles_share = fmax(f->worst_triangles_share,
                                    (double)viewers[WITH].stats.triangles / (double)viewers[WITHOUT].stats.triangles);
    f->worst_pixels_share = fmax(f->worst_pixels_share, share_that_differs(viewers));
    return true;
}

// The first frame at a place is what `vast shot` draws, with all its shadow maps. The next keeps the far ones.
static bool try_views(viewer *viewers, vast_error *error) {
    frames first = {0}, turned = {0};
    for (int view = 0; view < VIEWS; view++) {
        double angle = 2 * M_PI * view / VIEWS;
        for (int way = 0; way < WAYS; way++)
            TRY(walk_stand_at(viewers[way].scene, (vast_dvec3){CIRCLE_M * sin(angle), 0, CIRCLE_M * cos(angle)},
                              error));
        TRY(draw_both(viewers, 3 * angle, &first, error) && draw_both(viewers, 3 * angle + TURN, &turned, error));
    }
    report("plants_without", first.plants[WITHOUT]);
    report("plants", first.plants[WITH]);
    report("triangles_without", first.triangles[WITHOUT]);
    report("triangles", first.triangles[WITH]);
    report_at_most("triangles_share", first.triangles[WITH] / first.triangles[WITHOUT], 1.0 / 3);
    report("worst_triangles_share", first.worst_triangles_share);
    report_at_most("worst_pixels_share", first.worst_pixels_share, 0.005);
    report("turn_triangles_share", turned.triangles[WITH] / turned.triangles[WITHOUT]);
    report_at_most("turn_worst_pixels_share", turned.worst_pixels_share, 0.0005);
    report("frame_without_ms", turned.seconds[WITHOUT] * 1e3);
    report("frame_ms", turned.seconds[WITH] * 1e3);
    return true;
}

static bool try_world(const char *folder, vast_error *error) {
    viewer viewers[WAYS] = {0};
    bool ok = true;
    for (int way = 0; ok && way < WAYS; way++) {
        const scene_options options = {.target = folder,
                                       .shift_at_m = NAN,
                                       .threads = 2,
                                       .quality = QUALITY_MEDIUM,
                                       .picture = true,
                                       .settings = {[LAND_SETTING_GPU_CULL] = way == WITH ? NULL : "off"}};
        ok = start_target(&viewers[way], &options, error);
    }
    ok = ok && try_views(viewers, error);
    for (int way = 0; way < WAYS; way++)
        viewer_stop(&viewers[way]);
    return ok;
}

static bool try_in_scratch_folder(const char *data, vast_error *error) {
    path scratch = path_format("%s/vast-bench-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/var/tmp");
    if (!mkdtemp(scratch.text))
        return fail_on_file(error, scratch.text);
    path folder = path_format("%s/forest", scratch.text);
    bool ok = make_world(data, folder.text, error) && try_world(folder.text, error);
    folder_remove(scratch.text);
    return ok;
}

bool bench_gpu_cull(vast_error *error) {
    const char *data = getenv("VAST_TEST_DATA");
    if (!data) {
        report_text("skipped", "VAST_TEST_DATA is not set");
        return true;
    }
    headless *context;
    TRY(offscreen_open(&context, error));
    report_text("renderer", gpu_renderer());
    bool ok = gpu_fast_paths_in_use().compute ? try_in_scratch_folder(data, error)
                                              : fail(error, "%s has no compute shaders", gpu_renderer());
    offscreen_close(context);
    return ok;
}
