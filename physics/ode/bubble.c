// A bubble's life, its bodies, and its step.
#include "bubble.h"
#include "base/desc.h"
#include "space/fixed.h"

enum { USUAL_BOUNDARY_M = 256, LONGEST_STEP_S = 1 };

// Contacts that may overlap a little stay made from step to step, which lets a stack come to rest.
#define CONTACT_LAYER_M 0.001
#define SLEEP_BELOW_SPEED 0.03
#define SLEEP_AFTER_S 0.5

// ODE ends the process when it meets a NaN, or makes one by overflow.
#define LARGEST_VALUE 1e30

static bool suits_ode(vast_dvec3 v) {
    return vasti_length(v) < LARGEST_VALUE;
}

static void start_world(vast_bubble *bubble) {
    dWorldID world = bubble->world = dWorldCreate();
    bubble->space = dSimpleSpaceCreate(NULL);
    bubble->contacts = dJointGroupCreate(0);
    dWorldSetGravity(world, bubble->desc.gravity.x, bubble->desc.gravity.y, bubble->desc.gravity.z);
    dWorldSetContactSurfaceLayer(world, CONTACT_LAYER_M);
    dWorldSetAutoDisableFlag(world, 1);
    dWorldSetAutoDisableLinearThreshold(world, SLEEP_BELOW_SPEED);
    dWorldSetAutoDisableAngularThreshold(world, SLEEP_BELOW_SPEED);
    dWorldSetAutoDisableTime(world, SLEEP_AFTER_S);
}

static vast_result start(vast_bubble *bubble, vast_error *error) {
    const vast_bubble_desc *desc = &bubble->desc;
    vast_view_desc policy = {.struct_size = sizeof policy,
                             .host = &bubble->host,
                             .frames = desc->frames,
                             .origin = desc->origin,
                             .boundary = vasti_or(desc->boundary_m, USUAL_BOUNDARY_M),
                             .follow = desc->follow,
                             .speed_boundary = desc->speed_boundary_m_s};
    VASTI_TRY(vast_view_create(&policy, &bubble->view, error));
    VASTI_TRY(vast_view_subscribe(bubble->view, 0, vasti_bubble_repair, bubble, NULL, error));
    // ODE counts these calls, so each bubble makes its own.
    if (!dInitODE2(0))
        return vasti_fail(error, VAST_ERR_MEMORY, "ODE could not start");
    start_world(bubble);
    return VAST_OK;
}

vast_result vast_bubble_create(const vast_bubble_desc *desc, vast_bubble **out, vast_error *error) {
    vast_bubble made = {0};
    VASTI_READ(vast_bubble_desc, &made.desc, desc, error);
    VASTI_TRY(vasti_host_read(&made.host, made.desc.host, error));
    if (!suits_ode(made.desc.gravity))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the gravity is NaN, or past 1e30");
    if (made.desc.origin && made.desc.origin->units_per_m != 1)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "physics never zooms: set the origin's units_per_m to 1");
    vast_bubble *bubble = vasti_allocate(&made.host, 1, sizeof *bubble, error);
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
    if (bubble->world) {
        dJointGroupDestroy(bubble->contacts);
        dSpaceDestroy(bubble->space);
        dWorldDestroy(bubble->world);
        dCloseODE();
    }
    vast_host host = bubble->host;
    vast_view_destroy(bubble->view);
    vasti_cell_map_release(&bubble->places, &host);
    VASTI_RELEASE_ARRAY(&host, bubble->bodies);
    VASTI_RELEASE_ARRAY(&host, bubble->shapes);
    VASTI_RELEASE_ARRAY(&host, bubble->flights);
    vasti_release(&host, bubble, 1, sizeof *bubble);
}

dWorldID vast_bubble_world(const vast_bubble *bubble) {
    return bubble->world;
}

dSpaceID vast_bubble_space(const vast_bubble *bubble) {
    return bubble->space;
}

const vast_origin *vast_bubble_origin(const vast_bubble *bubble) {
    return vast_view_origin(bubble->view);
}

// ---- Bodies

static vast_cell_key key_of(dBodyID body) {
    return (vast_cell_key){.x = (int64_t)(uintptr_t)body};
}

static vast_result find(const vast_bubble *bubble, dBodyID body, size_t *place, vast_error *error) {
    vast_cell_key key = key_of(body);
    size_t found = vasti_cell_map_get(&bubble->places, &key);
    if (!found)
        return vasti_fail(error, VAST_ERR_STALE, "the body was removed, or belongs to another bubble");
    *place = found - 1;
    return VAST_OK;
}

static void file_at(vast_bubble *bubble, dBodyID body, size_t place) {
    vast_cell_key key = key_of(body);
    bubble->bodies.items[place] = body;
    vasti_cell_map_put(&bubble->places, &key, place + 1);
}

static void write_state(dBodyID body, const vast_local *state) {
    vasti_body_pose(body, state->pos, state->rotation);
    dBodySetLinearVel(body, state->velocity.x, state->velocity.y, state->velocity.z);
    dBodySetAngularVel(body, state->spin.x, state->spin.y, state->spin.z);
    dBodyEnable(body);
}

vast_result vast_bubble_add(vast_bubble *bubble, const vast_body *state, dBodyID *out, vast_error *error) {
    vast_local local;
    VASTI_TRY(vast_body_to_view(bubble->desc.frames, state, vast_bubble_origin(bubble), &local, error));
    VASTI_TRY(VASTI_RESERVE(&bubble->host, bubble->bodies, bubble->bodies.count + 1, error));
    VASTI_TRY(vasti_cell_map_reserve(&bubble->places, &bubble->host, bubble->bodies.count + 1, error));
    *out = dBodyCreate(bubble->world);
    write_state(*out, &local);
    file_at(bubble, *out, bubble->bodies.count++);
    return VAST_OK;
}

vast_result vast_bubble_remove(vast_bubble *bubble, dBodyID body) {
    size_t place;
    VASTI_TRY(find(bubble, body, &place, NULL));
    file_at(bubble, bubble->bodies.items[--bubble->bodies.count], place);
    vast_cell_key key = key_of(body);
    vasti_cell_map_remove(&bubble->places, &key);
    for (dGeomID geom; (geom = dBodyGetFirstGeom(body));)
        dGeomDestroy(geom);
    dBodyDestroy(body);
    return VAST_OK;
}

const dBodyID *vast_bubble_bodies(const vast_bubble *bubble, size_t *count) {
    *count = bubble->bodies.count;
    return bubble->bodies.items;
}

vast_result vast_bubble_get(const vast_bubble *bubble, dBodyID body, vast_body *out, vast_error *error) {
    size_t place;
    VASTI_TRY(find(bubble, body, &place, error));
    vast_local local = {vasti_from_ode(dBodyGetPosition(body)), vasti_rotation_from_ode(dBodyGetQuaternion(body)),
                        vasti_from_ode(dBodyGetLinearVel(body)), vasti_from_ode(dBodyGetAngularVel(body))};
    return vast_body_from_view(&local, vast_bubble_origin(bubble), out, error);
}

vast_result vast_bubble_set(vast_bubble *bubble, dBodyID body, const vast_body *state, vast_error *error) {
    size_t place;
    vast_local local;
    VASTI_TRY(find(bubble, body, &place, error));
    VASTI_TRY(vast_body_to_view(bubble->desc.frames, state, vast_bubble_origin(bubble), &local, error));
    write_state(body, &local);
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
    dGeomSetPosition(geom, local.pos.x, local.pos.y, local.pos.z);
    dGeomSetQuaternion(geom, (dQuaternion){local.rotation.w, local.rotation.x, local.rotation.y, local.rotation.z});
    return VAST_OK;
}

// ---- Stepping

static vast_result check_bodies(const vast_bubble *bubble, vast_error *error) {
    for (size_t i = 0; i < bubble->bodies.count; i++) {
        dBodyID body = bubble->bodies.items[i];
        const dReal *vectors[] = {dBodyGetPosition(body), dBodyGetLinearVel(body), dBodyGetAngularVel(body),
                                  dBodyGetForce(body), dBodyGetTorque(body)};
        for (size_t v = 0; v < sizeof vectors / sizeof *vectors; v++)
            if (!suits_ode(vasti_from_ode(vectors[v])))
                return vasti_fail(error, VAST_ERR_ARGUMENT,
                                  "a body's position, velocity or force is NaN, or past 1e30");
    }
    return VAST_OK;
}

// The mean position and velocity of the waking bodies, and how many they are.
static size_t waking_centre(const vast_bubble *bubble, vast_local *centre) {
    vast_dvec3 pos = {0}, velocity = {0};
    size_t count = 0;
    for (size_t i = 0; i < bubble->bodies.count; i++) {
        dBodyID body = bubble->bodies.items[i];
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
    if (!dAllocateODEDataForThread((unsigned)dAllocateMaskAll))
        return vasti_fail(error, VAST_ERR_MEMORY, "ODE ran out of memory");
    vasti_bubble_find_contacts(bubble);
    // With a seed of its own, a bubble does the same whatever others there are.
    unsigned long outside = dRandGetSeed();
    dRandSetSeed(bubble->seed);
    int stepped = dWorldQuickStep(bubble->world, step_s);
    bubble->seed = dRandGetSeed();
    dRandSetSeed(outside);
    return stepped ? VAST_OK : vasti_fail(error, VAST_ERR_MEMORY, "ODE ran out of memory");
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
    VASTI_TRY(check_bodies(bubble, error));
    VASTI_TRY(vasti_bubble_gather(bubble, error));
    VASTI_TRY(vasti_bubble_survey(bubble, &anchored, error));
    if (anchored)
        VASTI_TRY(come_to_rest(bubble, error));
    vast_result simulated = simulate(bubble, step_s, error);
    dJointGroupEmpty(bubble->contacts);
    VASTI_TRY(simulated);
    VASTI_TRY(follow_bodies(bubble, anchored, time, error));
    return shift ? vast_view_catch_up(bubble->view, &before, shift, error) : VAST_OK;
}

vast_result vast_bubble_move(vast_bubble *bubble, const vast_pos *to, vast_shift *shift, vast_error *error) {
    bool anchored;
    VASTI_TRY(vasti_bubble_gather(bubble, error));
    VASTI_TRY(vasti_bubble_survey(bubble, &anchored, error));
    vast_origin moved = *vast_bubble_origin(bubble);
    moved.pos = *to;
    return vast_view_move(bubble->view, &moved, moved.time, shift, error);
}
