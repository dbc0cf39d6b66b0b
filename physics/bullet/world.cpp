// Shifts a world, moves bodies between worlds, and steps those that have no mass.
#include "world.h"

namespace vasti_bullet {

void place(btRigidBody &body, const btTransform &pose) {
    body.setCenterOfMassTransform(pose);
    body.setInterpolationWorldTransform(pose);
    if (btMotionState *motion = body.getMotionState())
        motion->setWorldTransform(pose);
}

world::world(workspace &shared)
    : world_parts(shared), btDiscreteDynamicsWorld(&contacts, &boxes, &shared.solver, &shared.rules) {
    m_gravity.setZero();
    m_forceUpdateAllAabbs = false;
    // With one direction, a crate creeps down a slope.
    m_solverInfo.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
    // Otherwise a body that lands is thrown back out of the ground.
    m_solverInfo.m_splitImpulsePenetrationThreshold = 0;
    // With less, a stack sinks a little on every step, and sways as it is pushed back out.
    m_solverInfo.m_warmstartingFactor = 1;
}

void world::shift(const vast_dvec3 &offset_m) {
    for (int i = 0; i < m_collisionObjects.size(); i++) {
        btCollisionObject *object = m_collisionObjects[i];
        if (collider::upcast(object))
            static_cast<collider *>(object)->shift(offset_m);
        else if (btRigidBody *body = btRigidBody::upcast(object))
            place(*body,
                  btTransform(body->getWorldTransform().getBasis(), moved(body->getCenterOfMassPosition(), offset_m)));
    }
    boxes.shift(offset_m);
    contacts.shift(narrow(offset_m));
}

// An object that sleeps would otherwise never have its box widened for contacts.
void world::add_collider(collider &added) {
    addCollisionObject(&added, btBroadphaseProxy::StaticFilter, ~btBroadphaseProxy::StaticFilter);
    updateSingleAabb(&added);
}

void world::remove(btRigidBody &removed) {
    releasePredictiveContacts();
    // Bullet's removeRigidBody would search its list of bodies.
    if (!collider::upcast(&removed)) {
        int place = places[removed.getBroadphaseHandle()->getUid()];
        btRigidBody *last = m_nonStaticRigidBodies[m_nonStaticRigidBodies.size() - 1];
        places[last->getBroadphaseHandle()->getUid()] = place;
        m_nonStaticRigidBodies[place] = last;
        m_nonStaticRigidBodies.pop_back();
    }
    btCollisionWorld::removeCollisionObject(&removed); // NOLINT(bugprone-parent-virtual-call)
}

void world::move_body(btRigidBody &body, world *from, world *to) {
    bool has_mass = !body.isStaticOrKinematicObject();
    int group = has_mass ? btBroadphaseProxy::DefaultFilter : btBroadphaseProxy::StaticFilter;
    int mask = has_mass ? btBroadphaseProxy::AllFilter : ~btBroadphaseProxy::StaticFilter;
    // Bullet forgets the filter when a body leaves a world, and its own gravity when it joins one.
    const btVector3 gravity = body.getGravity();
    if (from) {
        group = body.getBroadphaseHandle()->m_collisionFilterGroup;
        mask = body.getBroadphaseHandle()->m_collisionFilterMask;
        from->remove(body);
    }
    if (!to)
        return;
    to->addRigidBody(&body, group, mask);
    if (from)
        body.setGravity(gravity);
    // Bullet leaves these out of its list, but here they too may move.
    if (body.isStaticObject())
        to->m_nonStaticRigidBodies.push_back(&body);
    int id = body.getBroadphaseHandle()->getUid();
    while (to->places.size() <= id)
        to->places.expand();
    to->places[id] = to->m_nonStaticRigidBodies.size() - 1;
    to->updateSingleAabb(&body);
}

// Bullet would take a kinematic body's velocity from its poses, and here it is the other way round. The solver heeds
// the velocity of a body with no mass only while it is kinematic.
void world::saveKinematicState(btScalar) {
    for (int i = 0; i < m_nonStaticRigidBodies.size(); i++) {
        btRigidBody &body = *m_nonStaticRigidBodies[i];
        if (!body.isStaticOrKinematicObject())
            continue;
        int flags = body.getCollisionFlags() | btCollisionObject::CF_KINEMATIC_OBJECT;
        if (body.isStaticObject() && is_still(body))
            flags &= ~btCollisionObject::CF_KINEMATIC_OBJECT;
        body.setCollisionFlags(flags);
        body.setActivationState(is_still(body) ? ISLAND_SLEEPING : ACTIVE_TAG);
        body.setDeactivationTime(0);
    }
}

void world::integrateTransforms(btScalar step_s) {
    btDiscreteDynamicsWorld::integrateTransforms(step_s);
    for (int i = 0; i < m_nonStaticRigidBodies.size(); i++) {
        btRigidBody &body = *m_nonStaticRigidBodies[i];
        if (!body.isKinematicObject() || !body.isActive())
            continue;
        btTransform pose;
        body.predictIntegratedTransform(step_s, pose);
        place(body, pose);
        updateSingleAabb(&body);
    }
}

} // namespace vasti_bullet
