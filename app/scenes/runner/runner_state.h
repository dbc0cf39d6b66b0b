// All that the runner simulates: a plane and its crates, at exact positions. It knows of no view.
#ifndef APP_SCENES_RUNNER_RUNNER_STATE_H
#define APP_SCENES_RUNNER_RUNNER_STATE_H

#include "base/error.h"
#include "platform/controls.h"
#include "scenes/runner/valley_land.h"
#include "viewer/land/crates.h"

#include <vast/space/clock.h>

enum { SORTIE_CRATES = 10 };

typedef struct runner_plane {
    vast_body body;
    double heading, pitch, bank, speed; // Radians left, up and left; metres a second.
    double stunt;                       // How far through a roll it is, from 0 to 1. Zero: it is in none.
} runner_plane;

typedef struct runner_state {
    vast_pos at;
    uint64_t seed, luck;
    vast_clock clock;
    runner_plane plane;
    double distance_m;
    valley_land *valley;
    crates crates;
} runner_state;

// Call `runner_state_stop` whatever this returns.
bool runner_state_start(runner_state *s, const vast_pos *at, uint64_t seed, vast_error *error);
void runner_state_stop(runner_state *s);
// NULL `input` is the autopilot.
bool runner_state_tick(runner_state *s, const controls *input, vast_error *error);
uint64_t runner_state_hash(const runner_state *s);
// The plane's rotation with only this share of its pitch and bank, and none of a stunt.
vast_dquat runner_state_steady_rotation(const runner_plane *plane, double share);

#endif
