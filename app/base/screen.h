// The shape of a window or a phone's screen. A point is the system's own unit, which is much the same size to the eye
// on any display: a finger is about 44 wide.
#ifndef APP_BASE_SCREEN_H
#define APP_BASE_SCREEN_H

#include <math.h>
#include <stdbool.h>

typedef struct screen_shape {
    int width_px, height_px;
    double px_per_point;
    // These are in points: what lies under a notch, a round corner or a system bar,
    double unsafe_left, unsafe_top, unsafe_right, unsafe_bottom;
    // and what the host's own buttons cover at the top right of the rest.
    double corner_width, corner_height;
    bool touch; // It was touched since a key was last pressed.
} screen_shape;

// In points from the top left.
typedef struct screen_point {
    double x, y;
} screen_point;

typedef struct screen_box {
    double left, top, right, bottom;
} screen_box;

static inline screen_box box_at(double left, double top, double width, double height) {
    return (screen_box){left, top, left + width, top + height};
}
static inline double box_width(screen_box b) {
    return b.right - b.left;
}
static inline double box_height(screen_box b) {
    return b.bottom - b.top;
}
static inline screen_point box_centre(screen_box b) {
    return (screen_point){(b.left + b.right) / 2, (b.top + b.bottom) / 2};
}
static inline screen_box box_grown(screen_box b, double by) {
    return (screen_box){b.left - by, b.top - by, b.right + by, b.bottom + by};
}
static inline bool box_holds(screen_box b, screen_point p) {
    return p.x >= b.left && p.x < b.right && p.y >= b.top && p.y < b.bottom;
}
// Along the axis on which they are farthest apart. Negative if they overlap.
static inline double box_gap(screen_box a, screen_box b) {
    return fmax(fmax(a.left - b.right, b.left - a.right), fmax(a.top - b.bottom, b.top - a.bottom));
}
// From `inner` to the nearest edge of `outer`. Negative if it sticks out.
static inline double box_depth_in(screen_box inner, screen_box outer) {
    return fmin(fmin(inner.left - outer.left, outer.right - inner.right),
                fmin(inner.top - outer.top, outer.bottom - inner.bottom));
}

static inline double screen_width(const screen_shape *s) {
    return s->width_px / s->px_per_point;
}
static inline double screen_height(const screen_shape *s) {
    return s->height_px / s->px_per_point;
}
static inline screen_box screen_safe_box(const screen_shape *s) {
    return (screen_box){s->unsafe_left, s->unsafe_top, screen_width(s) - s->unsafe_right,
                        screen_height(s) - s->unsafe_bottom};
}
static inline screen_box screen_corner_box(const screen_shape *s) {
    return box_at(screen_safe_box(s).right - s->corner_width, s->unsafe_top, s->corner_width, s->corner_height);
}

#endif
