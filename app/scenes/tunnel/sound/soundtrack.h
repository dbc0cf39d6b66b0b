// All the sound of a ride. One thread cues it and another plays it, with no lock between them.
#ifndef APP_SCENES_TUNNEL_SOUND_SOUNDTRACK_H
#define APP_SCENES_TUNNEL_SOUND_SOUNDTRACK_H

#include <stddef.h>
#include <stdint.h>

enum { SOUNDTRACK_KEYS = 15 };

typedef struct soundtrack soundtrack;

typedef struct sound_cues {
    double time_s; // The first sample played is at this time. From then on the sound counts its own samples.
    float speed_m_s;
    float throttle, enclosure; // From 0 to 1.
    uint32_t gates;            // How many have been passed.
} sound_cues;

// Give it back with `free`.
soundtrack *soundtrack_create(uint64_t seed);
void soundtrack_cue(soundtrack *s, const sound_cues *cues);
// A bit for each key of the synthesizer, upwards from the lowest. A key that is struck sounds, however brief the tap.
void soundtrack_press(soundtrack *s, uint32_t held, uint32_t struck);
// Writes the next stereo pairs, each side between −1 and 1. It takes no lock and allocates nothing.
void soundtrack_play(soundtrack *s, float *samples, size_t pair_count);

#endif
