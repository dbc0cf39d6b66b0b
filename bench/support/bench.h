// What every benchmark shares. bench/NAME.c defines bench_NAME, and the build lists it.
#ifndef BENCH_H
#define BENCH_H

#include "base/error.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>
#include <vast/vast.h>

// Fails if the methods that it compares disagree. A missed target lets the others run, and sets the exit status.
#define ENTRY(name) bool bench_##name(vast_error *error);
#include "benchmarks.inc"
#undef ENTRY

// A figure of the running benchmark, with or without a target.
void report(const char *key, double value);
void report_at_least(const char *key, double value, double target);
void report_at_most(const char *key, double value, double target);
void report_text(const char *key, const char *text);

// Ends the program if a call that the benchmark takes for granted fails.
void must(vast_result result);

// A host that adds one to a count for each allocation.
vast_host counting_host(size_t *allocations);

typedef struct method {
    void (*run)(void *user, size_t call);
    void *user;
    double seconds; // For one call: the median, once raced.
} method;

// In each round every method takes its turn: `calls` calls to warm the caches, then as many on the clock.
void race_warm(method *methods, size_t count, size_t rounds, size_t calls);
// In each round every method makes one call, numbered as the round, after the caches were emptied.
void race_cold(method *methods, size_t count, size_t rounds);
// Sorts the samples, and gives the one that this share of them lies below.
double percentile(double *samples, size_t count, double share);

#endif
