// A river valley that runs along Z and repeats both ways, so that a few tiles can be laid again without end.
#ifndef APP_SCENES_RUNNER_VALLEY_H
#define APP_SCENES_RUNNER_VALLEY_H

#include <stdint.h>

enum { VALLEY_FACET_M = 8, VALLEY_TILE_M = 128, VALLEY_TILES = 16, VALLEY_PERIOD_M = VALLEY_TILE_M * VALLEY_TILES };

// How far east of the middle of the nearest river a place is.
double valley_off_river(double x, double z);
// Noise from about −1 to 1 that repeats with the valley. `size_m` is a power of two.
double valley_noise(uint64_t seed, double x, double z, double size_m);
// The height at a corner of the facets. The water is at zero.
double valley_corner(uint64_t seed, double x, double z);
// The height of the facets anywhere. Each square is cut from its lowest x and z to its highest.
double valley_height(uint64_t seed, double x, double z);

#endif
