// Surfaces are drawn unlit, and lit once a pixel afterwards, since a forest draws most pixels many times over.
#ifndef APP_LIGHTING_H
#define APP_LIGHTING_H

#include "render/canvas.h"

typedef struct lighting {
    int width, height;
    GLuint albedo, normal, depth, lit, mirrored; // Textures.
    GLuint surfaces, output;                     // Framebuffers.
    GLuint noise, light_program, sky_program, water_program;
} lighting;

// `defines` goes before each shader.
bool lighting_create(lighting *l, const char *defines, vast_error *error);
// Binds and clears the buffers that surfaces are drawn to.
void lighting_begin(lighting *l, int width, int height);
// Adds sun, sky, haze and water, and fills the canvas.
void lighting_finish(lighting *l, bool water, const canvas *target, draw_stats *stats);

#endif
