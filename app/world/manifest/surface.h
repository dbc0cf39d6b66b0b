// What world.json says of the land as a whole: whether it is a ring, its sea, and its detail.
#ifndef APP_WORLD_MANIFEST_SURFACE_H
#define APP_WORLD_MANIFEST_SURFACE_H

#include "world/manifest/world.h"

#include <jansson.h>

// The values of the keys. Those that are missing are NULL.
typedef struct surface_keys {
    const char *surface;
    json_t *ring, *detail;
    double sea_m; // NaN if it is missing.
} surface_keys;

bool surface_from_json(world *w, const surface_keys *keys, vast_error *error);
// Each is NULL where the world has none.
json_t *ring_to_json(const world *w);
json_t *sea_to_json(const world *w);
json_t *detail_to_json(const world *w);

// Checks the ring, the sea and the detail, and stretches a ring's cells to go round a whole number of times.
bool surface_settle(world *w, vast_error *error);

#endif
