// A plane over endless tiles, with an origin that shifts every 50 m, and a key to turn off each repair.
#include "base/number.h"
#include "base/vector.h"
#include "scenes/runner/valley.h"
#include "scenes/runner/view_state.h"
#include "viewer/scene.h"

#include <string.h>
#include <vast/space/phase.h>

enum { USUAL_SHIFT_M = 50 };
enum { SETTING_WITHOUT, SETTING_CAMERA };

#define SHUTTER_S (1.0 / 240)
#define CLOUD_LAPS_A_SECOND (1.0 / 512)
#define SHADOW_AHEAD_M 75
#define INSET_CAPTION "view space"

static const char *const repair_names[REPAIR_COUNT] = {"trails", "exhaust",  "camera", "history",
                                                       "blur",   "textures", "shadows"};

typedef struct runner {
    scene_options options;
    double boundary_m;
    runner_state state;
    vast_view *view;
    view_state kept;
    bool from_ahead;
    frame now;
    double time_s, shifted_s;
    runner_renderer *picture;
} runner;

static bool read_settings(runner *r, vast_error *error) {
    const char *camera = r->options.settings[SETTING_CAMERA];
    r->from_ahead = camera && strcmp(camera, "ahead") == 0;
    if (camera && !r->from_ahead && strcmp(camera, "behind") != 0)
        return fail_usage(error, "--camera is behind or ahead, not '%s'", camera);
    for (const char *name = r->options.settings[SETTING_WITHOUT]; name && *name; name += *name == ',') {
        size_t length = strcspn(name, ","), i = 0;
        while (i < REPAIR_COUNT && (strlen(repair_names[i]) != length || strncmp(name, repair_names[i], length) != 0))
            i++;
        if (i == REPAIR_COUNT)
            return fail_usage(
                error, "--without takes trails, exhaust, camera, history, blur, textures and shadows, not '%.*s'",
                (int)length, name);
        r->kept.off[i] = true;
        name += length;
    }
    return true;
}

static bool create(const scene_options *options, void **self, vast_error *error) {
    runner *r = *self = allocate(1, sizeof *r);
    r->options = *options;
    r->boundary_m = scene_shift_at(options, USUAL_SHIFT_M);
    r->shifted_s = -INFINITY;
    TRY(read_settings(r, error));
    TRY(runner_state_start(&r->state, &options->at, options->seed, error));
    TRY(scene_view_create(options, USUAL_SHIFT_M, &r->view, error));
    TRY_VAST(vast_view_subscribe(r->view, 0, view_state_repair_all, &r->kept, NULL, error));
    view_state_record(&r->kept, &r->state, vast_view_origin(r->view));
    return true;
}

static bool create_picture(void *self, quality level, vast_error *error) {
    (void)error;
    runner *r = self;
    r->picture = runner_renderer_create(level, r->options.seed);
    return true;
}

static void destroy_picture(void *self) {
    runner *r = self;
    runner_renderer_destroy(r->picture);
    r->picture = NULL;
}

static void destroy(void *self) {
    runner *r = self;
    vast_view_destroy(r->view);
    runner_state_stop(&r->state);
    free(r);
}

static bool tick(void *self, const controls *input, vast_error *error) {
    runner *r = self;
    TRY(runner_state_tick(&r->state, input, error));
    view_state_record(&r->kept, &r->state, vast_view_origin(r->view));
    return true;
}

static void react(void *self, const controls *input) {
    runner *r = self;
    for (int i = 0; i < REPAIR_COUNT; i++)
        r->kept.off[i] = r->kept.off[i] != input->pressed['1' + i] && !input->pressed['0'];
    if (input->pressed['c'] || input->pressed[KEY_PAD_Y]) {
        r->from_ahead = !r->from_ahead;
        r->kept.camera.started = 0;
    }
}

static lens lens_of(const runner *r) {
    const vast_local *camera = &r->kept.camera.camera;
    return (lens){dvec_narrow(camera->pos), dquat_narrow(camera->rotation), glm_rad(50), 0.3f, 1, 1};
}

static bool follow_plane(runner *r, vast_error *error) {
    vast_follow *camera = &r->kept.camera;
    double sway = sin(r->time_s * 0.23 + 0.6);
    camera->mount = r->from_ahead ? (vast_dvec3){5 + 2 * sway, 2, -10} : (vast_dvec3){4 * sway, 3.2, 12};
    camera->aim = r->from_ahead ? (vast_dvec3){0, 0, 2} : (vast_dvec3){0, 0.9, -4};
    camera->bank = 0.5;
    camera->lag_s = 0.35;
    vast_local target = {.pos = dvec_widen(view_state_pose_at(&r->kept, 0, r->now.alpha).pos),
                         .rotation = vast_dquat_mix(r->kept.steady[0], r->kept.steady[1], r->now.alpha),
                         .velocity = r->state.plane.body.velocity};
    return vast_follow_update(camera, &target, r->now.elapsed_s, error) == VAST_OK;
}

static bool make_frame(void *self, const frame *now, vast_error *error) {
    runner *r = self;
    r->now = *now;
    r->state.clock.alpha = now->alpha;
    vast_fixed time = vast_clock_drawn_time(&r->state.clock);
    r->time_s = vast_fixed_to_double(time);
    bool is_cut = !r->kept.camera.started;
    lens before = lens_of(r);
    TRY(follow_plane(r, error));
    if (is_cut)
        before = lens_of(r);
    r->kept.last_view_projection = runner_view_projection(&before);

    vast_shift shift;
    TRY_VAST(vast_view_update(r->view, &r->state.plane.body, time, &shift, error));
    if (shift.epochs)
        r->shifted_s = r->time_s;
    return true;
}

// The patterns are measured from --at, so that the scene looks the same wherever it is put.
static bool find_phase(const runner *r, runner_shot *shot, vast_error *error) {
    const vast_dvec3 period = {VALLEY_PERIOD_M, 0, VALLEY_PERIOD_M};
    vast_dvec3 of_origin, of_scene;
    TRY(check(vast_phase_tile(&shot->origin->pos, &period, &of_origin), error));
    TRY(check(vast_phase_tile(&r->options.at, &period, &of_scene), error));
    if (!r->kept.off[REPAIR_TEXTURES])
        shot->phase_m = dvec_narrow(dvec_sub(of_origin, of_scene));
    shot->drift = (float)vast_phase_wave(&(vast_pos){0}, &(vast_dvec3){0}, vast_clock_drawn_time(&r->state.clock),
                                         CLOUD_LAPS_A_SECOND);
    return true;
}

static bool snap_shadows(const runner *r, runner_shot *shot, vast_error *error) {
    vec3s right, up;
    double texel_m = runner_shadow_grid(r->picture, &right, &up);
    const vast_dvec3 axes[] = {dvec_widen(right), dvec_widen(up)};
    const vast_local *camera = &r->kept.camera.camera;
    vast_dvec3 centre = dvec_add(camera->pos, vast_dquat_rotate(camera->rotation, (vast_dvec3){0, 0, -SHADOW_AHEAD_M}));
    // An engine that knows nothing of shifts snaps as if view space were the world.
    const vast_origin unaware = {.units_per_m = 1}, scene = {.pos = r->options.at, .units_per_m = 1};
    vast_dvec3 of_scene = {0};
    TRY(check(
        vast_phase_snap(r->kept.off[REPAIR_SHADOWS] ? &unaware : shot->origin, &axes[0], &axes[1], texel_m, &centre),
        error));
    TRY(check(vast_phase_snap(&scene, &axes[0], &axes[1], texel_m, &of_scene), error));
    shot->shadow_centre = dvec_narrow(dvec_sub(centre, of_scene));
    return true;
}

static bool compose(const runner *r, runner_shot *shot, vast_error *error) {
    *shot = (runner_shot){.origin = vast_view_origin(r->view),
                          .at = r->options.at,
                          .focus = r->state.plane.body.pos,
                          .lens = lens_of(r),
                          .last_view_projection = r->kept.last_view_projection,
                          .shutter = (float)fmin(SHUTTER_S / fmax(r->now.elapsed_s, 1e-9), 1)};
    TRY(find_phase(r, shot, error));
    TRY(snap_shadows(r, shot, error));
    view_state_show(&r->kept, r->now.alpha, r->time_s, r->picture);
    return true;
}

static bool draw(void *self, hdr_target *hdr, draw_stats *stats, vast_error *error) {
    const runner *r = self;
    runner_shot shot;
    TRY(compose(r, &shot, error));
    runner_renderer_draw(r->picture, &shot, hdr, stats);
    return true;
}

static void annotate(const void *self, hud *h, const render_target *target) {
    const runner *r = self;
    runner_shot shot;
    vast_error unused;
    if (!compose(r, &shot, &unused))
        return;
    const screen_shape *screen = hud_screen(h);
    double caption = 1.5 * hud_line(h),
           side = fmin(screen_width(screen), screen_height(screen)) / (screen->touch ? 4 : 3);
    screen_box box;
    while (!hud_place(h, side, side + caption, &box))
        if ((side *= 0.9) < hud_text_width(h, INSET_CAPTION))
            return;
    const double k = screen->px_per_point;
    int side_px = (int)lround(side * k);
    gpu_rectangle where = {(int)lround(box.left * k), target->height - (int)lround(box.top * k) - side_px, side_px,
                           side_px};
    float flash = (float)exp(-5 * (r->time_s - r->shifted_s));
    runner_renderer_inset(r->picture, &shot, r->options.float32 ? 0 : (float)r->boundary_m, flash, target, where);
    box.top = (target->height - where.y) / k;
    hud_fill(h, box, 0, (vec4s){{0.02f, 0.03f, 0.05f, 0.7f}});
    hud_text_centred(h, box, HUD_WHITE, INSET_CAPTION);
}

static touch_scheme touch(const void *self) {
    static const char *const labels[REPAIR_COUNT] = {"break trails", "break exhaust",  "break camera", "break history",
                                                     "break blur",   "break textures", "break shadows"};
    const runner *r = self;
    touch_scheme scheme = {.stick = "fly",
                           .buttons = {{.label = "fast", .key = KEY_SHIFT},
                                       {.label = "crate", .key = ' '},
                                       {.label = "roll", .key = 'r'},
                                       {.label = "view", .key = KEY_PAD_Y}},
                           .sheet[REPAIR_COUNT] = {.label = "repair all", .key = '0'},
                           .help = "`···` break the repairs",
                           .headings = "shifts origin floats"};
    for (int i = 0; i < REPAIR_COUNT; i++)
        scheme.sheet[i] = (touch_button){.label = labels[i], .key = '1' + i, .lit = r->kept.off[i]};
    return scheme;
}

static void describe(const void *self, FILE *lines) {
    const runner *r = self;
    scene_describe_place(lines, &r->state.plane.body.pos, r->view, r->options.float32);
    vec3s local = r->kept.current[0].pos;
    fprintf(lines, "`floats`  %.4g m from the origin\n", round(vast_dvec3_length(dvec_widen(local))));
    for (int i = 0; i < REPAIR_COUNT; i++)
        fprintf(lines, "`%d` %-8s %s%s", i + 1, repair_names[i], r->kept.off[i] ? "`OFF`" : "on ",
                i % 2 || i + 1 == REPAIR_COUNT ? "\n" : "  ");
}

static scene_report report(const void *self, json_t *more) {
    const runner *r = self;
    json_object_set_new(more, "physics_shifts", json_integer((json_int_t)r->state.crates.shifts));
    json_object_set_new(more, "crates", json_integer((json_int_t)r->state.crates.throws));
    int off = 0;
    for (int i = 0; i < REPAIR_COUNT; i++)
        off += r->kept.off[i];
    json_object_set_new(more, "repairs_off", json_integer(off));
    return (scene_report){runner_state_hash(&r->state), vast_view_origin(r->view)->epoch, r->state.distance_m, 0};
}

const scene_kind runner_scene = {
    .name = "runner",
    .keys = "`WASD` fly  `Shift` fast  `R` roll  `Space` crate  `C` camera  `1`-`7` repairs",
    .create = create,
    .destroy = destroy,
    .tick = tick,
    .frame = make_frame,
    .create_picture = create_picture,
    .destroy_picture = destroy_picture,
    .draw = draw,
    .describe = describe,
    .touch = touch,
    .report = report,
    .settings = {{"--without", "LIST", "runner: turn off trails,exhaust,camera,history,blur,textures,shadows"},
                 {"--camera", "WHERE", "runner: behind the plane, or ahead of it"}},
    .pointer = true,
    .react = react,
    .annotate = annotate};
