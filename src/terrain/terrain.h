#ifndef VASTI_TERRAIN_H
#define VASTI_TERRAIN_H

#include "space/camera.h"
#include "space/cell_map.h"
#include "space/grid.h"
#include "surface/tiling.h"

#include <vast/terrain.h>

typedef struct vasti_tile {
    vast_cell_key key;
    vast_pos corner;
    vast_dquat rotation;
    vast_dvec3 centre, half; // Of its box, from the corner along the frame's axes.
    const float *heights;
    void *user;
    float min_m, max_m;
    uint64_t serial; // No other tile of this terrain has had it.
} vasti_tile;

struct vast_terrain {
    vast_host host;
    vasti_tiling tiling;
    uint32_t levels;
    double split;
    VASTI_ARRAY(vasti_tile) tiles;
    vasti_cell_map by_key;
    uint64_t last_serial;
};

static inline vasti_tile *vasti_terrain_tile(const vast_terrain *terrain, uint32_t level, int64_t x, int64_t z) {
    vast_cell_key key = {.level = level, .x = x, .z = z};
    vasti_tiling_wrap(&terrain->tiling, &key);
    size_t place = vasti_cell_map_get(&terrain->by_key, &key);
    return place ? &terrain->tiles.items[place - 1] : NULL;
}

static inline double vasti_tile_width(const vast_terrain *terrain, uint32_t level) {
    return terrain->tiling.grid.cell_m.x * (1u << level);
}

static inline double vasti_tile_spacing(const vast_terrain *terrain, uint32_t level) {
    return vasti_tile_width(terrain, level) / VAST_TILE_QUADS;
}

static inline float vasti_tile_height(const float *heights, int i, int j) {
    return heights[(j + 1) * VAST_TILE_SIDE + i + 1];
}

// vast_tile_indices, for any even number of squares a side.
size_t vasti_square_indices(int quads, uint32_t stitch, uint16_t *indices);

// A flat offset from a tile's corner, as an offset along the frame's axes.
static inline vast_dvec3 vasti_tile_point(const vast_terrain *terrain, const vasti_tile *tile, vast_dvec3 flat) {
    return vasti_rotate(tile->rotation, vasti_tiling_bend(&terrain->tiling, &tile->key, flat, NULL));
}

// The finest loaded tile under `pos`, and the flat offset from its corner. VAST_ERR_NOT_FOUND if there is none.
vast_result vasti_terrain_under(const vast_terrain *terrain, const vast_pos *pos, const vasti_tile **tile,
                                vast_dvec3 *offset_m);

// Visits the triangles of the finest loaded level there that may come within `radius_m` of `centre`. Their corners are
// offsets from it, counter-clockwise from above.
typedef void vasti_triangle_visitor(void *user, const vast_dvec3 corners[3]);
void vasti_terrain_triangles(const vast_terrain *terrain, const vast_pos *centre, double radius_m,
                             vasti_triangle_visitor *visit, void *user);

#endif
