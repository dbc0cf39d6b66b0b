// Where shapes lie, and how far they thicken plants, which is all that they can do to stop a cell from loading.
#ifndef APP_WORLD_SHAPES_SHAPE_REACH_H
#define APP_WORLD_SHAPES_SHAPE_REACH_H

#include <math.h>
#include <stdbool.h>
#include <vast/land.h>

typedef struct shape_reach {
    double box[4];      // Round those that thicken, in the land's metres: the least x and z, then the greatest.
    double plant_share; // From 1 to VAST_MAX_PLANT_SHARE, wherever they may lie on one another.
} shape_reach;

#define NO_REACH ((shape_reach){{INFINITY, INFINITY, -INFINITY, -INFINITY}, 1})

// Where rules grow, as a box like that. It is infinite where the land is endless, and round a ring.
void terrain_bounds(const vast_layout *layout, double box[4]);
bool shape_is_on_terrain(const vast_land_shape *shape, const vast_layout *layout);

shape_reach shape_reach_of(const vast_land_shape *shape);
void shape_reach_add(shape_reach *to, const shape_reach *more);

static inline bool shape_reach_is_empty(const shape_reach *reach) {
    return reach->box[0] > reach->box[2];
}

#endif
