// View space, and the shift from one to another.
#include "space/origin.h"
#include "base/error.h"
#include "space/fixed.h"
#include "space/motion.h"
#include "space/vector.h"

static vast_body body_of(const vast_origin *origin) {
    return (vast_body){
        .frame = origin->frame, .pos = origin->pos, .rotation = origin->rotation, .velocity = origin->velocity};
}

vast_result vasti_origin_read(vast_origin *ours, const vast_origin *theirs, vast_error *error) {
    *ours = *vasti_origin_or_zero(theirs);
    vast_body body = body_of(ours);
    VASTI_TRY(vasti_body_check(&body, error));
    if (!vasti_positive(ours->units_per_m))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "units_per_m must be positive and finite; it is %g",
                          ours->units_per_m);
    ours->rotation = vasti_quat_unit(ours->rotation);
    return VAST_OK;
}

vast_dvec3 vast_origin_to_view(const vast_origin *origin, const vast_pos *pos) {
    origin = vasti_origin_or_zero(origin);
    return vasti_scale(vasti_unrotate(vasti_quat_unit(origin->rotation), vast_pos_diff(pos, &origin->pos)),
                       origin->units_per_m);
}

vast_result vast_origin_from_view(const vast_origin *origin, const vast_dvec3 *point, vast_pos *out) {
    origin = vasti_origin_or_zero(origin);
    double units = origin->units_per_m;
    if (!vasti_positive(units))
        return VAST_ERR_ARGUMENT;
    vast_dvec3 metres = vasti_rotate(vasti_quat_unit(origin->rotation),
                                     (vast_dvec3){point->x / units, point->y / units, point->z / units});
    return vast_pos_add(&origin->pos, &metres, out);
}

void vast_origin_matrix(const vast_origin *origin, const vast_pos *pos, const vast_dquat *rotation, float *matrix) {
    origin = vasti_origin_or_zero(origin);
    vast_dquat turn = vasti_quat_inverse(vasti_quat_unit(origin->rotation));
    if (rotation)
        turn = vasti_quat_multiply(turn, vasti_quat_unit(*rotation));
    vasti_matrix(turn, origin->units_per_m, vast_origin_to_view(origin, pos), matrix);
}

void vast_origin_eye_matrix(const vast_origin *origin, const vast_pos *pos, const vast_dquat *rotation, float *matrix) {
    origin = vasti_origin_or_zero(origin);
    vast_dquat back = vasti_quat_unit(origin->rotation);
    if (rotation)
        back = vasti_quat_multiply(vasti_quat_inverse(vasti_quat_unit(*rotation)), back);
    vasti_matrix(back, 1, vasti_rotate(back, vasti_scale(vast_origin_to_view(origin, pos), -1)), matrix);
}

// The origin as a body in frame `to`, at `time`.
static vast_result origin_body(const vast_frames *frames, const vast_origin *origin, vast_frame to, vast_fixed time,
                               vast_body *out, vast_error *error) {
    vast_origin checked;
    VASTI_TRY(vasti_origin_read(&checked, origin, error));
    vast_body body = body_of(&checked);
    if (!vasti_pos_advance(&checked.pos, checked.velocity, vasti_fixed_sub(time, checked.time), &body.pos))
        return vasti_fail(error, VAST_ERR_RANGE, "at that time the origin is " VASTI_RANGE_TEXT);
    return vast_frames_transfer(frames, &body, to, time, out, error);
}

vast_result vast_origin_transfer(const vast_frames *frames, const vast_origin *origin, vast_frame to, vast_fixed time,
                                 vast_origin *out, vast_error *error) {
    vast_body body;
    VASTI_TRY(origin_body(frames, origin, to, time, &body, error));
    *out = (vast_origin){to, body.pos, body.rotation, origin->units_per_m, body.velocity, time, origin->epoch};
    return VAST_OK;
}

vast_result vast_shift_between(const vast_frames *frames, const vast_origin *from, const vast_origin *to,
                               vast_fixed time, vast_shift *out, vast_error *error) {
    vast_body before, after;
    VASTI_TRY(origin_body(frames, from, to->frame, time, &before, error));
    VASTI_TRY(origin_body(frames, to, to->frame, time, &after, error));
    vast_dquat back = vasti_quat_inverse(after.rotation);
    // Rounding must not turn a pure translation into a rotation.
    bool same_axes = before.rotation.x == after.rotation.x && before.rotation.y == after.rotation.y &&
                     before.rotation.z == after.rotation.z && before.rotation.w == after.rotation.w;
    vast_shift shift = {
        .rotation = same_axes ? (vast_dquat){0, 0, 0, 1} : vasti_quat_multiply(back, before.rotation),
        .offset = vasti_scale(vasti_rotate(back, vast_pos_diff(&before.pos, &after.pos)), to->units_per_m),
        .scale = to->units_per_m / from->units_per_m,
        .velocity = vasti_scale(vasti_rotate(back, vasti_sub(before.velocity, after.velocity)), to->units_per_m),
        .spin = vasti_rotate(back, before.spin),
        .epochs = to->epoch > from->epoch ? to->epoch - from->epoch : from->epoch - to->epoch,
    };
    if (!vasti_positive(shift.scale) || !vasti_finite(shift.offset) || !vasti_finite(shift.velocity))
        return vasti_fail(error, VAST_ERR_RANGE, "at those scales the shift overflows a double");
    *out = shift;
    return VAST_OK;
}

vast_dvec3 vast_shift_point(const vast_shift *shift, const vast_dvec3 *point) {
    return vasti_add(vasti_scale(vasti_rotate(shift->rotation, *point), shift->scale), shift->offset);
}

void vast_shift_to_matrix(const vast_shift *shift, float *matrix) {
    vasti_matrix(shift->rotation, shift->scale, shift->offset, matrix);
}
