// Draws the road, the city, the sky and the motorcycle into an HDR target, through any lens.
#ifndef APP_SCENES_TUNNEL_TUNNEL_RENDERER_H
#define APP_SCENES_TUNNEL_TUNNEL_RENDERER_H

#include "render/hdr_target.h"
#include "scenes/tunnel/beams.h"

#include <vast/space.h>
#include <vast/track.h>

typedef struct tunnel_renderer tunnel_renderer;

// The track runs along −Z, with +Y up. Its segments are SEGMENT_M long and its presets are the road's patterns.
typedef struct tunnel_view {
    const vast_track *track;
    const vast_track_news *kept; // Of its last update.
    const vast_origin *origin;   // In the track's frame, not turned, and at one unit a metre.
    vast_pos pivot;              // The middle of the road beside the bike.
    vast_bend bend;              // Its own pivot is ignored.
    float bike_x, lean, slip;    // All to the right: metres, radians of roll, radians of yaw.
    float braking, enclosure;    // From 0 to 1.
    float heading;               // Radians that the road has turned to the right, which turns the sky.
    float frame_step_m;          // How far the bike goes from one frame to the next. It keeps marks from strobing.
} tunnel_view;

tunnel_renderer *tunnel_renderer_create(quality level, const beam_map *beams);
void tunnel_renderer_destroy(tunnel_renderer *r);
// Into the HDR target in use, whose alpha it leaves 1 on the bike and 0 elsewhere, as `camera_blur_apply` wants it.
void tunnel_renderer_draw(tunnel_renderer *r, const tunnel_view *view, const lens *l, draw_stats *stats);

#endif
