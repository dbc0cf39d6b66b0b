// Drawing the sea and the lakes over the lit picture, which they mirror.
#ifndef APP_RENDER_LAND_WATER_RENDERER_H
#define APP_RENDER_LAND_WATER_RENDERER_H

#include "render/hdr_target.h"
#include "render/land/terrain_renderer.h"

typedef struct water_renderer {
    bool is_ring;
    float deepest_m; // On any tile so far.
    ground_choice choice;
    size_t overhead_runs; // So many at the start are across a ring, and mirror nothing.
    draw_batch blocks;
    gpu_buffer *indices;
    render_target mirrored, found;
    gpu_program *search_program, *program, *from_below_program;
    gpu_program *mask_program, *overhead_program; // In a ring alone.
} water_renderer;

void water_renderer_create(water_renderer *w, shader_variant kind);
void water_renderer_destroy(water_renderer *w);
// For each tile that comes into the land. Accepts NULL.
void water_renderer_add(water_renderer *w, const tile_water *water);
// `draws` has every tile whose water may be seen.
bool water_renderer_choose(water_renderer *w, terrain_renderer *ground, const vast_land *land,
                           const vast_origin *origin, const vast_tile_draws *draws, vast_error *error);

// These need the depths at unit 2, and leave the HDR target in use.

// In a ring, before it is lit: marks STENCIL_WATER.
void water_renderer_mark(water_renderer *w, const terrain_renderer *ground, const hdr_target *hdr, draw_stats *stats);
void water_renderer_draw(water_renderer *w, const terrain_renderer *ground, const hdr_target *hdr, draw_stats *stats);
// For an eye that is under water.
void water_renderer_draw_from_below(water_renderer *w, const hdr_target *hdr, draw_stats *stats);

#endif
