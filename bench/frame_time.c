// Every scene's frames at 640x360 and low quality, in bursts along two minutes of its autopilot.
#include "platform/threads.h"
#include "scenes/forest/forest.h"
#include "scenes/list.h"
#include "support/bench.h"
#include "support/meter.h"
#include "viewer/offscreen.h"
#include "viewer/viewer.h"

// The frames before a burst compile its shaders and fill its caches, as playing up to it would have.
enum { BURSTS = 16, SETTLING = 3, BURST = 16, FRAMES = BURSTS * BURST, FPS = 15, WIDTH = 640, HEIGHT = 360 };
enum { TICK, PLACE, SUBMIT, FINISH, WHOLE, LIBRARY, STAGES };
#define BURSTS_APART_S 7.8

static const char *const stage_names[] = {"tick", "place_and_stream", "submit", "finish"};

enum { MOST_FUNCTIONS = 512 };

typedef struct times {
    double seconds[STAGES][FRAMES];
    double function_s[MOST_FUNCTIONS][FRAMES];
} times;

static const scene_kind *timed;
static double tick_s;

static bool timed_tick(void *self, const controls *input, vast_error *error) {
    double start_s = wall_seconds();
    bool ok = timed->tick(self, input, error);
    tick_s += wall_seconds() - start_s;
    return ok;
}

static bool time_frame(viewer *v, double stages[STAGES], vast_error *error) {
    tick_s = 0;
    meter_start();
    double start_s = wall_seconds();
    TRY(viewer_frame(v, v->time_s + 1.0 / FPS, NULL, FRAME_LIVE, error));
    double placed_s = wall_seconds();
    TRY(viewer_draw(v, WIDTH, HEIGHT, true, error));
    double submitted_s = wall_seconds();
    gpu_finish();
    const double all[STAGES] = {tick_s,
                                placed_s - start_s - tick_s,
                                submitted_s - placed_s,
                                wall_seconds() - submitted_s,
                                wall_seconds() - start_s,
                                meter_stop()};
    memcpy(stages, all, sizeof all);
    return true;
}

static bool time_bursts(viewer *v, times *t, vast_error *error) {
    for (int burst = 0; burst < BURSTS; burst++) {
        TRY(viewer_run_until(v, burst * BURSTS_APART_S, FPS, FRAME_SKIP, error));
        for (int index = -SETTLING; index < BURST; index++) {
            double stages[STAGES];
            TRY(time_frame(v, stages, error));
            for (int stage = 0; index >= 0 && stage < STAGES; stage++)
                t->seconds[stage][burst * BURST + index] = stages[stage];
            for (int i = 0; index >= 0 && i < MOST_FUNCTIONS && meter_entries[i]; i++)
                t->function_s[i][burst * BURST + index] = meter_entries[i]->spent_s;
        }
    }
    return true;
}

static const char *key_of(const char *scene, const char *figure, const char *unit) {
    static char key[80];
    snprintf(key, sizeof key, "%s_%s_%s", scene, figure, unit);
    return key;
}

// Those that take a twentieth of the library's millisecond.
static void report_costly_functions(const char *name, times *t) {
    for (int i = 0; i < MOST_FUNCTIONS && meter_entries[i]; i++) {
        double p99_ms = percentile(t->function_s[i], FRAMES, 0.99) * 1e3;
        if (p99_ms > 0.05)
            report(key_of(name, meter_entries[i]->name, "p99_ms"), p99_ms);
    }
}

static void report_scene(const char *name, times *t) {
    double total_s = 0, slowest_s = 0, slowest_at_s = 0;
    for (int burst = 0; burst < BURSTS; burst++) {
        double burst_s = 0;
        for (int index = 0; index < BURST; index++)
            burst_s += t->seconds[WHOLE][burst * BURST + index];
        total_s += burst_s;
        slowest_at_s = burst_s > slowest_s ? burst * BURSTS_APART_S : slowest_at_s;
        slowest_s = fmax(slowest_s, burst_s);
    }
    for (int stage = 0; stage < WHOLE; stage++)
        report(key_of(name, stage_names[stage], "ms"), percentile(t->seconds[stage], FRAMES, 0.5) * 1e3);
    report(key_of(name, "library", "ms"), percentile(t->seconds[LIBRARY], FRAMES, 0.5) * 1e3);
    report_at_most(key_of(name, "library_p99", "ms"), percentile(t->seconds[LIBRARY], FRAMES, 0.99) * 1e3, 1);
    report_costly_functions(name, t);
    report_at_least(key_of(name, "mean", "fps"), FRAMES / total_s, FPS);
    report(key_of(name, "slowest_burst", "fps"), BURST / slowest_s);
    report(key_of(name, "slowest_burst_at", "s"), slowest_at_s);
}

// The forest that the last release has, with no village or road.
static bool open_released_forest(landscape *l, const scene_options *options, vast_error *error) {
    TRY(forest_open(l, options, error));
    l->ground.shape_count = l->ground.material_count = 0;
    l->species.count = TREE_COUNT;
    l->placed_in = NULL;
    return true;
}

static bool create_released_forest(const scene_options *options, void **self, vast_error *error) {
    return land_scene_create(options, open_released_forest, &forest_extras, self, error);
}

static bool time_scene(const scene_kind *kind, vast_error *error) {
    static times t;
    scene_options options = {
        .target = kind->name, .shift_at_m = NAN, .threads = 2, .quality = QUALITY_LOW, .picture = true};
    scene_kind watched = *(timed = kind);
    watched.tick = timed_tick;
    viewer v;
    if (getenv("VAST_BENCH_AS_RELEASED") && strcmp(kind->name, "forest") == 0)
        watched.create = create_released_forest;
    bool ok = viewer_start(&v, &watched, &options, error);
    ok = ok && time_bursts(&v, &t, error);
    viewer_stop(&v);
    if (ok)
        report_scene(kind->name, &t);
    return ok;
}

bool bench_frame_time(vast_error *error) {
    const char *only = getenv("VAST_BENCH_SCENE");
    headless *context;
    TRY(offscreen_open(&context, error));
    report_text("renderer", gpu_renderer());
    bool ok = true;
    for (const scene_kind *const *kind = scene_kinds; ok && *kind; kind++)
        ok = (only && strcmp(only, (*kind)->name) != 0) || time_scene(*kind, error);
    offscreen_close(context);
    return ok;
}
