// The peers that test every plant: our own AVX2 loop over separate arrays, and cglm's box test.
#ifndef BENCH_FLAT_H
#define BENCH_FLAT_H

#include "support/stand.h"

// The stand's decoded spheres, in the order of its patches.
typedef struct flat {
    size_t count;
    vast_sphere *spheres;
    float *x, *y, *z, *radius;
    float (*boxes)[2][3];
    uint32_t *list; // What the last cull saw.
} flat;

void flat_create(flat *f, const stand *s);
void flat_destroy(flat *f);
// Each takes six planes, and returns how many it listed. The first rounds as the library does.
size_t flat_cull(flat *f, const vast_plane *planes);
size_t flat_cull_fused(flat *f, const vast_plane *planes);
size_t flat_cull_cglm(flat *f, const vast_plane *planes);

#endif
