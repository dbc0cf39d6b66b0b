// The room that trunks take in one cell, seen from above, and a grid that finds those that touch.
#ifndef VASTI_FOOTPRINTS_H
#define VASTI_FOOTPRINTS_H

#include "base/memory.h"

#include <stdbool.h>
#include <vast/foliage.h>

// A capsule round a species' solid part and half the gap between two, at scale 1 and in its own axes.
typedef struct vasti_trunk {
    bool is_solid; // If not it is only a stem, which is in no other plant's way.
    bool z_up;
    vast_dvec3 centre, half;
    double radius_m;
    double most_scale; // A larger plant takes no more room than one of this scale.
    double reach_m;    // From the root, for any plant of the rule.
} vasti_trunk;

// A prop that has only triangles is its `sphere`.
vast_shape vasti_trunk_shape(const vast_shape *shape, bool is_prop, vast_sphere sphere);
vasti_trunk vasti_trunk_of(const vast_shape *shape, const vast_scatter_rule *rule, const vast_scatter_cell *cell);

// All within `radius` of the line from the centre less `half` to the centre plus it, in metres from the cell's corner.
typedef struct vasti_footprint {
    float u, v, half_u, half_v, radius;
    uint32_t kind; // One bit.
    uint64_t turn; // It is in the way of those whose turn is later.
} vasti_footprint;

// With no kind or turn.
vasti_footprint vasti_footprint_of(const vasti_trunk *trunk, const vast_placement *plant);

// One of the footprints in a square. `next` counts as `firsts` do.
typedef struct vasti_footprint_link {
    uint32_t footprint, next;
} vasti_footprint_link;

// Start it zeroed. It keeps its memory from one cell to the next.
typedef struct vasti_footprints {
    double squares_a_metre;
    uint32_t side;
    VASTI_ARRAY(vasti_footprint) all;
    VASTI_ARRAY(uint32_t) firsts; // For each square, one more than the index of its first link, or zero.
    VASTI_ARRAY(vasti_footprint_link) links;
} vasti_footprints;

// Empties it, for a cell where about `count` footprints will together have boxes of `area_m2`.
vast_result vasti_footprints_start(vasti_footprints *grid, const vast_host *host, double size_m, double count,
                                   double area_m2, vast_error *error);
vast_result vasti_footprints_add(vasti_footprints *grid, const vast_host *host, const vasti_footprint *footprint,
                                 vast_error *error);
// Whether one of `kinds` with an earlier turn touches it.
bool vasti_footprints_block(const vasti_footprints *grid, const vasti_footprint *footprint, uint32_t kinds);
bool vasti_footprint_is_inside(const vasti_footprint *footprint, double size_m);
void vasti_footprints_release(vasti_footprints *grid, const vast_host *host);

#endif
