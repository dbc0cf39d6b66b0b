// Filling the buffer, so that a pixel hides only if the whole of it is covered, and asking a rectangle of it.
// The file that includes this defines OCCLUSION, the attributes of a function, and the kernels.
//
// Sampling each pixel's centre would close slits, and asking one polygon to cover it would open every edge of a mesh.
// So each polygon that touches a pixel adds a mark for each of its edges there: a hash of the ends, whose sign is the
// edge's direction. An edge that two polygons share cancels. When the sum is zero their outline does not cross the
// pixel, and since they touch it they cover it. The arithmetic is in integers, so both polygons agree on each edge.
//
// That leaves a pixel open where a mesh folds over in it, as rolling ground does. So a second sum takes in the back
// faces too, which makes a fold cancel like any other edge. When that is zero, fronts outnumber backs by the same
// amount all over the pixel, and its centre tells whether they do.
#include "base/row_scan.h"

#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, SORTED_DIGITS = 3 };
// A polygon is drawn in parts no larger than this, across which a height changes by less than 2^30.
enum { PART_SIDE = 64 };
// One that spans no more pixels than this is all taken to be as far as its farthest corner.
enum { MOST_LEVEL_PIXELS = 24 };

OCCLUSION int32_t lesser(int32_t a, int32_t b) {
    return a < b ? a : b;
}

OCCLUSION int32_t greater(int32_t a, int32_t b) {
    return a > b ? a : b;
}

OCCLUSION float nearest_of(const vasti_polygon *p) {
    return vasti_maxf(vasti_maxf(p->nearness[0], p->nearness[1]), vasti_maxf(p->nearness[2], p->nearness[3]));
}

// Nearest corner first, by a radix sort on the top three bytes of its float.
OCCLUSION const uint64_t *sort_polygons(vast_occlusion *o) {
    size_t count = o->polygons.count;
    uint64_t *from = o->order.items, *to = from + count;
    uint32_t starts[SORTED_DIGITS][DIGITS + 1] = {{0}};
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &(float){nearest_of(&o->polygons.items[i])}, sizeof bits);
        from[i] = (uint64_t)~bits << 32 | i;
        for (int digit = 0; digit < SORTED_DIGITS; digit++)
            starts[digit][(~bits >> DIGIT_BITS * (digit + 1)) % DIGITS + 1]++;
    }
    for (int digit = 0; digit < SORTED_DIGITS; digit++) {
        for (size_t i = 1; i < DIGITS; i++)
            starts[digit][i] += starts[digit][i - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[digit][(from[i] >> (32 + DIGIT_BITS * (digit + 1))) % DIGITS]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

// Subpixels to pixels, rounded down.
OCCLUSION int32_t pixel_below(int32_t subpixels) {
    return subpixels >> VASTI_SUBPIXEL_BITS;
}

OCCLUSION int32_t pixel_above(int32_t subpixels) {
    return pixel_below(subpixels + VASTI_SUBPIXELS - 1);
}

// Of the triangle of the first corner and two others.
OCCLUSION vasti_slope slope_of(const vasti_polygon *p, int b, int c, int32_t centre_x, int32_t centre_y) {
    const double bx = p->x[b] - p->x[0], by = p->y[b] - p->y[0], cx = p->x[c] - p->x[0], cy = p->y[c] - p->y[0],
                 to_b = (double)p->nearness[b] - p->nearness[0], to_c = (double)p->nearness[c] - p->nearness[0],
                 per_area = 1 / (bx * cy - cx * by), by_x = (to_b * cy - to_c * by) * per_area,
                 by_y = (to_c * bx - to_b * cx) * per_area,
                 // Half a pixel, and a subpixel more for the snapping.
        doubt = (fabs(by_x) + fabs(by_y)) * (VASTI_SUBPIXELS / 2.0 + 1);
    return (vasti_slope){(float)(p->nearness[0] + by_x * (centre_x - p->x[0]) + by_y * (centre_y - p->y[0]) - doubt),
                         (float)(by_x * VASTI_SUBPIXELS), (float)(by_y * VASTI_SUBPIXELS)};
}

// Whether all of a rectangle holds something nearer.
OCCLUSION bool rectangle_hides(const vast_occlusion *o, vasti_rectangle r, float nearness) {
    for (int32_t y = r.top - 1; y >= r.bottom; y--)
        if (!vasti_all_greater(o->pixels + (ptrdiff_t)y * o->stride, r.left, r.right, nearness))
            return false;
    return true;
}

// The same once the buffer is filled, when whole blocks can answer.
OCCLUSION bool blocks_hide(const vast_occlusion *o, vasti_rectangle r, float nearness) {
    for (int32_t top = r.top, row = (top - 1) / VASTI_BLOCK; top > r.bottom; top = row-- * VASTI_BLOCK)
        if (!vasti_all_greater(o->blocks + (ptrdiff_t)row * o->block_columns, r.left / VASTI_BLOCK,
                               (r.right + VASTI_BLOCK - 1) / VASTI_BLOCK, nearness) &&
            !rectangle_hides(o, (vasti_rectangle){r.left, r.right, greater(r.bottom, row * VASTI_BLOCK), top},
                             nearness))
            return false;
    return true;
}

OCCLUSION void fill_part(vast_occlusion *o, const vasti_polygon *p, vasti_rectangle pixels) {
    vasti_raster r;
    r.nearest = nearest_of(p);
    // Many polygons are behind others, and this is all that they cost.
    if (rectangle_hides(o, pixels, r.nearest))
        return;
    r.pixels = pixels;
    r.farthest = vasti_minf(vasti_minf(p->nearness[0], p->nearness[1]), vasti_minf(p->nearness[2], p->nearness[3]));
    r.polygon = p;
    const int32_t centre_x = pixels.left * VASTI_SUBPIXELS + VASTI_SUBPIXELS / 2,
                  centre_y = pixels.bottom * VASTI_SUBPIXELS + VASTI_SUBPIXELS / 2;
    r.is_sloped = (pixels.right - pixels.left) * (pixels.top - pixels.bottom) > MOST_LEVEL_PIXELS;
    if (!r.is_sloped)
        r.slopes[0] = r.slopes[1] = (vasti_slope){0};
    else {
        r.slopes[0] = slope_of(p, 1, 2, centre_x, centre_y);
        r.slopes[1] = slope_of(p, 1 + p->is_pair, 2 + p->is_pair, centre_x, centre_y);
    }
    fill_raster(o, &r);
}

OCCLUSION void fill_polygon(vast_occlusion *o, const vasti_polygon *p) {
    const int32_t *x = p->x, *y = p->y, left = greater(pixel_below(lesser(lesser(x[0], x[1]), lesser(x[2], x[3]))), 0),
                  right = lesser(pixel_above(greater(greater(x[0], x[1]), greater(x[2], x[3]))), o->width),
                  bottom = greater(pixel_below(lesser(lesser(y[0], y[1]), lesser(y[2], y[3]))), 0),
                  top = lesser(pixel_above(greater(greater(y[0], y[1]), greater(y[2], y[3]))), o->height);
    o->first_row = lesser(o->first_row, bottom);
    o->end_row = greater(o->end_row, top);
    for (int32_t j = bottom; j < top; j += PART_SIDE)
        for (int32_t i = left; i < right; i += PART_SIDE)
            fill_part(o, p, (vasti_rectangle){i, lesser(i + PART_SIDE, right), j, lesser(j + PART_SIDE, top)});
}

OCCLUSION void fill_buffer(vast_occlusion *o) {
    const uint64_t *order = sort_polygons(o);
    if (o->first_row < o->end_row) {
        const size_t first = (size_t)o->first_row * (size_t)o->stride,
                     count = (size_t)o->end_row * (size_t)o->stride - first;
        memset(o->pixels + first, 0, count * sizeof *o->pixels);
        memset(o->sheets.farthest + first, 0, count * sizeof *o->sheets.farthest);
    }
    memset(o->blocks, 0, (size_t)o->block_columns * (size_t)o->block_rows * sizeof *o->blocks);
    o->first_row = o->height;
    o->end_row = 0;
    for (size_t i = 0; i < o->polygons.count; i++)
        fill_polygon(o, &o->polygons.items[(uint32_t)order[i]]);
    for (int32_t row = o->first_row / VASTI_BLOCK; row * VASTI_BLOCK < o->end_row; row++)
        for (int32_t column = 0; column < o->block_columns; column++) {
            float farthest[VASTI_BLOCK];
            farthest_of_columns(o->pixels + ((ptrdiff_t)row * o->stride + column) * VASTI_BLOCK, o->stride,
                                lesser(o->height - row * VASTI_BLOCK, VASTI_BLOCK), farthest);
            for (int32_t i = 1; i < lesser(o->width - column * VASTI_BLOCK, VASTI_BLOCK); i++)
                farthest[0] = vasti_minf(farthest[0], farthest[i]);
            o->blocks[row * o->block_columns + column] = farthest[0];
        }
}
