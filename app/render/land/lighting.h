// Surfaces are drawn unlit, and lit once a pixel afterwards, since a forest draws most pixels many times over.
#ifndef APP_RENDER_LAND_LIGHTING_H
#define APP_RENDER_LAND_LIGHTING_H

#include "gpu/render_target.h"
#include "render/land/pass.h"

// Shaders by day, and with lamps and stars.
typedef struct lighting_programs {
    GLuint ground, rest, sky;
} lighting_programs;

typedef struct lighting {
    int width, height;
    GLuint albedo, normal, depth, lamplight, lit, mirrored, found; // Textures.
    GLuint surfaces, lamps, output, search;                        // Framebuffers.
    GLuint noise, litter, water_search_program, water_program;
    GLuint water_mask_program; // In a ring alone.
    lighting_programs programs[2];
} lighting;

bool lighting_create(lighting *l, shader_variant kind, vast_error *error);
// Binds the textures that any pass may read.
void lighting_bind_patterns(const lighting *l);
// Binds and clears the buffers that surfaces are drawn to.
void lighting_begin(lighting *l, int width, int height);
// The surfaces that follow are the ground. They come last.
void lighting_begin_ground(void);
// After the surfaces. Binds and clears the buffer that point lights add to.
void lighting_begin_lamps(const lighting *l);
// Adds sun, lamps, sky and haze. `output` stays bound, with the depth to test against and to read.
void lighting_shine(const lighting *l, bool with_lamps, draw_stats *stats);
void lighting_add_water(const lighting *l, draw_stats *stats);
// Fills the render target.
void lighting_finish(const lighting *l, const render_target *target);

#endif
