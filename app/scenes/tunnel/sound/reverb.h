// A room: eight delays that feed each other, after Jot and Chaigne, "Digital delay networks", 1991.
#ifndef APP_SCENES_TUNNEL_SOUND_REVERB_H
#define APP_SCENES_TUNNEL_SOUND_REVERB_H

#include "scenes/tunnel/sound/signal.h"

enum { REVERB_LINES = 8, REVERB_LINE_SIZE = 8192 };

// All zero is a silent one.
typedef struct reverb {
    float lines[REVERB_LINE_SIZE][REVERB_LINES];
    float muffled[REVERB_LINES];
    uint32_t place;
} reverb;

// Adds the echoes of `in` to `out`. They fall by 60 dB in `decay_s`, which may change from block to block.
void reverb_play(reverb *r, const sound_block *in, float decay_s, sound_block *out);

#endif
