/// Questions about what a land has loaded. Positions are in the land's frame. None of these calls allocates.
#ifndef VAST_LAND_QUERY_H
#define VAST_LAND_QUERY_H

#include <vast/land/edits.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The key of the tile or the cell of plants that `pos` is over or under, loaded or not. `grid` is a VAST_GRID_*, and
/// plants have only level 0. `offset_m`, if not NULL, gets the flat way from the cell's corner to `pos`, whose y is its
/// height. VAST_ERR_NOT_FOUND if the land has no such cell. Tiles below level 0 exist only where the ground is finer,
/// so go down from 0 to find the finest. Threads: any, also while `land` changes.
VAST_API vast_result vast_land_locate(const vast_land *land, uint32_t grid, uint32_t level, const vast_pos *pos,
                                      vast_cell_key *key, vast_dvec3 *offset_m, vast_error *error);
/// A loaded tile with its heights, or a loaded cell of plants with its patch, or else NULL. It lasts until the cell
/// unloads. Threads: reads `land`.
VAST_API const vast_land_cell *vast_land_find(const vast_land *land, const vast_cell_key *key);

/// Where a ray met the ground or a plant.
typedef struct vast_land_hit {
    vast_pos pos;           ///< Where the ray's centre had got to. For a thin ray, that is on what it met.
    vast_dvec3 normal;      ///< Unit, out of what it met, in the frame's axes.
    double distance_m;      ///< Along the ray.
    vast_plant_id plant;    ///< For `vast_land_fell`. All zeros for the ground.
    vast_obstacle obstacle; ///< The plant's species and shape. For the ground, its `patch` is NULL.
    uint64_t reserved[2];
} vast_land_hit;

/// The first loaded ground or plant in a ray's way, or VAST_ERR_NOT_FOUND. A sphere or a capsule is that thick to
/// plants alone: the ground stops its centre. VAST_ERR_LIMIT as for `vast_terrain_ray`. Threads: reads `land`.
VAST_API vast_result vast_land_ray(const vast_land *land, const vast_ray *ray, vast_land_hit *hit, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
