// A land's update against release 1.0.0's, for 1,000 observers and for one. both/observers.c has the scenes.
#include "support/bench.h"
#include "support/release.h"

#include <stdio.h>

enum { ROUNDS = 3, STILL_TIMES_AS_FAST = 20 };

static const char *const scenes[] = {
    "still",           "shuffled",    "one_replaced",      "few_driving",  "all_driving", "all_flying",
    "all_teleporting", "short_still", "short_few_driving", "lone_driving", "lone_flying", "lone_teleporting"};
static const char *const counts[] = {"cells_on_foot", "cells_at_4_km", "cells_at_400_km"};
enum { SCENES = sizeof scenes / sizeof *scenes, COUNTS = sizeof counts / sizeof *counts };

bool bench_observers(vast_error *error) {
    char keys[SCENES][64], key[64];
    raced_figure figures[SCENES + COUNTS];
    for (size_t i = 0; i < SCENES; i++) {
        snprintf(keys[i], sizeof keys[i], "%s_us", scenes[i]);
        figures[i].key = keys[i];
    }
    for (size_t i = 0; i < COUNTS; i++)
        figures[SCENES + i].key = counts[i];
    TRY(release_race(BOTH("observers"), NULL, ROUNDS, figures, SCENES + COUNTS, error));
    for (size_t i = 0; i < SCENES; i++) {
        report(keys[i], figures[i].now);
        snprintf(key, sizeof key, "%s_speedup", scenes[i]);
        if (i == 0)
            report_at_least(key, figures[i].then / figures[i].now, STILL_TIMES_AS_FAST);
        else
            report(key, figures[i].then / figures[i].now);
    }
    report("release_cells", figures[SCENES].then);
    for (size_t i = 0; i < COUNTS; i++)
        report(counts[i], figures[SCENES + i].now);
    return true;
}
