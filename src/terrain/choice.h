// The tiles that are chosen for one place.
#ifndef VASTI_TERRAIN_CHOICE_H
#define VASTI_TERRAIN_CHOICE_H

#include "terrain/terrain.h"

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

// The four children of a tile, or one top tile alone. Choosing is bound by cache misses, so an eye copies what it needs
// of them to here, when it first meets them.
typedef struct vasti_family {
    vast_pos corner;
    float centre[3][4], half[3][4]; // Of each member's box, from that corner.
    uint32_t tiles[4];              // Indices among the terrain's.
    uint32_t families[4];           // Of each member's children, or zero if that is not made yet.
    // The parent and the tiles beside it. With no top tile across an edge there is nothing to meet, and that is the
    // parent again.
    uint32_t parent, beside[4];
    int8_t level;
    uint8_t members, can_split; // A bit for each.
} vasti_family;

// The two edges that a member shares with its parent.
static inline int vasti_outer_x_edge(int member) {
    return member % 2;
}
static inline int vasti_outer_z_edge(int member) {
    return 2 + member / 2;
}

static inline int vasti_first_member(uint32_t members) {
    static const uint8_t lowest_bit[16] = {0, 0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0};
    return lowest_bit[members];
}

// A family whose parent gave way to it.
typedef struct vasti_visit {
    uint32_t family;
    uint8_t leaves; // A bit for each member that does not split.
    uint8_t stitch; // This and the morphs are for the edges of the whole family.
    uint16_t morph, edge_morphs[4];
    vast_vec3 corner; // From the position of the camera's origin.
    float distances_m[4];
} vasti_visit;

typedef struct vasti_choice {
    uint64_t revision; // The terrain's. This and the next three are what it was made for.
    vast_pos origin;
    vast_dvec3 pos;
    double detail;
    VASTI_ARRAY(vasti_family) families; // Those of the top tiles come first.
    size_t top_count;
    VASTI_ARRAY(vasti_visit) visits;
    VASTI_ARRAY(double) slack_m; // For each tile that was reached: how far the camera is past where it splits, or zero.
    // For listing the leaves.
    VASTI_ARRAY(vasti_leaf) unsorted, listed;
    bool is_listed;
    size_t plane_count; // Of that list.
    vast_plane planes[VAST_MAX_PLANES];
    VASTI_ARRAY(uint32_t) buckets;
    VASTI_ARRAY(uint64_t) order;
} vasti_choice;

// Does nothing if the terrain, and the camera's position and detail, are as they were.
vast_result vasti_choice_update(vasti_choice *choice, const vast_terrain *terrain, const vasti_camera *camera,
                                const vast_host *host, vast_error *error);
void vasti_choice_release(vasti_choice *choice, const vast_host *host);

// The leaves, nearest first, less nearly all that are outside the camera's planes. They last until the choice changes
// or other planes are asked for, and asking again before that is free.
vasti_leaves vasti_choice_near_planes(vasti_choice *choice, const vast_terrain *terrain, const vasti_camera *camera);

#endif
