// An orbit's period, to 30 digits, so that its error does not build up over the turns.
#ifndef VASTI_PERIOD_H
#define VASTI_PERIOD_H

#include <vast/space/orbit.h>

// The seconds from the orbit's start to `time`, less the nearest whole number of periods.
double vasti_orbit_elapsed(const vast_orbit *orbit, vast_fixed time);

#endif
