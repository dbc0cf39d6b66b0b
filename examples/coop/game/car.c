// A car is one box on four springs. When it stops it sits down on the ground, where it can sleep.
#include "game/game.h"
#include "terminal/console.h"

const double CAR_RADIUS_M = 2.2;

static const double MASS_KG = 1000, YAW_INERTIA_KG_M2 = 1350;
static const double SPRING_M = 1.1, SPRING_N_M = 8000, DAMPER_N_S_M = 1750; // From the height of the car's middle.
static const double SPEEDS_M_S[] = {[PACE_STILL] = 0, [PACE_SLOW] = 8, [PACE_FAST] = 20};
static const double PARKING_M_S = 2, MOST_THRUST_M_S2 = 6, MOST_YAW_RAD_S = 1.8;

void car_add(game *g, size_t who) {
    const vast_rigid_body car = {.struct_size = sizeof car,
                                 .state = g->saved.things[CARS + who].body,
                                 .half_m = {0.8, 0.3, 1.7},
                                 .radius_m = 0.1,
                                 .mass_kg = MASS_KG};
    must(vast_physics_add(g->physics, &car, &g->bodies[CARS + who], &error));
}

static double within(double value, double limit) {
    return fmax(-limit, fmin(value, limit));
}

// Pushes the car up at one wheel, and returns whether that is on anything.
static bool spring(game *g, vast_body_id id, const vast_body *car, vast_dvec3 wheel_m) {
    const vast_dvec3 arm = vast_dquat_rotate(car->rotation, wheel_m), none = {0};
    vast_sweep ray = {.struct_size = sizeof ray,
                      .travel_m = vast_dquat_rotate(car->rotation, (vast_dvec3){0, -SPRING_M, 0}),
                      .ignored = id};
    vast_physics_hit hit;
    must(vast_pos_add(&car->pos, &arm, &ray.from));
    if (vast_physics_sweep(g->physics, &ray, &hit, NULL) != VAST_OK)
        return false;
    const vast_dvec3 velocity = vast_dvec3_along(car->velocity, vast_dvec3_cross(car->spin, arm), 1);
    const double force_n =
        SPRING_N_M * SPRING_M * (1 - hit.share) - DAMPER_N_S_M * vast_dvec3_dot(velocity, hit.normal);
    const vast_dvec3 force = vast_dvec3_along(none, hit.normal, fmax(force_n, 0)),
                     torque = vast_dvec3_cross(arm, force);
    must(vast_physics_push(g->physics, id, &force, &torque, &error));
    return true;
}

// It steers for the player's heading, and backs away while that is behind it.
void car_drive(game *g, size_t who) {
    const vast_body_id id = g->bodies[CARS + who];
    const vast_body *car = &g->saved.things[CARS + who].body;
    const controls wish = g->controls[who];
    const vast_dvec3 ahead = vast_dquat_rotate(car->rotation, (vast_dvec3){0, 0, -1}),
                     up = vast_dquat_rotate(car->rotation, (vast_dvec3){0, 1, 0}), right = vast_dvec3_cross(ahead, up),
                     way = wish.pace == PACE_STILL ? ahead : compass(wish.heading), none = {0};
    const double speed_m_s = vast_dvec3_dot(car->velocity, ahead);
    if (wish.pace == PACE_STILL && fabs(speed_m_s) < PARKING_M_S)
        return;

    double grip = 0;
    for (int wheel = 0; wheel < 4; wheel++)
        grip += spring(g, id, car, (vast_dvec3){wheel & 1 ? 0.7 : -0.7, 0, wheel & 2 ? 1.4 : -1.4}) ? 0.25 : 0;
    const double to_left = atan2(-vast_dvec3_dot(way, right), vast_dvec3_dot(way, ahead)),
                 thrust = within(3 * (SPEEDS_M_S[wish.pace] * cos(to_left) - speed_m_s), MOST_THRUST_M_S2),
                 skid = vast_dvec3_dot(car->velocity, right),
                 yaw = within(3 * to_left, MOST_YAW_RAD_S) - vast_dvec3_dot(car->spin, up);
    const vast_dvec3 force = vast_dvec3_along(vast_dvec3_along(none, ahead, grip * MASS_KG * thrust), right,
                                              grip * MASS_KG * -8 * skid),
                     torque = vast_dvec3_along(none, up, grip * YAW_INERTIA_KG_M2 * 10 * yaw);
    must(vast_physics_push(g->physics, id, &force, &torque, &error));
}
