#ifndef VASTI_TERRAIN_H
#define VASTI_TERRAIN_H

#include "space/camera.h"
#include "space/cell_map.h"
#include "space/grid.h"
#include "surface/tiling.h"

#include <vast/terrain.h>

_Static_assert((int)VAST_MAX_FINE_LEVELS == (int)VASTI_FINE_LEVELS, "a terrain has each of a grid's fine levels");

enum { VASTI_BLOCKS_A_SIDE = 4, VASTI_BLOCK_QUADS = VAST_TILE_QUADS / VASTI_BLOCKS_A_SIDE };

// A tile's links to the tiles that touch it: those beside it in the order of the VAST_STITCH_* bits, its children along
// X first, and its parent.
enum { VASTI_LINK_BESIDE = 0, VASTI_LINK_CHILDREN = 4, VASTI_LINK_PARENT = 8, VASTI_LINKS };

typedef struct vasti_tile {
    vast_pos corner;
    vast_dvec3 centre, half; // Of its box, from the corner along the frame's axes.
    vast_cell_key key;
    vast_dquat rotation;
    const float *heights;
    void *user;
    float min_m, max_m;
    uint64_t serial;             // No other tile of this terrain has had it.
    uint32_t links[VASTI_LINKS]; // Each is an index in the terrain's tiles plus one, or zero.
    // Of each block, under any stitch and morph: its greatest height, and its box along each of the tile's own axes.
    float highest_m[VAST_TILE_BLOCKS];
    float block_min[3][VAST_TILE_BLOCKS], block_max[3][VAST_TILE_BLOCKS];
} vasti_tile;

enum { VASTI_CHANGE_COUNTERS = 4096, VASTI_WATCHED_COUNTERS = 9 };

struct vast_terrain {
    vast_host host;
    vasti_tiling tiling;
    uint32_t levels;
    double split;
    VASTI_ARRAY(vasti_tile) tiles;
    vasti_cell_map by_key;
    // For each cell above a tile of a level below zero, loaded or not: how many such tiles lie under it.
    vasti_cell_map fine_under;
    uint64_t revision; // Rises with each tile that comes or goes.
    // So does one of these, which tiles share by a hash of their keys. See `vasti_tile_watch`.
    uint16_t changes[VASTI_CHANGE_COUNTERS];
    float lowest_m, highest_m; // Of any tile that it has had, and zero.
};

// Tells whether some tiles may have come or gone, at a cost that does not grow with how many others have. One of level
// 0 stands for all that are under it too. All zero watches none.
typedef struct vasti_tile_watch {
    uint32_t sum;   // Of the counters, or the terrain's revision.
    uint16_t count; // Past the most, it watches every tile.
    uint16_t counters[VASTI_WATCHED_COUNTERS];
} vasti_tile_watch;

// The terrain may not have changed since the watch was zero.
void vasti_tile_watch_add(vasti_tile_watch *watch, const vast_terrain *terrain, const vast_cell_key *key);

static inline bool vasti_tile_watch_fired(const vasti_tile_watch *watch, const vast_terrain *terrain) {
    if (watch->count > VASTI_WATCHED_COUNTERS)
        return watch->sum != (uint32_t)terrain->revision;
    uint32_t sum = 0;
    for (int i = 0; i < watch->count; i++)
        sum += terrain->changes[watch->counters[i]];
    return sum != watch->sum;
}

static inline bool vasti_terrain_has_level(const vast_terrain *terrain, uint32_t level) {
    return level + VAST_MAX_FINE_LEVELS < terrain->levels + VAST_MAX_FINE_LEVELS;
}

static inline bool vasti_terrain_has_fine_tiles(const vast_terrain *terrain) {
    return terrain->fine_under.count > 0;
}

static inline bool vasti_terrain_is_finer_in(const vast_terrain *terrain, uint32_t level, int64_t x, int64_t z) {
    vast_cell_key key = {.level = level, .x = x, .z = z};
    vasti_tiling_wrap(&terrain->tiling, &key);
    return vasti_cell_map_get(&terrain->fine_under, &key) > 0;
}

static inline vasti_tile *vasti_terrain_tile(const vast_terrain *terrain, uint32_t level, int64_t x, int64_t z) {
    vast_cell_key key = {.level = level, .x = x, .z = z};
    vasti_tiling_wrap(&terrain->tiling, &key);
    size_t place = vasti_cell_map_get(&terrain->by_key, &key);
    return place ? &terrain->tiles.items[place - 1] : NULL;
}

// NULL if that tile is not loaded.
static inline const vasti_tile *vasti_tile_linked(const vast_terrain *terrain, const vasti_tile *tile, int link) {
    return tile->links[link] ? &terrain->tiles.items[tile->links[link] - 1] : NULL;
}

// The most of its widths within which a tile gives way to its children, for a terrain's split times a camera's detail.
// At exactly 1, tiles of every level would have to split at the same moment, which leaves them no time to morph.
static inline double vasti_split_widths(double split) {
    return vasti_max(split, 1.125 * vasti_min(split, 1));
}

static inline double vasti_tile_width(const vast_terrain *terrain, uint32_t level) {
    return terrain->tiling.grid.cell_m.x * vasti_level_scale(level);
}

static inline double vasti_tile_spacing(const vast_terrain *terrain, uint32_t level) {
    return vasti_tile_width(terrain, level) / VAST_TILE_QUADS;
}

static inline float vasti_tile_height(const float *heights, int i, int j) {
    return heights[(j + 1) * VAST_TILE_SIDE + i + 1];
}

static inline vast_dvec3 vasti_tile_normal(const float *heights, double spacing_m, int i, int j) {
    vast_dvec3 normal = {vasti_tile_height(heights, i - 1, j) - vasti_tile_height(heights, i + 1, j), 2 * spacing_m,
                         vasti_tile_height(heights, i, j - 1) - vasti_tile_height(heights, i, j + 1)};
    return vasti_scale(normal, 1 / vasti_length(normal));
}

// As `vast_tile_indices`, for `side` by `side` of the squares of a tile that has any even number of them each way.
size_t vasti_square_indices(int quads, uint32_t stitch, int first_i, int first_j, int side, uint16_t *indices);

// A flat offset from a tile's corner, as an offset along the frame's axes.
static inline vast_dvec3 vasti_tile_point(const vast_terrain *terrain, const vasti_tile *tile, vast_dvec3 flat) {
    return vasti_rotate(tile->rotation, vasti_tiling_bend(&terrain->tiling, &tile->key, flat, NULL));
}

// The largest cell round a flat point, of level `most` at most, that has no tile of a level below zero under it.
vast_result vasti_terrain_even_cell(const vast_terrain *terrain, const vast_pos *flat, uint32_t most,
                                    vast_cell_key *key, vast_dvec3 *offset_m);
// The finest loaded tile under `pos`, and the flat offset from its corner. VAST_ERR_NOT_FOUND if there is none.
vast_result vasti_terrain_under(const vast_terrain *terrain, const vast_pos *pos, const vasti_tile **tile,
                                vast_dvec3 *offset_m);

// Visits the triangles that may come within `radius_m` of `centre`: those of the finest loaded level there, and of any
// tiles below level 0 beside it. Their corners are offsets from it, counter-clockwise from above.
typedef void vasti_triangle_visitor(void *user, const vast_dvec3 corners[3]);
void vasti_terrain_triangles(const vast_terrain *terrain, const vast_pos *centre, double radius_m,
                             vasti_triangle_visitor *visit, void *user);

#endif
