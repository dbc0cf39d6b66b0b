// A bubble's bodies under gravity fields, and inside a true cylinder.
#include "bubble.h"
#include "motion/turn.h"
#include "space/fixed.h"

#include <vast/ode/motion.h>

enum { MOST_POINTS = 8 };

static vast_result foresee(const vast_bubble *bubble, const vast_gravity *gravity, double step_s,
                           vasti_bubble_flight *f, vast_error *error) {
    vast_body start;
    VASTI_TRY(vast_bubble_get(bubble, f->body, &start, error));
    f->flight = vasti_flight_foresee(gravity, &start.pos, (vast_dvec3){0}, start.velocity, step_s);
    if (!vasti_finite(f->flight.gain))
        return vasti_fail(error, VAST_ERR_RANGE, "the flight leaves the range of positions");
    double mass_kg = vasti_ode_body_mass(f->body);
    vast_dvec3 other_force = vasti_rotate(vast_bubble_origin(bubble)->rotation, vasti_from_ode(dBodyGetForce(f->body)));
    f->weight = vasti_scale(f->flight.gain, mass_kg / step_s);
    f->velocity = vasti_along(vasti_add(start.velocity, f->flight.gain), other_force, step_s / mass_kg);
    return VAST_OK;
}

static void weigh(const vast_bubble *bubble, const vasti_bubble_flight *flights, size_t count, double sign) {
    for (const vasti_bubble_flight *f = flights; f < flights + count; f++) {
        vast_dvec3 force = vasti_scale(vasti_unrotate(vast_bubble_origin(bubble)->rotation, f->weight), sign);
        dBodyAddForce(f->body, force.x, force.y, force.z);
    }
}

static void mend(const vast_bubble *bubble, const vasti_bubble_flight *f, double step_s) {
    const vast_origin *origin = vast_bubble_origin(bubble);
    vast_dvec3 velocity =
        vasti_add(vasti_rotate(origin->rotation, vasti_from_ode(dBodyGetLinearVel(f->body))), origin->velocity);
    if (!dBodyIsEnabled(f->body) || !vasti_flight_was_free(f->flight.gain, vasti_sub(velocity, f->velocity)))
        return;
    vast_dvec3 pos =
        vasti_add(vasti_from_ode(dBodyGetPosition(f->body)), vasti_unrotate(origin->rotation, f->flight.chord_miss));
    dBodySetPosition(f->body, pos.x, pos.y, pos.z);
    vast_dvec3 spin = vasti_rotate(origin->rotation, vasti_from_ode(dBodyGetAngularVel(f->body)));
    spin = vasti_unrotate(origin->rotation, vasti_flight_spin(&f->flight, spin, step_s));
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
        vasti_to_ode(up, point->normal);
        if (point->depth >= 0)
            vasti_ode_join(&d->bubble->solver, *point);
    }
    if (!d->shape->closed || fabs(along) + size < half_width)
        return;
    count = points_past(d, geom, vasti_scale(d->axis, copysign(1, along)), half_width, points);
    for (int i = 0; i < count; i++)
        vasti_ode_join(&d->bubble->solver, points[i]);
}

static void meet_floor(vast_bubble *bubble, const vast_cylinder *floor) {
    const vast_origin *origin = vast_bubble_origin(bubble);
    vast_dvec3 axis = vasti_unrotate(origin->rotation, vasti_direction_or(floor->axis, (vast_dvec3){0, 0, 1}));
    drum d = {bubble, floor, vast_origin_to_view(origin, &floor->centre), axis, dCreatePlane(NULL, 0, 0, 1, 0)};
    for (size_t i = 0; i < bubble->island.bodies.count; i++) {
        dBodyID body = bubble->island.bodies.items[i];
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
    vasti_bubble_flight *flights = bubble->flights.items;
    size_t count = 0;
    for (size_t i = 0; i < bubble->island.bodies.count && step_s > 0 && step_s <= 1; i++) {
        dBodyID body = flights[count].body = bubble->island.bodies.items[i];
        if (dBodyIsEnabled(body) && !dBodyIsKinematic(body) && dBodyGetGravityMode(body))
            VASTI_TRY(foresee(bubble, gravity, step_s, &flights[count++], error));
    }
    weigh(bubble, flights, count, 1);
    for (size_t i = 0; i < floor_count; i++)
        meet_floor(bubble, &floors[i]);
    vast_result result = vast_bubble_step(bubble, time, shift, error);
    dJointGroupEmpty(bubble->solver.contacts);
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
    VASTI_TRY(vasti_ode_enter_thread(error));
    VASTI_TRY(VASTI_RESERVE(&bubble->solver.host, bubble->flights, bubble->island.bodies.count + 1, error));
    return step_with(bubble, gravity, floors, floor_count, time, shift, error);
}
