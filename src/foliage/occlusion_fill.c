// Filling the buffer, so that a pixel hides only if the whole of it is covered.
//
// Sampling each pixel's centre would close slits, and asking one triangle to cover it would open every edge of a mesh.
// So each triangle that touches a pixel adds a mark for each of its edges there: a hash of the ends, whose sign is the
// edge's direction. An edge that two triangles share cancels. When the sum is zero their outline does not cross the
// pixel, and since they touch it they cover it. The arithmetic is in integers, so both triangles agree on each edge.
//
// That leaves a pixel open where a mesh folds over in it, as rolling ground does. So a second sum takes in the back
// faces too, which makes a fold cancel like any other edge. When that is zero, fronts outnumber backs by the same
// amount all over the pixel, and its centre tells whether they do.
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
    bool wins_ties;   // A centre that lies on it belongs to this side.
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
                  dy > 0 || (dy == 0 && dx > 0),
                  span(o, t, from, to, to)};
}

// The edge's mark if it passes through a pixel that the triangle touches, where its area is `at`.
static inline uint64_t mark_at(const edge *e, int64_t at, int32_t x, int32_t y) {
    bool crosses =
        at < e->reach && x >= e->pixels.left && x < e->pixels.right && y >= e->pixels.bottom && y < e->pixels.top;
    return crosses ? e->mark : 0;
}

// Adds a part of a triangle that is nowhere nearer than `nearest`.
static inline void add_to_sheet(float *pixel, vasti_sheet *sheet, vasti_sheet part, bool is_drawn, float nearest) {
    // Triangles come nearest first. Past a gap in depth none can join those before it, whose outline would never close.
    if (sheet->farthest != 0 && nearest >= sheet->farthest)
        part = (vasti_sheet){sheet->drawn_edges + part.drawn_edges, sheet->all_edges + part.all_edges,
                             sheet->winding + part.winding, vasti_minf(sheet->farthest, part.farthest)};
    bool covered = (is_drawn && part.drawn_edges == 0) || (part.all_edges == 0 && part.winding > 0);
    if (covered)
        *pixel = vasti_maxf(*pixel, part.farthest);
    *sheet = covered || part.all_edges == 0 ? (vasti_sheet){0} : part;
}

// A triangle, ready to be drawn from the first pixel of its rectangle.
typedef struct raster {
    const vasti_triangle *triangle;
    rectangle pixels;
    edge edges[3];
    float nearest, farthest;
    double nearness, nearness_x, nearness_y; // At a pixel's farthest corner, and its steps.
} raster;

static void find_slope(raster *r) {
    // Each edge's area, as a share of the triangle's, is the weight of the corner that faces it.
    double per_area = 1 / (double)(r->edges[0].at + r->edges[1].at + r->edges[2].at);
    r->nearness = r->nearness_x = r->nearness_y = 0;
    for (int i = 0; i < 3; i++) {
        double weight = r->triangle->nearness[(i + 2) % 3] * per_area;
        r->nearness += weight * (double)r->edges[i].at;
        r->nearness_x += weight * (double)r->edges[i].step_x;
        r->nearness_y += weight * (double)r->edges[i].step_y;
    }
    // Half a pixel, and a subpixel more for the snapping.
    r->nearness -= (fabs(r->nearness_x) + fabs(r->nearness_y)) * (0.5 + 1.0 / VASTI_SUBPIXELS);
}

// Narrows `first` and `end`, which count from the left of a row, to the pixels that reach inside an edge.
static inline void narrow(const edge *e, int32_t *first, int32_t *end) {
    int64_t spare = e->at + e->reach - 1, at_first = spare + e->step_x * *first,
            at_last = spare + e->step_x * (*end - 1);
    if (*first >= *end || (at_first < 0 && at_last < 0))
        *end = *first;
    else if (at_first < 0)
        *first = (int32_t)((e->step_x - 1 - spare) / e->step_x);
    else if (at_last < 0)
        *end = (int32_t)(spare / -e->step_x + 1);
}

static void fill_row(vast_occlusion *o, const raster *r, int32_t y) {
    const vasti_triangle *t = r->triangle;
    const edge *e = r->edges;
    int32_t left = r->pixels.left, first = 0, end = r->pixels.right - left;
    for (int i = 0; i < 3; i++)
        narrow(&e[i], &first, &end);
    float *pixels = &o->pixels[y * o->width + left];
    int64_t a = e[0].at + e[0].step_x * first, b = e[1].at + e[1].step_x * first, c = e[2].at + e[2].step_x * first;
    for (int32_t i = first; i < end; i++, a += e[0].step_x, b += e[1].step_x, c += e[2].step_x) {
        if (pixels[i] >= r->nearest)
            continue;
        float here = vasti_maxf((float)(r->nearness + r->nearness_x * i), r->farthest);
        uint64_t marks =
            mark_at(&e[0], a, left + i, y) + mark_at(&e[1], b, left + i, y) + mark_at(&e[2], c, left + i, y);
        if (marks) {
            int32_t holds = a + e[0].wins_ties > 0 && b + e[1].wins_ties > 0 && c + e[2].wins_ties > 0;
            vasti_sheet part = {t->is_drawn ? marks : 0, t->is_back ? 0 - marks : marks, t->is_back ? -holds : holds,
                                here};
            add_to_sheet(&pixels[i], &o->sheets[y * o->width + left + i], part, t->is_drawn, r->nearest);
        } else if (t->is_drawn)
            pixels[i] = vasti_maxf(pixels[i], here);
    }
}

static void fill_triangle(vast_occlusion *o, const vasti_triangle *t) {
    raster r;
    r.triangle = t;
    r.pixels = span(o, t, 0, 1, 2);
    r.nearest = nearest_of(t);
    if (is_covered(o, r.pixels, r.nearest))
        return;
    r.farthest = vasti_minf(t->nearness[0], vasti_minf(t->nearness[1], t->nearness[2]));
    for (int i = 0; i < 3; i++)
        r.edges[i] = edge_of(o, t, i, r.pixels);
    find_slope(&r);
    for (int32_t y = r.pixels.bottom; y < r.pixels.top; y++) {
        fill_row(o, &r, y);
        for (int i = 0; i < 3; i++)
            r.edges[i].at += r.edges[i].step_y;
        r.nearness += r.nearness_y;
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
