#include "scenes/tunnel/sound/limiter.h"

#include <math.h>

#define CEILING 0.9f
#define RECOVERY_S 0.15

static float peak_of(const sound_block *block) {
    float peak = 0;
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < BLOCK_PAIRS; i++) {
            float size = fabsf(block->sides[side][i]);
            peak = size > peak ? size : peak;
        }
    return peak;
}

// The gain at each end of a block suits that block, so the straight line between them does too.
void limiter_pass(limiter *l, sound_block *block) {
    sound_block next = *block;
    float peak = peak_of(&next), from = l->gain;
    ease(&l->gain, 1, easing_over(RECOVERY_S) * BLOCK_PAIRS);
    l->gain = fminf(l->gain, CEILING / fmaxf(fmaxf(peak, l->waiting_peak), CEILING));
    float slope = (l->gain - from) / BLOCK_PAIRS;
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < BLOCK_PAIRS; i++)
            block->sides[side][i] = l->waiting.sides[side][i] * (from + slope * (float)i);
    l->waiting = next;
    l->waiting_peak = peak;
}
