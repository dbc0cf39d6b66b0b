// The twin of occlusion_fill.c's fill_triangle, four pixels at a time, for triangles small enough that their areas fit
// in 32 bits. Nearly all are.
#include "foliage/occlusion_raster.h"

#ifdef VASTI_AVX2
#include <immintrin.h>

#define WIDE VASTI_AVX2 __attribute__((always_inline)) static inline

// In subpixels each way. With the pixels that are looked at beside it, two products of this stay below 2^31.
enum { LARGEST = 120 * VASTI_SUBPIXELS };

typedef int32_t lanes __attribute__((vector_size(16)));

// As `raster`, with an edge in each of the first three lanes.
typedef struct small {
    const vasti_triangle *triangle;
    rectangle pixels;
    float nearest, farthest;
    lanes at, step_x, step_y, reach, tie, left, right, bottom, top;
    uint64_t marks[3];
    slope slope;
} small;

// Four pixels of a row.
typedef struct quad {
    __m128 live, here;
    __m128i holds;
    __m256i marks;
} quad;

WIDE __m128 narrow_mask(__m256i mask) {
    __m256 halves = _mm256_castsi256_ps(mask);
    return _mm_shuffle_ps(_mm256_castps256_ps128(halves), _mm256_extractf128_ps(halves, 1), _MM_SHUFFLE(2, 0, 2, 0));
}

WIDE __m256i widen_mask(__m128 mask) {
    return _mm256_cvtepi32_epi64(_mm_castps_si128(mask));
}

WIDE __m128 is_zero(__m256i words) {
    return narrow_mask(_mm256_cmpeq_epi64(words, _mm256_setzero_si256()));
}

WIDE lanes least(lanes a, lanes b) {
    return (lanes)_mm_min_epi32((__m128i)a, (__m128i)b);
}
WIDE lanes most(lanes a, lanes b) {
    return (lanes)_mm_max_epi32((__m128i)a, (__m128i)b);
}

WIDE lanes columns_from(int32_t x) {
    return (lanes){0, 1, 2, 3} + x;
}

// Which pixels from `x` hold something farther than the triangle's nearest corner.
WIDE lanes open_pixels(const float *row, const small *r, int32_t x) {
    return (lanes)_mm_cmplt_ps(_mm_loadu_ps(row + x), _mm_set1_ps(r->nearest));
}

WIDE lanes in_rectangle(const small *r, int32_t x) {
    return (columns_from(x) >= r->pixels.left) & (columns_from(x) < r->pixels.right);
}

WIDE bool is_covered(const vast_occlusion *o, const small *r) {
    for (int32_t x = r->pixels.left & -VASTI_SHEETS; x < r->pixels.right; x += VASTI_SHEETS)
        for (int32_t y = r->pixels.top - 1; y >= r->pixels.bottom; y--)
            if (_mm_movemask_ps((__m128)(in_rectangle(r, x) & open_pixels(&o->pixels[y * o->stride], r, x))))
                return false;
    return true;
}

// False if it is too large.
WIDE bool set_up_edges(small *r) {
    const vasti_triangle *t = r->triangle;
    lanes x = {t->x[0], t->x[1], t->x[2], t->x[0]}, y = {t->y[0], t->y[1], t->y[2], t->y[0]},
          to_x = {x[1], x[2], x[0], x[1]}, to_y = {y[1], y[2], y[0], y[1]}, dx = to_x - x, dy = to_y - y,
          wide = most(dx, -dx), high = most(dy, -dy);
    if (_mm_movemask_ps((__m128)(most(wide, high) > LARGEST)))
        return false;
    const int32_t half = VASTI_SUBPIXELS / 2, up = VASTI_SUBPIXELS - 1;
    r->at = dx * (r->pixels.bottom * VASTI_SUBPIXELS + half - y) - dy * (r->pixels.left * VASTI_SUBPIXELS + half - x);
    r->step_x = -dy * VASTI_SUBPIXELS;
    r->step_y = dx * VASTI_SUBPIXELS;
    r->reach = (wide + high) * half;
    r->tie = (dy > 0) | ((dy == 0) & (dx > 0));
    r->left = least(x, to_x) >> VASTI_SUBPIXEL_BITS;
    r->right = (most(x, to_x) + up) >> VASTI_SUBPIXEL_BITS;
    r->bottom = least(y, to_y) >> VASTI_SUBPIXEL_BITS;
    r->top = (most(y, to_y) + up) >> VASTI_SUBPIXEL_BITS;
    return true;
}

// `at` has each edge's area at the four pixels.
WIDE quad look_at(const small *r, const lanes at[3], const lanes spans[3], lanes live, int32_t y, __m256d nearness) {
    lanes holds = {-1, -1, -1, -1}, in_row = (r->bottom <= y) & (r->top > y);
    __m256i marks = _mm256_setzero_si256();
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        lanes crosses = spans[k] & (at[k] < r->reach[k]) & in_row[k];
        holds &= at[k] > r->tie[k];
        marks = _mm256_add_epi64(
            marks, _mm256_and_si256(widen_mask((__m128)crosses), _mm256_set1_epi64x((int64_t)r->marks[k])));
    }
    return (quad){(__m128)live, _mm_max_ps(_mm256_cvtpd_ps(nearness), _mm_set1_ps(r->farthest)), (__m128i)holds, marks};
}

WIDE void store_where(uint64_t *words, __m256i old, __m256i fresh, __m256i mask) {
    _mm256_storeu_si256((__m256i *)words, _mm256_blendv_epi8(old, fresh, mask));
}

WIDE void add_to_sheets(float *pixels, vasti_sheets *s, const small *r, quad q) {
    const __m128 zero = _mm_setzero_ps(), drawn = _mm_castsi128_ps(_mm_set1_epi32(-(int32_t)r->triangle->is_drawn));
    const __m256i back = _mm256_set1_epi64x(-(int64_t)r->triangle->is_back);
    __m256i old_drawn = _mm256_loadu_si256((const __m256i *)s->drawn_edges),
            old_all = _mm256_loadu_si256((const __m256i *)s->all_edges);
    __m128 old_winding = _mm_loadu_ps((const float *)s->winding), old_farthest = _mm_loadu_ps(s->farthest),
           marked = _mm_andnot_ps(is_zero(q.marks), q.live),
           joins = _mm_and_ps(_mm_and_ps(marked, _mm_cmpneq_ps(old_farthest, zero)),
                              _mm_cmpge_ps(_mm_set1_ps(r->nearest), old_farthest));
    __m256i wide_joins = widen_mask(joins),
            drawn_edges =
                _mm256_add_epi64(_mm256_and_si256(old_drawn, wide_joins), _mm256_and_si256(q.marks, widen_mask(drawn))),
            all_edges = _mm256_add_epi64(_mm256_and_si256(old_all, wide_joins),
                                         _mm256_sub_epi64(_mm256_xor_si256(q.marks, back), back));
    __m128i winding = _mm_add_epi32(_mm_castps_si128(_mm_and_ps(old_winding, joins)),
                                    _mm_sign_epi32(q.holds, _mm_set1_epi32(r->triangle->is_back ? 1 : -1)));
    // An unmarked pixel joins nothing and has no edges, so this covers it if the triangle is drawn.
    __m128 farthest = _mm_blendv_ps(q.here, _mm_min_ps(old_farthest, q.here), joins), closed = is_zero(all_edges),
           wound = _mm_and_ps(marked, _mm_castsi128_ps(_mm_cmpgt_epi32(winding, _mm_setzero_si128()))),
           covered = _mm_and_ps(q.live, _mm_or_ps(_mm_and_ps(drawn, is_zero(drawn_edges)), _mm_and_ps(closed, wound)));
    _mm_storeu_ps(pixels, _mm_max_ps(_mm_loadu_ps(pixels), _mm_and_ps(farthest, covered)));
    store_where(s->drawn_edges, old_drawn, drawn_edges, widen_mask(marked));
    store_where(s->all_edges, old_all, all_edges, widen_mask(marked));
    _mm_storeu_ps((float *)s->winding, _mm_blendv_ps(old_winding, _mm_castsi128_ps(winding), marked));
    _mm_storeu_ps(s->farthest,
                  _mm_blendv_ps(old_farthest, _mm_andnot_ps(_mm_or_ps(covered, closed), farthest), marked));
}

WIDE void fill_columns(vast_occlusion *o, const small *r, int32_t x) {
    lanes columns = columns_from(x), steps = columns - r->pixels.left, within = in_rectangle(r, x), at[3], spans[3];
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        at[k] = r->at[k] + r->step_x[k] * steps;
        spans[k] = (columns >= r->left[k]) & (columns < r->right[k]);
    }
    __m256d across = _mm256_mul_pd(_mm256_set1_pd(r->slope.step_x), _mm256_cvtepi32_pd((__m128i)steps));
    double nearness = r->slope.nearness;
    for (int32_t y = r->pixels.bottom; y < r->pixels.top; y++, nearness += r->slope.step_y) {
        float *row = &o->pixels[y * o->stride];
        lanes live =
            within & open_pixels(row, r, x) & (at[0] > -r->reach[0]) & (at[1] > -r->reach[1]) & (at[2] > -r->reach[2]);
        if (_mm_movemask_ps((__m128)live))
            add_to_sheets(row + x, &o->sheets[(uint32_t)(y * o->stride + x) / VASTI_SHEETS], r,
                          look_at(r, at, spans, live, y, _mm256_add_pd(_mm256_set1_pd(nearness), across)));
        at[0] += r->step_y[0];
        at[1] += r->step_y[1];
        at[2] += r->step_y[2];
    }
}

VASTI_AVX2 bool vasti_occlusion_fill_small(vast_occlusion *o, const vasti_triangle *t) {
    small r;
    r.triangle = t;
    r.pixels = span(o, t, 0, 1, 2);
    r.nearest = nearest_of(t);
    if (is_covered(o, &r))
        return true;
    if (!set_up_edges(&r))
        return false;
    r.farthest = farthest_of(t);
    mark_edges(t, r.marks);
    r.slope = slope_of(t, (int64_t[]){r.at[0], r.at[1], r.at[2]}, (int64_t[]){r.step_x[0], r.step_x[1], r.step_x[2]},
                       (int64_t[]){r.step_y[0], r.step_y[1], r.step_y[2]});
    for (int32_t x = r.pixels.left & -VASTI_SHEETS; x < r.pixels.right; x += VASTI_SHEETS)
        fill_columns(o, &r, x);
    return true;
}
#endif
