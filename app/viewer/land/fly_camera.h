// A free camera with an exact position. Up is +Y.
#ifndef APP_VIEWER_LAND_FLY_CAMERA_H
#define APP_VIEWER_LAND_FLY_CAMERA_H

#include "base/error.h"
#include "platform/controls.h"

#include <cglm/struct.h>
#include <vast/space.h>

typedef struct fly_pose {
    vast_pos pos;
    double yaw, pitch;
} fly_pose;

typedef struct fly_camera {
    fly_pose now, before;
    vast_dvec3 velocity;
    double speed_m_s, distance_m;
} fly_camera;

// One tick of turning by hand.
void fly_camera_look(fly_pose *pose, const controls *input);
versors fly_camera_rotation(double yaw, double pitch);
// One tick of flying by hand. `headroom_m` is how far it may descend; if that is negative it is lifted.
bool fly_camera_steer(fly_camera *c, const controls *input, double headroom_m, vast_error *error);
// One tick of being carried to a pose.
void fly_camera_carry(fly_camera *c, const fly_pose *to);
bool fly_camera_between(const fly_camera *c, double alpha, vast_pos *pos, versors *rotation, vast_error *error);
// Of its pose relative to `zero`, and its velocity.
uint64_t fly_camera_hash(const fly_camera *c, const vast_pos *zero);

#endif
