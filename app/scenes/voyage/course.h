// The autopilot's one shot, from the whole galaxy to a blade of grass. It then rests, goes back out, and starts again.
#ifndef APP_COURSE_H
#define APP_COURSE_H

#include "scenes/galaxy/cosmos/cosmos.h"

#define COURSE_S 120.0
#define ROUND_TRIP_S 254.0
// Where it ends, in the land's flat metres.
#define MEADOW ((vast_dvec3){-95, 3, -2310})

// The frames that a camera may be in, from the outside in.
typedef enum realm { REALM_GALAXY, REALM_SUN, REALM_EARTH, REALM_ORBIT, REALM_DRUM, REALMS } realm;

typedef struct course {
    const vast_frames *frames;
    vast_frame realms[REALMS];
} course;

// Puts the cylinder in orbit, under two keys from `first_key`.
bool course_create(course *c, const cosmos *sky, uint64_t first_key, vast_error *error);
// The camera, with its velocity, in the orbit's frame or the drum's.
bool course_at(const course *c, double time_s, vast_body *camera, vast_error *error);
bool course_is_on_foot(double time_s);

#endif
