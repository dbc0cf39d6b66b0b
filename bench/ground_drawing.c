// What ground materials add to the viewer's frame, and to the loading before it.
#include "cli/commands.h"
#include "cli/start_target.h"
#include "support/bench.h"
#include "viewer/land/land_scene.h"
#include "viewer/offscreen.h"

#include <time.h>

enum { WIDTH = 640, HEIGHT = 360, FRAMES = 15 };
enum { WITH, WITHOUT, WAYS };

// In Crawford Notch.
static const struct {
    const char *name, *from, *towards;
} views[] = {{"air", "-71.415,44.228,220", "-71.409,44.215,0"},
             {"road", "-71.4098,44.2205,1.7", "-71.4095,44.2195,1"},
             {"slope", "-71.3975,44.2,10", "-71.394,44.2,0"}};

#define RUN(...)                                                                                                       \
    (commands_dispatch((char **)(const char *[]){__VA_ARGS__, NULL}) == 0 || fail(error, "a command failed"))

static bool add_materials(const char *data, const char *folder, vast_error *error) {
    const char *const materials[][4] = {{"turf", "ambientcg-ground037"},
                                        {"heath", "polyhaven-sparse_grass", "--altitude", "1350,3000"},
                                        {"rock", "polyhaven-cliff_side", "--slope", "33,90"},
                                        {"dirt", "polyhaven-coast_sand_02", "--painted"}};
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        const path texture = path_format("%s/ground/%s.jpg", data, materials[i][1]);
        TRY(RUN("material", folder, materials[i][0], "--texture", texture.text, materials[i][2], materials[i][3]));
    }
    return true;
}

static bool make_world(const char *data, const char *folder, int way, vast_error *error) {
    const path terrain = path_format("%s/terrain/N44W072.hgt", data), pack = path_format("%s.vast", folder);
    return RUN("import", "terrain", terrain.text, folder) &&
           RUN("scatter", folder, "--species", "spruce", "--per-hectare", "220", "--max-slope", "33") &&
           (way == WITHOUT || add_materials(data, folder, error)) &&
           RUN("shape", folder, "--path", "-71.411,44.232,-71.4098,44.2205,-71.407,44.212", "--width", "8", "--grade",
               "--clear", "--falloff", "6", way == WITH ? "--material" : NULL, "dirt") &&
           RUN("bake", folder, "-o", pack.text);
}

// Of all threads, since a software renderer has its own.
static double cpu_ms(void) {
    return 1e3 * (double)clock() / CLOCKS_PER_SEC;
}

static bool time_view(viewer *viewers, const path *folders, size_t view, vast_error *error) {
    double load_ms[WAYS], frames_ms[WAYS][FRAMES], frame_ms[WAYS];
    path packs[WAYS];
    for (int way = 0; way < WAYS; way++) {
        packs[way] = path_format("%s.vast", folders[way].text);
        const scene_options options = {
            .target = packs[way].text,
            .shift_at_m = NAN,
            .threads = 2,
            .quality = QUALITY_LOW,
            .picture = true,
            .settings = {[LAND_SETTING_FROM] = views[view].from, [LAND_SETTING_TOWARDS] = views[view].towards}};
        TRY(start_target(&viewers[way], &options, error));
        const double start_ms = cpu_ms();
        TRY(viewer_frame(&viewers[way], 0, NULL, FRAME_WAIT, error));
        load_ms[way] = cpu_ms() - start_ms;
    }
    for (int i = 0; i < FRAMES * WAYS; i++) {
        const double start_ms = cpu_ms();
        TRY(viewer_draw(&viewers[i % WAYS], WIDTH, HEIGHT, false, error));
        gpu_finish();
        frames_ms[i % WAYS][i / WAYS] = cpu_ms() - start_ms;
    }
    for (int way = 0; way < WAYS; way++)
        frame_ms[way] = percentile(frames_ms[way], FRAMES, 0.5);
    report(path_format("%s_frame_without_ms", views[view].name).text, frame_ms[WITHOUT]);
    report(path_format("%s_frame_ratio", views[view].name).text, frame_ms[WITH] / frame_ms[WITHOUT]);
    report(path_format("%s_loading_without_ms", views[view].name).text, load_ms[WITHOUT]);
    report(path_format("%s_loading_ratio", views[view].name).text, load_ms[WITH] / load_ms[WITHOUT]);
    return true;
}

static bool try_in(const char *scratch, const char *data, vast_error *error) {
    const path folders[WAYS] = {path_format("%s/with", scratch), path_format("%s/without", scratch)};
    bool ok =
        make_world(data, folders[WITH].text, WITH, error) && make_world(data, folders[WITHOUT].text, WITHOUT, error);
    for (size_t view = 0; ok && view < COUNT_OF(views); view++) {
        viewer viewers[WAYS] = {0};
        ok = time_view(viewers, folders, view, error);
        for (int way = 0; way < WAYS; way++)
            viewer_stop(&viewers[way]);
    }
    return ok;
}

bool bench_ground_drawing(vast_error *error) {
    const char *data = getenv("VAST_TEST_DATA");
    if (!data) {
        report_text("skipped", "VAST_TEST_DATA is not set");
        return true;
    }
    path scratch = path_format("%s/vast-bench-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/var/tmp");
    headless *context;
    TRY(offscreen_open(&context, error));
    report_text("renderer", gpu_renderer());
    const bool is_made = mkdtemp(scratch.text),
               ok = is_made ? try_in(scratch.text, data, error) : fail_on_file(error, scratch.text);
    if (is_made)
        folder_remove(scratch.text);
    offscreen_close(context);
    return ok;
}
