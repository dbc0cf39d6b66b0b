// Feeds SDL's events to input.h.
#ifndef APP_PLATFORM_SDL_INPUT_H
#define APP_PLATFORM_SDL_INPUT_H

#include "platform/controls.h"

typedef struct sdl_input sdl_input;

// With `pointer` the mouse stays a cursor. Without, the first click takes it and Escape gives it back.
sdl_input *sdl_input_open(bool pointer);
void sdl_input_close(sdl_input *reader);
// Changes that for the next scene.
void sdl_input_set_pointer(sdl_input *reader, bool pointer);
// The controls now, with the news since the last call. False once the player asks to quit.
bool sdl_input_poll(sdl_input *reader, const screen_shape *screen, controls *out);

#endif
