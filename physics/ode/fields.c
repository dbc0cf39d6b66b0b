// Rigid bodies under gravity fields, and inside a true cylinder.
//
// Each body gets the force that leaves it with its exact velocity, so a body at rest has its full weight. ODE then
// moves it along that velocity, which is not the chord of its flight; if nothing got in its way, it is put on the
// chord.
#include "bubble.h"
#include "motion/turn.h"
#include "space/fixed.h"

#include <vast/ode/motion.h>

enum { MOST_POINTS = 8 };
// A body flew free if its velocity is as foreseen, to within this share of what gravity added. Damping stays under it.
#define FREE_WITHIN 0.25

static vast_result foresee(const vast_bubble *bubble, const vast_gravity *gravity, double step_s, vasti_flight *f,
                           vast_error *error) {
    vast_body start, end;
    VASTI_TRY(vast_bubble_get(bubble, f->body, &start, error));
    end = start;
    VASTI_TRY(vast_gravity_fly(gravity, step_s, &end.pos, &end.velocity, error));
    dMass mass;
    dBodyGetMass(f->body, &mass);
    vast_dvec3 gain = vasti_sub(end.velocity, start.velocity);
    vast_dvec3 other_force = vasti_rotate(vast_bubble_origin(bubble)->rotation, vasti_from_ode(dBodyGetForce(f->body)));
    f->weight = vasti_scale(gain, mass.mass / step_s);
    f->gain = vasti_length(gain);
    f->velocity = vasti_along(end.velocity, other_force, step_s / mass.mass);
    f->chord_miss = vasti_along(vast_pos_diff(&end.pos, &start.pos), end.velocity, -step_s);
    f->frame_spin = vast_gravity_at(gravity, &start.pos).spin;
    return VAST_OK;
}

static void weigh(const vast_bubble *bubble, const vasti_flight *flights, size_t count, double sign) {
    for (const vasti_flight *f = flights; f < flights + count; f++) {
        vast_dvec3 force = vasti_scale(vasti_unrotate(vast_bubble_origin(bubble)->rotation, f->weight), sign);
        dBodyAddForce(f->body, force.x, force.y, force.z);
    }
}

static void mend(const vast_bubble *bubble, const vasti_flight *f, double step_s) {
    const vast_origin *origin = vast_bubble_origin(bubble);
    vast_dvec3 velocity =
        vasti_add(vasti_rotate(origin->rotation, vasti_from_ode(dBodyGetLinearVel(f->body))), origin->velocity);
    if (!dBodyIsEnabled(f->body) || vasti_length(vasti_sub(velocity, f->velocity)) > FREE_WITHIN * f->gain)
        return;
    vast_dvec3 pos =
        vasti_add(vasti_from_ode(dBodyGetPosition(f->body)), vasti_unrotate(origin->rotation, f->chord_miss));
    dBodySetPosition(f->body, pos.x, pos.y, pos.z);
    // Its axis of spin holds still among the stars.
    vast_dvec3 axis = vasti_direction_or(vasti_unrotate(origin->rotation, f->frame_spin), (vast_dvec3){0, 0, 1});
    vast_dquat back = vasti_turn_about(axis, -vasti_length(f->frame_spin) * step_s);
    vast_dvec3 spin = vasti_rotate(back, vasti_from_ode(dBodyGetAngularVel(f->body)));
    dBodySetAngularVel(f->body, spin.x, spin.y, spin.z);
}

// ---- The floor

// A cylinder in ODE's coordinates, and a plane to stand in for any part of it.
typedef struct drum {
    vast_bubble *bubble;
    const vast_cylinder *shape;
    vast_dvec3 centre, axis;
    dGeomID plane;
} drum;

// Where a geom reaches further than `distance` from the centre, along `outward`.
static int points_past(const drum *d, dGeomID geom, vast_dvec3 outward, double distance, dContactGeom *points) {
    dGeomPlaneSetParams(d->plane, -outward.x, -outward.y, -outward.z, -distance - vasti_dot(outward, d->centre));
    return dCollide(geom, d->plane, MOST_POINTS, points, sizeof *points);
}

static void meet_drum(const drum *d, dGeomID geom) {
    double radius = d->shape->radius_m, half_width = d->shape->width_m > 0 ? d->shape->width_m / 2 : HUGE_VAL;
    vast_dvec3 at = vasti_sub(vasti_from_ode(dGeomGetPosition(geom)), d->centre);
    double along = vasti_dot(at, d->axis);
    if (vasti_length(vasti_flatten(at, d->axis)) >= radius || fabs(along) > half_width)
        return;
    // A chord as long as the geom finds its lowest points, and each is then measured against the true curve.
    dReal b[VASTI_BOUNDS];
    dGeomGetAABB(geom, b);
    double size = vasti_length((vast_dvec3){b[1] - b[0], b[3] - b[2], b[5] - b[4]}) / 2;
    dContactGeom points[MOST_POINTS];
    int count = points_past(d, geom, vasti_square_to(d->axis, at), radius - size * size / (2 * radius), points);
    for (dContactGeom *point = points; point < points + count; point++) {
        vast_dvec3 out = vasti_flatten(vasti_sub(vasti_from_ode(point->pos), d->centre), d->axis);
        vast_dvec3 up = vasti_scale(vasti_square_to(d->axis, out), -1);
        point->depth = vasti_length(out) - radius;
        point->normal[0] = up.x, point->normal[1] = up.y, point->normal[2] = up.z;
        if (point->depth >= 0)
            vasti_bubble_join(d->bubble, *point);
    }
    if (!d->shape->closed || fabs(along) + size < half_width)
        return;
    count = points_past(d, geom, vasti_scale(d->axis, copysign(1, along)), half_width, points);
    for (int i = 0; i < count; i++)
        vasti_bubble_join(d->bubble, points[i]);
}

static void meet_floor(vast_bubble *bubble, const vast_cylinder *floor) {
    const vast_origin *origin = vast_bubble_origin(bubble);
    vast_dvec3 axis = vasti_unrotate(origin->rotation, vasti_direction_or(floor->axis, (vast_dvec3){0, 0, 1}));
    drum d = {bubble, floor, vast_origin_to_view(origin, &floor->centre), axis, dCreatePlane(NULL, 0, 0, 1, 0)};
    for (size_t i = 0; i < bubble->bodies.count; i++) {
        dBodyID body = bubble->bodies.items[i];
        for (dGeomID geom = dBodyGetFirstGeom(body); geom && !dBodyIsKinematic(body); geom = dBodyGetNextGeom(geom))
            if (dGeomIsEnabled(geom))
                meet_drum(&d, geom);
    }
    dGeomDestroy(d.plane);
}

// ---- The step

static vast_result step_with(vast_bubble *bubble, const vast_gravity *gravity, const vast_cylinder *floors,
                             size_t floor_count, vast_fixed time, vast_shift *shift, vast_error *error) {
    double step_s = vast_fixed_to_double(vasti_fixed_sub(time, vast_bubble_origin(bubble)->time));
    vasti_flight *flights = bubble->flights.items;
    size_t count = 0;
    for (size_t i = 0; i < bubble->bodies.count && step_s > 0 && step_s <= 1; i++) {
        dBodyID body = flights[count].body = bubble->bodies.items[i];
        if (dBodyIsEnabled(body) && !dBodyIsKinematic(body) && dBodyGetGravityMode(body))
            VASTI_TRY(foresee(bubble, gravity, step_s, &flights[count++], error));
    }
    weigh(bubble, flights, count, 1);
    for (size_t i = 0; i < floor_count; i++)
        meet_floor(bubble, &floors[i]);
    vast_result result = vast_bubble_step(bubble, time, shift, error);
    dJointGroupEmpty(bubble->contacts);
    if (result != VAST_OK)
        weigh(bubble, flights, count, -1);
    for (size_t i = 0; i < count && result == VAST_OK; i++)
        mend(bubble, &flights[i], step_s);
    return result;
}

vast_result vast_bubble_step_in(vast_bubble *bubble, const vast_gravity *gravity, const vast_cylinder *floors,
                                size_t floor_count, vast_fixed time, vast_shift *shift, vast_error *error) {
    for (size_t i = 0; i < floor_count; i++)
        if (!vasti_positive(floors[i].radius_m) || !vasti_finite(floors[i].axis) || !(floors[i].width_m >= 0))
            return vasti_fail(error, VAST_ERR_ARGUMENT,
                              "a cylinder's radius must be positive, and its width not negative");
    if (floor_count && bubble->desc.speed_boundary_m_s > 0)
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "a floor holds still, so its bubble can have no speed_boundary_m_s");
    if (!dAllocateODEDataForThread((unsigned)dAllocateMaskAll))
        return vasti_fail(error, VAST_ERR_MEMORY, "ODE ran out of memory");
    VASTI_TRY(VASTI_RESERVE(&bubble->host, bubble->flights, bubble->bodies.count + 1, error));
    return step_with(bubble, gravity, floors, floor_count, time, shift, error);
}
