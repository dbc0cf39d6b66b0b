// One triangle, which is solid from both sides, against capsules and boxes.
#ifndef VASTI_TRIANGLE_H
#define VASTI_TRIANGLE_H

#include "foliage/shape.h"

typedef struct vasti_triangle {
    vast_dvec3 corners[3];
} vasti_triangle;

// Its length is twice the area.
static inline vast_dvec3 vasti_triangle_facing(const vasti_triangle *t) {
    return vasti_cross(vasti_sub(t->corners[1], t->corners[0]), vasti_sub(t->corners[2], t->corners[0]));
}

// The shortest way from the triangle to the line from `centre − arm` to `centre + arm`, which is zero if that pierces
// it. `nearest` gets the point of the triangle where the way starts.
vast_dvec3 vasti_triangle_gap(const vasti_triangle *t, vast_dvec3 centre, vast_dvec3 arm, vast_dvec3 *nearest);
// These two are as `vasti_solids_touch` and `vasti_solid_cast`.
bool vasti_triangle_touches(const vasti_triangle *t, const vasti_solid *solid);
bool vasti_triangle_cast(const vasti_triangle *t, const vasti_cast *sweep, double *distance, vast_dvec3 *normal);

#endif
