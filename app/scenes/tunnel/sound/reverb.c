#include "scenes/tunnel/sound/reverb.h"

#include <math.h>

// Walls take more of the highs.
#define BRIGHTNESS 0.55f
// It keeps a dying tail out of the subnormal numbers, which are slow.
#define FLOOR 1e-20f

// Primes, so that the echoes never fall together.
static const uint32_t delays[REVERB_LINES] = {1601, 2053, 2591, 3169, 3803, 4457, 5197, 6007};

// Hadamard's matrix, but for its scale of √8.
static void scatter(float *values) {
    for (int span = 1; span < REVERB_LINES; span *= 2)
        for (int base = 0; base < REVERB_LINES; base += 2 * span)
            for (int i = base; i < base + span; i++) {
                float sum = values[i] + values[i + span];
                values[i + span] = values[i] - values[i + span];
                values[i] = sum;
            }
}

void reverb_play(reverb *r, const sound_block *in, float decay_s, sound_block *out) {
    float gains[REVERB_LINES];
    for (int line = 0; line < REVERB_LINES; line++)
        gains[line] = powf(1e-3f, (float)delays[line] / (decay_s * SAMPLES_A_SECOND)) / sqrtf(REVERB_LINES);
    for (int i = 0; i < BLOCK_PAIRS; i++, r->place++) {
        float echoes[REVERB_LINES];
        for (int line = 0; line < REVERB_LINES; line++) {
            float heard = r->lines[(r->place - delays[line]) % REVERB_LINE_SIZE][line];
            echoes[line] = ease(&r->muffled[line], heard, BRIGHTNESS) * gains[line];
            out->sides[line % 2][i] += line & 2 ? -echoes[line] : echoes[line];
        }
        scatter(echoes);
        for (int line = 0; line < REVERB_LINES; line++)
            r->lines[r->place % REVERB_LINE_SIZE][line] = echoes[line] + in->sides[line / 4][i] + FLOOR;
    }
}
