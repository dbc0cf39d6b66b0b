// The last release's benchmarks, as peers for today's.
#ifndef BENCH_RELEASE_H
#define BENCH_RELEASE_H

#include "base/error.h"

// Builds them, unless that has been done.
bool release_build(vast_error *error);
// Runs a benchmark in a process of its own, the release's or today's, and gives one of its figures.
bool release_measure(bool of_release, const char *benchmark, const char *figure, double *out, vast_error *error);

#endif
