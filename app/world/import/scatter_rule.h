// Adding a scatter rule to a world.
#ifndef APP_WORLD_IMPORT_SCATTER_RULE_H
#define APP_WORLD_IMPORT_SCATTER_RULE_H

#include "world/geo/coords.h"
#include "world/manifest/world.h"

#include <jansson.h>

typedef struct scatter_options {
    const char *species;
    vast_scatter_rule rule; // All but what the other options give.
    double scale[2], tilt_deg[2], altitude_m[2], depth_m[2];
    const char *materials[VAST_MAX_MATERIALS];
    size_t material_count;
    const char *image; // A PNG of the density. May be NULL.
    double area[4];    // That it covers: west, south, east, north. NaN: the terrain.
    coords_kind coords;
} scatter_options;

// Stages the change; `world_commit` makes it.
bool scatter_add(world *w, const scatter_options *options, vast_error *error);
// A key for an entry of "rules", from all that it says but its own key. So two branches that add the same rule get one,
// and two that add different rules get two, whose plants have other places and ids. `seed` makes another.
uint64_t scatter_rule_key(json_t *entry, uint64_t seed);

#endif
