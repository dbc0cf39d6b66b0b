#ifndef VASTI_BUBBLE_H
#define VASTI_BUBBLE_H

#include "base/memory.h"
#include "space/cell_map.h"
#include "space/vector.h"

#include <vast/ode.h>

_Static_assert(sizeof(dReal) == sizeof(double), "ODE must be built in double precision");

enum { VASTI_BOUNDS = 6 };

// A geom as the broad phase sorts it.
typedef struct vasti_ranked_geom {
    dGeomID geom;
    dReal bounds[VASTI_BOUNDS]; // Lowest and highest x, then y, then z.
    double rank[VASTI_BOUNDS];  // The same, coarse, and measured from a body, so that no shift changes it.
} vasti_ranked_geom;

// A body's coming step under gravity fields, in the frame's axes.
typedef struct vasti_flight {
    dBodyID body;
    vast_dvec3 weight, velocity, chord_miss, frame_spin;
    double gain;
} vasti_flight;

struct vast_bubble {
    vast_host host;
    vast_bubble_desc desc;
    vast_view *view;
    dWorldID world;
    dSpaceID space;
    dJointGroupID contacts;
    unsigned long seed;
    VASTI_ARRAY(dBodyID) bodies;
    vasti_cell_map places;                 // From a body's address to one more than its place in `bodies`.
    VASTI_ARRAY(vasti_ranked_geom) shapes; // Every geom, as of the last `vasti_bubble_gather`.
    size_t hidden_shapes;                  // How many geoms quadtree spaces hid from that.
    VASTI_ARRAY(vasti_flight) flights;
};

static inline vast_dvec3 vasti_from_ode(const dReal *v) {
    return (vast_dvec3){v[0], v[1], v[2]};
}
static inline vast_dquat vasti_rotation_from_ode(const dReal *q) {
    return (vast_dquat){q[1], q[2], q[3], q[0]};
}
static inline void vasti_body_pose(dBodyID body, vast_dvec3 pos, vast_dquat q) {
    dBodySetPosition(body, pos.x, pos.y, pos.z);
    dBodySetQuaternion(body, (dQuaternion){q.w, q.x, q.y, q.z});
}

// Visits the members of a space. Of a quadtree it visits only those near a box that are enabled, and have a category or
// collide bit; it returns how many it left out.
typedef void vasti_geom_visitor(void *user, dGeomID geom);
size_t vasti_space_visit(dSpaceID space, vast_dvec3 centre, vast_dvec3 half, vasti_geom_visitor *visit, void *user);

// Lists the geoms of the space, and of the spaces in it, in `shapes`.
vast_result vasti_bubble_gather(vast_bubble *bubble, vast_error *error);
// Makes one contact joint for the coming step, if the host's hook agrees.
void vasti_bubble_join(vast_bubble *bubble, dContactGeom point);
// Makes this step's contact joints from the gathered geoms. The bubble has a body.
void vasti_bubble_find_contacts(vast_bubble *bubble);

// Refuses what no shift can carry. `anchored` says whether a gathered geom or a joint is fixed in the frame.
vast_result vasti_bubble_survey(const vast_bubble *bubble, bool *anchored, vast_error *error);
// The subscriber to the bubble's own view: moves the bodies, the gathered geoms and the joints.
void vasti_bubble_repair(void *user, const vast_shift *shift);

#endif
