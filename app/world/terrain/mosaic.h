// A world's terrain files, placed on its map.
#ifndef APP_WORLD_TERRAIN_MOSAIC_H
#define APP_WORLD_TERRAIN_MOSAIC_H

#include "world/terrain/footprint.h"

// Writes the layout's samples, row by row from the north, with NaN where no file has a height. Later files lie on top.
// `footprints` has one for each file.
bool mosaic_draw(const world *w, const footprint *footprints, const vast_layout *layout, float *heights,
                 vast_error *error);

#endif
