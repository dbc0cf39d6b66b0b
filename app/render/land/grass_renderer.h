// Grass, flowers and ferns: the points that a land's eye stands on the ground, drawn as blades.
#ifndef APP_RENDER_LAND_GRASS_RENDERER_H
#define APP_RENDER_LAND_GRASS_RENDERER_H

#include "gpu/draw_batch.h"
#include "render/land/grass_mix.h"
#include "render/land/pass.h"

#include <vast/land.h>

typedef struct grass_detail {
    double reach_m, per_m2;
    uint32_t levels, segments;
    float width_m;
} grass_detail;

typedef struct grass_renderer {
    grass_detail detail;
    draw_batch blades;
    gpu_buffer *store, *indices;
    gpu_program *program;
    grass_mix mix;
} grass_renderer;

// It grows up to an altitude. `g` must not move afterwards.
void grass_renderer_create(grass_renderer *g, grass_detail detail, float highest_m, shader_variant kind);
void grass_renderer_destroy(grass_renderer *g);
// Makes the eye that grows this grass, once. Each tile's `user` in the land is a gpu_cell.
bool grass_renderer_make_eye(grass_renderer *g, const vast_land *land, const vast_layout *layout,
                             vast_land_eye_desc desc, vast_land_eye **out, vast_error *error);
// Returns how many blades it drew.
uint64_t grass_renderer_draw(grass_renderer *g, const vast_land_draws *draws, const vast_origin *origin,
                             draw_stats *stats);

#endif
