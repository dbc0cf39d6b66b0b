#include "viewer/viewer.h"
#include "gpu/tally.h"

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

bool viewer_start(viewer *v, const scene_kind *kind, const scene_options *options, vast_error *error) {
    *v = (viewer){.kind = kind, .clock = {TICKS_A_SECOND, .longest_frame_s = INFINITY}, .resolution = 1};
    scene_options placed = *options;
    for (size_t i = 0; i < MOST_SETTINGS && options->given[i].name; i++)
        TRY(place_setting(v->kind, options->given[i], &placed, error));
    return v->kind->create(&placed, &v->scene, error) &&
           (!options->picture || viewer_create_picture(v, options->quality, error));
}

bool viewer_create_picture(viewer *v, quality level, vast_error *error) {
    v->quality = level;
    hdr_target_create(&v->hdr, level);
    if (v->kind->create_picture(v->scene, level, error))
        return true;
    viewer_destroy_picture(v);
    return false;
}

void viewer_destroy_picture(viewer *v) {
    if (v->scene)
        v->kind->destroy_picture(v->scene);
    hdr_target_destroy(&v->hdr);
    render_target_destroy(&v->target);
    hud_destroy(v->hud);
    v->hud = NULL;
}

void viewer_stop(viewer *v) {
    viewer_destroy_picture(v);
    if (v->scene)
        v->kind->destroy(v->scene);
}

double viewer_fps(const viewer *v, double asked) {
    double own = v->kind->fps ? v->kind->fps(v->scene) : 0;
    return asked > 0 ? asked : own > 0 && isfinite(own) ? own : 60;
}

static bool take_ticks(viewer *v, controls *input, frame_loading loading, vast_error *error) {
    while (v->clock.due > 0) {
        if (v->kind->await_tick && !v->kind->await_tick(v->scene, input, loading, error))
            return error->code == VAST_ERR_NOT_READY;
        vast_clock_tick(&v->clock);
        TRY(v->kind->tick(v->scene, input, error));
        if (input)
            controls_forget_news(input);
    }
    return true;
}

bool viewer_frame(viewer *v, double time_s, controls *input, frame_loading loading, vast_error *error) {
    // A clock draws a tick behind its own time, so it is kept a tick ahead. Aiming it anew each frame keeps rounding
    // from adding up.
    double ticks_to_go = time_s * TICKS_A_SECOND - (double)v->clock.tick + (1 - MARGIN) - v->clock.alpha;
    TRY_VAST(vast_clock_advance(&v->clock, fmax(ticks_to_go, 0) / TICKS_A_SECOND, error));
    TRY(take_ticks(v, input, loading, error));
    bool held = v->clock.due > 0;
    if (held) {
        v->clock.due = 0;
        v->clock.alpha = 1 - MARGIN;
    }
    frame now = {v->clock.alpha > 1 - 2 * MARGIN ? 1 : v->clock.alpha + MARGIN, time_s - v->time_s, loading,
                 v->period_s > 0 ? v->period_s : time_s - v->time_s};
    v->time_s = held ? (double)v->clock.tick / TICKS_A_SECOND : time_s;
    v->is_live = loading == FRAME_LIVE;
    return v->kind->frame(v->scene, &now, error);
}

scene_loading viewer_loading(const viewer *v) {
    return v->scene && v->kind->loading ? v->kind->loading(v->scene) : (scene_loading){v->scene ? 1 : 0, 0, ""};
}

bool viewer_run_until(viewer *v, double time_s, double fps, frame_loading on_the_way, vast_error *error) {
    v->period_s = 1 / fps;
    for (uint64_t index = (uint64_t)(v->time_s * fps) + 1; (double)index / fps < time_s; index++)
        TRY(viewer_frame(v, (double)index / fps, NULL, on_the_way, error));
    return viewer_frame(v, time_s, NULL, FRAME_WAIT, error);
}

bool viewer_draw(viewer *v, int width, int height, bool with_hud, vast_error *error) {
    render_target_resize(&v->target, width, height);
    const viewer_overlay plain = {.screen = {.width_px = width, .height_px = height, .px_per_point = 1}};
    v->stats = (draw_stats){0};
    v->hdr.output = &v->target;
    v->hdr.resolution = v->resolution;
    v->hdr.px_per_point = v->px_per_point;
    TRY(v->kind->draw(v->scene, &v->hdr, &v->stats, error));
    gpu_tally_collect(!v->is_live, &v->stats);
    return (!with_hud || viewer_draw_hud(v, &plain, error)) && gpu_check(error);
}
