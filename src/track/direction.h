// The way that a track or a bend runs.
#ifndef VASTI_TRACK_DIRECTION_H
#define VASTI_TRACK_DIRECTION_H

#include "space/vector.h"

// Makes it a unit vector, and zero into −Z. False if it is not finite.
static inline bool vasti_track_direction(vast_dvec3 *direction) {
    if (!vasti_finite(*direction))
        return false;
    vast_dvec3 size = vasti_abs(*direction);
    // Dividing by the largest part first keeps the squares in range.
    double most = vasti_max(size.x, vasti_max(size.y, size.z));
    vast_dvec3 d = {0, 0, -1};
    if (most > 0)
        d = (vast_dvec3){direction->x / most, direction->y / most, direction->z / most};
    *direction = vasti_scale(d, 1 / vasti_length(d));
    return true;
}

#endif
