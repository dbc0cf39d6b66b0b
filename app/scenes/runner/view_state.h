// What an engine keeps as floats from frame to frame, and the repair that each needs when the origin shifts.
#ifndef APP_SCENES_RUNNER_VIEW_STATE_H
#define APP_SCENES_RUNNER_VIEW_STATE_H

#include "scenes/runner/runner_renderer.h"
#include "scenes/runner/runner_state.h"

#include <vast/motion/follow.h>

typedef enum shift_repair {
    REPAIR_TRAILS,
    REPAIR_EXHAUST,
    REPAIR_CAMERA,
    REPAIR_HISTORY,
    REPAIR_BLUR,
    REPAIR_TEXTURES,
    REPAIR_SHADOWS,
    REPAIR_COUNT
} shift_repair;

enum { VIEW_STATE_BODIES = 1 + SORTIE_CRATES, VIEW_STATE_TRAIL_POINTS = 128, VIEW_STATE_PUFFS = 512 };

typedef struct view_pose {
    vec3s pos;
    versors rotation;
} view_pose;

typedef struct smoke_puff {
    vec3s birthplace, velocity;
    double born_s;
    bool spray; // Of water, and not of the exhaust.
} smoke_puff;

// All is in view space.
typedef struct view_state {
    bool off[REPAIR_COUNT];
    view_pose previous[VIEW_STATE_BODIES],
        current[VIEW_STATE_BODIES]; // The plane, then the crates, at the last two ticks.
    vast_dquat steady[2];           // What the camera is mounted on, likewise.
    size_t body_count;
    vec3s trails[VIEW_STATE_TRAIL_POINTS][2]; // Both are rings.
    smoke_puff puffs[VIEW_STATE_PUFFS];
    uint64_t trail_count, puff_count, luck;
    vast_follow camera;
    mat4s last_view_projection;
} view_state;

// Takes in the start, and then each tick.
void view_state_record(view_state *view, const runner_state *s, const vast_origin *origin);
// A subscriber to the view.
void view_state_repair_all(void *user, const vast_shift *shift);
view_pose view_state_pose_at(const view_state *view, size_t body, double alpha);
// Adds the plane, the crates, the trails and the puffs to the next drawing.
void view_state_show(const view_state *view, double alpha, double time_s, runner_renderer *picture);

#endif
