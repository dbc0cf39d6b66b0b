// The ground at the world's own spacing, from the files that are not insets, and the ground beyond it.
// It is resampled in blocks, as they are needed.
#ifndef APP_WORLD_TERRAIN_BASE_GRID_H
#define APP_WORLD_TERRAIN_BASE_GRID_H

#include "platform/threads.h"
#include "world/terrain/gaps.h"
#include "world/terrain/mosaic.h"

enum { BASE_BLOCK_SIDE = 256 };

typedef enum block_voids { BLOCK_UNDRAWN, BLOCK_NO_VOIDS, BLOCK_SOME_VOIDS, BLOCK_ALL_VOIDS } block_voids;

typedef struct base_block {
    float *heights; // With its voids. NULL before it is drawn, and once the grid is complete.
    block_voids voids;
} base_block;

// What a grid is made from, and with. All of it is borrowed.
typedef struct terrain_source {
    const world *w;
    const footprint *footprints; // One for each file.
    vast_layout layout;
    const char *scratch;  // A folder, for a nameless file that samples are paged to.
    thread_pool *workers; // May be NULL.
} terrain_source;

typedef struct base_grid {
    terrain_source source;
    bool *chosen;        // For each file: whether it is part of this.
    bool only_whole;     // It cannot be drawn in blocks: it is a ring, or of version 1.
    size_t across, down; // In blocks.
    base_block *blocks;
    gap_region region;

    // Once it is complete.
    float *heights;     // Row by row, from the north.
    uint64_t gap_count; // Samples between the files, which were made up.

    mosaic files;
    double *edge_sums; // Running sums of the heights round the edge.
    vast_error fault;  // Of `base_grid_at`. Its code is zero if there has been none.
} base_grid;

// Draws nothing yet. Call `base_grid_close` whatever this returns.
bool base_grid_open(base_grid *g, const terrain_source *source, vast_error *error);
void base_grid_close(base_grid *g);
// `wanted` has a flag for each block, row by row.
bool base_grid_draw(base_grid *g, const bool *wanted, vast_error *error);
// Draws all of it, and fills its voids.
bool base_grid_complete(base_grid *g, vast_error *error);
// At any column and row, also off the samples. It draws what it needs, and for a void that is everything. Once the grid
// is complete, any thread may ask.
float base_grid_find(base_grid *g, int64_t column, int64_t row);
// The same, and quicker.
static inline float base_grid_at(base_grid *g, int64_t column, int64_t row) {
    const vast_layout *layout = &g->source.layout;
    return g->heights && (uint64_t)column < layout->columns && (uint64_t)row < layout->rows
               ? g->heights[(uint64_t)row * layout->columns + (uint64_t)column]
               : base_grid_find(g, column, row);
}
// How many samples it has resampled.
uint64_t base_grid_drawn(const base_grid *g);
// The samples of a block, with no heights.
map_grid base_grid_block(const base_grid *g, size_t index);

#endif
