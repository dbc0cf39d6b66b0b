#include "viewer/land/player_input.h"
#include "viewer/scene.h"

#define RADIANS_A_PIXEL 0.0022
#define WALK_M_S 3.2
#define RUN_M_S 8
#define JUMP_M_S 4.5

control_point player_turn(const controls *input) {
    return (control_point){-input->look_x * RADIANS_A_PIXEL -
                               (controls_axis(input, KEY_LEFT, KEY_RIGHT) + 2 * input->right_stick.x) * 1.3 * TICK_S,
                           -input->look_y * RADIANS_A_PIXEL +
                               (controls_axis(input, KEY_DOWN, KEY_UP) + 2 * input->right_stick.y) * TICK_S};
}

vast_dvec3 player_wish(const controls *input) {
    return (vast_dvec3){controls_axis(input, 'a', 'd') + input->left_stick.x,
                        controls_axis(input, 'c', ' ') + input->right_trigger - input->left_trigger,
                        controls_axis(input, 'w', 's') - input->left_stick.y};
}

vast_walker_input player_legs(const controls *input) {
    vast_dvec3 wish = player_wish(input);
    return (vast_walker_input){-wish.z, wish.x, .speed_m_s = input->held[KEY_SHIFT] ? RUN_M_S : WALK_M_S,
                               .jump_m_s = input->held[' '] || input->held[KEY_PAD_A] ? JUMP_M_S : 0};
}

bool player_changes_gait(const controls *input) {
    return input->pressed['f'] || input->pressed[KEY_PAD_Y];
}

bool player_throws(const controls *input) {
    return input->pressed['t'] || input->pressed[KEY_PAD_RIGHT_BUMPER];
}

touch_scheme player_touch_scheme(bool on_foot) {
    touch_scheme scheme = {
        .stick = "move",
        .drag_gain = 2.2,
        .pinch_gain = 5,
        .buttons = {{.label = on_foot ? "jump" : "up", .key = ' '},
                    {.label = on_foot ? "run" : "down", .key = on_foot ? KEY_SHIFT : 'c', .latches = on_foot}},
        .help = on_foot ? "`drag` look" : "`drag` look  `pinch` speed"};
    if (!on_foot)
        scheme.buttons[2] = (touch_button){.label = "fast", .key = KEY_SHIFT, .latches = true};
    return scheme;
}
