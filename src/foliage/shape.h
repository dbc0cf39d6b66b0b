// Plants' shapes, and the geometry of rounded boxes.
#ifndef VASTI_SHAPE_H
#define VASTI_SHAPE_H

#include "foliage/boxes.h"

#include <vast/foliage.h>

// A vast_volume, measured from some point nearby.
typedef struct vasti_solid {
    vast_dvec3 centre;
    vast_dquat rotation;
    vast_dvec3 half;
    double radius;
} vasti_solid;

// Where a shape is put.
typedef struct vasti_placing {
    vast_dvec3 pos;
    vast_dquat rotation;
    double scale;
} vasti_placing;

// A capsule that moves.
typedef struct vasti_cast {
    vast_dvec3 from, direction, half_line; // The direction is unit.
    double radius, length;
} vasti_cast;

#define VASTI_TOUCHING_M 1e-8
#define VASTI_BAD_SHAPE_TEXT "has an unknown kind, or a size that is NaN, negative or past 1e9 m"
bool vasti_shape_valid(const vast_shape *shape);

static inline bool vasti_shape_solid(const vast_shape *shape) {
    return (1u << VAST_SHAPE_CAPSULE | 1u << VAST_SHAPE_BOX | 1u << VAST_SHAPE_TRIANGLES) >> shape->kind & 1;
}

static inline vast_shape vasti_sphere_shape(const vast_sphere *sphere) {
    return (vast_shape){VAST_SHAPE_CAPSULE, sphere->radius, sphere->centre, sphere->centre};
}

static inline bool vasti_solid_is_line(const vasti_solid *solid) {
    return (solid->half.x == 0) + (solid->half.y == 0) + (solid->half.z == 0) >= 2;
}

// A box that holds it, which is quicker to find than the solid. To these two, triangles are the box from `a` to `b`.
vasti_box vasti_shape_bounds(const vast_shape *shape, const vasti_placing *placing);
vasti_solid vasti_shape_place(const vast_shape *shape, const vasti_placing *placing);
vasti_solid vasti_capsule(vast_dvec3 centre, vast_dvec3 half_line, double radius);

// Both rotations are unit.
bool vasti_solids_touch(const vasti_solid *a, const vasti_solid *b);
// False if the sweep ends before it meets the solid.
bool vasti_solid_cast(const vasti_solid *solid, const vasti_cast *sweep, double *distance, vast_dvec3 *normal);

// A sweep on its way to a convex shape. The distance between them is a convex function of the travel, so Newton's steps
// never pass the contact.
typedef struct vasti_advance {
    vast_dvec3 pos, direction, normal;
    double travel;
    int steps;
    bool has_missed;
} vasti_advance;

static inline vasti_advance vasti_advance_start(vast_dvec3 from, vast_dvec3 direction) {
    return (vasti_advance){from, direction, .normal = vasti_scale(direction, -1)};
}

// Takes one step, given the shortest way from the shape to the sweep. False once it is within `radius`, or has missed.
static inline bool vasti_advance_by(vasti_advance *a, vast_dvec3 gap, double radius, double length) {
    enum { MOST_STEPS = 64 };
    const double distance = vasti_length(gap), clear = distance - radius;
    if (distance > VASTI_TOUCHING_M)
        a->normal = vasti_scale(gap, 1 / distance);
    if (clear <= VASTI_TOUCHING_M)
        return false;
    const double closing = -vasti_dot(a->normal, a->direction), step = closing > 0 ? clear / closing : HUGE_VAL;
    a->travel += step;
    a->has_missed = !(a->travel <= length && isfinite(a->travel));
    if (a->has_missed)
        return false;
    a->pos = vasti_along(a->pos, a->direction, step);
    return ++a->steps < MOST_STEPS;
}

#endif
