// Open addressing with linear probing, at most half full. Removal shifts back, so there are no tombstones.
#include "space/cell_map.h"
#include "base/hash.h"

static size_t home(const vasti_cell_map *map, const vast_cell_key *key) {
    uint64_t sum = ((uint64_t)key->x ^ map->salt) * 0x9e3779b97f4a7c15u +
                   ((uint64_t)key->y ^ map->salt) * 0xd1b54a32d192ed03u +
                   ((uint64_t)key->z ^ map->salt) * 0x8cb92ba72f3d8dd7u + ((uint64_t)key->grid << 32 | key->level);
    return (size_t)vasti_mix(sum) & (map->capacity - 1);
}

static size_t probe(const vasti_cell_map *map, const vast_cell_key *key) {
    size_t at = home(map, key);
    while (map->slots[at].value && !vasti_cell_equal(&map->slots[at].key, key))
        at = (at + 1) & (map->capacity - 1);
    return at;
}

vast_result vasti_cell_map_reserve(vasti_cell_map *map, const vast_host *host, size_t needed, vast_error *error) {
    if (needed <= map->capacity / 2)
        return VAST_OK;
    vasti_cell_map grown = {.capacity = 16};
    while (grown.capacity / 2 < needed)
        grown.capacity *= 2;
    grown.slots = vasti_allocate(host, grown.capacity, sizeof *grown.slots, error);
    if (!grown.slots)
        return VAST_ERR_MEMORY;
    // Keys come from files and packets, which could pick ones that collide. No result depends on the slots' order.
    grown.salt = vasti_mix((uintptr_t)grown.slots);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value)
            vasti_cell_map_put(&grown, &map->slots[i].key, map->slots[i].value);
    vasti_cell_map_release(map, host);
    *map = grown;
    return VAST_OK;
}

void vasti_cell_map_release(vasti_cell_map *map, const vast_host *host) {
    vasti_release(host, map->slots, map->capacity, sizeof *map->slots);
}

size_t vasti_cell_map_get(const vasti_cell_map *map, const vast_cell_key *key) {
    return map->count ? map->slots[probe(map, key)].value : 0;
}

void vasti_cell_map_put(vasti_cell_map *map, const vast_cell_key *key, size_t value) {
    vasti_cell_slot *slot = &map->slots[probe(map, key)];
    map->count += slot->value == 0;
    VASTI_ASSERT(map->count <= map->capacity / 2);
    *slot = (vasti_cell_slot){*key, value};
}

void vasti_cell_map_remove(vasti_cell_map *map, const vast_cell_key *key) {
    size_t mask = map->capacity - 1, hole = probe(map, key);
    VASTI_ASSERT(map->slots[hole].value);
    for (size_t at = (hole + 1) & mask; map->slots[at].value; at = (at + 1) & mask)
        if (((at - home(map, &map->slots[at].key)) & mask) >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    map->slots[hole].value = 0;
    map->count--;
}
