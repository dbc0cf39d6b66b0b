// Life aboard: all that is simulated. It is in the frame that spins with the ring, whose zero is the hub's middle.
#ifndef APP_SCENES_STATION_STATION_H
#define APP_SCENES_STATION_STATION_H

#include "scenes/station/cargo.h"
#include "scenes/station/lift.h"
#include "scenes/station/structure.h"

// What the player, or the autopilot, asks for in one tick.
typedef struct station_input {
    vast_walker_input walk;
    double yaw, pitch;
    bool drop, toss, crate, send_lift, switch_gravity;
} station_input;

typedef struct station {
    const station_plan *plan;
    bool simple; // Gravity is the usual trick, and not the truth.
    int64_t ticks;
    vast_gravity *gravity;
    vast_bubble *bubble;
    vast_cylinder floors[2]; // The ring's and the hub's.
    structure structure;
    vast_walker walker;
    dBodyID legs;     // What balls bounce off.
    double eye_lag_m; // How far the eye trails the feet on stairs.
    double walked_m;
    lift lift;
    cargo cargo;
} station;

// It must stay where it is, and be destroyed whatever this returns. It borrows the plan.
bool station_create(station *s, const station_plan *plan, bool simple, vast_error *error);
void station_destroy(station *s);
bool station_tick(station *s, const station_input *orders, vast_error *error);
vast_dvec3 station_feet(const station *s);
vast_body station_eye(const station *s);
// What a scale under the walker would show, in g.
double station_weight_g(const station *s);
uint64_t station_hash(const station *s);

#endif
