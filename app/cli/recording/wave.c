#include "cli/recording/wave.h"
#include "base/number.h"

enum { PCM = 1, CHANNELS = 2, SAMPLE_BYTES = 2, PAIR_BYTES = CHANNELS * SAMPLE_BYTES, FORMAT_BYTES = 16 };

static void put(FILE *file, uint32_t value, int size) {
    for (int i = 0; i < size; i++)
        putc_unlocked((int)(value >> 8 * i & 0xff), file);
}

void wave_start(FILE *file, uint32_t samples_a_second, uint32_t pair_count) {
    fputs("RIFF", file);
    put(file, 20 + FORMAT_BYTES + pair_count * PAIR_BYTES, 4);
    fputs("WAVEfmt ", file);
    put(file, FORMAT_BYTES, 4);
    put(file, PCM, 2);
    put(file, CHANNELS, 2);
    put(file, samples_a_second, 4);
    put(file, samples_a_second * PAIR_BYTES, 4);
    put(file, PAIR_BYTES, 2);
    put(file, 8 * SAMPLE_BYTES, 2);
    fputs("data", file);
    put(file, pair_count * PAIR_BYTES, 4);
}

void wave_add(FILE *file, const float *samples, size_t pair_count) {
    for (size_t i = 0; i < CHANNELS * pair_count; i++)
        put(file, (uint32_t)lrint(clamp(samples[i], -1, 1) * INT16_MAX), SAMPLE_BYTES);
}
