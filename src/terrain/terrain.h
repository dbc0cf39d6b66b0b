#ifndef VASTI_TERRAIN_H
#define VASTI_TERRAIN_H

#include "space/cell_map.h"

#include <vast/terrain.h>

typedef struct vasti_tile {
    vast_cell_key key;
    vast_pos corner;
    const float *heights;
    void *user;
    float min_m, max_m;
    uint64_t reached; // The last select in which its parent gave way to it.
} vasti_tile;

struct vast_terrain {
    vast_host host;
    vast_grid grid;
    uint32_t levels;
    double split;
    VASTI_ARRAY(vasti_tile) tiles;
    vasti_cell_map by_key;
    uint64_t selects;
    VASTI_ARRAY(size_t) queue;
    VASTI_ARRAY(vast_tile_draw) draws;
};

static inline vasti_tile *vasti_terrain_tile(const vast_terrain *terrain, uint32_t level, int64_t x, int64_t z) {
    vast_cell_key key = {.level = level, .x = x, .z = z};
    size_t place = vasti_cell_map_get(&terrain->by_key, &key);
    return place ? &terrain->tiles.items[place - 1] : NULL;
}

static inline double vasti_tile_width(const vast_terrain *terrain, uint32_t level) {
    return terrain->grid.cell_m.x * (1u << level);
}

#endif
