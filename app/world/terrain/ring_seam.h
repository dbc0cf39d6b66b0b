// Makes heights that were drawn on a ring's unrolled floor meet themselves.
#ifndef APP_WORLD_TERRAIN_RING_SEAM_H
#define APP_WORLD_TERRAIN_RING_SEAM_H

#include "base/error.h"

// Each takes rows whose last sample is their first again, and leaves them so.

// As `voids_fill`, with the east joined to the west.
bool ring_fill_voids(float *heights, size_t columns, size_t rows, const char *scratch, vast_error *error);
// If there is a step where the ends meet, this spreads it over the ground on both sides. Resampling has blurred it over
// `blur_m` each way.
void ring_ease_seam(float *heights, size_t columns, size_t rows, double spacing_m, double blur_m);

#endif
