// Walkers among the bodies.
#ifndef VASTI_WALKERS_H
#define VASTI_WALKERS_H

#include "physics/physics.h"

// Accepts a physics that never had one.
void vasti_walkers_destroy(vast_physics *physics);
// As the engine's `cast_body`, for a walker's capsule, with points in metres from its middle.
bool vasti_walker_cast(const vast_physics *physics, const vasti_member *walker, vast_dvec3 from_m, vast_dvec3 to_m,
                       double radius_m, double *share, vast_dvec3 *normal);

#endif
