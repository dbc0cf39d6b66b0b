// What all the sound shares: blocks, oscillators and filters. Nothing in sound/ locks, or allocates once it is made.
#ifndef APP_SCENES_TUNNEL_SOUND_SIGNAL_H
#define APP_SCENES_TUNNEL_SOUND_SIGNAL_H

#include "platform/speaker.h"

#include <stddef.h>
#include <stdint.h>

enum { BLOCK_PAIRS = 80, WAVE_BITS = 10, WAVE_SIZE = 1 << WAVE_BITS };

typedef struct sound_block {
    float sides[2][BLOCK_PAIRS]; // Left and right.
} sound_block;

// One cycle, and its first sample again.
typedef struct wavetable {
    float samples[WAVE_SIZE + 1];
} wavetable;

// A whole turn is 2^32, so the phase wraps exactly and the pitch is as true after a year as at the start.
typedef struct oscillator {
    uint32_t phase, step;
} oscillator;

typedef struct band_filter {
    float low, band;
} band_filter;

// From the strengths of the harmonics, the first being the fundamental. Its peak is 1.
void wavetable_fill(wavetable *table, const float *harmonics, size_t count);
// The share of the way to its target that a value moves each sample, to get most of the way there in `seconds`.
float easing_over(double seconds);

static inline uint32_t oscillator_step(double hertz) {
    return (uint32_t)(hertz * (0x1p32 / SAMPLES_A_SECOND) + 0.5);
}

static inline float oscillator_next(oscillator *o, const wavetable *table) {
    const float *pair = &table->samples[o->phase >> (32 - WAVE_BITS)];
    float between = (float)(o->phase << WAVE_BITS >> 8) * 0x1p-24f;
    o->phase += o->step;
    return pair[0] + (pair[1] - pair[0]) * between;
}

static inline float ease(float *value, float target, float easing) {
    return *value += (target - *value) * easing;
}

// From −1 to 1.
static inline float white_noise(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (float)(*state >> 40) * 0x1p-23f - 1;
}

// Chamberlin's state variable filter, for up to a few kHz. Afterwards `low` and `band` hold its outputs.
static inline void band_filter_take(band_filter *f, float sample, float hertz, float damping) {
    float tuning = hertz * (6.2831853f / SAMPLES_A_SECOND);
    f->low += tuning * f->band;
    f->band += tuning * (sample - f->low - damping * f->band);
}

#endif
