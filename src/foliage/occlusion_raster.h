// What the scalar kernel and its wide twin share in setting a triangle up.
#ifndef VASTI_OCCLUSION_RASTER_H
#define VASTI_OCCLUSION_RASTER_H

#include "base/cpu.h"
#include "base/hash.h"
#include "foliage/occlusion.h"

typedef struct rectangle {
    int32_t left, right, bottom, top;
} rectangle;

static inline float nearest_of(const vasti_triangle *t) {
    return vasti_maxf(t->nearness[0], vasti_maxf(t->nearness[1], t->nearness[2]));
}

static inline float farthest_of(const vasti_triangle *t) {
    return vasti_minf(t->nearness[0], vasti_minf(t->nearness[1], t->nearness[2]));
}

static inline int32_t lesser(int32_t a, int32_t b) {
    return a < b ? a : b;
}
static inline int32_t greater(int32_t a, int32_t b) {
    return a > b ? a : b;
}

// The pixels whose insides three corners span. The right and the top are one past the last.
static inline rectangle span(const vast_occlusion *o, const vasti_triangle *t, int a, int b, int c) {
    const int32_t *x = t->x, *y = t->y, up = VASTI_SUBPIXELS - 1;
    return (rectangle){greater(lesser(x[a], lesser(x[b], x[c])), 0) / VASTI_SUBPIXELS,
                       lesser((greater(x[a], greater(x[b], x[c])) + up) / VASTI_SUBPIXELS, o->width),
                       greater(lesser(y[a], lesser(y[b], y[c])), 0) / VASTI_SUBPIXELS,
                       lesser((greater(y[a], greater(y[b], y[c])) + up) / VASTI_SUBPIXELS, o->height)};
}

// Each corner's place is hashed twice, and an edge's mark is the cross product of its ends' hashes. So it changes sign
// with the direction, and a sum of marks is a polynomial that only edges which cancel in pairs make zero.
static inline void mark_edges(const vasti_triangle *t, uint64_t marks[3]) {
    uint64_t a[3], b[3];
    for (int i = 0; i < 3; i++) {
        a[i] = vasti_combine(0, (uint64_t)(uint32_t)t->x[i] << 32 | (uint32_t)t->y[i]);
        b[i] = vasti_mix(~a[i]);
    }
    marks[0] = a[0] * b[1] - a[1] * b[0];
    marks[1] = a[1] * b[2] - a[2] * b[1];
    marks[2] = a[2] * b[0] - a[0] * b[2];
}

// The nearness at the farthest corner of a triangle's first pixel, and its steps.
typedef struct slope {
    double nearness, step_x, step_y;
} slope;

// Each edge's area, as a share of the triangle's, is the weight of the corner that faces it.
static inline double weighed(const vasti_triangle *t, const int64_t areas[3]) {
    return t->nearness[2] * (double)areas[0] + t->nearness[0] * (double)areas[1] + t->nearness[1] * (double)areas[2];
}

static inline slope slope_of(const vasti_triangle *t, const int64_t at[3], const int64_t step_x[3],
                             const int64_t step_y[3]) {
    double per_area = 1 / (double)(at[0] + at[1] + at[2]);
    slope s = {weighed(t, at) * per_area, weighed(t, step_x) * per_area, weighed(t, step_y) * per_area};
    // Half a pixel, and a subpixel more for the snapping.
    s.nearness -= (fabs(s.step_x) + fabs(s.step_y)) * (0.5 + 1.0 / VASTI_SUBPIXELS);
    return s;
}

#ifdef VASTI_AVX2
// False if the triangle is too large for it, and so is not drawn yet.
bool vasti_occlusion_fill_small(vast_occlusion *o, const vasti_triangle *t);
#endif

#endif
