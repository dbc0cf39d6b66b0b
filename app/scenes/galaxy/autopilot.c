#include "scenes/galaxy/autopilot.h"
#include "base/number.h"
#include "base/spline.h"
#include "scenes/galaxy/cosmos/sol.h"
#include "viewer/scene.h"

enum { PAUSE_S = 4, LEG_S = 32, LAUNCH_S = 18, SUNLIKE_LEVEL = 3, BRIGHT_CANDIDATES = 60 };
#define ARRIVAL_S 52.0
#define FASTEST_WARP 2.5e6

typedef enum key_axes { GALAXY_AXES, SUN_AXES, BEST_AXES, SHIP_AXES } key_axes;

// The camera is `yaw` round and `height` up from +Z of its axes, in degrees.
typedef struct key {
    double time_s, log_distance_m;
    key_axes axes;
    double yaw, height;
} key;

static const key keys[] = {
    {0, 21.03, GALAXY_AXES, -38, 46},  {6, 20.84, GALAXY_AXES, -22, 35}, {11, 20.45, GALAXY_AXES, -8, 27},
    {15.5, 19.75, GALAXY_AXES, 2, 14}, {19.5, 18.8, GALAXY_AXES, 8, 6},  {23, 17.8, GALAXY_AXES, 8, 2},
    {26, 16.1, GALAXY_AXES, 5, 0},     {29, 13.7, SUN_AXES, 178, 20},    {32, 12.65, SUN_AXES, 174, 24},
    {35.5, 11.6, SUN_AXES, 170, 22},   {38.5, 9.5, BEST_AXES, 0, 10},    {41, 8.5, BEST_AXES, 0, 5},
    {43.5, 7.45, BEST_AXES, 0, 2},     {46, 6.8, BEST_AXES, 0, 0},       {48, 4.6, BEST_AXES, 0, 0},
    {50, 2.25, BEST_AXES, -3, 0},      {52, 1.72, BEST_AXES, 0, 0},      {54, 1.45, BEST_AXES, 10, 4},
    {56.5, 0.15, SHIP_AXES, 85, 36},   {58.5, -0.9, SHIP_AXES, 45, 40},  {DESCENT_S, -1.25, SHIP_AXES, 28, 40},
};

static double warp_at(double time_s) {
    return pow(FASTEST_WARP, smoothstep(24, 29, time_s) * smoothstep(39, 33, time_s));
}

double galaxy_autopilot_lead_s(void) {
    double lead_s = 0;
    for (int tick = 1; tick <= ARRIVAL_S * TICKS_A_SECOND; tick++)
        lead_s += warp_at(tick * TICK_S) * TICK_S;
    return lead_s;
}

// Along the ship's axes. `sun` is the Sun's frame in the ship's.
static vast_dquat key_rotation(const key *k, vast_dquat sun) {
    const vast_dquat axes[] = {vast_dquat_multiply(sun, vast_dquat_inverse(sol_rotation())),
                               sun,
                               vast_dquat_multiply(sun, cosmos_best_view()),
                               {0, 0, 0, 1}};
    return vast_dquat_multiply(
        vast_dquat_multiply(axes[k->axes], vast_dquat_about((vast_dvec3){0, 1, 0}, k->yaw * M_PI / 180)),
        vast_dquat_about((vast_dvec3){-1, 0, 0}, k->height * M_PI / 180));
}

static void blend_keys(double time_s, vast_dquat sun, double *log_distance_m, vast_dquat *rotation) {
    spline_blend blend = spline_at(keys, COUNT_OF(keys), sizeof *keys, time_s, false);
    vast_dquat rotations[4];
    *log_distance_m = 0;
    for (size_t i = 0; i < COUNT_OF(rotations); i++) {
        rotations[i] = key_rotation(&keys[blend.keys[i]], sun);
        *log_distance_m += blend.weights[i] * keys[blend.keys[i]].log_distance_m;
    }
    *rotation = spline_rotation(&blend, rotations);
}

// The pivot is the bolt from first to last. It starts off the middle of the picture, where the galaxy's centre is.
static bool descend(zoom_camera *z, const cosmos *c, double time_s, vast_error *error) {
    destination bolt = destination_ship(c->ships);
    vast_body sun = {.frame = c->systems[0].globes[0].frame};
    TRY_VAST(vast_frames_transfer(c->frames, &sun, bolt.frame, cosmos_time(c, 1), &sun, error));
    double log_distance_m;
    vast_dquat rotation;
    blend_keys(time_s, sun.rotation, &log_distance_m, &rotation);
    zoom_camera_place(z, &bolt, pow(10, log_distance_m), rotation);
    vast_dvec3 from_centre =
        vast_dquat_rotate(sun.rotation, vast_dquat_rotate(vast_dquat_inverse(sol_rotation()), SUN_PLACE_LY));
    z->zoom.at = dvec_scale(vast_dquat_rotate(vast_dquat_inverse(rotation), from_centre),
                            smoothstep(24, 2, time_s) * 0.55 * LIGHT_YEAR_M / pow(10, keys[0].log_distance_m));
    return true;
}

// From just beyond the planets, with the Sun behind the camera and celestial north up.
static bool look_at_orion(zoom_camera *z, const cosmos *c, vast_error *error) {
    const double ascension = 83.8 * M_PI / 180, declination = 1 * M_PI / 180, distance_m = 200 * AU_M;
    vast_dvec3 ahead = {cos(declination) * cos(ascension), cos(declination) * sin(ascension), sin(declination)};
    vast_dquat in_galaxy =
        vast_dquat_looking(spiral_from_equatorial(ahead), spiral_from_equatorial((vast_dvec3){0, 0, 1}));
    destination sun = destination_system(c->systems);
    zoom_camera_place(z, &sun, distance_m, vast_dquat_multiply(vast_dquat_inverse(sol_rotation()), in_galaxy));
    return check(vast_origin_from_view(&z->zoom.pivot, &(vast_dvec3){0, 0, -2}, &z->zoom.pivot.pos), error);
}

bool galaxy_autopilot_start(galaxy_autopilot *a, zoom_camera *z, const cosmos *c, vast_error *error) {
    *a = (galaxy_autopilot){.luck = c->source.seed, .descending = !c->catalogue.count};
    return a->descending ? descend(z, c, 0, error) : look_at_orion(z, c, error);
}

// The most luminous of a few in the catalogue, or else any star of the disc.
static bool visit_a_star(galaxy_autopilot *a, zoom_camera *z, cosmos *c, vast_error *error) {
    star found = {0};
    for (int i = 0; i < BRIGHT_CANDIDATES && c->catalogue.count; i++) {
        size_t index = (size_t)random_range(&a->luck, 0, (double)c->catalogue.count);
        if (i == 0 || c->catalogue.stars[index].reach_ly > found.reach_ly)
            found = c->catalogue.stars[index];
    }
    if (!c->catalogue.count) {
        double angle = random_range(&a->luck, 0, 2 * M_PI), radius = random_range(&a->luck, 9000, 40000);
        found = cosmos_find_star(c, SUNLIKE_LEVEL, (vast_dvec3){radius * sin(angle), 150, radius * cos(angle)});
    }
    const star_system *system;
    TRY(cosmos_visit(c, &found, z->zoom.pivot.frame, &system, error));
    destination planet = destination_globe(system, &system->globes[system->home]);
    zoom_camera_fly(z, &planet);
    return true;
}

bool galaxy_autopilot_tick(galaxy_autopilot *a, zoom_camera *z, cosmos *c, double *warp, vast_error *error) {
    double time_s = (double)++a->ticks * TICK_S;
    *warp = a->descending ? warp_at(time_s) : 1;
    if (a->descending) {
        a->descending = time_s < DESCENT_S;
        a->ticks *= a->descending;
        return descend(z, c, time_s, error);
    }
    // The legs take turns: to a planet of a far star, and back to ride the ship on a jump.
    switch (a->ticks % (2 * (uint64_t)LEG_S * TICKS_A_SECOND)) {
    case PAUSE_S *TICKS_A_SECOND:
        return visit_a_star(a, z, c, error);
    case LEG_S *TICKS_A_SECOND: {
        destination home = destination_ship(c->ships);
        zoom_camera_fly(z, &home);
        return true;
    }
    case (LEG_S + LAUNCH_S) * TICKS_A_SECOND:
        return cosmos_launch(c, 0, error);
    default:
        return true;
    }
}
