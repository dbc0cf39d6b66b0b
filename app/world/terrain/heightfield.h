// All of a world's terrain, to cut into tiles.
#ifndef APP_WORLD_TERRAIN_HEIGHTFIELD_H
#define APP_WORLD_TERRAIN_HEIGHTFIELD_H

#include "world/terrain/heightfield_layout.h"
#include "world/terrain/inset_surface.h"
#include "world/terrain/insets.h"

// With no terrain, it has only a layout.
typedef struct heightfield {
    vast_layout layout;
    inset_list insets;
    footprint *footprints;
    base_grid *base;
    inset_surface *surface;
} heightfield;

// Measures the files, and resamples them only as heights are asked for. Samples are paged to nameless files in
// `scratch`, a folder. `workers` may be NULL. Call `heightfield_destroy` whatever this returns.
bool heightfield_open(heightfield *field, const world *w, const char *scratch, thread_pool *workers, vast_error *error);
// The same, and resamples all but the insets.
bool heightfield_create(heightfield *field, const world *w, const char *scratch, vast_error *error);
void heightfield_destroy(heightfield *field);

// These are for one thread. After a fault they give made-up heights, so ask `heightfield_is_sound`.

// At any column and row, also off the samples.
float heightfield_at(const heightfield *field, int64_t column, int64_t row);
// Writes the VAST_TILE_SAMPLES of a tile at any level.
void heightfield_cut_tile(const heightfield *field, const vast_cell_key *tile, float *heights);
bool heightfield_is_sound(const heightfield *field, vast_error *error);

// Whether a tile has nothing of an inset. Once the base is complete, any thread may cut such a one.
bool heightfield_is_plain(const heightfield *field, const vast_cell_key *tile);
// The columns and rows of level 0 that a tile's samples span: the least of each, and then the greatest.
void tile_box(const vast_cell_key *tile, double box[4]);

#endif
