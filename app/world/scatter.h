// Adding a scatter rule to a world.
#ifndef APP_SCATTER_H
#define APP_SCATTER_H

#include "world/world.h"

typedef struct scatter_options {
    const char *species;
    vast_scatter_rule rule; // All but what the other options give.
    double scale[2], tilt_deg[2], altitude_m[2];
    const char *image; // A PNG of the density. May be NULL.
    double area[4];    // That it covers, as in the terrain's file: west, south, east, north. NaN: the terrain.
} scatter_options;

// Stages the change; `world_commit` makes it.
bool scatter_add(world *w, const scatter_options *options, vast_error *error);

#endif
