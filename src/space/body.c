// Bodies in view space and between ticks, and what they sound like to each other.
#include "base/error.h"
#include "space/fixed.h"
#include "space/motion.h"
#include "space/origin.h"
#include "space/vector.h"

#include <vast/space/body.h>

// At the speed of sound the pitch would be infinite.
#define HIGHEST_MACH 0.99

vast_result vast_body_to_view(const vast_frames *frames, const vast_body *body, const vast_origin *origin,
                              vast_local *out, vast_error *error) {
    vast_origin own;
    vast_body seen;
    VASTI_TRY(vasti_origin_read(&own, origin, error));
    VASTI_TRY(vast_frames_transfer(frames, body, own.frame, own.time, &seen, error));
    vast_dquat back = vasti_quat_inverse(own.rotation);
    *out = (vast_local){vast_origin_to_view(&own, &seen.pos), vasti_quat_multiply(back, seen.rotation),
                        vasti_scale(vasti_rotate(back, vasti_sub(seen.velocity, own.velocity)), own.units_per_m),
                        vasti_rotate(back, seen.spin)};
    return VAST_OK;
}

vast_result vast_body_from_view(const vast_local *local, const vast_origin *origin, vast_body *out, vast_error *error) {
    vast_origin own;
    VASTI_TRY(vasti_origin_read(&own, origin, error));
    vast_dvec3 velocity = vasti_rotate(own.rotation, vasti_scale(local->velocity, 1 / own.units_per_m));
    vast_body body = {.frame = own.frame,
                      .rotation = vasti_quat_multiply(own.rotation, vasti_quat_unit(local->rotation)),
                      .velocity = vasti_add(own.velocity, velocity),
                      .spin = vasti_rotate(own.rotation, local->spin)};
    vast_result placed = vast_origin_from_view(&own, &local->pos, &body.pos);
    if (placed != VAST_OK)
        return vasti_fail(error, placed, "the position is NaN, or " VASTI_RANGE_TEXT);
    VASTI_TRY(vasti_body_check(&body, error));
    *out = body;
    return VAST_OK;
}

static vast_dvec3 mix(vast_dvec3 a, vast_dvec3 b, double share) {
    return vasti_add(a, vasti_scale(vasti_sub(b, a), share));
}

// The short way round. Over the angle of one tick this is as even as a slerp.
static vast_dquat mix_rotations(vast_dquat a, vast_dquat b, double share) {
    double of_a = 1 - share, of_b = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -share : share;
    return vasti_quat_unit((vast_dquat){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                                        a.w * of_a + b.w * of_b});
}

vast_result vast_body_mix(const vast_body *previous, const vast_body *current, double alpha, vast_body *out,
                          vast_error *error) {
    VASTI_TRY(vasti_body_check(previous, error));
    VASTI_TRY(vasti_body_check(current, error));
    if (previous->frame.bits != current->frame.bits)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the bodies are in different frames; transfer one first");
    if (!(alpha >= 0 && alpha <= 1))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "alpha must be from 0 to 1; it is %g", alpha);
    vast_body mixed = {
        .frame = current->frame,
        .rotation = mix_rotations(vasti_quat_unit(previous->rotation), vasti_quat_unit(current->rotation), alpha),
        .velocity = mix(previous->velocity, current->velocity, alpha),
        .spin = mix(previous->spin, current->spin, alpha)};
    vast_dvec3 back = vasti_scale(vast_pos_diff(&previous->pos, &current->pos), 1 - alpha);
    if (vast_pos_add(&current->pos, &back, &mixed.pos) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the position is " VASTI_RANGE_TEXT);
    *out = mixed;
    return VAST_OK;
}

vast_result vast_body_doppler(const vast_frames *frames, const vast_body *source, const vast_body *listener,
                              vast_frame air, vast_fixed time, double sound_m_s, double *pitch, vast_error *error) {
    if (!vasti_positive(sound_m_s))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the speed of sound must be positive; it is %g", sound_m_s);
    vast_body from, to;
    VASTI_TRY(vast_frames_transfer(frames, source, air, time, &from, error));
    VASTI_TRY(vast_frames_transfer(frames, listener, air, time, &to, error));
    vast_dvec3 line = vast_pos_diff(&to.pos, &from.pos);
    double distance = vasti_length(line);
    vast_dvec3 to_mach = vasti_scale(line, distance > 0 ? 1 / (distance * sound_m_s) : 0);
    *pitch = (1 - vasti_min(vasti_dot(to.velocity, to_mach), HIGHEST_MACH)) /
             (1 - vasti_min(vasti_dot(from.velocity, to_mach), HIGHEST_MACH));
    return VAST_OK;
}
