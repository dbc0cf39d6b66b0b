// A look is an up, a heading and a pitch. Its rotation is derived, so it has no roll to gather and no pole to lock at.
#include "motion/look.h"
#include "base/desc.h"
#include "base/exp.h"
#include "motion/turn.h"

void vasti_look_mend(vast_look *look) {
    look->up = vasti_direction_or(look->up, (vast_dvec3){0, 1, 0});
    look->forward = vasti_square_to(look->up, look->forward);
}

void vasti_look_carry(vast_look *look, vast_dquat turn) {
    look->up = vasti_rotate(turn, look->up);
    look->forward = vasti_rotate(turn, look->forward);
    vasti_look_mend(look);
}

bool vasti_look_finite(const vast_look *look) {
    return vasti_finite(look->up) && vasti_finite(look->forward) &&
           isfinite(look->pitch + look->yaw_owed + look->pitch_owed);
}

vast_result vast_look_turn(vast_look *look, const vast_look_desc *desc, double yaw, double pitch, double elapsed_s,
                           vast_error *error) {
    vast_look_desc own;
    VASTI_READ(vast_look_desc, &own, desc, error);
    double limit = vasti_or(own.max_pitch, VASTI_TAU / 4);
    if (!(limit > 0 && limit <= VASTI_TAU / 4))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "max_pitch must be from 0 to pi/2 radians; it is %g", limit);
    if (!(elapsed_s >= 0 && own.smoothing_s >= 0 && isfinite(elapsed_s + own.smoothing_s)))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a frame's time and its smoothing must be finite and not negative");
    if (!isfinite(yaw + pitch) || !vasti_look_finite(look))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a look and its turn must be finite");

    // The goal is clamped, so that pushing against the limit stores nothing up.
    double yaw_due = look->yaw_owed + yaw, goal = vasti_clamp(look->pitch + look->pitch_owed + pitch, -limit, limit);
    double left = own.smoothing_s > 0 ? vasti_exp(-elapsed_s / own.smoothing_s) : 0;
    look->yaw_owed = yaw_due * left;
    look->pitch_owed = (goal - look->pitch) * left;
    look->pitch = goal - look->pitch_owed;
    vasti_look_mend(look);
    look->forward = vasti_rotate(vasti_turn_about(look->up, yaw_due - look->yaw_owed), look->forward);
    return VAST_OK;
}

void vast_look_upright(vast_look *look, const vast_dvec3 *up, double max_rad) {
    vasti_look_mend(look);
    vasti_look_carry(look, vasti_turn_towards(look->up, vasti_direction_or(*up, look->up), look->forward, max_rad));
}

vast_dvec3 vast_look_direction(const vast_look *look) {
    vast_look own = *look;
    vasti_look_mend(&own);
    vasti_angle pitch = vasti_sincos_turns(own.pitch / VASTI_TAU);
    return vasti_along(vasti_scale(own.forward, pitch.cosine), own.up, pitch.sine);
}

vast_dquat vast_look_rotation(const vast_look *look) {
    const vast_dvec3 x = {1, 0, 0}, y = {0, 1, 0}, ahead = {0, 0, -1};
    vast_look own = *look;
    vasti_look_mend(&own);
    vast_dquat tip = vasti_turn_towards(y, own.up, ahead, HUGE_VAL);
    vast_dvec3 heading = vasti_unrotate(tip, own.forward);
    vast_dquat level = vasti_quat_multiply(tip, vasti_turn_about(y, vasti_atan2(-heading.x, -heading.z)));
    return vasti_quat_unit(vasti_quat_multiply(level, vasti_turn_about(x, own.pitch)));
}
