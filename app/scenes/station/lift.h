// A platform that runs up the spoke from the ring's floor to the hub's. It sets off when someone steps aboard, and
// comes to whichever end they are at.
#ifndef APP_SCENES_STATION_LIFT_H
#define APP_SCENES_STATION_LIFT_H

#include "scenes/station/plan.h"

#include <vast/ode/motion.h>

typedef struct lift {
    const station_plan *plan;
    dBodyID body;
    double progress; // Through the time of a trip: 0 at the ring, 1 at the hub.
    double way;      // 1 up, −1 down, 0 at rest.
    double aboard_s; // How long a passenger has waited. Negative until the last one has stepped off.
} lift;

bool lift_create(lift *l, const station_plan *plan, vast_bubble *bubble, vast_error *error);
// Sets its velocity for the coming step.
void lift_tick(lift *l, const vast_walker *passenger, bool sent, double seconds);
// Of its floor, above the ring's.
double lift_height_m(const lift *l);

static inline bool lift_is_up(const lift *l) {
    return l->progress == 1;
}

#endif
