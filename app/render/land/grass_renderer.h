// Grass, flowers and ferns: the library's points, stood on the terrain and drawn as blades.
#ifndef APP_RENDER_LAND_GRASS_RENDERER_H
#define APP_RENDER_LAND_GRASS_RENDERER_H

#include "gpu/draw_batch.h"
#include "render/land/grass_mix.h"
#include "render/land/pass.h"

#include <vast/foliage/grass.h>
#include <vast/land.h>

typedef struct grass_detail {
    double reach_m, per_m2;
    uint32_t levels, segments;
    float width_m;
} grass_detail;

typedef struct grass_renderer_desc {
    grass_detail detail;
    vast_surface surface;
    vast_layout layout;
    float lowest_m, highest_m;
} grass_renderer_desc;

typedef struct grass_renderer {
    grass_renderer_desc desc;
    vast_pos corner; // Of terrain sample 0, 0, in flat metres.
    vast_grass *grass;
    ARRAY(vast_grass_range) ranges;
    draw_batch blades;
    gpu_buffer *store, *indices;
    gpu_program *program;
    grass_mix mix;
    // In flat metres. Round a ring it goes on counting, since grass does not repeat there and would have a seam.
    vast_pos eye;

    bool is_whole; // False until it has been made, and once the ground under it has changed.

    // During an update.
    double tiles_allowed;
    vast_terrain_eye *terrain;
    vast_camera around;
    vast_tile_draws tiles;
} grass_renderer;

// `g` must not move afterwards.
bool grass_renderer_create(grass_renderer *g, const grass_renderer_desc *desc, shader_variant kind, vast_error *error);
void grass_renderer_destroy(grass_renderer *g);
// Call it for each tile that arrives.
void grass_renderer_note_tile(grass_renderer *g, const vast_land_cell *tile);
// Grows what is missing round `eye`, which is in flat metres, and lists what the camera sees. Each tile's `user` is an
// gpu_cell. It selects terrain tiles.
bool grass_renderer_choose(grass_renderer *g, vast_terrain_eye *terrain, const vast_pos *eye, const vast_camera *camera,
                           uint64_t *blades, vast_error *error);
// Draws that list, and forgets it.
void grass_renderer_draw(grass_renderer *g, draw_stats *stats);

#endif
