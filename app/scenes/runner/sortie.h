// All that the runner simulates: a plane and its crates, at exact positions. It knows of no view.
#ifndef APP_SORTIE_H
#define APP_SORTIE_H

#include "base/error.h"
#include "platform/controls.h"

#include <vast/ode.h>
#include <vast/space/clock.h>

enum { SORTIE_CRATES = 10 };

typedef struct sortie_plane {
    vast_body body;
    double heading, pitch, bank, speed; // Radians left, up and left; metres a second.
    double stunt;                       // How far through a roll it is, from 0 to 1. Zero: it is in none.
} sortie_plane;

typedef struct sortie_crate {
    vast_body state;
    dBodyID body;   // NULL until it is first thrown.
    dGeomID ground; // The slope beneath it.
    int64_t thrown_tick;
} sortie_crate;

typedef struct sortie {
    vast_pos at;
    uint64_t seed, luck, throws;
    vast_clock clock;
    sortie_plane plane;
    double distance_m;
    vast_bubble *bubble;
    sortie_crate crates[SORTIE_CRATES];
} sortie;

// Call `sortie_stop` whatever this returns.
bool sortie_start(sortie *s, const vast_pos *at, uint64_t seed, vast_error *error);
void sortie_stop(sortie *s);
// NULL `input` is the autopilot.
bool sortie_tick(sortie *s, const controls *input, vast_error *error);
uint64_t sortie_hash(const sortie *s);
// The plane's rotation with only this share of its pitch and bank, and none of a stunt.
vast_dquat sortie_steady_rotation(const sortie_plane *plane, double share);

bool sortie_throw_crate(sortie *s, vast_error *error);
// Steps the bubble to the clock's time.
bool sortie_tumble_crates(sortie *s, vast_error *error);

#endif
