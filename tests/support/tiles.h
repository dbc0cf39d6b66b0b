// A terrain of rough tiles with no land, on a plane or a ring, and the surface that is drawn of it.
#ifndef TEST_TILES_H
#define TEST_TILES_H

#include "support/test.h"

// Five top tiles along X, which on a ring is once round, and two along Z. Tile 0, 0 is in the middle of the rows.
enum { TILE_LEVELS = 4, TOPS_X = 5, TOPS_Z = 2, TOP_SAMPLES = VAST_TILE_QUADS << (TILE_LEVELS - 1) };
#define TILE_SPACING_M 1.7

typedef struct rough_tiles {
    vast_surface surface;
    vast_terrain *terrain;
    vast_terrain_eye *eye;
    vast_origin origin; // Of the last camera.
} rough_tiles;

// Each tile under the top level is left out with the chance `missing`.
rough_tiles rough_tiles_create(bool ring, double split, double missing);
void rough_tiles_destroy(rough_tiles *t);
// Tiles are numbered from the top level down. False if there are not so many.
bool rough_tile_key(size_t number, vast_cell_key *key);
const float *rough_tile_heights(const vast_cell_key *key);
// A flat point over the tiles, up to `height_m` above the highest ground.
vast_dvec3 rough_tiles_random_point(double height_m);
// A camera with no planes, at a flat point.
vast_camera rough_tiles_camera(rough_tiles *t, vast_dvec3 flat_m);
vast_tile_draws rough_tiles_select(rough_tiles *t, vast_dvec3 flat_m);
void rough_tiles_morph(const rough_tiles *t, const vast_tile_draw *anchor, const vast_tile_draw *draw,
                       vast_tile_vertex *out);

#endif
