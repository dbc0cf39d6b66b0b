// What a land knows of its ground with no source to ask: where it has finer tiles, and which cells a shape changes.
#ifndef VASTI_RELIEF_H
#define VASTI_RELIEF_H

#include "land/land.h"

// For a land that has its layout and its grids. Release it whatever this returns.
vast_result vasti_land_ground_read(vast_land *land, const vast_ground_desc *desc, vast_error *error);
void vasti_land_ground_release(vast_land *land);

// Whether a tile of level 0 or below has children. Then so do the parents of the tiles beside it, as a choice of tiles
// needs. Does not allocate. Threads: reads `land`.
bool vasti_land_splits(const vast_land *land, const vast_cell_key *key);
// For one that has: whether that is only for shapes which are still on their way into the land.
bool vasti_land_split_is_new(const vast_land *land, const vast_cell_key *key);
// Whether any tile has children.
bool vasti_land_may_split(const vast_land *land);

// Checks element `index` of the caller's shapes against the land, too.
vast_result vasti_land_shape_read(const vast_land *land, const vast_land_shape *shapes, size_t index,
                                  vasti_land_shape **out, vast_error *error);
// How far past its own reach the ground may change when this shape comes or goes, through the shapes that read the
// ground near it. Threads: reads `land`.
double vasti_land_shape_spill_m(const vast_land *land, const vasti_land_shape *shape);
// The same for a change to the source's heights in a square.
double vasti_land_source_spill_m(const vast_land *land, vasti_site corner, double size_m);
// Whether a tile or a cell of plants may be different with and without the shape.
bool vasti_land_shape_changes(const vast_land *land, const vasti_land_shape *shape, double spill_m,
                              const vast_cell_key *key);

#endif
