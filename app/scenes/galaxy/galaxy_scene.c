#include "base/number.h"
#include "scenes/galaxy/galaxy.h"
#include "scenes/galaxy/labels.h"

enum { SETTING_FOCUS, SETTING_DISTANCE, SETTING_WARP, SETTING_STARS };
enum { SETTLING_TICKS = 6 * TICKS_A_SECOND };
#define USUAL_SHIFT_UNITS 16
#define NEAR_UNITS 0.01

// Flies there before the first frame, so that the camera has turned as it would for a click.
static bool park(galaxy *g, const char *name, const char *distance, vast_error *error) {
    destination d;
    TRY(galaxy_find(g, name ? name : g->cosmos.ships[0].name, &d, error) || blame(error, "--focus"));
    TRY(scene_read_length("--distance", distance, &d.best_m, error));
    if (d.best_m < d.nearest_m || d.best_m > FARTHEST_M)
        return fail(error, "--distance from %s is %s to %s", d.name.text, length_format(d.nearest_m).text,
                    length_format(FARTHEST_M).text);
    zoom_camera_place(&g->zoomer, &d, d.best_m, vast_dquat_looking(d.ahead, d.up));
    for (int i = 0; i < SETTLING_TICKS; i++) {
        zoom_camera_fly(&g->zoomer, &d);
        TRY(zoom_camera_step(&g->zoomer, &g->cosmos, TICK_S, error));
    }
    return true;
}

static bool apply_settings(galaxy *g, vast_error *error) {
    const char *const *given = g->options.settings;
    if (given[SETTING_WARP] && !(number_parse(given[SETTING_WARP], &g->warp) && g->warp >= 1 && g->warp <= MOST_WARP))
        return fail_usage(error, "--warp is a number from 1 to %.0f, not \"%s\"", MOST_WARP, given[SETTING_WARP]);
    return !g->parked || park(g, given[SETTING_FOCUS], given[SETTING_DISTANCE], error);
}

static bool create(const scene_options *options, void **self, vast_error *error) {
    galaxy *g = *self = allocate(1, sizeof *g);
    const char *const *given = options->settings;
    g->options = *options;
    g->parked = given[SETTING_FOCUS] || given[SETTING_DISTANCE] || given[SETTING_WARP];
    g->warp = 1;
    g->dragged_px = -1;
    g->wheel_pointer.x = INFINITY;
    const char *stars = options->target_is_world ? options->target : given[SETTING_STARS];
    TRY(!stars || catalogue_open(&g->catalogue, &options->worlds, stars, error));
    TRY_VAST(vast_frames_create(&counted_host, &g->frames, error));
    cosmos_desc desc = {
        g->frames, 1, options->at, options->seed, g->catalogue.list, g->parked ? 0 : galaxy_autopilot_lead_s()};
    TRY(cosmos_create(&g->cosmos, &desc, error) &&
        galaxy_autopilot_start(&g->autopilot, &g->zoomer, &g->cosmos, error) && apply_settings(g, error));
    g->zoomer.before = g->zoomer.zoom;
    g->field = star_field_create(&g->cosmos.source);

    double boundary = scene_shift_at(options, USUAL_SHIFT_UNITS);
    vast_view_desc view = {.struct_size = sizeof view,
                           .host = &counted_host,
                           .frames = g->frames,
                           .boundary = boundary,
                           .follow = boundary > 0 ? VAST_FOLLOW_BOUNDARY : VAST_FOLLOW_ALWAYS};
    return vast_view_create(&view, &g->view, error) == VAST_OK;
}

static bool create_picture(void *self, quality level, vast_error *error) {
    (void)error;
    galaxy *g = self;
    g->renderer = cosmos_renderer_create(level, g->options.seed);
    return true;
}

static void destroy_picture(void *self) {
    galaxy *g = self;
    cosmos_renderer_destroy(g->renderer);
    g->renderer = NULL;
}

static void destroy(void *self) {
    galaxy *g = self;
    sky_view_destroy(&g->seen);
    star_field_destroy(g->field);
    vast_view_destroy(g->view);
    vast_frames_destroy(g->frames);
    catalogue_close(&g->catalogue);
    free(g);
}

// How far the eye has gone in the pivot's frame since the tick before.
static double eye_step_m(const zoom_camera *z) {
    vast_pos from, to;
    bool comparable = z->before.pivot.frame.bits == z->zoom.pivot.frame.bits &&
                      vast_zoom_from_view(&z->before, &PILOT_EYE, &from) == VAST_OK &&
                      vast_zoom_from_view(&z->zoom, &PILOT_EYE, &to) == VAST_OK;
    return comparable ? vast_dvec3_length(vast_pos_diff(&to, &from)) : 0;
}

static bool tick(void *self, const controls *input, vast_error *error) {
    galaxy *g = self;
    g->zoomer.before = g->zoomer.zoom;
    g->pointing = input;
    if (input) {
        // The opening zoom can be taken up again only if nothing has moved since it was left.
        g->autopilot.descending &= g->autopilot.ticks == 0;
        TRY(galaxy_steer(g, input, error));
    } else if (!g->parked) {
        TRY(galaxy_autopilot_tick(&g->autopilot, &g->zoomer, &g->cosmos, &g->warp, error));
    }
    TRY(cosmos_step(&g->cosmos, TICK_S, g->warp, error) && zoom_camera_step(&g->zoomer, &g->cosmos, TICK_S, error));
    g->distance_m += eye_step_m(&g->zoomer);
    return true;
}

// As an engine without vast would have it: the eye is a float from the root's zero.
static bool round_to_floats(galaxy *g, vast_error *error) {
    vast_body eye;
    TRY(cosmos_camera_in(&g->cosmos, &g->camera, (vast_frame){0}, &eye, error));
    g->camera.origin = (vast_origin){.rotation.w = 1, .units_per_m = 1};
    g->camera.pos = dvec_through_floats(vast_pos_to_metres(&eye.pos));
    g->camera.rotation = eye.rotation;
    return true;
}

static bool make_frame(void *self, const frame *now, vast_error *error) {
    galaxy *g = self;
    vast_zoom zoom = zoom_camera_between(&g->zoomer, now->alpha);
    vast_fixed time = cosmos_time(&g->cosmos, now->alpha);
    vast_shift zoomed;
    TRY_VAST(vast_view_zoom(g->view, &zoom, g->options.shift_at_m == 0 ? 1 : 0, time, &zoomed, NULL, error));
    vast_dquat back = vast_dquat_inverse(zoomed.rotation);
    g->camera = (cosmos_camera){
        .origin = *vast_view_origin(g->view),
        .pos = dvec_scale(vast_dquat_rotate(back, dvec_sub(PILOT_EYE, zoomed.offset)), 1 / zoomed.scale),
        .rotation = back,
        .fov = PILOT_FOV,
        .focus_m = 1 / zoom.pivot.units_per_m,
        .time = time};
    TRY(!g->options.float32 || round_to_floats(g, error));
    if (now->loading == FRAME_SKIP)
        return true;
    vast_body eye;
    TRY(cosmos_camera_in(&g->cosmos, &g->camera, g->cosmos.galaxy, &eye, error));
    star_field_visit(g->field, spiral_place(&eye.pos), g->camera.focus_m / LIGHT_YEAR_M, NULL, NULL);
    return true;
}

static bool draw(void *self, hdr_target *hdr, draw_stats *stats, vast_error *error) {
    galaxy *g = self;
    hdr_target_begin(hdr, HDR_MESHES);
    TRY(sky_view_take(&g->seen, &g->cosmos, g->field, &g->camera, hdr->width, hdr->height, error));
    float near_units = (float)(NEAR_UNITS * fmin(g->camera.focus_m, SHIP_RADIUS_M) * g->camera.origin.units_per_m);
    TRY(cosmos_renderer_draw(g->renderer, &g->seen, hdr, near_units, true, stats, error));
    hdr_target_resolve(hdr, hdr->colour, &HEAVENS_LOOK, stats);
    return true;
}

static void annotate(const void *self, hud *h, const render_target *target) {
    const galaxy *g = self;
    (void)target;
    labels_draw(&g->seen, g->pointing && !hud_screen(h)->touch ? &g->pointer : NULL, h);
}

static void describe(const void *self, FILE *lines) {
    const galaxy *g = self;
    fprintf(lines, "`focus`   %s, %s away\n", g->zoomer.focus.name.text, length_format(g->camera.focus_m).text);
    fprintf(lines, "`time`    day %.2f, warp %.0f\n", vast_fixed_to_double(g->camera.time) / 86400, g->warp);
    fprintf(lines, "`stars`   %zu of 100 billion\n", g->seen.stars.count);
    scene_describe_shifts(lines, g->view, g->options.float32);
}

static touch_scheme touch(const void *self) {
    (void)self;
    return (touch_scheme){.drag_gain = 1,
                          .pinch_gain = 6,
                          .points = true,
                          .buttons = {{.label = "in", .key = '='}, {.label = "out", .key = '-'}},
                          .sheet = {{.label = "to the galaxy", .key = '1', .closes = true},
                                    {.label = "to the Sun", .key = '2', .closes = true},
                                    {.label = "to the Earth", .key = '3', .closes = true},
                                    {.label = "to the ship", .key = '4', .closes = true},
                                    {.label = "time slower", .key = ','},
                                    {.label = "time faster", .key = '.'},
                                    {.label = "jump the ship", .key = 'j', .closes = true}},
                          .help = "`pinch` zoom  `tap` fly  `drag` turn",
                          .headings = "focus time"};
}

static scene_report report(const void *self, json_t *more) {
    const galaxy *g = self;
    const vast_zoom *zoom = &g->zoomer.zoom;
    json_int_t jumps = 0;
    for (size_t i = 0; i < SHIPS; i++)
        jumps += (json_int_t)g->cosmos.ships[i].jumps;
    json_object_set_new(more, "focus", json_string(g->zoomer.focus.name.text));
    json_object_update_new(more, json_pack("{s:f, s:f, s:I, s:I, s:I}", "focus_distance_m",
                                           zoom_camera_distance_m(&g->zoomer), "warp", g->warp, "jumps", jumps,
                                           "star_cells", (json_int_t)star_field_cells_made(g->field), "imported_stars",
                                           (json_int_t)g->catalogue.list.count));
    return (scene_report){vast_hash(cosmos_hash(&g->cosmos), zoom, sizeof *zoom), vast_view_origin(g->view)->epoch,
                          g->distance_m, 0};
}

const scene_kind galaxy_scene = {
    .name = "galaxy",
    .keys = "`wheel` zoom  `click` fly  `drag` turn  `, .` warp  `J` jump  `1`-`4` go",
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
    .settings = {[SETTING_FOCUS] = {"--focus", "NAME", "galaxy: stay with a star, a planet or a ship, such as Saturn"},
                 [SETTING_DISTANCE] = {"--distance", "D", "galaxy: how far from it, such as 30au"},
                 [SETTING_WARP] = {"--warp", "N", "galaxy: simulated seconds to a real one"},
                 [SETTING_STARS] = {"--stars", "WORLD", "galaxy: show the stars of this world or pack"}},
    .pointer = true,
    .shows = catalogue_is_in,
    .annotate = annotate};
