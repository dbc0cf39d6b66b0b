// The horizon, with the kernels that define its results.
#include "base/row_scan.h"
#include "space/horizon_kernels.h"

#include <string.h>

#define HORIZON static

// Raises eight bins to the lowest ground in each. False if none rose.
static bool lift_eight(float *row, const float *edges, const float *lowest, float eye_m, float per_along) {
    bool rose = false;
    for (int bin = 0; bin < 8; bin++) {
        float slope = (vasti_minf(lowest[bin], vasti_minf(edges[bin], edges[bin + 1])) - eye_m) * per_along;
        rose |= row[bin] < slope;
        row[bin] = vasti_maxf(row[bin], slope);
    }
    return rose;
}

#include "space/horizon_walk.h"

void vasti_horizon_walk_scalar(vasti_horizon *horizon, unsigned index, const vasti_height_grid *grids, size_t count,
                               const vast_dvec3 *eye, double reach) {
    walk_face(horizon, index, grids, count, eye, reach);
}

bool vasti_horizon_face_hides(const vasti_horizon *horizon, unsigned index, float near, float far, float left,
                              float right, float top) {
    const vasti_horizon_face *face = &horizon->faces[index];
    // Nothing within a face is nearer along it than it is across.
    near = vasti_maxf(vasti_maxf(near, 0), vasti_maxf(left, 0 - right));
    if (!(near <= far))
        return true;
    const float by_near = 1 / vasti_maxf(near, VASTI_LEAST_ALONG), by_far = 1 / vasti_maxf(far, VASTI_LEAST_ALONG),
                middle = BINS / 2.f, first_bin = (float)face->first_bin, end_bin = (float)face->end_bin,
                first = vasti_minf(left * by_near, left * by_far) * middle + (middle - VASTI_BIN_MARGIN),
                end = vasti_maxf(right * by_near, right * by_far) * middle + (middle + 1 + VASTI_BIN_MARGIN),
                units = vasti_minf(near * horizon->per_unit + VASTI_OCTAVE_BANDS, VASTI_HORIZON_REACH - 1);
    uint32_t bits;
    memcpy(&bits, &units, sizeof bits);
    return vasti_all_greater(face->rows[face->row_of[(bits >> VASTI_BAND_SHIFT) - VASTI_BAND_BIAS]],
                             (int32_t)vasti_minf(vasti_maxf(first, first_bin), end_bin),
                             (int32_t)vasti_maxf(vasti_minf(end, end_bin), 0),
                             vasti_maxf(top * by_near, top * by_far) + horizon->margin);
}

uint32_t vasti_horizon_eight_scalar(const vasti_horizon *horizon, unsigned index, const vasti_eight_boxes *boxes,
                                    const vasti_box_shift *shift, uint32_t wanted) {
    const unsigned along = index & 2, across = 2 - along;
    for (uint32_t left = wanted; left; left &= left - 1) {
        const unsigned i = vasti_lowest_bit(left);
        const float low = boxes->low[along][i] + shift->low[along], high = boxes->high[along][i] + shift->high[along];
        if (!vasti_horizon_face_hides(horizon, index, index % 2 ? low : 0 - high, index % 2 ? high : 0 - low,
                                      boxes->low[across][i] + shift->low[across],
                                      boxes->high[across][i] + shift->high[across], boxes->high[1][i] + shift->high[1]))
            wanted &= ~(1u << i);
    }
    return wanted;
}
