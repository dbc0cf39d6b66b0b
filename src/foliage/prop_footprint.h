// The ground that a prop covers, seen from above.
#ifndef VASTI_PROP_FOOTPRINT_H
#define VASTI_PROP_FOOTPRINT_H

#include "foliage/triangle.h"

enum { VASTI_OUTLINE_SIDES = 32, VASTI_COVER_SIDE = 128 };

// A convex polygon whose sides face evenly all round, as how far each lies from zero.
typedef struct vasti_convex {
    double sides_m[VASTI_OUTLINE_SIDES];
} vasti_convex;

typedef struct vasti_prop_footprint {
    vast_dvec3 facings[VASTI_OUTLINE_SIDES]; // Of the sides of every `vasti_convex`. They are level.
    vasti_convex outline;
    vasti_box bounds;
    // A bit for each square of a grid over the bounds that has a triangle over it, so that a yard keeps its grass.
    uint64_t covered[VASTI_COVER_SIDE][VASTI_COVER_SIDE / 64];
} vasti_prop_footprint;

// An empty one, to add to. `bounds` holds all that will be added.
void vasti_prop_footprint_start(vasti_prop_footprint *f, vasti_box bounds);
void vasti_prop_footprint_add_triangle(vasti_prop_footprint *f, const vasti_triangle *t);
void vasti_prop_footprint_add_solid(vasti_prop_footprint *f, const vasti_solid *solid);
// Whether a point of the model's space is over or under it, or nearly.
bool vasti_prop_footprint_covers(const vasti_prop_footprint *f, vast_dvec3 point);
// How far from the root any of it lies, however it is tilted.
double vasti_prop_footprint_reach_m(const vasti_prop_footprint *f);

// A footprint where a prop stands.
typedef struct vasti_placed_outline {
    const vasti_prop_footprint *footprint;
    vast_dvec3 root;
    vast_dquat heading; // About Y. The outline is in these axes.
    vasti_convex outline;
    double radius_m; // Round the root.
} vasti_placed_outline;

vasti_placed_outline vasti_placed_outline_of(const vasti_prop_footprint *f, const vasti_placing *placing);
// Whether the line from `a` to `b` comes within `margin_m` of it, seen from above. Both are from its root.
bool vasti_placed_outline_meets(const vasti_placed_outline *placed, vast_dvec3 a, vast_dvec3 b, double margin_m);

#endif
