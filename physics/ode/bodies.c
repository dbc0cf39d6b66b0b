// Reading, writing and checking one of ODE's bodies.
#include "solver.h"

// ODE ends the process when it meets a NaN, or makes one by overflow.
#define LARGEST_VALUE 1e30

bool vasti_suits_ode(vast_dvec3 v) {
    return vasti_dot(v, v) < LARGEST_VALUE * LARGEST_VALUE;
}

vast_result vasti_ode_check_bodies(const vasti_ode_island *island, vast_error *error) {
    for (size_t i = 0; i < island->bodies.count; i++) {
        dBodyID body = island->bodies.items[i];
        const dReal *vectors[] = {dBodyGetPosition(body), dBodyGetLinearVel(body), dBodyGetAngularVel(body),
                                  dBodyGetForce(body), dBodyGetTorque(body)};
        for (size_t v = 0; v < sizeof vectors / sizeof *vectors; v++)
            if (!vasti_suits_ode(vasti_from_ode(vectors[v])))
                return vasti_fail(error, VAST_ERR_ARGUMENT,
                                  "a body's position, velocity or force is NaN, or past 1e30");
    }
    return VAST_OK;
}

vast_local vasti_ode_body_read(dBodyID body) {
    return (vast_local){vasti_from_ode(dBodyGetPosition(body)), vasti_rotation_from_ode(dBodyGetQuaternion(body)),
                        vasti_from_ode(dBodyGetLinearVel(body)), vasti_from_ode(dBodyGetAngularVel(body))};
}

void vasti_ode_body_write(dBodyID body, const vast_local *state) {
    vasti_body_pose(body, state->pos, vasti_quat_unit(state->rotation));
    dBodySetLinearVel(body, state->velocity.x, state->velocity.y, state->velocity.z);
    dBodySetAngularVel(body, state->spin.x, state->spin.y, state->spin.z);
}

double vasti_ode_body_mass(dBodyID body) {
    dMass mass;
    dBodyGetMass(body, &mass);
    return mass.mass;
}

// From a geom's own zero. For the usual shapes it does not change as they turn.
static double reach_of_geom(dGeomID geom) {
    dVector3 size;
    switch (dGeomGetClass(geom)) {
    case dSphereClass:
        return dGeomSphereGetRadius(geom);
    case dBoxClass:
        dGeomBoxGetLengths(geom, size);
        return vasti_length(vasti_from_ode(size)) / 2;
    case dCapsuleClass:
        dGeomCapsuleGetParams(geom, &size[0], &size[1]);
        return size[0] + size[1] / 2;
    case dCylinderClass:
        dGeomCylinderGetParams(geom, &size[0], &size[1]);
        return vasti_length((vast_dvec3){size[0], size[1] / 2, 0});
    default:
        break;
    }
    const dReal *zero = dGeomGetPosition(geom);
    dReal bounds[VASTI_BOUNDS];
    dGeomGetAABB(geom, bounds);
    for (int axis = 0; axis < 3; axis++)
        size[axis] = vasti_max(zero[axis] - bounds[2 * axis], bounds[2 * axis + 1] - zero[axis]);
    return vasti_length(vasti_from_ode(size));
}

double vasti_ode_body_reach(dBodyID body) {
    double reach = 0;
    for (dGeomID geom = dBodyGetFirstGeom(body); geom; geom = dBodyGetNextGeom(geom))
        reach = vasti_max(reach, vasti_length(vasti_from_ode(dGeomGetOffsetPosition(geom))) + reach_of_geom(geom));
    return reach;
}

bool vasti_ode_body_is_still(dBodyID body) {
    return vasti_is_zero(vasti_from_ode(dBodyGetLinearVel(body))) &&
           vasti_is_zero(vasti_from_ode(dBodyGetAngularVel(body)));
}

void vasti_ode_body_destroy(dBodyID body) {
    for (dGeomID geom; (geom = dBodyGetFirstGeom(body));)
        dGeomDestroy(geom);
    dBodyDestroy(body);
}
