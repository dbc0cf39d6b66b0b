// Adding people's files to a world. Each stages its change; `world_commit` makes it.
#ifndef APP_IMPORT_H
#define APP_IMPORT_H

#include "world/world.h"

#include <math.h>

// NaN and NULL stand for an option that was not given.
typedef struct terrain_options {
    double spacing_m, heights_m[2], unit_m, nodata, origin[2];
    const char *raw; // WxH:TYPE
    const char *crs;
    bool flip_rows;
} terrain_options;

#define TERRAIN_DEFAULTS                                                                                               \
    {                                                                                                                  \
        .spacing_m = NAN, .heights_m = {NAN, NAN}, .unit_m = NAN, .nodata = NAN, .origin = { NAN, NAN }                \
    }

typedef struct plant_options {
    const char *species, *columns, *crs, *axes;
} plant_options;

typedef struct model_options {
    const char *name;
    double height_m;
} model_options;

bool import_terrain(world *w, const char *file, const terrain_options *options, vast_error *error);
bool import_plants(world *w, const char *file, const plant_options *options, vast_error *error);
bool import_model(world *w, const char *file, const model_options *options, vast_error *error);

#endif
