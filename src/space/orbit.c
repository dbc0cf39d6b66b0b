// Kepler's problem in universal variables (Battin, An Introduction to the Mathematics and Methods of Astrodynamics,
// 4.5). One formula serves circles, parabolas, hyperbolas and straight falls, with no angle that is undefined for any.
#include "space/orbit.h"
#include "base/desc.h"
#include "base/exp.h"
#include "base/trig.h"
#include "space/fixed.h"
#include "space/period.h"
#include "space/vector.h"

enum { MOST_STEPS = 200 };

static vast_result check_mass(double gm, vast_error *error) {
    if (!vasti_positive(gm))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "an orbit needs a mass: gm must be positive and finite; it is %g",
                          gm);
    return VAST_OK;
}

vast_result vasti_orbit_check(const vast_orbit *orbit, vast_error *error) {
    VASTI_TRY(check_mass(orbit->gm, error));
    if (!vasti_pos_valid(&orbit->pos) || !vasti_fixed_valid(orbit->time))
        return vasti_fail(error, VAST_ERR_RANGE, "the orbit's position or time is past 2^94");
    if (vasti_length(vast_pos_to_metres(&orbit->pos)) == 0)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "an orbit cannot start at the middle of its mass");
    if (!vasti_finite(orbit->velocity) || !isfinite(orbit->inverse_axis))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the orbit's velocity is NaN or infinite");
    return VAST_OK;
}

vast_result vast_orbit_from_state(double gm, const vast_pos *pos, const vast_dvec3 *velocity, vast_fixed time,
                                  vast_orbit *out, vast_error *error) {
    vast_orbit made = {gm, 2 / vasti_length(vast_pos_to_metres(pos)) - vasti_dot(*velocity, *velocity) / gm, time, *pos,
                       *velocity};
    VASTI_TRY(vasti_orbit_check(&made, error));
    *out = made;
    return VAST_OK;
}

// Radians of mean anomaly a second.
static double mean_motion(const vast_orbit *orbit) {
    return sqrt(orbit->gm * fabs(orbit->inverse_axis)) * fabs(orbit->inverse_axis);
}

vast_result vast_orbit_from_elements(const vast_orbit_elements *elements, vast_orbit *out, vast_error *error) {
    vast_orbit_elements e;
    VASTI_READ(vast_orbit_elements, &e, elements, error);
    VASTI_TRY(check_mass(e.gm, error));
    if (!(e.eccentricity >= 0) || !isfinite(e.eccentricity))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "an eccentricity must be finite and not negative; it is %g",
                          e.eccentricity);
    if (!vasti_positive(e.periapsis_m))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "periapsis_m must be positive and finite; it is %g", e.periapsis_m);
    if (!isfinite(e.inclination + e.ascending_node + e.periapsis_argument + e.mean_anomaly) ||
        !vasti_quat_finite(e.axes))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "an angle of the orbit is NaN or infinite");
    if (e.eccentricity == 1 && e.mean_anomaly != 0)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a parabola has no mean anomaly; give the time of its periapsis");

    const vast_dvec3 x = {1, 0, 0}, z = {0, 0, 1};
    vast_dquat plane = vasti_quat_multiply(vasti_quat_unit(e.axes), vasti_turn_about(z, e.ascending_node));
    plane = vasti_quat_multiply(plane, vasti_turn_about(x, e.inclination));
    plane = vasti_quat_multiply(plane, vasti_turn_about(z, e.periapsis_argument));
    vast_dvec3 periapsis = vasti_rotate(plane, (vast_dvec3){e.periapsis_m, 0, 0});
    vast_orbit made = {.gm = e.gm,
                       .inverse_axis = (1 - e.eccentricity) / e.periapsis_m,
                       .velocity =
                           vasti_rotate(plane, (vast_dvec3){0, sqrt(e.gm * (1 + e.eccentricity) / e.periapsis_m), 0})};
    vast_fixed since = {0};
    if (vast_pos_add(&made.pos, &periapsis, &made.pos) != VAST_OK || !vasti_fixed_valid(e.time) ||
        (e.mean_anomaly != 0 && vast_fixed_from_double(e.mean_anomaly / mean_motion(&made), &since) != VAST_OK))
        return vasti_fail(error, VAST_ERR_RANGE, "the periapsis, or its time, is past 2^94");
    made.time = vasti_fixed_sub(e.time, since);
    VASTI_TRY(vasti_orbit_check(&made, error));
    *out = made;
    return VAST_OK;
}

// The start, in Battin's terms.
typedef struct conic {
    double radius, sigma, alpha;
} conic;

// A point of it: the universal functions U1 and U2, its distance, and its time times √gm.
typedef struct place {
    double u1, u2, radius, time;
} place;

static place place_at(const conic *c, double anomaly) {
    double z = c->alpha * anomaly * anomaly, root = sqrt(fabs(z)), c2 = 1, c3 = 1;
    if (root < 2) {
        // Stumpff's series, where the closed forms cancel.
        for (int n = 26; n > 2; n -= 2) {
            c2 = 1 - c2 * (z / (n * (n - 1)));
            c3 = 1 - c3 * (z / (n * (n + 1)));
        }
        c2 /= 2;
        c3 /= 6;
    } else {
        double e = z > 0 ? 1 : vasti_exp(root);
        vasti_angle a = z > 0 ? vasti_sincos_turns(root / VASTI_TAU) : (vasti_angle){(e - 1 / e) / 2, (e + 1 / e) / 2};
        c2 = (1 - a.cosine) / z;
        c3 = (root - a.sine) / (z * root);
    }
    double u1 = anomaly * (1 - z * c3), u2 = anomaly * anomaly * c2, u3 = anomaly * anomaly * anomaly * c3;
    return (place){u1, u2, c->radius * (1 - z * c2) + c->sigma * u1 + u2, c->radius * u1 + c->sigma * u2 + u3};
}

// Time only grows with the anomaly, so Newton's method inside a bracket cannot miss. `time` is not negative.
static place solve(const conic *c, double time) {
    double low = 0, high = vasti_min(time / c->radius, 1 / sqrt(fabs(c->alpha)));
    place p = place_at(c, high);
    while (p.time < time && high > 0) {
        low = high;
        high *= 2;
        p = place_at(c, high);
    }
    double anomaly = high, last_step = HUGE_VAL;
    for (int i = 0; i < MOST_STEPS; i++) {
        double step = (time - p.time) / p.radius;
        if (fabs(step) <= anomaly * 0x1p-52 || high - low <= anomaly * 0x1p-52)
            break;
        bool settled = fabs(step) <= anomaly * 0x1p-40;
        if (!settled && !(anomaly + step > low && anomaly + step < high && fabs(step) < last_step / 2))
            step = (low + high) / 2 - anomaly;
        anomaly += step;
        last_step = fabs(step);
        p = place_at(c, anomaly);
        if (settled)
            break;
        *(p.time < time ? &low : &high) = anomaly;
    }
    return p;
}

vast_result vast_orbit_at(const vast_orbit *orbit, vast_fixed time, vast_pos *pos, vast_dvec3 *velocity,
                          vast_error *error) {
    VASTI_TRY(vasti_orbit_check(orbit, error));
    if (!vasti_fixed_valid(time))
        return vasti_fail(error, VAST_ERR_RANGE, "the time is past 2^94 s");
    // The past is the future of the orbit run backwards.
    double elapsed = vasti_orbit_elapsed(orbit, time), way = elapsed < 0 ? -1 : 1, root_gm = sqrt(orbit->gm);
    vast_dvec3 r = vast_pos_to_metres(&orbit->pos), v = orbit->velocity;
    conic c = {vasti_length(r), way * vasti_dot(r, v) / root_gm, orbit->inverse_axis};
    place p = solve(&c, root_gm * fabs(elapsed));
    // Lagrange's coefficients, less the identity, so that the start keeps its exact position.
    vast_dvec3 moved =
        vasti_add(vasti_scale(r, -p.u2 / c.radius), vasti_scale(v, way * (c.radius * p.u1 + c.sigma * p.u2) / root_gm));
    vast_dvec3 speed =
        vasti_add(vasti_scale(r, -way * root_gm * p.u1 / (p.radius * c.radius)), vasti_scale(v, 1 - p.u2 / p.radius));
    if (!vasti_finite(speed) || vast_pos_add(&orbit->pos, &moved, pos) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "at that time the orbit is at its mass, or " VASTI_RANGE_TEXT);
    if (velocity)
        *velocity = speed;
    return VAST_OK;
}
