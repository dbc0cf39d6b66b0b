// One loader's cache of the tiles that its source gave.
#ifndef VASTI_SOURCE_TILES_H
#define VASTI_SOURCE_TILES_H

#include "land/land.h"

typedef struct vasti_source_tiles {
    const vast_land *land;
    const vast_land_source *source;
    uint64_t reads; // Of the source. While it stays the same, all the heights that were given out last.
    // Squares that wrap, each wider than a cell, so that its tiles never evict each other. The first is for level 0 and
    // above, and each of the others for one level below.
    struct vasti_tile_square {
        struct vasti_cached_tile **slots;
        size_t side;
    } squares[VAST_MAX_FINE_LEVELS + 1];
} vasti_source_tiles;

// A point on a tile. The heights last until another tile of that square is fetched.
typedef struct vasti_on_tile {
    const float *heights;
    int32_t level;
    double spacing_m;
    double x_m, z_m;   // From the tile's corner.
    vasti_site corner; // On a ring it is not wrapped.
} vasti_on_tile;

void vasti_source_tiles_release(vasti_source_tiles *tiles);
// For when the source has changed.
void vasti_source_tiles_forget(vasti_source_tiles *tiles);
// A ring's key need not be wrapped.
vast_result vasti_source_tiles_fetch(vasti_source_tiles *tiles, vast_cell_key key, const float **heights,
                                     vast_error *error);
// The tile of level 0 under a point that is measured from the corner of tile `from_x`, `from_z` of that level. Past the
// rim of one level it is that of the next, as it is drawn.
vast_result vasti_source_tiles_under(vasti_source_tiles *tiles, int64_t from_x, int64_t from_z, double x_m, double z_m,
                                     vasti_on_tile *out, vast_error *error);

#endif
