// The scene that flies or walks over a landscape. It shows any pack, and the forest is built on it.
#ifndef APP_VIEWER_LAND_LAND_SCENE_H
#define APP_VIEWER_LAND_LAND_SCENE_H

#include "viewer/land/fly_camera.h"
#include "viewer/land/land_places.h"
#include "viewer/land/lanterns.h"
#include "viewer/land/player_input.h"
#include "viewer/land/streaming.h"
#include "viewer/land/thrown_crates.h"
#include "viewer/land/tree_edits.h"
#include "viewer/scene.h"

#include <vast/motion.h>

// The scene's settings, in their order.
enum {
    LAND_SETTING_FROM,
    LAND_SETTING_TOWARDS,
    LAND_SETTING_COORDS,
    LAND_SETTING_WALK,
    LAND_SETTING_HOUR,
    LAND_SETTING_DAY,
    LAND_SETTING_DEBUG,
    LAND_SETTING_FELL,
    LAND_SETTING_SAVE,
    LAND_SETTING_GPU_CULL
};

// As they were read. A time that was not given is NaN.
typedef struct land_options {
    double hour, day_s, debug_s, fell_s;
    const char *from, *towards, *coords, *walk, *save;
    gpu_cull_choice gpu_cull;
} land_options;

typedef struct land_scene land_scene;

// What a scene adds to a land: buildings that can be entered, and places to start that have names.
typedef struct land_extras {
    // Sets `extras_state`. `destroy` is called whatever it returned, and with NULL if it never ran.
    bool (*create)(land_scene *f, vast_error *error);
    void (*destroy)(void *state);
    const char *const *places; // For --walk. It ends in NULL.
    bool (*go_to)(land_scene *f, const char *place, vast_error *error);
    // Keeps `interior` up to date, and may move the walker through a door.
    bool (*after_step)(land_scene *f, vast_error *error);
    void (*collide)(const void *state, vast_probe *probe);
    // Adds what is solid outdoors, for crates.
    bool (*add_solids)(const void *state, vast_physics *physics, vast_error *error);
    // Indoors: whether the way is clear for some steps.
    bool (*has_room)(const void *state, const vast_pos *feet, vast_dvec3 heading);
    // Outdoors: the yaw that keeps the autopilot on a road. False if it is on none.
    bool (*follow_road)(const land_scene *f, double *yaw);
    // Adds structures and lights.
    void (*show)(const land_scene *f, double time_s, land_view *view);
} land_extras;

// A place apart from the land, behind a door that stands on it.
typedef struct interior {
    vast_pos door;
    const char *entered; // Its name while the walker is in it, or else NULL.
    const char *pinned;  // The name of its cell while that is loaded, or else NULL.
} interior;

struct land_scene {
    scene_options options;
    land_options settings;
    landscape landscape;
    land_renderer *renderer; // NULL with no picture.
    vast_land *land;
    streaming *streaming;
    vast_view *view;

    uint64_t ticks, course_ticks;
    double hour;
    fly_camera eye; // On foot too. Like the walker, it is at a place of land_places.h.
    bool on_foot, on_autopilot;
    fly_pose aim;       // From --from and --towards.
    bool aimed, at_aim; // Whether the autopilot keeps to that, and whether the player has yet to fly from it.
    vast_walker walker;
    vast_gravity *gravity; // NULL on a flat land.
    double trail_m;        // The altitude that the autopilot keeps to on foot.

    const land_extras *extras; // May be NULL.
    void *extras_state;
    interior interior;
    tree_edits edits;
    thrown_crates crates;

    lanterns lanterns;
    fly_pose frozen_at;
    camera_pose frozen;
    land_view camera;   // As of the last frame,
    double alpha;       // which was this far between two ticks,
    vast_pos seen_from; // and from this place.
};

bool land_options_read(land_options *o, const scene_options *options, vast_error *error);

// ---- A camera that is aimed

// Does as --from and --towards say, after `walk_prepare`.
bool aim_prepare(land_scene *s, vast_error *error);
// Takes x and z of a place from the coordinates that --coords names to the land's.
bool aim_convert(const land_scene *s, vast_dvec3 *place, vast_error *error);

// ---- On foot

// The autopilot keeps at least this far above the water.
#define SHORE_M 1.8

// Starts on foot, if --walk was given.
bool walk_prepare(land_scene *s, vast_error *error);
// Sets the height of `place`, which is in the land's metres, to the ground's, whether or not that is loaded.
bool walk_find_ground(land_scene *s, vast_dvec3 *place, vast_pos *pos, vast_error *error);
bool walk_stand_at(land_scene *s, vast_dvec3 place, vast_error *error);
// Puts the walker on the ground under the eye.
bool walk_alight(land_scene *s, vast_error *error);
// The scene's `await_tick`.
bool walk_await_ground(void *self, const controls *input, frame_loading loading, vast_error *error);
// A `vast_collide_fn` of a scene, in the land's frame, for all but the land and the crates.
void walk_collide_besides_land(void *scene, vast_probe *probe);
// NULL `input` is the autopilot.
bool walk_tick(land_scene *s, const controls *input, vast_error *error);

// ---- As a scene

typedef bool landscape_opener(landscape *l, const scene_options *options, vast_error *error);
// `extras` may be NULL.
bool land_scene_create(const scene_options *options, landscape_opener *open, const land_extras *extras, void **self,
                       vast_error *error);
void land_scene_destroy(void *self);
bool land_scene_tick(void *self, const controls *input, vast_error *error);
bool land_scene_frame(void *self, const frame *now, vast_error *error);
bool land_scene_create_picture(void *self, quality level, vast_error *error);
void land_scene_destroy_picture(void *self);
bool land_scene_draw(void *self, hdr_target *hdr, draw_stats *stats, vast_error *error);
void land_scene_describe(const void *self, FILE *lines);
touch_scheme land_scene_touch(const void *self);
void land_scene_annotate(const void *self, hud *h, const render_target *target);
scene_loading land_scene_loading(const void *self);
scene_report land_scene_report(const void *self, json_t *more);

#define LAND_SCENE_KEYS                                                                                                \
    "`WASD` move  `Space` `C` up, down  `Shift` fast  `wheel` speed  `F` walk or fly\n"                                \
    "`left click` fell  `right click` plant  `T` throw a crate  `L` level a plot, on foot\n"                           \
    "`[` `]` `N` time of day  `V` debug view  `click` or `arrows` look"

// In the order of LAND_SETTING_*.
#define LAND_SCENE_SETTINGS                                                                                            \
    {                                                                                                                  \
        {"--from", "X,Y,H", "on a land: where the camera stands, H above the ground"},                                 \
            {"--towards", "X,Y,H", "on a land: what it looks at"},                                                     \
            {"--coords", "map|land",                                                                                   \
             "places are the map's east and north, or the land's X and Z (default: as in the terrain's file)"},        \
            {"--walk", "WHERE", "on a land: start on foot at shore, woods, village, dungeon, start or X,Z"},           \
            {"--hour", "H", "on a land: the time of day, from 0 to 24 (default: 15.4)"},                               \
            {"--day", "S", "on a land: let a day pass in this many seconds"},                                          \
            {"--debug", "S", "on a land: freeze the camera after this many seconds, and colour what it culls"},        \
            {"--fell", "S", "on a land: the walking autopilot fells a tree and plants one this often"},                \
            {"--save", "F", "on a land: keep felling, planting and plots in this file"},                               \
            {"--gpu-cull", "on|off",                                                                                   \
             "on a land: whether the GPU drops hidden plants, where it can (default: by quality)"},                    \
    }

// The `scene_kind` of a scene whose `creator` calls `land_scene_create`.
#define LAND_SCENE_KIND(scene_name, creator)                                                                           \
    {                                                                                                                  \
        .name = (scene_name), .keys = LAND_SCENE_KEYS, .create = (creator), .destroy = land_scene_destroy,             \
        .tick = land_scene_tick, .frame = land_scene_frame, .create_picture = land_scene_create_picture,               \
        .destroy_picture = land_scene_destroy_picture, .draw = land_scene_draw, .describe = land_scene_describe,       \
        .report = land_scene_report, .await_tick = walk_await_ground, .loading = land_scene_loading,                   \
        .settings = LAND_SCENE_SETTINGS, .annotate = land_scene_annotate, .touch = land_scene_touch                    \
    }

// Shows a world's folder or a pack.
extern const scene_kind world_scene;

#endif
