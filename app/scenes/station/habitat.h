// What life is like in a spinning ring, in closed form. Offsets are along the floor, and positive with the spin.
#ifndef APP_SCENES_STATION_HABITAT_H
#define APP_SCENES_STATION_HABITAT_H

#include <vast/motion.h>

typedef struct habitat {
    double radius_m, spin_rad_s;
} habitat;

// A point that leaves `height_m` above the floor, going straight up at `speed_m_s`.
typedef struct toss {
    double height_m, speed_m_s;
} toss;

typedef struct landing {
    double time_s, offset_m;
} landing;

double habitat_rpm(habitat h);
double habitat_gravity_g(habitat h);
// As a share of the weight at rest. `speed_m_s` is negative against the spin.
double habitat_weight_walking(habitat h, double speed_m_s);
// Where the point comes down to `height_m` above the floor, which is no higher than it began.
landing habitat_landing(habitat h, toss t, double height_m);

#endif
