// Geoms for shapes that stand still: trunks, props and ground.
#ifndef VASTI_ODE_COLLIDERS_H
#define VASTI_ODE_COLLIDERS_H

#include "ground.h"
#include "prop_meshes.h"

// All zero is ready to use.
typedef struct vasti_ode_colliders {
    dSpaceID spare[dCapsuleClass + 1]; // By class: balls, boxes and capsules, kept so that a steady frame makes none.
    vasti_prop_meshes props;
    vasti_ode_ground ground;
} vasti_ode_colliders;

// A ball, a capsule, or a box whose radius gets square corners. It is in no space.
dGeomID vasti_ode_solid_create(vasti_ode_colliders *colliders, const vast_engine_shape *shape);
// A geom of any shape, in no space.
vast_result vasti_ode_collider_create(vasti_ode_colliders *colliders, const vast_host *host,
                                      const vast_engine_shape *shape, dGeomID *out, vast_error *error);
void vasti_ode_collider_destroy(vasti_ode_colliders *colliders, dGeomID geom);
// After their geoms, and before ODE stops.
void vasti_ode_colliders_release(vasti_ode_colliders *colliders, const vast_host *host);

#endif
