// The vector twin of occlusion_scalar.c.
#include "base/simd.h"
#include "foliage/occlusion_kernels.h"

#ifdef VASTI_LANES
#define OCCLUSION VASTI_VECTOR

enum { MOST_ROWS_TO_TRY = 6 };
// A height beyond this is on the same side of every test all over a part.
enum { FARTHEST_HEIGHT = 1 << 30 };

static const int32_t PLACES[8] = {0, 1, 2, 3, 4, 5, 6, 7};

OCCLUSION vu32 all(int32_t value) {
    return vu32_all((uint32_t)value);
}

OCCLUSION vu32 is_zero(vu32 values) {
    return vu32_less_signed(vu32_xor(values, all(INT32_MIN)), all(INT32_MIN + 1));
}

OCCLUSION vf32 kept(vu32 mask, vf32 values) {
    return vf32_from_bits(vu32_and(mask, vf32_to_bits(values)));
}

// Some pixels of a row, under one polygon.
typedef struct lanes {
    vu32 live, marked, holds, marks[2]; // Only those that are live are marked, or hold their centres.
    vf32 here;
} lanes;

// A lane that is not marked adds nothing and keeps what it has, so that the sums need no select.
OCCLUSION vu32 add_to_word(uint32_t *words, vu32 starts, vu32 part) {
    const vu32 sum = vu32_add(vu32_and_not(vu32_load(words), starts), part);
    vu32_store(words, sum);
    return sum;
}

// `is_front` is a constant, so that the usual polygon is compiled without the masks.
OCCLUSION void add_to_sheets(vast_occlusion *o, size_t i, const vasti_raster *r, bool is_front, const lanes *l) {
    const vasti_sheets s = o->sheets;
    float *pixels = o->pixels + i;
    const vu32 drawn = all(is_front ? -1 : -r->polygon->is_drawn), back = all(is_front ? 0 : -1), marked = l->marked;
    const vf32 before = vf32_load(s.farthest + i);
    const vu32 joins = vu32_and(marked,
                                vu32_and(vf32_less(vf32_all(0), before), vf32_at_most(before, vf32_all(r->nearest)))),
               starts = vu32_xor(marked, joins), first = vu32_and(marked, l->marks[0]),
               second = vu32_and(marked, l->marks[1]), held = vu32_sub(first, vu32_and(marked, l->holds)),
               drawn_edges = vu32_or(add_to_word(s.drawn_edges[0] + i, starts, vu32_and(drawn, first)),
                                     add_to_word(s.drawn_edges[1] + i, starts, vu32_and(drawn, second))),
               winding = add_to_word(s.all_edges[0] + i, starts, vu32_sub(vu32_xor(held, back), back)),
               all_edges = add_to_word(s.all_edges[1] + i, starts, vu32_sub(vu32_xor(second, back), back)),
               closed = vu32_and(marked, is_zero(vu32_or(all_edges, vu32_right(vu32_add(winding, all(128)), 8)))),
               covered =
                   vu32_or(vu32_and(vu32_and(drawn, vu32_or(marked, l->holds)), is_zero(vu32_and(marked, drawn_edges))),
                           vu32_and(closed, vu32_less_signed(all(0), winding)));
    const vf32 farthest = vf32_select(joins, vf32_min(before, l->here), l->here);
    vf32_store(pixels, vf32_max(vf32_load(pixels), kept(covered, farthest)));
    vf32_store(
        s.farthest + i,
        vf32_select(marked, vf32_from_bits(vu32_and_not(vf32_to_bits(farthest), vu32_or(covered, closed))), before));
}

// A polygon's edges, in the first four places of each array.
typedef struct edges {
    int32_t height[8], step_x[8], step_y[8], length[8], whole[8], marks[2][8];
    int32_t row_marks[2][8]; // Of those that reach the row in hand.
    float steps_x[8];
    // The pixels that the ends span, for a test with one comparison: what to add to a column or a row, and what that
    // must be under.
    int32_t column_shift[8], column_limit[8], row_shift[8], row_limit[8];
} edges;

OCCLUSION void store_span(int32_t *shift, int32_t *limit, vf32 from, vf32 to) {
    // Truncating rounds down, once they are positive.
    const float bias = 2 * 4096, per_subpixel = 1.f / VASTI_SUBPIXELS;
    const vu32 first = vf32_truncate(vf32_plus(vf32_times(vf32_min(from, to), per_subpixel), bias)),
               end = vf32_truncate(vf32_plus(vf32_times(vf32_max(from, to), per_subpixel), bias + 1 - per_subpixel));
    vu32_store(shift, vu32_sub(all(INT32_MIN + (int32_t)bias), first));
    vu32_store(limit, vu32_add(all(INT32_MIN), vu32_sub(end, first)));
}

// Its loads run on past each array of corners, within the polygon.
_Static_assert(offsetof(vasti_polygon, y) + 9 * sizeof(int32_t) <= sizeof(vasti_polygon), "a vector fits");

OCCLUSION void set_up_edges(edges *e, const vasti_raster *r) {
    const vasti_polygon *p = r->polygon;
    const char *xs = (const char *)p + offsetof(vasti_polygon, x), *ys = (const char *)p + offsetof(vasti_polygon, y);
    const vu32 own = vu32_less_signed(vu32_load(PLACES), all(4));
    const vf32 x = vf32_from_signed(vu32_and(own, vu32_load(xs))), y = vf32_from_signed(vu32_and(own, vu32_load(ys))),
               to_x = vf32_from_signed(vu32_and(own, vu32_load(xs + sizeof *p->x))),
               to_y = vf32_from_signed(vu32_and(own, vu32_load(ys + sizeof *p->y))), dx = vf32_sub(to_x, x),
               dy = vf32_sub(to_y, y), steps_x = vf32_times(dy, -2);
    vf32_store(e->steps_x, steps_x);
    vu32_store(e->step_x, vf32_truncate(steps_x));
    vu32_store(e->step_y, vf32_truncate(vf32_add(dx, dx)));
    const vu32 length = vf32_truncate(vf32_add(vf32_abs(dx), vf32_abs(dy)));
    vu32_store(e->length, length);
    vu32_store(e->whole, vu32_add(length, length));
    store_span(e->column_shift, e->column_limit, x, to_x);
    store_span(e->row_shift, e->row_limit, y, to_y);
    const uint64_t hashes[4] = {vasti_corner_hash(p, 0), vasti_corner_hash(p, 1), vasti_corner_hash(p, 2),
                                vasti_corner_hash(p, 3)};
    uint32_t marks[2][8] = {{0}};
    VASTI_UNROLL
    for (int k = 0; k < 4; k++) {
        const int64_t height = vasti_edge_height(p, k, r->pixels.left, r->pixels.bottom);
        const uint64_t hash = hashes[k] * hashes[(k + 1) % 4];
        e->height[k] = (int32_t)height;
        if ((uint64_t)(height + FARTHEST_HEIGHT) > 2 * (uint64_t)FARTHEST_HEIGHT)
            e->height[k] = height < 0 ? -FARTHEST_HEIGHT : FARTHEST_HEIGHT;
        marks[0][k] = (uint32_t)hash & ~0xffu;
        marks[1][k] = (uint32_t)(hash >> 32);
    }
    const vu32 backwards = vf32_less(vf32_add(vf32_times(dy, 0x1p23f), dx), vf32_all(0));
    for (int word = 0; word < 2; word++)
        vu32_store(e->marks[word], vu32_sub(vu32_xor(vu32_load(marks[word]), backwards), backwards));
}

// Narrows rows, which count from the rectangle's bottom, to those where a vector of columns may reach inside an edge.
OCCLUSION void narrow(const edges *e, int k, int32_t column, int32_t *first, int32_t *end) {
    if (e->step_y[k] == 0)
        return;
    const int32_t height = e->height[k] + (column + (e->step_x[k] > 0 ? VASTI_LANES - 1 : 0)) * e->step_x[k];
    const float crossing = (float)-height / (float)e->step_y[k];
    if (e->step_y[k] > 0)
        *first = (int32_t)vasti_minf(vasti_maxf(crossing, (float)*first), (float)*end);
    else
        *end = (int32_t)vasti_maxf(vasti_minf(crossing + 2, (float)*end), (float)*first);
}

// The four edges, over a vector of columns.
typedef struct strip {
    vu32 heights[4];
    vu32 crosses_below[4]; // Zero in the columns that an edge's ends do not span.
    vu32 rows;             // An edge in each lane: the row in hand, shifted to be compared with its limit.
} strip;

OCCLUSION void mark(lanes *l, const strip *s, edges *e) {
    const vu32 in_row = vu32_less_signed(s->rows, vu32_load(e->row_limit));
    vu32_store(e->row_marks[0], vu32_and(in_row, vu32_load(e->marks[0])));
    vu32_store(e->row_marks[1], vu32_and(in_row, vu32_load(e->marks[1])));
    vu32 short_of_centre = l->marks[0] = l->marks[1] = all(0);
    VASTI_UNROLL
    for (int k = 0; k < 4; k++) {
        const vu32 crosses = vu32_less_signed(s->heights[k], s->crosses_below[k]);
        short_of_centre = vu32_or(short_of_centre, vu32_less_signed(s->heights[k], all(e->length[k])));
        l->marks[0] = vu32_add(l->marks[0], vu32_and(crosses, all(e->row_marks[0][k])));
        l->marks[1] = vu32_add(l->marks[1], vu32_and(crosses, all(e->row_marks[1][k])));
    }
    l->holds = vu32_and_not(l->live, short_of_centre);
    l->marked = vu32_and_not(l->live, is_zero(vu32_or(l->marks[0], l->marks[1])));
}

// Whether every live pixel is wholly inside, as most of a large polygon's are.
OCCLUSION bool is_inside(const lanes *l, const strip *s, const edges *e) {
    vu32 least = all(0);
    VASTI_UNROLL
    for (int k = 0; k < 4; k++)
        least = vu32_or(least, vu32_sub(s->heights[k], all(e->whole[k])));
    return !vu32_bits(vu32_and(l->live, vu32_less_signed(least, all(0))));
}

// A vector's width of columns from `x`, from the bottom to the top. `is_sloped` is the raster's, as a constant.
OCCLUSION void fill_columns(vast_occlusion *o, const vasti_raster *r, edges *e, int32_t x, bool is_sloped) {
    const int32_t column = x - r->pixels.left;
    int32_t first = 0, end = r->pixels.top - r->pixels.bottom;
    const bool is_large = is_sloped && end > MOST_ROWS_TO_TRY;
    for (int k = 0; is_large && k < 4; k++)
        narrow(e, k, column, &first, &end);
    const vu32 columns = vu32_add(vu32_load(PLACES), all(x)), within = vu32_less_signed(columns, all(r->pixels.right));
    const vf32 across = vf32_plus(vf32_from_signed(vu32_load(PLACES)), (float)column),
               a = vf32_plus(vf32_times(across, r->slopes[0].step_x), r->slopes[0].nearness),
               b = vf32_plus(vf32_times(across, r->slopes[1].step_x), r->slopes[1].nearness);
    strip s;
    s.rows = vu32_add(all(r->pixels.bottom + first), vu32_load(e->row_shift));
    VASTI_UNROLL
    for (int k = 0; k < 4; k++) {
        // The product has 24 bits at most, so it is exact.
        s.heights[k] = vu32_add(vf32_truncate(vf32_times(vf32_from_signed(vu32_load(PLACES)), e->steps_x[k])),
                                all(e->height[k] + column * e->step_x[k] + first * e->step_y[k]));
        s.crosses_below[k] = vu32_and(
            vu32_less_signed(vu32_add(columns, all(e->column_shift[k])), all(e->column_limit[k])), all(e->whole[k]));
    }
    const size_t stride = (size_t)o->stride;
    for (size_t index = (size_t)(r->pixels.bottom + first) * stride + (size_t)x; first < end;
         first++, index += stride) {
        float *pixels = o->pixels + index;
        const vu32 outside = vu32_or(vu32_or(s.heights[0], s.heights[1]), vu32_or(s.heights[2], s.heights[3]));
        lanes l;
        l.live = l.holds = vu32_and_not(vu32_and(within, vf32_less(vf32_load(pixels), vf32_all(r->nearest))),
                                        vu32_less_signed(outside, all(0)));
        l.here = vf32_all(r->farthest);
        if (is_sloped)
            l.here = vf32_max(vf32_min(vf32_plus(a, r->slopes[0].step_y * (float)first),
                                       vf32_plus(b, r->slopes[1].step_y * (float)first)),
                              l.here);
        const bool may_be_marked = !(is_large && is_inside(&l, &s, e));
        if (may_be_marked)
            mark(&l, &s, e);
        if (!may_be_marked || !vu32_bits(l.marked)) {
            if (r->polygon->is_drawn)
                vf32_store(pixels, vf32_max(vf32_load(pixels), kept(l.holds, l.here)));
        } else if (r->polygon->is_back)
            add_to_sheets(o, index, r, false, &l);
        else
            add_to_sheets(o, index, r, true, &l);
        s.rows = vu32_sub(s.rows, all(-1));
        VASTI_UNROLL
        for (int k = 0; k < 4; k++)
            s.heights[k] = vu32_add(s.heights[k], all(e->step_y[k]));
    }
}

// These two stand apart so that the edges are read from memory. Most polygons are too small to gain by spreading them
// over registers.
VASTI_KERNEL VASTI_NOINLINE static void fill_sloped(vast_occlusion *o, const vasti_raster *r, edges *e) {
    for (int32_t x = r->pixels.left; x < r->pixels.right; x += VASTI_LANES)
        fill_columns(o, r, e, x, true);
}

VASTI_KERNEL VASTI_NOINLINE static void fill_level(vast_occlusion *o, const vasti_raster *r, edges *e) {
    fill_columns(o, r, e, r->pixels.left, false);
    for (int32_t x = r->pixels.left + VASTI_LANES; x < r->pixels.right; x += VASTI_LANES)
        fill_columns(o, r, e, x, false);
}

OCCLUSION void fill_raster(vast_occlusion *o, const vasti_raster *r) {
    edges e;
    set_up_edges(&e, r);
    (r->is_sloped ? fill_sloped : fill_level)(o, r, &e);
}

OCCLUSION void farthest_of_columns(const float *pixels, ptrdiff_t stride, int32_t rows, float *farthest) {
    for (int32_t x = 0; x < VASTI_BLOCK; x += VASTI_LANES) {
        vf32 least = vf32_load(pixels + x);
        for (int32_t y = 1; y < rows; y++)
            least = vf32_min(least, vf32_load(pixels + y * stride + x));
        vf32_store(farthest + x, least);
    }
}

#include "foliage/occlusion_fill.h"

VASTI_KERNEL void VASTI_TWIN(vasti_occlusion_fill)(vast_occlusion *occlusion) {
    fill_buffer(occlusion);
}

OCCLUSION void store_pixels(int32_t *out, vf32 along, float margin, int32_t pixels) {
    const float half = (float)pixels / 2;
    vu32_store(out, vf32_truncate(vf32_min(vf32_max(vf32_plus(vf32_times(along, half), half + margin), vf32_all(0)),
                                           vf32_all((float)(pixels - 1)))));
}

typedef struct footprints {
    int32_t left[8], right[8], bottom[8], top[8];
    float nearness[8];
} footprints;

// For a vector of boxes from the one at `i`. Returns those that are wholly ahead.
OCCLUSION uint32_t project(const vast_occlusion *o, const vasti_box_projection *p, const vasti_eight_boxes *boxes,
                           int i, footprints *out) {
    vf32 terms[3][3][2];
    VASTI_UNROLL
    for (int row = 0; row < 3; row++) {
        VASTI_UNROLL
        for (int term = 0; term < 6; term++) {
            const int axis = term / 2, side = term % 2;
            const vf32 product = vf32_times(vf32_load((side ? boxes->high : boxes->low)[axis] + i), p->rows[row][axis]);
            terms[row][axis][side] = axis == 2 ? vf32_plus(product, p->rows[row][3]) : product;
        }
    }
    vf32 left = vf32_all(INFINITY), right = vf32_all(-INFINITY), bottom = left, top = right, least_w = left;
    VASTI_UNROLL
    for (int corner = 0; corner < 8; corner++) {
        vf32 clip[3];
        VASTI_UNROLL
        for (int row = 0; row < 3; row++)
            clip[row] = vf32_add(terms[row][0][corner & 1],
                                 vf32_add(terms[row][1][corner >> 1 & 1], terms[row][2][corner >> 2]));
        const vf32 by_w = vf32_div(vf32_all(1), vf32_max(clip[2], vf32_all(VASTI_LEAST_W))),
                   x = vf32_mul(clip[0], by_w), y = vf32_mul(clip[1], by_w);
        left = vf32_min(left, x);
        right = vf32_max(right, x);
        bottom = vf32_min(bottom, y);
        top = vf32_max(top, y);
        least_w = vf32_min(least_w, clip[2]);
    }
    least_w = vf32_minus(least_w, p->doubt[2]);
    const vf32 nearness = vf32_div(vf32_all(1), vf32_max(least_w, vf32_all(VASTI_LEAST_W))),
               across = vf32_times(nearness, p->doubt[0] + p->doubt[2]),
               up = vf32_times(nearness, p->doubt[1] + p->doubt[2]);
    store_pixels(out->left + i, vf32_sub(left, across), -VASTI_PIXEL_MARGIN, o->width);
    store_pixels(out->right + i, vf32_add(right, across), VASTI_PIXEL_MARGIN, o->width);
    store_pixels(out->bottom + i, vf32_sub(bottom, up), -VASTI_PIXEL_MARGIN, o->height);
    store_pixels(out->top + i, vf32_add(top, up), VASTI_PIXEL_MARGIN, o->height);
    vf32_store(out->nearness + i, nearness);
    return vu32_bits(vf32_less(vf32_all(VASTI_LEAST_W), least_w)) << i;
}

VASTI_KERNEL uint32_t VASTI_TWIN(vasti_occlusion_eight)(const vast_occlusion *occlusion,
                                                        const vasti_box_projection *projection,
                                                        const vasti_eight_boxes *boxes, uint32_t wanted) {
    footprints f;
    uint32_t ahead = 0, hidden = 0;
    for (int i = 0; i < 8 && wanted >> i; i += VASTI_LANES)
        ahead |= project(occlusion, projection, boxes, i, &f);
    for (wanted &= ahead; wanted; wanted &= wanted - 1) {
        const unsigned i = vasti_lowest_bit(wanted);
        const vasti_rectangle pixels = {f.left[i], f.right[i] + 1, f.bottom[i], f.top[i] + 1};
        hidden |= (uint32_t)blocks_hide(occlusion, pixels, f.nearness[i]) << i;
    }
    return hidden;
}
#endif
