// An island's world.
#ifndef VASTI_BULLET_WORLD_H
#define VASTI_BULLET_WORLD_H

#include "broadphase.h"
#include "contact_solver.h"
#include "dispatcher.h"
#include "shapes.h"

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
    pair_cache pairs;
    broadphase boxes;
    dispatcher contacts;

    explicit world_parts(workspace &shared) : boxes(pairs, shared.tree_stack), contacts(shared.rules, boxes) {}
};

class world final : world_parts, public btDiscreteDynamicsWorld {
  public:
    explicit world(workspace &shared);
    // Moves every body and collider, and keeps their contacts.
    void shift(const vast_dvec3 &offset_m);

    void add_collider(collider &added);
    // A body or a collider.
    void remove(btRigidBody &removed);
    // Either world may be NULL.
    static void move_body(btRigidBody &body, world *from, world *to);

  private:
    // In Bullet's list of bodies, by their ids in the broadphase. One whose proxy is made anew gets the same id back.
    btAlignedObjectArray<int> places;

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
