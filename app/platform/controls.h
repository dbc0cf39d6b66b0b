// What the player is doing.
#ifndef APP_CONTROLS_H
#define APP_CONTROLS_H

#include <stdbool.h>

// Letters, digits and space are their lower-case ASCII, by place on a US keyboard.
enum {
    KEY_LEFT = 128,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_SHIFT,
    KEY_CONTROL,
    KEY_MOUSE_LEFT,
    KEY_MOUSE_RIGHT,
    KEY_COUNT
};

typedef struct controls {
    bool held[KEY_COUNT]; // A tap between two frames counts as held for one.
    // These three are news, which one tick gets and the next does not.
    bool pressed[KEY_COUNT];
    double look_x, look_y; // Pixels right and down.
    double wheel;
    double pointer_x, pointer_y; // The cursor, from −1 to 1, right and up.
    double aspect;               // The window's width over its height.
} controls;

static inline double controls_axis(const controls *c, int less, int more) {
    return (double)c->held[more] - (double)c->held[less];
}

#endif
