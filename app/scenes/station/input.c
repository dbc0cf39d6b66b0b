#include "scenes/station/input.h"
#include "viewer/scene.h"

static const double RADIANS_A_PIXEL = 0.0025, TURN_A_TICK = 2.4 / TICKS_A_SECOND;

station_input station_input_move(const controls *c, const station_plan *plan) {
    bool jumping = c->held[' '] || c->held[KEY_PAD_A], running = c->held[KEY_SHIFT] || c->left_trigger > 0.5;
    double walk_m_s = plan->valley ? 3 : 1.8;
    return (station_input){
        .walk = {.forward = controls_axis(c, 's', 'w') + c->left_stick.y,
                 .right = controls_axis(c, 'a', 'd') + c->left_stick.x,
                 .rise = (double)jumping - (c->held['c'] || c->held[KEY_PAD_LEFT_BUMPER]),
                 .speed_m_s = running ? 3 * walk_m_s : walk_m_s,
                 .jump_m_s = jumping ? 3 : 0},
        .yaw = -c->look_x * RADIANS_A_PIXEL - (c->right_stick.x + controls_axis(c, KEY_LEFT, KEY_RIGHT)) * TURN_A_TICK,
        .pitch = -c->look_y * RADIANS_A_PIXEL + (c->right_stick.y + controls_axis(c, KEY_DOWN, KEY_UP)) * TURN_A_TICK};
}

void station_input_add_presses(station_input *o, const controls *c) {
    o->drop |= c->pressed['q'] || c->pressed[KEY_MOUSE_RIGHT] || c->pressed[KEY_PAD_X];
    o->toss |= c->pressed['f'] || c->pressed[KEY_MOUSE_LEFT] || c->pressed[KEY_PAD_RIGHT_BUMPER];
    o->crate |= c->pressed['b'] || c->pressed[KEY_PAD_B];
    o->send_lift |= c->pressed['e'];
    o->switch_gravity ^= c->pressed['g'] || c->pressed[KEY_PAD_Y];
}
