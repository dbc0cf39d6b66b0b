#include "platform/controls.h"

#include <string.h>

void controls_point_at(controls *c, screen_point at) {
    c->pointer_x = 2 * at.x / screen_width(&c->screen) - 1;
    c->pointer_y = 1 - 2 * at.y / screen_height(&c->screen);
}

void controls_forget_news(controls *c) {
    memset(c->pressed, 0, sizeof c->pressed);
    c->look_x = c->look_y = c->wheel = 0;
}

void controls_catch_up(controls *c, const controls *later) {
    controls sum = *later;
    for (int key = 0; key < KEY_COUNT; key++) {
        sum.pressed[key] |= c->pressed[key];
        sum.held[key] |= c->pressed[key];
    }
    sum.look_x += c->look_x;
    sum.look_y += c->look_y;
    sum.wheel += c->wheel;
    *c = sum;
}

bool controls_are_steering(const controls *c) {
    bool steering = c->left_stick.x != 0 || c->left_stick.y != 0;
    for (const char *key = "wasd c"; *key; key++)
        steering |= c->pressed[(int)*key];
    for (int key = KEY_LEFT; key <= KEY_DOWN; key++)
        steering |= c->pressed[key];
    return steering;
}
