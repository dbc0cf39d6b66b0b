// Lists the geoms of any kind of ODE space.
#include "solver.h"

typedef struct listing {
    dGeomID finder;
    vasti_geom_visitor *visit;
    void *user;
    int count;
} listing;

static void visit_other(void *user, dGeomID a, dGeomID b) {
    listing *list = user;
    list->count++;
    list->visit(list->user, a == list->finder ? b : a);
}

size_t vasti_space_visit(dSpaceID space, vast_dvec3 centre, vast_dvec3 half, vasti_geom_visitor *visit, void *user) {
    int count = dSpaceGetNumGeoms(space);
    if (dSpaceGetClass(space) != dQuadTreeSpaceClass) {
        for (int i = 0; i < count; i++)
            visit(user, dSpaceGetGeom(space, i));
        return 0;
    }
    // ODE aborts if a quadtree is asked for a geom by its number. It tells only which ones a box may touch.
    listing list = {dCreateBox(NULL, 2 * half.x, 2 * half.y, 2 * half.z), visit, user, 0};
    dGeomSetPosition(list.finder, centre.x, centre.y, centre.z);
    dSpaceCollide2(list.finder, (dGeomID)space, &list, visit_other);
    dGeomDestroy(list.finder);
    return (size_t)(count - list.count);
}

void vasti_space_take(dSpaceID space, dGeomID geom) {
    dSpaceID old = dGeomGetSpace(geom);
    if (old == space)
        return;
    if (old)
        dSpaceRemove(old, geom);
    dSpaceAdd(space, geom);
}

typedef struct gathering {
    vasti_ode_solver *solver;
    vasti_geom_kinds kinds;
    vast_result result;
    vast_error *error;
} gathering;

static void gather_geom(void *user, dGeomID geom) {
    const vast_dvec3 everywhere = {1e300, 1e300, 1e300};
    gathering *g = user;
    vasti_ode_solver *solver = g->solver;
    if (g->result != VAST_OK)
        return;
    if (dGeomIsSpace(geom)) {
        size_t hidden = vasti_space_visit((dSpaceID)geom, (vast_dvec3){0}, everywhere, gather_geom, g);
        solver->hidden_geoms += hidden;
    } else if (g->kinds == VASTI_ALL_GEOMS || !dGeomGetBody(geom)) {
        g->result = VASTI_RESERVE(&solver->host, solver->geoms, solver->geoms.count + 1, g->error);
        if (g->result == VAST_OK)
            solver->geoms.items[solver->geoms.count++].geom = geom;
    }
}

vast_result vasti_ode_gather(vasti_ode_solver *solver, const vasti_ode_island *island, vasti_geom_kinds kinds,
                             vast_error *error) {
    gathering g = {solver, kinds, VAST_OK, error};
    solver->geoms.count = 0;
    solver->hidden_geoms = 0;
    gather_geom(&g, (dGeomID)island->space);
    return g.result;
}
