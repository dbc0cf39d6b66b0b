// Where a rule's or a material's image lies.
#ifndef APP_WORLD_IMPORT_IMAGE_AREA_H
#define APP_WORLD_IMPORT_IMAGE_AREA_H

#include "world/geo/coords.h"
#include "world/manifest/world.h"

// On the map, whose origin it fixes. If `given` starts with NaN, the image covers the terrain.
bool image_area_find(world *w, coords_kind kind, const double given[4], double area[4], vast_error *error);

#endif
