// How finely a world is baked, and each of its files: which one fixes the grid, and which are insets.
#ifndef APP_WORLD_TERRAIN_SPACING_H
#define APP_WORLD_TERRAIN_SPACING_H

#include "world/terrain/footprint.h"

#define SMALLEST_STEP_M 0.1

// A file's samples, as those in its middle lie on the map.
typedef struct sampling {
    raster_extent extent; // Only its size and place.
    map_point middle;
    double across_m, along_m;
    bool projected;
} sampling;

bool sampling_measure(const world *w, raster_extent extent, const char *crs, sampling *out, vast_error *error);

// A file that is being imported.
typedef struct arrival {
    const char *name, *crs;
    sampling own;
    size_t index;   // Of the file that it replaces, or the next.
    double asked_m; // How finely the user would have it baked. NaN: as suits it.
    // What `spacing_fit` decides.
    double inset_m;
    bool goes_under; // It fixes the grid from now on, and goes under all the others.
} arrival;

// Before the file joins the world. It may change the world's spacing, and make insets of the other files.
bool spacing_fit(world *w, arrival *file, vast_error *error);
// After the file that fixed the grid has left the world.
bool spacing_refit(world *w, vast_error *error);

#endif
