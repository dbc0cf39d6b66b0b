// What one shape does to the height of one point.
#ifndef VASTI_SCULPT_H
#define VASTI_SCULPT_H

#include "land/derive.h"
#include "shapes/view.h"

// One loader's. Smoothing and grading read the ground round a point, at nodes that it remembers.
typedef struct vasti_sculptor {
    vasti_deriver deriver;
    vasti_shape_view under_grade, under_smooth;
    struct vasti_ground_node *nodes;
    size_t node_count;
    size_t misses; // The nodes that were worked out in this load.
    struct vasti_road_nodes {
        uint64_t shape_key, epoch;
        int32_t middle;
        double heights_m[3];
    } last_road;    // Neighbouring samples mostly share their three.
    uint64_t epoch; // Raise it to forget the nodes.
} vasti_sculptor;

void vasti_sculptor_release(vasti_sculptor *sculptor);
// For a shape that smooths or grades, and reaches the point.
vast_result vasti_sculpt_target(vasti_sculptor *sculptor, const vasti_land_shape *shape, const vasti_shape_point *at,
                                double *target_m, vast_error *error);

// The target of a shape that neither smooths nor grades.
static inline double vasti_sculpt_level(const vasti_land_shape *shape, double height_m) {
    return shape->desc.effects & VAST_EFFECT_LEVEL ? shape->desc.level_m : height_m;
}

static inline double vasti_sculpt_by(const vasti_land_shape *shape, double weight, double height_m, double target_m) {
    target_m += shape->desc.raise_m;
    return weight < 1 ? height_m + weight * (target_m - height_m) : target_m;
}

// `at` has a distance that is exact up to the shape's `faded_m`.
static inline double vasti_sculpt_towards(const vasti_land_shape *shape, const vasti_shape_point *at, double height_m,
                                          double target_m) {
    return vasti_sculpt_by(shape, shape->desc.strength * vasti_fade(at->distance_m, shape->whole_m, shape->faded_m),
                           height_m, target_m);
}

// `height_m` comes as the shapes before this one left it.
static inline vast_result vasti_sculpt(vasti_sculptor *sculptor, const vasti_land_shape *shape,
                                       const vasti_shape_point *at, double *height_m, vast_error *error) {
    if (at->distance_m > shape->faded_m)
        return VAST_OK;
    double target_m = vasti_sculpt_level(shape, *height_m);
    if (shape->look_m > 0)
        VASTI_TRY(vasti_sculpt_target(sculptor, shape, at, &target_m, error));
    *height_m = vasti_sculpt_towards(shape, at, *height_m, target_m);
    return VAST_OK;
}

#endif
