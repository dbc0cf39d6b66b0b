// Two panels, each to scale: the paths as the ring's people see them, and as the stars do.
#include "cli/habitat_plot.h"
#include "base/chart.h"
#include "base/png.h"

enum { PANEL_PX = 640, HEIGHT_PX = 640, TOP_PX = 130, MARGIN_PX = 60, PIECES = 120, BEAD_EVERY = 12 };
static const vec3s paper = {{0.98f, 0.98f, 0.97f}}, ink = {{0.14f, 0.15f, 0.18f}}, faint = {{0.6f, 0.63f, 0.66f}},
                   drop_ink = {{0.85f, 0.28f, 0.06f}}, jump_ink = {{0.1f, 0.44f, 0.76f}};

// Metres from the floor under the start, with the spin to the right.
typedef struct track {
    vec2s points[PIECES + 1];
} track;

typedef struct panel {
    chart *chart;
    vec2s zero_px, low, high; // The last two are the corners of what it shows, in metres.
    float px_per_m;
} panel;

static track trace(habitat h, toss t, bool from_inside) {
    track made;
    double end_s = habitat_landing(h, t, 0).time_s, start = h.radius_m - t.height_m;
    for (int i = 0; i <= PIECES; i++) {
        double time = end_s * i / PIECES, x = h.spin_rad_s * start * time, y = t.speed_m_s * time - start;
        double back = from_inside ? h.spin_rad_s * time : 0;
        made.points[i] =
            (vec2s){{(float)(x * cos(back) + y * sin(back)), (float)(y * cos(back) - x * sin(back) + h.radius_m)}};
    }
    return made;
}

static vec2s place(const panel *p, vec2s metres) {
    return (vec2s){{p->zero_px.x + metres.x * p->px_per_m, p->zero_px.y - metres.y * p->px_per_m}};
}

static panel frame_tracks(chart *c, float left_px, const track *tracks) {
    vec2s low = {0}, high = {0};
    for (int i = 0; i < 2 * (PIECES + 1); i++) {
        low = glms_vec2_minv(low, tracks[i % 2].points[i / 2]);
        high = glms_vec2_maxv(high, tracks[i % 2].points[i / 2]);
    }
    const vec2s room = {{PANEL_PX - 2 * MARGIN_PX, HEIGHT_PX - TOP_PX - 2 * MARGIN_PX}};
    vec2s size = glms_vec2_sub(high, low), middle = glms_vec2_lerp(low, high, 0.5f);
    float scale = 1 / fmaxf(fmaxf(size.x / room.x, size.y / room.y), 1e-9f);
    vec2s reach = glms_vec2_divs(glms_vec2_adds(room, MARGIN_PX), 2 * scale);
    vec2s zero = {{left_px + PANEL_PX / 2.f - middle.x * scale, (HEIGHT_PX + TOP_PX) / 2.f + middle.y * scale}};
    return (panel){c, zero, glms_vec2_sub(middle, reach), glms_vec2_add(middle, reach), scale};
}

static void draw_floor(const panel *p, double radius) {
    double sweep = fmin(M_PI, 2 * glms_vec2_distance(p->low, p->high) / radius);
    vec2s last = {0};
    for (int i = -8 * PIECES; i <= 8 * PIECES; i++) {
        double angle = sweep * i / (8 * PIECES), half_sine = sin(angle / 2);
        vec2s point = {{(float)(radius * sin(angle)), (float)(2 * radius * half_sine * half_sine)}};
        if (i > -8 * PIECES && point.x > p->low.x && point.x < p->high.x && point.y < p->high.y)
            chart_line(p->chart, place(p, last), place(p, point), 3, ink);
        last = point;
    }
}

static void draw_scale(const panel *p, float left_px) {
    float metres = powf(10, floorf(log10f(PANEL_PX / 2.5f / p->px_per_m)));
    vec2s from = {{left_px + MARGIN_PX / 2.f, HEIGHT_PX - 22}}, to = {{from.x + metres * p->px_per_m, from.y}};
    chart_line(p->chart, from, to, 2, faint);
    chart_text(p->chart, (int)to.x + 10, (int)to.y + 5, (lettering){16, ink, 0}, "%g m", (double)metres);
}

static void draw_panel(chart *c, habitat h, const toss *tosses, bool from_inside) {
    const track tracks[] = {trace(h, tosses[0], from_inside), trace(h, tosses[1], from_inside)};
    float left = from_inside ? 0 : PANEL_PX;
    panel p = frame_tracks(c, left, tracks);
    chart_text(c, (int)left + MARGIN_PX / 2, TOP_PX + 10, (lettering){18, ink, 0}, "%s",
               from_inside ? "Seen in the ring (spinward is to the right)" : "Seen from outside: straight lines");
    chart_line(c, place(&p, (vec2s){0}), place(&p, tracks[0].points[0]), 1, faint);
    draw_floor(&p, h.radius_m);
    draw_scale(&p, left);
    for (int which = 0; which < 2; which++)
        for (int i = 0; i <= PIECES; i++) {
            vec3s colour = which ? jump_ink : drop_ink;
            vec2s at = place(&p, tracks[which].points[i]);
            chart_line(c, place(&p, tracks[which].points[i ? i - 1 : 0]), at, 2, colour);
            if (i % BEAD_EVERY == 0)
                chart_line(c, at, at, i == PIECES ? 13 : 7, colour);
        }
}

bool habitat_plot(habitat h, toss drop, toss jump, const char *file, vast_error *error) {
    chart c;
    bool ok = chart_create(&c, 2 * PANEL_PX, HEIGHT_PX, paper, error);
    if (ok) {
        landing dropped = habitat_landing(h, drop, 0), jumped = habitat_landing(h, jump, 0);
        const int left = MARGIN_PX / 2;
        chart_text(&c, left, 42, (lettering){24, ink, 0}, "Radius %g m, %.3g rpm, %.3g g", h.radius_m, habitat_rpm(h),
                   habitat_gravity_g(h));
        chart_text(&c, left, 72, (lettering){18, drop_ink, 0}, "A drop from %g m lands at %+.3f m after %.3f s",
                   drop.height_m, dropped.offset_m, dropped.time_s);
        chart_text(&c, left, 96, (lettering){18, jump_ink, 0}, "A jump at %g m/s lands at %+.3f m after %.3f s",
                   jump.speed_m_s, jumped.offset_m, jumped.time_s);
        draw_panel(&c, h, (toss[]){drop, jump}, true);
        draw_panel(&c, h, (toss[]){drop, jump}, false);
        ok = png_save(file, c.pixels, c.width, c.height, error);
    }
    chart_destroy(&c);
    return ok;
}
