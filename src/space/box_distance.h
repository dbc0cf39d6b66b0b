// How far points and lines are from boxes that lie along the axes.
#ifndef VASTI_BOX_DISTANCE_H
#define VASTI_BOX_DISTANCE_H

#include "space/vector.h"

static inline double vasti_box_distance(vast_dvec3 point, vast_dvec3 centre, vast_dvec3 half) {
    vast_dvec3 gap = vasti_sub(vasti_abs(vasti_sub(point, centre)), half);
    return vasti_length((vast_dvec3){vasti_max(gap.x, 0), vasti_max(gap.y, 0), vasti_max(gap.z, 0)});
}

// The shortest way from a box at zero to the line from `centre − arm` to `centre + arm`.
vast_dvec3 vasti_line_gap(vast_dvec3 half, vast_dvec3 centre, vast_dvec3 arm);

#endif
