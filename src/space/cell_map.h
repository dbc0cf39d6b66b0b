// A hash table from cell keys to places in an array.
#ifndef VASTI_CELL_MAP_H
#define VASTI_CELL_MAP_H

#include "base/memory.h"

#include <stdbool.h>
#include <vast/space.h>

typedef struct vasti_cell_slot {
    vast_cell_key key;
    size_t value; // An index plus one. Zero marks an empty slot.
} vasti_cell_slot;

typedef struct vasti_cell_map {
    vasti_cell_slot *slots;
    size_t count, capacity;
    uint64_t salt;
} vasti_cell_map;

static inline bool vasti_cell_equal(const vast_cell_key *a, const vast_cell_key *b) {
    return a->x == b->x && a->y == b->y && a->z == b->z && a->grid == b->grid && a->level == b->level;
}

// Lets a map of cells hold ids and other keys that are one number.
static inline vast_cell_key vasti_number_key(uint64_t number) {
    return (vast_cell_key){.x = (int64_t)number};
}

// After this, `needed` keys in all can be put with no failure.
vast_result vasti_cell_map_reserve(vasti_cell_map *map, const vast_host *host, size_t needed, vast_error *error);
void vasti_cell_map_release(vasti_cell_map *map, const vast_host *host);
// Zero if the key is absent.
size_t vasti_cell_map_get(const vasti_cell_map *map, const vast_cell_key *key);
// Adds or replaces. `value` is not zero.
void vasti_cell_map_put(vasti_cell_map *map, const vast_cell_key *key, size_t value);
// The key must be present.
void vasti_cell_map_remove(vasti_cell_map *map, const vast_cell_key *key);

#endif
