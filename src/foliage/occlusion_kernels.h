// What the scalar kernels of the occlusion buffer and their vector twins share.
#ifndef VASTI_OCCLUSION_KERNELS_H
#define VASTI_OCCLUSION_KERNELS_H

#include "foliage/occlusion.h"

// In pixels: more than snapping moves an occluder's outline.
#define VASTI_PIXEL_MARGIN (2.f / VASTI_SUBPIXELS)
// A box that comes nearer than this in w is never hidden.
#define VASTI_LEAST_W 1e-18f

// The right and the top are one past the last.
typedef struct vasti_rectangle {
    int32_t left, right, bottom, top;
} vasti_rectangle;

// A triangle's nearness at the farthest corner of the first pixel, and its steps.
typedef struct vasti_slope {
    float nearness, step_x, step_y;
} vasti_slope;

// A polygon, or a part of a large one, to be drawn from the first pixel of its rectangle.
typedef struct vasti_raster {
    const vasti_polygon *polygon;
    vasti_rectangle pixels;
    bool is_sloped; // If not, the slopes are zero.
    vasti_slope slopes[2];
    float nearest, farthest;
} vasti_raster;

// An edge's height at a pixel is twice the area that it makes with the pixel's innermost corner, in units of half
// VASTI_SUBPIXELS and rounded down. Its length is |dx| + |dy|. Some of the pixel is inside it from a height of zero,
// the centre from its length, and all from twice that. Heights step by whole numbers, so each test is exact. A point on
// an edge is inside it only if it runs up, or else to the right.
static inline int64_t vasti_edge_height(const vasti_polygon *p, int from, int32_t x, int32_t y) {
    const int32_t dx = p->x[from + 1] - p->x[from], dy = p->y[from + 1] - p->y[from];
    const int64_t area = (int64_t)dx * ((y + (dx > 0)) * VASTI_SUBPIXELS - p->y[from]) -
                         (int64_t)dy * ((x + (dy < 0)) * VASTI_SUBPIXELS - p->x[from]);
    // Every compiler's shift keeps the sign.
    return (area - ((dy ? dy : dx) < 0)) >> (VASTI_SUBPIXEL_BITS - 1);
}

// An edge's mark is the product of this at its two ends, less the low byte. Each of its two words is negated unless
// the edge runs up, or else to the right.
static inline uint64_t vasti_corner_hash(const vasti_polygon *p, int corner) {
    const uint64_t spread = ((uint64_t)(uint32_t)p->x[corner] << 32 | (uint32_t)~p->y[corner]) * 0xbf58476d1ce4e5b9u;
    return (spread ^ spread >> 29) | 1;
}

#endif
