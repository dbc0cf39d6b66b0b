// A ship that orbits a planet, and jumps to another star's. It is a frame, whose zero is a bolt on its deck.
#ifndef APP_SCENES_GALAXY_COSMOS_SHIP_H
#define APP_SCENES_GALAXY_COSMOS_SHIP_H

#include "scenes/galaxy/cosmos/system.h"

// Its nose is −Z and its top +Y.
#define SHIP_RADIUS_M 26.0

typedef struct ship {
    const char *name;
    vast_frame frame;
    const globe *port; // Whose frame is its parent.
    const globe *goal; // NULL in orbit.
    const globe *left; // Where its last jump began.
    double progress;   // Of a jump, from 0 to 1.
    vast_body mark;    // Where it was as this half of the jump began, in its port's frame.
    vast_dvec3 berth;  // Where the jump ends, from the goal's middle.
    uint64_t jumps;
} ship;

// Puts it on a circular orbit through `offset_m` from a globe's middle.
bool ship_park(ship *s, vast_frames *frames, const globe *port, vast_dvec3 offset_m, vast_dquat rotation,
               vast_fixed time, vast_error *error);
// Starts a jump to a system's home planet, unless it is in one already.
bool ship_launch(ship *s, const vast_frames *frames, const star_system *to, vast_fixed time, vast_error *error);
// A jump takes the same `step_s` seconds of the player's under any time warp.
bool ship_step(ship *s, vast_frames *frames, double step_s, vast_fixed time, vast_error *error);
// From 0 in orbit to 1 at full power.
double ship_thrust(const ship *s);

#endif
