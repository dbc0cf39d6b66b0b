// Carries everything in an island across a shift of its origin, which is never a turn or a change of scale.
#include "base/trig.h"
#include "solver.h"

static bool is_to_world(dJointID joint) {
    return !dJointGetBody(joint, 0) || !dJointGetBody(joint, 1);
}

// ODE has no way to move the others' anchors and keep their state.
static bool can_carry(dJointType type) {
    return type == dJointTypeBall || type == dJointTypeHinge || type == dJointTypeAMotor || type == dJointTypeLMotor ||
           type == dJointTypeContact || type == dJointTypeNull;
}

static bool is_hidden(dGeomID geom) {
    return dGeomGetSpace(geom) && dSpaceGetClass(dGeomGetSpace(geom)) == dQuadTreeSpaceClass &&
           !(dGeomIsEnabled(geom) && (dGeomGetCategoryBits(geom) || dGeomGetCollideBits(geom)));
}

// A geom on a body goes wherever the body does, seen or not.
static bool hides_static_geoms(const vasti_ode_solver *solver, const vasti_ode_island *island) {
    size_t on_bodies = 0;
    for (size_t i = 0; i < island->bodies.count && on_bodies < solver->hidden_geoms; i++)
        for (dGeomID geom = dBodyGetFirstGeom(island->bodies.items[i]); geom; geom = dBodyGetNextGeom(geom))
            on_bodies += is_hidden(geom);
    return on_bodies < solver->hidden_geoms;
}

vast_result vasti_ode_survey(const vasti_ode_solver *solver, const vasti_ode_island *island, bool *anchored,
                             vast_error *error) {
    if (hides_static_geoms(solver, island))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "a quadtree space hides a static geom that is disabled or has no bits, so a shift would "
                          "leave it behind; keep it in another kind of space");
    *anchored = false;
    for (size_t i = 0; i < solver->geoms.count; i++)
        *anchored |= !dGeomGetBody(solver->geoms.items[i].geom);
    for (size_t i = 0; i < island->bodies.count; i++) {
        dBodyID body = island->bodies.items[i];
        for (int j = dBodyGetNumJoints(body); j-- > 0;) {
            dJointID joint = dBodyGetJoint(body, j);
            if (!is_to_world(joint))
                continue;
            if (!can_carry(dJointGetType(joint)))
                return vasti_fail(error, VAST_ERR_ARGUMENT,
                                  "a shift would break a joint to the world that is no ball, hinge or motor; "
                                  "attach it to a kinematic body instead");
            *anchored = true;
        }
    }
    return VAST_OK;
}

// Where a joint is fixed to its body and to the world. ODE lets either be the first.
typedef struct joint_ends {
    vast_dvec3 on_body, on_world;
} joint_ends;

static joint_ends ends_of(dJointID joint, void (*first)(dJointID, dVector3), void (*second)(dJointID, dVector3)) {
    dVector3 ends[2];
    first(joint, ends[0]);
    second(joint, ends[1]);
    bool body_first = dJointGetBody(joint, 0) != NULL;
    return (joint_ends){vasti_from_ode(ends[!body_first]), vasti_from_ode(ends[body_first])};
}

static void carry_ball(dJointID joint, vast_dvec3 offset) {
    vast_dvec3 anchor = vasti_add(ends_of(joint, dJointGetBallAnchor, dJointGetBallAnchor2).on_world, offset);
    dJointSetBallAnchor2(joint, anchor.x, anchor.y, anchor.z);
}

// The dot product of a rotation with the one at which a hinge reads zero: the cosine of half of what it then reads.
static double likeness_to_zero(dJointID hinge, dBodyID body, vast_dquat rotation) {
    vasti_body_pose(body, (vast_dvec3){0}, rotation);
    return vasti_sincos_turns(dJointGetHingeAngle(hinge) / VASTI_TAU / 2).cosine;
}

// ODE does not tell the rotation at which a hinge reads zero. Undoing the angle comes near it, but for the strain off
// the axis, and a reading a quarter turn away about each axis gives the rest. It leaves the body in another pose.
static vast_dquat rotation_at_zero(dJointID hinge, dBodyID body) {
    dVector3 axis;
    dJointGetHingeAxis(hinge, axis);
    double turned = dJointGetBody(hinge, 0) ? dJointGetHingeAngle(hinge) : -dJointGetHingeAngle(hinge);
    vast_dquat undo = vasti_turn_about(vasti_from_ode(axis), -turned);
    vast_dquat guess = vasti_quat_multiply(undo, vasti_rotation_from_ode(dBodyGetQuaternion(body)));
    double w = likeness_to_zero(hinge, body, guess), parts[3];
    for (int i = 0; i < 3; i++) {
        vast_dquat quarter_turn = vasti_quat_unit((vast_dquat){i == 0, i == 1, i == 2, 1});
        parts[i] = sqrt(2) * likeness_to_zero(hinge, body, vasti_quat_multiply(guess, quarter_turn)) - w;
    }
    return vasti_quat_unit(vasti_quat_multiply(guess, (vast_dquat){parts[0], parts[1], parts[2], w}));
}

// Setting a hinge's anchor takes the present pose for angle zero, and for no strain. So the body is put in just that
// pose while the anchor is set.
static void carry_hinge(dJointID hinge, dBodyID body, vast_dvec3 offset) {
    joint_ends ends = ends_of(hinge, dJointGetHingeAnchor, dJointGetHingeAnchor2);
    vast_dvec3 pos = vasti_from_ode(dBodyGetPosition(body)), anchor = vasti_add(ends.on_world, offset);
    vast_dquat rotation = vasti_rotation_from_ode(dBodyGetQuaternion(body)), at_zero = rotation_at_zero(hinge, body);
    vast_dvec3 arm = vasti_unrotate(rotation, vasti_sub(pos, ends.on_body));
    vasti_body_pose(body, vasti_add(anchor, vasti_rotate(at_zero, arm)), at_zero);
    dJointSetHingeAnchor(hinge, anchor.x, anchor.y, anchor.z);
    vasti_body_pose(body, pos, rotation);
}

void vasti_ode_carry_joints(dBodyID body, vast_dvec3 offset) {
    for (int j = dBodyGetNumJoints(body); j-- > 0;) {
        dJointID joint = dBodyGetJoint(body, j);
        if (is_to_world(joint) && dJointGetType(joint) == dJointTypeBall)
            carry_ball(joint, offset);
        if (is_to_world(joint) && dJointGetType(joint) == dJointTypeHinge)
            carry_hinge(joint, body, offset);
    }
}

static void carry_static(dGeomID geom, vast_dvec3 offset) {
    if (dGeomGetClass(geom) == dPlaneClass) {
        dVector4 plane;
        dGeomPlaneGetParams(geom, plane);
        dGeomPlaneSetParams(geom, plane[0], plane[1], plane[2], plane[3] + vasti_dot(vasti_from_ode(plane), offset));
    } else {
        vast_dvec3 pos = vasti_add(vasti_from_ode(dGeomGetPosition(geom)), offset);
        dGeomSetPosition(geom, pos.x, pos.y, pos.z);
    }
}

void vasti_ode_shift(const vasti_ode_solver *solver, const vasti_ode_island *island, vast_dvec3 offset) {
    for (size_t i = 0; i < island->bodies.count; i++) {
        dBodyID body = island->bodies.items[i];
        vast_dvec3 pos = vasti_add(vasti_from_ode(dBodyGetPosition(body)), offset);
        dBodySetPosition(body, pos.x, pos.y, pos.z);
        vasti_ode_carry_joints(body, offset);
    }
    for (size_t i = 0; i < solver->geoms.count; i++)
        if (!dGeomGetBody(solver->geoms.items[i].geom))
            carry_static(solver->geoms.items[i].geom, offset);
}
