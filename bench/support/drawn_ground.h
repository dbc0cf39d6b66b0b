// The triangles of the tiles that a camera draws, for rays from its eye to be tried against one by one.
#ifndef BENCH_DRAWN_GROUND_H
#define BENCH_DRAWN_GROUND_H

#include "support/bench.h"

typedef struct drawn_tile {
    vast_dvec3 corner; // From the eye.
    double spacing_m;
    uint32_t blocks;
    vast_tile_vertex vertices[VAST_TILE_VERTICES]; // From the corner.
} drawn_tile;

typedef ARRAY(drawn_tile) drawn_ground;

// For a flat land. The eye is at the origin, which has the frame's axes and metres.
void drawn_ground_take(drawn_ground *ground, const vast_land *land, const vast_origin *origin,
                       const vast_tile_draws *tiles);
bool drawn_ground_blocks(const drawn_ground *ground, vast_dvec3 point);

#endif
