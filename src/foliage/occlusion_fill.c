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
#include "foliage/occlusion_raster.h"

#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

typedef struct edge {
    int64_t at, step_x, step_y; // Twice the area that it makes with the first pixel's centre: positive inside.
    int64_t reach;              // The most that this changes between a pixel's centre and its corners.
    uint64_t mark;
    bool wins_ties;   // A centre that lies on it belongs to this side.
    rectangle pixels; // That its ends span.
} edge;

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

// Most triangles are behind others, and this is all that they cost.
static bool is_covered(const vast_occlusion *o, rectangle r, float nearness) {
    for (int32_t y = r.bottom; y < r.top; y++)
        for (int32_t x = r.left; x < r.right; x++)
            if (o->pixels[y * o->stride + x] < nearness)
                return false;
    return true;
}

static inline edge edge_of(const vast_occlusion *o, const vasti_triangle *t, uint64_t mark, int from, rectangle r) {
    int to = (from + 1) % 3;
    int64_t dx = t->x[to] - t->x[from], dy = t->y[to] - t->y[from],
            x = r.left * VASTI_SUBPIXELS + VASTI_SUBPIXELS / 2 - t->x[from],
            y = r.bottom * VASTI_SUBPIXELS + VASTI_SUBPIXELS / 2 - t->y[from];
    return (edge){dx * y - dy * x,
                  -dy * VASTI_SUBPIXELS,
                  dx * VASTI_SUBPIXELS,
                  ((dx < 0 ? -dx : dx) + (dy < 0 ? -dy : dy)) * (VASTI_SUBPIXELS / 2),
                  mark,
                  (dy > 0) | ((dy == 0) & (dx > 0)),
                  span(o, t, from, to, to)};
}

// The edge's mark if it passes through a pixel that the triangle touches, where its area is `at`.
static inline uint64_t mark_at(const edge *e, int64_t at, int32_t x, int32_t y) {
    bool crosses =
        at < e->reach && x >= e->pixels.left && x < e->pixels.right && y >= e->pixels.bottom && y < e->pixels.top;
    return crosses ? e->mark : 0;
}

// What a triangle, or several, add to a pixel that they touch. See vasti_sheets.
typedef struct sheet {
    uint64_t drawn_edges, all_edges;
    int32_t winding;
    float farthest;
} sheet;

// Adds a part of a triangle that is nowhere nearer than `nearest`.
static inline void add_to_sheet(vast_occlusion *o, int32_t pixel, sheet part, bool is_drawn, float nearest) {
    vasti_sheets *s = &o->sheets[pixel / VASTI_SHEETS];
    int32_t i = pixel % VASTI_SHEETS;
    // Triangles come nearest first. Past a gap in depth none can join those before it, whose outline would never close.
    if (s->farthest[i] != 0 && nearest >= s->farthest[i])
        part = (sheet){s->drawn_edges[i] + part.drawn_edges, s->all_edges[i] + part.all_edges,
                       s->winding[i] + part.winding, vasti_minf(s->farthest[i], part.farthest)};
    bool covered = (is_drawn && part.drawn_edges == 0) || (part.all_edges == 0 && part.winding > 0);
    if (covered)
        o->pixels[pixel] = vasti_maxf(o->pixels[pixel], part.farthest);
    s->drawn_edges[i] = part.drawn_edges;
    s->all_edges[i] = part.all_edges;
    s->winding[i] = part.winding;
    s->farthest[i] = covered || part.all_edges == 0 ? 0 : part.farthest;
}

// A triangle, ready to be drawn from the first pixel of its rectangle.
typedef struct raster {
    const vasti_triangle *triangle;
    rectangle pixels;
    edge edges[3];
    float nearest, farthest;
    slope slope;
} raster;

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
    float *pixels = &o->pixels[y * o->stride + left];
    int64_t a = e[0].at + e[0].step_x * first, b = e[1].at + e[1].step_x * first, c = e[2].at + e[2].step_x * first;
    for (int32_t i = first; i < end; i++, a += e[0].step_x, b += e[1].step_x, c += e[2].step_x) {
        if (pixels[i] >= r->nearest)
            continue;
        float here = vasti_maxf((float)(r->slope.nearness + r->slope.step_x * i), r->farthest);
        uint64_t marks =
            mark_at(&e[0], a, left + i, y) + mark_at(&e[1], b, left + i, y) + mark_at(&e[2], c, left + i, y);
        if (marks) {
            int32_t holds = a + e[0].wins_ties > 0 && b + e[1].wins_ties > 0 && c + e[2].wins_ties > 0;
            sheet part = {t->is_drawn ? marks : 0, t->is_back ? 0 - marks : marks, t->is_back ? -holds : holds, here};
            add_to_sheet(o, y * o->stride + left + i, part, t->is_drawn, r->nearest);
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
    uint64_t marks[3];
    edge *e = r.edges;
    mark_edges(t, marks);
    for (int i = 0; i < 3; i++)
        e[i] = edge_of(o, t, marks[i], i, r.pixels);
    r.farthest = farthest_of(t);
    r.slope = slope_of(t, (int64_t[]){e[0].at, e[1].at, e[2].at}, (int64_t[]){e[0].step_x, e[1].step_x, e[2].step_x},
                       (int64_t[]){e[0].step_y, e[1].step_y, e[2].step_y});
    for (int32_t y = r.pixels.bottom; y < r.pixels.top; y++) {
        fill_row(o, &r, y);
        for (int i = 0; i < 3; i++)
            e[i].at += e[i].step_y;
        r.slope.nearness += r.slope.step_y;
    }
}

void vasti_occlusion_fill(vast_occlusion *occlusion) {
    const uint64_t *order = sort_triangles(occlusion);
    for (size_t i = 0; i < occlusion->triangles.count; i++) {
        const vasti_triangle *t = &occlusion->triangles.items[(uint32_t)order[i]];
#ifdef VASTI_AVX2
        if (occlusion->wide && vasti_occlusion_fill_small(occlusion, t))
            continue;
#endif
        fill_triangle(occlusion, t);
    }
    for (int32_t y = 0; y < occlusion->height; y++) {
        float *blocks = &occlusion->blocks[y / VASTI_BLOCK * occlusion->block_columns];
        for (int32_t x = 0; x < occlusion->block_columns && y % VASTI_BLOCK == 0; x++)
            blocks[x] = HUGE_VALF;
        for (int32_t x = 0; x < occlusion->width; x++)
            blocks[x / VASTI_BLOCK] = vasti_minf(blocks[x / VASTI_BLOCK], occlusion->pixels[y * occlusion->stride + x]);
    }
}
