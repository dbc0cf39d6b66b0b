// The state of a cull, between its setting up in cull.c and its traversal.
//
// The traversal is written once, in traverse_find.h and traverse_list.h, and compiled with each set of kernels inlined.
// The scalar kernels define the results, and the vector ones match them bit for bit.
#ifndef VASTI_TRAVERSE_H
#define VASTI_TRAVERSE_H

#include "base/cpu.h"
#include "foliage/foliage.h"
#include "space/camera.h"

// A pass is the camera, which comes first, or a cascade. Each has a list, and the occluded plants have the last.
enum { VASTI_PASSES = 1 + VAST_MAX_CASCADES, VASTI_OCCLUDED = VASTI_PASSES, VASTI_LISTS };
// How many indices a kernel may scribble past the end of a list.
enum { VASTI_SCRIBBLE = 32 };

#define VASTI_LONG_LIST_TEXT "a list of single plants holds fewer than 2^32"

typedef struct vasti_near_patch {
    const vast_patch *patch;
    vast_dvec3 offset;             // Of its corner, from the origin.
    uint16_t passes;               // A bit for each that may see it,
    uint16_t planes[VASTI_PASSES]; // and for each of that one's planes that may cut it.
} vasti_near_patch;

typedef struct vasti_list {
    VASTI_ARRAY(vast_range) ranges;
    VASTI_ARRAY(uint32_t) indices;
    size_t plant_count;
} vasti_list;

// What one job makes, from one stretch of the near patches. The first lane gets all the others' in the end.
typedef struct vasti_lane {
    vasti_list lists[VASTI_LISTS];
    vast_result result;
    vast_error error;
} vasti_lane;

struct vast_eye {
    vast_host host;
    // The cull in hand. Distances are measured from the first pass's position.
    const vast_foliage *foliage;
    const vast_occlusion *occlusion;
    uint32_t flags;
    bool busy; // Only while a set of culls is checked, to find an eye that is named twice.
    size_t pass_count, lane_count;
    VASTI_ARRAY(vasti_near_patch) patches;
    VASTI_ARRAY(uint64_t) order; // The bits of each one's squared distance, above its index. Sorted.
    VASTI_ARRAY(vasti_lane) lanes;
    // The point that LOD distances are measured from, which trails the camera, and where this cull leaves it.
    bool has_lod_anchor, wants_lod_anchor;
    vast_frame lod_anchor_frame;
    vast_pos lod_anchor, next_lod_anchor;
    vasti_camera passes[VASTI_PASSES];
};

// One pass in the metres and axes of some boxes, with only the planes that cut through them.
typedef struct vasti_cut {
    size_t plane_count;
    vast_plane planes[VAST_MAX_PLANES];
} vasti_cut;

// One species of one patch, for a test of single plants.
typedef struct vasti_plant_test {
    const vast_plant *plants;
    float step_m;
    vast_sphere model;
    // What decides: the pass in view space.
    const vasti_camera *pass;
    vast_vec3 view_eye;
    float reach, units_per_m, matrix[16];
    // For the vector kernel's first look, in the patch's metres, which needs no rotation and settles nearly every
    // plant.
    const vasti_cut *cut;
    vast_vec3 eye;
    vast_sphere lean;
    float slack, reach_m; // The reach is infinite if no plant of the patch is that far.
} vasti_plant_test;

// Fills the eye's `patches` and `order`.
typedef vast_result vasti_find_kernel(vast_eye *eye, vast_error *error);
vasti_find_kernel vasti_find_patches_scalar, vasti_find_patches_simd, vasti_find_patches_avx2;

// Adds the patches from `first` up to `end` of that order to a lane.
typedef vast_result vasti_traverse_kernel(const vast_eye *eye, vasti_lane *lane, size_t first, size_t end);
vasti_traverse_kernel vasti_traverse_scalar, vasti_traverse_simd, vasti_traverse_avx2;

#endif
