// The voyage's state, for its parts and for tests.
#ifndef APP_SCENES_VOYAGE_VOYAGE_H
#define APP_SCENES_VOYAGE_VOYAGE_H

#include "scenes/galaxy/render/cosmos_renderer.h"
#include "scenes/voyage/autopilot.h"
#include "scenes/voyage/drum_land.h"
#include "scenes/voyage/drum_renderer.h"
#include "scenes/voyage/walls.h"

#include <vast/motion.h>

typedef struct voyage {
    scene_options options;
    vast_frames *frames;
    cosmos cosmos;
    voyage_autopilot autopilot;
    drum_land inside;
    vast_gravity *gravity; // In the drum's frame.

    uint64_t ticks;
    realm realm;
    vast_body camera, before; // Both in the realm's frame: as of the last tick, and of the one before.
    bool by_hand, on_foot;
    vast_walker walker;
    double eye_height_m, pace; // The second multiplies the speed of flight.
    double distance_m;
    uint64_t handovers; // From one frame to another.

    // As of the last frame.
    vast_view *view;
    cosmos_camera seen_from;
    vast_body eye_in_drum;
    double elapsed_s, alpha;
    vast_pos land_loads_round;
    bool land_is_wanted, land_is_shown, land_was_whole;

    // For the picture.
    star_field *stars;
    sky_view sky;
    cosmos_renderer *renderer;
    drum_renderer *drum;
} voyage;

// In its frame's metres.
static inline vast_dvec3 place_of(const vast_body *body) {
    return vast_pos_to_metres(&body->pos);
}

// The camera as a frame sees it at the last tick.
bool voyage_camera_in(const voyage *v, realm where, vast_body *out, vast_error *error);
// Whether the next tick by hand is on foot.
bool voyage_will_walk(const voyage *v, const controls *input);
// One tick by hand, which leaves `camera` in any frame. The cosmos has been stepped already.
bool voyage_steer(voyage *v, const controls *input, vast_error *error);
touch_scheme voyage_touch(const void *self);
bool voyage_draw(void *self, hdr_target *hdr, draw_stats *stats, vast_error *error);

#endif
