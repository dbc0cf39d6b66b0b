// Makes and destroys the geom for each kind of shape.
#include "colliders.h"

_Static_assert(dSphereClass < dCapsuleClass && dBoxClass < dCapsuleClass, "the spare geoms are kept by class");

static dGeomID take_spare(vasti_ode_colliders *colliders, int kind) {
    dSpaceID spare = colliders->spare[kind];
    if (spare && dSpaceGetNumGeoms(spare)) {
        dGeomID geom = dSpaceGetGeom(spare, 0);
        dSpaceRemove(spare, geom);
        return geom;
    }
    return kind == dBoxClass       ? dCreateBox(NULL, 1, 1, 1)
           : kind == dCapsuleClass ? dCreateCapsule(NULL, 1, 1)
                                   : dCreateSphere(NULL, 1);
}

dGeomID vasti_ode_solid_create(vasti_ode_colliders *colliders, const vast_engine_shape *shape) {
    const vast_dvec3 half = shape->half_m;
    const double radius = shape->radius_m;
    const int kind = shape->kind == VAST_SHAPE_BOX ? dBoxClass : half.z > 0 ? dCapsuleClass : dSphereClass;
    dGeomID geom = take_spare(colliders, kind);
    if (kind == dBoxClass)
        dGeomBoxSetLengths(geom, 2 * (half.x + radius), 2 * (half.y + radius), 2 * (half.z + radius));
    else if (kind == dCapsuleClass)
        dGeomCapsuleSetParams(geom, radius, 2 * half.z);
    else
        dGeomSphereSetRadius(geom, radius);
    return geom;
}

vast_result vasti_ode_collider_create(vasti_ode_colliders *colliders, const vast_host *host,
                                      const vast_engine_shape *shape, dGeomID *out, vast_error *error) {
    if (shape->kind == VAST_SHAPE_BOX || shape->kind == VAST_SHAPE_CAPSULE) {
        *out = vasti_ode_solid_create(colliders, shape);
        return VAST_OK;
    }
    return shape->is_shared ? vasti_prop_geom_create(&colliders->props, host, shape, out, error)
                            : vasti_ground_geom_create(&colliders->ground, host, shape, out, error);
}

void vasti_ode_collider_destroy(vasti_ode_colliders *colliders, dGeomID geom) {
    const int kind = dGeomGetClass(geom);
    if (kind != dTriMeshClass) {
        if (!colliders->spare[kind])
            colliders->spare[kind] = dSimpleSpaceCreate(NULL);
        vasti_space_take(colliders->spare[kind], geom);
    } else if (!vasti_ground_geom_destroy(&colliders->ground, geom)) {
        vasti_prop_geom_destroy(&colliders->props, geom);
    }
}

void vasti_ode_colliders_release(vasti_ode_colliders *colliders, const vast_host *host) {
    for (size_t i = 0; i < sizeof colliders->spare / sizeof *colliders->spare; i++)
        if (colliders->spare[i])
            dSpaceDestroy(colliders->spare[i]);
    vasti_prop_meshes_release(&colliders->props, host);
    vasti_ground_release(&colliders->ground, host);
}
