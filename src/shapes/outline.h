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

static inline bool vasti_rect_holds(const vasti_rect *rect, double x, double z) {
    return (x >= rect->min_x) & (x <= rect->max_x) & (z >= rect->min_z) & (z <= rect->max_z);
}

static inline double vasti_rect_square_gap(const vasti_rect *rect, double x, double z) {
    double across = vasti_max(vasti_max(rect->min_x - x, x - rect->max_x), 0),
           along = vasti_max(vasti_max(rect->min_z - z, z - rect->max_z), 0);
    return across * across + along * along;
}

// `share` gets how far along the segment its nearest point is.
static inline double vasti_segment_square_gap(const vasti_segment *segment, double x, double z, double *share) {
    x -= segment->x;
    z -= segment->z;
    *share = vasti_clamp((x * segment->dx + z * segment->dz) * segment->inverse_square, 0, 1);
    x -= *share * segment->dx;
    z -= *share * segment->dz;
    return x * x + z * z;
}

// The way to the line, which is negative inside a polygon. It is exact up to `limit_m` either way, and past that it is
// HUGE_VAL with its sign.
double vasti_outline_distance(const vasti_outline *outline, double x, double z, double limit_m);

// Is given the nearest point of a segment: how far off it is, and how far along the line.
typedef void vasti_segment_visitor(void *user, double distance_m, double along_m);
void vasti_outline_visit(const vasti_outline *outline, double x, double z, double limit_m, vasti_segment_visitor *visit,
                         void *user);
vast_land_point vasti_outline_point(const vasti_outline *outline, double along_m);

#endif
