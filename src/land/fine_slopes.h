// The slopes that materials go by on a tile below level 0. Where it only repeats the source's triangles, its own
// normals would show their facets, so it takes the smooth slope of the source's tile.
#ifndef VASTI_FINE_SLOPES_H
#define VASTI_FINE_SLOPES_H

#include "land/loader.h"
#include "land/sample.h"

// Writes those of `vertices`, in an array of VAST_TILE_VERTICES.
vast_result vasti_loader_fine_slopes(vast_loader *loader, const vast_land_cell *tile, vasti_vertex_range vertices,
                                     float *slopes, vast_error *error);

#endif
