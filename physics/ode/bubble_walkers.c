// A walker among a bubble's geoms, and its forces on the bodies.
#include "bubble.h"
#include "motion/probe.h"
#include "physics/walker_push.h"

#include <vast/ode/motion.h>

// A probe, and the same in ODE's coordinates.
typedef struct search {
    vast_probe *probe;
    vast_probe local; // In ODE's axes. It holds the contacts of one geom at a time.
    vast_dvec3 centre;
    const vast_origin *origin;
    const vast_bubble *bubble;
} search;

static void hand_over(search *s, dBodyID body) {
    vast_dquat to_frame = s->origin->rotation;
    for (const vast_contact *c = s->local.contacts; c < s->local.contacts + s->local.count; c++) {
        vast_dvec3 normal = vasti_rotate(to_frame, c->normal);
        vast_contact *kept = vast_probe_add(s->probe, &normal, c->depth_m);
        if (!kept || !body)
            continue;
        dVector3 velocity;
        dBodyGetPointVel(body, s->centre.x, s->centre.y, s->centre.z, velocity);
        kept->velocity = vasti_add(vasti_rotate(to_frame, vasti_from_ode(velocity)), s->origin->velocity);
        kept->spin = vasti_rotate(to_frame, vasti_from_ode(dBodyGetAngularVel(body)));
        vast_dquat rotation = vasti_quat_multiply(to_frame, vasti_rotation_from_ode(dBodyGetQuaternion(body)));
        vast_dvec3 anchor = vasti_sub(vasti_from_ode(dBodyGetPosition(body)), s->centre);
        vasti_contact_anchor(kept, s->probe, vasti_rotate(to_frame, anchor), vasti_level_edge(s->probe, rotation));
        kept->owner = (uintptr_t)s->bubble;
        kept->body = (uintptr_t)body;
    }
    s->local.count = 0;
}

// The half sizes of the box round the probe.
static vast_dvec3 reach_of(const search *s) {
    double r = s->local.radius_m;
    return vasti_add(vasti_abs(s->local.half_axis), (vast_dvec3){r, r, r});
}

static bool is_near(const search *s, dGeomID geom) {
    dReal b[VASTI_BOUNDS];
    dGeomGetAABB(geom, b);
    vast_dvec3 low = vasti_sub(s->centre, reach_of(s)), high = vasti_add(s->centre, reach_of(s));
    return b[0] <= high.x && b[1] >= low.x && b[2] <= high.y && b[3] >= low.y && b[4] <= high.z && b[5] >= low.z;
}

static void search_geom(void *user, dGeomID geom) {
    search *s = user;
    if (!vasti_ode_stops_walkers(geom))
        return;
    if (dGeomIsSpace(geom)) {
        vasti_space_visit((dSpaceID)geom, s->centre, reach_of(s), search_geom, s);
    } else if (is_near(s, geom)) {
        vasti_ode_probe(geom, s->centre, &s->local);
        hand_over(s, dGeomGetBody(geom));
    }
}

void vast_bubble_collide(void *bubble, vast_probe *probe) {
    const vast_origin *origin = vast_bubble_origin(bubble);
    search s = {probe,
                {.half_axis = vasti_unrotate(origin->rotation, probe->half_axis), .radius_m = probe->radius_m},
                vast_origin_to_view(origin, &probe->centre),
                origin,
                bubble};
    if (vasti_ode_enter_thread(NULL) == VAST_OK)
        vasti_space_visit(vast_bubble_space(bubble), s.centre, reach_of(&s), search_geom, &s);
}

// ---- Forces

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
        vast_dvec3 force =
            vasti_unrotate(vast_bubble_origin(bubble)->rotation,
                           vasti_walker_push(bump, state.velocity, vasti_ode_body_mass(body), force_n, step_s));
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
    vast_dvec3 force = vasti_unrotate(origin->rotation, vasti_walker_weight(walker, gravity, mass_kg));
    vast_dvec3 feet = vast_origin_to_view(origin, &walker->pos);
    dBodyEnable(body);
    dBodyAddForceAtPos(body, force.x, force.y, force.z, feet.x, feet.y, feet.z);
    return VAST_OK;
}
