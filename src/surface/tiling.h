// A grid of square cells, laid on a surface.
#ifndef VASTI_TILING_H
#define VASTI_TILING_H

#include "surface/surface.h"

#include <vast/space/cell.h>

typedef struct vasti_tiling {
    const struct vasti_surface_shape *shape;
    vast_surface surface;
    vast_grid grid;  // Flat.
    uint64_t period; // Cells of level 0 along X before their keys repeat, or zero.
} vasti_tiling;

typedef struct vasti_bounds {
    vast_dvec3 centre, half;
} vasti_bounds;

// Refuses a grid whose top level does not fit the surface.
vast_result vasti_tiling_make(vasti_tiling *tiling, const vast_surface *surface, const vast_grid *grid, uint32_t levels,
                              vast_error *error);

static inline uint64_t vasti_tiling_period(const vasti_tiling *tiling, uint32_t level) {
    return level <= INT32_MAX ? tiling->period >> level : tiling->period << (0 - level);
}

// Gives a key that may have run past a seam the one name that its cell has. Returns how many quarter turns about +Y
// take the axes that it was counted along to the cell's own.
int vasti_tiling_wrap(const vasti_tiling *tiling, vast_cell_key *key);
// Whether the key is its cell's one name.
bool vasti_tiling_names(const vasti_tiling *tiling, const vast_cell_key *key);
// The cell so many steps away, or false past 64 bits. `turns` is as above, and may be NULL.
bool vasti_tiling_neighbour(const vasti_tiling *tiling, const vast_cell_key *key, int64_t along_x, int64_t along_z,
                            vast_cell_key *out, int *turns);
// As `vast_grid_locate`, with the key wrapped.
vast_result vasti_tiling_locate(const vasti_tiling *tiling, uint32_t level, const vast_pos *flat, vast_cell_key *key,
                                vast_dvec3 *offset_m);

// A cell's corner at height zero and its axes there, in the frame.
vast_result vasti_tiling_pose(const vasti_tiling *tiling, const vast_cell_key *key, vast_pos *pos,
                              vast_dquat *rotation);
// A flat offset from a cell's corner, in that corner's axes. `turn` gets the axes at its end, and may be NULL.
vast_dvec3 vasti_tiling_bend(const vasti_tiling *tiling, const vast_cell_key *key, vast_dvec3 offset_m,
                             vast_dquat *turn);
// The box round a flat box that is measured from a cell's corner, once it is bent and then turned by `rotation`.
vasti_bounds vasti_tiling_bounds(const vasti_tiling *tiling, const vast_cell_key *key, vast_dquat rotation,
                                 vast_dvec3 low_m, vast_dvec3 high_m);

#endif
