// ODE as a `vast_engine`. Its worlds are islands in one ODE world, so a body keeps everything when it changes island.
#include "base/desc.h"
#include "colliders.h"

// Past these, ODE's inverse of an inertia overflows, and it ends the process.
#define LEAST_MASS_KG 1e-20
#define MOST_MASS_KG 1e30
#define LEAST_SIZE_M 1e-9

enum { FIRST_SEED = 1 };

typedef struct world {
    vasti_ode_island island;
    struct world *next, *next_spare;
} world;

typedef struct engine {
    vasti_ode_solver solver;
    vasti_ode_colliders colliders;
    // Has the bodies that are in no world, and the geoms of those that were removed. All worlds follow it, spare or
    // not.
    world outside;
    world *spare;
    vasti_cell_map homes; // From a body's address to its world's.
    dGeomID ray;
} engine;

static world *home_of(const engine *e, dBodyID body) {
    const vast_cell_key key = vasti_body_key(body);
    return (world *)vasti_cell_map_get(&e->homes, &key); // NOLINT(performance-no-int-to-ptr): it was a pointer.
}

static void destroy(void *user) {
    engine *e = user;
    const vast_host host = e->solver.host;
    for (world *w = &e->outside, *next; w; w = next) {
        next = w->next;
        vasti_ode_island_release(&e->solver, &w->island);
        if (w != &e->outside)
            vasti_release(&host, w, 1, sizeof *w);
    }
    if (e->ray)
        dGeomDestroy(e->ray);
    vasti_ode_colliders_release(&e->colliders, &host);
    vasti_ode_stop(&e->solver);
    vasti_cell_map_release(&e->homes, &host);
    vasti_release(&host, e, 1, sizeof *e);
}

// ---- Worlds

static vast_result create_world(void *user, void **out, vast_error *error) {
    engine *e = user;
    world *w = e->spare;
    if (w) {
        e->spare = w->next_spare;
    } else {
        if (!(w = vasti_allocate(&e->solver.host, 1, sizeof *w, error)))
            return VAST_ERR_MEMORY;
        *w = (world){.island.space = dSimpleSpaceCreate(NULL), .next = e->outside.next};
        e->outside.next = w;
    }
    *out = w;
    return VAST_OK;
}

static void destroy_world(void *user, void *native) {
    engine *e = user;
    world *w = native;
    // The user may have taken a geom off its body, and still holds it.
    while (dSpaceGetNumGeoms(w->island.space))
        vasti_space_take(e->outside.island.space, dSpaceGetGeom(w->island.space, 0));
    w->next_spare = e->spare;
    e->spare = w;
}

static void shift_world(void *user, void *native, const vast_dvec3 *offset_m) {
    engine *e = user;
    const world *w = native;
    // Each collider made room for itself.
    (void)vasti_ode_gather(&e->solver, &w->island, VASTI_STATIC_GEOMS, NULL);
    vasti_ode_shift(&e->solver, &w->island, *offset_m);
}

static vast_result create_collider(void *user, void *native, const vast_engine_shape *shape, const vast_dvec3 *pos_m,
                                   const vast_dquat *rotation, void **out, vast_error *error) {
    engine *e = user;
    dSpaceID space = ((world *)native)->island.space;
    dGeomID geom;
    VASTI_TRY(VASTI_RESERVE(&e->solver.host, e->solver.geoms, (size_t)dSpaceGetNumGeoms(space) + 1, error));
    VASTI_TRY(vasti_ode_collider_create(&e->colliders, &e->solver.host, shape, &geom, error));
    vasti_geom_pose(geom, *pos_m, vasti_quat_unit(*rotation));
    dSpaceAdd(space, geom);
    *out = geom;
    return VAST_OK;
}

static void destroy_collider(void *user, void *native, void *collider) {
    (void)native;
    vasti_ode_collider_destroy(&((engine *)user)->colliders, collider);
}

// ---- Bodies

static vast_result create_body(void *user, const vast_engine_shape *shape, double mass_kg, void **out,
                               vast_error *error) {
    engine *e = user;
    const double radius = shape->radius_m;
    const vast_dvec3 half = vasti_add(shape->half_m, (vast_dvec3){radius, radius, radius});
    if (!vasti_suits_ode(half) || vasti_min(half.x, vasti_min(half.y, half.z)) < LEAST_SIZE_M)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "ODE takes a body from 1e-9 to 1e30 m thick along each axis");
    if (mass_kg != 0 && !(mass_kg >= LEAST_MASS_KG && mass_kg <= MOST_MASS_KG))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "ODE takes a mass of zero, or from 1e-20 to 1e30 kg; this is %g kg",
                          mass_kg);
    dBodyID body = *out = dBodyCreate(e->solver.world);
    dGeomSetBody(vasti_ode_solid_create(&e->colliders, shape), body);
    if (mass_kg == 0) {
        dBodySetKinematic(body);
        return VAST_OK;
    }
    dMass mass;
    if (shape->kind == VAST_SHAPE_BOX)
        dMassSetBoxTotal(&mass, mass_kg, 2 * half.x, 2 * half.y, 2 * half.z);
    else
        dMassSetCapsuleTotal(&mass, mass_kg, 3, radius, 2 * shape->half_m.z);
    dBodySetMass(body, &mass);
    return VAST_OK;
}

static void destroy_body(void *user, void *body) {
    (void)user;
    vasti_ode_body_destroy(body);
}

static void take_geoms(const world *w, dBodyID body) {
    for (dGeomID geom = dBodyGetFirstGeom(body); geom; geom = dBodyGetNextGeom(geom))
        vasti_space_take(w->island.space, geom);
}

static void forget_forces(dBodyID body) {
    dBodySetForce(body, 0, 0, 0);
    dBodySetTorque(body, 0, 0, 0);
}

static void enter(engine *e, world *w, dBodyID body) {
    const vast_cell_key key = vasti_body_key(body);
    vasti_ode_island_enter(&e->solver, &w->island, body);
    vasti_cell_map_put(&e->homes, &key, (uintptr_t)w);
    take_geoms(w, body);
}

// ODE solves each group of bodies that touch in a random order, and then calls this for them. So every group draws the
// same numbers, whatever was solved before it.
static void restart_random_numbers(dBodyID body) {
    (void)body;
    dRandSetSeed(FIRST_SEED);
}

static vast_result add_body(void *user, void *body, vast_error *error) {
    engine *e = user;
    if (dBodyGetWorld(body) != e->solver.world)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the body is of another ODE world; make it in vast_ode_world");
    VASTI_TRY(vasti_ode_island_reserve(&e->solver, &e->outside.island, error));
    VASTI_TRY(vasti_cell_map_reserve(&e->homes, &e->solver.host, e->homes.count + 1, error));
    enter(e, &e->outside, body);
    dBodySetMovedCallback(body, restart_random_numbers);
    return VAST_OK;
}

// ODE goes on stepping it until it is destroyed, so it is left at rest.
static void remove_body(engine *e, dBodyID body) {
    const vast_cell_key key = vasti_body_key(body);
    vasti_ode_island_leave(&e->solver, &home_of(e, body)->island, body);
    vasti_cell_map_remove(&e->homes, &key);
    take_geoms(&e->outside, body);
    for (dJointID joint; (joint = dBodyGetJoint(body, 0));) {
        for (int end = 0; end < 2; end++)
            if (dJointGetBody(joint, end))
                dBodyEnable(dJointGetBody(joint, end));
        dJointAttach(joint, NULL, NULL);
    }
    dBodySetLinearVel(body, 0, 0, 0);
    dBodySetAngularVel(body, 0, 0, 0);
    forget_forces(body);
    dBodyEnable(body);
}

static vast_result move_body(void *user, void *body, void *from, void *to, const vast_dvec3 *offset_m,
                             vast_error *error) {
    engine *e = user;
    world *home = home_of(e, body), *next = to;
    (void)from;
    if (!next) {
        remove_body(e, body);
        return VAST_OK;
    }
    if (next != home) {
        VASTI_TRY(vasti_ode_island_reserve(&e->solver, &next->island, error));
        vasti_ode_island_leave(&e->solver, &home->island, body);
        enter(e, next, body);
    }
    if (!vasti_is_zero(*offset_m))
        vasti_ode_carry_joints(body, *offset_m);
    return VAST_OK;
}

static void read_body(void *user, void *body, vast_engine_body *out) {
    (void)user;
    const bool is_kinematic = dBodyIsKinematic(body);
    out->state = vasti_ode_body_read(body);
    out->radius_m = vasti_ode_body_reach(body);
    out->mass_kg = is_kinematic ? 0 : vasti_ode_body_mass(body);
    out->force_n = vasti_from_ode(dBodyGetForce(body));
    out->is_asleep = is_kinematic ? vasti_ode_body_is_still(body) : !dBodyIsEnabled(body);
    out->is_weightless = !dBodyGetGravityMode(body);
}

static void write_body(void *user, void *body, const vast_local *state) {
    (void)user;
    vasti_ode_body_write(body, state);
    if (!vasti_suits_ode(vasti_from_ode(dBodyGetForce(body))) || !vasti_suits_ode(vasti_from_ode(dBodyGetTorque(body))))
        forget_forces(body);
}

static void wake_body(void *user, void *body) {
    (void)user;
    dBodyEnable(body);
}

static void push_body(void *user, void *body, const vast_dvec3 *force_n, const vast_dvec3 *torque_n_m) {
    (void)user;
    dBodyAddForce(body, force_n->x, force_n->y, force_n->z);
    dBodyAddTorque(body, torque_n_m->x, torque_n_m->y, torque_n_m->z);
}

// The body at a joint's other end, or NULL for the world.
static dBodyID partner_of(dBodyID body, dJointID joint) {
    return dJointGetBody(joint, dJointGetBody(joint, 0) == body);
}

static size_t list_joints(void *user, vast_engine_joint *joints, size_t capacity) {
    const engine *e = user;
    size_t count = 0;
    for (const world *w = &e->outside; w; w = w->next)
        for (size_t i = 0; i < w->island.bodies.count; i++) {
            dBodyID body = w->island.bodies.items[i];
            for (int j = dBodyGetNumJoints(body); j-- > 0;) {
                dJointID joint = dBodyGetJoint(body, j);
                dBodyID partner = partner_of(body, joint);
                const bool is_partners = partner && dJointGetBody(joint, 0) == partner && home_of(e, partner);
                // A motor that only turns a body does not tie it to the frame.
                const bool only_turns = !partner && dJointGetType(joint) == dJointTypeAMotor;
                if (is_partners || only_turns || !dJointIsEnabled(joint))
                    continue;
                if (count++ < capacity)
                    joints[count - 1] = (vast_engine_joint){body, partner};
            }
        }
    return count;
}

static void probe_body(void *user, void *body, const vast_dvec3 *centre_m, vast_probe *probe) {
    (void)user;
    if (vasti_ode_enter_thread(NULL) != VAST_OK)
        return;
    for (dGeomID geom = dBodyGetFirstGeom(body); geom; geom = dBodyGetNextGeom(geom))
        if (vasti_ode_stops_walkers(geom))
            vasti_ode_probe(geom, *centre_m, probe);
}

static int cast_body(void *user, void *body, const vast_dvec3 *from_m, const vast_dvec3 *to_m, double radius_m,
                     double *share, vast_dvec3 *normal) {
    const engine *e = user;
    vasti_ode_cast cast = {.from = *from_m, .travel = vasti_sub(*to_m, *from_m), .radius = radius_m, .share = 1};
    bool is_met = false;
    if (vasti_ode_enter_thread(NULL) != VAST_OK)
        return 0;
    for (dGeomID geom = dBodyGetFirstGeom(body); geom; geom = dBodyGetNextGeom(geom))
        is_met |= dGeomIsEnabled(geom) && vasti_ode_cast_at(geom, e->ray, &cast);
    if (is_met) {
        *share = cast.share;
        *normal = cast.normal;
    }
    return is_met;
}

// ---- The step

static void prepare_body(const world *w, dBodyID body) {
    take_geoms(w, body);
    // ODE would stop one that is slow, and let one that stands still keep awake all that lies on it.
    if (dBodyIsKinematic(body))
        (vasti_ode_body_is_still(body) ? dBodyDisable : dBodyEnable)(body);
}

static vast_result collide_and_solve(engine *e, void *const *worlds, size_t count, double step_s, vast_error *error) {
    VASTI_TRY(vasti_ode_enter_thread(error));
    for (const world *w = e->outside.next; w; w = w->next) {
        VASTI_TRY(vasti_ode_check_bodies(&w->island, error));
        for (size_t i = 0; i < w->island.bodies.count; i++)
            prepare_body(w, w->island.bodies.items[i]);
    }
    for (size_t i = 0; i < count; i++) {
        const vasti_ode_island *island = &((const world *)worlds[i])->island;
        bool anchored;
        VASTI_TRY(vasti_ode_gather(&e->solver, island, VASTI_ALL_GEOMS, error));
        VASTI_TRY(vasti_ode_survey(&e->solver, island, &anchored, error));
        VASTI_TRY(vasti_ode_find_contacts(&e->solver, island, step_s, error));
    }
    unsigned long seed = FIRST_SEED;
    return vasti_ode_solve(&e->solver, step_s, &seed, error);
}

static vast_result step(void *user, void *const *worlds, size_t count, double step_s, vast_error *error) {
    engine *e = user;
    const vast_result result = count ? collide_and_solve(e, worlds, count, step_s, error) : VAST_OK;
    dJointGroupEmpty(e->solver.contacts);
    // ODE lets forces pile up on a sleeper.
    for (const world *w = e->outside.next; w && result == VAST_OK; w = w->next)
        for (size_t i = 0; i < w->island.bodies.count; i++)
            forget_forces(w->island.bodies.items[i]);
    return result;
}

// ---- Public calls

vast_result vast_ode_physics_create(const vast_physics_desc *desc, const vast_ode_desc *ode, vast_physics **out,
                                    vast_error *error) {
    vast_physics_desc physics;
    vasti_ode_solver solver = {.skips_sleepers = true, .steadies_capsules = true};
    VASTI_READ(vast_physics_desc, &physics, desc, error);
    VASTI_READ(vast_ode_desc, &solver.desc, ode, error);
    VASTI_TRY(vasti_host_read(&solver.host, physics.host, error));
    engine *e = vasti_allocate(&solver.host, 1, sizeof *e, error);
    if (!e)
        return VAST_ERR_MEMORY;
    e->solver = solver;
    e->solver.ground = &e->colliders.ground;
    const vast_result started = vasti_ode_start(&e->solver, error);
    if (started != VAST_OK) {
        destroy(e);
        return started;
    }
    e->outside.island.space = dSimpleSpaceCreate(NULL);
    e->ray = dCreateRay(NULL, 1);
    const vast_engine calls = {.struct_size = sizeof calls,
                               .user = e,
                               .destroy = destroy,
                               .create_world = create_world,
                               .destroy_world = destroy_world,
                               .shift_world = shift_world,
                               .step = step,
                               .create_body = create_body,
                               .destroy_body = destroy_body,
                               .add_body = add_body,
                               .move_body = move_body,
                               .read_body = read_body,
                               .write_body = write_body,
                               .wake_body = wake_body,
                               .push_body = push_body,
                               .list_joints = list_joints,
                               .create_collider = create_collider,
                               .destroy_collider = destroy_collider,
                               .probe_body = probe_body,
                               .cast_body = cast_body};
    return vast_physics_create(desc, &calls, out, error);
}

static const engine *engine_of(const vast_physics *physics) {
    const vast_engine *calls = vast_physics_engine(physics);
    return calls->step == step ? calls->user : NULL;
}

dWorldID vast_ode_world(const vast_physics *physics) {
    const engine *e = engine_of(physics);
    return e ? e->solver.world : NULL;
}

dSpaceID vast_ode_space(const vast_physics *physics, vast_body_id body) {
    const engine *e = engine_of(physics);
    const world *w = e ? home_of(e, vast_physics_native(physics, body)) : NULL;
    return w && w != &e->outside ? w->island.space : NULL;
}
