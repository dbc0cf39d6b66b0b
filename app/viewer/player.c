#include "viewer/player.h"

#include <string.h>

// After a stall the scene loses time, and does not race to catch up.
#define LONGEST_FRAME_S 0.5
// Of the progress: for making the scene, and for running it up to its start. The rest is for its cells.
#define MADE_SHARE 0.3
#define SKIPPING_SHARE 0.3

void player_open(player *p, const player_options *options) {
    *p = (player){.options = *options, .menu.kinds = options->kinds};
    scene_options *scene = &p->options.scene;
    scene->picture = true;
    p->options.governed = scene->quality == QUALITY_AUTOMATIC;
    if (p->options.governed)
        scene->quality = quality_for_this_gpu();
}

void player_close(player *p) {
    viewer_stop(&p->viewer);
    p->viewer = (viewer){0};
}

void player_change_scene(player *p, const char *target) {
    player_close(p);
    *p = (player){.options = p->options, .menu.kinds = p->options.kinds};
    p->options.scene.target = target;
    p->options.time_s = 0;
    memset(p->options.scene.given, 0, sizeof p->options.scene.given);
}

static void note_progress(player *p, double progress) {
    p->progress = fmax(p->progress, progress);
}

// The frames fall where `viewer_run_until` puts them, so the picture is the one that `vast shot` draws.
static bool skip_a_frame(player *p, vast_error *error) {
    viewer *v = &p->viewer;
    double fps = viewer_fps(v, p->options.fps), next_s = (round(v->time_s * fps) + 1) / fps;
    v->period_s = 1 / fps;
    TRY(viewer_frame(v, fmin(next_s, p->options.time_s), NULL, FRAME_SKIP, error));
    if (v->time_s > 0)
        note_progress(p, MADE_SHARE + SKIPPING_SHARE * v->time_s / p->options.time_s);
    if (v->time_s < p->options.time_s)
        return true;
    // High quality is for those who ask: the change to it would stall a game that was running well.
    governor_start(&p->governor, v->quality, QUALITY_MEDIUM);
    p->autopilot = v->kind->starts_on_autopilot;
    p->stage = PLAYER_FILLING;
    return true;
}

// A quality that was asked for is given whole. Otherwise a phone would start with hundreds of megabytes of samples.
static bool draw_scene(player *p, const screen_shape *screen, bool with_hud, vast_error *error) {
    p->viewer.px_per_point = p->options.governed ? (float)screen->px_per_point : 1;
    return viewer_draw(&p->viewer, screen->width_px, screen->height_px, with_hud, error);
}

static bool load_cells(player *p, const screen_shape *screen, vast_error *error) {
    viewer *v = &p->viewer;
    TRY(viewer_frame(v, v->time_s, NULL, FRAME_START, error));
    double loaded = viewer_loading(v).progress, before = MADE_SHARE + (p->options.time_s > 0 ? SKIPPING_SHARE : 0);
    note_progress(p, before + (1 - before) * loaded);
    if (loaded < 1)
        return true;
    // Drivers leave much of the work on shaders until they first draw with them.
    TRY(draw_scene(p, screen, !p->options.no_hud, error));
    v->period_s = 0;
    p->progress = 0;
    p->stage = PLAYER_PLAYING;
    return true;
}

static bool make_scene(player *p, vast_error *error) {
    if (p->options.start(&p->viewer, &p->options.scene, error)) {
        p->stage = PLAYER_SKIPPING;
        p->progress = MADE_SHARE;
        return true;
    }
    note_progress(p, MADE_SHARE * viewer_loading(&p->viewer).progress);
    viewer_stop(&p->viewer);
    p->viewer = (viewer){0};
    return error->code == VAST_ERR_NOT_READY;
}

void player_drop_picture(player *p) {
    viewer_destroy_picture(&p->viewer);
    p->stage = PLAYER_REMAKING;
}

static bool remake_picture(player *p, vast_error *error) {
    if (!viewer_create_picture(&p->viewer, p->viewer.quality, error))
        return error->code == VAST_ERR_NOT_READY;
    // The frames that load cells take no time, and a shutter still needs some.
    p->viewer.period_s = 1 / viewer_fps(&p->viewer, p->options.fps);
    p->stage = PLAYER_FILLING;
    return true;
}

bool player_load(player *p, const screen_shape *screen, vast_error *error) {
    if (p->stage == PLAYER_REMAKING)
        return remake_picture(p, error);
    if (p->stage == PLAYER_STARTING)
        return make_scene(p, error);
    return p->stage == PLAYER_SKIPPING ? skip_a_frame(p, error) : load_cells(p, screen, error);
}

double player_progress(const player *p) {
    return p->stage == PLAYER_PLAYING ? 1 : p->progress;
}

// The scene's own, with the buttons that every scene has.
static touch_scheme touch_scheme_of(const player *p) {
    const viewer *v = &p->viewer;
    if (p->menu.open)
        return menu_touch_scheme(&p->menu, v->kind);
    touch_scheme scheme = v->kind->touch(v->scene);
    scheme.hidden = p->options.no_hud;
    scheme.sheet_key = p->touch.latched[TOUCH_KEY_MORE] ? TOUCH_KEY_MORE : 0;
    scheme.bar[0] = (touch_button){.label = "more", .key = TOUCH_KEY_MORE, .common = true};
    if (!scheme.hidden)
        scheme.bar[1] = (touch_button){.label = "auto", .key = 'p', .lit = p->autopilot, .common = true};
    touch_button *next = scheme.sheet;
    while (next < scheme.sheet + SCENE_SHEET_BUTTONS && next->label)
        next++;
    if (!scheme.hidden)
        *next++ = (touch_button){.label = "all figures", .key = TOUCH_KEY_DETAILS, .closes = true, .common = true};
    *next++ =
        (touch_button){.label = scheme.hidden ? "show HUD" : "hide HUD", .key = 'h', .closes = true, .common = true};
    *next = (touch_button){.label = "scenes", .key = 'm', .closes = true, .common = true};
    return scheme;
}

static void arrange_touch(player *p, const screen_shape *screen) {
    touch_scheme scheme = touch_scheme_of(p);
    touch_controls_arrange(&p->touch, &scheme, screen);
}

static void take_input(player *p, controls fresh) {
    const scene_kind *kind = p->viewer.kind;
    arrange_touch(p, &fresh.screen);
    touch_controls_apply(&p->touch, &fresh);
    menu_react(&p->menu, &fresh);
    p->next = p->menu.chosen;
    bool looking = !kind->react && (fresh.look_x != 0 || fresh.look_y != 0 || fresh.wheel != 0 ||
                                    fresh.pressed[KEY_MOUSE_LEFT] || p->touch.acted);
    bool toggled = fresh.pressed['p'] || fresh.pressed[KEY_PAD_START];
    p->autopilot = p->autopilot != toggled && !looking && !controls_are_steering(&fresh);
    p->options.no_hud ^= fresh.pressed['h'];
    if (kind->react)
        kind->react(p->viewer.scene, &fresh);
    controls_catch_up(&p->input, &fresh);
    if (p->autopilot)
        controls_forget_news(&p->input);
}

bool player_step(player *p, const controls *fresh, double step_s, vast_error *error) {
    viewer *v = &p->viewer;
    if (!p->paused) {
        take_input(p, *fresh);
        controls *input = p->autopilot ? NULL : &p->input;
        TRY(viewer_frame(v, v->time_s + fmin(step_s, LONGEST_FRAME_S), input, FRAME_LIVE, error));
    }
    arrange_touch(p, &fresh->screen);
    return true;
}

bool player_draw(player *p, const screen_shape *screen, vast_error *error) {
    char menu[1024] = "";
    bool lists_scenes = p->menu.open && !screen->touch;
    if (lists_scenes)
        menu_write(&p->menu, menu, sizeof menu - 1);
    viewer_overlay overlay = {.screen = *screen,
                              .touch = &p->touch,
                              .menu = lists_scenes ? menu : NULL,
                              .without_text = p->options.no_hud || (p->menu.open && screen->touch),
                              .with_quality = p->options.governed};
    return draw_scene(p, screen, false, error) && viewer_draw_hud(&p->viewer, &overlay, error);
}

bool player_frame(player *p, const controls *fresh, double step_s, vast_error *error) {
    TRY(player_step(p, fresh, step_s, error) && player_draw(p, &fresh->screen, error));
    render_target_to_window(&p->viewer.target);
    p->frames++;
    return true;
}

static void govern(player *p, double frame_s) {
    viewer *v = &p->viewer;
    governor_note(&p->governor, frame_s, player_fps(p), p->input.screen.px_per_point);
    v->resolution = (float)governor_resolution(&p->governor);
    if (v->quality == p->governor.level.quality)
        return;
    v->quality = p->governor.level.quality;
    player_drop_picture(p);
}

// The HUD's figures change once a second, so that they can be read.
void player_note_frame(player *p, double seconds) {
    if (p->options.governed && !p->paused)
        govern(p, seconds);
    frame_times *times = &p->times;
    *times = (frame_times){times->sum_s + seconds, fmax(times->worst_s, seconds), times->count + 1};
    if (times->sum_s < 1 && p->viewer.frame_s > 0)
        return;
    p->viewer.frame_s = times->sum_s / times->count;
    p->viewer.worst_s = times->worst_s;
    *times = (frame_times){0};
}

double player_fps(const player *p) {
    const viewer *v = &p->viewer;
    return p->options.fps > 0 || !v->kind->fps ? p->options.fps : v->kind->fps(v->scene);
}
