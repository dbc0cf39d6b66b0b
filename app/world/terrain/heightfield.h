// All of a world's terrain on one grid of its map, and the ground beyond it.
#ifndef APP_WORLD_TERRAIN_HEIGHTFIELD_H
#define APP_WORLD_TERRAIN_HEIGHTFIELD_H

#include "world/manifest/world.h"

typedef struct heightfield {
    vast_layout layout;
    float *heights;     // Row by row, from the north.
    double *edge_sums;  // Running sums of the heights round the edge.
    uint64_t gap_count; // Samples between the files, which were made up.
} heightfield;

// Where the samples will lie. It has no columns if the world has no terrain. It opens only the files whose place
// world.json does not remember (see `footprints_remember`).
bool heightfield_layout(const world *w, vast_layout *layout, vast_error *error);
// Whether a point, in the land's metres, is on the samples or within half a spacing of them.
bool heightfield_covers(const vast_layout *layout, double x_m, double z_m);
// Within the samples. Zero if there are none.
double heightfield_hectares(const vast_layout *layout);
// Whether the terrain, with what is staged, can be baked.
bool heightfield_check(const world *w, vast_error *error);
// The samples are paged to a nameless file in `scratch`, a folder. Call `heightfield_destroy` whatever this returns.
bool heightfield_create(heightfield *field, const world *w, const char *scratch, vast_error *error);
void heightfield_destroy(heightfield *field);
// At any column and row, also off the samples.
float heightfield_at(const heightfield *field, int64_t column, int64_t row);
// Writes the VAST_TILE_SAMPLES of a tile at any level.
void heightfield_cut_tile(const heightfield *field, const vast_cell_key *tile, float *heights);

#endif
