// Finds the blocks of sparse grids.
#ifndef APP_WORLD_TERRAIN_BLOCK_MAP_H
#define APP_WORLD_TERRAIN_BLOCK_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct block_slot {
    int64_t x, z;
    void *block; // The caller's, and may be NULL.
    bool used;
} block_slot;

// Starts zeroed. Give `slots` back with `free`.
typedef struct block_map {
    block_slot *slots;
    size_t count, capacity;
} block_map;

// NULL if nothing was put there. It lasts until the next put.
const block_slot *block_map_find(const block_map *map, int64_t x, int64_t z);
// For a place that it does not have yet.
void block_map_put(block_map *map, int64_t x, int64_t z, void *block);

#endif
