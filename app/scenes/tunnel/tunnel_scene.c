// An endless ride through a city at night.
#include "base/memory.h"
#include "base/vector.h"
#include "render/camera_blur.h"
#include "scenes/tunnel/chase_camera.h"
#include "scenes/tunnel/sound/soundtrack.h"
#include "viewer/scene.h"

#include <inttypes.h>

#define SHIFT_M 1000
#define USUAL_VIEW_M 1600
#define LEAST_VIEW_M 100
#define MOST_VIEW_M 10000
#define NEAR_M 0.1f
// A shutter of 180° is open for half of each frame.
#define SHUTTER_SHARE 0.5

enum { SETTING_HEADLIGHT, SETTING_TAILLIGHT, SETTING_VIEW_DISTANCE };

static const double frame_rates[] = {24, 60, INFINITY};
static const char note_keys[] = "1234567890";

typedef struct tunnel {
    ride ride;
    chase_camera chase, last_chase;
    scene_options options;
    size_t frame_rate;
    frame frame;
    vast_view *view;
    soundtrack *sound;
    beam_map beams;
    tunnel_renderer *renderer;
    camera_blur blur;
} tunnel;

static bool read_view_distance(const char *text, double *out, vast_error *error) {
    *out = USUAL_VIEW_M;
    TRY(scene_read_length("--view-distance", text, out, error));
    return (*out >= LEAST_VIEW_M && *out <= MOST_VIEW_M) ||
           fail_usage(error, "--view-distance must be from %d to %d m", LEAST_VIEW_M, MOST_VIEW_M);
}

// The profiles are read with no picture too, so that every command refuses a broken one.
static bool read_beams(tunnel *t, vast_error *error) {
    const char *const *files = t->options.settings;
    return (beam_map_fill(&t->beams, LAMP_HEAD, files[SETTING_HEADLIGHT], error) || blame(error, "--headlight")) &&
           (beam_map_fill(&t->beams, LAMP_TAIL, files[SETTING_TAILLIGHT], error) || blame(error, "--taillight"));
}

static bool create(const scene_options *options, void **self, vast_error *error) {
    tunnel *t = *self = allocate(1, sizeof *t);
    t->options = *options;
    t->sound = soundtrack_create(options->seed);
    double view_m;
    return read_view_distance(options->settings[SETTING_VIEW_DISTANCE], &view_m, error) &&
           ride_start(&t->ride, &options->at, options->seed, view_m, error) &&
           scene_view_create(options, SHIFT_M, &t->view, error) && read_beams(t, error);
}

static bool create_picture(void *self, quality level, vast_error *error) {
    (void)error;
    tunnel *t = self;
    t->renderer = tunnel_renderer_create(level, &t->beams);
    if (level != QUALITY_LOW)
        camera_blur_create(&t->blur, level);
    return true;
}

static void destroy_picture(void *self) {
    tunnel *t = self;
    tunnel_renderer_destroy(t->renderer);
    t->renderer = NULL;
    camera_blur_destroy(&t->blur);
}

static void destroy(void *self) {
    tunnel *t = self;
    vast_view_destroy(t->view);
    ride_stop(&t->ride);
    free(t->sound);
    free(t);
}

static bool tick(void *self, const controls *input, vast_error *error) {
    return ride_tick(&((tunnel *)self)->ride, input, error);
}

// The row of digits plays ten notes, and with Shift ten that start an octave higher.
static void play_keys(soundtrack *sound, const controls *input) {
    uint32_t held = 0, struck = 0;
    for (size_t i = 0; note_keys[i]; i++) {
        held |= (uint32_t)input->held[(int)note_keys[i]] << i;
        struck |= (uint32_t)input->pressed[(int)note_keys[i]] << i;
    }
    const size_t octave = SOUNDTRACK_KEYS - (sizeof note_keys - 1);
    soundtrack_press(sound, held | held << octave, struck << (input->held[KEY_SHIFT] ? octave : 0));
}

static void react(void *self, const controls *input) {
    tunnel *t = self;
    if (input->pressed['f'] || input->pressed[KEY_PAD_Y])
        t->frame_rate = (t->frame_rate + 1) % COUNT_OF(frame_rates);
    chase_camera_react(&t->chase, input);
    play_keys(t->sound, input);
}

static double wanted_fps(const void *self) {
    return frame_rates[((const tunnel *)self)->frame_rate];
}

static double frame_time_s(const tunnel *t) {
    return ((double)t->ride.ticks - 1 + t->frame.alpha) / TICKS_A_SECOND;
}

static bool make_frame(void *self, const frame *now, vast_error *error) {
    tunnel *t = self;
    const ride *r = &t->ride;
    t->frame = *now;
    t->last_chase = t->chase;
    chase_camera_advance(&t->chase, now->elapsed_s);
    soundtrack_cue(t->sound, &(sound_cues){(double)r->ticks / TICKS_A_SECOND, (float)r->now.speed_m_s,
                                           (float)r->now.throttle, (float)r->now.enclosure, r->gates});
    return vast_view_update(t->view, &(vast_body){.pos = r->pos}, (vast_fixed){0}, NULL, error) == VAST_OK;
}

static lens lens_of(const hdr_target *hdr, vast_dvec3 pivot, const chase_shot *shot) {
    return hdr_target_lens(hdr, dvec_narrow(dvec_add(pivot, shot->offset)), dquat_narrow(shot->rotation),
                           (float)lens_widened_fov(shot->fov, (double)hdr->width / hdr->height), NEAR_M);
}

// Runs the bike and the camera back to when the shutter opened.
static exposure expose(const tunnel *t, const hdr_target *hdr, vast_dvec3 pivot) {
    double open_s = SHUTTER_SHARE * t->frame.period_s, aspect = (double)hdr->width / hdr->height;
    ride_pose pose = ride_pose_between(&t->ride, t->frame.alpha);
    ride_pose earlier = ride_pose_between(&t->ride, t->frame.alpha - open_s * TICKS_A_SECOND);
    chase_camera turned = t->chase;
    turned.yaw -= (t->chase.yaw - t->last_chase.yaw) * SHUTTER_SHARE;
    turned.pitch -= (t->chase.pitch - t->last_chase.pitch) * SHUTTER_SHARE;
    chase_shot now = chase_camera_aim(&t->chase, &pose, frame_time_s(t), aspect),
               opening = chase_camera_aim(&turned, &earlier, frame_time_s(t) - open_s, aspect);
    vast_dvec3 gone = {0, 0, -pose.speed_m_s * open_s};
    return (exposure){lens_of(hdr, pivot, &now),
                      lens_of(hdr, dvec_sub(pivot, gone), &opening),
                      VEC3((float)(pose.x - earlier.x), 0, (float)gone.z),
                      .focus = (float)now.focus_m,
                      .far_blur = 0.0019f,
                      .clear_radius = 4};
}

static bool draw(void *self, hdr_target *hdr, draw_stats *stats, vast_error *error) {
    tunnel *t = self;
    tunnel_view view;
    TRY(ride_view(&t->ride, t->frame.alpha, t->frame.period_s, &view, error));
    view.origin = vast_view_origin(t->view);
    hdr_target_begin(hdr, HDR_MESHES);
    exposure shot = expose(t, hdr, vast_origin_to_view(view.origin, &view.pivot));
    tunnel_renderer_draw(t->renderer, &view, &shot.now, stats);
    bool plain = hdr->quality == QUALITY_LOW;
    tone_mapping look = {.exposure = 1.25f, .bloom = plain ? 0 : 0.14f, .vignette = 0.7f};
    hdr_target_resolve(hdr, plain ? hdr->colour : camera_blur_apply(&t->blur, hdr, &shot, stats), &look, stats);
    return true;
}

static const char *pattern_name(const ride *r) {
    static const char *const names[] = {[ROAD_TUNNEL] = "tunnel",
                                        [ROAD_OPEN_SIDES] = "open sides",
                                        [ROAD_OPEN_ROOF] = "open roof",
                                        [ROAD_ARCHES] = "arches"};
    return names[ride_pattern(r)];
}

static void describe(const void *self, FILE *lines) {
    const tunnel *t = self;
    scene_describe_place(lines, &t->ride.pos, t->view, t->options.float32);
    fprintf(lines, "`speed`   %.0f km/h\n`segment` %" PRId64 ", %s\n", t->ride.now.speed_m_s * 3.6, t->ride.kept.rider,
            pattern_name(&t->ride));
}

static touch_scheme touch(const void *self) {
    static const char *const rate_names[COUNT_OF(frame_rates)] = {"24 fps", "60 fps", "any fps"};
    return (touch_scheme){.stick = "steer",
                          .stick_is_level = true,
                          .drag_gain = 1.4,
                          .pinch_gain = 8,
                          .buttons = {{.label = "faster", .key = 'w'}, {.label = "brake", .key = 's'}},
                          .sheet = {{.label = "look ahead", .key = 'r', .closes = true},
                                    {.label = rate_names[((const tunnel *)self)->frame_rate], .key = 'f'},
                                    {.label = "octave up", .key = KEY_SHIFT, .latches = true},
                                    {.label = "ignore tilt", .key = TOUCH_KEY_NO_TILT}},
                          .notes = note_keys,
                          .help = "`tilt` steer  `drag` look round",
                          .headings = "speed"};
}

static scene_report report(const void *self, json_t *more) {
    const tunnel *t = self;
    const ride *r = &t->ride;
    json_object_update_new(more, json_pack("{s:I, s:s, s:I, s:f, s:f, s:f}", "segment", (json_int_t)r->kept.rider,
                                           "pattern", pattern_name(r), "gates", (json_int_t)r->gates, "speed_m_s",
                                           r->now.speed_m_s, "sideways_m", r->now.x, "camera_yaw", t->chase.yaw));
    return (scene_report){ride_hash(r), vast_view_origin(t->view)->epoch, vast_fixed_to_double(r->kept.distance), 0};
}

static void play_sound(void *self, float *samples, size_t pair_count) {
    soundtrack_play(((tunnel *)self)->sound, samples, pair_count);
}

const scene_kind tunnel_scene = {
    .name = "tunnel",
    .keys = "`A` `D` steer  `W` `S` speed  `drag` or `Q` `E` look round  `R` look ahead  `1`-`0` play  `F` 24, 60 or "
            "any fps",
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
    .settings = {[SETTING_HEADLIGHT] = {"--headlight", "F.ies",
                                        "tunnel: an IES profile, or dipped (default), main or fog"},
                 [SETTING_TAILLIGHT] = {"--taillight", "F.ies", "tunnel: the same for the tail light"},
                 [SETTING_VIEW_DISTANCE] = {"--view-distance", "D",
                                            "tunnel: where the fog and the track end (default: 1600)"}},
    .pointer = true,
    .fps = wanted_fps,
    .react = react,
    .sound = play_sound};
