// Where a scheme's controls lie on a screen, in points.
#ifndef APP_VIEWER_TOUCH_TOUCH_LAYOUT_H
#define APP_VIEWER_TOUCH_TOUCH_LAYOUT_H

#include "viewer/touch/touch_scheme.h"

typedef enum widget_kind { WIDGET_BAR, WIDGET_BUTTON, WIDGET_SHEET, WIDGET_NOTE, WIDGET_STICK } widget_kind;

typedef struct touch_widget {
    widget_kind kind;
    touch_button button;
    screen_box box; // A stick's is where it rests.
} touch_widget;

typedef struct touch_layout {
    touch_widget widgets[TOUCH_BAR_BUTTONS + TOUCH_BUTTONS + TOUCH_NOTES + 1];
    size_t count;
    screen_box stick_zone; // A finger that lands here, and on no button, takes the stick with it.
    screen_box sheet;      // Round the sheet's buttons. Empty while it is shut.
} touch_layout;

touch_layout touch_layout_make(const touch_scheme *scheme, const screen_shape *screen);
// The button or note under a finger, or just beside it. NULL if there is none.
const touch_widget *touch_layout_hit(const touch_layout *layout, screen_point at);
// NULL if none on the screen has this label. The notes are "note 1" and so on.
const touch_widget *touch_layout_find(const touch_layout *layout, const char *label);

#endif
