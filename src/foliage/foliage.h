// The hierarchy that a cull walks: groups, patches, subcells.
#ifndef VASTI_FOLIAGE_H
#define VASTI_FOLIAGE_H

#include "base/memory.h"

#include <stdbool.h>
#include <vast/foliage.h>

// Boxes are tested in batches, with one bit of a mask for each.
enum { VASTI_BATCH = 64 };

// Eight boxes, laid out for one wide register.
typedef struct vasti_boxes {
    float centre[3][8], half[3][8];
} vasti_boxes;

typedef struct vasti_box {
    vast_dvec3 centre, half;
} vasti_box;

static inline vasti_box vasti_boxes_get(const vasti_boxes *boxes, size_t index) {
    const vasti_boxes *eight = &boxes[index / 8];
    size_t i = index % 8;
    return (vasti_box){{eight->centre[0][i], eight->centre[1][i], eight->centre[2][i]},
                       {eight->half[0][i], eight->half[1][i], eight->half[2][i]}};
}

void vasti_boxes_set(vasti_boxes *boxes, size_t index, vasti_box box);
vasti_box vasti_boxes_union(const vasti_boxes *boxes, size_t count);

typedef struct vasti_kind {
    vast_sphere sphere;
    uint32_t lod_count;
    float lod_m[VAST_MAX_LODS];
} vasti_kind;

typedef struct vasti_members vasti_members;

// One block of memory: this, then its arrays.
struct vast_patch {
    vast_pos corner; // The caller's pose, moved to the lowest plant on each axis.
    vast_dquat rotation;
    vasti_box bounds;
    float step_m, widest_subcell_m; // The second is a box's diagonal.
    uint32_t plant_count, subcell_count, species_count;
    void *user;
    vasti_boxes *boxes;
    uint32_t *species;  // Those present, rising.
    vast_sphere *leans; // For each of them, a ball round where its plants' turns put its centre, at scale 1.
    uint32_t *firsts;   // Where each subcell of each of them starts, and at the end the plant count.
    vast_plant *plants;
    uint64_t *ids;
    const vast_foliage *foliage;
    vast_foliage *added_to;
    size_t bytes;
};

struct vasti_members {
    vasti_boxes boxes[VASTI_BATCH / 8];
    vast_patch *patches[VASTI_BATCH];
};

// Up to a batch of patches whose corners lie in one cube. A crowded cube has several groups.
typedef struct vasti_group {
    vast_pos corner;
    vasti_box bounds;
    size_t count;
    vasti_members *members;
} vasti_group;

struct vast_foliage {
    vast_host host;
    bool wide;
    unsigned group_bits; // A cube is 2^group_bits steps wide.
    double farthest_m;   // The longest draw distance.
    vasti_kind *kinds;
    size_t kind_count;
    VASTI_ARRAY(vasti_group) groups;
};

void vasti_foliage_remove(vast_foliage *foliage, const vast_patch *patch);

#endif
