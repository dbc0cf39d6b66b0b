// Small arithmetic, seeded randomness and noise. None of it calls the C library's trig, so it repeats everywhere.
#ifndef APP_BASE_NUMBER_H
#define APP_BASE_NUMBER_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

static inline double clamp(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}
static inline double mix(double from, double to, double share) {
    return from + (to - from) * share;
}

static inline double smoothstep(double from, double to, double value) {
    double share = clamp((value - from) / (to - from), 0, 1);
    return share * share * (3 - 2 * share);
}

// For `qsort` and `bsearch`, of anything that starts with a uint64_t.
int compare_words(const void *a, const void *b);

// The next number of the sequence that `state` is at.
double random_range(uint64_t *state, double low, double high);

// Gradient noise from about −1 to 1, and its slope.
typedef struct noise {
    double value, dx, dy;
} noise;
// It repeats every `period` whole units, a power of two. With zero it never does.
noise noise_at(uint64_t seed, double x, double y, uint64_t period);

// The whole of `text` as one finite decimal number.
bool number_parse(const char *text, double *out);
// The shortest of 15 to 17 digits that reads back as `value`.
typedef struct number_text {
    char text[32];
} number_text;
number_text number_format(double value);

#endif
