#include "scenes/voyage/autopilot.h"
#include "base/number.h"
#include "base/spline.h"
#include "scenes/galaxy/cosmos/sol.h"
#include "scenes/voyage/plan.h"

// The camera rolls up to the drum's spin between these times. With the round trip two turns long, they are the times at
// which it also comes to rest on the way out as it began.
#define ROLL_S 57.0
#define MATCHED_S (DRUM_PERIOD_S - ROLL_S)
#define ORBIT_RADII 1.9
#define ON_FOOT_S 111.0
#define DEGREES (M_PI / 180)

typedef enum key_axes { GALAXY_AXES, SUN_AXES, OWN_AXES } key_axes;

// The camera is `log_distance_m` behind its aim, and turned `yaw` to the left and `pitch` up, in degrees.
typedef struct key {
    double time_s, log_distance_m;
    key_axes axes;
    double yaw, pitch;
    vast_dvec3 aim;
} key;

#define MIDDLE                                                                                                         \
    { 0, 0, -DRUM_LENGTH_M / 2 + 1500 }
#define IN_TUBE(time_s)                                                                                                \
    { 0, TUBE_Y_M, 160 * (86 - (time_s)) }
// Near enough, so close to the bottom of the drum.
#define OVER(x, height_m, z)                                                                                           \
    { x, (height_m)-DRUM_RADIUS_M + (x) * (x) / (2 * DRUM_RADIUS_M), z }

static const key keys[] = {
    {0, 20.98, GALAXY_AXES, -38, -46, MIDDLE},
    {6, 20.8, GALAXY_AXES, -22, -34, MIDDLE},
    {10.5, 20.4, GALAXY_AXES, -8, -23, MIDDLE},
    {14.5, 19.7, GALAXY_AXES, 2, -13, MIDDLE},
    {18, 18.7, GALAXY_AXES, 8, -6, MIDDLE},
    {21, 17.6, GALAXY_AXES, 8, -2, MIDDLE},
    {24, 15.9, GALAXY_AXES, 5, 0, MIDDLE},
    {27, 13.7, SUN_AXES, 178, -20, MIDDLE},
    {30, 12.6, SUN_AXES, 174, -24, MIDDLE},
    {33, 11.6, SUN_AXES, 170, -22, MIDDLE},
    {36, 9.6, OWN_AXES, 48, -10, MIDDLE},
    {38.5, 8.5, OWN_AXES, 48, -5, MIDDLE},
    {41.5, 7.5, OWN_AXES, 48, -2, MIDDLE},
    {43.5, 6.6, OWN_AXES, 50, 0, MIDDLE},
    {45.5, 5.3, OWN_AXES, 54, -4, MIDDLE},
    {48.5, 4.52, OWN_AXES, 56, -9, MIDDLE},
    {53, 4.3, OWN_AXES, 46, -11, {0, 0, -5000}},
    {57, 4.08, OWN_AXES, 29, -5, {0, -700, -1700}},
    {61, 3.62, OWN_AXES, 13, 3, {0, -2800, 2300}},
    {64, 3.05, OWN_AXES, 4, 2, {0, -3730, 3200}},
    {67, 2.2, OWN_AXES, 0, 0, IN_TUBE(67)},
    {69, 1.3, OWN_AXES, 0, 0, IN_TUBE(69)},
    {71, 0, OWN_AXES, 0, 0, IN_TUBE(71)},
    {74, -2, OWN_AXES, 0, 0, IN_TUBE(74)},
    {83, -3, OWN_AXES, 0, 0, IN_TUBE(83)},
    {86, -3, OWN_AXES, 0, 0, IN_TUBE(86)},
    {88, -3, OWN_AXES, 0, 2, IN_TUBE(88)},
    {92, -3, OWN_AXES, -12, 14, OVER(10, 160, -920)},
    {96, -3, OWN_AXES, -24, 10, OVER(25, 125, -1440)},
    {100, -3, OWN_AXES, 2, 2, OVER(15, 70, -1870)},
    {104, -3, OWN_AXES, 16, 3, OVER(-30, 28, -2160)},
    {107.5, -3, OWN_AXES, 18, 4, OVER(-78, 10, -2278)},
    {109.5, -3, OWN_AXES, 14, 5, OVER(-91, 5.6, -2301)},
    {ON_FOOT_S, -3, OWN_AXES, 10, 6, OVER(-93.6, 4.72, -2305)},
    {113.5, -3, OWN_AXES, 2, 7, OVER(-94.4, 4.68, -2307.6)},
    {116, -3, OWN_AXES, -8, -6, OVER(-94.9, 4.45, -2309.5)},
    {118, -3, OWN_AXES, -14, 3, OVER(-95, 3.68, -2309.9)},
    {COURSE_S, -3, OWN_AXES, -18, 14, OVER(-95, 3.3, -2310)},
};

static vast_dquat turned(double yaw, double pitch) {
    return vast_dquat_multiply(vast_dquat_about((vast_dvec3){0, 1, 0}, yaw * DEGREES),
                               vast_dquat_about((vast_dvec3){1, 0, 0}, pitch * DEGREES));
}

// In the Sun's axes. Seen from the side, the cylinder then has the sunlit Earth and the Milky Way behind it.
static vast_dquat orbit_rotation(void) {
    return vast_dquat_multiply(cosmos_best_view(), turned(-48, 0));
}

bool voyage_autopilot_create(voyage_autopilot *a, const cosmos *sky, uint64_t first_key, vast_error *error) {
    const globe *earth = &sky->systems[0].globes[SOL_EARTH];
    *a = (voyage_autopilot){sky->frames, {sky->galaxy, sky->systems[0].globes[0].frame, earth->frame}};
    vast_dvec3 above = dvec_scale(vast_dquat_rotate(cosmos_best_view(), vast_dvec3_unit((vast_dvec3){0.1, 0.55, 0.83})),
                                  ORBIT_RADII * earth->facts.radius_m),
               velocity = dvec_scale(vast_dvec3_unit(vast_dvec3_cross((vast_dvec3){0, 1, 0}, above)),
                                     sqrt(earth->facts.gm / vast_dvec3_length(above)));
    vast_pos pos;
    vast_orbit orbit;
    vast_frame_motion orbiting = {.struct_size = sizeof orbiting, .rotation = orbit_rotation(), .orbit = &orbit},
                      spinning = {.struct_size = sizeof spinning, .spin_axis = {0, 0, 1}};
    TRY(check(vast_pos_from_metres(&above, &pos), error) &&
        check(vast_fixed_from_double(DRUM_PERIOD_S, &spinning.spin_period), error) &&
        check(vast_fixed_from_double(vast_fixed_to_double(cosmos_time(sky, 1)) + DRUM_PERIOD_S / 2, &spinning.time),
              error));
    TRY_VAST(vast_orbit_from_state(earth->facts.gm, &pos, &velocity, cosmos_time(sky, 1), &orbit, error));
    TRY_VAST(vast_frames_add(sky->frames, first_key, earth->frame, &orbiting, &a->realms[REALM_ORBIT], error));
    return vast_frames_add(sky->frames, first_key + 1, a->realms[REALM_ORBIT], &spinning, &a->realms[REALM_DRUM],
                           error) == VAST_OK;
}

// Time along the shot, which runs backwards on the way out.
static double progress_s(double time_s) {
    return fabs(remainder(time_s, ROUND_TRIP_S));
}

bool voyage_autopilot_is_on_foot(double time_s) {
    return progress_s(time_s) >= ON_FOOT_S;
}

// How far the shot's axes have turned from the orbit's, while they are not yet the drum's.
static double roll_at(double time_s) {
    double span_s = MATCHED_S - ROLL_S, u = fmax((progress_s(time_s) - ROLL_S) / span_s, 0),
           rolled_s = u < 1 ? span_s * u * u * u * (1 - u / 2) : span_s * (u - 0.5);
    return copysign(2 * M_PI * rolled_s / DRUM_PERIOD_S, remainder(time_s, ROUND_TRIP_S));
}

// A step's rise and fall, between landing and crouching.
static double stride_m(double shot_s) {
    return 0.022 * sin(2 * M_PI * 1.7 * shot_s) * smoothstep(ON_FOOT_S - 0.5, ON_FOOT_S + 0.5, shot_s) *
           smoothstep(116.5, 115, shot_s);
}

static vast_dvec3 place_at(double time_s, bool spinning, vast_dquat *rotation) {
    double shot_s = progress_s(time_s), log_distance_m = 0;
    vast_dquat sun = vast_dquat_inverse(orbit_rotation()), rotations[4];
    const vast_dquat axes[] = {vast_dquat_multiply(sun, vast_dquat_inverse(sol_rotation())), sun, {0, 0, 0, 1}};
    spline_blend blend = spline_at(keys, COUNT_OF(keys), sizeof *keys, shot_s, true);
    vast_dvec3 aim = {0, stride_m(shot_s), 0};
    for (size_t i = 0; i < 4; i++) {
        const key *k = &keys[blend.keys[i]];
        rotations[i] = vast_dquat_multiply(axes[k->axes], turned(k->yaw, k->pitch));
        log_distance_m += blend.weights[i] * k->log_distance_m;
        aim = vast_dvec3_along(aim, k->aim, blend.weights[i]);
    }
    *rotation = spline_rotation(&blend, rotations);
    // At first the middle of the picture is nearer the galaxy's centre than the Sun.
    double distance_m = pow(10, log_distance_m),
           aside = smoothstep(22, 2, shot_s) * 0.8 * LIGHT_YEAR_M / pow(10, keys[0].log_distance_m);
    vast_dvec3 behind = vast_dvec3_along(vast_dquat_rotate(*rotation, (vast_dvec3){0, 0, 1}),
                                         vast_dquat_rotate(axes[GALAXY_AXES], SUN_PLACE_LY), -aside);
    vast_dquat roll = vast_dquat_about((vast_dvec3){0, 0, 1}, spinning ? 0 : roll_at(time_s));
    *rotation = vast_dquat_multiply(roll, *rotation);
    return vast_dquat_rotate(roll, vast_dvec3_along(aim, behind, distance_m));
}

bool voyage_autopilot_at(const voyage_autopilot *a, double time_s, vast_body *camera, vast_error *error) {
    const double moment_s = 1e-4;
    bool spinning = progress_s(time_s) >= MATCHED_S;
    *camera = (vast_body){.frame = a->realms[spinning ? REALM_DRUM : REALM_ORBIT]};
    vast_dquat unused;
    vast_dvec3 place = place_at(time_s, spinning, &camera->rotation);
    camera->velocity = dvec_scale(
        dvec_sub(place_at(time_s + moment_s, spinning, &unused), place_at(time_s - moment_s, spinning, &unused)),
        0.5 / moment_s);
    return check(vast_pos_add(&camera->pos, &place, &camera->pos), error);
}
