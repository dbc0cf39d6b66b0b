// Ambient music with no end. What is played at each step follows from the seed and the step's number alone.
#ifndef APP_SCENES_TUNNEL_SOUND_MUSIC_H
#define APP_SCENES_TUNNEL_SOUND_MUSIC_H

#include "scenes/tunnel/sound/synth.h"

enum { MUSIC_STEP_SAMPLES = SAMPLES_A_SECOND / 4 };

// Strikes the chord that is held at this step, for joining in the middle of a bar.
void music_join(synth *s, uint64_t seed, uint64_t step);
void music_step(synth *s, uint64_t seed, uint64_t step);
// The notes of a pentatonic scale, from 0 upwards, which suit every chord of the key that the music is in.
int music_scale_pitch(uint64_t seed, uint64_t step, int degree);

#endif
