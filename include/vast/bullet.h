/// libvast_bullet: `vast_physics` on Bullet, with one of Bullet's worlds for each island. See docs/bullet.md.
///
/// A native body is a `btRigidBody *`, and a collider a `btCollisionObject *`. This header needs none of Bullet's, so a
/// program in C can use it.
#ifndef VAST_BULLET_H
#define VAST_BULLET_H

#include <vast/physics.h>

#ifdef __cplusplus
class btActionInterface;
class btDiscreteDynamicsWorld;
class btTypedConstraint;
extern "C" {
#else
typedef struct btActionInterface btActionInterface;
typedef struct btDiscreteDynamicsWorld btDiscreteDynamicsWorld;
typedef struct btTypedConstraint btTypedConstraint;
#endif

typedef struct vast_bullet_desc {
    uint64_t struct_size;
    void *user;
    /// Sees each world once, when it is made, to give it solver settings, a tick callback or a debug drawer. A world
    /// serves one island after another.
    void (*prepare_world)(void *user, btDiscreteDynamicsWorld *world);
} vast_bullet_desc;

/// `bullet` may be NULL. Destroy the result with `vast_physics_destroy`. Threads: reads the land. Bullet counts its
/// work in globals, so use it from one thread at a time.
VAST_API vast_result vast_bullet_physics_create(const vast_physics_desc *desc, const vast_bullet_desc *bullet,
                                                vast_physics **out, vast_error *error);
/// The world that a body is in now, for your own rays and contacts, or NULL if it is in none. Any step or regroup may
/// change it. Add nothing to it yourself. Threads: reads `physics`.
VAST_API btDiscreteDynamicsWorld *vast_bullet_world(const vast_physics *physics, vast_body_id body);

/// Adds a joint between two of its bodies, which then share an island, or from one to the world. They do not collide
/// with each other unless `collide` is nonzero. The joint stays yours to destroy, once it or a body of it is removed.
/// Threads: changes `physics`.
VAST_API vast_result vast_bullet_add_joint(vast_physics *physics, btTypedConstraint *joint, uint32_t collide,
                                           vast_error *error);
/// Wakes its bodies. VAST_ERR_NOT_FOUND if it has no such joint. Threads: changes `physics`.
VAST_API vast_result vast_bullet_remove_joint(vast_physics *physics, btTypedConstraint *joint);

/// Gives a body an action, such as a `btRaycastVehicle`, which follows it from world to world. NULL takes it away. The
/// action stays yours to destroy, once it is replaced or the body is removed. Threads: changes `physics`.
VAST_API vast_result vast_bullet_set_action(vast_physics *physics, vast_body_id body, btActionInterface *action,
                                            vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
