// ODE gives a capsule and a box one contact, so one that lies along the other rocks for ever. This adds the two ends of
// the line along which they touch.
#include "solver.h"

// The cosine within which a contact's normal is a face's.
#define FACING 0.99
#define SAME_POINT_M 0.01

// Narrows the shares of the line between `centre` ± `half` to where it is over a face across the box's `axis`.
static bool clip_to_face(const dReal *centre, const dReal *half, const dReal *lengths, int axis, double *shares) {
    for (int i = 0; i < 3; i++) {
        if (i == axis || (half[i] == 0 && fabs(centre[i]) <= lengths[i] / 2))
            continue;
        if (half[i] == 0)
            return false;
        const double a = (-lengths[i] / 2 - centre[i]) / half[i], b = (lengths[i] / 2 - centre[i]) / half[i];
        shares[0] = vasti_max(shares[0], vasti_min(a, b));
        shares[1] = vasti_min(shares[1], vasti_max(a, b));
    }
    return shares[0] < shares[1];
}

int vasti_ode_add_capsule_ends(dContactGeom *points) {
    const bool is_box_first = dGeomGetClass(points->g1) == dBoxClass;
    dGeomID box = is_box_first ? points->g1 : points->g2, capsule = is_box_first ? points->g2 : points->g1;
    if (dGeomGetClass(box) != dBoxClass || dGeomGetClass(capsule) != dCapsuleClass)
        return 1;
    const vast_dquat rotation = vasti_geom_rotation(box);
    const vast_dvec3 box_pos = vasti_from_ode(dGeomGetPosition(box));
    const vast_dvec3 out = vasti_scale(vasti_from_ode(points->normal), is_box_first ? -1 : 1);
    dReal radius, length;
    dGeomCapsuleGetParams(capsule, &radius, &length);
    const vast_dvec3 pos = vasti_from_ode(dGeomGetPosition(capsule)),
                     arm = vasti_rotate(vasti_geom_rotation(capsule), (vast_dvec3){0, 0, length / 2});
    // These are in the box's axes.
    dVector3 lengths, normal, centre, half;
    dGeomBoxGetLengths(box, lengths);
    vasti_to_ode(vasti_unrotate(rotation, out), normal);
    vasti_to_ode(vasti_unrotate(rotation, vasti_sub(pos, box_pos)), centre);
    vasti_to_ode(vasti_unrotate(rotation, arm), half);
    const int axis = fabs(normal[0]) > FACING ? 0 : fabs(normal[1]) > FACING ? 1 : 2;
    double shares[2] = {-1, 1};
    if (fabs(normal[axis]) <= FACING || !clip_to_face(centre, half, lengths, axis, shares))
        return 1;
    int count = 1;
    for (int end = 0; end < 2; end++) {
        const double height = copysign(1, normal[axis]) * (centre[axis] + shares[end] * half[axis]) - lengths[axis] / 2;
        const vast_dvec3 at = vasti_along(vasti_along(pos, arm, shares[end]), out, -radius);
        if (height > radius || vasti_length(vasti_sub(at, vasti_from_ode(points->pos))) < SAME_POINT_M)
            continue;
        points[count] = points[0];
        points[count].depth = vasti_min(radius - height, points->depth);
        vasti_to_ode(at, points[count++].pos);
    }
    return count;
}
