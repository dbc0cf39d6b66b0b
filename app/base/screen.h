// The shape of a window or a phone's screen. A point is the system's own unit, which is much the same size to the eye
// on any display: a finger is about 44 wide.
#ifndef APP_BASE_SCREEN_H
#define APP_BASE_SCREEN_H

#include <stdbool.h>

typedef struct screen_shape {
    int width_px, height_px;
    double px_per_point;
    double unsafe_left, unsafe_top, unsafe_right,
        unsafe_bottom; // Points under a notch, a round corner or a system bar.
    bool touch;        // It was touched since a key was last pressed.
} screen_shape;

// In points from the top left.
typedef struct screen_point {
    double x, y;
} screen_point;

static inline double screen_width(const screen_shape *s) {
    return s->width_px / s->px_per_point;
}
static inline double screen_height(const screen_shape *s) {
    return s->height_px / s->px_per_point;
}

#endif
