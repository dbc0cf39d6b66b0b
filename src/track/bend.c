// The twin of shaders/vast/bend.glsl. It works in doubles and rounds once, so it is the more exact of the two.
#include "base/desc.h"
#include "base/hash.h"
#include "space/fixed.h"
#include "space/vector.h"

#include <vast/track/bend.h>

#define USUAL_STRETCH_M 1000

static double ahead_of(const vast_bend *bend, vast_dvec3 point) {
    return vasti_dot(vasti_sub(point, vasti_widen(bend->pivot)), vasti_widen(bend->along));
}

static double reach_of(const vast_bend *bend, vast_vec3 point) {
    double ahead = ahead_of(bend, vasti_widen(point));
    return ahead - vasti_clamp(ahead, -bend->straight, bend->straight);
}

static vast_dvec3 stepped(vast_vec3 from, vast_vec3 step, double times) {
    return vasti_add(vasti_widen(from), vasti_scale(vasti_widen(step), times));
}

static vast_vec3 unit(vast_dvec3 v) {
    return vasti_narrow(vasti_direction_or(v, v));
}

vast_vec3 vast_bend_point(const vast_bend *bend, vast_vec3 point) {
    double reach = reach_of(bend, point);
    return vasti_narrow(stepped(point, bend->curve, reach * reach));
}

vast_vec3 vast_bend_inverse(const vast_bend *bend, vast_vec3 drawn) {
    double reach = reach_of(bend, drawn);
    return vasti_narrow(stepped(drawn, bend->curve, -reach * reach));
}

vast_vec3 vast_bend_normal(const vast_bend *bend, vast_vec3 point, vast_vec3 normal) {
    double across = vasti_dot(vasti_widen(bend->curve), vasti_widen(normal));
    return unit(stepped(normal, bend->along, -2 * reach_of(bend, point) * across));
}

vast_vec3 vast_bend_direction(const vast_bend *bend, vast_vec3 point, vast_vec3 direction) {
    double forward = vasti_dot(vasti_widen(bend->along), vasti_widen(direction));
    return unit(stepped(direction, bend->curve, 2 * reach_of(bend, point) * forward));
}

static void widen_axis(float *low, float *high, double curve, double least, double most) {
    double a = curve * least * least, b = curve * most * most;
    *low = (float)(*low + vasti_min(a, b));
    *high = (float)(*high + vasti_max(a, b));
}

void vast_bend_bounds(const vast_bend *bend, vast_vec3 *low, vast_vec3 *high) {
    double middle = fabs(ahead_of(bend, vasti_scale(stepped(*high, *low, 1), 0.5))) - bend->straight;
    double spread = vasti_dot(stepped(*high, *low, -1), vasti_abs(vasti_widen(bend->along))) / 2;
    double least = vasti_max(middle - spread, 0), most = vasti_max(middle + spread, 0);
    widen_axis(&low->x, &high->x, bend->curve.x, least, most);
    widen_axis(&low->y, &high->y, bend->curve.y, least, most);
    widen_axis(&low->z, &high->z, bend->curve.z, least, most);
}

// From −1 to 1.
static double target_share(uint64_t seed, uint64_t stretch, uint64_t which) {
    return (double)(vasti_combine(vasti_combine(seed, stretch), which) >> 11) * 0x1p-52 - 1;
}

vast_result vast_drift_bend(const vast_drift *drift, vast_fixed distance, vast_vec3 pivot, vast_bend *out,
                            vast_error *error) {
    vast_drift own;
    VASTI_READ(vast_drift, &own, drift, error);
    vast_dvec3 along = vasti_direction_or(vasti_widen(own.along), (vast_dvec3){0, 0, -1}), curve = {0, 0, 0};
    vast_fixed stretch, into;
    if (vast_fixed_from_double(vasti_or(own.stretch_m, USUAL_STRETCH_M), &stretch) != VAST_OK ||
        !vasti_fixed_less((vast_fixed){0, 0}, stretch))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a drift's stretch_m must be a positive length; it is %g",
                          own.stretch_m);
    if (!vasti_finite(vasti_widen(own.along)) || !vasti_finite(stepped(own.curves[0], own.curves[1], 1)) ||
        !vasti_finite(vasti_widen(pivot)) || !(own.straight >= 0))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a drift's vectors must be finite, and straight not negative");
    if (!vasti_fixed_valid(distance))
        return vasti_fail(error, VAST_ERR_RANGE, "the distance is " VASTI_RANGE_TEXT);

    uint64_t passed = vasti_fixed_divide(distance, stretch, &into).lo;
    double t = vast_fixed_to_double(into) / vast_fixed_to_double(stretch), eased = t * t * (3 - 2 * t);
    for (uint64_t i = 0; i < 2; i++) {
        double from = target_share(own.seed, passed, i), to = target_share(own.seed, passed + 1, i);
        curve = vasti_add(curve, vasti_scale(vasti_widen(own.curves[i]), from + (to - from) * eased));
    }
    curve = vasti_flatten(curve, along);
    *out = (vast_bend){
        .pivot = pivot, .straight = own.straight, .along = vasti_narrow(along), .curve = vasti_narrow(curve)};
    return VAST_OK;
}
