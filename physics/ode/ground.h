// Pieces of ground. Each is one of ODE's meshes, for rays and for unusual shapes, but boxes, balls, capsules
// and cylinders get their contacts here.
//
// ODE's heightfields have no edges, so a ridge passes through a box, and they give a false hit for whatever lies under
// them. Its meshes have every edge, so a body trips over those between level triangles.
#ifndef VASTI_ODE_GROUND_H
#define VASTI_ODE_GROUND_H

#include "solver.h"

typedef struct vasti_ground_piece {
    dGeomID geom; // NULL for a spare one.
    dTriMeshDataID data;
    VASTI_ARRAY(vast_vec3) vertices;
    VASTI_ARRAY(uint32_t) indices;
    VASTI_ARRAY(vasti_bounds) runs; // Of a few triangles each.
    bool faces_up;                  // Every triangle faces its +Y, so it has an underside. If not, it is a plain mesh.
    size_t next_spare;
} vasti_ground_piece;

// A triangle near the geom in hand, in the island's axes and from that geom's position.
typedef struct vasti_ground_facet {
    vast_dvec3 corners[3], normal;
    vast_dvec3 inward[3]; // Unit and level, from the edge that starts at each corner.
    dGeomID piece;
    int triangle;
} vasti_ground_facet;

struct vasti_ode_ground {
    VASTI_ARRAY(vasti_ground_piece) pieces;
    size_t first_spare; // One more than its place. Zero: none.
    VASTI_ARRAY(vasti_ground_facet) facets;
};

// ---- ground.c

// Copies the shape's triangles. The geom is in no space.
vast_result vasti_ground_geom_create(vasti_ode_ground *ground, const vast_host *host, const vast_engine_shape *shape,
                                     dGeomID *out, vast_error *error);
// False if the geom is none of its pieces.
bool vasti_ground_geom_destroy(vasti_ode_ground *ground, dGeomID geom);
// After its geoms.
void vasti_ground_release(vasti_ode_ground *ground, const vast_host *host);
// Whether a geom is a piece with an underside. `ground` may be NULL.
bool vasti_is_ground(const vasti_ode_ground *ground, dGeomID geom);
// Appends to `facets` the triangles of a piece that come near some bounds, measured from `zero`.
vast_result vasti_ground_gather(vasti_ode_ground *ground, const vast_host *host, dGeomID piece,
                                const vasti_bounds *bounds, vast_dvec3 zero, vast_error *error);

// ---- ground_contacts.c

// Makes a geom's contact joints with the pieces that are the seconds of `pairs`. `bounds` hold it and its last step.
vast_result vasti_ground_touch(vasti_ode_solver *solver, dGeomID geom, const vasti_bounds *bounds,
                               const vasti_geom_pair *pairs, size_t count, vast_error *error);

#endif
