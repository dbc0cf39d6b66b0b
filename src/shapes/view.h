// The shapes that reach one square of ground, held so that many points can be asked quickly while the set changes.
#ifndef VASTI_SHAPES_VIEW_H
#define VASTI_SHAPES_VIEW_H

#include "shapes/set.h"

enum { VASTI_VIEW_SIDE = 8, VASTI_VIEW_BLOCKS = VASTI_VIEW_SIDE * VASTI_VIEW_SIDE };

typedef struct vasti_seen_shape {
    vasti_land_shape *shape;
    vasti_rect box; // Round all that it reaches and the margin, in metres from the corner.
} vasti_seen_shape;

// A shape that comes within the margin of one block of the square.
typedef struct vasti_block_shape {
    const vasti_land_shape *shape;
    double least_m, most_m; // No point of the block, with its blur, is nearer to the outline's line, or farther.
    vasti_stretch stretch;  // It has every segment within the shape's `read_m` of those points.
    vasti_stadium bounds;   // Of that stretch, from the view's corner, or endless if it is none, as on a ring.
    uint32_t effects;
    uint32_t block;
} vasti_block_shape;

// A quick test, for a point of the block in metres from the view's corner: whether the line is surely past `limit_m`.
static inline bool vasti_block_shape_is_past(const vasti_block_shape *here, double x_m, double z_m, double limit_m) {
    double share;
    limit_m += here->bounds.radius_m;
    return vasti_segment_square_gap(&here->bounds.axis, x_m, z_m, &share) > limit_m * limit_m;
}

// The distance of a point of the block. It is exact up to `limit_m`, which is at most the shape's `read_m` and half the
// view's blur if there is a stretch. If it is past that, so is the true one.
static inline double vasti_block_shape_distance(const vasti_block_shape *here, const vasti_lattice *lattice,
                                                vasti_site site, double limit_m) {
    return vasti_land_shape_point_among(here->shape, lattice, site, here->stretch, limit_m).distance_m;
}

// Start it zeroed. It keeps its memory from one square to the next.
typedef struct vasti_shape_view {
    vasti_shape_set *set;
    vasti_site corner;
    double size_m, blur_m, blocks_a_metre;
    uint32_t effects;                     // All those that its shapes have.
    VASTI_ARRAY(vasti_seen_shape) shapes; // In their order.
    VASTI_ARRAY(vasti_block_shape) unsorted, by_block;
    uint32_t block_starts[VASTI_VIEW_BLOCKS + 1];
} vasti_shape_view;

// Looks at the shapes with any of `effects` in a square, in place of those that it had. With a `blur_m`, each point
// stands for the ground within half that of it, and shapes that are far smaller are left out. Threads: any.
vast_result vasti_shape_view_open(vasti_shape_view *view, vasti_shape_set *set, vasti_site corner, double size_m,
                                  double blur_m, uint32_t effects, vast_error *error);
// The same with no blur, and with the shapes that come within `margin_m` too.
vast_result vasti_shape_view_open_wide(vasti_shape_view *view, vasti_shape_set *set, vasti_site corner, double size_m,
                                       double margin_m, uint32_t effects, vast_error *error);
// Only lists the shapes, and maybe a few more, and has no blocks. With a `step`, in samples, it leaves out those that
// fall between points so far apart from the corner.
vast_result vasti_shape_view_list(vasti_shape_view *view, vasti_shape_set *set, vasti_site corner, double size_m,
                                  double step, uint32_t effects, vast_error *error);
// Lets go of its shapes, and keeps its memory.
void vasti_shape_view_close(vasti_shape_view *view);
// Frees the memory of one that is closed, whose set may have gone.
void vasti_shape_view_free(vasti_shape_view *view, const vast_host *host);
// Lets go of its shapes, and frees its memory.
void vasti_shape_view_release(vasti_shape_view *view);

// The block of a point, in metres from the corner.
static inline unsigned vasti_shape_view_block(const vasti_shape_view *view, double x_m, double z_m) {
    return (unsigned)vasti_clamp(z_m * view->blocks_a_metre, 0, VASTI_VIEW_SIDE - 1) * VASTI_VIEW_SIDE +
           (unsigned)vasti_clamp(x_m * view->blocks_a_metre, 0, VASTI_VIEW_SIDE - 1);
}

// As `vasti_shape_set_visit`, for a point of the square, in metres from its corner.
void vasti_shape_view_visit(const vasti_shape_view *view, double x_m, double z_m, uint32_t effects,
                            vasti_shape_visitor *visit, void *user);

#endif
