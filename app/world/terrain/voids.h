// Fills the holes in a grid of heights.
#ifndef APP_WORLD_TERRAIN_VOIDS_H
#define APP_WORLD_TERRAIN_VOIDS_H

#include "base/error.h"

// Gives each NaN a height within the range of the others, on a smooth sheet that meets them. If all are NaN they stay
// so. Its working memory is paged to `scratch`, a folder.
bool voids_fill(float *heights, size_t columns, size_t rows, const char *scratch, vast_error *error);

#endif
