#include "scenes/land/flyer.h"
#include "base/number.h"
#include "base/vector.h"
#include "scenes/scene.h"

#define TICK_S (1.0 / TICKS_A_SECOND)

void flyer_look(flyer_pose *pose, const controls *input) {
    const double radians_a_pixel = 0.0022;
    pose->yaw -= input->look_x * radians_a_pixel +
                 (controls_axis(input, KEY_LEFT, KEY_RIGHT) + 2 * input->right_stick.x) * 1.3 * TICK_S;
    pose->pitch = clamp(pose->pitch - input->look_y * radians_a_pixel +
                            (controls_axis(input, KEY_DOWN, KEY_UP) + 2 * input->right_stick.y) * TICK_S,
                        -M_PI_2, M_PI_2);
}

versors flyer_rotation(double yaw, double pitch) {
    return glms_quat_mul(glms_quat((float)fmod(yaw, 2 * M_PI), 0, 1, 0), glms_quat((float)pitch, 1, 0, 0));
}

bool flyer_steer(flyer *f, const controls *input, double headroom_m, vast_error *error) {
    flyer_pose *now = &f->now;
    f->before = *now;
    flyer_look(now, input);
    f->speed_m_s = clamp(f->speed_m_s * pow(1.25, input->wheel), 0.05, 5000);

    double ahead = controls_axis(input, 's', 'w') + input->left_stick.y,
           right = controls_axis(input, 'a', 'd') + input->left_stick.x, level = ahead * cos(now->pitch);
    vast_dvec3 wish = {right * cos(now->yaw) - level * sin(now->yaw),
                       ahead * sin(now->pitch) + controls_axis(input, 'c', ' '),
                       -right * sin(now->yaw) - level * cos(now->yaw)};
    double speed = f->speed_m_s * (input->held[KEY_SHIFT] ? 7 : 1) / fmax(dvec_length(wish), 1), ease = 6 * TICK_S;
    f->velocity = (vast_dvec3){mix(f->velocity.x, wish.x * speed, ease), mix(f->velocity.y, wish.y * speed, ease),
                               mix(f->velocity.z, wish.z * speed, ease)};
    vast_dvec3 step = {f->velocity.x * TICK_S, fmax(f->velocity.y * TICK_S, -headroom_m), f->velocity.z * TICK_S};
    f->distance_m += dvec_length(step);
    return check(vast_pos_add(&now->pos, &step, &now->pos), error);
}

void flyer_carry(flyer *f, const flyer_pose *to) {
    vast_dvec3 step = vast_pos_diff(&to->pos, &f->now.pos);
    // Coming back to the course is a jump, not a flight.
    bool jump = dvec_length(step) > 1000 * TICK_S;
    if (jump)
        step = (vast_dvec3){0, 0, 0};
    f->before = jump ? *to : f->now;
    f->now = *to;
    f->velocity = (vast_dvec3){step.x / TICK_S, step.y / TICK_S, step.z / TICK_S};
    f->distance_m += dvec_length(step);
}

bool flyer_between(const flyer *f, double alpha, vast_pos *pos, versors *rotation, vast_error *error) {
    vast_dvec3 step = vast_pos_diff(&f->now.pos, &f->before.pos);
    *rotation = flyer_rotation(mix(f->before.yaw, f->now.yaw, alpha), mix(f->before.pitch, f->now.pitch, alpha));
    return check(vast_pos_add(&f->before.pos, &(vast_dvec3){step.x * alpha, step.y * alpha, step.z * alpha}, pos),
                 error);
}

uint64_t flyer_hash(const flyer *f, const vast_pos *zero) {
    vast_dvec3 place = vast_pos_diff(&f->now.pos, zero);
    const double state[] = {place.x,      place.y,       place.z,       f->now.yaw,
                            f->now.pitch, f->velocity.x, f->velocity.y, f->velocity.z};
    return vast_hash(0, state, sizeof state);
}
