#include "viewer/viewer.h"

#include <inttypes.h>
#include <string.h>

// In ticks. It keeps a time such as 0.1 s, which is 12 ticks and a rounding error, from taking a 13th.
#define MARGIN 1e-6

// Scenes may share a setting's name, and a world does not say which scene shows it until it is opened.
static bool place_setting(const scene_kind *kind, given_setting given, scene_options *options, vast_error *error) {
    for (size_t i = 0; i < MOST_SETTINGS && kind->settings[i].name; i++)
        if (strcmp(kind->settings[i].name, given.name) == 0) {
            options->settings[i] = given.text;
            return true;
        }
    return fail_usage(error, "%s has no option %s", options->target, given.name);
}

bool viewer_start(viewer *r, const scene_kind *kind, const scene_options *options, vast_error *error) {
    *r = (viewer){.kind = kind, .clock = {TICKS_A_SECOND, .longest_frame_s = INFINITY}};
    scene_options placed = *options;
    for (size_t i = 0; i < MOST_SETTINGS && options->given[i].name; i++)
        TRY(place_setting(r->kind, options->given[i], &placed, error));
    return r->kind->create(&placed, &r->scene, error);
}

void viewer_stop(viewer *r) {
    if (r->scene)
        r->kind->destroy(r->scene);
    hud_destroy(r->hud);
}

double viewer_fps(const viewer *r, double asked) {
    double own = r->kind->fps ? r->kind->fps(r->scene) : 0;
    return asked > 0 ? asked : own > 0 && isfinite(own) ? own : 60;
}

bool viewer_frame(viewer *r, double time_s, controls *input, frame_loading loading, vast_error *error) {
    // A clock draws a tick behind its own time, so it is kept a tick ahead. Aiming it anew each frame keeps rounding
    // from adding up.
    double ticks_to_go = time_s * TICKS_A_SECOND - (double)r->clock.tick + (1 - MARGIN) - r->clock.alpha;
    TRY_VAST(vast_clock_advance(&r->clock, fmax(ticks_to_go, 0) / TICKS_A_SECOND, error));
    while (vast_clock_tick(&r->clock)) {
        TRY(r->kind->tick(r->scene, input, error));
        if (input)
            controls_forget_news(input);
    }
    frame now = {r->clock.alpha > 1 - 2 * MARGIN ? 1 : r->clock.alpha + MARGIN, time_s - r->time_s, loading,
                 r->period_s > 0 ? r->period_s : time_s - r->time_s};
    r->time_s = time_s;
    return r->kind->frame(r->scene, &now, error);
}

bool viewer_run_until(viewer *r, double time_s, double fps, frame_loading on_the_way, vast_error *error) {
    r->period_s = 1 / fps;
    for (uint64_t index = (uint64_t)(r->time_s * fps) + 1; (double)index / fps < time_s; index++)
        TRY(viewer_frame(r, (double)index / fps, NULL, on_the_way, error));
    return viewer_frame(r, time_s, NULL, FRAME_WAIT, error);
}

static bool draw_hud(viewer *r, vast_error *error) {
    if (!r->hud)
        TRY(hud_create(&r->hud, error));
    if (r->kind->annotate)
        r->kind->annotate(r->scene, r->hud, &r->target);
    char text[4096] = "";
    FILE *lines = memory_granted(fmemopen(text, sizeof text - 1, "w"));
    r->kind->describe(r->scene, lines);
    fputs("`drawn`   ", lines);
    if (r->stats.plants)
        fprintf(lines, "%" PRIu64 " plants, ", r->stats.plants);
    fprintf(lines, "%" PRIu64 "k triangles, %" PRIu64 " calls\n", (r->stats.triangles + 500) / 1000,
            r->stats.draw_calls);
    if (r->frame_s > 0)
        fprintf(lines, "`frame`   %.1f ms, worst %.1f ms\n", r->frame_s * 1000, r->worst_s * 1000);
    fclose(lines);
    hud_panel(r->hud, &r->target, HUD_TOP_LEFT, text);
    snprintf(text, sizeof text, "%s  `P` autopilot  `M` scenes  `H` hide  `Esc` quit\n", r->kind->keys);
    hud_panel(r->hud, &r->target, HUD_BOTTOM_LEFT, text);
    return true;
}

bool viewer_draw(viewer *r, int width, int height, bool with_hud, vast_error *error) {
    render_target_resize(&r->target, width, height);
    r->stats = (draw_stats){0};
    return r->kind->draw(r->scene, &r->target, &r->stats, error) && (!with_hud || draw_hud(r, error)) &&
           gl_check(error);
}
