#include "viewer/land/fly_camera.h"
#include "base/number.h"
#include "base/vector.h"
#include "viewer/land/player_input.h"
#include "viewer/scene.h"

void fly_camera_look(fly_pose *pose, const controls *input) {
    control_point turn = player_turn(input);
    pose->yaw += turn.x;
    pose->pitch = clamp(pose->pitch + turn.y, -M_PI_2, M_PI_2);
}

versors fly_camera_rotation(double yaw, double pitch) {
    return glms_quat_mul(glms_quat((float)fmod(yaw, 2 * M_PI), 0, 1, 0), glms_quat((float)pitch, 1, 0, 0));
}

bool fly_camera_steer(fly_camera *c, const controls *input, double headroom_m, vast_error *error) {
    fly_pose *now = &c->now;
    c->before = *now;
    fly_camera_look(now, input);
    c->speed_m_s = clamp(c->speed_m_s * pow(1.25, input->wheel), 0.05, 5000);

    // Up and down stay upright, wherever it looks.
    vast_dvec3 own = player_wish(input);
    double level = -own.z * cos(now->pitch);
    vast_dvec3 wish = {own.x * cos(now->yaw) - level * sin(now->yaw), own.y - own.z * sin(now->pitch),
                       -own.x * sin(now->yaw) - level * cos(now->yaw)};
    double speed = c->speed_m_s * (input->held[KEY_SHIFT] ? 7 : 1) / fmax(vast_dvec3_length(wish), 1),
           ease = 6 * TICK_S;
    c->velocity = dvec_mix(c->velocity, dvec_scale(wish, speed), ease);
    vast_dvec3 step = {c->velocity.x * TICK_S, fmax(c->velocity.y * TICK_S, -headroom_m), c->velocity.z * TICK_S};
    c->distance_m += vast_dvec3_length(step);
    return check(vast_pos_add(&now->pos, &step, &now->pos), error);
}

void fly_camera_carry(fly_camera *c, const fly_pose *to) {
    vast_dvec3 step = vast_pos_diff(&to->pos, &c->now.pos);
    // Coming back to the course is a jump, not a flight.
    bool jump = vast_dvec3_length(step) > 1000 * TICK_S;
    if (jump)
        step = (vast_dvec3){0, 0, 0};
    c->before = jump ? *to : c->now;
    c->now = *to;
    c->velocity = dvec_scale(step, TICKS_A_SECOND);
    c->distance_m += vast_dvec3_length(step);
}

bool fly_camera_between(const fly_camera *c, double alpha, vast_pos *pos, versors *rotation, vast_error *error) {
    vast_dvec3 step = dvec_scale(vast_pos_diff(&c->now.pos, &c->before.pos), alpha);
    *rotation = fly_camera_rotation(mix(c->before.yaw, c->now.yaw, alpha), mix(c->before.pitch, c->now.pitch, alpha));
    return check(vast_pos_add(&c->before.pos, &step, pos), error);
}

uint64_t fly_camera_hash(const fly_camera *c, const vast_pos *zero) {
    vast_dvec3 place = vast_pos_diff(&c->now.pos, zero);
    const double state[] = {place.x,      place.y,       place.z,       c->now.yaw,
                            c->now.pitch, c->velocity.x, c->velocity.y, c->velocity.z};
    return vast_hash(0, state, sizeof state);
}
