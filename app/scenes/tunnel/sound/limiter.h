// Turns the sound down just before it would be too loud. Bending the peaks instead would be heard as distortion.
#ifndef APP_SCENES_TUNNEL_SOUND_LIMITER_H
#define APP_SCENES_TUNNEL_SOUND_LIMITER_H

#include "scenes/tunnel/sound/signal.h"

// All zero is a new one, which fades the sound in.
typedef struct limiter {
    sound_block waiting;
    float waiting_peak, gain;
} limiter;

// Takes a block, and puts the one before in its place, with no sample past ±0.9.
void limiter_pass(limiter *l, sound_block *block);

#endif
