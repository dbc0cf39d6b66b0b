// Whether a run of floats are all greater than a value. A file that includes simd.h first gets the vector form.
#ifndef VASTI_ROW_SCAN_H
#define VASTI_ROW_SCAN_H

#include "base/cpu.h"

#ifdef VASTI_LANES
// It reads whole eights, so up to seven floats past the end.
VASTI_VECTOR bool vasti_all_greater(const float *row, int32_t first, int32_t end, float value) {
    for (; first < end; first += 8) {
        unsigned greater = 0;
        for (int lane = 0; lane < 8; lane += VASTI_LANES)
            greater |= vu32_bits(vf32_less(vf32_all(value), vf32_load(row + first + lane))) << lane;
        if (greater != 255)
            return (int32_t)vasti_lowest_bit(~greater) >= end - first;
    }
    return true;
}
#else
static inline bool vasti_all_greater(const float *row, int32_t first, int32_t end, float value) {
    for (; first < end; first++)
        if (!(value < row[first]))
            return false;
    return true;
}
#endif

#endif
