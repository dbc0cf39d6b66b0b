// What one camera keeps of a terrain.
#ifndef VASTI_TERRAIN_EYE_H
#define VASTI_TERRAIN_EYE_H

#include "terrain/terrain.h"

enum { VASTI_OCCLUDER_POINTS = (VAST_TILE_QUADS / 2 + 1) * (VAST_TILE_QUADS / 2 + 1) };

// A tile's coarse mesh, as it was last asked for.
typedef struct vasti_coarse_tile {
    vast_cell_key key;
    uint64_t serial;
    int step;
    uint32_t stitch;
    size_t index_count;
    float heights[VASTI_OCCLUDER_POINTS];
    uint16_t indices[VAST_TILE_INDICES / 4];
} vasti_coarse_tile;

typedef struct vasti_point {
    const vasti_tile *tile;
    uint16_t i, j;
    float height;
} vasti_point;

typedef VASTI_ARRAY(vast_tile_draw) vasti_draws;

// A tile that was chosen.
typedef struct vasti_leaf {
    const vasti_tile *tile;
    vast_dvec3 corner; // From the position of the camera's origin.
    float distance_m;
    uint16_t morph, edge_morphs[4]; // As in vast_tile_draw.
    uint8_t stitch;
    uint8_t sliding; // The edges that are stitched, or on their way to it.
    bool morphed;    // Whether its inner vertices may differ from its samples.
} vasti_leaf;

typedef struct vasti_leaves {
    const vasti_leaf *items;
    size_t count;
} vasti_leaves;

// A tile that gave way to its children.
typedef struct vasti_branch {
    uint32_t tile;
    uint32_t open_edges; // Those with no top tile across them, and so nothing to meet.
} vasti_branch;

// The tiles for one place, and what choosing them needs.
typedef struct vasti_choice {
    uint64_t revision; // The terrain's. This and the next three are what the leaves were chosen for.
    vast_pos origin;
    vast_dvec3 pos;
    double detail;
    VASTI_ARRAY(vasti_leaf) leaves, unsorted;
    VASTI_ARRAY(uint32_t) tops, buckets;
    VASTI_ARRAY(vasti_branch) branches;
    VASTI_ARRAY(double) slack_m; // For each tile that was reached, how far the camera is past where it splits.
    VASTI_ARRAY(uint64_t) order;
} vasti_choice;

struct vast_terrain_eye {
    vast_host host;
    const vast_terrain *terrain;
    vasti_choice choice;
    vasti_draws draws;
    // For the occluders.
    vasti_draws occluding;
    VASTI_ARRAY(vasti_coarse_tile) occluders;
    vasti_cell_map occluder_by_key;
    size_t next_to_reuse;
    VASTI_ARRAY(vasti_point) points;
    vasti_cell_map edge_points;
    VASTI_ARRAY(vast_vec3) vertices;
    VASTI_ARRAY(uint32_t) indices;
};

// All the tiles that are chosen for a camera's position, nearest first. They last until the terrain changes or the eye
// is asked from another place, and asking again before that is free.
vast_result vasti_terrain_leaves(vast_terrain_eye *eye, const vasti_camera *camera, vasti_leaves *out,
                                 vast_error *error);
void vasti_choice_release(vasti_choice *choice, const vast_host *host);

// `keep` is given the blocks of a tile that are within the planes, and returns those of them that may be seen.
typedef struct vasti_block_filter {
    void *user;
    uint32_t (*keep)(void *user, const vasti_leaf *leaf, uint32_t blocks);
} vasti_block_filter;

// Lists the leaves that have a block within the camera's planes. `filter` may be NULL.
vast_result vasti_terrain_draws(vast_terrain_eye *eye, const vasti_camera *camera, const vasti_block_filter *filter,
                                vasti_draws *draws, vast_error *error);

#endif
