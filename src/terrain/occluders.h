// What an eye keeps to make the ground's occluder.
#ifndef VASTI_OCCLUDERS_H
#define VASTI_OCCLUDERS_H

#include "space/horizon.h"
#include "terrain/choice.h"

enum { VASTI_COARSE_SQUARES = VAST_TILE_QUADS / 2 };
enum { VASTI_COARSE_POINTS = (VASTI_COARSE_SQUARES + 1) * (VASTI_COARSE_SQUARES + 1) };

// A tile's coarse mesh, as it was last asked for.
typedef struct vasti_coarse_tile {
    vast_cell_key key;
    uint64_t serial;
    int step;
    uint32_t stitch;
    float heights[VASTI_COARSE_POINTS];
    float tops_m[VASTI_COARSE_SQUARES][VASTI_COARSE_SQUARES]; // Of each square, by row.
    uint16_t indices[VAST_TILE_INDICES / 4];
    uint16_t starts[VASTI_COARSE_SQUARES * VASTI_COARSE_SQUARES + 1]; // Of each square's, among those.
} vasti_coarse_tile;

typedef struct vasti_coarse_tiles {
    VASTI_ARRAY(vasti_coarse_tile) tiles;
    vasti_cell_map by_key;
    size_t next_to_reuse;
} vasti_coarse_tiles;

// Gives the index of a leaf's coarse mesh, which it makes if need be.
vast_result vasti_coarse_tile_find(vasti_coarse_tiles *all, const vast_terrain *terrain, const vasti_leaf *leaf,
                                   int step, size_t *index, vast_error *error);

typedef struct vasti_occluder_point {
    const vasti_leaf *leaf;
    uint16_t i, j;
    float height;
} vasti_occluder_point;

typedef struct vasti_occluders {
    vasti_coarse_tiles coarse;
    VASTI_ARRAY(size_t) coarse_indices; // One for each leaf in hand.
    vasti_horizon *horizon;             // NULL until it is needed.
    VASTI_ARRAY(vasti_occluder_point) points;
    vasti_cell_map edge_points;
    VASTI_ARRAY(vast_vec3) vertices;
    VASTI_ARRAY(uint32_t) indices;
} vasti_occluders;

void vasti_occluders_release(vasti_occluders *occluders, const vast_host *host);

#endif
