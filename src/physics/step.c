// One step of every world: gravity and pushes before it, and what an engine gets wrong mended after it.
#include "physics/impacts.h"
#include "space/fixed.h"

// In a longer one an engine lets a chain of bodies sink through the ground.
#define LONGEST_STEP_S 0.125
// With no gravity, a velocity that changes by less than this share has only been rounded.
#define ROUNDING 1e-6

// ---- Before

static uint32_t leader_of(vasti_course *courses, uint32_t slot) {
    while (courses[slot].leader != slot)
        slot = courses[slot].leader = courses[courses[slot].leader].leader;
    return slot;
}

static void join_assemblies(vast_physics *physics) {
    vasti_course *courses = physics->courses.items;
    for (uint32_t i = 0; i < physics->members.count; i++) {
        courses[i].leader = i;
        courses[i].is_pushed = false;
        courses[i].impact = (vasti_impact){.share = 1};
        courses[i].assembly = (vasti_assembly){.leap_share = 1};
    }
    const vast_island_link *links = physics->links.items;
    for (size_t i = 0; i < physics->links.count; i++)
        if (links[i].b.generation) {
            const uint32_t leader = leader_of(courses, links[i].b.slot);
            courses[leader_of(courses, links[i].a.slot)].leader = leader;
        }
    for (size_t i = 0; i < physics->links.count; i++) {
        courses[links[i].a.slot].leader = leader_of(courses, links[i].a.slot);
        if (links[i].b.generation)
            courses[links[i].b.slot].leader = leader_of(courses, links[i].b.slot);
        else
            courses[courses[links[i].a.slot].leader].assembly.is_pinned = true;
    }
}

static void survey(const vast_physics *physics) {
    for (size_t i = 0; i < physics->worlds.count; i++)
        physics->worlds.items[i].is_anchored = physics->worlds.items[i].is_awake = false;
    for (const vasti_member *m = physics->members.items, *end = m + physics->members.count; m < end; m++) {
        if (!m->native)
            continue;
        vasti_assembly *assembly = vasti_member_assembly(physics, m);
        assembly->mass_kg += m->now.mass_kg;
        assembly->is_waiting |= m->is_waiting;
        assembly->is_pinned |= m->now.mass_kg == 0;
        vasti_member_world(physics, m)->is_anchored |= m->is_grounded || assembly->is_pinned || m->now.is_weightless;
    }
}

static void foresee(const vast_physics *physics, vasti_member *m, double step_s) {
    vasti_world *world = vasti_member_world(physics, m);
    vasti_course *course = vasti_member_course(physics, m);
    vasti_assembly *assembly = vasti_member_assembly(physics, m);
    const double mass_kg = m->now.mass_kg;
    if (mass_kg == 0) {
        world->is_awake |= !vasti_is_zero(m->now.state.velocity) || !vasti_is_zero(m->now.state.spin);
        return;
    }
    if (assembly->is_waiting || (m->now.is_asleep && world->is_anchored))
        return;
    course->flight = m->now.is_weightless
                         ? (vasti_flight){0}
                         : vasti_flight_foresee(physics->desc.gravity, &world->origin.pos, m->now.state.pos,
                                                vasti_member_velocity(physics, m), step_s);
    if (m->now.is_asleep && vasti_is_zero(course->flight.gain))
        return;
    if (m->now.is_asleep)
        vasti_member_wake(physics, m);
    course->is_pushed = world->is_awake = true;
    course->force_n = vasti_along(m->force_n, course->flight.gain, mass_kg / step_s);
    assembly->gain = vasti_along(assembly->gain, course->flight.gain, mass_kg);
    assembly->thrust = vasti_along(assembly->thrust, vasti_add(m->force_n, m->now.force_n), step_s);
}

// With a `sign` of −1, it takes all that back.
static void prepare(const vast_physics *physics, double sign) {
    const vast_engine *engine = &physics->engine;
    for (const vasti_member *m = physics->members.items, *end = m + physics->members.count; m < end; m++) {
        if (!m->native)
            continue;
        const vasti_course *course = vasti_member_course(physics, m);
        const vasti_assembly *assembly = vasti_member_assembly(physics, m);
        if (assembly->is_waiting || assembly->leap_share < 1) {
            vast_local state = m->now.state;
            if (sign > 0 && assembly->is_waiting)
                state.velocity = state.spin = (vast_dvec3){0};
            else if (sign > 0)
                state.pos = vasti_add(state.pos, assembly->leap_m);
            engine->write_body(engine->user, m->native, &state);
        }
        if (course->is_pushed) {
            const vast_dvec3 force = vasti_scale(course->force_n, sign), torque = vasti_scale(m->torque_n_m, sign);
            engine->push_body(engine->user, m->native, &force, &torque);
        }
    }
}

static vast_result step_engine(vast_physics *physics, double step_s, vast_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < physics->worlds.count; i++)
        if (physics->worlds.items[i].is_awake)
            physics->awake_worlds.items[count++] = physics->worlds.items[i].native;
    return physics->engine.step(physics->engine.user, physics->awake_worlds.items, count, step_s, error);
}

// ---- After

static void read_back(const vast_physics *physics, vasti_member *m, double step_s) {
    const vast_engine *engine = &physics->engine;
    vasti_course *course = vasti_member_course(physics, m);
    vasti_assembly *assembly = vasti_member_assembly(physics, m);
    course->start_m = vasti_add(m->now.state.pos, assembly->leap_m);
    if (assembly->is_waiting) {
        engine->write_body(engine->user, m->native, &m->now.state);
        if (!m->now.is_asleep)
            vasti_member_wake(physics, m);
        return;
    }
    if (!vasti_member_world(physics, m)->is_awake)
        return;
    const vast_dvec3 thrust = vasti_scale(vasti_add(m->force_n, m->now.force_n), step_s),
                     velocity = m->now.state.velocity;
    // If the solver has blown up, the next step says so.
    course->is_pushed &= vasti_member_read(physics, m);
    const vast_dvec3 change = vasti_sub(m->now.state.velocity, velocity);
    assembly->change = vasti_along(assembly->change, change, m->now.mass_kg);
    if (!course->is_pushed)
        return;
    vasti_impacts_feel(physics, m, velocity, step_s);
    const vast_dvec3 unforeseen = vasti_scale(vasti_sub(change, course->flight.gain), m->now.mass_kg);
    assembly->surprise = vasti_add(assembly->surprise, vasti_sub(unforeseen, thrust));
}

static bool flew_free(const vasti_assembly *assembly, const vasti_member *m) {
    const double rounding = ROUNDING * assembly->mass_kg;
    return !assembly->is_pinned && (vasti_flight_was_free(assembly->gain, assembly->surprise) ||
                                    vasti_dot(assembly->surprise, assembly->surprise) <=
                                        rounding * rounding * vasti_dot(m->now.state.velocity, m->now.state.velocity));
}

// After a leap the engine took a whole step, when only the rest of one was left.
static vast_dvec3 leap_undone(const vasti_assembly *assembly, bool is_free, double step_s) {
    if (assembly->leap_share == 1)
        return (vast_dvec3){0};
    // One that flew free did not hit what it leapt to, as when the engine's filters keep the two apart.
    return vasti_along(vasti_scale(assembly->leap_m, -1), assembly->change,
                       is_free ? 0 : -assembly->leap_share * step_s / assembly->mass_kg);
}

static void correct(const vast_physics *physics, vasti_member *m, vast_local state, vast_dvec3 miss) {
    state.pos = vasti_add(state.pos, miss);
    if (!vasti_is_zero(miss))
        vasti_member_correct(physics, m, state);
}

static void mend(const vast_physics *physics, vasti_member *m, double step_s) {
    const vasti_course *course = vasti_member_course(physics, m);
    const vasti_assembly *assembly = vasti_member_assembly(physics, m);
    const bool is_free = flew_free(assembly, m), has_weight = !vasti_is_zero(course->flight.gain);
    // Where nothing holds still, bodies that touch are falling together.
    const bool falls = is_free || !vasti_member_world(physics, m)->is_anchored;
    vast_local state = m->now.state;
    vast_dvec3 miss = leap_undone(assembly, is_free, step_s);
    if (falls)
        miss = vasti_add(miss, course->flight.chord_miss);
    if (is_free) {
        if (has_weight)
            miss = vasti_along(miss, assembly->thrust, -step_s / 2 / assembly->mass_kg);
        state.spin = vasti_flight_spin(&course->flight, state.spin, step_s);
    }
    correct(physics, m, state, miss);
    // An engine stops whatever is slow for a while, even in a vacuum.
    if (falls && (has_weight || !vasti_is_zero(state.velocity) || !vasti_is_zero(state.spin)))
        vasti_member_wake(physics, m);
}

static vast_result conclude(vast_physics *physics, vast_fixed time, double step_s, vast_error *error) {
    vasti_member *members = physics->members.items;
    for (size_t i = 0; i < physics->members.count; i++) {
        if (members[i].native)
            read_back(physics, &members[i], step_s);
        members[i].force_n = members[i].torque_n_m = (vast_dvec3){0};
    }
    for (vasti_member *m = members, *end = m + physics->members.count; m < end; m++) {
        if (!m->native)
            continue;
        const vasti_assembly *assembly = vasti_member_assembly(physics, m);
        if (vasti_member_course(physics, m)->is_pushed)
            mend(physics, m, step_s);
        else if (assembly->leap_share < 1)
            correct(physics, m, m->now.state, leap_undone(assembly, false, step_s));
    }
    for (size_t i = 0; i < physics->members.count; i++)
        if (physics->courses.items[i].is_pushed)
            vasti_impacts_stop(physics, &members[i]);
    VASTI_TRY(vasti_report(physics, time, error));
    physics->desc.time = time;
    physics->step_s = step_s;
    for (vasti_world *w = physics->worlds.items, *end = w + physics->worlds.count; w < end; w++)
        if (w->id.generation)
            vast_islands_origin(physics->islands, w->id, &w->origin);
    return VAST_OK;
}

vast_result vast_physics_step(vast_physics *physics, vast_fixed time, vast_error *error) {
    const double step_s = vast_fixed_diff(time, physics->desc.time);
    if (!vasti_fixed_valid(time) || !(step_s > 0 && step_s <= LONGEST_STEP_S))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a step must go forward by up to %g s; this is %g s",
                          LONGEST_STEP_S, step_s);
    VASTI_TRY(VASTI_RESERVE(&physics->host, physics->courses, physics->members.count, error));
    VASTI_TRY(vasti_regroup(physics, step_s, error));
    join_assemblies(physics);
    survey(physics);
    for (size_t i = 0; i < physics->members.count; i++)
        if (physics->members.items[i].native)
            foresee(physics, &physics->members.items[i], step_s);
    VASTI_TRY(vasti_impacts_find(physics, step_s, error));
    prepare(physics, 1);
    const vast_result result = step_engine(physics, step_s, error);
    if (result == VAST_OK)
        return conclude(physics, time, step_s, error);
    prepare(physics, -1);
    return result;
}
