// Crates and balls, and the paths that they have flown.
#ifndef APP_SCENES_STATION_CARGO_H
#define APP_SCENES_STATION_CARGO_H

#include "scenes/station/plan.h"

#include <vast/ode/motion.h>

enum { MOST_CARGO = 24, TRAIL_POINTS = 120 };

#define BALL_RADIUS_M 0.11
#define CRATE_SIDE_M 0.5

typedef struct cargo_item {
    dBodyID body;
    bool crate;
    vast_body before, now; // At the last two ticks.
    double age_s;          // Since it was let go. Infinite for one that was there from the start.
    size_t trail_count;
    vast_dvec3 trail[TRAIL_POINTS];
    bool dropped, landed; // The first: it was let go from rest.
    vast_dvec3 landing;   // Where it first met anything.
} cargo_item;

typedef struct cargo {
    const station_plan *plan;
    vast_bubble *bubble;
    size_t count, released;
    cargo_item items[MOST_CARGO];
} cargo;

bool cargo_create(cargo *p, const station_plan *plan, vast_bubble *bubble, vast_error *error);
// Past MOST_CARGO, the oldest goes.
bool cargo_release(cargo *p, bool crate, vast_dvec3 pos, vast_dvec3 velocity, vast_error *error);
// Reads where a step has left them.
bool cargo_follow(cargo *p, double seconds, vast_error *error);

#endif
