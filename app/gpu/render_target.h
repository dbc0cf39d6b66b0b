// A picture to draw into: the finished one, which goes to a window or a file, or a step on the way.
#ifndef APP_GPU_RENDER_TARGET_H
#define APP_GPU_RENDER_TARGET_H

#include "gpu/framebuffer.h"

typedef struct render_target {
    int width, height;
    gpu_texture *texture;
    gpu_framebuffer *framebuffer;
} render_target;

// A zeroed render target may be resized.
void render_target_resize(render_target *target, int width, int height);
// The same for one that holds light, in half floats.
void render_target_resize_for_light(render_target *target, int width, int height);
// Leaves it zeroed.
void render_target_destroy(render_target *target);
void render_target_use(const render_target *target);
// Stretches a framebuffer over it.
void render_target_fill(const render_target *target, const gpu_framebuffer *from);
void render_target_to_window(const render_target *target);
// RGB, top row first. Give it back with `free`.
uint8_t *render_target_read(const render_target *target);
bool render_target_save_png(const render_target *target, const char *file, vast_error *error);

#endif
