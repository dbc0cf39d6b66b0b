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

#define VASTI_BAD_SHAPE_TEXT "has an unknown kind, or a size that is NaN, negative or past 1e9 m"
bool vasti_shape_valid(const vast_shape *shape);

static inline bool vasti_shape_solid(const vast_shape *shape) {
    return shape->kind == VAST_SHAPE_CAPSULE || shape->kind == VAST_SHAPE_BOX;
}

// A box that holds it, which is quicker to find than the solid.
vasti_box vasti_shape_bounds(const vast_shape *shape, const vasti_placing *placing);
vasti_solid vasti_shape_place(const vast_shape *shape, const vasti_placing *placing);
vasti_solid vasti_capsule(vast_dvec3 centre, vast_dvec3 half_line, double radius);

// Both rotations are unit.
bool vasti_solids_touch(const vasti_solid *a, const vasti_solid *b);
// False if the sweep ends before it meets the solid.
bool vasti_solid_cast(const vasti_solid *solid, const vasti_cast *sweep, double *distance, vast_dvec3 *normal);

#endif
