// A walker's push and its weight.
#include "physics/walker_push.h"
#include "physics/walking.h"

// A body gains no more speed than this allows, so one that is far lighter than the walker does not shoot from under it.
static const double HARDEST_M_S2 = 150;
static const double WAKING_M = 0.05; // How far a walker shifts its weight before that wakes its floor.
// Of a body's mass times its radius squared. A cube has 2/9 and a plank 1/3. Too little does no harm.
static const double LEAST_INERTIA = 0.2;

static bool is_loose(const vasti_neighbour *n) {
    return n && n->member->native && n->inverse_mass > 0;
}

static void add_force(vasti_member *member, vast_dvec3 force_n, vast_dvec3 arm_m) {
    if (member->now.is_asleep)
        return;
    member->force_n = vasti_add(member->force_n, force_n);
    member->torque_n_m = vasti_add(member->torque_n_m, vasti_cross(arm_m, force_n));
}

static void push(const vasti_walking *w) {
    const vasti_neighbour *floor = vasti_neighbour_underfoot(w);
    const vast_dvec3 wish = vasti_walking_wish(w);
    for (const vast_bump *bump = w->events.bumps; bump < w->events.bumps + w->events.bump_count; bump++) {
        const vasti_neighbour *n = vasti_neighbour_named(w, bump->owner, bump->body);
        if (!is_loose(n) || n == floor || vasti_dot(wish, bump->direction) <= 0)
            continue;
        const vast_dvec3 force = vasti_walker_push(bump, n->state.velocity, n->member->now.mass_kg,
                                                   VASTI_WALKER_STRENGTH_M_S2 * w->record.mass_kg, w->physics->step_s);
        vasti_member_wake(w->physics, n->member);
        add_force(n->member, force, (vast_dvec3){0});
        if (is_loose(floor))
            add_force(floor->member, vasti_scale(force, -1), (vast_dvec3){0});
    }
}

// From the floor's centre to where a walker whose middle is there touches it.
static vast_dvec3 foothold(const vasti_walking *w, const vasti_neighbour *floor, const vast_walker *walker,
                           vast_dvec3 middle_m) {
    const vast_dvec3 low_end = vasti_sub(middle_m, vasti_walker_half_axis(&w->record, walker->look.up));
    return vasti_sub(vasti_along(low_end, walker->floor.normal, -w->record.radius_m), floor->at_m);
}

static double mass_at(const vasti_neighbour *floor, vast_dvec3 arm_m, vast_dvec3 up) {
    const vast_dvec3 lever = vasti_scale(vasti_cross(arm_m, up), 1 / vasti_max(floor->member->now.radius_m, 1e-6));
    return floor->member->now.mass_kg / (1 + vasti_dot(lever, lever) / LEAST_INERTIA);
}

// In each step the walker falls, and meets its floor with no bounce. On a floor that is held up that comes to its
// weight within a few steps, and on one that falls with it, as in orbit, to nothing.
static void press(vasti_walking *w, const vast_walker *before, const vasti_neighbour *floor) {
    vasti_walker_record *record = &w->record;
    const vast_body_id id = floor->member->id;
    const bool is_new = record->floor.slot != id.slot || record->floor.generation != id.generation;
    const double step_s = w->physics->step_s;
    const vast_dvec3 up = w->walker.look.up, arm = foothold(w, floor, &w->walker, vasti_walking_middle(w)),
                     velocity = vasti_neighbour_velocity_at(w, floor, vasti_add(floor->at_m, arm));
    vast_pos pos = w->base;
    vast_dvec3 fallen = is_new ? before->velocity : record->floor_velocity;
    if (vast_gravity_fly(w->physics->desc.gravity, step_s, &pos, &fallen, NULL) != VAST_OK)
        return;
    const double mass_kg = mass_at(floor, arm, up), closing = vasti_dot(vasti_sub(velocity, fallen), up),
                 gain = vasti_clamp(closing * record->mass_kg / (record->mass_kg + mass_kg), 0, HARDEST_M_S2 * step_s);
    record->floor = id;
    record->floor_velocity = vasti_along(velocity, up, -gain);
    const vast_dvec3 place = vasti_unrotate(floor->state.rotation, arm);
    if (is_new || vasti_length(vasti_sub(place, record->woke_at_m)) > WAKING_M) {
        record->woke_at_m = place;
        vasti_member_wake(w->physics, floor->member);
    }
    add_force(floor->member, vasti_scale(up, -mass_kg * gain / step_s), arm);
}

static void spring_from(const vasti_walking *w, const vast_walker *before) {
    const vasti_neighbour *floor = vasti_neighbour_named(w, before->floor.owner, before->floor.body);
    if (!is_loose(floor) || before->state != VAST_WALKER_GROUNDED)
        return;
    const double step_s = w->physics->step_s;
    const vast_dvec3 up = before->look.up, arm = foothold(w, floor, before, vasti_scale(before->velocity, step_s));
    const double force_n =
        vasti_min(w->record.mass_kg * w->input.jump_m_s / step_s, mass_at(floor, arm, up) * HARDEST_M_S2);
    vasti_member_wake(w->physics, floor->member);
    add_force(floor->member, vasti_scale(up, -force_n), arm);
}

void vasti_walking_exert(vasti_walking *w, const vast_walker *before) {
    const vasti_neighbour *floor = vasti_neighbour_underfoot(w);
    if (is_loose(floor)) {
        press(w, before, floor);
    } else if (w->record.floor.generation) {
        // It may have slept weighed down, as a raft does.
        vasti_member *left;
        if (vasti_member_find(w->physics, w->record.floor, &left, NULL) == VAST_OK)
            vasti_member_wake(w->physics, left);
        w->record.floor = (vast_body_id){0};
    }
    if (w->events.jumped)
        spring_from(w, before);
    if (vasti_is_standing(w) && vasti_is_zero(w->record.skid))
        push(w);
}
