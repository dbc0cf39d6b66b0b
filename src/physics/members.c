// The bodies and walkers of a `vast_physics`, by their ids.
#include "physics/physics.h"

static vast_cell_key key_of(const void *native) {
    return vasti_number_key((uintptr_t)native);
}

vast_result vasti_member_find(const vast_physics *physics, vast_body_id id, vasti_member **out, vast_error *error) {
    if (!id.generation || id.slot >= physics->members.count ||
        physics->members.items[id.slot].id.generation != id.generation)
        return vasti_fail(error, VAST_ERR_STALE, "the body was removed, or was never added");
    *out = &physics->members.items[id.slot];
    return VAST_OK;
}

vasti_member *vasti_member_of(const vast_physics *physics, const void *native) {
    const vast_cell_key key = key_of(native);
    const size_t found = vasti_cell_map_get(&physics->by_native, &key);
    return found ? &physics->members.items[found - 1] : NULL;
}

static vast_result make_room(vast_physics *physics, size_t count, vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(&physics->host, physics->members, count, error));
    VASTI_TRY(VASTI_RESERVE(&physics->host, physics->reports, count, error));
    VASTI_TRY(VASTI_RESERVE(&physics->host, physics->near, count, error));
    while (physics->members.count < count)
        physics->members.items[physics->members.count++] = (vasti_member){0};
    return VAST_OK;
}

// The engine gets all but its place at once, so that an impulse which the user gives it there adds to that state.
static void tell_engine_early(const vast_physics *physics, vasti_member *member, vast_dvec3 velocity) {
    const vast_engine *engine = &physics->engine;
    vast_local state = member->now.state;
    vast_engine_body rounded = {0};
    state.velocity = member->island.generation
                         ? vasti_sub(velocity, vasti_member_world(physics, member)->origin.velocity)
                         : velocity;
    engine->write_body(engine->user, member->native, &state);
    engine->read_body(engine->user, member->native, &rounded);
    member->now.state.velocity = rounded.state.velocity;
}

static void note_teleport(vast_physics *physics, vasti_member *member, const vast_body *state) {
    member->now.state.rotation = vasti_quat_unit(state->rotation);
    member->now.state.spin = state->spin;
    if (member->native)
        tell_engine_early(physics, member, state->velocity);
    member->is_teleported = physics->has_teleports = true;
    member->teleported_after = physics->regroups;
}

vast_result vasti_member_add(vast_physics *physics, const vast_body *state, double radius_m, vasti_member **out,
                             vast_error *error) {
    const vast_island_body ball = {state->pos, state->velocity, .radius_m = radius_m};
    vast_body_id id;
    VASTI_TRY(vast_islands_add(physics->islands, &ball, &id, error));
    const vast_result result = make_room(physics, (size_t)id.slot + 1, error);
    if (result != VAST_OK) {
        vast_islands_remove(physics->islands, id);
        return result;
    }
    *out = &physics->members.items[id.slot];
    **out = (vasti_member){.id = id, .now.radius_m = radius_m};
    note_teleport(physics, *out, state);
    return VAST_OK;
}

vast_result vasti_member_adopt(vast_physics *physics, void *native, const vast_body *state, vasti_member **out,
                               vast_error *error) {
    if (vasti_member_of(physics, native))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the engine's body has been added already");
    vast_engine_body body = {0};
    const vast_engine *engine = &physics->engine;
    engine->read_body(engine->user, native, &body);
    VASTI_TRY(vasti_cell_map_reserve(&physics->by_native, &physics->host, physics->by_native.count + 1, error));
    VASTI_TRY(vasti_member_add(physics, state, body.radius_m, out, error));
    const vast_result result = engine->add_body ? engine->add_body(engine->user, native, error) : VAST_OK;
    if (result != VAST_OK) {
        vasti_member_drop(physics, *out);
        return result;
    }
    (*out)->native = native;
    (*out)->now.mass_kg = body.mass_kg;
    tell_engine_early(physics, *out, state->velocity);
    const vast_cell_key key = key_of(native);
    vasti_cell_map_put(&physics->by_native, &key, (size_t)(*out)->id.slot + 1);
    return VAST_OK;
}

void vasti_member_drop(vast_physics *physics, vasti_member *member) {
    const vast_engine *engine = &physics->engine;
    if (member->native) {
        void *world = member->island.generation ? vasti_member_world(physics, member)->native : NULL;
        engine->move_body(engine->user, member->native, world, NULL, &(vast_dvec3){0}, NULL);
        if (member->is_made)
            engine->destroy_body(engine->user, member->native);
        const vast_cell_key key = key_of(member->native);
        vasti_cell_map_remove(&physics->by_native, &key);
    }
    vast_islands_remove(physics->islands, member->id);
    *member = (vasti_member){0};
}

vast_result vasti_member_state(const vast_physics *physics, const vasti_member *member, vast_body *out,
                               vast_error *error) {
    if (!member->is_teleported)
        return vast_body_from_view(&member->now.state, &vasti_member_world(physics, member)->origin, out, error);
    vast_island_body ball;
    VASTI_TRY(vast_islands_get(physics->islands, member->id, &ball, NULL));
    *out =
        (vast_body){physics->desc.frame, ball.pos, member->now.state.rotation, ball.velocity, member->now.state.spin};
    return VAST_OK;
}

vast_result vasti_member_teleport(vast_physics *physics, vasti_member *member, const vast_body *state,
                                  vast_error *error) {
    const vast_island_body ball = {state->pos, state->velocity, .radius_m = member->now.radius_m};
    VASTI_TRY(vast_islands_set(physics->islands, member->id, &ball, error));
    member->flags = 0;
    note_teleport(physics, member, state);
    return VAST_OK;
}

vast_result vasti_member_write(vast_physics *physics, vasti_member *member, const vast_local *state,
                               vast_error *error) {
    // Its world's coordinates may then not be those of its island.
    if (physics->is_half_regrouped && physics->events_applied < physics->events.count) {
        vast_body exact;
        VASTI_TRY(vast_body_from_view(state, &vasti_member_world(physics, member)->origin, &exact, error));
        return vasti_member_teleport(physics, member, &exact, error);
    }
    const vast_island_report report = {member->id, state->pos, state->velocity, member->now.radius_m, member->flags};
    VASTI_TRY(vast_islands_report(physics->islands, physics->desc.time, &report, 1, error));
    member->now.state = *state;
    if (member->native)
        physics->engine.write_body(physics->engine.user, member->native, state);
    return VAST_OK;
}

void vasti_member_correct(const vast_physics *physics, vasti_member *member, vast_local state) {
    member->now.state = state;
    member->is_unreported = true;
    physics->engine.write_body(physics->engine.user, member->native, &state);
}

void vasti_member_wake(const vast_physics *physics, vasti_member *member) {
    if (member->native)
        physics->engine.wake_body(physics->engine.user, member->native);
    member->now.is_asleep = false;
}

vast_result vasti_members_near(vast_physics *physics, const vast_pos *pos, double reach_m, const vast_body_id **ids,
                               size_t *count, vast_error *error) {
    VASTI_TRY(
        vast_islands_near(physics->islands, pos, reach_m, physics->near.items, physics->near.capacity, count, error));
    *ids = physics->near.items;
    return VAST_OK;
}
