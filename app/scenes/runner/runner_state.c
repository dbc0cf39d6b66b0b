#include "scenes/runner/runner_state.h"
#include "base/number.h"
#include "base/vector.h"
#include "scenes/runner/valley.h"
#include "viewer/scene.h"

#define GRAVITY 9.81
#define CRUISE_SPEED 38.0
#define TOP_SPEED 90.0
#define STEEPEST_BANK 1.0
#define STEEPEST_PITCH 0.5
#define CRUISE_HEIGHT_M 13.0
#define CLEARANCE_M 3.0
#define CEILING_M 320.0
#define STUNT_S 2.2

enum { TICKS_BETWEEN_THROWS = 100, TICKS_BETWEEN_STUNTS = 2000, FIRST_STUNT_TICK = 1500 };

// What the pilot wants. The first three are from −1 to 1.
typedef struct flight_controls {
    double left, climb, hurry;
    bool crate, stunt;
} flight_controls;

vast_dquat runner_state_steady_rotation(const runner_plane *plane, double share) {
    return vast_dquat_multiply(vast_dquat_about((vast_dvec3){0, 1, 0}, plane->heading),
                               vast_dquat_multiply(vast_dquat_about((vast_dvec3){1, 0, 0}, share * plane->pitch),
                                                   vast_dquat_about((vast_dvec3){0, 0, 1}, share * plane->bank)));
}

static void take_pose(runner_plane *plane) {
    vast_dquat roll = vast_dquat_about((vast_dvec3){0, 0, 1}, 2 * M_PI * smoothstep(0, 1, plane->stunt));
    plane->body.rotation = vast_dquat_multiply(runner_state_steady_rotation(plane, 1), roll);
    plane->body.velocity = vast_dquat_rotate(plane->body.rotation, (vast_dvec3){0, 0, -plane->speed});
}

bool runner_state_start(runner_state *s, const vast_pos *at, uint64_t seed, vast_error *error) {
    *s = (runner_state){
        .at = *at, .seed = seed, .luck = seed, .clock.rate = TICKS_A_SECOND, .plane.speed = CRUISE_SPEED};
    take_pose(&s->plane);
    TRY(check(vast_pos_add(at, &(vast_dvec3){-valley_off_river(0, 0), CRUISE_HEIGHT_M, 0}, &s->plane.body.pos), error));
    s->crates = (crates){.side_m = 1, .mass_kg = 40, .capacity = SORTIE_CRATES};
    return valley_land_create(at, seed, &s->valley, error) &&
           crates_start(&s->crates, s->valley->land, s->valley->loader, NULL, error);
}

void runner_state_stop(runner_state *s) {
    crates_stop(&s->crates);
    valley_land_destroy(s->valley);
}

static flight_controls autopilot(const runner_state *s, vast_dvec3 place) {
    const double look_ahead_m = 60;
    double wanted_heading = atan2(valley_off_river(place.x, place.z - look_ahead_m), look_ahead_m);
    double wanted_height_m = CRUISE_HEIGHT_M + 4 * sin((double)s->clock.tick * TICK_S * 0.45);
    return (flight_controls){.left = clamp(3 * remainder(wanted_heading - s->plane.heading, 2 * M_PI), -1, 1),
                             .climb = clamp((wanted_height_m - place.y) / 20, -1, 1),
                             .crate = s->clock.tick % TICKS_BETWEEN_THROWS == 1,
                             .stunt = s->clock.tick % TICKS_BETWEEN_STUNTS == FIRST_STUNT_TICK};
}

static flight_controls pilot(const controls *c) {
    return (flight_controls){
        .left = clamp(controls_axis(c, 'd', 'a') + controls_axis(c, KEY_RIGHT, KEY_LEFT) - c->left_stick.x, -1, 1),
        .climb = clamp(controls_axis(c, 's', 'w') + controls_axis(c, KEY_DOWN, KEY_UP) + c->left_stick.y, -1, 1),
        .hurry = fmax(c->held[KEY_SHIFT], c->right_trigger),
        .crate = c->pressed[' '] || c->pressed[KEY_PAD_A],
        .stunt = c->pressed['r'] || c->pressed[KEY_PAD_B]};
}

static double lowest_flight(const runner_state *s, vast_dvec3 place) {
    return fmax(valley_height(s->seed, place.x, place.z), 0) + CLEARANCE_M;
}

// It cannot crash: it pulls up for what is a second ahead, and skims what it cannot clear.
static bool fly(runner_state *s, flight_controls want, vast_dvec3 place, vast_error *error) {
    runner_plane *plane = &s->plane;
    vast_dvec3 ahead = dvec_add(place, plane->body.velocity);
    double climb = fmax(fmin(want.climb, (CEILING_M - ahead.y) / 20), fmin((lowest_flight(s, ahead) - ahead.y) / 4, 2));
    plane->bank = mix(plane->bank, want.left * STEEPEST_BANK, 2.5 * TICK_S);
    plane->pitch = mix(plane->pitch, climb * STEEPEST_PITCH, 2 * TICK_S);
    plane->speed = mix(plane->speed, mix(CRUISE_SPEED, TOP_SPEED, want.hurry), 0.7 * TICK_S);
    plane->heading += GRAVITY * tan(plane->bank) / CRUISE_SPEED * TICK_S;
    if (want.stunt || plane->stunt > 0)
        plane->stunt = plane->stunt < 1 ? plane->stunt + TICK_S / STUNT_S : 0;
    take_pose(plane);
    vast_dvec3 step = dvec_scale(plane->body.velocity, TICK_S);
    step.y = fmax(step.y, lowest_flight(s, dvec_add(place, step)) - place.y);
    s->distance_m += vast_dvec3_length(step);
    return check(vast_pos_add(&plane->body.pos, &step, &plane->body.pos), error);
}

static bool throw_crate(runner_state *s, vast_error *error) {
    double side = s->crates.throws % 2 ? 1 : -1;
    vast_dvec3 toss = {side * random_range(&s->luck, 2, 5), random_range(&s->luck, 4, 7),
                       -random_range(&s->luck, 6, 11)};
    vast_dvec3 hatch = vast_dquat_rotate(s->plane.body.rotation, (vast_dvec3){side * 0.5, 0.2, 0});
    vast_body state = s->plane.body;
    state.velocity = dvec_add(state.velocity, vast_dquat_rotate(runner_state_steady_rotation(&s->plane, 0), toss));
    state.spin.x = random_range(&s->luck, -5, 5);
    state.spin.y = random_range(&s->luck, -3, 3);
    state.spin.z = -side * random_range(&s->luck, 2, 5);
    return check(vast_pos_add(&state.pos, &hatch, &state.pos), error) && crates_throw(&s->crates, &state, error);
}

bool runner_state_tick(runner_state *s, const controls *input, vast_error *error) {
    s->clock.tick++;
    vast_dvec3 place = vast_pos_diff(&s->plane.body.pos, &s->at);
    flight_controls want = input ? pilot(input) : autopilot(s, place);
    return fly(s, want, place, error) && crates_tick(&s->crates, error) && (!want.crate || throw_crate(s, error));
}

uint64_t runner_state_hash(const runner_state *s) {
    return crates_hash(&s->crates, hash_body(0, &s->plane.body, &s->at), &s->at);
}
