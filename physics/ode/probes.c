// Probes and casts against ODE's geoms. ODE's own capsule tests give the way out of an overlap, and a walker needs the
// nearest point, so the library's shapes are used wherever they fit.
#include "solver.h"

#include <vast/ode/motion.h>

enum { MOST_TRIANGLES = 128, MOST_SPHERES = 256, HALVINGS = 36 };

// The radius of a ray, to tell whether it starts inside a geom.
#define HAIR_M 1e-9

// A probe, and where its centre is in ODE's coordinates.
typedef struct search {
    vast_probe *probe;
    vast_dvec3 centre;
} search;

static vast_dvec3 from_centre(const search *s, const dReal *point) {
    return vasti_sub(vasti_from_ode(point), s->centre);
}

// ODE finds the triangles.
static void touch_mesh(const search *s, dGeomID mesh) {
    const double slack_m = 1e-3;
    vast_dvec3 axis = vasti_direction_or(s->probe->half_axis, (vast_dvec3){0, 0, 1});
    dGeomID capsule =
        dCreateCapsule(NULL, s->probe->radius_m + slack_m, 2 * vasti_length(s->probe->half_axis) + slack_m);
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
        vast_probe_triangle(s->probe, (vast_dvec3[]){from_centre(s, a), from_centre(s, b), from_centre(s, c)});
    }
}

static void touch_with_spheres(const search *s, dGeomID geom) {
    dGeomID sphere = dCreateSphere(NULL, s->probe->radius_m);
    int steps = (int)vasti_min(ceil(2 * vasti_length(s->probe->half_axis) / s->probe->radius_m), MOST_SPHERES);
    for (int step = 0; step <= steps; step++) {
        vast_dvec3 at = vasti_along(s->centre, s->probe->half_axis, steps ? 2.0 * step / steps - 1 : 0);
        dGeomSetPosition(sphere, at.x, at.y, at.z);
        dContactGeom points[VAST_MAX_CONTACTS];
        int count = dCollide(sphere, geom, VAST_MAX_CONTACTS, points, sizeof *points);
        for (int i = 0; i < count; i++) {
            vast_dvec3 normal = vasti_from_ode(points[i].normal);
            vast_probe_add(s->probe, &normal, points[i].depth);
        }
    }
    dGeomDestroy(sphere);
}

static void touch_plane(const search *s, dGeomID plane) {
    dVector4 equation;
    dGeomPlaneGetParams(plane, equation);
    vast_dvec3 normal = vasti_from_ode(equation);
    double lowest = vasti_dot(normal, s->centre) - fabs(vasti_dot(normal, s->probe->half_axis)) - s->probe->radius_m;
    vast_probe_add(s->probe, &normal, equation[3] - lowest);
}

static void touch_placed(const search *s, dGeomID geom) {
    vast_dquat rotation = vasti_geom_rotation(geom);
    vast_dvec3 centre = from_centre(s, dGeomGetPosition(geom));
    dVector3 size;
    if (dGeomGetClass(geom) == dBoxClass) {
        dGeomBoxGetLengths(geom, size);
        vast_dvec3 half = vasti_scale(vasti_from_ode(size), 0.5);
        vast_probe_box(s->probe, &centre, &rotation, &half);
    } else if (dGeomGetClass(geom) == dCapsuleClass) {
        dGeomCapsuleGetParams(geom, &size[0], &size[1]);
        vast_dvec3 half = vasti_rotate(rotation, (vast_dvec3){0, 0, size[1] / 2});
        vast_dvec3 a = vasti_sub(centre, half), b = vasti_add(centre, half);
        vast_probe_capsule(s->probe, &a, &b, size[0]);
    } else if (dGeomGetClass(geom) == dSphereClass) {
        vast_probe_capsule(s->probe, &centre, &centre, dGeomSphereGetRadius(geom));
    } else if (dGeomGetClass(geom) == dTriMeshClass) {
        touch_mesh(s, geom);
    } else if (dGeomGetClass(geom) != dRayClass) {
        touch_with_spheres(s, geom);
    }
}

bool vasti_ode_stops_walkers(dGeomID geom) {
    return dGeomIsEnabled(geom) && (dGeomGetCollideBits(geom) & VAST_WALKER_BIT);
}

void vasti_ode_probe(dGeomID geom, vast_dvec3 centre, vast_probe *probe) {
    (dGeomGetClass(geom) == dPlaneClass ? touch_plane : touch_placed)(&(search){probe, centre}, geom);
}

// ---- Casts

// Whether the ball touches the geom on the first `share` of its way. If so, that becomes the cast's end.
static bool ends_by(dGeomID geom, vasti_ode_cast *cast, double share) {
    vast_probe probe = {.half_axis = vasti_scale(cast->travel, share / 2), .radius_m = vasti_max(cast->radius, HAIR_M)};
    vasti_ode_probe(geom, vasti_add(cast->from, probe.half_axis), &probe);
    if (!probe.count)
        return false;
    const vast_contact *deepest = probe.contacts;
    for (size_t i = 1; i < probe.count; i++)
        deepest = probe.contacts[i].depth_m > deepest->depth_m ? &probe.contacts[i] : deepest;
    cast->share = share;
    cast->normal = deepest->normal;
    return true;
}

static bool cast_ray(dGeomID geom, dGeomID ray, vasti_ode_cast *cast) {
    const double length = vasti_length(cast->travel);
    const vast_dvec3 from = cast->from, way = vasti_direction_or(cast->travel, (vast_dvec3){0, 0, 1});
    dContactGeom hit;
    dGeomRaySet(ray, from.x, from.y, from.z, way.x, way.y, way.z);
    dGeomRaySetLength(ray, length * cast->share);
    dGeomRaySetClosestHit(ray, 1);
    if (length == 0 || !dCollide(ray, geom, 1, &hit, sizeof hit))
        return false;
    const vast_dvec3 normal = vasti_from_ode(hit.normal);
    cast->share = vasti_clamp(hit.depth / length, 0, cast->share);
    cast->normal = vasti_direction_or(vasti_scale(normal, vasti_dot(normal, way) > 0 ? -1 : 1), vasti_scale(way, -1));
    return true;
}

bool vasti_ode_cast_at(dGeomID geom, dGeomID ray, vasti_ode_cast *cast) {
    if (ends_by(geom, cast, 0))
        return true;
    // ODE casts no balls. Its ray bounds the way, and the first touch is then found by halving.
    const bool is_pierced = cast_ray(geom, ray, cast);
    if (cast->radius == 0 || !ends_by(geom, cast, cast->share))
        return is_pierced;
    double clear = 0;
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = (clear + cast->share) / 2;
        if (!ends_by(geom, cast, middle))
            clear = middle;
    }
    return true;
}
