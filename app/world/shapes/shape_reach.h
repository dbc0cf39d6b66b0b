// Where shapes lie, and the most that they can do to stop a cell from loading: by moving its ground, or by thickening
// its plants.
#ifndef APP_WORLD_SHAPES_SHAPE_REACH_H
#define APP_WORLD_SHAPES_SHAPE_REACH_H

#include <math.h>
#include <stdbool.h>
#include <vast/land.h>

typedef struct shape_reach {
    double box[4];        // Round those that do either, in the land's metres: the least x and z, then the greatest.
    double low_m, high_m; // The levels that they set.
    double down_m, up_m;  // All that they lower and raise, wherever they may lie on one another.
    double plant_share;   // From 1 to VAST_MAX_PLANT_SHARE, likewise.
} shape_reach;

#define NO_REACH ((shape_reach){{INFINITY, INFINITY, -INFINITY, -INFINITY}, INFINITY, -INFINITY, 0, 0, 1})

// Where rules grow, as a box like that. It is infinite where the land is endless, and round a ring.
void terrain_bounds(const vast_layout *layout, double box[4]);
bool shape_is_on_terrain(const vast_land_shape *shape, const vast_layout *layout);

shape_reach shape_reach_of(const vast_land_shape *shape);
void shape_reach_add(shape_reach *to, const shape_reach *more);

static inline bool shape_reach_is_empty(const shape_reach *reach) {
    return reach->box[0] > reach->box[2];
}

// Widens the heights that the ground has without the shapes to those that it may have with them.
static inline void shape_reach_widen(const shape_reach *reach, double *low_m, double *high_m) {
    *low_m = fmin(*low_m, reach->low_m) - reach->down_m;
    *high_m = fmax(*high_m, reach->high_m) + reach->up_m;
}

#endif
