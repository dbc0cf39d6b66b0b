#include "scenes/tunnel/sound/vehicle.h"
#include "base/error.h"

#include <math.h>

#define IDLE_HZ 14.0f
#define HZ_PER_M_S 0.3f
#define WHINE_PER_CYCLE 17
// The speed at which the wind has its usual loudness.
#define CRUISE_M_S 115.0f

enum { EXHAUST_HARMONICS = 32 };

// A twin fires twice a cycle, at uneven times, which leaves some of the odd harmonics and gives it its growl.
static void fill_exhaust(wavetable *table) {
    const double second_firing = 0.44;
    float harmonics[EXHAUST_HARMONICS];
    for (int h = 1; h <= EXHAUST_HARMONICS; h++)
        harmonics[h - 1] = (float)(cos(M_PI * h * second_firing) / pow(h, 0.8));
    wavetable_fill(table, harmonics, COUNT_OF(harmonics));
}

void vehicle_sound_start(vehicle_sound *v) {
    *v = (vehicle_sound){.gusts = {{0, oscillator_step(0.13)}, {1u << 30, oscillator_step(0.089)}}};
    fill_exhaust(&v->exhaust);
    wavetable_fill(&v->sine, &(float){1}, 1);
}

void vehicle_sound_pass_gate(vehicle_sound *v) {
    v->rush = 1;
}

static float engine_sample(vehicle_sound *v) {
    v->crank.step = oscillator_step(IDLE_HZ + HZ_PER_M_S * v->speed_m_s);
    v->whine.step = WHINE_PER_CYCLE * v->crank.step;
    float pulse = oscillator_next(&v->crank, &v->exhaust);
    band_filter_take(&v->rasp, white_noise(&v->noise), 700, 1.2f);
    band_filter_take(&v->muffler, pulse + 5 * v->rasp.band * pulse * pulse, 260 + 2 * v->speed_m_s + 700 * v->throttle,
                     1);
    return v->muffler.low * (0.075f + 0.06f * v->throttle) +
           oscillator_next(&v->whine, &v->sine) * 0.002f * v->speed_m_s / CRUISE_M_S;
}

static float wind_sample(vehicle_sound *v, int side) {
    float pace = v->speed_m_s / CRUISE_M_S, gust = oscillator_next(&v->gusts[side], &v->sine);
    float hertz = 150 + pace * (420 + 110 * gust + 1100 * v->rush_heard);
    band_filter_take(&v->winds[side], white_noise(&v->noise), hertz, 1.1f);
    band_filter_take(&v->hush[side], v->winds[side].band + 0.6f * v->winds[side].low, 3000, 1.4f);
    return v->hush[side].low * pace * pace * (0.11f + 0.025f * gust + 0.36f * v->rush_heard);
}

void vehicle_sound_play(vehicle_sound *v, float speed_m_s, float throttle, sound_block *engine, sound_block *wind) {
    // Slow enough to hide the steps of a low frame rate.
    const float follow = easing_over(0.08), swell = easing_over(0.2), fade = easing_over(0.3);
    // No eased value may sink into the subnormal numbers, which are slow.
    const float least = 1e-6f;
    for (int i = 0; i < BLOCK_PAIRS; i++) {
        ease(&v->speed_m_s, speed_m_s + least, follow);
        ease(&v->throttle, throttle + least, follow);
        ease(&v->rush_heard, ease(&v->rush, least, fade), swell);
        float motor = engine_sample(v);
        for (int side = 0; side < 2; side++) {
            engine->sides[side][i] = motor;
            wind->sides[side][i] = wind_sample(v, side);
        }
    }
}
