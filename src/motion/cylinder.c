// A capsule inside a true cylinder.
#include "motion/turn.h"

#include <vast/motion/probe.h>

// The floor, or its edge, against one ball of the capsule.
static void touch_floor(const vast_cylinder *cylinder, vast_dvec3 axis, vast_dvec3 ball, vast_probe *probe) {
    vast_dvec3 out = vasti_flatten(ball, axis);
    double height = cylinder->radius_m - vasti_length(out), along = vasti_dot(ball, axis);
    if (height >= probe->radius_m)
        return;
    vast_dvec3 up = vasti_scale(vasti_square_to(axis, out), -1);
    double past = cylinder->width_m > 0 && !cylinder->closed ? fabs(along) - cylinder->width_m / 2 : 0;
    if (past <= 0) {
        vast_probe_add(probe, &up, probe->radius_m - height);
        return;
    }
    vast_dvec3 gap = vasti_along(vasti_scale(up, vasti_max(height, 0)), axis, copysign(past, along));
    vast_probe_add(probe, &gap, probe->radius_m - vasti_length(gap));
}

void vast_cylinder_collide(void *cylinder, vast_probe *probe) {
    const vast_cylinder *c = cylinder;
    vast_dvec3 axis = vasti_direction_or(c->axis, (vast_dvec3){0, 0, 1});
    vast_dvec3 middle = vast_pos_diff(&probe->centre, &c->centre);
    vast_dvec3 a = vasti_add(middle, probe->half_axis), b = vasti_sub(middle, probe->half_axis);
    if (vasti_min(vasti_length(vasti_flatten(a, axis)), vasti_length(vasti_flatten(b, axis))) >= c->radius_m)
        return;
    // The floor is concave, so a capsule meets it with its ends.
    touch_floor(c, axis, a, probe);
    if (vasti_dot(probe->half_axis, probe->half_axis) > 0)
        touch_floor(c, axis, b, probe);

    double along = vasti_dot(middle, axis), spread = fabs(vasti_dot(probe->half_axis, axis));
    if (!c->closed || c->width_m <= 0 || fabs(along) > c->width_m / 2 + probe->radius_m)
        return;
    for (int side = -1; side <= 1; side += 2) {
        vast_dvec3 inward = vasti_scale(axis, -side);
        vast_probe_add(probe, &inward, probe->radius_m + side * along + spread - c->width_m / 2);
    }
}
