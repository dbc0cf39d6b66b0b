// A polyphonic synthesizer.
#ifndef APP_SCENES_TUNNEL_SOUND_SYNTH_H
#define APP_SCENES_TUNNEL_SOUND_SYNTH_H

#include "scenes/tunnel/sound/signal.h"

// The music and every key together need fewer, so no note is ever cut short to make room.
enum { SYNTH_VOICES = 48 };

typedef enum instrument {
    INSTRUMENT_PAD,
    INSTRUMENT_BASS,
    INSTRUMENT_BELL,
    INSTRUMENT_KEYS,
    INSTRUMENT_COUNT
} instrument;

typedef struct note {
    instrument instrument;
    int pitch; // In semitones, as in MIDI: 69 is 440 Hz.
    float loudness;
    float pan; // From −1, left, to 1.
} note;

typedef struct voice {
    note note;
    oscillator sides[2];
    float envelope, target, fall; // The envelope jumps up when struck, and falls to its target.
    float level;                  // It follows the envelope, so nothing that is heard jumps.
} voice;

typedef struct synth {
    wavetable waves[INSTRUMENT_COUNT];
    voice voices[SYNTH_VOICES];
} synth;

void synth_start(synth *s);
// A note that still sounds is struck again. With no voice free, it is not played.
void synth_strike(synth *s, note played);
void synth_release(synth *s, instrument which, int pitch);
void synth_release_all(synth *s, instrument which);
// Adds its next block to `out`.
void synth_play(synth *s, sound_block *out);

#endif
