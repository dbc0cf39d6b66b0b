// An OpenGL context: in a window, or with no display at all.
#ifndef APP_PLATFORM_DISPLAY_H
#define APP_PLATFORM_DISPLAY_H

#include "base/error.h"
#include "platform/controls.h"

typedef struct window window;
typedef struct headless headless;

bool window_open(const char *title, int width, int height, window **out, vast_error *error);
void window_close(window *w);
// Runs a long job on another thread, which has the OpenGL context meanwhile, so that the window still answers. False as
// soon as the player asks to quit: the job is then still running, and all that is left to do is `_exit`.
bool window_wait_for(window *w, void (*job)(void *user), void *user);
// Whether the mouse stays a cursor, or is taken by the first click. Call it before a scene's first `window_poll`.
void window_listen(window *w, bool pointer);
// The controls now, with the news since the last call. False once the player has asked to quit.
bool window_poll(window *w, controls *input);
// Its sides are at least 1.
screen_shape window_shape(const window *w);
// With `in_step` it waits for the display's next refresh.
void window_show(window *w, bool in_step);

bool headless_open(headless **out, vast_error *error);
void headless_close(headless *h);

#endif
