// The vector twin of horizon_scalar.c.
#include "base/simd.h"
#include "space/horizon_kernels.h"

#include <string.h>

#ifdef VASTI_LANES
#include "base/row_scan.h"

#define HORIZON VASTI_VECTOR

HORIZON bool lift_eight(float *row, const float *edges, const float *lowest, float eye_m, float per_along) {
    unsigned rose = 0;
    for (int bin = 0; bin < 8; bin += VASTI_LANES) {
        const vf32 height =
                       vf32_min(vf32_load(lowest + bin), vf32_min(vf32_load(edges + bin), vf32_load(edges + bin + 1))),
                   slope = vf32_times(vf32_minus(height, eye_m), per_along), before = vf32_load(row + bin);
        rose |= vu32_bits(vf32_less(before, slope));
        vf32_store(row + bin, vf32_max(before, slope));
    }
    return rose;
}

#include "space/horizon_walk.h"

VASTI_KERNEL void VASTI_TWIN(vasti_horizon_walk)(vasti_horizon *horizon, unsigned index, const vasti_height_grid *grids,
                                                 size_t count, const vast_dvec3 *eye, double reach) {
    walk_face(horizon, index, grids, count, eye, reach);
}

VASTI_KERNEL uint32_t VASTI_TWIN(vasti_horizon_eight)(const vasti_horizon *horizon, unsigned index,
                                                      const vasti_eight_boxes *boxes, const vasti_box_shift *shift,
                                                      uint32_t wanted) {
    const vasti_horizon_face *face = &horizon->faces[index];
    const unsigned along = index & 2, across = 2 - along;
    const vf32 zero = vf32_all(0), one = vf32_all(1), least = vf32_all(VASTI_LEAST_ALONG),
               first_bin = vf32_all((float)face->first_bin), end_bin = vf32_all((float)face->end_bin);
    const float middle = BINS / 2.f;
    int32_t firsts[8], ends[8], bands[8];
    float slopes[8];
    uint32_t within = 0;
    for (int i = 0; i < 8; i += VASTI_LANES) {
        const vf32 low = vf32_plus(vf32_load(boxes->low[along] + i), shift->low[along]),
                   high = vf32_plus(vf32_load(boxes->high[along] + i), shift->high[along]),
                   left = vf32_plus(vf32_load(boxes->low[across] + i), shift->low[across]),
                   right = vf32_plus(vf32_load(boxes->high[across] + i), shift->high[across]),
                   top = vf32_plus(vf32_load(boxes->high[1] + i), shift->high[1]),
                   near = vf32_max(vf32_max(index % 2 ? low : vf32_sub(zero, high), zero),
                                   vf32_max(left, vf32_sub(zero, right))),
                   far = index % 2 ? high : vf32_sub(zero, low), by_near = vf32_div(one, vf32_max(near, least)),
                   by_far = vf32_div(one, vf32_max(far, least)),
                   first = vf32_plus(vf32_times(vf32_min(vf32_mul(left, by_near), vf32_mul(left, by_far)), middle),
                                     middle - VASTI_BIN_MARGIN),
                   end = vf32_plus(vf32_times(vf32_max(vf32_mul(right, by_near), vf32_mul(right, by_far)), middle),
                                   middle + 1 + VASTI_BIN_MARGIN),
                   units = vf32_min(vf32_plus(vf32_times(near, horizon->per_unit), VASTI_OCTAVE_BANDS),
                                    vf32_all(VASTI_HORIZON_REACH - 1));
        within |= vu32_bits(vf32_at_most(near, far)) << i;
        vu32_store(firsts + i, vf32_truncate(vf32_min(vf32_max(first, first_bin), end_bin)));
        vu32_store(ends + i, vf32_truncate(vf32_max(vf32_min(end, end_bin), zero)));
        vu32_store(bands + i, vu32_right(vf32_to_bits(units), VASTI_BAND_SHIFT));
        vf32_store(slopes + i, vf32_plus(vf32_max(vf32_mul(top, by_near), vf32_mul(top, by_far)), horizon->margin));
    }
    for (within &= wanted; within; within &= within - 1) {
        const unsigned i = vasti_lowest_bit(within);
        const float *row = face->rows[face->row_of[bands[i] - VASTI_BAND_BIAS]];
        wanted &= ~((uint32_t)!vasti_all_greater(row, firsts[i], ends[i], slopes[i]) << i);
    }
    return wanted;
}
#endif
