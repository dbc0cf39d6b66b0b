// Turns fingers into ordinary controls, by a scene's scheme.
#ifndef APP_VIEWER_TOUCH_TOUCH_CONTROLS_H
#define APP_VIEWER_TOUCH_TOUCH_CONTROLS_H

#include "viewer/touch/touch_layout.h"

// A finger keeps the job that it landed on, wherever it goes.
typedef enum grip_kind { GRIP_IDLE, GRIP_BUTTON, GRIP_NOTES, GRIP_STICK, GRIP_DRAG } grip_kind;

typedef struct touch_grip {
    int64_t id;
    grip_kind kind;
    int key;           // That it holds. Zero: none.
    screen_point base; // Of a stick, its middle. Of a drag, as far as has been told.
    screen_point at;
    bool is_tap; // So far: it has stayed where it landed, and alone.
} touch_grip;

// Zero it.
typedef struct touch_controls {
    touch_scheme scheme;
    touch_layout layout; // Empty unless the screen is a touch screen.
    double width;        // Of the screen that it was made for.
    touch_grip grips[MOST_FINGERS];
    size_t grip_count;
    bool latched[TOUCH_KEY_COUNT];
    bool pinching;
    int mouse_button;     // That the drag holds, in a scheme that points. Zero: none.
    screen_point pointer; // The same scheme's cursor.
    bool acted;           // One of the scene's own buttons was pressed in the last frame.
} touch_controls;

// How far the stick goes from its middle.
#define TOUCH_STICK_REACH 40.0

// Call it whenever the scheme or the screen may have changed.
void touch_controls_arrange(touch_controls *t, const touch_scheme *scheme, const screen_shape *screen);
// Adds what the fingers of one frame's controls do to those controls.
void touch_controls_apply(touch_controls *t, controls *c);
// Whether a finger or a latch holds it.
bool touch_controls_hold(const touch_controls *t, int key);
// The finger that has the stick, or NULL.
const touch_grip *touch_controls_stick(const touch_controls *t);

#endif
