// What `play`, `shot` and `sim` run. A scene ticks at a fixed rate, and frames look at it between two ticks.
#ifndef APP_SCENE_H
#define APP_SCENE_H

#include "platform/controls.h"
#include "render/canvas.h"

#include <jansson.h>
#include <stdio.h>
#include <vast/space.h>

enum { TICKS_A_SECOND = 120 };

typedef struct scene_options {
    const char *target;
    vast_pos at;
    double shift_at_m; // NaN: the scene's own.
    bool float32;
    uint64_t seed;
    unsigned threads;
    quality quality; // Never automatic.
    bool picture;    // Whether there is an OpenGL context, and `draw` may be called.
} scene_options;

// What a frame does about cells that have not loaded: asks for them, waits for them, or neither.
typedef enum frame_loading { FRAME_LIVE, FRAME_WAIT, FRAME_SKIP } frame_loading;

typedef struct frame {
    double alpha;     // From the tick before last, at 0, to the last, at 1.
    double elapsed_s; // Since the frame before.
    frame_loading loading;
} frame;

typedef struct scene_report {
    uint64_t state_hash; // Of all that is simulated, relative to the scene.
    uint64_t shifts;
    double distance_m;
    uint64_t failed_cells;
} scene_report;

// Every `self` is what `create` made. `destroy` is called whatever that returned.
typedef struct scene_kind {
    const char *name, *keys;
    bool (*create)(const scene_options *options, void **self, vast_error *error);
    void (*destroy)(void *self);
    // NULL `input` is the autopilot.
    bool (*tick)(void *self, const controls *input, vast_error *error);
    // Places the camera, floats the origin and streams. It never changes what is simulated.
    bool (*frame)(void *self, const frame *now, vast_error *error);
    bool (*draw)(void *self, const canvas *target, draw_stats *stats, vast_error *error);
    // Writes the scene's lines of the HUD.
    void (*describe)(const void *self, FILE *hud);
    // `more` takes any further keys for --json.
    scene_report (*report)(const void *self, json_t *more);
} scene_kind;

// The built-in scenes, ending in NULL. scenes/*/NAME_scene.c defines NAME_scene, and the build lists it.
extern const scene_kind *const scene_kinds[];
// For a world folder or a pack.
extern const scene_kind world_scene;

// A view that follows as --shift-at and --float32 ask, starting from --at.
bool scene_view_create(const scene_options *options, double usual_shift_m, vast_view **out, vast_error *error);
// The HUD's lines for an exact position, and for the view's shifts.
void scene_describe_place(FILE *hud, const vast_pos *pos, const vast_view *view, bool float32);

#endif
