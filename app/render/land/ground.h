// Drawing terrain tiles.
#ifndef APP_GROUND_H
#define APP_GROUND_H

#include "render/batch.h"
#include "render/land/cell.h"
#include "render/land/looks.h"
#include "render/land/pass.h"
#include "render/land/sight.h"

// Its place in the tile comes from its number.
typedef struct ground_vertex {
    float height;
    int16_t normal[2]; // x and z.
    uint8_t canopy[4]; // The colour of the forest here, and how much of the ground it hides.
} ground_vertex;

typedef struct ground {
    pool store;
    batch tiles;
    GLuint program, shadow_program;
    uint32_t block_starts[VAST_STITCHES][BLOCKS + 1]; // In the indices.
} ground;

// What of the tiles is worth drawing.
typedef struct ground_filter {
    const frustum *within;
    const vast_occlusion *occlusion; // May be NULL.
    float lowest_m;
} ground_filter;

bool ground_create(ground *g, flavour kind, vast_error *error);
void ground_destroy(ground *g);
// Writes VAST_TILE_VERTICES. Uses no OpenGL, so any thread may.
bool ground_vertices(const vast_land *land, const vast_land_cell *tile, const vast_scatter_rule *rules,
                     size_t rule_count, const look *looks, ground_vertex *vertices, vast_error *error);
void ground_take_notes(const vast_land_cell *tile, const vast_layout *layout, const ground_vertex *vertices,
                       tile_notes *notes);
// Each draw's `user` is an outdoors_cell.
void ground_draw(ground *g, const vast_tile_draws *draws, const vast_layout *layout, const ground_filter *filter,
                 bool shadow, draw_stats *stats);

#endif
