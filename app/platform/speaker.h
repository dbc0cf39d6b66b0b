// The sound device.
#ifndef APP_PLATFORM_SPEAKER_H
#define APP_PLATFORM_SPEAKER_H

#include "base/error.h"

enum { SAMPLES_A_SECOND = 48000 };

typedef struct speaker speaker;
// Writes the next stereo pairs, on the device's own thread.
typedef void sound_source(void *user, float *samples, size_t pair_count);

// Starts playing. NULL on failure.
speaker *speaker_open(int samples_a_second, sound_source *source, void *user, vast_error *error);
// The source is not called once this returns. Accepts NULL.
void speaker_close(speaker *s);

#endif
