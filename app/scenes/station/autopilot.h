// The autopilot: a tour that drops and throws balls, takes the stairs and the lift, floats in the hub and comes back.
#ifndef APP_SCENES_STATION_AUTOPILOT_H
#define APP_SCENES_STATION_AUTOPILOT_H

#include "scenes/station/station.h"

typedef enum tour_leg { TOUR_SHOW, TOUR_TO_LIFT, TOUR_RIDE, TOUR_HUB, TOUR_ON } tour_leg;

// All zero is the start.
typedef struct station_autopilot {
    tour_leg leg;
    int64_t ticks; // In this leg.
    int stalled_ticks;
} station_autopilot;

station_input station_autopilot_input(station_autopilot *a, const station *s);

#endif
