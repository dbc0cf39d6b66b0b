#include "scenes/galaxy/labels.h"
#include "base/number.h"

#include <stdio.h>

enum { MOST_LABELS = 48 };
// In stops above the faintest star.
#define NAMED_STOPS 7.0
#define UNNAMED_STOPS 10.0
#define GLOBE_STOPS 30.0 // From here its globe has the label.
// Across the picture, which is 2 wide.
#define LONGEST_BAR 0.36
#define BAR_RIGHT 0.96f
#define BAR_HEIGHT 0.84f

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
static void draw_scale(const sky_view *s, hud *h, const render_target *target) {
    const vec4s white = {{1, 1, 1, 0.9f}}, shade = {{0.03f, 0.05f, 0.08f, 0.55f}};
    double across_a_metre = 2 * sky_view_pixels(s, 1, s->camera.focus_m) / s->lens.width_px;
    double metres = length_round_down(LONGEST_BAR / across_a_metre);
    float left = BAR_RIGHT - (float)(metres * across_a_metre), top = BAR_HEIGHT + 0.02f;
    float text_left = fminf(left, BAR_RIGHT - 0.25f);
    hud_box(h, target, (vec4s){{text_left - 0.015f, BAR_HEIGHT - 0.025f, BAR_RIGHT + 0.015f, top + 0.09f}}, shade);
    hud_box(h, target, (vec4s){{left, BAR_HEIGHT, BAR_RIGHT, BAR_HEIGHT}}, white);
    hud_box(h, target, (vec4s){{left, BAR_HEIGHT, left, top}}, white);
    hud_box(h, target, (vec4s){{BAR_RIGHT, BAR_HEIGHT, BAR_RIGHT, top}}, white);
    hud_label(h, target, text_left, top + 0.045f, 1, length_format(metres).text);
}

typedef struct page {
    const sky_view *seen;
    hud *hud;
    const render_target *target;
    vec3s placed[MOST_LABELS]; // Each one's pixel and opacity.
    size_t count;
} page;

// The farthest that a nearer globe or ship reaches over a point, from 0 outside it to 1 well within.
static double hidden(const sky_view *s, const vast_projected *at) {
    vast_dvec3 ray = dvec_unit(
        (vast_dvec3){at->x_px - s->lens.width_px / 2, s->lens.height_px / 2 - at->y_px, -sky_view_pixels(s, 1, 1)});
    double most = 0;
    for (size_t i = 0; i < s->sights.count; i++) {
        const sight *over = &s->sights.items[i];
        double miss_m = dvec_length(dvec_step(over->offset_m, ray, -fmax(dvec_dot(over->offset_m, ray), 0)));
        if (over->at.distance_m < 0.999f * at->distance_m)
            most = fmax(most, smoothstep(1.1, 1, miss_m / (over->globe ? over->globe->facts.radius_m : SHIP_RADIUS_M)));
    }
    return most;
}

// A label fades as it nears an earlier one, so none ever pops.
static void add(page *p, const vast_projected *at, double opacity, const char *text) {
    const vast_lens *l = &p->seen->lens;
    if (at->size_px < 0 || opacity <= 0 || p->count == MOST_LABELS)
        return;
    double x = at->x_px + 0.4 * at->size_px + 0.012 * l->height_px,
           y = at->y_px - 0.4 * at->size_px - 0.014 * l->height_px;
    opacity *= 1 - hidden(p->seen, at);
    for (const vec3s *other = p->placed; other < p->placed + p->count; other++) {
        double apart = fmax(fabs(other->x - x) / 4, fabs(other->y - y)) / l->height_px;
        opacity *= 1 - other->z * smoothstep(0.04, 0.022, apart);
    }
    if (opacity < 0.01 || x < 0 || x > l->width_px || y < 0 || y > l->height_px)
        return;
    p->placed[p->count++] = (vec3s){{(float)x, (float)y, (float)opacity}};
    hud_label(p->hud, p->target, (float)(2 * x / l->width_px - 1), (float)(1 - 2 * y / l->height_px),
              0.85f * (float)opacity, text);
}

static void add_place(page *p, vast_pos pos, double opacity, const char *text) {
    vast_projected at;
    if (vast_lens_project(&p->seen->galaxy_lens, &pos, NULL, 1, &at, NULL) == VAST_OK)
        add(p, &at, opacity, text);
}

static void add_pointed(page *p, const vec2s *pointer) {
    const sight *near;
    const seen_star *far;
    sky_view_pick(p->seen, pointer->x, pointer->y, &near, &far);
    if (!near && !far)
        return;
    const vast_projected *at = near ? &near->at : &far->at;
    char text[128];
    snprintf(text, sizeof text, "%s `%s`", near ? near->name : star_name_of(far->star).text,
             length_format(at->distance_m).text);
    add(p, at, 1, text);
}

void labels_draw(const sky_view *s, const vec2s *pointer, hud *h, const render_target *target) {
    page p = {s, h, target, .count = 0};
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
    draw_scale(s, h, target);
}
