#include "scenes/tunnel/sound/synth.h"

#include <math.h>
#include <stdbool.h>

// Below the last bit of 16.
#define SILENT 2e-5f

enum { HARMONICS = 8, A4 = 69 };

static const struct timbre {
    double attack_s, decay_s, release_s;
    float sustain;
    double beat_hz; // How far the two sides are tuned apart, which makes the note wide.
    float harmonics[HARMONICS];
} timbres[INSTRUMENT_COUNT] = {
    [INSTRUMENT_PAD] = {1.1, 5, 0.8, 0.7f, 0.5, {1, 0.5f, 0.3f, 0.17f, 0.08f, 0.06f, 0, 0.03f}},
    [INSTRUMENT_BASS] = {0.4, 4, 0.4, 0.7f, 0, {1, 0.35f, 0.1f}},
    [INSTRUMENT_BELL] = {0.004, 0.3, 0.3, 0, 0, {1, 0.12f, 0.2f, 0.07f, 0, 0.03f}},
    [INSTRUMENT_KEYS] = {0.008, 0.6, 0.22, 0.55f, 0.7, {1, 0.55f, 0.36f, 0.22f, 0.14f, 0.09f, 0.04f, 0.03f}},
};

void synth_start(synth *s) {
    *s = (synth){0};
    for (int i = 0; i < INSTRUMENT_COUNT; i++)
        wavetable_fill(&s->waves[i], timbres[i].harmonics, HARMONICS);
}

static bool is_sounding(const voice *v) {
    return v->envelope > SILENT || v->level > SILENT;
}

static voice *find_voice(synth *s, instrument which, int pitch) {
    for (voice *v = s->voices; v < s->voices + SYNTH_VOICES; v++)
        if (is_sounding(v) && v->note.instrument == which && v->note.pitch == pitch)
            return v;
    return NULL;
}

static voice *start_voice(synth *s, note played) {
    double hertz = 440 * exp2((played.pitch - A4) / 12.0), apart = timbres[played.instrument].beat_hz / 2;
    for (voice *v = s->voices; v < s->voices + SYNTH_VOICES; v++)
        if (!is_sounding(v)) {
            // The sides start a little apart, so that their beating never cancels every note at once.
            *v = (voice){
                .note = played,
                .sides = {{0, oscillator_step(hertz - apart)},
                          {apart > 0 ? (uint32_t)played.pitch * 0x9e3779b9u : 0, oscillator_step(hertz + apart)}}};
            return v;
        }
    return NULL;
}

void synth_strike(synth *s, note played) {
    voice *v = find_voice(s, played.instrument, played.pitch);
    if (!v)
        v = start_voice(s, played);
    if (!v)
        return;
    const struct timbre *timbre = &timbres[played.instrument];
    v->envelope = played.loudness;
    v->target = played.loudness * timbre->sustain;
    v->fall = easing_over(timbre->decay_s);
}

static void release(voice *v) {
    v->target = 0;
    v->fall = easing_over(timbres[v->note.instrument].release_s);
}

void synth_release(synth *s, instrument which, int pitch) {
    voice *v = find_voice(s, which, pitch);
    if (v)
        release(v);
}

void synth_release_all(synth *s, instrument which) {
    for (voice *v = s->voices; v < s->voices + SYNTH_VOICES; v++)
        if (v->note.instrument == which)
            release(v);
}

// The envelope moves once a block, and the level runs straight between.
static void play_voice(voice *v, const wavetable *wave, sound_block *out) {
    float from = v->level;
    ease(&v->envelope, v->target, v->fall * BLOCK_PAIRS);
    ease(&v->level, v->envelope, easing_over(timbres[v->note.instrument].attack_s) * BLOCK_PAIRS);
    for (int side = 0; side < 2; side++) {
        float gain = sqrtf(1 + (side ? v->note.pan : -v->note.pan));
        float level = from * gain, slope = (v->level - from) * gain / BLOCK_PAIRS;
        oscillator own = v->sides[side];
        for (int i = 0; i < BLOCK_PAIRS; i++)
            out->sides[side][i] += oscillator_next(&own, wave) * (level + slope * (float)i);
        v->sides[side] = own;
    }
}

void synth_play(synth *s, sound_block *out) {
    for (voice *v = s->voices; v < s->voices + SYNTH_VOICES; v++)
        if (is_sounding(v))
            play_voice(v, &s->waves[v->note.instrument], out);
}
