// Stars, planets and moons that are near enough to have a face.
#ifndef APP_SCENES_GALAXY_RENDER_GLOBE_RENDERER_H
#define APP_SCENES_GALAXY_RENDER_GLOBE_RENDERER_H

#include "render/hdr_target.h"
#include "scenes/galaxy/cosmos/sky_view.h"

#define SUNLIGHT 1.5f

typedef struct globe_renderer {
    gpu_program *programs[GLOBE_KINDS];
    gpu_texture *continents;
} globe_renderer;

void globe_renderer_create(globe_renderer *g);
void globe_renderer_destroy(globe_renderer *g);
// Paints one over what is in the HDR target, so go from far to near. The cube of noise must be at UNIT_CLOUDS.
void globe_renderer_draw(const globe_renderer *g, const sky_view *s, const sight *seen, draw_stats *stats);
// The light that a system's star gives its planets and ships, as the eye adapts to it.
vec3s globe_renderer_sunlight(const star_system *system);

#endif
