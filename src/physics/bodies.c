// Adding, removing, reading, teleporting and pushing rigid bodies.
#include "base/desc.h"
#include "physics/physics.h"
#include "space/motion.h"

// Products of these stay within a float's range.
#define LARGEST_SIZE_M 1e6
#define LARGEST_MASS_KG 1e20
#define LARGEST_RATE 1e9
#define LARGEST_FORCE 1e25

static vast_result read_state(const vast_physics *physics, const vast_body *theirs, vast_body *state,
                              vast_error *error) {
    VASTI_TRY(vasti_body_check(theirs, error));
    VASTI_TRY(
        vast_frames_transfer(physics->desc.frames, theirs, physics->desc.frame, physics->desc.time, state, error));
    if (!(vasti_length(state->velocity) < LARGEST_RATE && vasti_length(state->spin) < LARGEST_RATE))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a body's velocity and spin must be under 1e9");
    return VAST_OK;
}

static double thinnest(vast_dvec3 half) {
    return vasti_min(half.x, vasti_min(half.y, half.z));
}

static vast_result make_body(const vast_physics *physics, const vast_rigid_body *body, void **native,
                             vast_error *error) {
    const vast_dvec3 half = body->half_m;
    if (!(vasti_length(half) + body->radius_m < LARGEST_SIZE_M && thinnest(half) >= 0 && body->radius_m >= 0 &&
          thinnest(half) + body->radius_m > 0))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "a body needs a radius or three half sizes, which are not negative and under 1e6 m");
    if (!(body->mass_kg >= 0 && body->mass_kg < LARGEST_MASS_KG))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a body's mass must be from 0 to 1e20 kg; it is %g", body->mass_kg);
    const vast_engine_shape shape = {.kind = half.x == 0 && half.y == 0 ? VAST_SHAPE_CAPSULE : VAST_SHAPE_BOX,
                                     .half_m = half,
                                     .radius_m = body->radius_m,
                                     .scale = 1};
    return physics->engine.create_body(physics->engine.user, &shape, body->mass_kg, native, error);
}

vast_result vast_physics_add(vast_physics *physics, const vast_rigid_body *body, vast_body_id *out, vast_error *error) {
    vast_rigid_body own;
    vast_body state;
    VASTI_READ(vast_rigid_body, &own, body, error);
    VASTI_TRY(read_state(physics, &own.state, &state, error));
    void *native = own.native;
    if (!own.native)
        VASTI_TRY(make_body(physics, &own, &native, error));
    vasti_member *member;
    const vast_result result = vasti_member_adopt(physics, native, &state, &member, error);
    if (result != VAST_OK) {
        if (!own.native)
            physics->engine.destroy_body(physics->engine.user, native);
        return result;
    }
    member->is_made = !own.native;
    member->core_m = own.native ? 0 : thinnest(own.half_m) + own.radius_m;
    *out = member->id;
    return VAST_OK;
}

// An engine wakes a sleeper for a body that comes, and not for one that goes.
static void wake_before_it_goes(vast_physics *physics, vasti_member *member) {
    if (member->is_teleported)
        vasti_member_wake(physics, member);
    else
        vasti_member_wake_pile(physics, member);
}

vast_result vast_physics_remove(vast_physics *physics, vast_body_id body) {
    vasti_member *member;
    VASTI_TRY(vasti_member_find(physics, body, &member, NULL));
    wake_before_it_goes(physics, member);
    vasti_member_drop(physics, member);
    return VAST_OK;
}

vast_result vast_physics_get(const vast_physics *physics, vast_body_id body, vast_body *out, vast_error *error) {
    vasti_member *member;
    VASTI_TRY(vasti_member_find(physics, body, &member, error));
    if (!member->native)
        return vasti_member_state(physics, member, out, error);
    // The user may have changed it through the engine.
    vast_engine_body now = {0};
    physics->engine.read_body(physics->engine.user, member->native, &now);
    if (!member->is_teleported)
        return vast_body_from_view(&now.state, &vasti_member_world(physics, member)->origin, out, error);
    VASTI_TRY(vasti_member_state(physics, member, out, error));
    out->velocity = vasti_add(out->velocity, vasti_sub(now.state.velocity, member->now.state.velocity));
    out->spin = now.state.spin;
    return VAST_OK;
}

static vast_result find_rigid(const vast_physics *physics, vast_body_id body, vasti_member **out, vast_error *error) {
    VASTI_TRY(vasti_member_find(physics, body, out, error));
    if (!(*out)->native)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "that is a walker: change its own position or velocity instead");
    return VAST_OK;
}

vast_result vast_physics_set(vast_physics *physics, vast_body_id body, const vast_body *state, vast_error *error) {
    vasti_member *member;
    vast_body own;
    VASTI_TRY(find_rigid(physics, body, &member, error));
    VASTI_TRY(read_state(physics, state, &own, error));
    wake_before_it_goes(physics, member);
    return vasti_member_teleport(physics, member, &own, error);
}

vast_result vast_physics_push(vast_physics *physics, vast_body_id body, const vast_dvec3 *force_n,
                              const vast_dvec3 *torque_n_m, vast_error *error) {
    vasti_member *member;
    VASTI_TRY(find_rigid(physics, body, &member, error));
    const vast_dvec3 force = force_n ? vasti_add(member->force_n, *force_n) : member->force_n,
                     torque = torque_n_m ? vasti_add(member->torque_n_m, *torque_n_m) : member->torque_n_m;
    if (!(vasti_length(force) < LARGEST_FORCE && vasti_length(torque) < LARGEST_FORCE))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a force or a torque is NaN, or past 1e25");
    member->force_n = force;
    member->torque_n_m = torque;
    vasti_member_wake(physics, member);
    return VAST_OK;
}

void *vast_physics_native(const vast_physics *physics, vast_body_id body) {
    vasti_member *member;
    return vasti_member_find(physics, body, &member, NULL) == VAST_OK ? member->native : NULL;
}
