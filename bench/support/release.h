// The last release, as a peer for today's code.
#ifndef BENCH_RELEASE_H
#define BENCH_RELEASE_H

#include "base/error.h"

#include <jansson.h>

// Runs any program, and gives the JSON that it printed, or NULL.
json_t *printed_by(const char *const *arguments);

// Builds its benchmarks, unless that has been done.
bool release_build(vast_error *error);
// Runs a benchmark in a process of its own, the release's or today's, and gives one of its figures.
bool release_measure(bool of_release, const char *benchmark, const char *figure, double *out, vast_error *error);

// ---- Programs that use the released API alone, and print one JSON object of numbers

#define BOTH(name) VAST_SOURCE_DIR "/bench/both/" name ".c"

typedef struct raced_figure {
    const char *key;
    double then, now;
} raced_figure;

// Compiles a program against both libraries.
bool release_build_program(const char *source, vast_error *error);
// Runs one of those two, and sets each figure's `then` or `now`. `argument` may be NULL.
bool release_run_program(bool of_release, const char *source, const char *argument, raced_figure *figures, size_t count,
                         vast_error *error);
// Builds it, runs the two in turns, and gives each figure's medians.
bool release_race(const char *source, const char *argument, size_t rounds, raced_figure *figures, size_t count,
                  vast_error *error);

#endif
