// An island's world.
#ifndef VASTI_BULLET_WORLD_H
#define VASTI_BULLET_WORLD_H

#include "contact_solver.h"
#include "dispatcher.h"
#include "shapes.h"

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>
#include <BulletDynamics/Dynamics/btDiscreteDynamicsWorld.h>

namespace vasti_bullet {

// What all the worlds of one physics share, since they step one at a time.
struct workspace {
    dispatch_rules rules;
    contact_solver solver;
    btDbvt::sStkNN tree_stack[btDbvt::DOUBLE_STACKSIZE];
};

// A base, so that these are made before Bullet's world and outlast it.
struct world_parts {
    btDbvtBroadphase broadphase;
    dispatcher contacts;

    explicit world_parts(workspace &shared);
};

class world final : world_parts, public btDiscreteDynamicsWorld {
  public:
    explicit world(workspace &shared);
    // Moves every body and collider, and keeps their contacts.
    void shift(const vast_dvec3 &offset_m);
    // Makes an empty one ready for another island.
    void reset();

    void add_collider(collider &added);
    void remove_collider(collider &removed);
    // Either world may be NULL.
    static void move_body(btRigidBody &body, world *from, world *to);

  private:
    void saveKinematicState(btScalar step_s) override;
    void integrateTransforms(btScalar step_s) override;
};

// Puts a body at a pose, with no trace of the last one, and tells its motion state.
void place(btRigidBody &body, const btTransform &pose);

inline bool is_still(const btRigidBody &body) {
    return body.getLinearVelocity().isZero() && body.getAngularVelocity().isZero();
}

} // namespace vasti_bullet
#endif
