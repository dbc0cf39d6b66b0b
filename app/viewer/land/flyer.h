// A free camera with an exact position. Up is +Y.
#ifndef APP_FLYER_H
#define APP_FLYER_H

#include "base/error.h"
#include "platform/controls.h"

#include <cglm/struct.h>
#include <vast/space.h>

typedef struct flyer_pose {
    vast_pos pos;
    double yaw, pitch;
} flyer_pose;

typedef struct flyer {
    flyer_pose now, before;
    vast_dvec3 velocity;
    double speed_m_s, distance_m;
} flyer;

// One tick of turning by hand.
void flyer_look(flyer_pose *pose, const controls *input);
versors flyer_rotation(double yaw, double pitch);
// One tick of flying by hand. `headroom_m` is how far it may descend; if that is negative it is lifted.
bool flyer_steer(flyer *f, const controls *input, double headroom_m, vast_error *error);
// One tick of being carried to a pose.
void flyer_carry(flyer *f, const flyer_pose *to);
bool flyer_between(const flyer *f, double alpha, vast_pos *pos, versors *rotation, vast_error *error);
// Of its pose relative to `zero`, and its velocity.
uint64_t flyer_hash(const flyer *f, const vast_pos *zero);

#endif
