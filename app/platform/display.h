// An OpenGL 4.5 context: in a window, or with no display at all.
#ifndef APP_DISPLAY_H
#define APP_DISPLAY_H

#include "base/error.h"
#include "platform/controls.h"

typedef struct window window;
typedef struct headless headless;

bool window_open(const char *title, int width, int height, window **out, vast_error *error);
void window_close(window *w);
// Adds what has happened to `input`. False once the player has asked to quit.
bool window_poll(window *w, controls *input);
void window_size(const window *w, int *width, int *height);
void window_show(window *w);

bool headless_open(headless **out, vast_error *error);
void headless_close(headless *h);

#endif
