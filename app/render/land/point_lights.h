// Point lights. They are added up once a pixel, so they light plants, grass and ground alike.
#ifndef APP_RENDER_LAND_POINT_LIGHTS_H
#define APP_RENDER_LAND_POINT_LIGHTS_H

#include "render/glow.h"

#include <vast/space.h>

typedef struct point_light {
    vast_pos pos;
    vec3s colour;   // Linear, as from a metre away.
    float radius_m; // Where its light ends.
    float halo_m;
} point_light;

enum { LAMP_TIERS = 3 };

// As shaders/lamp.glsl takes it.
typedef struct lamp_quad {
    float ball[4], colour_and_depth[4], rectangle[4];
} lamp_quad;

typedef struct point_lights {
    ARRAY(lamp_quad) quads[LAMP_TIERS]; // By how far off their light ends.
    gpu_buffer *buffer;
    gpu_program *program, *beyond_program;
} point_lights;

void point_lights_create(point_lights *l);
void point_lights_destroy(point_lights *l);
// Lists those that the lens sees, and adds their halos to `halos`.
void point_lights_choose(point_lights *l, const point_light *lights, size_t count, const vast_origin *origin,
                         const lens *camera, glow *halos);
// Adds that list to the framebuffer in use, and forgets it.
void point_lights_draw(point_lights *l, const lens *camera, draw_stats *stats);

#endif
