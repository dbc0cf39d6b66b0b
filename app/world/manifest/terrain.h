// The "terrain" of world.json.
#ifndef APP_WORLD_MANIFEST_TERRAIN_H
#define APP_WORLD_MANIFEST_TERRAIN_H

#include "world/manifest/world.h"

#include <jansson.h>

// Reads all but the files, whose list it gives.
bool terrain_from_json(world *w, json_t *terrain, json_t **rasters, vast_error *error);
// Adds one of that list to the world.
bool raster_from_json(world *w, json_t *entry, vast_error *error);
json_t *terrain_to_json(const world *w);

#endif
