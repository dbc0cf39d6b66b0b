// The autopilot: a tour that drops and throws balls, takes the stairs and the lift, floats in the hub and comes back.
#ifndef APP_GUIDE_H
#define APP_GUIDE_H

#include "scenes/station/station.h"

typedef enum tour_leg { TOUR_SHOW, TOUR_TO_LIFT, TOUR_RIDE, TOUR_HUB, TOUR_ON } tour_leg;

// All zero is the start.
typedef struct guide {
    tour_leg leg;
    int64_t ticks; // In this leg.
    int stalled_ticks;
} guide;

station_orders guide_orders(guide *g, const station *s);

#endif
