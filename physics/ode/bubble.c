// A bubble's life, its bodies, and its step.
#include "bubble.h"
#include "base/desc.h"
#include "space/fixed.h"

enum { USUAL_BOUNDARY_M = 256, LONGEST_STEP_S = 1 };

// The subscriber to the bubble's own view. Its geoms have been gathered.
static void repair(void *user, const vast_shift *shift) {
    const vast_bubble *bubble = user;
    vasti_ode_shift(&bubble->solver, &bubble->island, shift->offset);
    for (size_t i = 0; i < bubble->island.bodies.count && !vasti_is_zero(shift->velocity); i++) {
        // A sleeper keeps still in ODE, and from now on this one must not.
        dBodyID body = bubble->island.bodies.items[i];
        vast_dvec3 velocity = vasti_add(vasti_from_ode(dBodyGetLinearVel(body)), shift->velocity);
        dBodySetLinearVel(body, velocity.x, velocity.y, velocity.z);
        dBodyEnable(body);
    }
}

static vast_result start(vast_bubble *bubble, vast_error *error) {
    const vast_bubble_desc *desc = &bubble->desc;
    vast_view_desc policy = {.struct_size = sizeof policy,
                             .host = &bubble->solver.host,
                             .frames = desc->frames,
                             .origin = desc->origin,
                             .boundary = vasti_or(desc->boundary_m, USUAL_BOUNDARY_M),
                             .follow = desc->follow,
                             .speed_boundary = desc->speed_boundary_m_s};
    VASTI_TRY(vast_view_create(&policy, &bubble->view, error));
    VASTI_TRY(vast_view_subscribe(bubble->view, 0, repair, bubble, NULL, error));
    bubble->solver.desc = (vast_ode_desc){.user = desc->user, .contact = desc->contact};
    VASTI_TRY(vasti_ode_start(&bubble->solver, error));
    dWorldSetGravity(bubble->solver.world, desc->gravity.x, desc->gravity.y, desc->gravity.z);
    bubble->island.space = dSimpleSpaceCreate(NULL);
    return VAST_OK;
}

vast_result vast_bubble_create(const vast_bubble_desc *desc, vast_bubble **out, vast_error *error) {
    vast_bubble made = {0};
    VASTI_READ(vast_bubble_desc, &made.desc, desc, error);
    VASTI_TRY(vasti_host_read(&made.solver.host, made.desc.host, error));
    if (!vasti_suits_ode(made.desc.gravity))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the gravity is NaN, or past 1e30");
    if (made.desc.origin && made.desc.origin->units_per_m != 1)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "physics never zooms: set the origin's units_per_m to 1");
    vast_bubble *bubble = vasti_allocate(&made.solver.host, 1, sizeof *bubble, error);
    if (!bubble)
        return VAST_ERR_MEMORY;
    *bubble = made;
    vast_result result = start(bubble, error);
    if (result == VAST_OK)
        *out = bubble;
    else
        vast_bubble_destroy(bubble);
    return result;
}

void vast_bubble_destroy(vast_bubble *bubble) {
    if (!bubble)
        return;
    vast_host host = bubble->solver.host;
    vasti_ode_island_release(&bubble->solver, &bubble->island);
    vasti_ode_stop(&bubble->solver);
    vast_view_destroy(bubble->view);
    VASTI_RELEASE_ARRAY(&host, bubble->flights);
    vasti_release(&host, bubble, 1, sizeof *bubble);
}

dWorldID vast_bubble_world(const vast_bubble *bubble) {
    return bubble->solver.world;
}

dSpaceID vast_bubble_space(const vast_bubble *bubble) {
    return bubble->island.space;
}

const vast_origin *vast_bubble_origin(const vast_bubble *bubble) {
    return vast_view_origin(bubble->view);
}

// ---- Bodies

static vast_result find(const vast_bubble *bubble, dBodyID body, vast_error *error) {
    if (!vasti_ode_has_body(&bubble->solver, body))
        return vasti_fail(error, VAST_ERR_STALE, "the body was removed, or belongs to another bubble");
    return VAST_OK;
}

vast_result vast_bubble_add(vast_bubble *bubble, const vast_body *state, dBodyID *out, vast_error *error) {
    vast_local local;
    VASTI_TRY(vast_body_to_view(bubble->desc.frames, state, vast_bubble_origin(bubble), &local, error));
    VASTI_TRY(vasti_ode_island_reserve(&bubble->solver, &bubble->island, error));
    *out = dBodyCreate(bubble->solver.world);
    vasti_ode_body_write(*out, &local);
    vasti_ode_island_enter(&bubble->solver, &bubble->island, *out);
    return VAST_OK;
}

vast_result vast_bubble_remove(vast_bubble *bubble, dBodyID body) {
    VASTI_TRY(find(bubble, body, NULL));
    vasti_ode_island_leave(&bubble->solver, &bubble->island, body);
    vasti_ode_body_destroy(body);
    return VAST_OK;
}

const dBodyID *vast_bubble_bodies(const vast_bubble *bubble, size_t *count) {
    *count = bubble->island.bodies.count;
    return bubble->island.bodies.items;
}

vast_result vast_bubble_get(const vast_bubble *bubble, dBodyID body, vast_body *out, vast_error *error) {
    VASTI_TRY(find(bubble, body, error));
    vast_local local = vasti_ode_body_read(body);
    return vast_body_from_view(&local, vast_bubble_origin(bubble), out, error);
}

vast_result vast_bubble_set(vast_bubble *bubble, dBodyID body, const vast_body *state, vast_error *error) {
    vast_local local;
    VASTI_TRY(find(bubble, body, error));
    VASTI_TRY(vast_body_to_view(bubble->desc.frames, state, vast_bubble_origin(bubble), &local, error));
    vasti_ode_body_write(body, &local);
    dBodyEnable(body);
    return VAST_OK;
}

vast_result vast_bubble_place(vast_bubble *bubble, dGeomID geom, const vast_pos *pos, const vast_dquat *rotation,
                              vast_error *error) {
    if (dGeomIsSpace(geom) || dGeomGetClass(geom) == dPlaneClass || dGeomGetBody(geom))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a space, a plane, or a geom that has a body cannot be placed");
    const vast_origin *origin = vast_bubble_origin(bubble);
    vast_body state = {.frame = origin->frame, .pos = *pos, .rotation = rotation ? *rotation : (vast_dquat){0}};
    vast_local local;
    VASTI_TRY(vast_body_to_view(NULL, &state, origin, &local, error));
    vasti_geom_pose(geom, local.pos, local.rotation);
    return VAST_OK;
}

// ---- Stepping

static vast_result gather_and_survey(vast_bubble *bubble, bool *anchored, vast_error *error) {
    VASTI_TRY(vasti_ode_gather(&bubble->solver, &bubble->island, VASTI_ALL_GEOMS, error));
    return vasti_ode_survey(&bubble->solver, &bubble->island, anchored, error);
}

// The mean position and velocity of the waking bodies, and how many they are.
static size_t waking_centre(const vast_bubble *bubble, vast_local *centre) {
    vast_dvec3 pos = {0}, velocity = {0};
    size_t count = 0;
    for (size_t i = 0; i < bubble->island.bodies.count; i++) {
        dBodyID body = bubble->island.bodies.items[i];
        if (!dBodyIsEnabled(body))
            continue;
        pos = vasti_add(pos, vasti_from_ode(dBodyGetPosition(body)));
        velocity = vasti_add(velocity, vasti_from_ode(dBodyGetLinearVel(body)));
        count++;
    }
    double share = count ? 1 / (double)count : 0;
    *centre = (vast_local){.pos = vasti_scale(pos, share), .velocity = vasti_scale(velocity, share)};
    return count;
}

static vast_result come_to_rest(vast_bubble *bubble, vast_error *error) {
    vast_origin still = *vast_bubble_origin(bubble);
    if (vasti_length(still.velocity) == 0)
        return VAST_OK;
    still.velocity = (vast_dvec3){0};
    return vast_view_move(bubble->view, &still, still.time, NULL, error);
}

static vast_result simulate(vast_bubble *bubble, double step_s, vast_error *error) {
    vast_local centre;
    if (!waking_centre(bubble, &centre))
        return VAST_OK;
    VASTI_TRY(vasti_ode_enter_thread(error));
    VASTI_TRY(vasti_ode_find_contacts(&bubble->solver, &bubble->island, step_s, error));
    return vasti_ode_solve(&bubble->solver, step_s, &bubble->seed, error);
}

static vast_result follow_bodies(vast_bubble *bubble, bool anchored, vast_fixed time, vast_error *error) {
    vast_origin now = *vast_bubble_origin(bubble);
    vast_local centre;
    vast_body focus;
    waking_centre(bubble, &centre);
    if (anchored)
        centre.velocity = (vast_dvec3){0};
    VASTI_TRY(vast_origin_transfer(NULL, &now, now.frame, time, &now, error));
    VASTI_TRY(vast_body_from_view(&centre, &now, &focus, error));
    return vast_view_update(bubble->view, &focus, time, NULL, error);
}

vast_result vast_bubble_step(vast_bubble *bubble, vast_fixed time, vast_shift *shift, vast_error *error) {
    vast_origin before = *vast_bubble_origin(bubble), reachable;
    double step_s = vast_fixed_to_double(vasti_fixed_sub(time, before.time));
    if (!(step_s > 0 && step_s <= LONGEST_STEP_S))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a step must go forward by up to a second; this is %g s", step_s);
    bool anchored;
    VASTI_TRY(vast_origin_transfer(bubble->desc.frames, &before, before.frame, time, &reachable, error));
    VASTI_TRY(vasti_ode_check_bodies(&bubble->island, error));
    VASTI_TRY(gather_and_survey(bubble, &anchored, error));
    if (anchored)
        VASTI_TRY(come_to_rest(bubble, error));
    vast_result simulated = simulate(bubble, step_s, error);
    dJointGroupEmpty(bubble->solver.contacts);
    VASTI_TRY(simulated);
    VASTI_TRY(follow_bodies(bubble, anchored, time, error));
    return shift ? vast_view_catch_up(bubble->view, &before, shift, error) : VAST_OK;
}

vast_result vast_bubble_move(vast_bubble *bubble, const vast_pos *to, vast_shift *shift, vast_error *error) {
    bool anchored;
    VASTI_TRY(gather_and_survey(bubble, &anchored, error));
    vast_origin moved = *vast_bubble_origin(bubble);
    moved.pos = *to;
    return vast_view_move(bubble->view, &moved, moved.time, shift, error);
}
