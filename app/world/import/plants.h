// Adding a table of plants to a world, or a new version of one. It stages its change; `world_commit` makes it.
#ifndef APP_WORLD_IMPORT_PLANTS_H
#define APP_WORLD_IMPORT_PLANTS_H

#include "world/geo/coords.h"
#include "world/manifest/world.h"

typedef struct plant_options {
    const char *species, *columns, *crs, *axes, *encoding, *layer;
    coords_kind coords;
    bool add, replace;
} plant_options;

bool import_plants(world *w, const char *file, const plant_options *options, vast_error *error);

#endif
