#include "world/terrain/block_map.h"
#include "base/memory.h"

static block_slot *probe(const block_map *map, int64_t x, int64_t z) {
    size_t at = (size_t)(((uint64_t)x * 0x9e3779b97f4a7c15u + (uint64_t)z * 0xc2b2ae3d27d4eb4fu) >> 32);
    for (;; at++) {
        block_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->used || (slot->x == x && slot->z == z))
            return slot;
    }
}

const block_slot *block_map_find(const block_map *map, int64_t x, int64_t z) {
    const block_slot *slot = map->capacity ? probe(map, x, z) : NULL;
    return slot && slot->used ? slot : NULL;
}

void block_map_put(block_map *map, int64_t x, int64_t z, void *block) {
    if (2 * ++map->count > map->capacity) {
        block_map old = *map;
        map->capacity = old.capacity ? 2 * old.capacity : 16;
        map->slots = allocate(map->capacity, sizeof *map->slots);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.slots[i].used)
                *probe(map, old.slots[i].x, old.slots[i].z) = old.slots[i];
        free(old.slots);
    }
    *probe(map, x, z) = (block_slot){x, z, block, true};
}
