// What an engine keeps as floats from frame to frame, and the repair that each needs when the origin shifts.
#ifndef APP_KEPT_H
#define APP_KEPT_H

#include "scenes/runner/picture.h"
#include "scenes/runner/sortie.h"

#include <vast/motion/follow.h>

typedef enum kept_repair {
    REPAIR_TRAILS,
    REPAIR_EXHAUST,
    REPAIR_CAMERA,
    REPAIR_HISTORY,
    REPAIR_BLUR,
    REPAIR_TEXTURES,
    REPAIR_SHADOWS,
    REPAIR_COUNT
} kept_repair;

enum { KEPT_BODIES = 1 + SORTIE_CRATES, KEPT_TRAIL_POINTS = 128, KEPT_PUFFS = 512 };

typedef struct kept_pose {
    vec3s pos;
    versors rotation;
} kept_pose;

typedef struct kept_puff {
    vec3s birthplace, velocity;
    double born_s;
    bool spray; // Of water, and not of the exhaust.
} kept_puff;

// All is in view space.
typedef struct kept {
    bool off[REPAIR_COUNT];
    kept_pose previous[KEPT_BODIES], current[KEPT_BODIES]; // The plane, then the crates, at the last two ticks.
    vast_dquat steady[2];                                  // What the camera is mounted on, likewise.
    size_t body_count;
    vec3s trails[KEPT_TRAIL_POINTS][2]; // Both are rings.
    kept_puff puffs[KEPT_PUFFS];
    uint64_t trail_count, puff_count, luck;
    vast_follow camera;
    mat4s last_view_projection;
} kept;

// Takes in the start, and then each tick.
void kept_record(kept *k, const sortie *s, const vast_origin *origin);
// A subscriber to the view.
void kept_repair_all(void *user, const vast_shift *shift);
kept_pose kept_pose_at(const kept *k, size_t body, double alpha);
// Adds the plane, the crates, the trails and the puffs to the next drawing.
void kept_show(const kept *k, double alpha, double time_s, runner_picture *picture);

#endif
