// After a step, keeps a fast body's centre out of the ground and of what it struck. A contact at one end of a long body
// mostly turns it, and its centre goes on.
#include "physics/impacts.h"

#include <vast/land/query.h>

// A blow takes at least this share of the closing speed, even at a plate's corner.
#define BLOW_SHARE 0.1

// With no sign of a contact, the user's filters may be letting it through. One that has sunk in may be pushed aside
// and not slowed.
void vasti_impacts_feel(const vast_physics *physics, vasti_member *member, vast_dvec3 velocity, double step_s) {
    const vasti_course *course = vasti_member_course(physics, member);
    const vasti_impact *impact = &course->impact;
    if (impact->share == 1) {
        member->is_struck = false;
        return;
    }
    const vast_dvec3 unhindered = vasti_add(velocity, course->flight.gain),
                     aside = vasti_sub(member->now.state.pos, vasti_along(course->start_m, unhindered, step_s));
    const double closing = fabs(vasti_dot(vasti_sub(velocity, impact->velocity), impact->normal)),
                 slowing = vasti_dot(vasti_sub(member->now.state.velocity, unhindered), impact->normal);
    member->is_struck |= slowing > BLOW_SHARE * closing || vasti_length(aside) > member->core_m / 2;
}

// Ends the closing that the engine's contact left, or it might hang there at speed. `other` is NULL for the land.
static void end_closing(const vast_physics *physics, vasti_member *member, vasti_member *other, vast_dvec3 normal) {
    vast_local ours = member->now.state, theirs = other ? other->now.state : (vast_local){0};
    const double closing = vasti_max(vasti_dot(vasti_sub(theirs.velocity, ours.velocity), normal), 0),
                 mass_kg = member->now.mass_kg,
                 their_share = other && other->now.mass_kg > 0 ? mass_kg / (mass_kg + other->now.mass_kg) : 0;
    ours.velocity = vasti_along(ours.velocity, normal, closing * (1 - their_share));
    theirs.velocity = vasti_along(theirs.velocity, normal, -closing * their_share);
    vasti_member_correct(physics, member, ours);
    if (their_share > 0)
        vasti_member_correct(physics, other, theirs);
}

// Only its own way is known to be clear. It goes some of that, or it might never reach what stops it.
static void stop_short(const vast_physics *physics, vasti_member *member, vast_dvec3 start_m, double distance_m,
                       vast_dvec3 normal) {
    vast_local state = member->now.state;
    const vast_dvec3 travel = vasti_sub(state.pos, start_m);
    const double way_m =
        vasti_max(vasti_short_of(distance_m, travel, normal, VASTI_SWEPT_SHARE * member->core_m), distance_m / 2);
    state.pos = vasti_along(start_m, travel, way_m / vasti_length(travel));
    vasti_member_correct(physics, member, state);
}

static void stop_at_body(const vast_physics *physics, vasti_member *member, vasti_member *other) {
    const vast_dvec3 carried = vasti_sub(other->now.state.pos, vasti_member_course(physics, other)->start_m),
                     start_m = vasti_add(vasti_member_course(physics, member)->start_m, carried),
                     end_m = member->now.state.pos;
    vast_dvec3 normal;
    double share;
    if (!physics->engine.cast_body(physics->engine.user, other->native, &start_m, &end_m, 0, &share, &normal) ||
        share == 0)
        return;
    stop_short(physics, member, start_m, share * vasti_length(vasti_sub(end_m, start_m)), normal);
    if (!vasti_member_assembly(physics, other)->is_waiting)
        end_closing(physics, member, other, normal);
}

static void stop_at_land(const vast_physics *physics, vasti_member *member) {
    const vast_dvec3 start_m = vasti_member_course(physics, member)->start_m,
                     travel = vasti_sub(member->now.state.pos, start_m);
    vast_ray ray = {sizeof ray, .direction = travel, .length_m = vasti_length(travel)};
    vast_land_hit any;
    vast_terrain_hit ground;
    if (!vasti_is_fast(member, travel) ||
        vast_pos_add(&vasti_member_world(physics, member)->origin.pos, &start_m, &ray.from) != VAST_OK)
        return;
    if (member->is_struck && vast_land_ray(physics->desc.land, &ray, &any, NULL) == VAST_OK && any.obstacle.patch &&
        any.distance_m > 0) {
        stop_short(physics, member, start_m, any.distance_m, any.normal);
        end_closing(physics, member, NULL, any.normal);
    } else if (vast_terrain_ray(vast_land_terrain(physics->desc.land), &ray.from, &travel, ray.length_m, &ground,
                                NULL) == VAST_OK) {
        stop_short(physics, member, start_m, ground.distance_m, ground.normal);
    }
}

void vasti_impacts_stop(const vast_physics *physics, vasti_member *member) {
    vasti_member *other = vasti_member_course(physics, member)->impact.body;
    if (member->is_struck && other)
        stop_at_body(physics, member, other);
    if (member->is_grounded)
        stop_at_land(physics, member);
}
