// Textures to draw into.
#ifndef APP_GPU_FRAMEBUFFER_H
#define APP_GPU_FRAMEBUFFER_H

#include "gpu/texture.h"

// In pixels, from the bottom left.
typedef struct gpu_rectangle {
    int x, y, width, height;
} gpu_rectangle;

// The textures are of one size, and are borrowed. The depth and the last colours may be NULL.
typedef struct gpu_attachments {
    const gpu_texture *colours[3], *depth;
    int layer; // Of those that have layers.
} gpu_attachments;

typedef struct gpu_framebuffer gpu_framebuffer;
struct gpu_framebuffer {
    gpu_attachments attached;
    int width, height;
    uint32_t name;
    gpu_texture *depth_copy; // These two are for `gpu_readable_depth`.
    gpu_framebuffer *depth_copier;
};

gpu_framebuffer *gpu_framebuffer_create(const gpu_attachments *attached);
void gpu_framebuffer_destroy(gpu_framebuffer *f);
// What follows is drawn over all of it. NULL leaves none in use.
void gpu_framebuffer_use(const gpu_framebuffer *f);
const gpu_framebuffer *gpu_framebuffer_in_use(void);

// These clear the one in use: its first colour, and its depth and stencil to zero.
void gpu_clear_colour(float red, float green, float blue, float alpha);
void gpu_clear_depth(void);

// Stretches the first colour of one over a part of another's, or with NULL `to` of the window.
void gpu_framebuffer_copy(const gpu_framebuffer *from, const gpu_framebuffer *to, gpu_rectangle where);
// Its depths as they are now, for shaders to read while draws test against them. Those draws must keep the depth.
const gpu_texture *gpu_readable_depth(gpu_framebuffer *f);
// Of one whose first colour is GPU_RGBA8, bottom row first. It waits for the GPU.
void gpu_framebuffer_read(const gpu_framebuffer *f, uint8_t *rgba);

#endif
