#include "viewer/touch/touch_drawing.h"

#define KNOB 48.0
#define CORNER 12.0

static const vec4s GLASS = {{0.03f, 0.05f, 0.08f, 0.5f}}, RIM = {{1, 1, 1, 0.3f}}, INK = {{1, 1, 1, 0.92f}};

static vec4s faded(vec4s colour, float share) {
    colour.w *= share;
    return colour;
}

static screen_box box_round(screen_point centre, double width, double height) {
    return box_at(centre.x - width / 2, centre.y - height / 2, width, height);
}

static void draw_face(hud *h, screen_box box, double radius, bool down, bool lit, float opacity) {
    hud_fill(h, box, radius, faded(GLASS, opacity));
    if (down || lit)
        hud_fill(h, box, radius, faded(HUD_ACCENT, down ? 0.38f : 0.12f));
    hud_outline(h, box, radius, down || lit ? 1.5 : 1, down || lit ? faded(HUD_ACCENT, 0.9f) : faded(RIM, opacity));
}

static void draw_button(const touch_controls *t, const touch_widget *w, hud *h) {
    const touch_button *b = &w->button;
    bool lit = b->lit || t->latched[b->key], down = !t->latched[b->key] && touch_controls_hold(t, b->key);
    float opacity = t->scheme.hidden && !t->scheme.sheet_key ? 0.45f : 1;
    vec4s ink = lit && !down ? HUD_ACCENT : faded(INK, opacity);
    screen_point centre = box_centre(w->box);
    draw_face(h, w->box, w->kind == WIDGET_SHEET ? CORNER : INFINITY, down, lit, opacity);
    if (b->key != TOUCH_KEY_MORE)
        hud_text_centred(h, w->box, ink, b->label);
    else
        for (int dot = -1; dot <= 1; dot++)
            hud_fill(h, box_round((screen_point){centre.x + 8 * dot, centre.y}, 4, 4), INFINITY, ink);
}

// A mark on each key climbs with its pitch, and the scale's root is in the accent.
static void draw_note(const touch_controls *t, const touch_widget *w, int index, hud *h) {
    draw_face(h, w->box, CORNER * 0.75, touch_controls_hold(t, w->button.key), false, 0.8f);
    screen_point mark = {box_centre(w->box).x,
                         w->box.bottom - 10 - (box_height(w->box) - 27) * index / (TOUCH_NOTES - 1)};
    vec4s ink = faded(index % 5 ? INK : HUD_ACCENT, 0.75f);
    hud_fill(h, box_round(mark, 8, 7), INFINITY, ink);
    hud_fill(h, box_at(mark.x + 2.7, mark.y - 11, 1.3, 11), 0, ink);
}

static void draw_stick(const touch_controls *t, const touch_widget *w, hud *h) {
    const touch_grip *grip = touch_controls_stick(t);
    if (!grip && t->scheme.hidden)
        return;
    screen_point rest = box_centre(w->box);
    screen_box base = box_round(grip ? grip->base : rest, box_width(w->box), box_height(w->box)),
               knob = box_round(grip ? grip->at : rest, KNOB, KNOB);
    hud_fill(h, base, INFINITY, faded(GLASS, 0.6f));
    hud_outline(h, base, INFINITY, 1, RIM);
    draw_face(h, knob, INFINITY, grip, false, 1);
    if (!grip)
        hud_text_centred(h, knob, INK, w->button.label);
}

void touch_controls_draw(const touch_controls *t, hud *h) {
    const touch_layout *l = &t->layout;
    if (box_width(l->sheet) > 0) {
        hud_fill(h, l->sheet, CORNER + 8, faded(GLASS, 1.2f));
        hud_reserve(h, l->sheet);
    }
    int notes = 0;
    for (const touch_widget *w = l->widgets; w < l->widgets + l->count; w++) {
        if (w->kind == WIDGET_STICK)
            draw_stick(t, w, h);
        else if (w->kind == WIDGET_NOTE)
            draw_note(t, w, notes++, h);
        else
            draw_button(t, w, h);
        if (w->kind != WIDGET_SHEET)
            hud_reserve(h, w->box);
    }
}
