// What the player is doing.
#ifndef APP_PLATFORM_CONTROLS_H
#define APP_PLATFORM_CONTROLS_H

#include <stdbool.h>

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

typedef struct controls {
    bool held[KEY_COUNT]; // A tap between two frames counts as held for one.
    // These three are news, which one tick gets and the next does not.
    bool pressed[KEY_COUNT];
    double look_x, look_y; // Pixels right and down: of the taken mouse, a drag of the cursor, or a second finger.
    double wheel;
    double pointer_x, pointer_y;           // The cursor, from −1 to 1, right and up.
    double aspect;                         // The window's width over its height.
    control_point left_stick, right_stick; // Zero at rest.
    double left_trigger, right_trigger;    // From 0 to 1.
    double tilt;                           // Radians by which a gamepad is rolled to the right. Zero when nearly level.
    bool touching;
    control_point touch; // Where the first finger is in the window. Zero when there is none.
} controls;

static inline double controls_axis(const controls *c, int less, int more) {
    return (double)c->held[more] - (double)c->held[less];
}

void controls_forget_news(controls *c);
// Makes `c` the same as `later`, but keeps the news of both.
void controls_catch_up(controls *c, const controls *later);
// Whether the player has taken hold of something that moves a character.
bool controls_are_steering(const controls *c);

#endif
