#include "foliage/shape.h"
#include "space/box_distance.h"

#define LARGEST_M 1e9

bool vasti_shape_valid(const vast_shape *shape) {
    return shape->kind <= VAST_SHAPE_NONE && shape->radius_m >= 0 && shape->radius_m < LARGEST_M &&
           vasti_length(vasti_widen(shape->a)) < LARGEST_M && vasti_length(vasti_widen(shape->b)) < LARGEST_M;
}

static vast_dvec3 middle_of(const vast_shape *shape, const vasti_placing *placing) {
    vast_dvec3 middle = vasti_scale(vasti_add(vasti_widen(shape->a), vasti_widen(shape->b)), placing->scale / 2);
    return vasti_add(placing->pos, vasti_rotate(placing->rotation, middle));
}

static vast_dvec3 half_of(const vast_shape *shape, const vasti_placing *placing) {
    return vasti_scale(vasti_sub(vasti_widen(shape->b), vasti_widen(shape->a)), placing->scale / 2);
}

vasti_box vasti_shape_bounds(const vast_shape *shape, const vasti_placing *placing) {
    vast_dvec3 half = half_of(shape, placing);
    half = shape->kind != VAST_SHAPE_CAPSULE ? vasti_turned_half(placing->rotation, half)
                                             : vasti_abs(vasti_rotate(placing->rotation, half));
    return vasti_box_around(middle_of(shape, placing), vasti_pad(half, shape->radius_m * placing->scale));
}

vasti_solid vasti_capsule(vast_dvec3 centre, vast_dvec3 half_line, double radius) {
    // Either end will do, and the turn from z to the nearer one is well defined.
    vast_dvec3 end = half_line.z < 0 ? vasti_scale(half_line, -1) : half_line;
    double length = vasti_length(end);
    return (vasti_solid){
        centre, vasti_quat_unit((vast_dquat){-end.y, end.x, 0, length + end.z}), {0, 0, length}, radius};
}

vasti_solid vasti_shape_place(const vast_shape *shape, const vasti_placing *placing) {
    vast_dvec3 centre = middle_of(shape, placing), half = half_of(shape, placing);
    double radius = shape->radius_m * placing->scale;
    if (shape->kind != VAST_SHAPE_CAPSULE)
        return (vasti_solid){centre, vasti_quat_unit(placing->rotation), vasti_abs(half), radius};
    return vasti_capsule(centre, vasti_rotate(placing->rotation, half), radius);
}

static bool apart_along(vast_dvec3 axis, const vasti_solid *a, vast_dvec3 centre, const vast_dvec3 arms[3],
                        double pad) {
    double reach = vasti_dot(vasti_abs(axis), a->half) + pad * vasti_length(axis);
    for (int i = 0; i < 3; i++)
        reach += fabs(vasti_dot(axis, arms[i]));
    return fabs(vasti_dot(axis, centre)) > reach;
}

// Gottschalk, Lin and Manocha, "OBBTree", 1996: two boxes that are apart are so along one of 15 axes.
static bool boxes_touch(const vasti_solid *a, const vasti_solid *b, vast_dvec3 centre, vast_dquat turn, double pad) {
    static const vast_dvec3 units[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    vast_dvec3 axes[3], arms[3];
    for (int i = 0; i < 3; i++) {
        axes[i] = vasti_rotate(turn, units[i]);
        arms[i] = vasti_scale(axes[i], vasti_dot(b->half, units[i]));
    }
    for (int i = 0; i < 3; i++) {
        if (apart_along(units[i], a, centre, arms, pad) || apart_along(axes[i], a, centre, arms, pad))
            return false;
        for (int j = 0; j < 3; j++)
            if (apart_along(vasti_cross(units[i], axes[j]), a, centre, arms, pad))
                return false;
    }
    return true;
}

bool vasti_solids_touch(const vasti_solid *a, const vasti_solid *b) {
    const vasti_solid *box = vasti_solid_is_line(b) ? a : b, *other = vasti_solid_is_line(b) ? b : a;
    vast_dvec3 centre = vasti_unrotate(box->rotation, vasti_sub(other->centre, box->centre));
    vast_dquat turn = vasti_quat_multiply(vasti_quat_inverse(box->rotation), other->rotation);
    double reach = a->radius + b->radius + VASTI_TOUCHING_M;
    if (!vasti_solid_is_line(other))
        return boxes_touch(box, other, centre, turn, reach);
    vast_dvec3 gap = vasti_line_gap(box->half, centre, vasti_rotate(turn, other->half));
    return vasti_dot(gap, gap) <= reach * reach;
}

bool vasti_solid_cast(const vasti_solid *solid, const vasti_cast *sweep, double *distance, vast_dvec3 *normal) {
    const vast_dvec3 arm = vasti_unrotate(solid->rotation, sweep->half_line);
    vasti_advance at = vasti_advance_start(vasti_unrotate(solid->rotation, vasti_sub(sweep->from, solid->centre)),
                                           vasti_unrotate(solid->rotation, sweep->direction));
    while (
        vasti_advance_by(&at, vasti_line_gap(solid->half, at.pos, arm), solid->radius + sweep->radius, sweep->length))
        ;
    if (at.has_missed)
        return false;
    *distance = at.travel;
    *normal = vasti_rotate(solid->rotation, at.normal);
    return true;
}
