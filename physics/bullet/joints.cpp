// The user's joints, which follow their bodies from world to world.
#include "engine.h"

#include <BulletDynamics/ConstraintSolver/btConeTwistConstraint.h>
#include <BulletDynamics/ConstraintSolver/btGeneric6DofConstraint.h>
#include <BulletDynamics/ConstraintSolver/btGeneric6DofSpring2Constraint.h>
#include <BulletDynamics/ConstraintSolver/btHingeConstraint.h>
#include <BulletDynamics/ConstraintSolver/btPoint2PointConstraint.h>
#include <BulletDynamics/ConstraintSolver/btSliderConstraint.h>
#include <initializer_list>

namespace vasti_bullet {
namespace {

template <typename Kind> const btVector3 *frame_origin(const btTypedConstraint &constraint, bool of_a) {
    const auto &known = static_cast<const Kind &>(constraint);
    return &(of_a ? known.getFrameOffsetA() : known.getFrameOffsetB()).getOrigin();
}

// Where a joint holds one of its bodies, in that body's axes. NULL for a kind that does not say.
btVector3 *anchor_of(btTypedConstraint &constraint, bool of_a) {
    const btVector3 *anchor = nullptr;
    switch (constraint.getConstraintType()) {
    case POINT2POINT_CONSTRAINT_TYPE: {
        const auto &ball = static_cast<btPoint2PointConstraint &>(constraint);
        anchor = of_a ? &ball.getPivotInA() : &ball.getPivotInB();
        break;
    }
    case HINGE_CONSTRAINT_TYPE: {
        const auto &hinge = static_cast<btHingeConstraint &>(constraint);
        anchor = &(of_a ? hinge.getAFrame() : hinge.getBFrame()).getOrigin();
        break;
    }
    case CONETWIST_CONSTRAINT_TYPE:
        anchor = frame_origin<btConeTwistConstraint>(constraint, of_a);
        break;
    case SLIDER_CONSTRAINT_TYPE:
        anchor = frame_origin<btSliderConstraint>(constraint, of_a);
        break;
    case D6_CONSTRAINT_TYPE:
    case D6_SPRING_CONSTRAINT_TYPE:
        anchor = frame_origin<btGeneric6DofConstraint>(constraint, of_a);
        break;
    case D6_SPRING_2_CONSTRAINT_TYPE:
        anchor = frame_origin<btGeneric6DofSpring2Constraint>(constraint, of_a);
        break;
    default:
        break;
    }
    return const_cast<btVector3 *>(anchor);
}

// The body that stands for the world is one for the whole process, so the joint's hold on it moves instead.
void move_far_end(const joint &link, const vast_dvec3 &offset_m) {
    if (link.a && link.b)
        return;
    const btRigidBody &far = link.a ? link.constraint->getRigidBodyB() : link.constraint->getRigidBodyA();
    btVector3 &anchor = *anchor_of(*link.constraint, !link.a);
    const btMatrix3x3 &axes = far.getWorldTransform().getBasis();
    vast_dvec3 local =
        along(along(along({}, widen(axes[0]), offset_m.x), widen(axes[1]), offset_m.y), widen(axes[2]), offset_m.z);
    anchor = moved(anchor, local);
}

void put_in(joint &link) {
    world *home = (link.a ? link.a : link.b)->home;
    if (!home || (link.a && link.b && link.b->home != home))
        return;
    bool parts_them = !link.collides && link.a && link.b;
    home->addConstraint(link.constraint, parts_them);
    link.home = home;
    if (!parts_them)
        return;
    // Contacts that they have already would never be looked at again, and would go on pressing.
    btOverlappingPairCache &pairs = *home->getPairCache();
    if (btBroadphasePair *pair = pairs.findPair(link.constraint->getRigidBodyA().getBroadphaseHandle(),
                                                link.constraint->getRigidBodyB().getBroadphaseHandle()))
        pairs.cleanOverlappingPair(*pair, home->getDispatcher());
}

void take_out(joint &link) {
    if (link.home)
        link.home->removeConstraint(link.constraint);
    link.home = nullptr;
}

void wake_bodies(const joint &link) {
    link.constraint->getRigidBodyA().activate();
    link.constraint->getRigidBodyB().activate();
}

void drop(engine &owner, joint *link) {
    take_out(*link);
    wake_bodies(*link);
    for (member *end : {link->a, link->b})
        if (end)
            end->joints.remove(link);
    owner.joints.remove(link->constraint);
    delete link;
}

vast_result check_far_end(const joint &link, vast_error *error) {
    btTypedConstraint &constraint = *link.constraint;
    bool is_a = !link.a;
    const btRigidBody &far = is_a ? constraint.getRigidBodyA() : constraint.getRigidBodyB();
    if (!far.isStaticObject() || far.isKinematicObject())
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a joint's body %c can move, and was not added", is_a ? 'A' : 'B');
    if (!anchor_of(constraint, is_a))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "a joint of type %d cannot be to the world: join it to a body that has no mass",
                          int(constraint.getConstraintType()));
    if (!(is_a ? link.b : link.a)->home)
        return vasti_fail(
            error, VAST_ERR_ARGUMENT,
            "a joint to the world needs its body's coordinates: call vast_physics_regroup before making it");
    return VAST_OK;
}

} // namespace

void take_out_joints(member &body) {
    for (int i = 0; i < body.joints.size(); i++)
        take_out(*body.joints[i]);
}

void put_in_joints(member &body, const vast_dvec3 &offset_m) {
    for (int i = 0; i < body.joints.size(); i++) {
        move_far_end(*body.joints[i], offset_m);
        put_in(*body.joints[i]);
    }
}

void drop_joints(engine &owner, member &body) {
    while (body.joints.size())
        drop(owner, body.joints[0]);
}

void shift_joints(engine &owner, world &shifted, const vast_dvec3 &offset_m) {
    for (int i = 0; i < shifted.getNumConstraints(); i++)
        if (joint **link = owner.joints.find(shifted.getConstraint(i)))
            move_far_end(**link, offset_m);
}

size_t list_joints(void *user, vast_engine_joint *out, size_t capacity) noexcept {
    const auto &joints = static_cast<engine *>(user)->joints;
    size_t count = 0;
    for (int i = 0; i < joints.size(); i++) {
        const joint &link = **joints.getAtIndex(i);
        // One that has broken lets its bodies part.
        if (!link.constraint->isEnabled())
            continue;
        void *a = &link.constraint->getRigidBodyA(), *b = &link.constraint->getRigidBodyB();
        if (count < capacity)
            out[count] = {link.a ? a : b, link.a && link.b ? b : nullptr};
        count++;
    }
    return count;
}

} // namespace vasti_bullet

using namespace vasti_bullet;

vast_result vast_bullet_add_joint(vast_physics *physics, btTypedConstraint *constraint, uint32_t collide,
                                  vast_error *error) {
    engine *owner;
    VASTI_TRY(engine_of(physics, &owner, error));
    if (!constraint)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the joint is NULL");
    if (owner->joints.find(constraint))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the joint was added already");
    const joint wanted = {constraint, owner->find(&constraint->getRigidBodyA()),
                          owner->find(&constraint->getRigidBodyB()), nullptr, collide != 0};
    if (!wanted.a && !wanted.b)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "neither of a joint's bodies was added");
    if (wanted.a == wanted.b)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a joint has the same body at both ends");
    if (!wanted.a || !wanted.b)
        VASTI_TRY(check_far_end(wanted, error));

    auto *link = new joint(wanted);
    owner->joints.insert(constraint, link);
    for (member *end : {link->a, link->b})
        if (end)
            end->joints.push_back(link);
    put_in(*link);
    wake_bodies(*link);
    return VAST_OK;
}

vast_result vast_bullet_remove_joint(vast_physics *physics, btTypedConstraint *constraint) {
    engine *owner;
    VASTI_TRY(engine_of(physics, &owner, nullptr));
    joint **link = owner->joints.find(constraint);
    if (!link)
        return VAST_ERR_NOT_FOUND;
    drop(*owner, *link);
    return VAST_OK;
}
