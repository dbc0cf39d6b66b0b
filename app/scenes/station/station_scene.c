// Life is simulated in the ring's own frame. That frame spins at --at, and the picture is drawn from the root's, in
// which the stars hold still.
#include "base/number.h"
#include "render/hdr_target.h"
#include "scenes/station/autopilot.h"
#include "scenes/station/input.h"
#include "scenes/station/station_renderer.h"
#include "viewer/scene.h"

#include <string.h>
#include <vast/space/clock.h>

enum { SETTING_PRESET, SETTING_RADIUS, SETTING_WIDTH, SETTING_SPIN, CUSTOM = STATION_PRESETS, RING_KEY = 1 };
static const double TRAIL_LASTS_S = 12, TRAIL_FADES_S = 3;
static const float FIELD_OF_VIEW = 1.25f, NEAR_M = 0.05f;

typedef struct visit {
    scene_options options;
    vast_frames *frames;
    vast_frame ring;
    vast_view *view;
    size_t preset, wanted_preset;
    station_plan plan;
    station life;
    station_autopilot autopilot;
    station_input presses; // Since the last tick.
    vast_body eye_before;
    double lift_before_m;

    // Of the frame being drawn.
    double alpha;
    station_view sight;
    vast_body eye; // In the root.
    station_renderer *drawings[STATION_PRESETS + 1];
} visit;

static bool board(visit *v, station_size size, bool simple, vast_error *error) {
    station_destroy(&v->life);
    memset(&v->life, 0, sizeof v->life);
    TRY(station_plan_make(&v->plan, size, v->options.seed, error));
    vast_frame_motion spin = {.struct_size = sizeof spin, .pos = v->options.at, .spin_axis.z = 1};
    TRY(check(vast_fixed_from_double(2 * M_PI / v->plan.ring.spin_rad_s, &spin.spin_period), error));
    TRY_VAST(vast_frames_set(v->frames, v->ring, (vast_frame){0}, &spin, error));
    TRY(station_create(&v->life, &v->plan, simple, error));
    v->autopilot = (station_autopilot){0};
    v->eye_before = station_eye(&v->life);
    v->lift_before_m = lift_height_m(&v->life.lift);
    return true;
}

static bool read_size_settings(visit *v, station_size *size, vast_error *error) {
    const char *const *settings = v->options.settings;
    while (settings[SETTING_PRESET] && strcmp(settings[SETTING_PRESET], station_presets[v->preset].name) != 0)
        if (++v->preset == STATION_PRESETS)
            return fail_usage(error, "--preset is ring, wheel, park or torus");
    *size = station_presets[v->preset];
    if (settings[SETTING_RADIUS] || settings[SETTING_WIDTH]) {
        *size = (station_size){"custom", size->radius_m, size->width_m, 0};
        v->preset = CUSTOM;
    }
    v->wanted_preset = v->preset;
    TRY(scene_read_length("--radius", settings[SETTING_RADIUS], &size->radius_m, error));
    size->width_m = fmin(size->width_m, size->radius_m / WIDTHS_A_RADIUS);
    return scene_read_length("--width", settings[SETTING_WIDTH], &size->width_m, error);
}

static bool create(const scene_options *options, void **self, vast_error *error) {
    visit *v = *self = allocate(1, sizeof *v);
    v->options = *options;
    const char *spin = options->settings[SETTING_SPIN] ? options->settings[SETTING_SPIN] : "true";
    if (strcmp(spin, "true") != 0 && strcmp(spin, "simple") != 0)
        return fail_usage(error, "--spin is true or simple");
    station_size size;
    TRY(read_size_settings(v, &size, error) && scene_view_create(options, 1024, &v->view, error));
    TRY_VAST(vast_frames_create(&counted_host, &v->frames, error));
    TRY_VAST(vast_frames_add(v->frames, RING_KEY, (vast_frame){0}, NULL, &v->ring, error));
    return board(v, size, strcmp(spin, "simple") == 0, error);
}

// Each preset's drawing is made when it is first shown.
static bool create_picture(void *self, quality level, vast_error *error) {
    (void)error;
    ((visit *)self)->options.quality = level;
    return true;
}

static void destroy_picture(void *self) {
    visit *v = self;
    for (size_t i = 0; i < COUNT_OF(v->drawings); i++) {
        station_renderer_destroy(v->drawings[i]);
        v->drawings[i] = NULL;
    }
}

static void destroy(void *self) {
    visit *v = self;
    station_destroy(&v->life);
    vast_view_destroy(v->view);
    vast_frames_destroy(v->frames);
    free(v);
}

static void react(void *self, const controls *input) {
    visit *v = self;
    station_input_add_presses(&v->presses, input);
    for (size_t i = 0; i < STATION_PRESETS; i++)
        if (input->pressed['1' + i])
            v->wanted_preset = i;
    if (input->pressed[KEY_PAD_RIGHT_STICK])
        v->wanted_preset = (v->preset + 1) % STATION_PRESETS;
}

static bool tick(void *self, const controls *input, vast_error *error) {
    visit *v = self;
    if (v->wanted_preset != v->preset)
        TRY(board(v, station_presets[v->preset = v->wanted_preset], v->life.simple, error));
    station_input orders =
        input ? station_input_move(input, &v->plan) : station_autopilot_input(&v->autopilot, &v->life);
    orders.drop |= v->presses.drop;
    orders.toss |= v->presses.toss;
    orders.crate |= v->presses.crate;
    orders.send_lift |= v->presses.send_lift;
    orders.switch_gravity = v->presses.switch_gravity;
    v->presses = (station_input){0};
    v->eye_before = station_eye(&v->life);
    v->lift_before_m = lift_height_m(&v->life.lift);
    return station_tick(&v->life, &orders, error);
}

static bool place_frame(void *self, const frame *now, vast_error *error) {
    visit *v = self;
    vast_fixed time =
        vast_clock_drawn_time(&(vast_clock){.rate = TICKS_A_SECOND, .tick = v->life.ticks, .alpha = now->alpha});
    vast_body eye = station_eye(&v->life), hub = {.frame = v->ring, .rotation.w = 1};
    TRY_VAST(vast_body_mix(&v->eye_before, &eye, now->alpha, &eye, error));
    eye.frame = v->ring;
    TRY_VAST(vast_frames_transfer(v->frames, &eye, (vast_frame){0}, time, &v->eye, error));
    TRY_VAST(vast_frames_transfer(v->frames, &hub, (vast_frame){0}, time, &hub, error));
    TRY_VAST(vast_view_update(v->view, &v->eye, time, NULL, error));
    v->alpha = now->alpha;
    v->sight = (station_view){.hub = vast_origin_to_view(vast_view_origin(v->view), &hub.pos),
                              .rotation = hub.rotation,
                              .eye = vast_pos_to_metres(&eye.pos),
                              .lift_m = mix(v->lift_before_m, lift_height_m(&v->life.lift), now->alpha),
                              .time_s = vast_fixed_to_double(time)};
    return true;
}

static float trail_opacity(const cargo_item *p) {
    return (float)clamp((TRAIL_LASTS_S - p->age_s) / TRAIL_FADES_S, 0, 1);
}

static bool draw(void *self, hdr_target *hdr, draw_stats *stats, vast_error *error) {
    visit *v = self;
    station_renderer **drawing = &v->drawings[v->preset];
    if (!*drawing)
        *drawing = station_renderer_create(&v->plan, v->options.quality);
    station_item items[MOST_CARGO];
    for (size_t i = 0; i < v->life.cargo.count; i++) {
        const cargo_item *p = &v->life.cargo.items[i];
        vast_body body;
        TRY_VAST(vast_body_mix(&p->before, &p->now, v->alpha, &body, error));
        items[i] = (station_item){p->crate,
                                  p->crate ? CRATE_SIDE_M : 2 * BALL_RADIUS_M,
                                  vast_pos_to_metres(&body.pos),
                                  body.rotation,
                                  p->trail,
                                  p->trail_count,
                                  trail_opacity(p),
                                  p->dropped};
    }
    hdr_target_begin(hdr, HDR_THIN_MESHES);
    lens camera = hdr_target_lens(hdr, dvec_narrow(vast_origin_to_view(vast_view_origin(v->view), &v->eye.pos)),
                                  dquat_narrow(v->eye.rotation),
                                  (float)lens_widened_fov(FIELD_OF_VIEW, (double)hdr->width / hdr->height), NEAR_M);
    station_draw(*drawing, &v->plan, &v->sight, items, v->life.cargo.count, &camera, stats);
    hdr_target_resolve(hdr, hdr->colour, &(tone_mapping){.exposure = 1, .bloom = 0.05f, .vignette = 0.3f}, stats);
    return true;
}

// Where the last thing that was dropped came down, while its trail shows.
static void describe_drop(const visit *v, FILE *lines) {
    const cargo_item *last = NULL;
    for (const cargo_item *p = v->life.cargo.items; p < v->life.cargo.items + v->life.cargo.count; p++)
        if (p->dropped && p->landed && p->age_s < (last ? last->age_s : TRAIL_LASTS_S))
            last = p;
    if (!last)
        return;
    vast_dvec3 from = station_flatten(&v->plan, last->trail[0]), to = station_flatten(&v->plan, last->landing);
    double offset_m = remainder(to.x - from.x, 2 * M_PI * v->plan.ring.radius_m);
    fprintf(lines, "`drop`    fell %.2f m, ", from.y - to.y);
    if (fabs(offset_m) < 0.005)
        fputs("straight down\n", lines);
    else
        fprintf(lines, "and `%.2f m` %s the spin\n", fabs(offset_m), offset_m < 0 ? "against" : "with");
}

static void describe(const void *self, FILE *lines) {
    static const char *const states[] = {"falling", "on foot", "sliding", "floating"};
    const visit *v = self;
    habitat ring = v->plan.ring;
    fprintf(lines, "`station` %s, radius %g m, %.2f rpm\n", v->plan.name, ring.radius_m, habitat_rpm(ring));
    fprintf(lines, "`gravity` %s\n", v->life.simple ? "simple: straight at the floor" : "true: with Coriolis");
    fprintf(lines, "`weight`  %.2f g, %s, %.1f m up\n", station_weight_g(&v->life), states[v->life.walker.state],
            fmax(station_flatten(&v->plan, station_feet(&v->life)).y, 0));
    describe_drop(v, lines);
    scene_describe_place(lines, &v->eye.pos, v->view, v->options.float32);
}

static touch_scheme touch(const void *self) {
    const visit *v = self;
    bool floating = v->life.walker.state == VAST_WALKER_FLOATING;
    touch_scheme scheme = {.stick = "walk",
                           .drag_gain = 2,
                           .buttons = {{.label = floating ? "rise" : "jump", .key = ' '},
                                       {.label = "run", .key = KEY_SHIFT, .latches = true},
                                       {.label = "throw", .key = 'f'},
                                       {.label = "drop", .key = 'q'},
                                       {.label = floating ? "sink" : NULL, .key = 'c'}},
                           .sheet = {[STATION_PRESETS] = {.label = "drop a crate", .key = 'b', .closes = true},
                                     {.label = "send the lift", .key = 'e', .closes = true},
                                     {.label = "simple gravity", .key = 'g', .lit = v->life.simple}},
                           .help = "`drag` look",
                           .headings = "station weight drop"};
    for (size_t i = 0; i < STATION_PRESETS; i++)
        scheme.sheet[i] = (touch_button){
            .label = station_presets[i].name, .key = '1' + (int)i, .lit = v->preset == i, .closes = true};
    return scheme;
}

static scene_report report(const void *self, json_t *more) {
    const visit *v = self;
    vast_dvec3 flat = station_flatten(&v->plan, station_feet(&v->life));
    json_object_update_new(more, json_pack("{s:s, s:s, s:f, s:f, s:f, s:f, s:b, s:I}", "preset", v->plan.name, "spin",
                                           v->life.simple ? "simple" : "true", "round_m", flat.x, "height_m", flat.y,
                                           "pitch", v->life.walker.look.pitch, "weight_g", station_weight_g(&v->life),
                                           "floating", v->life.walker.state == VAST_WALKER_FLOATING, "props",
                                           (json_int_t)v->life.cargo.released));
    return (scene_report){.state_hash = station_hash(&v->life),
                          .shifts = vast_view_origin(v->view)->epoch,
                          .distance_m = v->life.walked_m};
}

const scene_kind station_scene = {
    .name = "station",
    .keys = "`WASD` walk  `Shift` run  `Space` jump  `Q` drop  `F` throw  `B` crate  `E` lift  `G` gravity  `1-4` size",
    .create = create,
    .destroy = destroy,
    .tick = tick,
    .frame = place_frame,
    .create_picture = create_picture,
    .destroy_picture = destroy_picture,
    .draw = draw,
    .describe = describe,
    .touch = touch,
    .report = report,
    .settings = {[SETTING_PRESET] = {"--preset", "NAME", "station: ring, wheel, park or torus"},
                 [SETTING_RADIUS] = {"--radius", "R", "station: of the floor, from 8 m to 2 km; it spins for 1 g"},
                 [SETTING_WIDTH] = {"--width", "W", "station: from 2 m; from 30 m it is open land"},
                 [SETTING_SPIN] = {"--spin", "MODE", "station: true, or simple for a constant pull at the floor"}},
    .react = react,
};
