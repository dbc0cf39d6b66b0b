// What the engine and the bubbles share: one ODE world, and islands in it.
//
// ODE cannot move a body or a joint to another world. So an island is only a space of geoms and a list of bodies, with
// coordinates of its own. Bodies of two islands may have the same coordinates, and are never tested against each other.
#ifndef VASTI_ODE_SOLVER_H
#define VASTI_ODE_SOLVER_H

#include "broad_phase.h"
#include "space/cell_map.h"
#include "space/vector.h"

#include <vast/ode.h>

_Static_assert(sizeof(dReal) == sizeof(double), "ODE must be built in double precision");

typedef struct vasti_ode_ground vasti_ode_ground;

typedef struct vasti_ode_island {
    dSpaceID space;
    VASTI_ARRAY(dBodyID) bodies;
} vasti_ode_island;

// A geom, as contacts are ordered by it.
typedef struct vasti_ranked_geom {
    dGeomID geom;
    double rank[VASTI_BOUNDS]; // Its bounds, coarse, and measured from a body, so that no shift changes them.
    size_t order;              // As gathered, to break a tie.
    size_t pile;               // Another geom that it may touch, or itself. These lead to one geom for each pile.
    bool may_wake;             // Of that one: some body of the pile is awake.
} vasti_ranked_geom;

typedef struct vasti_geom_pair {
    size_t first, second;
} vasti_geom_pair;

typedef struct vasti_ode_solver {
    vast_host host;
    vast_ode_desc desc;
    dWorldID world;
    dJointGroupID contacts;
    vasti_cell_map places;    // From a body's address to one more than its place in its island's list.
    vasti_ode_ground *ground; // NULL if there can be none.
    bool skips_sleepers;      // A pile that is all asleep gets no contacts.
    bool steadies_capsules;   // One that lies along a box gets more contacts than ODE gives it.

    // Of the island in hand.
    VASTI_ARRAY(vasti_ranked_geom) geoms;
    size_t hidden_geoms; // How many quadtree spaces hid from that list.
    VASTI_ARRAY(vasti_geom_pair) pairs;
    vasti_broad_phase broad_phase;
} vasti_ode_solver;

static inline vast_dvec3 vasti_from_ode(const dReal *v) {
    return (vast_dvec3){v[0], v[1], v[2]};
}
static inline void vasti_to_ode(vast_dvec3 v, dReal *out) {
    out[0] = v.x, out[1] = v.y, out[2] = v.z;
}
static inline vast_dquat vasti_rotation_from_ode(const dReal *q) {
    return (vast_dquat){q[1], q[2], q[3], q[0]};
}
static inline vast_dquat vasti_geom_rotation(dGeomID geom) {
    dQuaternion q;
    dGeomGetQuaternion(geom, q);
    return vasti_rotation_from_ode(q);
}
static inline void vasti_geom_pose(dGeomID geom, vast_dvec3 pos, vast_dquat q) {
    dGeomSetPosition(geom, pos.x, pos.y, pos.z);
    dGeomSetQuaternion(geom, (dQuaternion){q.w, q.x, q.y, q.z});
}
static inline void vasti_body_pose(dBodyID body, vast_dvec3 pos, vast_dquat q) {
    dBodySetPosition(body, pos.x, pos.y, pos.z);
    dBodySetQuaternion(body, (dQuaternion){q.w, q.x, q.y, q.z});
}
static inline vast_cell_key vasti_body_key(dBodyID body) {
    return vasti_number_key((uintptr_t)body);
}

// ---- solver.c

// Starts ODE if need be. `host` and `desc` are set already.
vast_result vasti_ode_start(vasti_ode_solver *solver, vast_error *error);
// After its islands. Destroys the bodies and joints that are left. Accepts a solver that did not start.
void vasti_ode_stop(vasti_ode_solver *solver);
// Before any collision on this thread.
vast_result vasti_ode_enter_thread(vast_error *error);
// Takes a step with the contacts made so far. ODE's random numbers go on from `seed`, and it gets where they end.
vast_result vasti_ode_solve(vasti_ode_solver *solver, double step_s, unsigned long *seed, vast_error *error);

// Destroys the geoms in it too. Accepts one that is all zero.
void vasti_ode_island_release(vasti_ode_solver *solver, vasti_ode_island *island);
// After this, one body can enter with no failure.
vast_result vasti_ode_island_reserve(vasti_ode_solver *solver, vasti_ode_island *island, vast_error *error);
void vasti_ode_island_enter(vasti_ode_solver *solver, vasti_ode_island *island, dBodyID body);
void vasti_ode_island_leave(vasti_ode_solver *solver, vasti_ode_island *island, dBodyID body);
bool vasti_ode_has_body(const vasti_ode_solver *solver, dBodyID body);

// ---- bodies.c

// Whether a vector is finite, and small enough that ODE will not overflow on it.
bool vasti_suits_ode(vast_dvec3 v);
// Refuses the bodies on which ODE would end the process.
vast_result vasti_ode_check_bodies(const vasti_ode_island *island, vast_error *error);
vast_local vasti_ode_body_read(dBodyID body);
// It neither wakes nor falls asleep.
void vasti_ode_body_write(dBodyID body, const vast_local *state);
double vasti_ode_body_mass(dBodyID body);
// From its centre to the farthest point of its geoms, or more.
double vasti_ode_body_reach(dBodyID body);
bool vasti_ode_body_is_still(dBodyID body);
// With its geoms.
void vasti_ode_body_destroy(dBodyID body);

// ---- spaces.c

// Visits the members of a space. Of a quadtree it visits only those near a box that are enabled, and have a category or
// collide bit; it returns how many it left out.
typedef void vasti_geom_visitor(void *user, dGeomID geom);
size_t vasti_space_visit(dSpaceID space, vast_dvec3 centre, vast_dvec3 half, vasti_geom_visitor *visit, void *user);
// Takes a geom out of its space, if it has one, and puts it in this one.
void vasti_space_take(dSpaceID space, dGeomID geom);

typedef enum { VASTI_ALL_GEOMS, VASTI_STATIC_GEOMS } vasti_geom_kinds;
// Lists geoms of an island's space, and of the spaces in it, in `geoms`.
vast_result vasti_ode_gather(vasti_ode_solver *solver, const vasti_ode_island *island, vasti_geom_kinds kinds,
                             vast_error *error);

// ---- contacts.c

// Makes one contact joint for the coming step, if the host's hook agrees.
void vasti_ode_join(vasti_ode_solver *solver, dContactGeom point);
// Makes an island's contact joints for the coming step, from all its geoms, which have been gathered.
vast_result vasti_ode_find_contacts(vasti_ode_solver *solver, const vasti_ode_island *island, double step_s,
                                    vast_error *error);

// ---- capsule_box.c

// Given ODE's one contact between two geoms, appends up to two if they are a capsule and a box. Returns the count.
int vasti_ode_add_capsule_ends(dContactGeom *points);

// ---- repair.c

// Refuses what no shift can carry. `anchored` says whether a gathered geom or a joint is fixed in the frame.
vast_result vasti_ode_survey(const vasti_ode_solver *solver, const vasti_ode_island *island, bool *anchored,
                             vast_error *error);
// Adds an offset to the far ends of a body's joints to the world.
void vasti_ode_carry_joints(dBodyID body, vast_dvec3 offset);
// Adds an offset to an island's bodies, their joints and its gathered geoms. Nothing wakes.
void vasti_ode_shift(const vasti_ode_solver *solver, const vasti_ode_island *island, vast_dvec3 offset);

// ---- probes.c

// Whether walkers meet a geom or a space.
bool vasti_ode_stops_walkers(dGeomID geom);
// Adds what a probe, whose centre and axis are in ODE's coordinates, touches of a geom that is no space.
void vasti_ode_probe(dGeomID geom, vast_dvec3 centre, vast_probe *probe);

typedef struct vasti_ode_cast {
    vast_dvec3 from, travel;
    double radius;
    double share; // Of the travel. Nothing past it is met.
    vast_dvec3 normal;
} vasti_ode_cast;

// If the ball meets the geom, lowers the `share` and sets the `normal`. `ray` is a geom to work with.
bool vasti_ode_cast_at(dGeomID geom, dGeomID ray, vasti_ode_cast *cast);

#endif
