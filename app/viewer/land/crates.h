// A pool of crates that tumble on a land, and float in its water.
#ifndef APP_VIEWER_LAND_CRATES_H
#define APP_VIEWER_LAND_CRATES_H

#include "base/error.h"

#include <vast/physics.h>

enum { MOST_CRATES = 32 };

typedef struct crate {
    vast_body_id id;
    vast_body now, before; // At the last two ticks.
    uint64_t age_ticks;
    vast_pos origin; // Of its island.
} crate;

// Start from zero, with the first three set.
typedef struct crates {
    double side_m, mass_kg;
    size_t capacity; // Up to MOST_CRATES. Past it, the oldest is thrown again.

    vast_physics *physics; // NULL until it is started.
    const vast_land *land;
    uint64_t ticks, throws;
    uint64_t shifts; // How often a crate has been given another origin.
    size_t count;
    crate items[MOST_CRATES];
} crates;

// Makes the physics, with any crates that there are as they were. `loader` and `gravity` are as in its desc.
bool crates_start(crates *c, vast_land *land, vast_loader *loader, const vast_gravity *gravity, vast_error *error);
// Lets go of the land, and keeps the crates' states.
void crates_stop(crates *c);
bool crates_throw(crates *c, const vast_body *state, vast_error *error);
bool crates_tick(crates *c, vast_error *error);
// Takes in what a walker has done to them since.
bool crates_read(crates *c, vast_error *error);
// It is the same wherever `zero` and the crates are moved together.
uint64_t crates_hash(const crates *c, uint64_t hash, const vast_pos *zero);
uint64_t hash_body(uint64_t hash, const vast_body *body, const vast_pos *zero);

#endif
