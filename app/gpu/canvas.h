// A picture to draw into: the finished one, which goes to a window or a file, or a step on the way.
#ifndef APP_CANVAS_H
#define APP_CANVAS_H

#include "gpu/gl.h"

typedef struct canvas {
    int width, height;
    GLuint texture, framebuffer;
} canvas;

// A zeroed canvas may be resized.
void canvas_resize(canvas *c, int width, int height);
// The same for one that holds light, in half floats.
void canvas_resize_for_light(canvas *c, int width, int height);
// Binds it, with a viewport over all of it.
void canvas_use(const canvas *c);
// Stretches a framebuffer over it.
void canvas_fill(const canvas *c, GLuint framebuffer, int width, int height);
void canvas_to_window(const canvas *c);
// RGB, top row first. Give it back with `free`.
uint8_t *canvas_read(const canvas *c);
bool canvas_save_png(const canvas *c, const char *file, vast_error *error);

#endif
