// Timing. Methods take turns within one process, so that whatever else the machine does falls on all alike.
#include "platform/threads.h"
#include "support/bench.h"

enum { LARGER_THAN_ANY_CACHE = 256 << 20, CACHE_LINE = 64 };

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double percentile(double *samples, size_t count, double share) {
    qsort(samples, count, sizeof *samples, compare_doubles);
    return samples[(size_t)(share * (double)(count - 1) + 0.5)];
}

static double time_calls(const method *m, size_t first, size_t calls) {
    double start = wall_seconds();
    for (size_t call = first; call < first + calls; call++)
        m->run(m->user, call);
    return (wall_seconds() - start) / (double)calls;
}

static void race(method *methods, size_t count, size_t rounds, size_t calls, volatile char *flood) {
    double *samples = allocate(count * rounds, sizeof *samples);
    for (size_t round = 0; round < rounds; round++)
        for (size_t i = 0; i < count; i++) {
            for (size_t at = 0; flood && at < LARGER_THAN_ANY_CACHE; at += CACHE_LINE)
                flood[at]++;
            if (!flood)
                time_calls(&methods[i], 0, calls);
            samples[i * rounds + round] = time_calls(&methods[i], flood ? round : 0, calls);
        }
    for (size_t i = 0; i < count; i++)
        methods[i].seconds = percentile(samples + i * rounds, rounds, 0.5);
    free(samples);
}

void race_warm(method *methods, size_t count, size_t rounds, size_t calls) {
    race(methods, count, rounds, calls, NULL);
}

void race_cold(method *methods, size_t count, size_t rounds) {
    char *flood = allocate(LARGER_THAN_ANY_CACHE, 1);
    race(methods, count, rounds, 1, flood);
    free(flood);
}
