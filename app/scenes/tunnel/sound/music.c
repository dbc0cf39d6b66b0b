#include "scenes/tunnel/sound/music.h"
#include "base/error.h"
#include "base/number.h"

enum { OCTAVE = 12, MOTIF_STEPS = 16, BAR_STEPS = 32, PHRASE_BARS = 4, MOVEMENT_BARS = 24 };
// The lowest pitch of each part.
enum { BASS_FLOOR = 36, PAD_FLOOR = 55, BELL_FLOOR = 67, KEYS_FLOOR = 57 };

typedef enum choice { CHOICE_KEY, CHOICE_CHORDS, CHOICE_REST, CHOICE_TONE, CHOICE_PAN, CHOICE_STRAY } choice;

// From 0 up to 1.
static double luck(uint64_t seed, choice what, uint64_t when) {
    const uint64_t words[] = {what, when};
    return (double)(vast_hash(seed, words, sizeof words) >> 11) * 0x1p-53;
}

// Semitones above A.
static int key_at(uint64_t seed, uint64_t step) {
    static const int related_keys[] = {0, 5, 7, 3, 10};
    const size_t count = COUNT_OF(related_keys);
    return related_keys[(size_t)(luck(seed, CHOICE_KEY, step / BAR_STEPS / MOVEMENT_BARS) * (double)count)];
}

// The chord is a stack of thirds in the natural minor scale: tone 0 is its root, and tone 4 its ninth.
static int chord_pitch(uint64_t seed, uint64_t step, int tone, int lowest) {
    static const int minor[] = {0, 2, 3, 5, 7, 8, 10};
    static const int progressions[][PHRASE_BARS] = {{0, 5, 2, 6}, {0, 3, 5, 6}, {5, 6, 0, 0}, {0, 6, 5, 3},
                                                    {3, 0, 5, 2}, {5, 2, 3, 0}, {0, 2, 3, 5}};
    const size_t count = COUNT_OF(progressions);
    uint64_t bar = step / BAR_STEPS;
    int root = progressions[(size_t)(luck(seed, CHOICE_CHORDS, bar / PHRASE_BARS) * (double)count)][bar % PHRASE_BARS];
    int pitch = 10 * OCTAVE - 3 + key_at(seed, step) + minor[(root + 2 * tone) % 7];
    // Folding every tone into one octave keeps each voice near where it was in the chord before.
    return lowest + (pitch - lowest) % OCTAVE;
}

void music_join(synth *s, uint64_t seed, uint64_t step) {
    synth_strike(s, (note){INSTRUMENT_BASS, chord_pitch(seed, step, 0, BASS_FLOOR), 0.1f, 0});
    for (int tone = 0; tone < 4; tone++) {
        // The seventh goes an octave up, away from the root beside it.
        int pitch = chord_pitch(seed, step, tone, tone == 3 ? PAD_FLOOR + OCTAVE : PAD_FLOOR);
        synth_strike(s, (note){INSTRUMENT_PAD, pitch, tone == 3 ? 0.035f : 0.06f, tone % 2 ? 0.4f : -0.4f});
    }
}

// A motif repeats through a phrase, and now and then strays. How many of its notes sound swells and ebbs over minutes.
static void play_bell(synth *s, uint64_t seed, uint64_t step) {
    uint64_t phrase = step / BAR_STEPS / PHRASE_BARS;
    uint64_t place = luck(seed, CHOICE_STRAY, step) < 0.12 ? ~step : phrase * MOTIF_STEPS + step % MOTIF_STEPS;
    double density = clamp(0.5 + 0.45 * noise_at(seed, (double)step / 300, 0.5, 0).value, 0.25, 0.8);
    if (luck(seed, CHOICE_REST, place) > density * (step % 2 ? 0.7 : 1.3))
        return;
    int tone = (int)(luck(seed, CHOICE_TONE, place) * 8);
    int pitch = chord_pitch(seed, step, tone % 5, BELL_FLOOR + OCTAVE * (tone / 5));
    synth_strike(
        s, (note){INSTRUMENT_BELL, pitch, step % 4 ? 0.06f : 0.09f, (float)luck(seed, CHOICE_PAN, step) * 1.4f - 0.7f});
}

void music_step(synth *s, uint64_t seed, uint64_t step) {
    if (step % BAR_STEPS == 0) {
        synth_release_all(s, INSTRUMENT_PAD);
        synth_release_all(s, INSTRUMENT_BASS);
        music_join(s, seed, step);
    }
    play_bell(s, seed, step);
}

int music_scale_pitch(uint64_t seed, uint64_t step, int degree) {
    static const int pentatonic[] = {0, 3, 5, 7, 10};
    return KEYS_FLOOR + key_at(seed, step) + pentatonic[degree % 5] + OCTAVE * (degree / 5);
}
