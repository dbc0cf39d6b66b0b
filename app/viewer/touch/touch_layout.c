#include "viewer/touch/touch_layout.h"

#include <string.h>

#define FINGER 44.0
#define GAP 8.0
#define MARGIN 8.0
// Thumbs reach the very corners badly.
#define THUMB_MARGIN 14.0
#define BUTTON 56.0
#define STICK 112.0
#define SHEET_BUTTON 124.0
#define NOTE_GAP 2.0
#define WIDEST_NOTE 64.0

_Static_assert(TOUCH_SHEET_BUTTONS <= TOUCH_BUTTONS + TOUCH_NOTES, "an open sheet takes the others' places");

static size_t count_of(const touch_button *buttons, size_t most) {
    size_t count = 0;
    while (count < most && buttons[count].label)
        count++;
    return count;
}

static size_t rows_for(size_t count, size_t columns) {
    return (count + columns - 1) / columns;
}

// Of this many things in a line.
static double span(size_t count, double size, double gap) {
    return count ? (double)count * (size + gap) - gap : 0;
}

static void add(touch_layout *l, widget_kind kind, touch_button button, screen_box box) {
    l->widgets[l->count++] = (touch_widget){kind, button, box};
}

// Returns where it ends below.
static double lay_bar(touch_layout *l, const touch_scheme *s, const screen_shape *screen) {
    screen_box room = box_grown(screen_safe_box(screen), -MARGIN);
    double right = screen->corner_width > 0 ? screen_corner_box(screen).left - GAP : room.right;
    for (size_t i = 0; i < count_of(s->bar, TOUCH_BAR_BUTTONS); i++)
        add(l, WIDGET_BAR, s->bar[i], box_at(right - span(i + 1, FINGER, GAP), room.top, FINGER, FINGER));
    return fmax(room.top + FINGER, screen_corner_box(screen).bottom);
}

static void lay_sheet(touch_layout *l, const touch_scheme *s, screen_box room) {
    const double gap = 6;
    screen_box inside = box_grown(room, -GAP);
    size_t count = count_of(s->sheet, TOUCH_SHEET_BUTTONS), columns = 2;
    while (columns < count && span(rows_for(count, columns), FINGER, gap) > box_height(inside))
        columns++;
    double width = fmin(SHEET_BUTTON, (box_width(inside) + gap) / (double)columns - gap);
    screen_box grid = box_at(inside.right - span(columns, width, gap), inside.top, span(columns, width, gap),
                             span(rows_for(count, columns), FINGER, gap));
    for (size_t i = 0; i < count; i++) {
        size_t row = i / columns;
        add(l, WIDGET_SHEET, s->sheet[i],
            box_at(grid.left + (double)(i % columns) * (width + gap), grid.top + (double)row * (FINGER + gap), width,
                   FINGER));
    }
    l->sheet = box_grown(grid, GAP);
}

// Along the bottom of `room`, in one row or two with the lowest note at the bottom left. Returns their top.
static double lay_notes(touch_layout *l, const char *keys, screen_box room) {
    static const char *const labels[TOUCH_NOTES] = {"note 1", "note 2", "note 3", "note 4", "note 5",
                                                    "note 6", "note 7", "note 8", "note 9", "note 10"};
    size_t count = strnlen(keys, TOUCH_NOTES);
    size_t columns = span(count, FINGER, NOTE_GAP) <= box_width(room) ? count : rows_for(count, 2);
    double width = fmin(WIDEST_NOTE, (box_width(room) + NOTE_GAP) / (double)columns - NOTE_GAP),
           left = box_centre(room).x - span(columns, width, NOTE_GAP) / 2, top = room.bottom;
    for (size_t i = 0; i < count; i++) {
        top = room.bottom - span(i / columns + 1, FINGER, NOTE_GAP);
        add(l, WIDGET_NOTE, (touch_button){.label = labels[i], .key = keys[i]},
            box_at(left + (double)(i % columns) * (width + NOTE_GAP), top, width, FINGER));
    }
    return top;
}

static void lay_stick(touch_layout *l, const touch_scheme *s, const screen_shape *screen, screen_box room) {
    double height = s->stick_is_level ? BUTTON : STICK;
    screen_box rest = box_at(room.left, room.bottom - height, STICK, height);
    add(l, WIDGET_STICK, (touch_button){.label = s->stick}, rest);
    l->stick_zone = (screen_box){0, room.bottom - 1.75 * STICK, fmax(0.38 * screen_width(screen), rest.right + 3 * GAP),
                                 screen_height(screen)};
}

static void lay_thumbs(touch_layout *l, const touch_scheme *s, const screen_shape *screen) {
    screen_box room = box_grown(screen_safe_box(screen), -THUMB_MARGIN);
    size_t count = s->hidden ? 0 : count_of(s->buttons, TOUCH_BUTTONS);
    size_t columns = count > 4 && box_width(room) > box_height(room) ? 3 : 2;
    if (s->notes && !s->hidden) {
        // Between the thumbs if they fit there, and otherwise under them.
        double side = fmax(STICK, span(columns, BUTTON, GAP)) + GAP;
        screen_box between = {room.left + side, room.top, room.right - side, room.bottom};
        if (box_width(between) >= span(TOUCH_NOTES / 2, FINGER, NOTE_GAP))
            lay_notes(l, s->notes, between);
        else
            room.bottom = lay_notes(l, s->notes, room) - 1.5 * GAP;
    }
    for (size_t i = 0; i < count; i++)
        add(l, WIDGET_BUTTON, s->buttons[i],
            box_at(room.right - span(i % columns + 1, BUTTON, GAP), room.bottom - span(i / columns + 1, BUTTON, GAP),
                   BUTTON, BUTTON));
    if (s->stick)
        lay_stick(l, s, screen, room);
}

touch_layout touch_layout_make(const touch_scheme *scheme, const screen_shape *screen) {
    touch_layout l = {0};
    screen_box room = box_grown(screen_safe_box(screen), -MARGIN);
    room.top = lay_bar(&l, scheme, screen) + GAP;
    if (scheme->sheet_key)
        lay_sheet(&l, scheme, room);
    else
        lay_thumbs(&l, scheme, screen);
    return l;
}

const touch_widget *touch_layout_hit(const touch_layout *layout, screen_point at) {
    const touch_widget *nearest = NULL;
    double least = GAP;
    for (const touch_widget *w = layout->widgets; w < layout->widgets + layout->count; w++) {
        double gap = box_gap(w->box, box_at(at.x, at.y, 0, 0));
        if (w->kind != WIDGET_STICK && gap < least) {
            least = gap;
            nearest = w;
        }
    }
    return nearest;
}

const touch_widget *touch_layout_find(const touch_layout *layout, const char *label) {
    for (const touch_widget *w = layout->widgets; w < layout->widgets + layout->count; w++)
        if (strcmp(w->button.label, label) == 0)
            return w;
    return NULL;
}
