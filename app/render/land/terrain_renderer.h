// Drawing terrain tiles.
#ifndef APP_RENDER_LAND_TERRAIN_RENDERER_H
#define APP_RENDER_LAND_TERRAIN_RENDERER_H

#include "gpu/draw_batch.h"
#include "render/land/gpu_cell.h"
#include "render/land/pass.h"
#include "render/land/plant_renderer.h"

enum { GROUND_SEEN = CASCADES };

typedef struct ground_run {
    draw_command command;
    draw_record record;
    uint8_t marks;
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
    material_maps maps;
    float split;
    uint64_t newest_serial;
    bool shows_deep_ground; // Which no eye above the water can see.
} terrain_renderer;

void terrain_renderer_create(terrain_renderer *g, shader_variant kind, int map_side, double split);
void terrain_renderer_destroy(terrain_renderer *g);
// It does not use the GPU, so any thread may.
bool terrain_renderer_note_canopy(const vast_land *land, const vast_land_cell *tile, const vast_scatter_rule *rules,
                                  size_t rule_count, const plant_renderer *species, tile_notes *notes,
                                  vast_error *error);
// For a tile's notes.
uint16_t terrain_renderer_blocks_of(const vast_land_cell *tile, const vast_layout *layout);
// The tile is now in the land.
void terrain_renderer_add(terrain_renderer *g, gpu_cell *tile);
// Has the tile's vertices on the GPU, in the stream that shaders/tile_vertex.glsl reads.
bool terrain_renderer_upload(terrain_renderer *g, const vast_land *land, const vast_tile_draw *tile, vast_error *error);
gpu_stream terrain_renderer_vertices(const terrain_renderer *g);
// Each draw's `user` is a gpu_cell. `which` is a cascade, or GROUND_SEEN for the eye.
bool terrain_renderer_choose(terrain_renderer *g, int which, const vast_land *land, const vast_origin *origin,
                             const vast_tile_draws *draws, vast_error *error);
void terrain_renderer_draw(terrain_renderer *g, int which, draw_stats *stats);

#endif
