// The tiles that a pack stores for a terrain.
#ifndef APP_WORLD_BAKE_TERRAIN_TILES_H
#define APP_WORLD_BAKE_TERRAIN_TILES_H

#include "world/cells/cells.h"

typedef struct terrain_tiles {
    vast_cell_range ranges[VAST_MAX_TERRAIN_LEVELS + 1]; // Of level 0 and above.
    uint32_t levels;
    cell_keys fine; // Below level 0, in order. Give its items back with `free`.
    size_t count;   // Of both.
} terrain_tiles;

bool terrain_tiles_list(terrain_tiles *out, const vast_layout *layout, const vast_terrain_inset *insets,
                        size_t inset_count, vast_error *error);
// They are numbered in the order of a pack's rows.
vast_cell_key terrain_tiles_at(const terrain_tiles *tiles, size_t index);
bool terrain_tiles_have(const terrain_tiles *tiles, const vast_cell_key *key);

// That order, for `qsort` and `bsearch`.
int tile_compare(const void *a, const void *b);
// Also drops those that are repeated.
void tile_keys_sort(cell_keys *keys);

#endif
