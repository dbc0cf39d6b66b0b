// Directions, and the turns between them.
#ifndef VASTI_TURN_H
#define VASTI_TURN_H

#include "space/vector.h"

// A unit vector at right angles to the unit vector `a`, as near to `hint` as may be.
vast_dvec3 vasti_square_to(vast_dvec3 a, vast_dvec3 hint);
// The shortest turn between unit vectors, cut to `max_rad`. A half turn goes about `hint`.
vast_dquat vasti_turn_towards(vast_dvec3 from, vast_dvec3 to, vast_dvec3 hint, double max_rad);

#endif
