#include "scenes/tunnel/sound/soundtrack.h"
#include "base/memory.h"
#include "base/number.h"
#include "scenes/tunnel/sound/limiter.h"
#include "scenes/tunnel/sound/music.h"
#include "scenes/tunnel/sound/reverb.h"
#include "scenes/tunnel/sound/vehicle.h"

#include <stdatomic.h>

#define OPEN_DECAY_S 1.1
#define CLOSED_DECAY_S 4.2
#define ECHO_FEEDBACK 0.42f

enum { ECHO_PAIRS = 3 * MUSIC_STEP_SAMPLES / 2 };

_Static_assert(ATOMIC_INT_LOCK_FREE == 2 && ATOMIC_LLONG_LOCK_FREE == 2, "cues must cross threads with no lock");
_Static_assert(MUSIC_STEP_SAMPLES % BLOCK_PAIRS == 0, "a step of the music starts with a block");

struct soundtrack {
    // Each cue stands alone, so it does no harm if a block sees some of one tick and some of the next.
    _Atomic double time_s;
    _Atomic float speed_m_s, throttle, enclosure;
    atomic_uint gates, held, struck;

    // The rest belongs to the thread that plays.
    uint64_t seed, sample;
    bool started;
    uint32_t gates_heard;
    int key_pitches[SOUNDTRACK_KEYS]; // Zero: it is up.
    float enclosure_heard;
    synth synth;
    vehicle_sound vehicle;
    reverb reverb;
    limiter limiter;
    float echoes[ECHO_PAIRS][2];
    sound_block block;
    size_t pairs_left; // Of the block.
};

soundtrack *soundtrack_create(uint64_t seed) {
    soundtrack *s = allocate(1, sizeof *s);
    s->seed = seed;
    synth_start(&s->synth);
    vehicle_sound_start(&s->vehicle);
    return s;
}

void soundtrack_cue(soundtrack *s, const sound_cues *cues) {
    atomic_store_explicit(&s->time_s, cues->time_s, memory_order_relaxed);
    atomic_store_explicit(&s->speed_m_s, cues->speed_m_s, memory_order_relaxed);
    atomic_store_explicit(&s->throttle, cues->throttle, memory_order_relaxed);
    atomic_store_explicit(&s->enclosure, cues->enclosure, memory_order_relaxed);
    atomic_store_explicit(&s->gates, cues->gates, memory_order_relaxed);
}

void soundtrack_press(soundtrack *s, uint32_t held, uint32_t struck) {
    s->held = held;
    s->struck |= struck;
}

static void join_in(soundtrack *s) {
    s->started = true;
    s->sample = (uint64_t)(s->time_s * SAMPLES_A_SECOND / BLOCK_PAIRS + 0.5) * BLOCK_PAIRS;
    s->gates_heard = s->gates;
    s->enclosure_heard = s->enclosure;
    s->vehicle.speed_m_s = s->speed_m_s;
    music_join(&s->synth, s->seed, s->sample / MUSIC_STEP_SAMPLES);
}

static void play_keys(soundtrack *s, uint64_t step) {
    uint32_t struck = atomic_exchange(&s->struck, 0), held = s->held;
    for (int key = 0; key < SOUNDTRACK_KEYS; key++) {
        int *pitch = &s->key_pitches[key];
        if (*pitch && (struck | ~held) >> key & 1) {
            synth_release(&s->synth, INSTRUMENT_KEYS, *pitch);
            *pitch = 0;
        }
        if (struck >> key & 1) {
            *pitch = music_scale_pitch(s->seed, step, key);
            synth_strike(&s->synth, (note){INSTRUMENT_KEYS, *pitch, 0.16f, (float)key / SOUNDTRACK_KEYS - 0.5f});
        }
    }
}

// Each repeat comes from the other side, between two steps of the music.
static void add_echoes(soundtrack *s, sound_block *notes) {
    for (size_t i = 0; i < BLOCK_PAIRS; i++) {
        float *echo = s->echoes[(s->sample + i) % ECHO_PAIRS];
        notes->sides[0][i] += echo[1] * ECHO_FEEDBACK;
        notes->sides[1][i] += echo[0] * ECHO_FEEDBACK;
        echo[0] = notes->sides[0][i];
        echo[1] = notes->sides[1][i];
    }
}

static void mix_block(soundtrack *s, const sound_block *notes, const sound_block *engine, const sound_block *wind) {
    const float follow = easing_over(0.15), enclosure = s->enclosure + 1e-6f;
    sound_block room, *out = &s->block;
    for (int i = 0; i < BLOCK_PAIRS; i++) {
        float closed = ease(&s->enclosure_heard, enclosure, follow);
        for (int side = 0; side < 2; side++) {
            float music = notes->sides[side][i], motor = engine->sides[side][i], air = wind->sides[side][i];
            out->sides[side][i] = music + motor + air * (1 - 0.45f * closed);
            room.sides[side][i] = music * (0.22f + 0.2f * closed) + (motor + 0.5f * air) * 0.6f * closed;
        }
    }
    reverb_play(&s->reverb, &room, (float)mix(OPEN_DECAY_S, CLOSED_DECAY_S, s->enclosure_heard), out);
}

static void make_block(soundtrack *s) {
    if (!s->started)
        join_in(s);
    uint64_t step = s->sample / MUSIC_STEP_SAMPLES;
    if (s->sample % MUSIC_STEP_SAMPLES == 0)
        music_step(&s->synth, s->seed, step);
    play_keys(s, step);
    uint32_t gates = s->gates;
    if (gates != s->gates_heard)
        vehicle_sound_pass_gate(&s->vehicle);
    s->gates_heard = gates;

    sound_block notes = {0}, engine, wind;
    synth_play(&s->synth, &notes);
    add_echoes(s, &notes);
    vehicle_sound_play(&s->vehicle, s->speed_m_s, s->throttle, &engine, &wind);
    mix_block(s, &notes, &engine, &wind);
    limiter_pass(&s->limiter, &s->block);
    s->sample += BLOCK_PAIRS;
    s->pairs_left = BLOCK_PAIRS;
}

void soundtrack_play(soundtrack *s, float *samples, size_t pair_count) {
    for (size_t i = 0; i < pair_count; i++, s->pairs_left--) {
        if (!s->pairs_left)
            make_block(s);
        for (size_t side = 0; side < 2; side++)
            samples[2 * i + side] = s->block.sides[side][BLOCK_PAIRS - s->pairs_left];
    }
}
