// The horizon of the tiles that are drawn, on a plane.
#ifndef VASTI_TERRAIN_HORIZON_H
#define VASTI_TERRAIN_HORIZON_H

#include "space/horizon.h"
#include "terrain/eye.h"

// What the lines of sight start from. Points are in metres from the camera's origin, along the frame's axes.
typedef struct vasti_sight {
    vast_dvec3 eye;
    vast_dvec3 near_low, near_high; // A box round the eye and all that its near plane cuts away.
    double reach_m;
} vasti_sight;

// Counts leaves' corners in the samples of one level, from that of a top tile.
typedef struct vasti_sample_counter {
    uint32_t level;
    uint64_t zero[2]; // In tiles of that level.
    vast_dvec3 point; // In its samples, but for its height.
} vasti_sample_counter;

// The level to count these leaves in: 0, or the finest of theirs in which a horizon still reaches `reach_m`.
uint32_t vasti_horizon_level(const vast_terrain *terrain, vasti_leaves leaves, double reach_m);
// Counts from the top tile that a leaf is in. False if the point is too far from that.
bool vasti_sample_counter_start(vasti_sample_counter *counter, const vast_terrain *terrain, uint32_t level,
                                const vasti_leaf *leaf, vast_dvec3 point);
// A leaf's own samples. False if it is farther than any horizon reaches, or finer than the counter. A horizon is only
// the lower for lacking it.
bool vasti_leaf_grid(const vasti_sample_counter *counter, const vasti_leaf *leaf, vasti_height_grid *grid);
static inline vasti_eight_boxes vasti_tile_eight_blocks(const vasti_tile *tile, int first) {
    return (vasti_eight_boxes){{tile->block_min[0] + first, tile->block_min[1] + first, tile->block_min[2] + first},
                               {tile->block_max[0] + first, tile->block_max[1] + first, tile->block_max[2] + first}};
}

// Has the horizon take in the directions from `eye` that a camera's planes leave open. Returns how many of the planes
// pass through it.
size_t vasti_terrain_aim_horizon(const vast_terrain *terrain, uint32_t level, const vasti_camera *camera,
                                 vast_dvec3 eye, vasti_horizon *horizon);

// Sets `is_raised` to whether the horizon may be used. It may not where the eye could see the ground from below: off
// the terrain, under it, or with the near plane in it.
vast_result vasti_terrain_raise_horizon(vast_terrain_eye *eye, const vasti_camera *camera, const vasti_sight *sight,
                                        vasti_horizon *horizon, bool *is_raised, vast_error *error);

#endif
