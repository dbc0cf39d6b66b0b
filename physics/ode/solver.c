// The life of an ODE world, its step, and the lists of its islands' bodies.
#include "solver.h"

// Contacts that may overlap a little stay made from step to step, which lets a stack come to rest.
#define CONTACT_LAYER_M 0.001
#define SLEEP_BELOW_SPEED 0.03
#define SLEEP_AFTER_S 0.5

vast_result vasti_ode_start(vasti_ode_solver *solver, vast_error *error) {
    // ODE counts these calls, so each solver makes its own.
    if (!dInitODE2(0))
        return vasti_fail(error, VAST_ERR_MEMORY, "ODE could not start");
    dWorldID world = solver->world = dWorldCreate();
    solver->contacts = dJointGroupCreate(0);
    dWorldSetContactSurfaceLayer(world, CONTACT_LAYER_M);
    dWorldSetAutoDisableFlag(world, 1);
    dWorldSetAutoDisableLinearThreshold(world, SLEEP_BELOW_SPEED);
    dWorldSetAutoDisableAngularThreshold(world, SLEEP_BELOW_SPEED);
    dWorldSetAutoDisableTime(world, SLEEP_AFTER_S);
    return VAST_OK;
}

void vasti_ode_stop(vasti_ode_solver *solver) {
    if (solver->world) {
        dJointGroupDestroy(solver->contacts);
        dWorldDestroy(solver->world);
        dCloseODE();
    }
    vasti_cell_map_release(&solver->places, &solver->host);
    VASTI_RELEASE_ARRAY(&solver->host, solver->geoms);
    VASTI_RELEASE_ARRAY(&solver->host, solver->pairs);
    vasti_broad_phase_release(&solver->broad_phase, &solver->host);
}

vast_result vasti_ode_enter_thread(vast_error *error) {
    if (!dAllocateODEDataForThread((unsigned)dAllocateMaskAll))
        return vasti_fail(error, VAST_ERR_MEMORY, "ODE ran out of memory");
    return VAST_OK;
}

vast_result vasti_ode_solve(vasti_ode_solver *solver, double step_s, unsigned long *seed, vast_error *error) {
    // With a seed of its own, a solver does the same whatever others there are.
    unsigned long outside = dRandGetSeed();
    dRandSetSeed(*seed);
    int stepped = dWorldQuickStep(solver->world, step_s);
    *seed = dRandGetSeed();
    dRandSetSeed(outside);
    return stepped ? VAST_OK : vasti_fail(error, VAST_ERR_MEMORY, "ODE ran out of memory");
}

// ---- Islands

void vasti_ode_island_release(vasti_ode_solver *solver, vasti_ode_island *island) {
    if (island->space)
        dSpaceDestroy(island->space);
    VASTI_RELEASE_ARRAY(&solver->host, island->bodies);
}

vast_result vasti_ode_island_reserve(vasti_ode_solver *solver, vasti_ode_island *island, vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(&solver->host, island->bodies, island->bodies.count + 1, error));
    return vasti_cell_map_reserve(&solver->places, &solver->host, solver->places.count + 1, error);
}

static void file_at(vasti_ode_solver *solver, vasti_ode_island *island, dBodyID body, size_t place) {
    vast_cell_key key = vasti_body_key(body);
    island->bodies.items[place] = body;
    vasti_cell_map_put(&solver->places, &key, place + 1);
}

void vasti_ode_island_enter(vasti_ode_solver *solver, vasti_ode_island *island, dBodyID body) {
    file_at(solver, island, body, island->bodies.count++);
}

void vasti_ode_island_leave(vasti_ode_solver *solver, vasti_ode_island *island, dBodyID body) {
    vast_cell_key key = vasti_body_key(body);
    dBodyID last = island->bodies.items[--island->bodies.count];
    file_at(solver, island, last, vasti_cell_map_get(&solver->places, &key) - 1);
    vasti_cell_map_remove(&solver->places, &key);
}

bool vasti_ode_has_body(const vasti_ode_solver *solver, dBodyID body) {
    vast_cell_key key = vasti_body_key(body);
    return vasti_cell_map_get(&solver->places, &key) != 0;
}
