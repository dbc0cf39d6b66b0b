#include "world.h"

namespace vasti_bullet {
namespace {

// Rounding keeps the order of numbers, so each box still holds those below it.
void shift_tree(btDbvtNode *node, const vast_dvec3 &offset_m) {
    for (; node; node = node->isleaf() ? nullptr : node->childs[1]) {
        node->volume = btDbvtVolume::FromMM(moved(node->volume.Mins(), offset_m), moved(node->volume.Maxs(), offset_m));
        if (node->isinternal())
            shift_tree(node->childs[0], offset_m);
    }
}

} // namespace

void place(btRigidBody &body, const btTransform &pose) {
    body.setCenterOfMassTransform(pose);
    body.setInterpolationWorldTransform(pose);
    if (btMotionState *motion = body.getMotionState())
        motion->setWorldTransform(pose);
}

world_parts::world_parts(workspace &shared) : contacts(shared.rules, broadphase) {
    for (btDbvt &tree : broadphase.m_sets)
        tree.m_stkStack.initializeFromBuffer(shared.tree_stack, btDbvt::DOUBLE_STACKSIZE, btDbvt::DOUBLE_STACKSIZE);
}

world::world(workspace &shared)
    : world_parts(shared), btDiscreteDynamicsWorld(&contacts, &broadphase, &shared.solver, &shared.rules) {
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
        btBroadphaseProxy &proxy = *object->getBroadphaseHandle();
        proxy.m_aabbMin = moved(proxy.m_aabbMin, offset_m);
        proxy.m_aabbMax = moved(proxy.m_aabbMax, offset_m);
    }
    // Boxes that were moved one by one would meet those not yet moved, and wake sleepers that nothing touches.
    for (btDbvt &tree : broadphase.m_sets)
        shift_tree(tree.m_root, offset_m);
    contacts.shift(narrow(offset_m));
}

void world::reset() {
    broadphase.m_gid = 0;
}

// An object that sleeps would otherwise never have its box widened for contacts.
void world::add_collider(collider &added) {
    addCollisionObject(&added, btBroadphaseProxy::StaticFilter, ~btBroadphaseProxy::StaticFilter);
    updateSingleAabb(&added);
}

void world::remove_collider(collider &removed) {
    releasePredictiveContacts();
    btCollisionWorld::removeCollisionObject(&removed); // NOLINT(bugprone-parent-virtual-call): it is in no other list.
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
        from->releasePredictiveContacts();
        from->removeRigidBody(&body);
    }
    if (!to)
        return;
    to->addRigidBody(&body, group, mask);
    if (from)
        body.setGravity(gravity);
    // Bullet leaves these out of its list, but here they too may move.
    if (body.isStaticObject())
        to->m_nonStaticRigidBodies.push_back(&body);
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
