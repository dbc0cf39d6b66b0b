// Directions, and the turns between them.
#ifndef VASTI_TURN_H
#define VASTI_TURN_H

#include "base/trig.h"
#include "space/vector.h"

#include <vast/motion/look.h>

// a + k b
static inline vast_dvec3 vasti_along(vast_dvec3 a, vast_dvec3 b, double k) {
    return vasti_add(a, vasti_scale(b, k));
}
// `a` without its part along the unit vector `normal`.
static inline vast_dvec3 vasti_flatten(vast_dvec3 a, vast_dvec3 normal) {
    return vasti_along(a, normal, -vasti_dot(a, normal));
}
static inline vast_dvec3 vasti_direction_or(vast_dvec3 a, vast_dvec3 fallback) {
    double length = vasti_length(a);
    return length > 1e-150 && isfinite(length) ? vasti_scale(a, 1 / length) : fallback;
}
// A unit vector at right angles to the unit vector `a`, as near to `hint` as may be.
vast_dvec3 vasti_square_to(vast_dvec3 a, vast_dvec3 hint);
vast_dquat vasti_turn_about(vast_dvec3 unit_axis, double radians);
// The shortest turn between unit vectors, cut to `max_rad`. A half turn goes about `hint`.
vast_dquat vasti_turn_towards(vast_dvec3 from, vast_dvec3 to, vast_dvec3 hint, double max_rad);

// Makes up and forward unit and square again, and gives them their defaults.
void vasti_look_mend(vast_look *look);
void vasti_look_carry(vast_look *look, vast_dquat turn);
bool vasti_look_finite(const vast_look *look);

#endif
