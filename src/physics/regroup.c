// Keeps the engine's worlds as the islands say.
#include "physics/scenery.h"

// ---- From the engine to the islands

static bool is_equal(vast_dvec3 a, vast_dvec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

bool vasti_member_read(const vast_physics *physics, vasti_member *member) {
    vast_engine_body now = {0};
    physics->engine.read_body(physics->engine.user, member->native, &now);
    if (member->is_teleported) {
        now.state.pos = member->now.state.pos;
        now.state.rotation = member->now.state.rotation;
    }
    const vast_local *state = &now.state, *before = &member->now.state;
    if (!isfinite(vasti_dot(state->pos, state->pos) + vasti_dot(state->velocity, state->velocity) +
                  vasti_dot(state->spin, state->spin) + vasti_dot(now.force_n, now.force_n) + now.radius_m +
                  now.mass_kg) ||
        !vasti_quat_finite(state->rotation))
        return false;
    member->is_unreported |= !is_equal(state->pos, before->pos) || !is_equal(state->velocity, before->velocity) ||
                             now.radius_m != member->now.radius_m;
    member->now = now;
    return true;
}

static vast_result read_body(const vast_physics *physics, vasti_member *member, vast_error *error) {
    const vast_dvec3 before = member->now.state.velocity;
    if (!vasti_member_read(physics, member))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "the engine has a NaN or an infinity in the body of slot %u: set it or remove it",
                          member->id.slot);
    if (!member->is_teleported || is_equal(member->now.state.velocity, before))
        return VAST_OK;
    vast_island_body ball;
    VASTI_TRY(vast_islands_get(physics->islands, member->id, &ball, NULL));
    ball.velocity = vasti_add(ball.velocity, vasti_sub(member->now.state.velocity, before));
    return vast_islands_set(physics->islands, member->id, &ball, error);
}

static uint64_t flags_of(const vasti_member *member, vast_dvec3 velocity) {
    const bool is_fixed = member->native && member->now.mass_kg == 0 && vasti_is_zero(velocity);
    return (is_fixed ? VAST_BODY_FIXED : 0u) | (member->is_grounded ? VAST_BODY_GROUNDED : 0u);
}

static vast_result tell_flags(vast_physics *physics, vasti_member *member, vast_error *error) {
    if (!member->is_teleported) {
        const uint64_t flags = flags_of(member, vasti_member_velocity(physics, member));
        member->is_unreported |= flags != member->flags;
        member->flags = flags;
        return VAST_OK;
    }
    vast_island_body ball;
    VASTI_TRY(vast_islands_get(physics->islands, member->id, &ball, NULL));
    ball.flags = member->flags = flags_of(member, ball.velocity);
    ball.radius_m = member->now.radius_m;
    return vast_islands_set(physics->islands, member->id, &ball, error);
}

vast_result vasti_report(vast_physics *physics, vast_fixed time, vast_error *error) {
    size_t count = 0;
    for (const vasti_member *m = physics->members.items, *end = m + physics->members.count; m < end; m++)
        if (m->is_unreported && !m->is_teleported)
            physics->reports.items[count++] =
                (vast_island_report){m->id, m->now.state.pos, m->now.state.velocity, m->now.radius_m, m->flags};
    VASTI_TRY(vast_islands_report(physics->islands, time, physics->reports.items, count, error));
    for (size_t i = 0; i < count; i++)
        physics->members.items[physics->reports.items[i].body.slot].is_unreported = false;
    return VAST_OK;
}

static vast_result list_links(vast_physics *physics, vast_error *error) {
    const vast_engine *engine = &physics->engine;
    size_t count = engine->list_joints(engine->user, physics->joints.items, physics->joints.capacity);
    if (count > physics->joints.capacity) {
        VASTI_TRY(VASTI_RESERVE(&physics->host, physics->joints, count, error));
        count = engine->list_joints(engine->user, physics->joints.items, count);
    }
    VASTI_TRY(VASTI_RESERVE(&physics->host, physics->links, count, error));
    physics->links.count = 0;
    for (size_t i = 0; i < count; i++) {
        const vast_engine_joint *joint = &physics->joints.items[i];
        vasti_member *a = vasti_member_of(physics, joint->a), *b = vasti_member_of(physics, joint->b);
        if (!a && !b)
            continue;
        if (!a || (joint->b && !b))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "a joint holds a body that has not been added");
        physics->links.items[physics->links.count++] = (vast_island_link){a->id, b ? b->id : (vast_body_id){0}};
    }
    return VAST_OK;
}

// A sleeper may have hung from the joint.
static void wake_for_lost_joints(vast_physics *physics) {
    vasti_member *members = physics->members.items;
    for (size_t i = 0; i < physics->links.count; i++) {
        const vast_island_link *link = &physics->links.items[i];
        members[link->a.slot].joints_counted++;
        if (link->b.generation)
            members[link->b.slot].joints_counted++;
    }
    for (vasti_member *m = members, *end = m + physics->members.count; m < end; m++) {
        if (m->joints_counted < m->joint_count && m->now.mass_kg > 0)
            vasti_member_wake_pile(physics, m);
        m->joint_count = m->joints_counted;
        m->joints_counted = 0;
    }
}

// ---- From the islands to the engine

static vast_result create_world(vast_physics *physics, vast_island_id id, vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(&physics->host, physics->worlds, (size_t)id.slot + 1, error));
    VASTI_TRY(VASTI_RESERVE(&physics->host, physics->awake_worlds, (size_t)id.slot + 1, error));
    while (physics->worlds.count <= id.slot)
        physics->worlds.items[physics->worlds.count++] = (vasti_world){0};
    vasti_world world = {.id = id};
    VASTI_TRY(vast_islands_origin(physics->islands, id, &world.origin));
    VASTI_TRY(physics->engine.create_world(physics->engine.user, &world.native, error));
    physics->worlds.items[id.slot] = world;
    return VAST_OK;
}

// The shifts come together, so one pass over the members serves them all.
static void shift_worlds(vast_physics *physics) {
    const vast_engine *engine = &physics->engine;
    const vast_island_event *first = physics->events.items + physics->events_applied, *end = first;
    for (; end < physics->events.items + physics->events.count && end->kind == VAST_ISLAND_SHIFT; end++) {
        vasti_world *world = &physics->worlds.items[end->island.slot];
        world->shift = end;
        vast_islands_origin(physics->islands, world->id, &world->origin);
        if (!vasti_is_zero(end->offset_m))
            engine->shift_world(engine->user, world->native, &end->offset_m);
    }
    for (vasti_member *m = physics->members.items, *last = m + physics->members.count; m < last; m++) {
        const vast_island_event *shift = m->island.generation ? vasti_member_world(physics, m)->shift : NULL;
        if (!shift || m->is_teleported)
            continue;
        m->now.state.pos = vasti_add(m->now.state.pos, shift->offset_m);
        m->now.state.velocity = vasti_add(m->now.state.velocity, shift->offset_m_s);
        if (m->native && !vasti_is_zero(shift->offset_m_s)) {
            engine->write_body(engine->user, m->native, &m->now.state);
            vasti_member_wake(physics, m);
        }
    }
    for (const vast_island_event *shift = first; shift < end; shift++)
        physics->worlds.items[shift->island.slot].shift = NULL;
    physics->events_applied += (size_t)(end - first);
}

static vast_result move_member(vast_physics *physics, const vast_island_event *move, vast_error *error) {
    const vast_engine *engine = &physics->engine;
    vasti_member *member;
    if (vasti_member_find(physics, move->body, &member, NULL) != VAST_OK)
        return VAST_OK;
    const vast_local state = {move->pos_m, member->now.state.rotation, move->velocity_m_s, member->now.state.spin};
    if (member->native) {
        void *from = member->island.generation ? vasti_member_world(physics, member)->native : NULL;
        engine->write_body(engine->user, member->native, &state);
        const vast_result result =
            engine->move_body(engine->user, member->native, from, physics->worlds.items[move->island.slot].native,
                              &move->offset_m, error);
        if (result != VAST_OK) {
            engine->write_body(engine->user, member->native, &member->now.state);
            return result;
        }
        // A sleeper keeps still in its world, and this one no longer may.
        if (!vasti_is_zero(state.velocity) && member->now.is_asleep && !vasti_is_zero(move->offset_m_s))
            vasti_member_wake(physics, member);
    }
    member->now.state = state;
    member->island = move->island;
    member->is_teleported &= member->teleported_after == physics->regroups;
    return VAST_OK;
}

static vast_result apply_events(vast_physics *physics, vast_error *error) {
    while (physics->events_applied < physics->events.count) {
        const vast_island_event *event = &physics->events.items[physics->events_applied];
        if (event->kind == VAST_ISLAND_SHIFT) {
            shift_worlds(physics);
            continue;
        }
        if (event->kind == VAST_ISLAND_CREATE)
            VASTI_TRY(create_world(physics, event->island, error));
        else if (event->kind == VAST_ISLAND_MOVE)
            VASTI_TRY(move_member(physics, event, error));
        physics->events_applied++;
    }
    return VAST_OK;
}

static vast_result finish(vast_physics *physics, double step_s, vast_error *error) {
    VASTI_TRY(apply_events(physics, error));
    if (physics->scenery)
        VASTI_TRY(vasti_scenery_update(physics, step_s, error));
    // Only now are their colliders gone.
    for (size_t i = physics->events.count; i > 0 && physics->events.items[i - 1].kind == VAST_ISLAND_DESTROY; i--) {
        vasti_world *world = &physics->worlds.items[physics->events.items[i - 1].island.slot];
        physics->engine.destroy_world(physics->engine.user, world->native);
        *world = (vasti_world){0};
    }
    physics->is_half_regrouped = false;
    return VAST_OK;
}

vast_result vasti_regroup(vast_physics *physics, double step_s, vast_error *error) {
    if (physics->is_half_regrouped) {
        VASTI_TRY(apply_events(physics, error));
        if (physics->scenery)
            VASTI_TRY(vasti_scenery_survey(physics, step_s, error));
        VASTI_TRY(finish(physics, step_s, error));
    }
    for (vasti_member *m = physics->members.items, *end = m + physics->members.count; m < end; m++)
        if (m->native)
            VASTI_TRY(read_body(physics, m, error));
    VASTI_TRY(list_links(physics, error));
    wake_for_lost_joints(physics);
    if (physics->scenery)
        VASTI_TRY(vasti_scenery_survey(physics, step_s, error));
    for (vasti_member *m = physics->members.items, *end = m + physics->members.count; m < end; m++)
        if (vasti_member_is_live(m))
            VASTI_TRY(tell_flags(physics, m, error));
    VASTI_TRY(vasti_report(physics, physics->desc.time, error));
    VASTI_TRY(vast_islands_update(physics->islands, physics->links.items, physics->links.count, step_s,
                                  &physics->events, error));
    physics->regroups++;
    physics->events_applied = 0;
    physics->is_half_regrouped = true;
    VASTI_TRY(finish(physics, step_s, error));
    physics->has_teleports = false;
    return VAST_OK;
}

vast_result vast_physics_regroup(vast_physics *physics, vast_error *error) {
    return vasti_regroup(physics, physics->step_s, error);
}
