#include "viewer/touch/touch_controls.h"
#include "base/number.h"

#include <string.h>

// A finger rolls this far, in points, when it is meant to stay still.
#define TAP_SLOP 9.0
#define STICK_DEAD_ZONE 0.12
// Nearer than this, two fingers' distance is mostly noise.
#define LEAST_SPREAD 20.0

static double distance_between(screen_point a, screen_point b) {
    return hypot(a.x - b.x, a.y - b.y);
}

static screen_point midway(screen_point a, screen_point b) {
    return (screen_point){(a.x + b.x) / 2, (a.y + b.y) / 2};
}

static bool offers(const touch_button *buttons, size_t count, int key) {
    for (size_t i = 0; i < count; i++)
        if (buttons[i].key == key && buttons[i].latches)
            return true;
    return false;
}

void touch_controls_arrange(touch_controls *t, const touch_scheme *scheme, const screen_shape *screen) {
    // When a phone is turned, its fingers jump.
    if (!screen->touch || t->width != screen_width(screen))
        t->grip_count = 0;
    t->latched[TOUCH_KEY_MORE] &= screen->touch;
    t->width = screen_width(screen);
    t->scheme = *scheme;
    t->layout = screen->touch ? touch_layout_make(scheme, screen) : (touch_layout){0};
    // No key stays down whose button has gone.
    for (int key = 0; key < KEY_COUNT; key++)
        t->latched[key] =
            t->latched[key] && screen->touch &&
            (offers(scheme->buttons, TOUCH_BUTTONS, key) || offers(scheme->sheet, TOUCH_SHEET_BUTTONS, key));
}

bool touch_controls_hold(const touch_controls *t, int key) {
    bool held = t->latched[key];
    for (size_t i = 0; i < t->grip_count; i++)
        held |= key && t->grips[i].key == key;
    return held;
}

const touch_grip *touch_controls_stick(const touch_controls *t) {
    for (size_t i = 0; i < t->grip_count; i++)
        if (t->grips[i].kind == GRIP_STICK)
            return &t->grips[i];
    return NULL;
}

static void press(controls *c, int key) {
    c->pressed[key] = c->held[key] = true;
}

static void press_button(touch_controls *t, const touch_button *button, touch_grip *grip, controls *c) {
    if (button->latches || button->key >= KEY_COUNT) {
        t->latched[button->key] = !t->latched[button->key];
    } else {
        grip->kind = GRIP_BUTTON;
        grip->key = button->key;
        press(c, button->key);
    }
    t->latched[TOUCH_KEY_MORE] &= !button->closes;
}

static void land(touch_controls *t, const finger *f, controls *c) {
    touch_grip grip = {.id = f->id, .base = f->start, .at = f->start};
    const touch_widget *w = touch_layout_hit(&t->layout, f->start);
    if (w) {
        press_button(t, &w->button, &grip, c);
        grip.kind = w->kind == WIDGET_NOTE ? GRIP_NOTES : grip.kind;
        t->acted |= !w->button.common;
    } else if (t->scheme.sheet_key) {
        if (!box_holds(t->layout.sheet, f->start))
            press_button(t, &(touch_button){.key = t->scheme.sheet_key}, &grip, c);
    } else if (box_holds(t->layout.stick_zone, f->start) && !touch_controls_stick(t)) {
        grip.kind = GRIP_STICK;
    } else {
        grip.kind = GRIP_DRAG;
        grip.is_tap = true;
    }
    if (t->grip_count < MOST_FINGERS)
        t->grips[t->grip_count++] = grip;
}

// The stick is pulled along by a finger that goes past its reach, so that turning back answers at once.
static void move_stick(const touch_controls *t, touch_grip *grip, controls *c) {
    if (t->scheme.stick_is_level)
        grip->base.y = grip->at.y;
    double right = grip->at.x - grip->base.x, down = grip->at.y - grip->base.y, length = hypot(right, down);
    if (length <= STICK_DEAD_ZONE * TOUCH_STICK_REACH)
        return;
    double beyond = fmax(length - TOUCH_STICK_REACH, 0),
           size = ((length - beyond) / TOUCH_STICK_REACH - STICK_DEAD_ZONE) / (1 - STICK_DEAD_ZONE);
    grip->base = (screen_point){grip->base.x + right / length * beyond, grip->base.y + down / length * beyond};
    c->left_stick = (control_point){right / length * size, -down / length * size};
}

static void slide_over_notes(const touch_controls *t, touch_grip *grip, controls *c) {
    const touch_widget *w = touch_layout_hit(&t->layout, grip->at);
    int key = w && w->kind == WIDGET_NOTE ? w->button.key : 0;
    if (key && key != grip->key)
        press(c, key);
    grip->key = key;
}

static void look(const touch_controls *t, screen_point from, screen_point to, controls *c) {
    c->look_x += (to.x - from.x) * t->scheme.drag_gain;
    c->look_y += (to.y - from.y) * t->scheme.drag_gain;
}

// Returns the mouse's button that it stands for.
static int drag(touch_controls *t, touch_grip *grip, controls *c) {
    grip->is_tap &= distance_between(grip->base, grip->at) < TAP_SLOP;
    if (grip->is_tap)
        return 0;
    look(t, grip->base, grip->at, c);
    // The end of a short drag with the left button would be a click, as would what is left of a pinch.
    return t->pinching ? KEY_MOUSE_RIGHT : KEY_MOUSE_LEFT;
}

static int pinch(touch_controls *t, touch_grip *a, touch_grip *b, controls *c) {
    if (!t->pinching)
        t->pointer = midway(a->base, b->base);
    t->pinching = true;
    a->is_tap = b->is_tap = false;
    c->wheel += t->scheme.pinch_gain * log(fmax(distance_between(a->at, b->at), LEAST_SPREAD) /
                                           fmax(distance_between(a->base, b->base), LEAST_SPREAD));
    look(t, midway(a->base, b->base), midway(a->at, b->at), c);
    return KEY_MOUSE_RIGHT;
}

static void follow_drags(touch_controls *t, controls *c) {
    touch_grip *drags[MOST_FINGERS];
    size_t count = 0;
    for (size_t i = 0; i < t->grip_count; i++)
        if (t->grips[i].kind == GRIP_DRAG)
            drags[count++] = &t->grips[i];
    t->pinching &= count > 0;
    int button = count > 1 ? pinch(t, drags[0], drags[1], c) : count ? drag(t, drags[0], c) : 0;
    for (size_t i = 0; i < count; i++)
        if (!drags[i]->is_tap)
            drags[i]->base = drags[i]->at;
    if (t->scheme.points && button) {
        c->held[button] = true;
        c->pressed[button] |= button != t->mouse_button;
    }
    t->mouse_button = button;
}

static touch_grip *grip_of(touch_controls *t, int64_t id) {
    for (size_t i = 0; i < t->grip_count; i++)
        if (t->grips[i].id == id)
            return &t->grips[i];
    return NULL;
}

static void drop(touch_controls *t, touch_grip *grip) {
    t->grip_count--;
    memmove(grip, grip + 1, (size_t)(t->grips + t->grip_count - grip) * sizeof *grip);
}

static bool is_on_screen(const controls *c, int64_t id) {
    for (size_t i = 0; i < c->finger_count; i++)
        if (c->fingers[i].id == id && !c->fingers[i].landed)
            return true;
    return false;
}

static void follow_finger(touch_controls *t, const finger *f, controls *c) {
    touch_grip *grip = grip_of(t, f->id);
    if (f->landed) {
        // Its id may be that of one which lifted earlier in the frame.
        if (grip)
            drop(t, grip);
        land(t, f, c);
        grip = grip_of(t, f->id);
    }
    if (!grip)
        return;
    grip->at = f->at;
    if (grip->kind == GRIP_STICK && !f->lifted)
        move_stick(t, grip, c);
    if (grip->kind == GRIP_NOTES)
        slide_over_notes(t, grip, c);
}

static void lift(touch_controls *t, const finger *f, controls *c) {
    touch_grip *grip = grip_of(t, f->id);
    for (const finger *later = f + 1; later < c->fingers + c->finger_count; later++)
        if (later->id == f->id)
            return;
    if (!grip)
        return;
    if (grip->is_tap && !f->cancelled && t->scheme.points) {
        t->pointer = grip->base;
        press(c, KEY_MOUSE_LEFT);
    }
    drop(t, grip);
}

void touch_controls_apply(touch_controls *t, controls *c) {
    t->acted = false;
    if (!c->screen.touch)
        return;
    // Frames may have gone by unseen, as in a pause.
    for (size_t i = t->grip_count; i-- > 0;)
        if (!is_on_screen(c, t->grips[i].id))
            drop(t, &t->grips[i]);
    for (size_t i = 0; i < c->finger_count; i++)
        follow_finger(t, &c->fingers[i], c);
    follow_drags(t, c);
    for (size_t i = 0; i < c->finger_count; i++)
        if (c->fingers[i].lifted)
            lift(t, &c->fingers[i], c);

    for (int key = 0; key < KEY_COUNT; key++)
        c->held[key] |= touch_controls_hold(t, key);
    if (t->scheme.points)
        controls_point_at(c, t->pointer);
    if (t->latched[TOUCH_KEY_NO_TILT])
        c->tilt = 0;
}
