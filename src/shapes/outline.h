// The line that a shape is drawn round, as straight segments under a tree of boxes. All is in metres from the shape's
// anchor.
#ifndef VASTI_OUTLINE_H
#define VASTI_OUTLINE_H

#include "space/vector.h"

#include <vast/shapes.h>

typedef struct vasti_rect {
    double min_x, min_z, max_x, max_z;
} vasti_rect;

typedef struct vasti_segment {
    double x, z, dx, dz;
    double inverse_square; // Of its length, or zero if it is a point.
    double start_m;        // How far along the line it starts.
} vasti_segment;

enum { VASTI_LEAF_SEGMENTS = 4, VASTI_OUTLINE_DEPTH = 24 };

typedef struct vasti_outline {
    vasti_rect bounds;
    vasti_segment *segments;
    vasti_rect *boxes; // Box n holds boxes 2n and 2n + 1. Box 1 is `bounds`, and from `leaves` on they hold segments.
    uint32_t count, leaves;
    double length_m;
    bool is_filled;
} vasti_outline;

// These take a shape whose numbers have been checked. The outline lives in `memory`, of `vasti_outline_bytes`.
size_t vasti_outline_bytes(const vast_land_shape *shape);
void vasti_outline_build(vasti_outline *outline, const vast_land_shape *shape, void *memory);
// Refuses a polygon that crosses itself, or has a ring with no area.
vast_result vasti_outline_check_polygon(const vasti_outline *outline, const vast_land_shape *shape, vast_error *error);

// Compilers make branches of a clamp to constants, and plants come in an order that defeats any guess at those.
static inline double vasti_saturate(double share) {
    return (fabs(share) - fabs(share - 1) + 1) / 2;
}

static inline bool vasti_rect_holds(const vasti_rect *rect, double x, double z) {
    return (x >= rect->min_x) & (x <= rect->max_x) & (z >= rect->min_z) & (z <= rect->max_z);
}

static inline double vasti_rect_square_gap(const vasti_rect *rect, double x, double z) {
    double across = vasti_max(rect->min_x - x, x - rect->max_x), along = vasti_max(rect->min_z - z, z - rect->max_z);
    across += fabs(across);
    along += fabs(along);
    return (across * across + along * along) / 4;
}

// `share` gets how far along the segment its nearest point is.
static inline double vasti_segment_square_gap(const vasti_segment *segment, double x, double z, double *share) {
    x -= segment->x;
    z -= segment->z;
    *share = vasti_saturate((x * segment->dx + z * segment->dz) * segment->inverse_square);
    x -= *share * segment->dx;
    z -= *share * segment->dz;
    return x * x + z * z;
}

// The way to the line, which is negative inside a polygon. It is exact up to `limit_m` either way, and past that it is
// HUGE_VAL with its sign.
double vasti_outline_distance(const vasti_outline *outline, double x, double z, double limit_m);

// The segments from `first` up to `end`. A short one is quicker to go through than the tree. With no end, it is none.
typedef struct vasti_stretch {
    uint32_t first, end;
} vasti_stretch;

// A short one that has every segment within `limit_m` of a point, if there is one. A polygon's is all of it.
vasti_stretch vasti_outline_stretch(const vasti_outline *outline, double x, double z, double limit_m);
// The same, for a point whose segments all lie in `wider`.
vasti_stretch vasti_outline_narrow(const vasti_outline *outline, vasti_stretch wider, double x, double z,
                                   double limit_m);

// All that is within `radius_m` of a segment.
typedef struct vasti_stadium {
    vasti_segment axis;
    double radius_m;
} vasti_stadium;

// One that holds a stretch, and for a polygon its inside.
vasti_stadium vasti_stretch_bounds(const vasti_outline *outline, vasti_stretch stretch);

// Whether a ray towards +X crosses an edge. A polygon's points are on a grid that makes `z + dz` exact.
static inline bool vasti_segment_crosses(const vasti_segment *s, double x, double z) {
    return ((s->z > z) != (s->z + s->dz > z)) & (((x - s->x) * s->dz < (z - s->z) * s->dx) == (s->dz > 0));
}

// As `vasti_outline_distance`, to the nearest segment of a stretch.
static inline double vasti_stretch_distance(const vasti_outline *outline, vasti_stretch stretch, double x, double z) {
    const vasti_segment *const first = outline->segments + stretch.first, *const end = outline->segments + stretch.end;
    double share, square = HUGE_VAL;
    int inside = 0;
    for (const vasti_segment *s = first; s < end; s++)
        square = vasti_min(square, vasti_segment_square_gap(s, x, z, &share));
    for (const vasti_segment *s = first; outline->is_filled && s < end; s++)
        inside ^= vasti_segment_crosses(s, x, z);
    return sqrt(square) * (1 - 2 * inside);
}

// Is given the nearest point of a segment: how far off it is, and how far along the line.
typedef void vasti_segment_visitor(void *user, double distance_m, double along_m);
// Visits those within the limit, in order. They must lie in `among`, unless that is none.
void vasti_outline_visit(const vasti_outline *outline, vasti_stretch among, double x, double z, double limit_m,
                         vasti_segment_visitor *visit, void *user);
vast_land_point vasti_outline_point(const vasti_outline *outline, double along_m);

#endif
