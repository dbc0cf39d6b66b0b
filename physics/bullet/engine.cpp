// Fills in `vast_engine`. Its calls are noexcept, so that no exception unwinds through C.
#include "engine.h"
#include "queries.h"

#include <cmath>

// NOLINTBEGIN(bugprone-unhandled-exception-at-new): Bullet's own `new` does not throw.
namespace vasti_bullet {
namespace {

engine &self(void *user) {
    return *static_cast<engine *>(user);
}
world &as_world(void *native) {
    return *static_cast<world *>(native);
}
btRigidBody &as_body(void *native) {
    return *static_cast<btRigidBody *>(native);
}

void destroy(void *user) noexcept {
    engine *owner = &self(user);
    for (int i = 0; i < owner->spare_worlds.size(); i++)
        delete owner->spare_worlds[i];
    delete owner;
}

vast_result create_world(void *user, void **out, vast_error *error) noexcept {
    engine &owner = self(user);
    if (int count = owner.spare_worlds.size()) {
        *out = owner.spare_worlds[count - 1];
        owner.spare_worlds.pop_back();
        return VAST_OK;
    }
    auto *made = new world(owner.shared);
    try {
        if (owner.desc.prepare_world)
            owner.desc.prepare_world(owner.desc.user, made);
    } catch (...) {
        delete made;
        return vasti_fail(error, VAST_ERR_ARGUMENT, "prepare_world threw an exception");
    }
    *out = made;
    return VAST_OK;
}

void destroy_world(void *user, void *native) noexcept {
    self(user).spare_worlds.push_back(&as_world(native));
}

void shift_world(void *user, void *native, const vast_dvec3 *offset_m) noexcept {
    as_world(native).shift(*offset_m);
    shift_joints(self(user), as_world(native), *offset_m);
}

vast_result step(void *user, void *const *worlds, size_t count, double step_s, vast_error *error) noexcept {
    try {
        // With no substeps, Bullet takes just this step, and interpolates nothing.
        for (size_t i = 0; i < count; i++)
            as_world(worlds[i]).stepSimulation(btScalar(step_s), 0);
    } catch (...) {
        return vasti_fail(error, VAST_ERR_ARGUMENT, "an action or a callback threw an exception during Bullet's step");
    }
    // Forces would pile up on the sleepers of a world that takes no step.
    const auto &members = self(user).members;
    for (int i = 0; i < members.size(); i++)
        as_body(const_cast<void *>(members.getKeyAtIndex(i).getPointer())).clearForces();
    return VAST_OK;
}

vast_result create_body(void *, const vast_engine_shape *shape, double mass_kg, void **out, vast_error *) noexcept {
    *out = make_body(*shape, mass_kg);
    return VAST_OK;
}

void destroy_body(void *, void *native) noexcept {
    delete &as_body(native);
}

vast_result add_body(void *user, void *native, vast_error *error) noexcept {
    const btRigidBody &body = as_body(native);
    if (body.isInWorld())
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the btRigidBody is in a world already");
    if (!body.getCollisionShape())
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the btRigidBody has no shape");
    self(user).members.insert(native, new member);
    return VAST_OK;
}

void change_action(member &body, btActionInterface *action, world *home) {
    if (body.action && body.home)
        body.home->removeAction(body.action);
    if (action && home)
        home->addAction(action);
    body.action = action;
}

vast_result move_body(void *user, void *native, void *, void *to, const vast_dvec3 *offset_m, vast_error *) noexcept {
    engine &owner = self(user);
    member &kept = *owner.find(native);
    auto *home = static_cast<world *>(to);
    take_out_joints(kept);
    world::move_body(as_body(native), kept.home, home);
    change_action(kept, kept.action, home);
    kept.home = home;
    if (home) {
        put_in_joints(kept, *offset_m);
    } else {
        drop_joints(owner, kept);
        owner.members.remove(native);
        delete &kept;
    }
    return VAST_OK;
}

void read_body(void *, void *native, vast_engine_body *out) noexcept {
    const btRigidBody &body = as_body(native);
    out->state = {widen(body.getCenterOfMassPosition()), widen(body.getOrientation()), widen(body.getLinearVelocity()),
                  widen(body.getAngularVelocity())};
    out->force_n = widen(body.getTotalForce());
    out->radius_m = body.getCollisionShape() ? reach_of(*body.getCollisionShape()) : 0;
    bool has_mass = !body.isStaticOrKinematicObject() && body.getInvMass() > 0;
    out->mass_kg = has_mass ? 1 / double(body.getInvMass()) : 0;
    out->is_asleep = has_mass ? !body.isActive() : is_still(body);
    out->is_weightless = (body.getFlags() & BT_DISABLE_WORLD_GRAVITY) != 0;
}

void write_body(void *user, void *native, const vast_local *state) noexcept {
    btRigidBody &body = as_body(native);
    body.setLinearVelocity(narrow(state->velocity));
    body.setAngularVelocity(narrow(state->spin));
    place(body, btTransform(narrow(state->rotation), narrow(state->pos)));
    if (!std::isfinite(body.getTotalForce().dot({1, 1, 1}) + body.getTotalTorque().dot({1, 1, 1})))
        body.clearForces();
    const member *kept = self(user).find(native);
    if (kept && kept->home)
        kept->home->updateSingleAabb(&body);
}

void wake_body(void *, void *native) noexcept {
    as_body(native).activate();
}

void push_body(void *, void *native, const vast_dvec3 *force_n, const vast_dvec3 *torque_n_m) noexcept {
    as_body(native).applyCentralForce(narrow(*force_n));
    as_body(native).applyTorque(narrow(*torque_n_m));
}

vast_result create_collider(void *user, void *native, const vast_engine_shape *shape, const vast_dvec3 *pos_m,
                            const vast_dquat *rotation, void **out, vast_error *) noexcept {
    auto *made = new collider(*shape, *pos_m, *rotation, self(user).props);
    as_world(native).add_collider(*made);
    *out = made;
    return VAST_OK;
}

void destroy_collider(void *, void *native, void *made) noexcept {
    auto *object = static_cast<collider *>(made);
    as_world(native).remove(*object);
    delete object;
}

} // namespace

vast_result engine_of(const vast_physics *physics, engine **out, vast_error *error) {
    const vast_engine *calls = vast_physics_engine(physics);
    if (calls->destroy != destroy)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "this physics was not made by vast_bullet_physics_create");
    *out = &self(calls->user);
    return VAST_OK;
}

} // namespace vasti_bullet
// NOLINTEND(bugprone-unhandled-exception-at-new)

using namespace vasti_bullet;

vast_result vast_bullet_physics_create(const vast_physics_desc *desc, const vast_bullet_desc *bullet,
                                       vast_physics **out, vast_error *error) {
    vast_bullet_desc own;
    VASTI_READ(vast_bullet_desc, &own, bullet, error);
    auto *owner = new engine;
    owner->desc = own;

    vast_engine calls = {};
    calls.struct_size = sizeof calls;
    calls.user = owner;
    calls.destroy = destroy;
    calls.create_world = create_world;
    calls.destroy_world = destroy_world;
    calls.shift_world = shift_world;
    calls.step = step;
    calls.create_body = create_body;
    calls.destroy_body = destroy_body;
    calls.add_body = add_body;
    calls.move_body = move_body;
    calls.read_body = read_body;
    calls.write_body = write_body;
    calls.wake_body = wake_body;
    calls.push_body = push_body;
    calls.list_joints = list_joints;
    calls.create_collider = create_collider;
    calls.destroy_collider = destroy_collider;
    calls.probe_body = probe_body;
    calls.cast_body = cast_body;
    return vast_physics_create(desc, &calls, out, error);
}

btDiscreteDynamicsWorld *vast_bullet_world(const vast_physics *physics, vast_body_id body) {
    engine *owner;
    if (engine_of(physics, &owner, nullptr) != VAST_OK)
        return nullptr;
    const member *kept = owner->find(vast_physics_native(physics, body));
    return kept ? kept->home : nullptr;
}

vast_result vast_bullet_set_action(vast_physics *physics, vast_body_id body, btActionInterface *action,
                                   vast_error *error) {
    engine *owner;
    VASTI_TRY(engine_of(physics, &owner, error));
    member *kept = owner->find(vast_physics_native(physics, body));
    if (!kept)
        return vasti_fail(error, VAST_ERR_STALE, "the body was removed, or is a walker");
    change_action(*kept, action, kept->home);
    return VAST_OK;
}
