#include "space/motion.h"
#include "base/desc.h"
#include "base/trig.h"
#include "space/fixed.h"
#include "space/orbit.h"
#include "space/vector.h"

vast_result vasti_body_check(const vast_body *body, vast_error *error) {
    if (!vasti_pos_valid(&body->pos))
        return vasti_fail(error, VAST_ERR_RANGE, "the position is " VASTI_RANGE_TEXT);
    if (!vasti_quat_finite(body->rotation) || !vasti_finite(body->velocity) || !vasti_finite(body->spin))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a rotation, velocity or spin is NaN or infinite");
    return VAST_OK;
}

vast_result vasti_motion_read(vasti_motion *kept, const vast_frame_motion *theirs, vast_error *error) {
    vast_frame_motion *ours = &kept->given;
    VASTI_READ(vast_frame_motion, ours, theirs, error);
    vast_body body = {
        .pos = ours->pos, .rotation = ours->rotation, .velocity = ours->velocity, .spin = ours->spin_axis};
    VASTI_TRY(vasti_body_check(&body, error));
    if (!vasti_fixed_valid(ours->time))
        return vasti_fail(error, VAST_ERR_RANGE, "the motion's time is past 2^94 s");
    ours->rotation = vasti_quat_unit(ours->rotation);
    if (!vasti_fixed_is_zero(ours->spin_period)) {
        double length = vasti_length(ours->spin_axis);
        if (ours->spin_period.hi < 0 || !vasti_positive(length))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "a spin needs a positive period and an axis that is not zero");
        ours->spin_axis = vasti_scale(ours->spin_axis, 1 / length);
    }
    if (ours->orbit)
        VASTI_TRY(vasti_orbit_check(ours->orbit, error));
    kept->orbit = ours->orbit ? *ours->orbit : (vast_orbit){0};
    ours->orbit = NULL;
    return VAST_OK;
}

vasti_attitude vasti_motion_attitude(const vasti_motion *kept, vast_fixed time) {
    const vast_frame_motion *motion = &kept->given;
    if (vasti_fixed_is_zero(motion->spin_period))
        return (vasti_attitude){.rotation = motion->rotation};
    // Whole turns go in integers, so the angle is as good after a billion of them as after one.
    vast_fixed into_turn;
    vasti_fixed_divide(vasti_fixed_sub(time, motion->time), motion->spin_period, &into_turn);
    double period = vast_fixed_to_double(motion->spin_period);
    vasti_angle half = vasti_sincos_turns(vast_fixed_to_double(into_turn) / period / 2);
    vast_dvec3 axis = vasti_scale(motion->spin_axis, half.sine);
    return (vasti_attitude){vasti_quat_multiply((vast_dquat){axis.x, axis.y, axis.z, half.cosine}, motion->rotation),
                            vasti_scale(motion->spin_axis, VASTI_TAU / period)};
}

// start + rotation(arm). The matrix is rounded but its products are exact, so two points far along one arm keep their
// separation, where rotating doubles would move each by its own rounding error.
static bool swing(vast_pos start, vast_dquat rotation, vast_pos arm, vast_pos *out) {
    if (vasti_quat_is_identity(rotation))
        return vast_pos_sum(&start, &arm, out) == VAST_OK;
    return vasti_pos_advance(&start, vasti_rotate(rotation, (vast_dvec3){1, 0, 0}), arm.x, &start) &&
           vasti_pos_advance(&start, vasti_rotate(rotation, (vast_dvec3){0, 1, 0}), arm.y, &start) &&
           vasti_pos_advance(&start, vasti_rotate(rotation, (vast_dvec3){0, 0, 1}), arm.z, out);
}

// A parent that has not turned at all gives no rounding.
static vast_dquat fixed_axes_in_parent(vast_dquat axes, vast_dquat parent) {
    if (axes.x == parent.x && axes.y == parent.y && axes.z == parent.z && axes.w == parent.w)
        return (vast_dquat){0, 0, 0, 1};
    return vasti_quat_unit(vasti_quat_multiply(vasti_quat_inverse(parent), axes));
}

// Adds the orbit to a link that stands at its mass. To the parent, the orbit's axes turn backwards.
static bool add_orbit(const vasti_motion *kept, const vasti_attitude *parent, vast_fixed time, vast_body *link) {
    vast_dquat turn = fixed_axes_in_parent(kept->axes, parent->rotation);
    vast_dvec3 parent_spin = vasti_unrotate(parent->rotation, parent->spin), velocity;
    vast_pos round;
    if (vast_orbit_at(&kept->orbit, time, &round, &velocity, NULL) != VAST_OK ||
        !swing((vast_pos){0}, turn, round, &round))
        return false;
    velocity = vasti_sub(vasti_rotate(turn, velocity), vasti_cross(parent_spin, vast_pos_to_metres(&round)));
    link->rotation = vasti_quat_multiply(turn, link->rotation);
    link->velocity = vasti_add(link->velocity, velocity);
    link->spin = vasti_sub(vasti_rotate(turn, link->spin), parent_spin);
    return vast_pos_sum(&link->pos, &round, &link->pos) == VAST_OK;
}

bool vasti_motion_at(const vasti_motion *kept, const vasti_attitude *parent, vast_fixed time, vast_body *link) {
    const vast_frame_motion *motion = &kept->given;
    vasti_attitude own = vasti_motion_attitude(kept, time);
    *link = (vast_body){.pos = motion->pos, .rotation = own.rotation, .velocity = motion->velocity, .spin = own.spin};
    return (!vasti_motion_orbits(kept) || add_orbit(kept, parent, time, link)) &&
           vasti_pos_advance(&link->pos, motion->velocity, vasti_fixed_sub(time, motion->time), &link->pos);
}

// The velocity, in the parent, of the child frame's own point at `pos`.
static vast_dvec3 carried_velocity(const vast_body *link, const vast_pos *pos) {
    return vasti_add(link->velocity, vasti_cross(link->spin, vast_pos_diff(pos, &link->pos)));
}

bool vasti_body_to_parent(const vast_body *link, vast_body *body) {
    if (!swing(link->pos, link->rotation, body->pos, &body->pos))
        return false;
    body->rotation = vasti_quat_multiply(link->rotation, body->rotation);
    body->velocity = vasti_add(vasti_rotate(link->rotation, body->velocity), carried_velocity(link, &body->pos));
    body->spin = vasti_add(vasti_rotate(link->rotation, body->spin), link->spin);
    return true;
}

bool vasti_body_to_child(const vast_body *link, vast_body *body) {
    vast_dquat back = vasti_quat_inverse(link->rotation);
    body->rotation = vasti_quat_multiply(back, body->rotation);
    body->velocity = vasti_rotate(back, vasti_sub(body->velocity, carried_velocity(link, &body->pos)));
    body->spin = vasti_rotate(back, vasti_sub(body->spin, link->spin));
    return swing((vast_pos){0}, back, vasti_pos_sub(&body->pos, &link->pos), &body->pos);
}
