// Turns the raw events of a keyboard, a mouse, gamepads and a touch screen into controls. It knows of no window system.
#ifndef APP_PLATFORM_INPUT_H
#define APP_PLATFORM_INPUT_H

#include "platform/controls.h"

typedef enum pad_axis {
    PAD_LEFT_X,
    PAD_LEFT_Y,
    PAD_RIGHT_X,
    PAD_RIGHT_Y,
    PAD_LEFT_TRIGGER,
    PAD_RIGHT_TRIGGER,
    PAD_AXES
} pad_axis;

typedef enum finger_event { FINGER_DOWN, FINGER_MOVE, FINGER_UP, FINGER_CANCEL } finger_event;

// A zeroed one is ready for `input_set_screen`. Places are in points from the top left. Events with a key, a button or
// an axis that it does not know, or a number that is not finite, are ignored.
typedef struct input_state {
    bool down[KEY_COUNT];
    double axes[PAD_AXES];
    controls now;
} input_state;

// Call it before the first event, and whenever the window changes. It leaves `touch` as it was.
void input_set_screen(input_state *in, const screen_shape *screen);
// Shows the touch controls from the start, on a device that is known to have no keyboard.
void input_expect_touch(input_state *in);

// A key of controls.h: of the keyboard, the mouse or a gamepad.
void input_key(input_state *in, int key, bool down);
// The key with this `code` in a browser's KeyboardEvent, such as "KeyW". Zero if no scene uses it.
int input_key_named(const char *code);
void input_cursor(input_state *in, double x, double y);
// The mouse has moved by this much. It looks round if the mouse is `taken`, or a button of it is down.
void input_mouse_motion(input_state *in, double right, double down, bool taken);
// Away from the player is positive.
void input_wheel(input_state *in, double notches);
// `id` is any number that stays the finger's own until it lifts.
void input_finger(input_state *in, finger_event event, int64_t id, double x, double y);

// A button by its index in the W3C's standard gamepad, from 0 to 1. The triggers are among them.
void input_pad_button(input_state *in, int index, double value);
// Sticks go from −1 to 1, right and down, and triggers from 0 to 1.
void input_pad_axis(input_state *in, pad_axis axis, double value);
// Which way is up, at any length, along a pad's or a screen's right and its other two axes. All zero: it is not known.
void input_gravity(input_state *in, double right, double second, double third);
// The same from a browser's DeviceOrientationEvent and `screen.orientation.angle`, in degrees.
void input_orientation(input_state *in, double beta, double gamma, double screen_angle);

// Lets go of every key, stick and finger, whose ends a window that has lost the focus will not hear of.
void input_release_all(input_state *in);
// The controls now, with the news since the last call.
void input_read(input_state *in, controls *out);

#endif
