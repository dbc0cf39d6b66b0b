// The autopilot's one shot, from the whole galaxy to a blade of grass. It then rests, goes back out, and starts again.
#ifndef APP_SCENES_VOYAGE_AUTOPILOT_H
#define APP_SCENES_VOYAGE_AUTOPILOT_H

#include "scenes/galaxy/cosmos/cosmos.h"

#define COURSE_S 120.0
#define ROUND_TRIP_S 254.0
// Where it ends, in the land's flat metres.
#define MEADOW ((vast_dvec3){-95, 3, -2310})

// The frames that a camera may be in, from the outside in.
typedef enum realm { REALM_GALAXY, REALM_SUN, REALM_EARTH, REALM_ORBIT, REALM_DRUM, REALMS } realm;

typedef struct voyage_autopilot {
    const vast_frames *frames;
    vast_frame realms[REALMS];
} voyage_autopilot;

// Puts the cylinder in orbit, under two keys from `first_key`.
bool voyage_autopilot_create(voyage_autopilot *a, const cosmos *sky, uint64_t first_key, vast_error *error);
// The camera, with its velocity, in the orbit's frame or the drum's.
bool voyage_autopilot_at(const voyage_autopilot *a, double time_s, vast_body *camera, vast_error *error);
bool voyage_autopilot_is_on_foot(double time_s);

#endif
