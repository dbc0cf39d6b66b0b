#include "motion/turn.h"

#include <vast/motion/gravity.h>

// Below this sine, rounding decides which way a cross product points.
static const double PARALLEL = 1e-9;

vast_dvec3 vasti_square_to(vast_dvec3 a, vast_dvec3 hint) {
    vast_dvec3 flat = vasti_flatten(hint, a);
    if (!(vasti_length(flat) > PARALLEL * vasti_length(hint)))
        flat = vasti_flatten(fabs(a.z) < 0.9 ? (vast_dvec3){0, 0, -1} : (vast_dvec3){0, 1, 0}, a);
    return vasti_scale(flat, 1 / vasti_length(flat));
}

vast_dquat vasti_turn_towards(vast_dvec3 from, vast_dvec3 to, vast_dvec3 hint, double max_rad) {
    if (!(max_rad > 0))
        return (vast_dquat){0, 0, 0, 1};
    vast_dvec3 axis = vasti_cross(from, to);
    double sine = vasti_length(axis), cosine = vasti_dot(from, to);
    // An angle is less than its tangent, so the usual small turn needs no trigonometry.
    if (cosine > 0 && sine <= max_rad * cosine)
        return vasti_quat_unit((vast_dquat){axis.x, axis.y, axis.z, 1 + cosine});
    axis = vasti_square_to(from, cosine > 0 || sine > PARALLEL ? axis : hint);
    return vasti_turn_about(axis, vasti_min(vasti_atan2(sine, cosine), max_rad));
}

vast_dquat vast_dquat_upright(const vast_dquat *rotation, const vast_dvec3 *own_up, const vast_dvec3 *up,
                              double max_rad) {
    const vast_dvec3 y = {0, 1, 0};
    vast_dquat now = vasti_quat_unit(*rotation);
    vast_dvec3 from = vasti_rotate(now, own_up ? vasti_direction_or(*own_up, y) : y);
    vast_dvec3 forward = vasti_rotate(now, (vast_dvec3){0, 0, -1});
    vast_dquat turn = vasti_turn_towards(from, vasti_direction_or(*up, from), forward, max_rad);
    return vasti_quat_unit(vasti_quat_multiply(turn, now));
}
