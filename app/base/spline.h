// A cubic through keys at uneven times, after Catmull and Rom. It gives weights, which serve any kind of value.
#ifndef APP_BASE_SPLINE_H
#define APP_BASE_SPLINE_H

#include "base/vector.h"

typedef struct spline_blend {
    size_t keys[4];
    double weights[4];
} spline_blend;

// Each key starts with its time as a double. The curve is at rest at the last, and with `from_rest` at the first.
spline_blend spline_at(const void *keys, size_t count, size_t stride, double time_s, bool from_rest);
// One rotation for each of the blend's keys.
vast_dquat spline_rotation(const spline_blend *blend, const vast_dquat rotations[4]);

#endif
