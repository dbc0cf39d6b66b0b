// Drawing terrain tiles.
#ifndef APP_GROUND_H
#define APP_GROUND_H

#include "render/batch.h"
#include "render/land/looks.h"
#include "render/pool.h"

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
    uint32_t index_counts[VAST_STITCHES];
} ground;

bool ground_create(ground *g, vast_error *error);
void ground_destroy(ground *g);
// Writes VAST_TILE_VERTICES. Uses no OpenGL, so any thread may.
bool ground_vertices(const vast_land *land, const vast_land_cell *tile, const vast_rule *rules, size_t rule_count,
                     const look *looks, ground_vertex *vertices, vast_error *error);
// Each draw's `user` is an outdoors_cell.
void ground_draw(ground *g, const vast_tile_draws *draws, double spacing_m, const vast_origin *origin, bool shadow,
                 draw_stats *stats);

#endif
