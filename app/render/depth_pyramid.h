// The farthest depth in ever larger squares of a picture, for compute shaders that include shaders/pyramid.glsl.
#ifndef APP_RENDER_DEPTH_PYRAMID_H
#define APP_RENDER_DEPTH_PYRAMID_H

#include "gpu/compute.h"

typedef struct depth_pyramid {
    gpu_program *program;
    gpu_texture *texture;
    int width, height; // Of the picture.
} depth_pyramid;

void depth_pyramid_create(depth_pyramid *p);
void depth_pyramid_destroy(depth_pyramid *p);
// From what has been drawn so far into the framebuffer that is in use.
void depth_pyramid_fill(depth_pyramid *p);
// Hands it to a program. With NULL `p`, that program finds nothing hidden.
void depth_pyramid_use(const depth_pyramid *p, gpu_program *program);

#endif
