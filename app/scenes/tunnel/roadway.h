// Draws the road, the city, the sky and the motorcycle into a film, through any lens.
#ifndef APP_ROADWAY_H
#define APP_ROADWAY_H

#include "render/lens.h"
#include "scenes/tunnel/beams.h"

#include <vast/space.h>
#include <vast/track.h>

typedef struct roadway roadway;

// The track runs along −Z, with +Y up. Its segments are SEGMENT_M long and its presets are the road's patterns.
typedef struct roadway_view {
    const vast_track *track;
    const vast_track_news *kept; // Of its last update.
    const vast_origin *origin;   // In the track's frame, not turned, and at one unit a metre.
    vast_pos pivot;              // The middle of the road beside the bike.
    vast_bend bend;              // Its own pivot is ignored.
    float bike_x, lean, slip;    // All to the right: metres, radians of roll, radians of yaw.
    float braking, enclosure;    // From 0 to 1.
    float heading;               // Radians that the road has turned to the right, which turns the sky.
    float frame_step_m;          // How far the bike goes from one frame to the next. It keeps marks from strobing.
} roadway_view;

// Call `roadway_destroy` whatever this returns.
bool roadway_create(quality level, const beam_map *beams, roadway **out, vast_error *error);
void roadway_destroy(roadway *r);
// Into the bound film, whose alpha it leaves 1 on the bike and 0 elsewhere, as `optics_apply` wants it.
void roadway_draw(roadway *r, const roadway_view *view, const lens *l, draw_stats *stats);

#endif
