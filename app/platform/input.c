#include "platform/input.h"
#include "base/error.h"
#include "base/number.h"

#include <string.h>

#define STICK_DEAD_ZONE 0.15
#define TRIGGER_DEAD_ZONE 0.03
#define TILT_DEAD_ZONE 0.06

static double sane_inset(double inset, double side) {
    return inset > 0 ? fmin(inset, side / 4) : 0;
}

void input_set_screen(input_state *in, const screen_shape *screen) {
    screen_shape *s = &in->now.screen;
    s->width_px = screen->width_px > 1 ? screen->width_px : 1;
    s->height_px = screen->height_px > 1 ? screen->height_px : 1;
    s->px_per_point = screen->px_per_point > 0 ? clamp(screen->px_per_point, 0.1, 16) : 1;
    s->unsafe_left = sane_inset(screen->unsafe_left, screen_width(s));
    s->unsafe_right = sane_inset(screen->unsafe_right, screen_width(s));
    s->unsafe_top = sane_inset(screen->unsafe_top, screen_height(s));
    s->unsafe_bottom = sane_inset(screen->unsafe_bottom, screen_height(s));
    s->corner_width = sane_inset(screen->corner_width, 2 * screen_width(s));
    s->corner_height = sane_inset(screen->corner_height, screen_height(s));
    in->now.aspect = (double)s->width_px / s->height_px;
}

void input_expect_touch(input_state *in) {
    in->now.screen.touch = true;
}

void input_key(input_state *in, int key, bool down) {
    if (key <= 0 || key >= KEY_COUNT)
        return;
    in->now.pressed[key] |= down && !in->down[key];
    in->down[key] = down;
    in->now.screen.touch &= !down;
}

int input_key_named(const char *code) {
    static const struct {
        const char *code;
        int key;
    } others[] = {{"Space", ' '},
                  {"Tab", '\t'},
                  {"Enter", '\r'},
                  {"Minus", '-'},
                  {"Equal", '='},
                  {"BracketLeft", '['},
                  {"BracketRight", ']'},
                  {"Comma", ','},
                  {"Period", '.'},
                  {"ArrowLeft", KEY_LEFT},
                  {"ArrowRight", KEY_RIGHT},
                  {"ArrowUp", KEY_UP},
                  {"ArrowDown", KEY_DOWN},
                  {"ShiftLeft", KEY_SHIFT},
                  {"ShiftRight", KEY_SHIFT}};
    if (strncmp(code, "Key", 3) == 0 && code[3] >= 'A' && code[3] <= 'Z' && !code[4])
        return code[3] - 'A' + 'a';
    if (strncmp(code, "Digit", 5) == 0 && code[5] >= '0' && code[5] <= '9' && !code[6])
        return code[5];
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcmp(code, others[i].code) == 0)
            return others[i].key;
    return 0;
}

void input_cursor(input_state *in, double x, double y) {
    if (isfinite(x + y))
        controls_point_at(&in->now, (screen_point){x, y});
}

void input_mouse_motion(input_state *in, double right, double down, bool taken) {
    if (!isfinite(right + down) || !(taken || in->down[KEY_MOUSE_LEFT] || in->down[KEY_MOUSE_RIGHT]))
        return;
    in->now.look_x += right;
    in->now.look_y += down;
}

void input_wheel(input_state *in, double notches) {
    if (isfinite(notches))
        in->now.wheel += notches;
}

static finger *finger_that_is_down(controls *c, int64_t id) {
    for (finger *f = c->fingers; f < c->fingers + c->finger_count; f++)
        if (f->id == id && !f->lifted)
            return f;
    return NULL;
}

void input_finger(input_state *in, finger_event event, int64_t id, double x, double y) {
    controls *now = &in->now;
    finger *known = finger_that_is_down(now, id);
    screen_point at = {x, y};
    bool placed = isfinite(x + y);
    // A finger that lands twice has lifted unheard.
    if (known && event != FINGER_MOVE) {
        known->lifted = true;
        known->cancelled = event != FINGER_UP;
    }
    if (known && placed && (event == FINGER_MOVE || event == FINGER_UP))
        known->at = at;
    if (event == FINGER_DOWN && placed && now->finger_count < MOST_FINGERS) {
        now->fingers[now->finger_count++] = (finger){.id = id, .start = at, .at = at, .landed = true};
        now->screen.touch = true;
    }
}

void input_pad_button(input_state *in, int index, double value) {
    enum { LEFT_TRIGGER = 6, RIGHT_TRIGGER };
    static const uint8_t keys[] = {KEY_PAD_A,
                                   KEY_PAD_B,
                                   KEY_PAD_X,
                                   KEY_PAD_Y,
                                   KEY_PAD_LEFT_BUMPER,
                                   KEY_PAD_RIGHT_BUMPER,
                                   [8] = KEY_PAD_BACK,
                                   KEY_PAD_START,
                                   [11] = KEY_PAD_RIGHT_STICK,
                                   KEY_UP,
                                   KEY_DOWN,
                                   KEY_LEFT,
                                   KEY_RIGHT};
    if (index == LEFT_TRIGGER || index == RIGHT_TRIGGER)
        input_pad_axis(in, index == LEFT_TRIGGER ? PAD_LEFT_TRIGGER : PAD_RIGHT_TRIGGER, value);
    else if (index >= 0 && (size_t)index < COUNT_OF(keys))
        input_key(in, keys[index], value > 0.5);
}

// Starts from zero at the zone's edge, so that nothing jumps there.
static double past_dead_zone(double size, double zone) {
    return fmax(size - zone, 0) / (1 - zone);
}

static control_point stick_of(double right, double down) {
    double size = fmax(hypot(right, down), STICK_DEAD_ZONE);
    double scale = fmin(past_dead_zone(size, STICK_DEAD_ZONE), 1) / size;
    return (control_point){right * scale, -down * scale};
}

void input_pad_axis(input_state *in, pad_axis axis, double value) {
    if ((unsigned)axis < PAD_AXES && isfinite(value))
        in->axes[axis] = clamp(value, -1, 1);
}

// Up swings to the left of whatever rolls to the right, whether that lies flat or stands like a wheel.
void input_gravity(input_state *in, double right, double second, double third) {
    double roll = atan2(-right, hypot(second, third));
    if (isfinite(roll))
        in->now.tilt = copysign(fmax(fabs(roll) - TILT_DEAD_ZONE, 0), roll);
}

void input_orientation(input_state *in, double beta, double gamma, double screen_angle) {
    const double b = beta * M_PI / 180, g = gamma * M_PI / 180, turn = screen_angle * M_PI / 180;
    double x = -cos(b) * sin(g), y = sin(b);
    input_gravity(in, x * cos(turn) - y * sin(turn), x * sin(turn) + y * cos(turn), cos(b) * cos(g));
}

void input_release_all(input_state *in) {
    memset(in->down, 0, sizeof in->down);
    memset(in->axes, 0, sizeof in->axes);
    in->now.tilt = 0;
    for (finger *f = in->now.fingers; f < in->now.fingers + in->now.finger_count; f++)
        if (!f->lifted)
            f->lifted = f->cancelled = true;
}

void input_read(input_state *in, controls *out) {
    controls *now = &in->now;
    for (int key = 0; key < KEY_COUNT; key++)
        now->held[key] = in->down[key] || now->pressed[key];
    now->left_stick = stick_of(in->axes[PAD_LEFT_X], in->axes[PAD_LEFT_Y]);
    now->right_stick = stick_of(in->axes[PAD_RIGHT_X], in->axes[PAD_RIGHT_Y]);
    now->left_trigger = past_dead_zone(in->axes[PAD_LEFT_TRIGGER], TRIGGER_DEAD_ZONE);
    now->right_trigger = past_dead_zone(in->axes[PAD_RIGHT_TRIGGER], TRIGGER_DEAD_ZONE);
    *out = *now;

    controls_forget_news(now);
    now->finger_count = 0;
    for (const finger *f = out->fingers; f < out->fingers + out->finger_count; f++)
        if (!f->lifted)
            now->fingers[now->finger_count++] = (finger){.id = f->id, .start = f->start, .at = f->at};
}
