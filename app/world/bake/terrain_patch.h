// The tiles that differ from an old pack's. They are made before it is closed, since most of their samples stay.
#ifndef APP_WORLD_BAKE_TERRAIN_PATCH_H
#define APP_WORLD_BAKE_TERRAIN_PATCH_H

#include "world/bake/terrain_change.h"
#include "world/bake/terrain_tiles.h"

// Starts zeroed.
typedef struct terrain_patch {
    cell_keys keys, gone; // Each in order.
    float *heights;       // VAST_TILE_SAMPLES for each of the keys.
    size_t bytes;
} terrain_patch;

// VAST_ERR_CORRUPT or VAST_ERR_NOT_FOUND if the old pack is at fault.
bool terrain_patch_make(terrain_patch *patch, const heightfield *field, const terrain_tiles *tiles,
                        const terrain_change *change, vast_pack *old, vast_error *error);
// NULL if it stays as it was.
const float *terrain_patch_find(const terrain_patch *patch, const vast_cell_key *tile);
void terrain_patch_release(terrain_patch *patch);

#endif
