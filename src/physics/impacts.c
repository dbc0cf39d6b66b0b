// Fast bodies. An engine sees only where bodies are at the start of a step, so one that would pass through something
// during it leaps to the place of the impact first, and the engine solves an ordinary contact. The time that the leap
// gained is then taken off the way on. Two bodies each go their own way to it, or where nothing holds still, towards
// their centre of mass.
#include "physics/impacts.h"

#include <vast/land/query.h>

// The core of a body that the user made is between these shares of its radius.
#define LEAST_CORE_SHARE 0.001
#define MOST_CORE_SHARE 0.25

// By a ray towards its centre along each of its axes. An engine's radius may change a little as the body turns.
static void measure_core(const vast_physics *physics, vasti_member *member) {
    const double radius_m = member->now.radius_m, start_m = 2 * radius_m;
    if (member->is_made || (radius_m <= 2 * member->measured_radius_m && member->measured_radius_m <= 2 * radius_m))
        return;
    static const vast_dvec3 axes[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    const vast_local *state = &member->now.state;
    member->measured_radius_m = radius_m;
    member->core_m = MOST_CORE_SHARE * radius_m;
    for (size_t i = 0; i < sizeof axes / sizeof *axes; i++) {
        const vast_dvec3 from = vasti_along(state->pos, vasti_rotate(state->rotation, axes[i]), start_m);
        vast_dvec3 normal;
        double share;
        if (physics->engine.cast_body(physics->engine.user, member->native, &from, &state->pos, 0, &share, &normal))
            member->core_m = vasti_clamp((1 - share) * start_m, LEAST_CORE_SHARE * radius_m, member->core_m);
    }
}

static bool gives_way(const vasti_assembly *assembly) {
    return !assembly->is_pinned && !assembly->is_waiting;
}

static void propose(vasti_assembly *assembly, double share, vast_dvec3 leap_m) {
    if (share < assembly->leap_share && gives_way(assembly)) {
        assembly->leap_share = share;
        assembly->leap_m = leap_m;
    }
}

static void note(const vast_physics *physics, const vasti_member *member, vasti_impact impact) {
    vasti_impact *first = &vasti_member_course(physics, member)->impact;
    if (impact.share < first->share)
        *first = impact;
}

// An island that is near the land is at rest, so `travel` is the frame's.
static void meet_land(const vast_physics *physics, const vasti_member *member, const vast_pos *from,
                      vast_dvec3 travel) {
    const vast_ray ray = {sizeof ray, *from, travel, vasti_length(travel),
                          .radius_m = VASTI_SWEPT_SHARE * member->core_m};
    vast_land_hit hit;
    if (vast_land_ray(physics->desc.land, &ray, &hit, NULL) != VAST_OK)
        return;
    const double way_m = hit.obstacle.patch ? hit.distance_m
                                            : vasti_short_of(hit.distance_m, travel, hit.normal, ray.radius_m),
                 share = way_m / ray.length_m;
    note(physics, member, (vasti_impact){share, .normal = hit.normal});
    propose(vasti_member_assembly(physics, member), share, vasti_scale(travel, share));
}

typedef struct mover {
    const vast_physics *physics;
    const vasti_member *member;
    double step_s;
} mover;

static bool may_be_missed(const void *user, const vasti_member *other) {
    const mover *m = user;
    const vasti_assembly *ours = vasti_member_assembly(m->physics, m->member),
                         *theirs = vasti_member_assembly(m->physics, other);
    const vast_dvec3 velocity = vasti_sub(m->member->now.state.velocity, other->now.state.velocity);
    return other->native && other->island.slot == m->member->island.slot && ours != theirs &&
           (gives_way(ours) || gives_way(theirs)) && vasti_is_fast(m->member, vasti_scale(velocity, m->step_s));
}

static vast_result meet_bodies(vast_physics *physics, const vasti_member *member, const vast_pos *from, double step_s,
                               vast_error *error) {
    const mover m = {physics, member, step_s};
    const vast_sweep sweep = {sizeof sweep,
                              *from,
                              vasti_scale(vasti_member_velocity(physics, member), step_s),
                              step_s,
                              VASTI_SWEPT_SHARE * member->core_m,
                              member->id};
    vast_physics_hit hit;
    // The engine keeps it off a floor that it skims, and that must not hide the wall ahead.
    const vasti_sweep_filter filter = {may_be_missed, &m, .least_closing_m = member->core_m / 2};
    const vast_result result = vasti_sweep_members(physics, &sweep, &filter, &hit, error);
    if (result != VAST_OK)
        return result == VAST_ERR_NOT_FOUND ? VAST_OK : result;
    vasti_member *other = &physics->members.items[hit.thing.body.slot];
    note(physics, member, (vasti_impact){hit.share, other, hit.normal, other->now.state.velocity});
    vasti_assembly *ours = vasti_member_assembly(physics, member), *theirs = vasti_member_assembly(physics, other);
    const vast_dvec3 velocity = member->now.state.velocity, other_velocity = other->now.state.velocity;
    if (hit.share >= ours->leap_share || hit.share >= theirs->leap_share)
        return VAST_OK;
    // The velocity from which the two leaps are seen.
    vast_dvec3 still = {0};
    if (!gives_way(theirs))
        still = other_velocity;
    else if (!gives_way(ours))
        still = velocity;
    else if (!vasti_member_world(physics, member)->is_anchored)
        still = vasti_along(velocity, vasti_sub(other_velocity, velocity),
                            theirs->mass_kg / (ours->mass_kg + theirs->mass_kg));
    propose(ours, hit.share, vasti_scale(vasti_sub(velocity, still), hit.share * step_s));
    propose(theirs, hit.share, vasti_scale(vasti_sub(other_velocity, still), hit.share * step_s));
    return VAST_OK;
}

vast_result vasti_impacts_find(vast_physics *physics, double step_s, vast_error *error) {
    for (size_t i = 0; i < physics->members.count; i++) {
        vasti_member *member = &physics->members.items[i];
        const vast_dvec3 travel = vasti_scale(member->now.state.velocity, step_s);
        if (!member->native || vasti_is_zero(travel) || vasti_member_assembly(physics, member)->is_waiting)
            continue;
        measure_core(physics, member);
        if (!vasti_is_fast(member, travel))
            continue;
        vast_body state;
        VASTI_TRY(vasti_member_state(physics, member, &state, error));
        if (member->is_grounded)
            meet_land(physics, member, &state.pos, travel);
        VASTI_TRY(meet_bodies(physics, member, &state.pos, step_s, error));
    }
    return VAST_OK;
}
