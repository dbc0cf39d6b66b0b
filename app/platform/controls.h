// What the player is doing.
#ifndef APP_PLATFORM_CONTROLS_H
#define APP_PLATFORM_CONTROLS_H

#include "base/screen.h"

#include <stddef.h>
#include <stdint.h>

// Letters, digits, space, tab, return and - = [ ] , . are their lower-case ASCII, by place on a US keyboard.
// A gamepad's cross of buttons gives the arrows.
enum {
    KEY_LEFT = 128,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_SHIFT,
    KEY_MOUSE_LEFT,
    KEY_MOUSE_RIGHT,
    KEY_PAD_A,
    KEY_PAD_B,
    KEY_PAD_X,
    KEY_PAD_Y,
    KEY_PAD_LEFT_BUMPER,
    KEY_PAD_RIGHT_BUMPER,
    KEY_PAD_RIGHT_STICK,
    KEY_PAD_BACK,
    KEY_PAD_START,
    KEY_COUNT
};

// From −1 to 1, right and up.
typedef struct control_point {
    double x, y;
} control_point;

enum { MOST_FINGERS = 16 };

typedef struct finger {
    int64_t id;
    screen_point start, at;
    bool landed, lifted; // Since the last frame. A quick tap has both.
    bool cancelled;      // It did not lift of itself, so it is no tap.
} finger;

typedef struct controls {
    bool held[KEY_COUNT]; // A tap between two frames counts as held for one.
    // These three are news, which one tick gets and the next does not.
    bool pressed[KEY_COUNT];
    double look_x, look_y; // Points right and down: of the taken mouse, or a drag.
    double wheel;
    double pointer_x, pointer_y;           // The cursor, from −1 to 1, right and up.
    double aspect;                         // The window's width over its height.
    control_point left_stick, right_stick; // Zero at rest.
    double left_trigger, right_trigger;    // From 0 to 1.
    double tilt; // Radians by which a pad or a phone is rolled to the right. Zero when nearly level.
    screen_shape screen;
    finger fingers[MOST_FINGERS]; // In the order that they landed.
    size_t finger_count;
} controls;

static inline double controls_axis(const controls *c, int less, int more) {
    return (double)c->held[more] - (double)c->held[less];
}

// Moves the cursor.
void controls_point_at(controls *c, screen_point at);
void controls_forget_news(controls *c);
// Makes `c` the same as `later`, but keeps the news of both.
void controls_catch_up(controls *c, const controls *later);
// Whether the player has taken hold of something that moves a character.
bool controls_are_steering(const controls *c);

#endif
