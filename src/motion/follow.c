#include "base/desc.h"
#include "base/exp.h"
#include "motion/turn.h"

#include <vast/motion/follow.h>
#include <vast/space/repair.h>

// After this many lags the spring has settled to the last bit.
#define SETTLED 100

static const vast_dvec3 usual_up = {0, 1, 0};

// The closed form of e'' = −e/lag² − 2e'/lag, where e is the camera less its mount.
static void spring(vast_follow *f, vast_dvec3 mount_pos, double elapsed_s) {
    vast_dvec3 mount_velocity = vasti_scale(vasti_sub(mount_pos, f->mount_pos), 1 / elapsed_s);
    vast_dvec3 gap = vasti_sub(f->camera.pos, f->mount_pos), rate = vasti_sub(f->camera.velocity, mount_velocity);
    f->camera.pos = mount_pos;
    f->camera.velocity = mount_velocity;
    if (elapsed_s > SETTLED * f->lag_s)
        return;
    double lags = elapsed_s / f->lag_s, decay = vasti_exp(-lags);
    vast_dvec3 push = vasti_add(rate, vasti_scale(gap, 1 / f->lag_s));
    f->camera.pos = vasti_add(mount_pos, vasti_scale(vasti_add(gap, vasti_scale(push, elapsed_s)), decay));
    f->camera.velocity = vasti_add(mount_velocity, vasti_scale(vasti_sub(rate, vasti_scale(push, lags)), decay));
}

// Swings, then rolls, from the rotation that it has, so that looking straight along `up` keeps the last roll.
static vast_dquat looking(vast_dquat rotation, vast_dvec3 sight, vast_dvec3 up) {
    vast_dvec3 was = vasti_rotate(rotation, (vast_dvec3){0, 0, -1}), ahead = vasti_direction_or(sight, was);
    rotation =
        vasti_quat_multiply(vasti_turn_towards(was, ahead, vasti_rotate(rotation, usual_up), HUGE_VAL), rotation);
    vast_dvec3 right = vasti_rotate(rotation, (vast_dvec3){1, 0, 0}), level = vasti_cross(ahead, up);
    if (vasti_length(level) > 1e-6)
        rotation =
            vasti_quat_multiply(vasti_turn_towards(right, vasti_direction_or(level, right), ahead, HUGE_VAL), rotation);
    return vasti_quat_unit(rotation);
}

vast_result vast_follow_update(vast_follow *follow, const vast_local *target, double elapsed_s, vast_error *error) {
    VASTI_CHECK_RESERVED(vast_follow, follow, error);
    vast_follow f = *follow;
    if (!(elapsed_s >= 0 && f.lag_s >= 0 && f.bank >= 0 && f.bank <= 1) || !isfinite(elapsed_s + f.lag_s))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "times must be finite and not negative, and bank from 0 to 1");
    vast_dquat axes = vasti_quat_unit(target->rotation);
    vast_dvec3 arm = vasti_rotate(axes, f.mount), mount_pos = vasti_add(target->pos, arm);
    if (!f.started) {
        f.camera =
            (vast_local){mount_pos, axes, vasti_add(target->velocity, vasti_cross(target->spin, arm)), {0, 0, 0}};
        f.mount_pos = mount_pos;
        f.started = 1;
    } else if (elapsed_s > 0) {
        spring(&f, mount_pos, elapsed_s);
        f.mount_pos = mount_pos;
    }
    vast_dvec3 sight = vasti_sub(vasti_add(target->pos, vasti_rotate(axes, f.aim)), f.camera.pos);
    vast_dvec3 up = vasti_add(vasti_scale(vasti_direction_or(f.up, usual_up), 1 - f.bank),
                              vasti_scale(vasti_rotate(axes, usual_up), f.bank));
    if (!vasti_finite(sight) || !vasti_finite(f.up) || !vasti_finite(f.camera.velocity))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the target, or one of the camera's vectors, is NaN or infinite");
    f.camera.rotation = looking(vasti_quat_unit(f.camera.rotation), sight, up);
    *follow = f;
    return VAST_OK;
}

static vast_array one(void *item) {
    return (vast_array){item, 1, 0, VAST_ARRAY_DOUBLE};
}

vast_result vast_follow_shift(vast_follow *follow, const vast_shift *shift) {
    vast_follow f = *follow;
    f.up = vasti_length(f.up) == 0 ? usual_up : f.up;
    vast_array pos = one(&f.camera.pos), mount_pos = one(&f.mount_pos), velocity = one(&f.camera.velocity),
               rotation = one(&f.camera.rotation), up = one(&f.up);
    VASTI_TRY(vast_shift_points(shift, &pos));
    VASTI_TRY(vast_shift_points(shift, &mount_pos));
    VASTI_TRY(vast_shift_velocities(shift, &velocity, &pos));
    VASTI_TRY(vast_shift_rotations(shift, &rotation));
    VASTI_TRY(vast_shift_directions(shift, &up));
    f.mount = vasti_scale(f.mount, shift->scale);
    f.aim = vasti_scale(f.aim, shift->scale);
    *follow = f;
    return VAST_OK;
}
