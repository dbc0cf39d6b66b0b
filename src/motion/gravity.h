// Gravity, for callers that work in metres from one exact position.
#ifndef VASTI_GRAVITY_H
#define VASTI_GRAVITY_H

#include "motion/turn.h"

#include <vast/motion/gravity.h>

struct vast_gravity {
    vast_host host;
    size_t count;
    vast_gravity_field *fields; // With their defaults filled in, and unit axes.
};

// A moving point, `time` seconds after the instant at which the fields' spin rates hold.
typedef struct vasti_flier {
    vast_dvec3 offset, velocity;
    double time;
} vasti_flier;

// The gravity that NULL stands for, or else `gravity`.
const vast_gravity *vasti_gravity_or_default(const vast_gravity *gravity);
vast_gravity_pull vasti_gravity_at(const vast_gravity *gravity, const vast_pos *base, vast_dvec3 offset, double time);
// The field that alone acts there, at its full strength, or NULL.
const vast_gravity_field *vasti_gravity_sole(const vast_gravity *gravity, const vast_pos *base, vast_dvec3 offset);
bool vasti_field_is_endless(const vast_gravity_field *field);
vasti_flier vasti_fly(const vast_gravity *gravity, const vast_pos *base, vasti_flier from, double step_s);

#endif
