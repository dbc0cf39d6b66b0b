// Between a flat model and a ring.
#include "base/error.h"
#include "base/trig.h"
#include "space/vector.h"

#include <vast/space/ring.h>

vast_dvec3 vast_ring_bend(double radius_m, const vast_dvec3 *offset_m, vast_dquat *rotation) {
    vasti_angle half = vasti_sincos_turns(radius_m > 0 ? offset_m->x / (2 * VASTI_TAU * radius_m) : 0);
    if (rotation)
        *rotation = (vast_dquat){0, 0, half.sine, half.cosine};
    if (!(radius_m > 0))
        return *offset_m;
    // By half angles, so that a small rise is not the difference of two radii.
    double chord = 2 * half.sine * (radius_m - offset_m->y);
    return (vast_dvec3){chord * half.cosine, offset_m->y + chord * half.sine, offset_m->z};
}

static vast_result check_pose(double radius_m, const vast_dvec3 *pos, const vast_dquat *rotation, vast_error *error) {
    if (!vasti_positive(radius_m))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the radius must be positive; it is %g m", radius_m);
    if (!isfinite(vasti_length(*pos)) || !isfinite(pos->x / radius_m) || (rotation && !vasti_quat_finite(*rotation)))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a pose must be finite");
    return VAST_OK;
}

vast_result vast_ring_wrap(double radius_m, vast_dvec3 *pos, vast_dquat *rotation, vast_error *error) {
    VASTI_TRY(check_pose(radius_m, pos, rotation, error));
    if (pos->y > radius_m)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a height of %g m is taller than the radius of %g m", pos->y,
                          radius_m);
    vast_dquat turn;
    *pos = vast_ring_bend(radius_m, pos, &turn);
    pos->y -= radius_m;
    if (rotation)
        *rotation = vasti_quat_multiply(turn, vasti_quat_unit(*rotation));
    return VAST_OK;
}

vast_result vast_ring_unwrap(double radius_m, vast_dvec3 *pos, vast_dquat *rotation, vast_error *error) {
    VASTI_TRY(check_pose(radius_m, pos, rotation, error));
    *pos = (vast_dvec3){vasti_atan2(pos->x, -pos->y) * radius_m, radius_m - sqrt(pos->x * pos->x + pos->y * pos->y),
                        pos->z};
    vast_dquat turn;
    vast_ring_bend(radius_m, pos, &turn);
    if (rotation)
        *rotation = vasti_quat_multiply(vasti_quat_inverse(turn), vasti_quat_unit(*rotation));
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
            vast_dvec3 pos = {-up.x * radius_m, -up.y * radius_m, (edge - 0.5) * width_m};
            *vertices++ =
                (vast_ring_vertex){vasti_narrow(pos), vasti_narrow(up), (float)side / (float)sides, (float)edge};
        }
    }
    static const uint32_t quad[] = {0, 1, 2, 2, 1, 3};
    for (uint32_t i = 0; i < 6 * sides; i++)
        indices[i] = i / 6 * 2 + quad[i % 6];
    return VAST_OK;
}
