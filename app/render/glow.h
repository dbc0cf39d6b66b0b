// Sprites and lines of light or smoke, in view space. They are hidden by meshes, and hide nothing themselves.
#ifndef APP_RENDER_GLOW_H
#define APP_RENDER_GLOW_H

#include "base/memory.h"
#include "render/lens.h"

// A negative radius is in pixels of a picture 720 high. The colour is light that is added, and its alpha is how much
// of what lies behind is covered: 0 for a flame, more for smoke.
typedef struct glow_point {
    vec3s pos;
    float radius;
    float colour[4];
} glow_point;

typedef struct glow {
    gpu_program *program;
    gpu_buffer *buffer;
    gpu_state state; // Its owner may change it.
    ARRAY(glow_point) ends;
} glow;

void glow_create(glow *g);
void glow_destroy(glow *g);
void glow_sprite(glow *g, glow_point point);
// Pieces that share their ends make a trail.
void glow_line(glow *g, glow_point from, glow_point to);
// Draws what was added, in that order, and starts again.
void glow_draw(glow *g, const lens *l, draw_stats *stats);

#endif
