// What the tunnel simulates: a motorcycle on an endless straight road along −Z. It knows of no camera and no frame.
#ifndef APP_SCENES_TUNNEL_RIDE_H
#define APP_SCENES_TUNNEL_RIDE_H

#include "platform/controls.h"
#include "scenes/tunnel/road_pieces.h"
#include "scenes/tunnel/tunnel_renderer.h"

// What is drawn between two ticks. Sideways figures are to the right.
typedef struct ride_pose {
    double x, drift_m_s, speed_m_s, lean;
    double trailing_x; // Where the bike was a moment ago, for a camera to follow.
    double heading;    // How far the bend has turned the road in all.
    double throttle, braking, enclosure;
} ride_pose;

typedef struct ride {
    uint64_t seed;
    vast_pos start, pos; // On the middle of the road.
    ride_pose now, before;
    double steering, wanted_m_s;
    uint64_t ticks;
    uint32_t gates;
    vast_track *track;
    vast_track_news kept;
    vast_bend bend;
} ride;

// It sets off at cruising speed, and keeps the road to at least `view_m` ahead. Call `ride_stop` whatever this returns.
bool ride_start(ride *r, const vast_pos *start, uint64_t seed, double view_m, vast_error *error);
void ride_stop(ride *r);
// NULL `input` is the autopilot. Does not allocate.
bool ride_tick(ride *r, const controls *input, vast_error *error);
// From the tick before last, at an `alpha` of 0, to the last, at 1.
ride_pose ride_pose_between(const ride *r, double alpha);
// Fills all but the origin. `period_s` is the time from one frame to the next.
bool ride_view(const ride *r, double alpha, double period_s, tunnel_view *out, vast_error *error);
road_pattern ride_pattern(const ride *r);
// Relative to its start.
uint64_t ride_hash(const ride *r);

#endif
