#include "world/shapes/shape_reach.h"

// A hard edge is a slope across two samples, which are under a metre apart there.
#define HARD_EDGE_M 2.0

// Holds all of its effects.
static void shape_bounds(const vast_land_shape *shape, double box[4]) {
    const double anchor[] = {vast_fixed_to_double(shape->anchor.x), vast_fixed_to_double(shape->anchor.z)};
    const vast_land_point zero = {0}, *points = shape->point_count ? shape->points : &zero;
    double low[] = {points->x_m, points->z_m}, high[] = {points->x_m, points->z_m}, longest_m = 0;
    for (size_t i = 1; i < shape->point_count; i++) {
        low[0] = fmin(low[0], points[i].x_m), low[1] = fmin(low[1], points[i].z_m);
        high[0] = fmax(high[0], points[i].x_m), high[1] = fmax(high[1], points[i].z_m);
        longest_m = fmax(longest_m, fabs(points[i].x_m - points[i - 1].x_m) + fabs(points[i].z_m - points[i - 1].z_m));
    }
    // A curve swings out between its points, by less than half of the way between them.
    double margin_m = shape->radius_m + fmax(shape->falloff_m, HARD_EDGE_M) +
                      (shape->outline == VAST_OUTLINE_PATH ? longest_m / 2 : 0);
    for (int axis = 0; axis < 2; axis++) {
        box[axis] = anchor[axis] + low[axis] - margin_m;
        box[axis + 2] = anchor[axis] + high[axis] + margin_m;
    }
}

void terrain_bounds(const vast_layout *layout, double box[4]) {
    const double corner[] = {layout->corner_x_m, layout->corner_z_m};
    const uint64_t samples[] = {layout->ring_radius_m != 0 ? 0 : layout->columns, layout->rows};
    for (int axis = 0; axis < 2; axis++) {
        box[axis] = samples[axis] ? corner[axis] : -INFINITY;
        box[axis + 2] = samples[axis] ? corner[axis] + (double)(samples[axis] - 1) * layout->spacing_m : INFINITY;
    }
}

// A line is tried a stretch at a time, since its box may hold a terrain that it goes round.
bool shape_is_on_terrain(const vast_land_shape *shape, const vast_layout *layout) {
    vast_land_shape part = *shape;
    double terrain[4], box[4];
    terrain_bounds(layout, terrain);
    if (shape->outline != VAST_OUTLINE_POLYGON && shape->point_count > 1)
        part.outline = VAST_OUTLINE_STROKE, part.point_count = 2;
    for (size_t first = 0; first + part.point_count <= shape->point_count; first++) {
        part.points = first ? shape->points + first : shape->points;
        shape_bounds(&part, box);
        if (box[0] <= terrain[2] && terrain[0] <= box[2] && box[1] <= terrain[3] && terrain[1] <= box[3])
            return true;
    }
    return false;
}

shape_reach shape_reach_of(const vast_land_shape *shape) {
    shape_reach reach = NO_REACH;
    if (shape->effects & VAST_EFFECT_PLANTS && shape->plant_share > 1) {
        reach.plant_share = shape->plant_share;
        shape_bounds(shape, reach.box);
    }
    return reach;
}

void shape_reach_add(shape_reach *to, const shape_reach *more) {
    for (int axis = 0; axis < 2; axis++) {
        to->box[axis] = fmin(to->box[axis], more->box[axis]);
        to->box[axis + 2] = fmax(to->box[axis + 2], more->box[axis + 2]);
    }
    to->plant_share = fmin(to->plant_share * more->plant_share, VAST_MAX_PLANT_SHARE);
}
