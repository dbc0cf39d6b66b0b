// The ground and the plants of an area, sampled at each pixel of a map.
#ifndef APP_WORLD_EXPORT_MAP_SAMPLES_H
#define APP_WORLD_EXPORT_MAP_SAMPLES_H

#include "world/export/export.h"

typedef struct relief_point {
    float height_m;    // NaN where there is no ground.
    float east, south; // The ground's rise each way, for a metre.
    float per_hectare; // Placed plants, and as many as the rules grow on average.
} relief_point;

typedef struct relief {
    int width, height;
    double step_m;
    relief_point *points; // Row by row from the area's north-west corner, each at its pixel's middle.
} relief;

// `pixels` go along the longer side. Free `points` whatever this returns.
bool relief_take(relief *map, const exporting *e, int pixels, vast_error *error);

#endif
