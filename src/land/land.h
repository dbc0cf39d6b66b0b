#ifndef VASTI_LAND_H
#define VASTI_LAND_H

#include "base/memory.h"

#include <stdbool.h>
#include <vast/land.h>

// Loaders read all of this but the streamer and the terrain, and none of what they read ever changes.
struct vast_land {
    vast_host host;
    vast_layout layout;
    vast_grid tile_grid, plant_grid;
    vast_rule *rules;
    size_t rule_count;
    vast_streamer *streamer;
    vast_terrain *terrain;
    vast_foliage *foliage;
};

typedef struct vasti_cell {
    vast_land_cell shown;
    vast_patch *patch;
    void *user;
    size_t bytes;
    float heights[];
} vasti_cell;

// Checks the caller's layout and fills in its defaults.
vast_result vasti_layout_read(vast_layout *ours, const vast_layout *theirs, vast_error *error);
vast_cell_range vasti_layout_range(const vast_layout *layout, uint32_t level);
// Whether a point, in metres from the corner of a tile of level 0, is on the samples.
bool vasti_layout_covers(const vast_layout *layout, int64_t tile_x, int64_t tile_z, double x_m, double z_m);

#endif
