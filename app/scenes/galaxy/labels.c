#include "scenes/galaxy/labels.h"
#include "base/number.h"

#include <stdio.h>

enum { MOST_LABELS = 48 };
// In stops above the faintest star.
#define NAMED_STOPS 7.0
#define UNNAMED_STOPS 10.0
#define GLOBE_STOPS 30.0 // From here its globe has the label.
// The scale bar's longest, in lines of text.
#define LONGEST_BAR 12.0

typedef struct unit {
    const char *name;
    double metres, from_m;
} unit;

static const unit *unit_for(double metres) {
    static const unit units[] = {{"Mly", 1e6 * LIGHT_YEAR_M, 1e6 * LIGHT_YEAR_M},
                                 {"ly", LIGHT_YEAR_M, 0.1 * LIGHT_YEAR_M},
                                 {"au", AU_M, 0.01 * AU_M},
                                 {"km", 1e3, 1e3},
                                 {"m", 1, 1},
                                 {"cm", 0.01, 0.01},
                                 {"mm", 0.001, 0}};
    const unit *u = units;
    while (metres * (1 + 1e-9) < u->from_m)
        u++;
    return u;
}

length_text length_format(double metres) {
    const unit *u = unit_for(metres);
    length_text out;
    snprintf(out.text, sizeof out.text, "%.3g", metres / u->metres);
    long whole = lround(strtod(out.text, NULL));
    if (whole >= 1000000)
        snprintf(out.text, sizeof out.text, "%.3g million %s", (double)whole / 1e6, u->name);
    else if (whole >= 1000)
        snprintf(out.text, sizeof out.text, "%ld,%03ld %s", whole / 1000, whole % 1000, u->name);
    else
        snprintf(out.text, sizeof out.text, "%.3g %s", metres / u->metres, u->name);
    return out;
}

double length_round_down(double metres) {
    double size = unit_for(metres)->metres, decade = size * pow(10, floor(log10(metres / size)));
    return decade * (metres >= 5 * decade ? 5 : metres >= 2 * decade ? 2 : 1);
}

// The bar is true at the distance of the focus.
static void draw_scale(const sky_view *s, hud *h) {
    const vec4s white = {{1, 1, 1, 0.9f}};
    const double line = hud_line(h), pad = line / 2, width = screen_width(hud_screen(h)),
                 longest = fmax(fmin(LONGEST_BAR * line, 0.18 * width), hud_text_width(h, "500,000 km"));
    double points_a_metre = sky_view_pixels(s, 1, s->camera.focus_m) * width / s->lens.width_px,
           metres = length_round_down(longest / points_a_metre), length = metres * points_a_metre;
    length_text text = length_format(metres);
    screen_box box;
    // Its room is that of the longest, so that it stays where it is.
    if (!hud_place(h, longest + 2 * pad, 2.5 * line, &box))
        return;
    box.left = box.right - 2 * pad - fmax(length, hud_text_width(h, text.text));
    screen_box bar = box_at(box.right - pad - length, box.bottom - pad - 1, length, 1);
    hud_backing(h, box);
    hud_fill(h, bar, 0, white);
    hud_fill(h, box_at(bar.left, bar.top - 0.4 * line, 1, 0.4 * line), 0, white);
    hud_fill(h, box_at(bar.right - 1, bar.top - 0.4 * line, 1, 0.4 * line), 0, white);
    hud_text(h, (screen_point){bar.right - hud_text_width(h, text.text), box.top + 0.85 * line}, HUD_WHITE, text.text);
}

typedef struct page {
    const sky_view *seen;
    hud *hud;
    size_t count;
} page;

// The farthest that a nearer globe or ship reaches over a point, from 0 outside it to 1 well within.
static double hidden(const sky_view *s, const vast_projected *at) {
    vast_dvec3 ray = vast_dvec3_unit(
        (vast_dvec3){at->x_px - s->lens.width_px / 2, s->lens.height_px / 2 - at->y_px, -sky_view_pixels(s, 1, 1)});
    double most = 0;
    for (size_t i = 0; i < s->sights.count; i++) {
        const sight *over = &s->sights.items[i];
        double miss_m =
            vast_dvec3_length(vast_dvec3_along(over->offset_m, ray, -fmax(vast_dvec3_dot(over->offset_m, ray), 0)));
        if (over->at.distance_m < 0.999f * at->distance_m)
            most = fmax(most, smoothstep(1.1, 1, miss_m / (over->globe ? over->globe->facts.radius_m : SHIP_RADIUS_M)));
    }
    return most;
}

static void add(page *p, const vast_projected *at, double opacity, const char *text) {
    if (at->size_px < 0 || opacity <= 0 || p->count == MOST_LABELS)
        return;
    double points_a_pixel = screen_height(hud_screen(p->hud)) / p->seen->lens.height_px, line = hud_line(p->hud);
    screen_point beside = {(at->x_px + 0.4 * at->size_px) * points_a_pixel + 0.55 * line,
                           (at->y_px - 0.4 * at->size_px) * points_a_pixel - 0.65 * line};
    p->count += hud_label(p->hud, beside, 0.85 * opacity * (1 - hidden(p->seen, at)), text);
}

static void add_place(page *p, vast_pos pos, double opacity, const char *text) {
    vast_projected at;
    if (vast_lens_project(&p->seen->galaxy_lens, &pos, NULL, 1, &at, NULL) == VAST_OK)
        add(p, &at, opacity, text);
}

static void add_pointed(page *p, const vec2s *pointer) {
    const sight *near;
    const seen_star *far;
    sky_view_pick(p->seen, pointer->x, pointer->y, CURSOR_SLACK, &near, &far);
    if (!near && !far)
        return;
    const vast_projected *at = near ? &near->at : &far->at;
    char text[128];
    snprintf(text, sizeof text, "%s `%s`", near ? near->name : star_name_of(far->star).text,
             length_format(at->distance_m).text);
    add(p, at, 1, text);
}

void labels_draw(const sky_view *s, const vec2s *pointer, hud *h) {
    page p = {s, h, .count = 0};
    draw_scale(s, h);
    if (pointer)
        add_pointed(&p, pointer);
    add_place(&p, s->cosmos->systems[0].pos, smoothstep(10, 40, s->camera.focus_m / LIGHT_YEAR_M), "`Sun`");
    for (size_t rank = 0; rank <= MOST_GLOBES; rank++)
        for (size_t i = 0; i < s->sights.count; i++) {
            const sight *seen = &s->sights.items[i];
            if (rank == (seen->globe ? (size_t)(seen->globe - seen->system->globes) : MOST_GLOBES))
                add(&p, &seen->at, seen->presence * smoothstep(0.6, 0.25, seen->at.size_px / s->lens.height_px),
                    seen->name);
        }
    for (size_t i = s->stars.count; i-- > 0;) {
        const seen_star *seen = &s->stars.items[i];
        double stops = seen->star->name && *seen->star->name ? NAMED_STOPS : UNNAMED_STOPS;
        double has = log2f(seen->flux);
        if (has > stops)
            add(&p, &seen->at, smoothstep(stops, stops + 0.6, has) * smoothstep(GLOBE_STOPS + 2, GLOBE_STOPS, has),
                star_name_of(seen->star).text);
    }
}
