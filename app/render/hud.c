#include "render/hud.h"
#include "base/memory.h"
#include "base/number.h"
#include "render/hud_canvas.h"
#include "render/text_wrap.h"

#include <string.h>

// The heights of the font, in points.
#define LEAST_SIZE 11.0
#define TOUCH_SIZE 13.0
#define MOST_SIZE 40.0
// Sums of the same lengths may differ by this.
#define ROUNDING 1e-6

// A panel goes under what is in its corner, and not beside it, if it would be narrower than ROOMY_COLUMNS.
enum { MOST_LINES = 64, ROOMY_COLUMNS = 36, LEAST_COLUMNS = 18 };

struct hud {
    hud_canvas *canvas;
    screen_shape screen;
    double size, margin;
    screen_box room;
    ARRAY(hud_claim) claims;
    // A panel keeps its greatest width until it gains or loses a line, so that it and what is beside it hold still.
    struct {
        size_t columns, lines;
    } panels[HUD_BOTTOM_LEFT + 1];
};

bool hud_create(hud **out, vast_error *error) {
    *out = allocate(1, sizeof **out);
    return hud_canvas_create(&(*out)->canvas, error);
}

void hud_destroy(hud *h) {
    if (!h)
        return;
    hud_canvas_destroy(h->canvas);
    free(h->claims.items);
    free(h);
}

void hud_begin(hud *h, const screen_shape *screen) {
    double size = screen->touch
                      ? TOUCH_SIZE
                      : clamp(fmin(screen_height(screen) / 50, screen_width(screen) / 80), LEAST_SIZE, MOST_SIZE);
    double size_px = clamp(round(size * screen->px_per_point), 4, HUD_MOST_SIZE_PX);
    hud_canvas_begin(h->canvas, size_px);
    h->screen = *screen;
    h->size = size_px / screen->px_per_point;
    h->margin = screen->touch ? 8 : round(h->size * 0.7);
    h->room = box_grown(screen_safe_box(screen), -h->margin);
    h->claims.count = 0;
    if (screen->corner_width > 0)
        hud_reserve(h, screen_corner_box(screen));
}

void hud_finish(hud *h, const render_target *target) {
    hud_canvas_draw(h->canvas, target);
}

const screen_shape *hud_screen(const hud *h) {
    return &h->screen;
}

double hud_line(const hud *h) {
    return round(h->size * 1.15 * h->screen.px_per_point) / h->screen.px_per_point;
}

static double column_width(const hud *h) {
    return hud_canvas_advance(h->canvas) / h->screen.px_per_point;
}

double hud_text_width(const hud *h, const char *text) {
    return (double)text_columns(text, strlen(text)) * column_width(h);
}

void hud_outline(hud *h, screen_box box, double radius, double width, vec4s colour) {
    double k = h->screen.px_per_point;
    hud_canvas_shape(h->canvas, (screen_box){box.left * k, box.top * k, box.right * k, box.bottom * k}, radius * k,
                     width * k, colour);
}

void hud_fill(hud *h, screen_box box, double radius, vec4s colour) {
    hud_outline(h, box, radius, 0, colour);
}

void hud_backing(hud *h, screen_box box) {
    hud_fill(h, box, h->size * 0.6, (vec4s){{0.03f, 0.05f, 0.08f, 0.55f}});
}

static void write_line(hud *h, screen_point at, double scale, const char *text, size_t size, vec4s colours[2]) {
    double k = h->screen.px_per_point;
    hud_canvas_text(h->canvas, (screen_point){at.x * k, (at.y + 0.29 * h->size * scale) * k}, scale, text, size,
                    colours);
}

void hud_text(hud *h, screen_point at, vec4s colour, const char *text) {
    write_line(h, at, 1, text, strlen(text), (vec4s[]){colour, glms_vec4(glms_vec3(HUD_ACCENT), colour.w)});
}

void hud_text_centred(hud *h, screen_box box, vec4s colour, const char *text) {
    double width = hud_text_width(h, text), scale = fmin(1, (box_width(box) - h->size / 2) / width);
    screen_point centre = box_centre(box);
    write_line(h, (screen_point){centre.x - width * scale / 2, centre.y}, scale, text, strlen(text),
               (vec4s[]){colour, HUD_ACCENT});
}

void hud_reserve(hud *h, screen_box box) {
    PUSH(h->claims, (hud_claim){box, 1});
}

const hud_claim *hud_claims(const hud *h, size_t *count) {
    *count = h->claims.count;
    return h->claims.items;
}

bool hud_is_clear(const hud *h, screen_box box) {
    bool clear = box_depth_in(box, h->room) > -ROUNDING;
    for (size_t i = 0; clear && i < h->claims.count; i++)
        clear = box_gap(box, h->claims.items[i].box) > h->margin - ROUNDING;
    return clear;
}

// Places worth trying are against the room's edge, for an `index` of zero, or against something that is there.
static screen_box edges_at(const hud *h, size_t index) {
    if (!index)
        return h->room;
    screen_box taken = box_grown(h->claims.items[index - 1].box, h->margin);
    return (screen_box){taken.right, taken.bottom, taken.left, taken.top};
}

bool hud_place(hud *h, double width, double height, screen_box *out) {
    double least = INFINITY;
    for (size_t i = 0; i <= h->claims.count; i++)
        for (size_t j = 0; j <= h->claims.count; j++) {
            screen_box box = box_at(edges_at(h, i).right - width, edges_at(h, j).top, width, height);
            // The middle of the picture is worth more than its edge.
            double cost = 3 * (h->room.right - box.right) + box.top - h->room.top;
            if (cost < least && hud_is_clear(h, box)) {
                least = cost;
                *out = box;
            }
        }
    if (isfinite(least))
        hud_reserve(h, *out);
    return isfinite(least);
}

static double panel_pad(const hud *h) {
    return round(h->size * 0.55);
}

// `inward` is how far it is from the top, or for a bottom corner from the bottom.
static screen_box panel_box(const hud *h, hud_corner corner, double inward, size_t columns, size_t lines) {
    double width = (double)columns * column_width(h) + 2 * panel_pad(h) + h->size / 5,
           height = (double)lines * hud_line(h) + 2 * panel_pad(h);
    return box_at(corner == HUD_TOP_RIGHT ? h->room.right - width : h->room.left,
                  corner == HUD_BOTTOM_LEFT ? h->room.bottom - inward - height : h->room.top + inward, width, height);
}

static size_t columns_free(const hud *h, hud_corner corner, double inward, size_t lines) {
    size_t columns = (size_t)fmax(box_width(h->room) / column_width(h), 0);
    while (columns && !hud_is_clear(h, panel_box(h, corner, inward, columns, lines)))
        columns--;
    return columns;
}

// It depends on what is there and not on the text, so a panel does not jump as its figures change.
static double panel_start(const hud *h, hud_corner corner) {
    double wanted = fmin(ROOMY_COLUMNS, box_width(h->room) / column_width(h) - 4), least = INFINITY;
    for (size_t i = 0; i <= h->claims.count; i++) {
        screen_box edges = edges_at(h, i);
        double inward = corner == HUD_BOTTOM_LEFT ? h->room.bottom - edges.bottom : edges.top - h->room.top;
        if (inward < least && (double)columns_free(h, corner, inward, 1) >= wanted)
            least = inward;
    }
    return isfinite(least) ? least : 0;
}

static size_t widest_of(const text_line *lines, size_t count) {
    size_t columns = 0;
    for (size_t i = 0; i < count; i++)
        columns = lines[i].columns > columns ? lines[i].columns : columns;
    return columns;
}

static bool ends_a_line(const text_line *line) {
    const char *after = line->text + line->size;
    after += strspn(after, " ");
    return *after == '\n' || *after == '`' || !*after;
}

// Narrows the text until it all passes beside what is there. If it never does, it is as wide as its first line can be.
static size_t wrap_to_fit(const hud *h, hud_corner corner, double inward, const char *text, text_line *lines) {
    size_t widest = columns_free(h, corner, inward, 1);
    for (size_t columns = widest; columns >= LEAST_COLUMNS;) {
        size_t count = text_wrap(text, columns, lines, MOST_LINES);
        columns = columns_free(h, corner, inward, count);
        if (widest_of(lines, count) <= columns)
            return count;
    }
    return text_wrap(text, widest, lines, MOST_LINES);
}

static screen_box steady_box(hud *h, hud_corner corner, double inward, size_t columns, size_t lines) {
    size_t before = h->panels[corner].columns;
    if (lines == h->panels[corner].lines && before > columns &&
        hud_is_clear(h, panel_box(h, corner, inward, before, lines)))
        columns = before;
    h->panels[corner].columns = columns;
    h->panels[corner].lines = lines;
    return panel_box(h, corner, inward, columns, lines);
}

void hud_panel(hud *h, hud_corner corner, double most_height, const char *text) {
    text_line lines[MOST_LINES];
    double inward = panel_start(h, corner);
    size_t count = wrap_to_fit(h, corner, inward, text, lines);
    for (; count; count--) {
        screen_box box = panel_box(h, corner, inward, widest_of(lines, count), count);
        if (ends_a_line(&lines[count - 1]) && hud_is_clear(h, box) &&
            box_height(box) <= most_height * screen_height(&h->screen))
            break;
    }
    if (!count)
        return;
    screen_box box = steady_box(h, corner, inward, widest_of(lines, count), count);
    hud_backing(h, box);
    hud_reserve(h, box);
    vec4s colours[] = {HUD_WHITE, HUD_ACCENT};
    for (size_t i = 0; i < count; i++) {
        screen_point at = {box.left + panel_pad(h) + h->size / 10 + (double)lines[i].indent * column_width(h),
                           box.top + panel_pad(h) + ((double)i + 0.5) * hud_line(h)};
        write_line(h, at, 1, lines[i].text, lines[i].size, colours);
    }
}

bool hud_label(hud *h, screen_point at, double opacity, const char *text) {
    double line = hud_line(h), shadow = ceil(h->size * h->screen.px_per_point / 20) / h->screen.px_per_point;
    screen_box box = box_at(at.x, at.y - line / 2, hud_text_width(h, text) + shadow, line);
    opacity *= smoothstep(0, h->margin, box_depth_in(box, screen_safe_box(&h->screen)));
    // Even a faint label keeps its place.
    for (const hud_claim *other = h->claims.items; other < h->claims.items + h->claims.count; other++)
        opacity *= 1 - fmin(5 * other->opacity, 1) * smoothstep(0.4 * line, 0, box_gap(box, other->box));
    if (!(opacity >= 0.01))
        return false;
    PUSH(h->claims, (hud_claim){box, opacity});
    // With no panel, it needs a shadow to be read against what is bright.
    vec4s black = {{0, 0, 0, (float)opacity}};
    write_line(h, (screen_point){at.x + shadow, at.y + shadow}, 1, text, strlen(text), (vec4s[]){black, black});
    hud_text(h, at, (vec4s){{1, 1, 1, (float)opacity}}, text);
    return true;
}
