// The valley as a land for its crates to meet: the same facets, water, trees, houses and boats that are drawn.
#ifndef APP_SCENES_RUNNER_VALLEY_LAND_H
#define APP_SCENES_RUNNER_VALLEY_LAND_H

#include "base/error.h"
#include "scenes/runner/sites.h"

#include <vast/land.h>

typedef struct valley_land {
    uint64_t seed;
    vast_land *land;
    vast_loader *loader;
    vast_placement placed[MOST_SITES]; // Of the cell that is loading.
} valley_land;

// Call `valley_land_destroy` whatever this returns.
bool valley_land_create(const vast_pos *zero, uint64_t seed, valley_land **out, vast_error *error);
void valley_land_destroy(valley_land *v);

#endif
