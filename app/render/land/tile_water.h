// The sea and the lakes on one tile, as a loader works them out for drawing.
#ifndef APP_RENDER_LAND_TILE_WATER_H
#define APP_RENDER_LAND_TILE_WATER_H

#include "base/error.h"

#include <vast/land/ground.h>

typedef struct water_vertex {
    float level_m; // Of the water that is here or beside it.
    float is_wet;  // 1 where the surface is at that level. At 0 it is no higher than the ground, and so ends on it.
} water_vertex;

typedef struct tile_water {
    water_vertex vertices[VAST_TILE_VERTICES];
    uint16_t wet_blocks;
    uint16_t level_blocks; // Those where one plane, at the block's level, is all the water that shows.
    uint16_t deep_blocks;  // Those whose ground is too deep to be seen.
    float block_levels_m[VAST_TILE_BLOCKS];
    float deepest_m;
} tile_water;

// Gives NULL if there is no water near its ground, and otherwise a thing to `free`. Any thread may call it.
bool tile_water_note(const vast_land *land, const vast_land_cell *tile, tile_water **out, vast_error *error);
// These two accept NULL, and give a level too far under the ground to make a shore where there is no water.
water_vertex tile_water_vertex(const tile_water *water, int vertex, float ground_m);
double tile_water_level(const tile_water *water, float column, float row);

#endif
