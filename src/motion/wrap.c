// Between a flat model and a ring.
#include "base/error.h"
#include "motion/turn.h"

#include <vast/motion/wrap.h>

static const vast_dvec3 AXIS = {0, 0, 1};

static vast_result check_pose(double radius_m, const vast_dvec3 *pos, const vast_dquat *rotation, vast_error *error) {
    if (!vasti_positive(radius_m))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the radius must be positive; it is %g m", radius_m);
    if (!vasti_finite(*pos) || !isfinite(pos->x / radius_m) || (rotation && !vasti_quat_finite(*rotation)))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a pose must be finite");
    return VAST_OK;
}

static void turn_by(vast_dquat *rotation, double radians) {
    if (rotation)
        *rotation = vasti_quat_multiply(vasti_turn_about(AXIS, radians), vasti_quat_unit(*rotation));
}

vast_result vast_wrap_pose(double radius_m, vast_dvec3 *pos, vast_dquat *rotation, vast_error *error) {
    VASTI_TRY(check_pose(radius_m, pos, rotation, error));
    if (pos->y > radius_m)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a height of %g m is taller than the radius of %g m", pos->y,
                          radius_m);
    double radians = pos->x / radius_m, from_axis = radius_m - pos->y;
    vasti_angle angle = vasti_sincos_turns(radians / VASTI_TAU);
    *pos = (vast_dvec3){from_axis * angle.sine, -from_axis * angle.cosine, pos->z};
    turn_by(rotation, radians);
    return VAST_OK;
}

vast_result vast_unwrap_pose(double radius_m, vast_dvec3 *pos, vast_dquat *rotation, vast_error *error) {
    VASTI_TRY(check_pose(radius_m, pos, rotation, error));
    double radians = vasti_atan2(pos->x, -pos->y);
    *pos = (vast_dvec3){radians * radius_m, radius_m - vasti_length(vasti_flatten(*pos, AXIS)), pos->z};
    turn_by(rotation, -radians);
    return VAST_OK;
}

vast_result vast_ring_mesh(double radius_m, double width_m, uint32_t sides, vast_ring_vertex *vertices,
                           uint32_t *indices, vast_error *error) {
    sides = sides ? sides : VAST_RING_SIDES;
    if (!vasti_positive((float)radius_m) || !vasti_positive((float)width_m))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the radius and the width must be positive; they are %g m and %g m",
                          radius_m, width_m);
    if (sides < 3 || sides > VAST_MAX_RING_SIDES)
        return vasti_fail(error, VAST_ERR_LIMIT, "a ring has from 3 to %d sides", VAST_MAX_RING_SIDES);
    for (uint32_t side = 0; side <= sides; side++) {
        vasti_angle angle = vasti_sincos_turns((double)(side % sides) / sides);
        vast_dvec3 up = {-angle.sine, angle.cosine, 0};
        for (int edge = 0; edge < 2; edge++) {
            vast_dvec3 pos = vasti_along(vasti_scale(up, -radius_m), AXIS, (edge - 0.5) * width_m);
            *vertices++ =
                (vast_ring_vertex){vasti_narrow(pos), vasti_narrow(up), (float)side / (float)sides, (float)edge};
        }
    }
    static const uint32_t quad[] = {0, 1, 2, 2, 1, 3};
    for (uint32_t i = 0; i < 6 * sides; i++)
        indices[i] = i / 6 * 2 + quad[i % 6];
    return VAST_OK;
}
