#include "space/box_distance.h"

// The shortest way from a box at zero to a point.
static vast_dvec3 point_gap(vast_dvec3 half, vast_dvec3 p) {
    return vasti_sub(p, (vast_dvec3){vasti_clamp(p.x, -half.x, half.x), vasti_clamp(p.y, -half.y, half.y),
                                     vasti_clamp(p.z, -half.z, half.z)});
}

static vast_dvec3 gap_at(vast_dvec3 half, vast_dvec3 centre, vast_dvec3 arm, double t) {
    return point_gap(half, vasti_add(centre, vasti_scale(arm, t)));
}

// The slope of the squared distance rises along the line, and is straight between the places where it crosses the plane
// of a face.
vast_dvec3 vasti_line_gap(vast_dvec3 half, vast_dvec3 centre, vast_dvec3 arm) {
    double low = -1, high = 1;
    vast_dvec3 first = gap_at(half, centre, arm, low), last = gap_at(half, centre, arm, high);
    double low_slope = vasti_dot(first, arm), high_slope = vasti_dot(last, arm);
    if (low_slope >= 0)
        return first;
    if (high_slope <= 0)
        return last;
    const double crossings[6] = {(-half.x - centre.x) / arm.x, (half.x - centre.x) / arm.x,
                                 (-half.y - centre.y) / arm.y, (half.y - centre.y) / arm.y,
                                 (-half.z - centre.z) / arm.z, (half.z - centre.z) / arm.z};
    for (int i = 0; i < 6; i++) {
        if (!(crossings[i] > low && crossings[i] < high))
            continue;
        double slope = vasti_dot(gap_at(half, centre, arm, crossings[i]), arm);
        *(slope < 0 ? &low : &high) = crossings[i];
        *(slope < 0 ? &low_slope : &high_slope) = slope;
    }
    return gap_at(half, centre, arm, low + (high - low) * low_slope / (low_slope - high_slope));
}
