// What a scene offers to fingers, as data. Every control stands for something that the scene reads already: a key, the
// left stick, the mouse's motion or its wheel.
#ifndef APP_VIEWER_TOUCH_TOUCH_SCHEME_H
#define APP_VIEWER_TOUCH_TOUCH_SCHEME_H

#include "platform/controls.h"

// A scene may fill SCENE_SHEET_BUTTONS of the sheet, and the viewer adds its own.
enum { TOUCH_BUTTONS = 6, TOUCH_BAR_BUTTONS = 2, TOUCH_SHEET_BUTTONS = 12, SCENE_SHEET_BUTTONS = 9, TOUCH_NOTES = 10 };

// Keys that no keyboard has. A button with one of them latches.
enum { TOUCH_KEY_MORE = KEY_COUNT, TOUCH_KEY_DETAILS, TOUCH_KEY_NO_TILT, TOUCH_KEY_COUNT };

// A list of them ends at the first with no label.
typedef struct touch_button {
    const char *label; // Up to 6 letters on a round button, and 15 on the sheet. It must last.
    int key;
    bool lit;     // What it stands for is on.
    bool latches; // A tap holds the key down, and the next lets it up. Otherwise it is held while the finger is.
    bool closes;  // The sheet closes when it is pressed.
    bool common;  // It is the viewer's, and does nothing to the scene.
} touch_button;

typedef struct touch_scheme {
    const char *stick;   // The label of the left stick. NULL: there is none.
    bool stick_is_level; // It moves only left and right.
    double drag_gain;    // The mouse's motion for each point of a drag.
    double pinch_gain;   // The wheel's notches when a pinch grows by a factor of e.
    // A tap clicks, one finger drags with the mouse's left button, and two with its right.
    bool points;
    touch_button buttons[TOUCH_BUTTONS];     // Under the right thumb, the nearest first.
    touch_button sheet[TOUCH_SHEET_BUTTONS]; // Behind the "more" button.
    const char *notes;                       // The keys of an instrument, up to TOUCH_NOTES of them. May be NULL.
    const char *help;                        // Names the gestures on the HUD.
    const char *headings;                    // Those of the HUD's lines that a small screen shows, with spaces between.

    // The viewer's own.
    touch_button bar[TOUCH_BAR_BUTTONS]; // At the top, from the right.
    bool hidden;                         // Only the bar is drawn, and there are no other buttons.
    int sheet_key;                       // The sheet is open, and a tap beside it presses this key. Zero: it is shut.
} touch_scheme;

#endif
