// The camera behind the bike, which the player can turn round it.
#ifndef APP_SCENES_TUNNEL_CHASE_CAMERA_H
#define APP_SCENES_TUNNEL_CHASE_CAMERA_H

#include "scenes/tunnel/ride.h"

// All zero is straight behind.
typedef struct chase_camera {
    double yaw, pitch, zoom;     // As shown.
    double wanted[3];            // The same three, as asked for.
    double yaw_rate, pitch_rate; // Of keys and a stick, in radians a second.
} chase_camera;

typedef struct chase_shot {
    vast_dvec3 offset; // From the middle of the road beside the bike.
    vast_dquat rotation;
    double fov, focus_m;
} chase_shot;

void chase_camera_react(chase_camera *c, const controls *input);
void chase_camera_advance(chase_camera *c, double elapsed_s);
// `time_s` is the ride's, with which the camera slowly sways.
chase_shot chase_camera_aim(const chase_camera *c, const ride_pose *pose, double time_s, double aspect);

#endif
