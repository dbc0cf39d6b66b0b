#include "scenes/tunnel/sound/signal.h"

#include <math.h>

void wavetable_fill(wavetable *table, const float *harmonics, size_t count) {
    float peak = 0;
    for (size_t i = 0; i <= WAVE_SIZE; i++) {
        double sum = 0;
        for (size_t h = 0; h < count; h++)
            sum += harmonics[h] * sin(2 * M_PI * (double)((h + 1) * i % WAVE_SIZE) / WAVE_SIZE);
        table->samples[i] = (float)sum;
        peak = fmaxf(peak, fabsf(table->samples[i]));
    }
    for (size_t i = 0; i <= WAVE_SIZE; i++)
        table->samples[i] /= peak;
}

float easing_over(double seconds) {
    return (float)(1 / (1 + seconds * SAMPLES_A_SECOND));
}
