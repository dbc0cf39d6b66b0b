// A galaxy with the Solar System in it, a few other systems, and ships that go between them. It has no camera.
#ifndef APP_SCENES_GALAXY_COSMOS_COSMOS_H
#define APP_SCENES_GALAXY_COSMOS_COSMOS_H

#include "scenes/galaxy/cosmos/ship.h"

// Ships call at the ports, of which the Sun's is the first. The other systems are of the stars last visited.
enum { PORTS = 6, SYSTEMS = PORTS + 3, SHIPS = 6, COSMOS_FRAMES = 1 + SYSTEMS * SYSTEM_FRAMES + SHIPS };
#define MOST_WARP 1e7

typedef struct cosmos_desc {
    vast_frames *frames; // Must outlive it.
    uint64_t first_key;  // It takes COSMOS_FRAMES keys from this one.
    vast_pos centre;     // Of the galaxy, in the root frame.
    uint64_t seed;
    star_list catalogue; // Real stars, if any. They must outlive it.
    double lead_s;       // How long before the first ship is at its best.
} cosmos_desc;

// It points into itself, so it must not move. It owns nothing but its frames.
typedef struct cosmos {
    vast_frames *frames;
    vast_frame galaxy;
    star_source source;
    star_list catalogue;
    star_system systems[SYSTEMS];
    size_t last_visited;
    ship ships[SHIPS]; // The first stays at the Earth until it is launched.
    int64_t clock, last_step;
    double age_s; // As the player counts it, with no warp.
} cosmos;

bool cosmos_create(cosmos *c, const cosmos_desc *desc, vast_error *error);
// `warp` is up to MOST_WARP.
bool cosmos_step(cosmos *c, double step_s, double warp, vast_error *error);
// From before the last step, at 0, to after it, at 1.
vast_fixed cosmos_time(const cosmos *c, double alpha);
// The system of a star, which takes the place of an older one, though never of the one that frame `kept` is in.
bool cosmos_visit(cosmos *c, const star *s, vast_frame kept, const star_system **out, vast_error *error);
// Sends a ship on to its next port.
bool cosmos_launch(cosmos *c, size_t ship_index, vast_error *error);
// The first star of the cell of `level` at `place`, or of the nearest towards the centre that has one.
star cosmos_find_star(const cosmos *c, uint32_t level, vast_dvec3 place);
// A camera, in the Sun's axes, that has the first ship before the sunlit Earth and the heart of the Milky Way.
vast_dquat cosmos_best_view(void);
// Of every pose and velocity, in the galaxy's frame.
uint64_t cosmos_hash(const cosmos *c);

#endif
