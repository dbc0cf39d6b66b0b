// Each scene's frame time over the last release's, from `frame-time` run in turns.
#include "scenes/list.h"
#include "support/bench.h"
#include "support/release.h"

enum { ROUNDS = 3 };

static bool race_scene(const char *name, vast_error *error) {
    char figure[64];
    double ratios[ROUNDS];
    snprintf(figure, sizeof figure, "%s_mean_fps", name);
    setenv("VAST_BENCH_SCENE", name, 1);
    setenv("VAST_BENCH_AS_RELEASED", "1", 1);
    for (int i = 0; i < ROUNDS; i++) {
        double then, now;
        TRY(release_measure(true, "frame-time", figure, &then, error) &&
            release_measure(false, "frame-time", figure, &now, error));
        ratios[i] = then / now;
    }
    snprintf(figure, sizeof figure, "%s_time_over_release", name);
    report_at_most(figure, percentile(ratios, ROUNDS, 0.5), 1.1);
    return true;
}

bool bench_scenes(vast_error *error) {
    const char *only = getenv("VAST_BENCH_SCENE");
    TRY(release_build(error));
    bool ok = !only || race_scene(only, error);
    for (const scene_kind *const *kind = scene_kinds; !only && ok && *kind; kind++)
        ok = race_scene((*kind)->name, error);
    if (!only)
        unsetenv("VAST_BENCH_SCENE");
    unsetenv("VAST_BENCH_AS_RELEASED");
    return ok;
}
