// The forces of a walker on a rigid body, for `vast_physics_walk` and for ODE's bubbles. All are in the walker's frame.
#ifndef VASTI_WALKER_PUSH_H
#define VASTI_WALKER_PUSH_H

#include "space/vector.h"

#include <vast/motion/walker.h>

// The force, up to `strength_n`, that brings a body to the speed at which the walker meant to go into it.
static inline vast_dvec3 vasti_walker_push(const vast_bump *bump, vast_dvec3 body_velocity, double body_mass_kg,
                                           double strength_n, double step_s) {
    double lacking = bump->speed_m_s - vasti_dot(body_velocity, bump->direction);
    return vasti_scale(bump->direction, vasti_clamp(body_mass_kg * lacking / step_s, 0, strength_n));
}

// What a walker who stands on a body presses it with. It acts at the walker's feet.
static inline vast_dvec3 vasti_walker_weight(const vast_walker *walker, const vast_gravity *gravity, double mass_kg) {
    return vasti_scale(vast_gravity_at(gravity, &walker->pos).acceleration, mass_kg);
}

#endif
