// What grows at a point of the ground: grass, an ear, a flower, a frond of a fern, or nothing.
#ifndef APP_FLORA_H
#define APP_FLORA_H

#include <stdbool.h>
#include <stdint.h>

enum { CLUMP_SIDE = 128 };

typedef struct flora {
    double lowest_m, highest_m;           // The altitudes that it grows between.
    double per_m2;                        // How many points there are, near by.
    float clumps[CLUMP_SIDE][CLUMP_SIDE]; // Noise that tiles.
} flora;

typedef struct spot {
    double height_m, slope, shade;
} spot;

void flora_create(flora *f, double lowest_m, double highest_m, double per_m2);
// Writes the tag that shaders/blade.glsl reads, and may move the point. False: nothing grows.
bool flora_choose(const flora *f, const spot *at, uint64_t luck, double *x, double *z, uint16_t *tag);

#endif
