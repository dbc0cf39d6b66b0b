// Adding a raster of heights to a world. It stages its change; `world_commit` makes it.
#ifndef APP_WORLD_IMPORT_TERRAIN_H
#define APP_WORLD_IMPORT_TERRAIN_H

#include "world/geo/coords.h"
#include "world/manifest/world.h"

#include <math.h>

// NaN and NULL stand for an option that was not given.
typedef struct terrain_options {
    double spacing_m, heights_m[2], unit_m, nodata, origin[2], area[4];
    coords_kind coords; // Of the area.
    const char *raw;    // WxH:TYPE
    const char *crs;
    bool flip_rows;
} terrain_options;

#define TERRAIN_DEFAULTS                                                                                               \
    {                                                                                                                  \
        .spacing_m = NAN, .heights_m = {NAN, NAN}, .unit_m = NAN, .nodata = NAN, .origin = {NAN, NAN}, .area = { NAN } \
    }

bool import_terrain(world *w, const char *file, const terrain_options *options, vast_error *error);

#endif
