// How far a line segment is from another. See Ericson, Real-Time Collision Detection, chapter 5.
#ifndef VASTI_SEGMENT_DISTANCE_H
#define VASTI_SEGMENT_DISTANCE_H

#include "space/vector.h"

static inline double vasti_share_of(double part, double whole, double low) {
    return whole > 0 ? vasti_clamp(part / whole, low, 1) : 0;
}

// The shortest vector from the line between `a` and `b` to the line between ±`half`. It ends at `along` times `half`.
static inline vast_dvec3 vasti_segment_gap(vast_dvec3 half, vast_dvec3 a, vast_dvec3 b, double *along) {
    vast_dvec3 edge = vasti_sub(b, a);
    double hh = vasti_dot(half, half), ee = vasti_dot(edge, edge), he = vasti_dot(half, edge);
    double ha = vasti_dot(half, a), ea = vasti_dot(edge, a);
    double s = vasti_share_of(ha * ee - he * ea, hh * ee - he * he, -1);
    double t = vasti_share_of(s * he - ea, ee, 0);
    *along = vasti_share_of(ha + t * he, hh, -1);
    return vasti_sub(vasti_scale(half, *along), vasti_along(a, edge, t));
}

// Whether a point lies over or under a triangle, whose normal is along (b − a) × (c − a).
static inline bool vasti_is_over_triangle(const vast_dvec3 *corners, vast_dvec3 normal, vast_dvec3 point) {
    for (int i = 0; i < 3; i++) {
        vast_dvec3 edge = vasti_sub(corners[(i + 1) % 3], corners[i]);
        if (vasti_dot(vasti_cross(edge, vasti_sub(point, corners[i])), normal) < 0)
            return false;
    }
    return true;
}

#endif
