// A walker among a bubble's geoms. ODE's own capsule tests give the way out of an overlap, and a walker needs the
// nearest point, so the library's shapes are used wherever they fit.
#include "bubble.h"
#include "motion/probe.h"

#include <vast/ode/motion.h>

enum { MOST_TRIANGLES = 128 };

// A probe, and the same in ODE's coordinates.
typedef struct search {
    vast_probe *probe;
    vast_probe local; // In ODE's axes. It holds the contacts of one geom at a time.
    vast_dvec3 centre;
    const vast_origin *origin;
    const vast_bubble *bubble;
} search;

static vast_dvec3 from_centre(const search *s, const dReal *point) {
    return vasti_sub(vasti_from_ode(point), s->centre);
}

// ODE finds the triangles.
static void touch_mesh(search *s, dGeomID mesh) {
    const double slack_m = 1e-3;
    vast_dvec3 axis = vasti_direction_or(s->local.half_axis, (vast_dvec3){0, 0, 1});
    dGeomID capsule = dCreateCapsule(NULL, s->local.radius_m + slack_m, 2 * vasti_length(s->local.half_axis) + slack_m);
    dMatrix3 rotation;
    dRFromZAxis(rotation, axis.x, axis.y, axis.z);
    dGeomSetRotation(capsule, rotation);
    dGeomSetPosition(capsule, s->centre.x, s->centre.y, s->centre.z);
    dContactGeom points[MOST_TRIANGLES];
    int count = dCollide(mesh, capsule, MOST_TRIANGLES, points, sizeof *points);
    dGeomDestroy(capsule);
    for (int i = 0; i < count; i++) {
        if (i > 0 && points[i].side1 == points[i - 1].side1)
            continue;
        dVector3 a, b, c;
        dGeomTriMeshGetTriangle(mesh, points[i].side1, &a, &b, &c);
        vast_probe_triangle(&s->local, (vast_dvec3[]){from_centre(s, a), from_centre(s, b), from_centre(s, c)});
    }
}

static void touch_with_spheres(search *s, dGeomID geom) {
    dGeomID sphere = dCreateSphere(NULL, s->local.radius_m);
    int steps = (int)vasti_min(ceil(2 * vasti_length(s->local.half_axis) / s->local.radius_m), VAST_MAX_CONTACTS);
    for (int step = 0; step <= steps; step++) {
        vast_dvec3 at = vasti_along(s->centre, s->local.half_axis, steps ? 2.0 * step / steps - 1 : 0);
        dGeomSetPosition(sphere, at.x, at.y, at.z);
        dContactGeom points[VAST_MAX_CONTACTS];
        int count = dCollide(sphere, geom, VAST_MAX_CONTACTS, points, sizeof *points);
        for (int i = 0; i < count; i++) {
            vast_dvec3 normal = vasti_from_ode(points[i].normal);
            vast_probe_add(&s->local, &normal, points[i].depth);
        }
    }
    dGeomDestroy(sphere);
}

static void touch_plane(search *s, dGeomID plane) {
    dVector4 equation;
    dGeomPlaneGetParams(plane, equation);
    vast_dvec3 normal = vasti_from_ode(equation);
    double lowest = vasti_dot(normal, s->centre) - fabs(vasti_dot(normal, s->local.half_axis)) - s->local.radius_m;
    vast_probe_add(&s->local, &normal, equation[3] - lowest);
}

static void touch_placed(search *s, dGeomID geom) {
    dQuaternion quaternion;
    dGeomGetQuaternion(geom, quaternion);
    vast_dquat rotation = vasti_rotation_from_ode(quaternion);
    vast_dvec3 centre = from_centre(s, dGeomGetPosition(geom));
    dVector3 size;
    if (dGeomGetClass(geom) == dBoxClass) {
        dGeomBoxGetLengths(geom, size);
        vast_dvec3 half = vasti_scale(vasti_from_ode(size), 0.5);
        vast_probe_box(&s->local, &centre, &rotation, &half);
    } else if (dGeomGetClass(geom) == dCapsuleClass) {
        dGeomCapsuleGetParams(geom, &size[0], &size[1]);
        vast_dvec3 half = vasti_rotate(rotation, (vast_dvec3){0, 0, size[1] / 2});
        vast_dvec3 a = vasti_sub(centre, half), b = vasti_add(centre, half);
        vast_probe_capsule(&s->local, &a, &b, size[0]);
    } else if (dGeomGetClass(geom) == dSphereClass) {
        vast_probe_capsule(&s->local, &centre, &centre, dGeomSphereGetRadius(geom));
    } else if (dGeomGetClass(geom) == dTriMeshClass) {
        touch_mesh(s, geom);
    } else if (dGeomGetClass(geom) != dRayClass) {
        touch_with_spheres(s, geom);
    }
}

static void hand_over(search *s, dBodyID body) {
    vast_dquat to_frame = s->origin->rotation;
    for (const vast_contact *c = s->local.contacts; c < s->local.contacts + s->local.count; c++) {
        vast_dvec3 normal = vasti_rotate(to_frame, c->normal);
        vast_contact *kept = vast_probe_add(s->probe, &normal, c->depth_m);
        if (!kept || !body)
            continue;
        dVector3 velocity;
        dBodyGetPointVel(body, s->centre.x, s->centre.y, s->centre.z, velocity);
        kept->velocity = vasti_add(vasti_rotate(to_frame, vasti_from_ode(velocity)), s->origin->velocity);
        kept->spin = vasti_rotate(to_frame, vasti_from_ode(dBodyGetAngularVel(body)));
        vast_dquat rotation = vasti_quat_multiply(to_frame, vasti_rotation_from_ode(dBodyGetQuaternion(body)));
        vasti_contact_anchor(kept, s->probe, vasti_rotate(to_frame, from_centre(s, dBodyGetPosition(body))),
                             vasti_level_edge(s->probe, rotation));
        kept->owner = (uintptr_t)s->bubble;
        kept->body = (uintptr_t)body;
    }
    s->local.count = 0;
}

// The half sizes of the box round the probe.
static vast_dvec3 reach_of(const search *s) {
    double r = s->local.radius_m;
    return vasti_add(vasti_abs(s->local.half_axis), (vast_dvec3){r, r, r});
}

static bool is_near(const search *s, dGeomID geom) {
    dReal b[VASTI_BOUNDS];
    dGeomGetAABB(geom, b);
    vast_dvec3 low = vasti_sub(s->centre, reach_of(s)), high = vasti_add(s->centre, reach_of(s));
    return b[0] <= high.x && b[1] >= low.x && b[2] <= high.y && b[3] >= low.y && b[4] <= high.z && b[5] >= low.z;
}

static void search_geom(void *user, dGeomID geom) {
    search *s = user;
    if (!dGeomIsEnabled(geom) || !(dGeomGetCollideBits(geom) & VAST_WALKER_BIT))
        return;
    if (dGeomIsSpace(geom)) {
        vasti_space_visit((dSpaceID)geom, s->centre, reach_of(s), search_geom, s);
    } else if (is_near(s, geom)) {
        (dGeomGetClass(geom) == dPlaneClass ? touch_plane : touch_placed)(s, geom);
        hand_over(s, dGeomGetBody(geom));
    }
}

void vast_bubble_collide(void *bubble, vast_probe *probe) {
    const vast_origin *origin = vast_bubble_origin(bubble);
    search s = {probe,
                {.half_axis = vasti_unrotate(origin->rotation, probe->half_axis), .radius_m = probe->radius_m},
                vast_origin_to_view(origin, &probe->centre),
                origin,
                bubble};
    if (dAllocateODEDataForThread((unsigned)dAllocateMaskAll))
        vasti_space_visit(vast_bubble_space(bubble), s.centre, reach_of(&s), search_geom, &s);
}
