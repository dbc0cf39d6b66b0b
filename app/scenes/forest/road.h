// A route along one side of the valley, that keeps dry and climbs little.
#ifndef APP_SCENES_FOREST_ROAD_H
#define APP_SCENES_FOREST_ROAD_H

#include "viewer/land/landscape.h"

// The x of the valley's floor.
double road_valley_x(const landscape *l, double z);
// Writes the `count` points that follow `from`, `step_m` apart along Z. `side` is 1 east of the floor, and −1 west.
void road_route(const landscape *l, vast_land_point from, double side, double step_m, size_t count,
                vast_land_point *points);

#endif
