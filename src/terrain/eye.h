// What one camera keeps of a terrain.
#ifndef VASTI_TERRAIN_EYE_H
#define VASTI_TERRAIN_EYE_H

#include "terrain/occluders.h"

typedef VASTI_ARRAY(vast_tile_draw) vasti_draws;

struct vast_terrain_eye {
    vast_host host;
    const vast_terrain *terrain;
    vasti_choice choice;
    vasti_draws draws;
    VASTI_ARRAY(vasti_height_grid) grids; // For a horizon.
    vasti_occluders occluders;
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
