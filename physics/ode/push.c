// A walker's forces on a bubble's bodies.
#include "bubble.h"

#include <vast/ode/motion.h>

// The body that a contact names, if it is this bubble's and can be moved. Otherwise NULL.
static dBodyID loose_body(const vast_bubble *bubble, uint64_t owner, uint64_t number, vast_body *state) {
    dBodyID body = (dBodyID)(uintptr_t)number; // NOLINT(performance-no-int-to-ptr): checked before it is used.
    bool known = owner == (uintptr_t)bubble && vast_bubble_get(bubble, body, state, NULL) == VAST_OK;
    return known && !dBodyIsKinematic(body) ? body : NULL;
}

vast_result vast_bubble_push(vast_bubble *bubble, const vast_walker_events *events, double force_n, double step_s,
                             vast_error *error) {
    if (!vasti_positive(force_n) || !vasti_positive(step_s) || events->bump_count > VAST_MAX_BUMPS)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a push needs a positive force and time, and a walker's events");
    for (const vast_bump *bump = events->bumps; bump < events->bumps + events->bump_count; bump++) {
        vast_body state;
        dBodyID body = loose_body(bubble, bump->owner, bump->body, &state);
        if (!body)
            continue;
        dMass mass;
        dBodyGetMass(body, &mass);
        double lacking = bump->speed_m_s - vasti_dot(state.velocity, bump->direction);
        vast_dvec3 force = vasti_scale(vasti_unrotate(vast_bubble_origin(bubble)->rotation, bump->direction),
                                       vasti_clamp(mass.mass * lacking / step_s, 0, force_n));
        dBodyEnable(body);
        dBodyAddForce(body, force.x, force.y, force.z);
    }
    return VAST_OK;
}

vast_result vast_bubble_press(vast_bubble *bubble, const vast_walker *walker, const vast_gravity *gravity,
                              double mass_kg, vast_error *error) {
    if (!vasti_positive(mass_kg))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a walker's mass must be positive; it is %g kg", mass_kg);
    vast_body state;
    dBodyID body = loose_body(bubble, walker->floor.owner, walker->floor.body, &state);
    if (!body || walker->state != VAST_WALKER_GROUNDED)
        return VAST_OK;
    const vast_origin *origin = vast_bubble_origin(bubble);
    vast_dvec3 weight = vasti_scale(vast_gravity_at(gravity, &walker->pos).acceleration, mass_kg),
               force = vasti_unrotate(origin->rotation, weight), feet = vast_origin_to_view(origin, &walker->pos);
    dBodyEnable(body);
    dBodyAddForceAtPos(body, force.x, force.y, force.z, feet.x, feet.y, feet.z);
    return VAST_OK;
}
