// Drawing terrain tiles.
#ifndef APP_RENDER_LAND_TERRAIN_RENDERER_H
#define APP_RENDER_LAND_TERRAIN_RENDERER_H

#include "gpu/draw_batch.h"
#include "render/frustum.h"
#include "render/land/gpu_cell.h"
#include "render/land/pass.h"
#include "render/land/plant_renderer.h"

enum { GROUND_SEEN = CASCADES };

// Its place in the tile comes from its number.
typedef struct ground_vertex {
    float height;
    int16_t normal[2]; // x and z.
    uint8_t canopy[4]; // The colour of the forest here, and how much of the ground it hides.
} ground_vertex;

typedef struct ground_run {
    draw_command command;
    draw_record record;
} ground_run;

// The blocks that one pass draws.
typedef struct ground_choice {
    mat4s view_from_land;
    ARRAY(ground_run) runs;
} ground_choice;

typedef struct terrain_renderer {
    shader_variant kind;
    buffer_pool store;
    draw_batch tiles;
    ground_choice choices[GROUND_SEEN + 1];
    gpu_buffer *indices;
    gpu_program *program, *shadow_program;
    uint32_t block_starts[VAST_STITCHES][BLOCKS + 1]; // In the indices.
} terrain_renderer;

// What of the tiles is worth drawing.
typedef struct ground_filter {
    const frustum *within;
    const vast_land_eye *eye; // To leave out what it finds hidden. May be NULL.
    float lowest_m;
} ground_filter;

void terrain_renderer_create(terrain_renderer *g, shader_variant kind);
void terrain_renderer_destroy(terrain_renderer *g);
// Writes VAST_TILE_VERTICES. It does not use the GPU, so any thread may.
bool terrain_renderer_vertices(const vast_land *land, const vast_land_cell *tile, const vast_scatter_rule *rules,
                               size_t rule_count, const plant_renderer *species, ground_vertex *vertices,
                               vast_error *error);
void terrain_renderer_take_notes(const vast_land_cell *tile, const vast_layout *layout, const ground_vertex *vertices,
                                 tile_notes *notes);
// Each draw's `user` is a gpu_cell. `which` is a cascade, or GROUND_SEEN for the eye.
void terrain_renderer_choose(terrain_renderer *g, int which, const vast_tile_draws *draws, const ground_filter *filter);
void terrain_renderer_draw(terrain_renderer *g, int which, const vast_layout *layout, draw_stats *stats);

#endif
