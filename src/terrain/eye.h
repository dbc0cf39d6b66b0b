// What one camera keeps of a terrain.
#ifndef VASTI_TERRAIN_EYE_H
#define VASTI_TERRAIN_EYE_H

#include "space/horizon.h"
#include "terrain/choice.h"

enum { VASTI_OCCLUDER_POINTS = (VAST_TILE_QUADS / 2 + 1) * (VAST_TILE_QUADS / 2 + 1) };

// A tile's coarse mesh, as it was last asked for.
typedef struct vasti_coarse_tile {
    vast_cell_key key;
    uint64_t serial;
    int step;
    uint32_t stitch;
    size_t index_count;
    float heights[VASTI_OCCLUDER_POINTS];
    uint16_t indices[VAST_TILE_INDICES / 4];
} vasti_coarse_tile;

typedef struct vasti_point {
    const vasti_tile *tile;
    uint16_t i, j;
    float height;
} vasti_point;

typedef VASTI_ARRAY(vast_tile_draw) vasti_draws;

struct vast_terrain_eye {
    vast_host host;
    const vast_terrain *terrain;
    vasti_choice choice;
    vasti_draws draws;
    VASTI_ARRAY(vasti_height_grid) grids; // For a horizon.
    // For the occluders.
    vasti_draws occluding;
    VASTI_ARRAY(vasti_coarse_tile) occluders;
    vasti_cell_map occluder_by_key;
    size_t next_to_reuse;
    VASTI_ARRAY(vasti_point) points;
    vasti_cell_map edge_points;
    VASTI_ARRAY(vast_vec3) vertices;
    VASTI_ARRAY(uint32_t) indices;
};

// `keep` is given the blocks of a tile that are within the planes, and returns those of them that may be seen.
typedef struct vasti_block_filter {
    void *user;
    uint32_t (*keep)(void *user, const vasti_leaf *leaf, uint32_t blocks);
} vasti_block_filter;

// Lists the leaves that have a block within the camera's planes. `filter` may be NULL.
vast_result vasti_terrain_draws(vast_terrain_eye *eye, const vasti_camera *camera, const vasti_block_filter *filter,
                                vasti_draws *draws, vast_error *error);

#endif
