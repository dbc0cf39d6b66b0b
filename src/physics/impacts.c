// Fast bodies. An engine sees only where bodies are at the start of a step, so one that would pass through something
// during it leaps to the place of the impact first, and the engine solves an ordinary contact. That is up to one step
// early. Two bodies each go their own way to it, or where nothing holds still, towards their centre of mass.
#include "physics/course.h"

#include <vast/land/query.h>

// A body whose thickness is not known is taken to have this share of its radius.
#define CORE_SHARE 0.25
// The ball that is swept is a little smaller than fits, so that the body overlaps what it meets.
#define SWEPT_SHARE 0.9

static double core_of(const vasti_member *member) {
    return member->core_m > 0 ? member->core_m : CORE_SHARE * member->now.radius_m;
}

static bool is_fast(const vasti_member *member, vast_dvec3 travel) {
    const double core_m = core_of(member);
    return core_m > 0 && vasti_dot(travel, travel) > core_m * core_m;
}

static void propose(vasti_assembly *assembly, double share, vast_dvec3 leap_m) {
    if (share < assembly->leap_share && !assembly->is_pinned && !assembly->is_waiting) {
        assembly->leap_share = share;
        assembly->leap_m = leap_m;
    }
}

// How far a ball goes before it touches the ground that its centre meets after `distance_m`.
static double short_of_ground(double distance_m, vast_dvec3 travel, vast_dvec3 normal, double radius_m) {
    const double steepness = -vasti_dot(travel, normal) / vasti_length(travel);
    return steepness * distance_m > radius_m ? distance_m - radius_m / steepness : 0;
}

// An island that is near the land is at rest, so `travel` is the frame's.
static void meet_land(const vast_physics *physics, const vasti_member *member, const vast_pos *from,
                      vast_dvec3 travel) {
    const vast_ray ray = {sizeof ray, *from, travel, vasti_length(travel), .radius_m = SWEPT_SHARE * core_of(member)};
    vast_land_hit hit;
    if (vast_land_ray(physics->desc.land, &ray, &hit, NULL) != VAST_OK)
        return;
    const double way_m =
        hit.obstacle.patch ? hit.distance_m : short_of_ground(hit.distance_m, travel, hit.normal, ray.radius_m);
    propose(vasti_member_assembly(physics, member), way_m / ray.length_m, vasti_scale(travel, way_m / ray.length_m));
}

typedef struct mover {
    const vast_physics *physics;
    const vasti_member *member;
    double step_s;
} mover;

static vast_dvec3 travel_past(const mover *m, const vasti_member *other) {
    return vasti_scale(vasti_sub(m->member->now.state.velocity, other->now.state.velocity), m->step_s);
}

static bool may_be_missed(const void *user, const vasti_member *other) {
    const mover *m = user;
    return other->native && other->island.slot == m->member->island.slot &&
           vasti_member_assembly(m->physics, other) != vasti_member_assembly(m->physics, m->member) &&
           is_fast(m->member, travel_past(m, other));
}

static vast_result meet_bodies(vast_physics *physics, const vasti_member *member, const vast_pos *from, double step_s,
                               vast_error *error) {
    const mover m = {physics, member, step_s};
    const vast_sweep sweep = {sizeof sweep,
                              *from,
                              vasti_scale(vasti_member_velocity(physics, member), step_s),
                              step_s,
                              SWEPT_SHARE * core_of(member),
                              member->id};
    vast_physics_hit hit;
    const vast_result result = vasti_sweep_members(physics, &sweep, may_be_missed, &m, &hit, error);
    if (result != VAST_OK)
        return result == VAST_ERR_NOT_FOUND ? VAST_OK : result;
    const vasti_member *other = &physics->members.items[hit.thing.body.slot];
    vasti_assembly *ours = vasti_member_assembly(physics, member), *theirs = vasti_member_assembly(physics, other);
    const vast_dvec3 velocity = member->now.state.velocity, other_velocity = other->now.state.velocity;
    const bool gives_way = !theirs->is_pinned && !theirs->is_waiting;
    if (hit.share >= ours->leap_share || (gives_way && hit.share >= theirs->leap_share))
        return VAST_OK;
    // The velocity from which the two leaps are seen.
    vast_dvec3 still = {0};
    if (!gives_way)
        still = other_velocity;
    else if (!vasti_member_world(physics, member)->is_anchored)
        still = vasti_along(velocity, vasti_sub(other_velocity, velocity),
                            theirs->mass_kg / (ours->mass_kg + theirs->mass_kg));
    propose(ours, hit.share, vasti_scale(vasti_sub(velocity, still), hit.share * step_s));
    propose(theirs, hit.share, vasti_scale(vasti_sub(other_velocity, still), hit.share * step_s));
    return VAST_OK;
}

vast_result vasti_impacts_find(vast_physics *physics, double step_s, bool *has_any, vast_error *error) {
    *has_any = false;
    for (size_t i = 0; i < physics->members.count; i++) {
        const vasti_member *member = &physics->members.items[i];
        const vast_dvec3 travel = vasti_scale(member->now.state.velocity, step_s);
        vast_body state;
        if (!physics->courses.items[i].is_pushed || !is_fast(member, travel))
            continue;
        VASTI_TRY(vasti_member_state(physics, member, &state, error));
        if (member->is_grounded)
            meet_land(physics, member, &state.pos, travel);
        VASTI_TRY(meet_bodies(physics, member, &state.pos, step_s, error));
        *has_any |= vasti_member_assembly(physics, member)->leap_share < 1;
    }
    return VAST_OK;
}

bool vasti_impacts_stop_at_ground(const vast_physics *physics, const vasti_member *member, vast_dvec3 start_m,
                                  vast_local *state) {
    const vast_dvec3 travel = vasti_sub(state->pos, start_m);
    vast_pos from;
    vast_terrain_hit hit;
    if (!member->is_grounded || !is_fast(member, travel) ||
        vast_pos_add(&vasti_member_world(physics, member)->origin.pos, &start_m, &from) != VAST_OK ||
        vast_terrain_ray(vast_land_terrain(physics->desc.land), &from, &travel, vasti_length(travel), &hit, NULL) !=
            VAST_OK)
        return false;
    // Only its own way is known to be clear. It goes some of that, or it might never reach what stops it.
    const double way_m = vasti_max(short_of_ground(hit.distance_m, travel, hit.normal, SWEPT_SHARE * core_of(member)),
                                   hit.distance_m / 2);
    state->pos = vasti_along(start_m, travel, way_m / vasti_length(travel));
    return true;
}
