// A clearing with cabins and a lake, and the road through it: shapes, materials and props, as any program gives them.
#ifndef APP_SCENES_FOREST_VILLAGE_H
#define APP_SCENES_FOREST_VILLAGE_H

#include "viewer/land/landscape.h"

enum { VILLAGE_CABINS = 11, VILLAGE_ROAD_POINTS = 165 };

// Where something stands, in the land's metres, and the way that its front faces.
typedef struct village_spot {
    vast_land_point at, facing;
} village_spot;

typedef struct village_plan {
    village_spot entrance; // On the road, looking in.
    village_spot cabins[VILLAGE_CABINS];
    double floors_m[VILLAGE_CABINS]; // The height of each one's pad.
    vast_land_point lake;
    double lake_m;                             // The height of its water.
    vast_land_point road[VILLAGE_ROAD_POINTS]; // From south to north.
} village_plan;

// Finds a site in view of the start of the course, and gives the landscape its ground, its props and their species.
void village_found(landscape *l);
const village_plan *village_of(const landscape *l);
// Where the road crosses a line of z, to about a metre. NaN past its ends.
double village_road_x(const village_plan *plan, double z);

#endif
