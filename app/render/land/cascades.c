#include "render/land/cascades.h"
#include "base/vector.h"

// How far the sun may move, in radians, before the first cascade follows. The others wait longer.
#define SUN_STEP 0.002

void cascades_disturb(cascade *all) {
    for (int i = 0; i < CASCADES; i++)
        all[i].stale = true;
}

void cascades_forget(cascade *all, int count) {
    for (int i = 0; i < count; i++)
        all[i].drawn = false;
}

bool cascades_renew(cascade *all, int index, vast_dvec3 focus, vec3s sun, double elapsed_s) {
    cascade *c = &all[index];
    double step = c->box.radius / 4;
    vast_dvec3 stray = dvec_sub(shadow_box_in_axes(&c->box, focus), c->box.centre);
    c->age_s += elapsed_s;
    bool strayed =
        fmax(fabs(stray.x), fabs(stray.y)) > step * 0.75 || fabs(stray.z) > 4 * step ||
        vast_dvec3_length(dvec_sub(vast_dvec3_unit(dvec_widen(sun)), c->box.axes[2])) > SUN_STEP * (1 + 1.3 * index);
    // Cells arrive far away, so a near cascade has the least need to see them. The waits differ to spread the work.
    if (c->drawn && !strayed && !(c->stale && c->age_s > 4.3 - 0.6 * index))
        return false;
    *c = (cascade){shadow_box_facing(sun, c->box.radius, c->box.depth), .drawn = true};
    vast_dvec3 steps = dvec_scale(shadow_box_in_axes(&c->box, focus), 1 / step);
    c->box.centre = dvec_scale((vast_dvec3){round(steps.x), round(steps.y), round(steps.z)}, step);
    return true;
}
