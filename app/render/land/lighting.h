// Surfaces are drawn unlit, and lit once a pixel afterwards, since a forest draws most pixels many times over. Their
// depth, and the light, go to the HDR target.
#ifndef APP_RENDER_LAND_LIGHTING_H
#define APP_RENDER_LAND_LIGHTING_H

#include "render/hdr_target.h"
#include "render/land/pass.h"

// Shaders by day, and with lamps and stars.
typedef struct lighting_programs {
    gpu_program *materials; // NULL in a land that has none.
    gpu_program *soil, *rest, *sky;
} lighting_programs;

typedef struct lighting {
    const hdr_target *hdr;
    uint64_t hdr_version; // That the buffers below were made for.
    gpu_texture *albedo, *normal, *lamplight;
    gpu_framebuffer *surfaces, *lamps;
    bool has_materials; // Then the ground also leaves where each pixel lies in the material maps.
    gpu_texture *map_places;
    gpu_framebuffer *ground_surfaces;

    gpu_texture *noise, *litter;
    lighting_programs programs[2];
} lighting;

void lighting_create(lighting *l, shader_variant kind);
void lighting_destroy(lighting *l);
// Binds the textures that any pass may read.
void lighting_bind_patterns(const lighting *l);
// Has surfaces drawn next. The HDR target is the same each time.
void lighting_begin(lighting *l, const hdr_target *hdr);
// The ground's come last, and mark STENCIL_GROUND. Those that are more than soil mark STENCIL_MATERIALS too.
void lighting_begin_ground(const lighting *l);
// Binds them, with their depths at unit 2, for all that follows to read.
void lighting_end_surfaces(const lighting *l);
// Has point lights drawn next, into a cleared buffer.
void lighting_begin_lamps(lighting *l);
// Adds sun, lamps, haze, and sky but where STENCIL_WATER is marked. It leaves the HDR target in use.
void lighting_shine(const lighting *l, bool with_lamps, draw_stats *stats);

#endif
