// One link of the frame tree: where a frame is in its parent, and bodies carried across that link.
#ifndef VASTI_MOTION_H
#define VASTI_MOTION_H

#include <stdbool.h>
#include <vast/space.h>

// A motion that owns its orbit.
typedef struct vasti_motion {
    vast_frame_motion given; // Its `orbit` is NULL.
    vast_orbit orbit;        // With no mass if there is none.
    vast_dquat axes; // With an orbit: the fixed axes that it, the rotation and the spin are in, from the root's.
} vasti_motion;

// How a frame is turned in another, and its spin about that other's axes.
typedef struct vasti_attitude {
    vast_dquat rotation;
    vast_dvec3 spin;
} vasti_attitude;

static inline bool vasti_motion_orbits(const vasti_motion *kept) {
    return kept->orbit.gm > 0;
}

// Checks the caller's motion, and normalises its rotation and axis.
vast_result vasti_motion_read(vasti_motion *kept, const vast_frame_motion *theirs, vast_error *error);
vast_result vasti_body_check(const vast_body *body, vast_error *error);

// In the parent or, with an orbit, in `axes`.
vasti_attitude vasti_motion_attitude(const vasti_motion *kept, vast_fixed time);

// These return false if a position leaves the range. They leave `frame` to the caller.
// `parent` is the parent's attitude in the root at `time`. Only an orbit reads it.
bool vasti_motion_at(const vasti_motion *kept, const vasti_attitude *parent, vast_fixed time, vast_body *link);
bool vasti_body_to_parent(const vast_body *link, vast_body *body);
bool vasti_body_to_child(const vast_body *link, vast_body *body);

#endif
