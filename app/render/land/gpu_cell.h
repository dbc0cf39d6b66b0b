// A tile or a patch, as the drawing holds it. It is the cell's `user` in the land.
#ifndef APP_RENDER_LAND_GPU_CELL_H
#define APP_RENDER_LAND_GPU_CELL_H

#include "gpu/buffer_pool.h"
#include "gpu/draw_batch.h"

#include <vast/terrain.h>

// A tile is culled in square blocks.
enum { BLOCKS_A_SIDE = 4, BLOCKS = BLOCKS_A_SIDE * BLOCKS_A_SIDE };

// What is kept of a tile beside its vertices.
typedef struct tile_notes {
    const float *heights;               // Borrowed from the land.
    uint8_t canopy[VAST_TILE_VERTICES]; // How much of the ground the trees hide.
    vast_vec3 boxes[BLOCKS][2];         // In its own axes.
    float tops_m[BLOCKS];               // Altitudes. −INFINITY: it lies beyond the ends of a ring.
} tile_notes;

typedef struct gpu_cell {
    buffer_pool *home; // NULL until it is uploaded.
    buffer_span span;
    struct ground_vertex *vertices; // A tile's, until then.
    tile_notes *notes;
    draw_record record; // A patch's, for its draws,
    uint64_t placed;    // as of this frame.
} gpu_cell;

#endif
