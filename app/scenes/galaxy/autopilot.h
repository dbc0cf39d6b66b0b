// The galaxy scene's autopilot: one zoom from the whole galaxy to a bolt, then journeys without end.
#ifndef APP_SCENES_GALAXY_AUTOPILOT_H
#define APP_SCENES_GALAXY_AUTOPILOT_H

#include "scenes/galaxy/zoom_camera.h"

#define DESCENT_S 60.0

typedef struct galaxy_autopilot {
    uint64_t ticks;
    uint64_t luck;
    bool descending; // The opening zoom, which ends for good if the player steers.
} galaxy_autopilot;

// The time that the opening zoom warps through before it reaches the ship.
double galaxy_autopilot_lead_s(void);
// Sets the opening view: the whole galaxy or, if there is a catalogue, Orion from the Sun.
bool galaxy_autopilot_start(galaxy_autopilot *a, zoom_camera *z, const cosmos *c, vast_error *error);
// One tick. It sets the time warp.
bool galaxy_autopilot_tick(galaxy_autopilot *a, zoom_camera *z, cosmos *c, double *warp, vast_error *error);

#endif
