#include "scenes/tunnel/chase_camera.h"
#include "base/number.h"
#include "base/vector.h"

#define RADIANS_A_PIXEL 0.005
#define RADIANS_A_SECOND 2.0
#define EASE_S 0.07
#define DISTANCE_M 3.9
#define USUAL_PITCH 0.15
#define AIM_HEIGHT_M 0.95

enum { YAW, PITCH, ZOOM };

void chase_camera_react(chase_camera *c, const controls *input) {
    c->wanted[YAW] -= input->look_x * RADIANS_A_PIXEL;
    c->wanted[PITCH] += input->look_y * RADIANS_A_PIXEL;
    c->wanted[ZOOM] -= input->wheel * 0.1;
    c->yaw_rate = (controls_axis(input, 'e', 'q') - input->right_stick.x) * RADIANS_A_SECOND;
    c->pitch_rate = -input->right_stick.y * RADIANS_A_SECOND / 2;
    if (input->pressed['r'] || input->pressed[KEY_PAD_RIGHT_BUMPER]) {
        c->wanted[YAW] = 2 * M_PI * round(c->yaw / (2 * M_PI));
        c->wanted[PITCH] = c->wanted[ZOOM] = 0;
    }
}

void chase_camera_advance(chase_camera *c, double elapsed_s) {
    c->wanted[YAW] += c->yaw_rate * elapsed_s;
    c->wanted[PITCH] = clamp(c->wanted[PITCH] + c->pitch_rate * elapsed_s, -0.25, 0.9);
    c->wanted[ZOOM] = clamp(c->wanted[ZOOM], -0.4, 0.6);
    double share = 1 - exp(-elapsed_s / EASE_S);
    c->yaw = mix(c->yaw, c->wanted[YAW], share);
    c->pitch = mix(c->pitch, c->wanted[PITCH], share);
    c->zoom = mix(c->zoom, c->wanted[ZOOM], share);
}

chase_shot chase_camera_aim(const chase_camera *c, const ride_pose *pose, double time_s, double aspect) {
    // The sway shows the bike from a quarter, while the camera still looks down the road. That puts the bike to one
    // side, for which an upright picture has no room.
    double room = fmin(aspect, 1), sway = 0.42 * room * cos(time_s * 0.21), yaw = c->yaw + sway;
    double pitch = USUAL_PITCH + c->pitch + 0.04 * sin(time_s * 0.13), distance = DISTANCE_M * exp(c->zoom);
    vast_dvec3 aim = {mix(pose->x, pose->trailing_x, room) + 0.5 * sin(pose->lean), AIM_HEIGHT_M, 0};
    vast_dvec3 eye =
        vast_dvec3_along(aim, (vast_dvec3){sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)}, distance);
    eye.x = clamp(eye.x, 0.4 - ROAD_HALF_WIDTH_M, ROAD_HALF_WIDTH_M - 0.4);
    eye.y = clamp(eye.y, 0.3, BAR_HEIGHT_M - 0.8);

    vast_dvec3 to_aim = dvec_sub(aim, eye);
    vast_dquat turn = vast_dquat_about((vast_dvec3){0, 1, 0}, atan2(-to_aim.x, -to_aim.z) - 0.6 * sway);
    vast_dquat nod = vast_dquat_about((vast_dvec3){1, 0, 0}, atan2(to_aim.y, hypot(to_aim.x, to_aim.z)) + 0.14);
    vast_dquat roll = vast_dquat_about((vast_dvec3){0, 0, -1}, 0.18 * pose->lean * cos(yaw));
    return (chase_shot){eye, vast_dquat_multiply(vast_dquat_multiply(turn, nod), roll), 0.8 + 0.0019 * pose->speed_m_s,
                        vast_dvec3_length(to_aim)};
}
