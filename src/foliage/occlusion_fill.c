// Filling the buffer, so that a pixel hides only if the whole of it is covered.
//
// Sampling each pixel's centre would close slits, and asking one triangle to cover it would open every edge of a mesh.
// So each triangle that touches a pixel adds a mark for each of its edges there: a hash of the ends, whose sign is the
// edge's direction. An edge that two triangles share cancels. When the sum is zero their outline does not cross the
// pixel, and since they touch it they cover it. The arithmetic is in integers, so both triangles agree on each edge.
#include "base/hash.h"
#include "foliage/occlusion.h"

#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

typedef struct rectangle {
    int32_t left, right, bottom, top;
} rectangle;

typedef struct edge {
    int64_t at, step_x, step_y; // Twice the area that it makes with the first pixel's centre: positive inside.
    int64_t reach;              // The most that this changes between a pixel's centre and its corners.
    uint64_t mark;
    rectangle pixels; // That its ends span.
} edge;

static float nearest_of(const vasti_triangle *t) {
    return vasti_maxf(t->nearness[0], vasti_maxf(t->nearness[1], t->nearness[2]));
}

// Nearest corner first, by a radix sort on the top three bytes of its float.
static const uint64_t *sort_triangles(vast_occlusion *o) {
    size_t count = o->triangles.count;
    uint64_t *from = o->order.items, *to = from + count;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &(float){nearest_of(&o->triangles.items[i])}, sizeof bits);
        from[i] = (uint64_t)~bits << 32 | i;
    }
    for (int shift = 64 - 3 * DIGIT_BITS; shift < 64; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i] >> shift) % DIGITS + 1]++;
        for (size_t i = 1; i < DIGITS; i++)
            starts[i] += starts[i - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[(from[i] >> shift) % DIGITS]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

static int32_t lesser(int32_t a, int32_t b) {
    return a < b ? a : b;
}
static int32_t greater(int32_t a, int32_t b) {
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

// Most triangles are behind others, and this is all that they cost.
static bool is_covered(const vast_occlusion *o, rectangle r, float nearness) {
    for (int32_t y = r.bottom; y < r.top; y++)
        for (int32_t x = r.left; x < r.right; x++)
            if (o->pixels[y * o->width + x] < nearness)
                return false;
    return true;
}

static inline edge edge_of(const vast_occlusion *o, const vasti_triangle *t, int from, rectangle r) {
    int to = (from + 1) % 3;
    int64_t dx = t->x[to] - t->x[from], dy = t->y[to] - t->y[from],
            x = r.left * VASTI_SUBPIXELS + VASTI_SUBPIXELS / 2 - t->x[from],
            y = r.bottom * VASTI_SUBPIXELS + VASTI_SUBPIXELS / 2 - t->y[from];
    uint64_t a = (uint64_t)(uint32_t)t->x[from] << 32 | (uint32_t)t->y[from],
             b = (uint64_t)(uint32_t)t->x[to] << 32 | (uint32_t)t->y[to];
    return (edge){dx * y - dy * x,
                  -dy * VASTI_SUBPIXELS,
                  dx * VASTI_SUBPIXELS,
                  ((dx < 0 ? -dx : dx) + (dy < 0 ? -dy : dy)) * (VASTI_SUBPIXELS / 2),
                  a < b ? vasti_combine(vasti_mix(a), b) : 0 - vasti_combine(vasti_mix(b), a),
                  span(o, t, from, to, to)};
}

// The edge's mark if it passes through a pixel that the triangle touches, where its area is `at`.
static inline uint64_t mark_at(const edge *e, int64_t at, int32_t x, int32_t y) {
    bool crosses =
        at < e->reach && x >= e->pixels.left && x < e->pixels.right && y >= e->pixels.bottom && y < e->pixels.top;
    return crosses ? e->mark : 0;
}

// Adds a part of a triangle that is nowhere nearer than `nearest` nor, in this pixel, farther than `farthest`.
static inline void add_to_sheet(float *pixel, vasti_sheet *sheet, uint64_t edges, float nearest, float farthest) {
    // Triangles come nearest first. Past a gap in depth none can join those before it, whose outline would never close.
    if (sheet->farthest == 0 || nearest < sheet->farthest)
        *sheet = (vasti_sheet){edges, farthest};
    else
        *sheet = (vasti_sheet){sheet->edges + edges, vasti_minf(sheet->farthest, farthest)};
    if (sheet->edges == 0) {
        *pixel = vasti_maxf(*pixel, sheet->farthest);
        sheet->farthest = 0;
    }
}

static void fill_triangle(vast_occlusion *o, const vasti_triangle *t) {
    rectangle r = span(o, t, 0, 1, 2);
    float nearest = nearest_of(t), farthest = vasti_minf(t->nearness[0], vasti_minf(t->nearness[1], t->nearness[2]));
    if (is_covered(o, r, nearest))
        return;
    edge edges[3] = {edge_of(o, t, 0, r), edge_of(o, t, 1, r), edge_of(o, t, 2, r)};
    // Each edge's area, as a share of the triangle's, is the weight of the corner that faces it.
    double per_area = 1 / (double)(edges[0].at + edges[1].at + edges[2].at), depth = 0, depth_x = 0, depth_y = 0;
    for (int i = 0; i < 3; i++) {
        double weight = t->nearness[(i + 2) % 3] * per_area;
        depth += weight * (double)edges[i].at;
        depth_x += weight * (double)edges[i].step_x;
        depth_y += weight * (double)edges[i].step_y;
    }
    // To a pixel's farthest corner, and a subpixel more for the snapping.
    depth -= (fabs(depth_x) + fabs(depth_y)) * (0.5 + 1.0 / VASTI_SUBPIXELS);
    for (int32_t y = r.bottom; y < r.top; y++) {
        int64_t a = edges[0].at, b = edges[1].at, c = edges[2].at;
        for (int32_t x = r.left; x < r.right; x++, a += edges[0].step_x, b += edges[1].step_x, c += edges[2].step_x) {
            float *pixel = &o->pixels[y * o->width + x];
            if (a <= -edges[0].reach || b <= -edges[1].reach || c <= -edges[2].reach || *pixel >= nearest)
                continue;
            float here = vasti_maxf((float)(depth + depth_x * (x - r.left)), farthest);
            uint64_t marks = mark_at(&edges[0], a, x, y) + mark_at(&edges[1], b, x, y) + mark_at(&edges[2], c, x, y);
            if (marks)
                add_to_sheet(pixel, &o->sheets[y * o->width + x], marks, nearest, here);
            else
                *pixel = vasti_maxf(*pixel, here);
        }
        for (int i = 0; i < 3; i++)
            edges[i].at += edges[i].step_y;
        depth += depth_y;
    }
}

void vasti_occlusion_fill(vast_occlusion *occlusion) {
    const uint64_t *order = sort_triangles(occlusion);
    for (size_t i = 0; i < occlusion->triangles.count; i++)
        fill_triangle(occlusion, &occlusion->triangles.items[(uint32_t)order[i]]);
    for (int32_t y = 0; y < occlusion->height; y++) {
        float *blocks = &occlusion->blocks[y / VASTI_BLOCK * occlusion->block_columns];
        for (int32_t x = 0; x < occlusion->block_columns && y % VASTI_BLOCK == 0; x++)
            blocks[x] = HUGE_VALF;
        for (int32_t x = 0; x < occlusion->width; x++)
            blocks[x / VASTI_BLOCK] = vasti_minf(blocks[x / VASTI_BLOCK], occlusion->pixels[y * occlusion->width + x]);
    }
}
