// Bullet's own ray, for tests in C.
#ifndef TESTS_PHYSICS_BULLET_RAY_H
#define TESTS_PHYSICS_BULLET_RAY_H

#include <stdbool.h>
#include <vast/bullet.h>

#ifdef __cplusplus
extern "C" {
#endif

// Casts at the colliders, and no body, of a world from `vast_bullet_world`, in its coordinates. If it meets one, gives
// the share of the way, and the collider where that is not NULL.
bool bullet_ray(btDiscreteDynamicsWorld *world, const vast_dvec3 *from_m, const vast_dvec3 *to_m, double *share,
                const void **collider);

#ifdef __cplusplus
}
#endif
#endif
