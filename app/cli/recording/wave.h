// Stereo sound as a 16-bit .wav. Whoever closes the file learns of writes that failed.
#ifndef APP_CLI_RECORDING_WAVE_H
#define APP_CLI_RECORDING_WAVE_H

#include <stdint.h>
#include <stdio.h>

// The format counts its bytes in 32 bits.
#define WAVE_MOST_PAIRS ((UINT32_MAX - 44) / 4)

void wave_start(FILE *file, uint32_t samples_a_second, uint32_t pair_count);
// Samples are from −1 to 1.
void wave_add(FILE *file, const float *samples, size_t pair_count);

#endif
