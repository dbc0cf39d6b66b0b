// What a walker's probe, a ray or another shape meets of a shape.
#ifndef VASTI_BULLET_QUERIES_H
#define VASTI_BULLET_QUERIES_H

#include "numbers.h"

class btConvexShape;

namespace vasti_bullet {

struct gap {
    btVector3 point, normal; // On the second shape, and out of it.
    btScalar distance_m;     // Negative if they overlap.
};

// False if two shapes are farther apart than the reach.
bool find_gap(const btConvexShape &a, const btTransform &pose_a, const btConvexShape &b, const btTransform &pose_b,
              btScalar reach_m, gap &out);

// As in `vast_engine`.
void probe_body(void *user, void *native, const vast_dvec3 *centre_m, vast_probe *probe) noexcept;
int cast_body(void *user, void *native, const vast_dvec3 *from_m, const vast_dvec3 *to_m, double radius_m,
              double *share, vast_dvec3 *normal) noexcept;

} // namespace vasti_bullet
#endif
