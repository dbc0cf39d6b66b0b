// The galaxy scene's autopilot: one zoom from the whole galaxy to a bolt, then journeys without end.
#ifndef APP_TOUR_H
#define APP_TOUR_H

#include "scenes/galaxy/pilot.h"

#define DESCENT_S 60.0

typedef struct tour {
    uint64_t ticks;
    uint64_t luck;
    bool descending; // The opening zoom, which ends for good if the player steers.
} tour;

// The time that the opening zoom warps through before it reaches the ship.
double tour_lead_s(void);
// Sets the opening view: the whole galaxy or, if there is a catalogue, Orion from the Sun.
bool tour_start(tour *t, pilot *p, const cosmos *c, vast_error *error);
// One tick. It sets the time warp.
bool tour_tick(tour *t, pilot *p, cosmos *c, double *warp, vast_error *error);

#endif
