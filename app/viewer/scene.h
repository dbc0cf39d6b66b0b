// What `play`, `shot` and `sim` run. A scene ticks at a fixed rate, and frames look at it between two ticks.
#ifndef APP_VIEWER_SCENE_H
#define APP_VIEWER_SCENE_H

#include "base/files.h"
#include "base/star_row.h"
#include "platform/controls.h"
#include "platform/speaker.h"
#include "render/hdr_target.h"
#include "render/hud.h"
#include "viewer/touch/touch_scheme.h"

#include <jansson.h>
#include <stdio.h>
#include <vast/store.h>

enum { TICKS_A_SECOND = 120, MOST_SETTINGS = 12 };
#define TICK_S (1.0 / TICKS_A_SECOND)

// An option of one scene, which reads the text itself.
typedef struct scene_setting {
    const char *name, *value, *help;
} scene_setting;

typedef struct given_setting {
    const char *name, *text;
} given_setting;

// The viewer knows packs alone. Whoever starts a scene says how to get one from a name, and how to read its stars.
typedef struct world_reader {
    void *user;
    // For a scene with no threads, this and the pack's reads may give VAST_ERR_NOT_READY. So does the scene's start
    // then, and it is to be stopped and started again later.
    bool (*open)(void *user, const char *name, vast_pack **pack, vast_error *error);
    bool (*read_stars)(const vast_file *table, star_rows *out, vast_error *error);
    // Takes a user's X and Y to the land's X and Z. `info` is NULL for a land that is no pack, and `coords` if --coords
    // was not given. Default: they are X and Z already.
    bool (*to_land)(const vast_pack_info *info, const char *coords, double *x, double *y, vast_error *error);
} world_reader;

typedef struct scene_options {
    const char *target;
    bool target_is_world; // And not the name of a scene.
    world_reader worlds;
    vast_pos at;
    double shift_at_m; // NaN: the scene's own.
    bool float32;
    uint64_t seed;
    unsigned threads;                    // Beside the caller's. With none, no thread or lock is made.
    quality quality;                     // Never automatic.
    bool picture;                        // Whether the GPU has been started, and `draw` may be called.
    given_setting given[MOST_SETTINGS];  // As the user wrote them. `run_start` puts each in its place below.
    const char *settings[MOST_SETTINGS]; // In the order of the scene's own. NULL: not given.
} scene_options;

// What a frame does about cells that have not loaded.
typedef enum frame_loading {
    FRAME_LIVE,  // Asks for them, and never waits.
    FRAME_WAIT,  // Waits for them.
    FRAME_SKIP,  // Neither, but for those that a tick needs.
    FRAME_START, // Waits if there are threads, and otherwise loads for some milliseconds.
} frame_loading;

typedef struct frame {
    double alpha;     // From the tick before last, at 0, to the last, at 1.
    double elapsed_s; // Since the frame before.
    frame_loading loading;
    double period_s; // From one picture to the next, for a shutter. A shot's last step may be shorter than this.
} frame;

typedef struct scene_report {
    uint64_t state_hash; // Of all that is simulated, relative to the scene.
    uint64_t shifts;
    double distance_m;
    uint64_t failed_cells;
} scene_report;

typedef struct scene_loading {
    double progress; // From 0 to 1, which it is only when nothing that is wanted is still to come.
    uint64_t failed_cells;
    const char *failure; // Why the last of those failed. It lasts until the next frame.
} scene_loading;

// Every `self` is what `create` made. `destroy` is called whatever that returned.
typedef struct scene_kind {
    const char *name, *keys;
    bool (*create)(const scene_options *options, void **self, vast_error *error);
    void (*destroy)(void *self);
    // NULL `input` is the autopilot.
    bool (*tick)(void *self, const controls *input, vast_error *error);
    // Places the camera, floats the origin and streams. It never changes what is simulated.
    bool (*frame)(void *self, const frame *now, vast_error *error);
    // The picture is all that is on the GPU. It is made after the scene, and may be destroyed and made again at another
    // quality, which changes nothing that is simulated. `destroy_picture` is called whatever `create_picture` returned,
    // and before `destroy` whether or not there is a picture.
    bool (*create_picture)(void *self, quality level, vast_error *error);
    void (*destroy_picture)(void *self);
    // Begins the HDR target, fills it and resolves it.
    bool (*draw)(void *self, hdr_target *hdr, draw_stats *stats, vast_error *error);
    // Writes the scene's lines of the HUD.
    void (*describe)(const void *self, FILE *lines);
    // What it offers to fingers now.
    touch_scheme (*touch)(const void *self);
    // `more` takes any further keys for --json.
    scene_report (*report)(const void *self, json_t *more);

    // The rest may be left out.
    scene_setting settings[MOST_SETTINGS];
    bool starts_on_autopilot;
    bool pointer; // The mouse stays a cursor, and is not taken for looking round.
    // Whether this scene, and not `world_scene`, shows a pack. `create` then gets the pack as its target.
    bool (*shows)(vast_pack *pack);
    // Before each tick: waits for the cells that it needs. Where it may not or cannot, it fails with
    // VAST_ERR_NOT_READY, and the scene is held until a later frame.
    bool (*await_tick)(void *self, const controls *input, frame_loading loading, vast_error *error);
    // It may be asked after `create` has failed too.
    scene_loading (*loading)(const void *self);
    // The frame rate that it wants now, unless --fps is given. Zero: the display's. Infinity: no limit.
    double (*fps)(const void *self);
    // Gets each frame's own news before its ticks, on the autopilot too. For what is not simulated, such as a camera.
    // Looking round in a scene that has this leaves the autopilot on.
    void (*react)(void *self, const controls *input);
    // Adds labels to the finished picture, when the HUD is shown.
    void (*annotate)(const void *self, hud *h, const render_target *target);
    // Writes the next stereo pairs. In a window it is called on the sound device's thread, while the rest run.
    void (*sound)(void *self, float *samples, size_t pair_count);
} scene_kind;

// Reads a setting that is a length, and leaves `out` alone if `text` is NULL.
bool scene_read_length(const char *name, const char *text, double *out, vast_error *error);
static inline double scene_shift_at(const scene_options *options, double usual) {
    return isnan(options->shift_at_m) ? usual : options->shift_at_m;
}
// A view that follows as --shift-at and --float32 ask, starting from --at.
bool scene_view_create(const scene_options *options, double usual_shift_m, vast_view **out, vast_error *error);
// The HUD's line for a view's shifts.
void scene_describe_shifts(FILE *lines, const vast_view *view, bool float32);
// The same, after lines for an exact position.
void scene_describe_place(FILE *lines, const vast_pos *pos, const vast_view *view, bool float32);

#endif
