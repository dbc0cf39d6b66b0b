#include "app/support/phone.h"
#include "cli/start_target.h"
#include "scenes/list.h"

enum { FPS = 30, TAPPING_FINGER = 99 };

const screen_shape upright_phone = {780, 1688, 2, .unsafe_top = 47, .unsafe_bottom = 34},
                   sideways_phone = {1688, 780, 2, .unsafe_left = 47, .unsafe_right = 47, .unsafe_bottom = 21};

phone *phone_open(scene_options options, const screen_shape *screen) {
    phone *p = calloc(1, sizeof *p);
    vast_error error;
    options.shift_at_m = NAN;
    options.quality = QUALITY_LOW;
    p->player = (player){.options = {.scene = options}, .menu.kinds = scene_kinds, .stage = PLAYER_PLAYING};
    if (!start_target(&p->player.viewer, &options, &error) ||
        !viewer_frame(&p->player.viewer, 0, NULL, FRAME_WAIT, &error))
        fail_msg("%s", error.message);
    p->player.autopilot = p->player.viewer.kind->starts_on_autopilot;
    input_set_screen(&p->input, screen);
    input_expect_touch(&p->input);
    phone_wait(p, 0);
    return p;
}

void phone_close(phone *p) {
    player_close(&p->player);
    free(p);
}

void phone_wait(phone *p, double seconds) {
    for (long frames = lround(fmax(seconds * FPS, 1)); frames > 0; frames--) {
        controls fresh;
        vast_error error;
        input_read(&p->input, &fresh);
        if (!player_step(&p->player, &fresh, 1.0 / FPS, &error))
            fail_msg("%s", error.message);
    }
}

void phone_draw(phone *p) {
    vast_error error;
    if (!player_draw(&p->player, &p->input.now.screen, &error))
        fail_msg("%s", error.message);
}

bool phone_shows(const phone *p, const char *label) {
    return touch_layout_find(&p->player.touch.layout, label);
}

screen_point phone_control(const phone *p, const char *label) {
    const touch_widget *w = touch_layout_find(&p->player.touch.layout, label);
    if (!w)
        fail_msg("%s shows no \"%s\"", p->player.viewer.kind->name, label);
    return box_centre(w->box);
}

screen_point phone_spot(const phone *p, double across, double down) {
    return (screen_point){across * screen_width(&p->input.now.screen), down * screen_height(&p->input.now.screen)};
}

static screen_point place_of(const phone *p, int id) {
    for (size_t i = p->input.now.finger_count; i-- > 0;)
        if (p->input.now.fingers[i].id == id)
            return p->input.now.fingers[i].at;
    fail_msg("finger %d is not down", id);
}

void phone_press(phone *p, int id, screen_point at) {
    input_finger(&p->input, FINGER_DOWN, id, at.x, at.y);
}

void phone_move(phone *p, int id, screen_point to) {
    input_finger(&p->input, FINGER_MOVE, id, to.x, to.y);
}

void phone_lift(phone *p, int id) {
    screen_point at = place_of(p, id);
    input_finger(&p->input, FINGER_UP, id, at.x, at.y);
}

void phone_slide(phone *p, int id, double right, double down) {
    screen_point from = place_of(p, id);
    for (int i = 1; i <= 4; i++) {
        phone_move(p, id, (screen_point){from.x + right * i / 4, from.y + down * i / 4});
        phone_wait(p, 0);
    }
}

void phone_tap_at(phone *p, screen_point at) {
    phone_press(p, TAPPING_FINGER, at);
    phone_lift(p, TAPPING_FINGER);
    phone_wait(p, 0);
}

void phone_tap(phone *p, const char *label) {
    bool on_sheet = !phone_shows(p, label);
    if (on_sheet)
        phone_tap_at(p, phone_control(p, "more"));
    phone_tap_at(p, phone_control(p, label));
    if (on_sheet && p->player.touch.latched[TOUCH_KEY_MORE])
        phone_tap_at(p, phone_control(p, "more"));
}

static json_t *figures_of(const phone *p, const char *key) {
    json_t *more = json_object();
    scene_report report = p->player.viewer.kind->report(p->player.viewer.scene, more);
    json_object_set_new(more, "distance_m", json_real(report.distance_m));
    if (!json_object_get(more, key))
        fail_msg("%s reports no %s", p->player.viewer.kind->name, key);
    return more;
}

double phone_figure(const phone *p, const char *key) {
    json_t *all = figures_of(p, key), *one = json_object_get(all, key);
    double value = json_is_boolean(one) ? json_is_true(one) : json_number_value(one);
    json_decref(all);
    return value;
}

bool phone_says(const phone *p, const char *key, const char *text) {
    json_t *all = figures_of(p, key);
    bool same = strcmp(json_string_value(json_object_get(all, key)), text) == 0;
    json_decref(all);
    return same;
}

uint64_t phone_hash(const phone *p) {
    json_t *more = json_object();
    uint64_t hash = p->player.viewer.kind->report(p->player.viewer.scene, more).state_hash;
    json_decref(more);
    return hash;
}
