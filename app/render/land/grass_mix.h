// What grows at a point of the ground: grass, an ear, a flower, a frond of a fern, or nothing.
#ifndef APP_RENDER_LAND_GRASS_MIX_H
#define APP_RENDER_LAND_GRASS_MIX_H

#include <stdbool.h>
#include <stdint.h>

enum { CLUMP_SIDE = 128 };

typedef struct grass_mix {
    double highest_m;                     // The altitude that it grows up to.
    double per_m2;                        // How many points there are, near by.
    float clumps[CLUMP_SIDE][CLUMP_SIDE]; // Noise that tiles.
} grass_mix;

typedef struct spot {
    double height_m, above_water_m, slope, shade;
    unsigned material; // Or VAST_NO_MATERIAL.
} spot;

void grass_mix_create(grass_mix *mixture, double highest_m, double per_m2);
// Writes the tag that shaders/blade.glsl reads, and may move the point. False: nothing grows.
bool grass_mix_choose(const grass_mix *mixture, const spot *at, uint64_t luck, double *x, double *z, uint16_t *tag);

#endif
