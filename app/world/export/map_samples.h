// The ground, the water and the density of plants in an area, sampled at each pixel of a map.
#ifndef APP_WORLD_EXPORT_MAP_SAMPLES_H
#define APP_WORLD_EXPORT_MAP_SAMPLES_H

#include "world/export/export.h"

#include <vast/land/ground.h>

typedef struct relief_point {
    float height_m;    // NaN where there is no ground.
    float east, south; // The ground's rise each way, for a metre.
    float per_hectare; // Placed plants, and as many as the rules grow on average. Props are not among them.
    uint8_t paint[4];  // The materials' sRGB, times the share of the ground that they cover, and then that share.
    uint8_t wet;       // The share of the pixel that is under water.
    uint8_t deep;      // From 0 at the shore towards 255.
} relief_point;

typedef struct relief {
    int width, height;
    double step_m;
    relief_point *points; // Row by row from the area's north-west corner, each at its pixel's middle.
    uint8_t material_colours[VAST_MAX_MATERIALS][3];
    bool has_material[VAST_MAX_MATERIALS], has_water; // In the area.
} relief;

// `pixels` go along the longer side. Free `points`.
relief relief_create(const exporting *e, int pixels);
// All but the placed plants. Without `density`, that stays zero.
bool relief_sample(relief *map, const exporting *e, bool density, vast_error *error);
// Adds the density of plants, from how many stand in each pixel. It spoils `counts`.
void relief_add_counts(const relief *map, float *counts);

#endif
