// Rays and projectiles: the islands find the balls in the way, and the engine the shapes in those.
#include "base/desc.h"
#include "physics/walkers.h"
#include "space/fixed.h"

#include <vast/land/query.h>

// A cast starts this share of the radii outside a ball, whose edge may be the body's own surface.
#define RUN_UP_SHARE 0.05

static vast_result list_balls(vast_physics *physics, const vast_sweep *sweep, size_t *count, vast_error *error) {
    VASTI_TRY(vast_islands_sweep(physics->islands, sweep, physics->hits.items, physics->hits.capacity, count, error));
    if (*count <= physics->hits.capacity)
        return VAST_OK;
    VASTI_TRY(VASTI_RESERVE(&physics->host, physics->hits, *count, error));
    return vast_islands_sweep(physics->islands, sweep, physics->hits.items, *count, count, error);
}

// As the member sees it.
static vast_dvec3 travel_past(const vast_physics *physics, const vast_sweep *sweep, const vasti_member *member) {
    return vasti_along(sweep->travel_m, vasti_member_velocity(physics, member), -sweep->duration_s);
}

static bool cast(const vast_physics *physics, const vast_sweep *sweep, const vast_sweep_hit *ball,
                 const vasti_member *member, vast_physics_hit *hit) {
    const vast_dvec3 travel = travel_past(physics, sweep, member);
    const double length_m = vasti_length(travel), run_up_m = RUN_UP_SHARE * (member->now.radius_m + sweep->radius_m),
                 run_up = length_m * ball->share > run_up_m ? run_up_m / length_m : ball->share;
    const vast_dvec3 from = vasti_along(ball->enter_m, travel, -run_up), centre = member->now.state.pos;
    double share;
    if (member->native) {
        const vast_dvec3 ends[] = {vasti_add(centre, from), vasti_add(centre, ball->leave_m)};
        if (!physics->engine.cast_body(physics->engine.user, member->native, &ends[0], &ends[1], sweep->radius_m,
                                       &share, &hit->normal))
            return false;
    } else if (!vasti_walker_cast(physics, member, from, ball->leave_m, sweep->radius_m, &share, &hit->normal)) {
        return false;
    }
    const double first = ball->share - run_up;
    hit->share = first + share * (ball->leave_share - first);
    hit->thing.body = member->id;
    return true;
}

vast_result vasti_sweep_members(vast_physics *physics, const vast_sweep *sweep, const vasti_sweep_filter *filter,
                                vast_physics_hit *hit, vast_error *error) {
    size_t count;
    VASTI_TRY(list_balls(physics, sweep, &count, error));
    vast_physics_hit first = {.share = INFINITY};
    for (size_t i = 0; i < count && physics->hits.items[i].share < first.share; i++) {
        const vast_sweep_hit *ball = &physics->hits.items[i];
        const vasti_member *member = &physics->members.items[ball->body.slot];
        vast_physics_hit met = {0};
        if ((filter && !filter->admits(filter->user, member)) || !cast(physics, sweep, ball, member, &met))
            continue;
        const double closing_m = -vasti_dot(travel_past(physics, sweep, member), met.normal);
        if (met.share < first.share && (!filter || closing_m >= filter->least_closing_m))
            first = met;
    }
    if (first.share > 1)
        return VAST_ERR_NOT_FOUND;
    *hit = first;
    return VAST_OK;
}

// Replaces `hit` if the land is met sooner.
static vast_result meet_land(const vast_land *land, const vast_sweep *sweep, vast_physics_hit *hit, vast_error *error) {
    const double length_m = vasti_length(sweep->travel_m);
    const vast_ray ray = {sizeof ray, sweep->from, sweep->travel_m, length_m * vasti_min(hit->share, 1),
                          .radius_m = sweep->radius_m};
    vast_land_hit met;
    vast_error why;
    const vast_result result = length_m > 0 ? vast_land_ray(land, &ray, &met, &why) : VAST_ERR_NOT_FOUND;
    if (result == VAST_OK)
        *hit = (vast_physics_hit){.thing.plant = met.plant, .share = met.distance_m / length_m, .normal = met.normal};
    else if (result != VAST_ERR_NOT_FOUND)
        return vasti_fail(error, result, "%s", why.message);
    return VAST_OK;
}

vast_result vast_physics_sweep(vast_physics *physics, const vast_sweep *sweep, vast_physics_hit *hit,
                               vast_error *error) {
    vast_sweep own;
    VASTI_READ(vast_sweep, &own, sweep, error);
    own.struct_size = sizeof own;
    if (physics->has_teleports || physics->is_half_regrouped)
        VASTI_TRY(vast_physics_regroup(physics, error));
    vast_physics_hit first = {.share = INFINITY};
    const vast_result result = vasti_sweep_members(physics, &own, NULL, &first, error);
    if (result != VAST_OK && result != VAST_ERR_NOT_FOUND)
        return result;
    if (physics->desc.land)
        VASTI_TRY(meet_land(physics->desc.land, &own, &first, error));
    if (isinf(first.share))
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "nothing is in the sweep's way");
    const vast_dvec3 way = vasti_scale(own.travel_m, first.share);
    if (vast_pos_add(&own.from, &way, &first.pos) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the sweep goes " VASTI_RANGE_TEXT);
    first.time_s = first.share * own.duration_s;
    *hit = first;
    return VAST_OK;
}
