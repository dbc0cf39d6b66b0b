// One camera that is handed from frame to frame, from the galaxy's down to that of a spinning cylinder.
#include "base/number.h"
#include "scenes/galaxy/labels.h"
#include "scenes/voyage/plan.h"
#include "scenes/voyage/voyage.h"
#include "viewer/land/land_picture.h"

#include <inttypes.h>

// The land starts to load when the camera is this near, and is let go when it is twice as far.
#define LOAD_WITHIN_M 3e5
// Once it has all been there, the scene is held only for cells that are this near.
#define HOLD_WITHIN_M 500

// A realm reaches this far from its frame's zero, or for the drum from its hull.
static const double reaches_m[REALMS] = {INFINITY, LIGHT_YEAR_M, 1.5e9, 1e6, 1500};
static const char *const realm_names[REALMS] = {"the galaxy", "the Sun", "the Earth", "the orbit", "the spinning drum"};

static double seconds_of(const voyage *v) {
    return (double)v->ticks * TICK_S;
}

bool voyage_camera_in(const voyage *v, realm where, vast_body *out, vast_error *error) {
    return vast_frames_transfer(v->frames, &v->camera, v->autopilot.realms[where], cosmos_time(&v->cosmos, 1), out,
                                error) == VAST_OK;
}

// To the innermost realm that holds the camera. It changes how the camera is described, and nothing else.
static bool hand_over(voyage *v, vast_error *error) {
    realm where = REALMS;
    vast_body seen;
    do {
        TRY(voyage_camera_in(v, --where, &seen, error));
    } while ((where == REALM_DRUM ? drum_beyond_m(place_of(&seen)) : vast_dvec3_length(place_of(&seen))) >
             reaches_m[where] * (where == v->realm ? 1.2 : 1));
    v->handovers += where != v->realm;
    v->realm = where;
    v->camera = seen;
    return vast_frames_transfer(v->frames, &v->before, seen.frame, cosmos_time(&v->cosmos, 0), &v->before, error) ==
           VAST_OK;
}

static bool create_picture(void *self, quality level, vast_error *error) {
    voyage *v = self;
    drum_land *in = &v->inside;
    v->options.quality = level;
    TRY(land_picture_create(&in->landscape, &v->options, &(vast_pos){0}, &in->land, &in->renderer, &in->streaming,
                            error));
    thrown_crates_attach(&in->crates, in->land, in->streaming);
    v->renderer = cosmos_renderer_create(level, v->options.seed);
    return drum_renderer_create(level, &v->drum, error);
}

static void destroy_picture(void *self) {
    voyage *v = self;
    thrown_crates_detach(&v->inside.crates);
    land_picture_destroy(&v->inside.renderer, &v->inside.streaming);
    drum_renderer_destroy(v->drum);
    cosmos_renderer_destroy(v->renderer);
    v->drum = NULL;
    v->renderer = NULL;
    v->land_is_shown = false;
}

static bool create(const scene_options *options, void **self, vast_error *error) {
    voyage *v = *self = memory_granted(aligned_alloc(_Alignof(voyage), sizeof *v));
    *v = (voyage){.options = *options, .pace = 1};
    TRY_VAST(vast_frames_create(&counted_host, &v->frames, error));
    TRY(cosmos_create(&v->cosmos, &(cosmos_desc){v->frames, 1, options->at, options->seed, .lead_s = 50}, error));
    TRY(voyage_autopilot_create(&v->autopilot, &v->cosmos, 1 + COSMOS_FRAMES, error) &&
        voyage_autopilot_at(&v->autopilot, 0, &v->camera, error));
    TRY(hand_over(v, error) && drum_land_create(&v->inside, options, error));
    v->before = v->camera;
    v->stars = star_field_create(&v->cosmos.source);
    vast_gravity_field spin = {sizeof spin, VAST_GRAVITY_SPIN_TRUE, .spin_rad_s = 2 * M_PI / DRUM_PERIOD_S};
    TRY_VAST(vast_gravity_create(&counted_host, &spin, 1, &v->gravity, error));
    double boundary = scene_shift_at(options, 1024);
    vast_view_desc view = {sizeof view, &counted_host, v->frames, .boundary = boundary,
                           .follow = boundary > 0 ? VAST_FOLLOW_BOUNDARY : VAST_FOLLOW_ALWAYS};
    return vast_view_create(&view, &v->view, error) == VAST_OK;
}

static void destroy(void *self) {
    voyage *v = self;
    sky_view_destroy(&v->sky);
    star_field_destroy(v->stars);
    drum_land_destroy(&v->inside);
    vast_view_destroy(v->view);
    vast_gravity_destroy(v->gravity);
    vast_frames_destroy(v->frames);
    free(v);
}

// The shot's clock runs on while the player flies, so going back to the autopilot is a cut.
static bool tick(void *self, const controls *input, vast_error *error) {
    voyage *v = self;
    bool cut = v->by_hand && !input;
    v->ticks++;
    v->before = v->camera;
    TRY(cosmos_step(&v->cosmos, TICK_S, 1, error) && thrown_crates_tick(&v->inside.crates, error));
    TRY(input ? voyage_steer(v, input, error) : voyage_autopilot_at(&v->autopilot, seconds_of(v), &v->camera, error));
    v->by_hand = input;
    if (!input)
        v->on_foot = voyage_autopilot_is_on_foot(seconds_of(v));
    TRY(hand_over(v, error));
    if (cut)
        v->before = v->camera;
    v->distance_m += vast_dvec3_length(vast_pos_diff(&v->camera.pos, &v->before.pos));
    return true;
}

static bool float_origin(voyage *v, const vast_body *eye, vast_fixed time, vast_error *error) {
    if (vast_view_origin(v->view)->frame.bits != eye->frame.bits)
        return vast_view_move(v->view, &(vast_origin){eye->frame, eye->pos, .units_per_m = 1, .time = time}, time, NULL,
                              error) == VAST_OK;
    return vast_view_update(v->view, eye, time, NULL, error) == VAST_OK;
}

// As an engine without vast would have it: the eye is a float from the root's zero.
static bool round_to_floats(const voyage *v, vast_body *eye, vast_fixed time, vast_error *error) {
    vast_frame own = eye->frame;
    TRY_VAST(vast_frames_transfer(v->frames, eye, (vast_frame){0}, time, eye, error));
    vast_dvec3 rounded = dvec_through_floats(place_of(eye));
    return check(vast_pos_from_metres(&rounded, &eye->pos), error) &&
           vast_frames_transfer(v->frames, eye, own, time, eye, error) == VAST_OK;
}

// Until the camera is inside, the land loads round the portal, where it will be first seen from.
static bool stream_land(voyage *v, const frame *now, vast_error *error) {
    vast_dvec3 place = place_of(&v->eye_in_drum);
    v->land_is_wanted = vast_dvec3_length(place) < LOAD_WITHIN_M * (v->land_is_wanted ? 2 : 1);
    vast_observer observer = {sizeof observer, v->eye_in_drum.pos, .velocity = v->eye_in_drum.velocity};
    if (drum_part_at(place) != DRUM_INSIDE) {
        observer.velocity = (vast_dvec3){0};
        TRY(check(vast_pos_from_metres(&(vast_dvec3){0, TUBE_Y_M, 0}, &observer.pos), error));
    }
    v->land_loads_round = observer.pos;
    v->land_is_shown = drum_shows_land(place);
    TRY(streaming_frame(v->inside.streaming, v->land_is_wanted ? &observer : NULL, now, error));
    v->land_was_whole =
        v->land_is_wanted && (v->land_was_whole || streaming_loading(v->inside.streaming).progress == 1);
    return true;
}

// Cells load ahead of the camera. On a slow machine the camera waits for them, rather than fly over bare ground.
static bool await_tick(void *self, const controls *input, frame_loading loading, vast_error *error) {
    const voyage *v = self;
    streaming *cells = v->inside.streaming;
    TRY(streaming_await_kept(cells, &v->land_loads_round, loading, error));
    TRY(!input || !voyage_will_walk(v, input) || streaming_await_underfoot(cells, &v->camera.pos, loading, error));
    return loading != FRAME_LIVE || !v->land_is_shown ||
           streaming_await(cells, &v->land_loads_round, v->land_was_whole ? HOLD_WITHIN_M : INFINITY, loading, error);
}

static scene_loading count_loaded(const void *self) {
    const voyage *v = self;
    return v->inside.streaming ? streaming_loading(v->inside.streaming) : (scene_loading){.failure = ""};
}

static bool make_frame(void *self, const frame *now, vast_error *error) {
    voyage *v = self;
    vast_fixed time = cosmos_time(&v->cosmos, now->alpha);
    vast_body eye = v->camera;
    vast_dvec3 back = dvec_scale(vast_pos_diff(&v->before.pos, &eye.pos), 1 - now->alpha);
    eye.rotation = vast_dquat_mix(v->before.rotation, eye.rotation, now->alpha);
    TRY(check(vast_pos_add(&eye.pos, &back, &eye.pos), error));
    TRY((!v->options.float32 || round_to_floats(v, &eye, time, error)) && float_origin(v, &eye, time, error));
    TRY_VAST(vast_frames_transfer(v->frames, &eye, v->autopilot.realms[REALM_DRUM], time, &v->eye_in_drum, error));
    const vast_origin *origin = vast_view_origin(v->view);
    v->seen_from = (cosmos_camera){*origin,
                                   vast_origin_to_view(origin, &eye.pos),
                                   eye.rotation,
                                   LAND_FOV,
                                   fmax(vast_dvec3_length(place_of(&v->eye_in_drum)), DRUM_RADIUS_M),
                                   time};
    v->elapsed_s = now->elapsed_s;
    v->alpha = now->alpha;
    return now->loading == FRAME_SKIP || stream_land(v, now, error);
}

static void annotate(const void *self, hud *h, const render_target *target) {
    const voyage *v = self;
    (void)target;
    if (v->realm < REALM_ORBIT)
        labels_draw(&v->sky, NULL, h);
}

static void describe(const void *self, FILE *lines) {
    const voyage *v = self;
    vast_body in_root;
    fprintf(lines, "`in`      %s, at %s a second\n", realm_names[v->realm],
            length_format(vast_dvec3_length(v->camera.velocity)).text);
    if (vast_frames_transfer(v->frames, &v->camera, (vast_frame){0}, cosmos_time(&v->cosmos, 1), &in_root, NULL) ==
        VAST_OK)
        scene_describe_place(lines, &in_root.pos, v->view, v->options.float32);
}

static scene_report report(const void *self, json_t *more) {
    const voyage *v = self;
    vast_stream_status cells = {.struct_size = sizeof cells};
    vast_land_status(v->inside.land, NULL, 0, &cells, NULL);
    json_object_update_new(more, json_pack("{s:s, s:I, s:I, s:b, s:b}", "frame", realm_names[v->realm], "handovers",
                                           (json_int_t)v->handovers, "cells", (json_int_t)cells.loaded, "on_foot",
                                           v->on_foot, "by_hand", v->by_hand));
    uint64_t hash = vast_hash(cosmos_hash(&v->cosmos), &v->camera, sizeof v->camera);
    hash = crates_hash(&v->inside.crates.pool, hash, &vast_land_surface(v->inside.land)->origin);
    return (scene_report){hash, vast_view_origin(v->view)->epoch, v->distance_m, cells.failed};
}

const scene_kind voyage_scene = {.name = "voyage",
                                 .keys = "`WASD` take over  `Space` `C` up, down  `Q` `E` roll  `Shift` fast\n`wheel` "
                                         "speed  `F` walk or fly  `T` throw a crate  `click` or `arrows` look",
                                 .create = create,
                                 .destroy = destroy,
                                 .tick = tick,
                                 .frame = make_frame,
                                 .create_picture = create_picture,
                                 .destroy_picture = destroy_picture,
                                 .draw = voyage_draw,
                                 .describe = describe,
                                 .touch = voyage_touch,
                                 .report = report,
                                 .await_tick = await_tick,
                                 .loading = count_loaded,
                                 .starts_on_autopilot = true,
                                 .annotate = annotate};
