// The order of a world's terrain files, in which each lies on those before it.
#ifndef APP_WORLD_TERRAIN_STACK_H
#define APP_WORLD_TERRAIN_STACK_H

#include "world/manifest/world.h"

// Whether a file of the world and a new one are different tiles, and not two versions of one. They are one if they lie
// together on the ground, or in their own coordinates, as when a CRS is corrected. The new one needs only its size and
// place, and its `crs` may be NULL.
bool stack_lies_elsewhere(const world *w, size_t index, const raster_extent *other, const char *crs);
// Adds a file that has been staged, in place of the one at `index` if there is one. It also gives every file its
// extent.
bool stack_put_on_top(world *w, size_t index, const world_raster *raster, vast_error *error);
// Adds a new one under all the others, to fix the grid.
bool stack_put_under(world *w, const world_raster *raster, vast_error *error);
// Takes a file out of the world, and stages its removal. The grid of samples stays, unless only insets are left.
bool terrain_remove(world *w, size_t index, vast_error *error);

#endif
