// Adding one shape to a world.
#ifndef APP_WORLD_IMPORT_SHAPE_H
#define APP_WORLD_IMPORT_SHAPE_H

#include "world/geo/coords.h"
#include "world/import/shape_staging.h"

typedef struct shape_options {
    const char *name; // Default: one that is made up.
    coords_kind coords;
    shape_outline outline; // Its points are as the user gave them, and are moved onto the map.
    shape_effects effects;
} shape_options;

typedef struct shape_outcome {
    char name[WORLD_NAME_SIZE];
    bool replaced;
} shape_outcome;

bool shape_add(world *w, shape_options *options, shape_outcome *outcome, vast_error *error);

#endif
