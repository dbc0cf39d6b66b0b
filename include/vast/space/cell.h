/// Grids of cells.
#ifndef VAST_SPACE_CELL_H
#define VAST_SPACE_CELL_H

#include <vast/space/fixed.h>

#ifdef __cplusplus
extern "C" {
#endif

/// It has no padding, so `memcmp` compares keys and `vast_hash` hashes them.
typedef struct vast_cell_key {
    uint32_t grid;  ///< The grid's id, or your number for a family of cells that stand alone.
    uint32_t level; ///< Each level doubles the cell's size. Read it as an `int32_t`: down to −12, each halves it.
    int64_t x, y, z;
} vast_cell_key;

/// Boxes of one size, with cell 0, 0, 0 starting at `origin`.
typedef struct vast_grid {
    vast_pos origin;
    vast_dvec3 cell_m; ///< Size at level 0, taken to the nearest step. Zero leaves that axis whole: a 2D grid.
    uint32_t id;       ///< Your number for it, which goes into its keys.
    uint32_t reserved;
} vast_grid;

/// A surface at one point.
typedef struct vast_ground {
    double height_m;
    double slope; ///< Rise over run, the steepest way.
} vast_ground;

/// The cell of that level which holds `pos`. `offset_m`, if not NULL, gets `pos` less the
/// cell's corner. Exact at any distance; VAST_ERR_RANGE if an index would pass 64 bits. Threads: any.
VAST_API vast_result vast_grid_locate(const vast_grid *grid, uint32_t level, const vast_pos *pos, vast_cell_key *key,
                                      vast_dvec3 *offset_m);
/// The lowest corner of a cell. Below level 0 it is rounded down to a step. Threads: any.
VAST_API vast_result vast_grid_corner(const vast_grid *grid, const vast_cell_key *key, vast_pos *out);
/// A cell plus an offset from its corner, which may reach outside it: the way back from `vast_grid_locate`.
/// Threads: any.
VAST_API vast_result vast_grid_position(const vast_grid *grid, const vast_cell_key *key, const vast_dvec3 *offset_m,
                                        vast_pos *out);

#ifdef __cplusplus
}
#endif
#endif
