// Turns the events of the keyboard, the mouse, gamepads and a touch screen into controls.
#ifndef APP_PLATFORM_INPUT_H
#define APP_PLATFORM_INPUT_H

#include "platform/controls.h"

typedef struct input_reader input_reader;

// With `pointer` the mouse stays a cursor. Without, the first click takes it and Escape gives it back.
input_reader *input_open(bool pointer);
void input_close(input_reader *reader);
// The controls now, with the news since the last call, in a window of this size. False once the player asks to quit.
bool input_poll(input_reader *reader, int width, int height, controls *out);

#endif
