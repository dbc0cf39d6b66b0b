// A tile or a patch, as the drawing holds it. It is the cell's `user` in the land.
#ifndef APP_RENDER_LAND_GPU_CELL_H
#define APP_RENDER_LAND_GPU_CELL_H

#include "gpu/buffer_pool.h"
#include "gpu/draw_batch.h"
#include "render/land/material_maps.h"
#include "render/land/tile_water.h"

#include <vast/terrain.h>

// The colour of the forest at a vertex, times the share of the ground that it hides, and then that share.
typedef struct canopy {
    uint8_t colour[3], share;
} canopy;

// What a loader works out for a tile.
typedef struct tile_notes {
    canopy canopies[VAST_TILE_VERTICES];
    uint16_t blocks;           // All but those beyond the ends of a ring.
    tile_water *water;         // NULL with none near its ground.
    tile_materials *materials; // NULL in a land that has none.
} tile_notes;

typedef struct gpu_cell {
    struct land_renderer *renderer; // These two are set once it is in the land.
    vast_cell_key key;
    buffer_pool *home; // NULL until it is uploaded, which for a tile is when it is first drawn.
    buffer_span span;
    tile_notes *notes;
    uint64_t serial, parents_serial; // A tile's, and that of the parent that its vertices were made with.
    uint64_t checked;                // The newest serial when those were last seen to agree.
    map_pages pages;
    draw_record record; // A patch's, for its draws,
    uint64_t placed;    // as of this frame.
} gpu_cell;

#endif
