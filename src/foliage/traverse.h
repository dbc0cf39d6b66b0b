// The state of a cull, between its setting up in cull.c and its traversal.
//
// The traversal is written once, in three stages: traverse_find.h, traverse_select.h and traverse_list.h. The camera is
// brought to each patch, never the plants to the camera, so a cull costs the same after a shift.
//
// A file that includes them defines the kernels, and TRAVERSE and TRAVERSE_ENTRY, which start functions' definitions.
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

// The normals of a pass's planes, an axis at a time, so that a vector takes several planes.
typedef struct vasti_normals {
    float axes[3][VAST_MAX_PLANES];
    uint8_t sides[3][VAST_MAX_PLANES]; // In a vasti_boxes, the byte where the side farthest along each starts.
} vasti_normals;

// A pass, in the frame's metres and axes, from the origin. Up to a whole eight, the planes past the count cut nothing.
typedef struct vasti_frustum {
    size_t plane_count;
    vasti_normals normals;
    float d[VAST_MAX_PLANES];
} vasti_frustum;

// A pass, from the corner of some boxes.
typedef struct vasti_cut {
    const vasti_normals *normals;
    uint32_t planes; // A bit for each that cuts through them.
    float d[VAST_MAX_PLANES];
} vasti_cut;

static inline void vasti_normals_set(vasti_normals *normals, size_t plane, vast_dvec3 normal) {
    normals->axes[0][plane] = (float)normal.x;
    normals->axes[1][plane] = (float)normal.y;
    normals->axes[2][plane] = (float)normal.z;
    normals->sides[0][plane] = normal.x >= 0 ? offsetof(vasti_boxes, sides[1][0]) : offsetof(vasti_boxes, sides[0][0]);
    normals->sides[1][plane] = normal.y >= 0 ? offsetof(vasti_boxes, sides[1][1]) : offsetof(vasti_boxes, sides[0][1]);
    normals->sides[2][plane] = normal.z >= 0 ? offsetof(vasti_boxes, sides[1][2]) : offsetof(vasti_boxes, sides[0][2]);
}

static inline vast_plane vasti_cut_plane(const vasti_cut *cut, size_t plane) {
    const float(*axes)[VAST_MAX_PLANES] = cut->normals->axes;
    return (vast_plane){axes[0][plane], axes[1][plane], axes[2][plane], cut->d[plane]};
}

typedef struct vasti_near_patch {
    const vast_patch *patch;
    vast_dvec3 offset;           // Of its corner, from the origin.
    float nearest_m, farthest_m; // Each of its subcells is between these from the eye, with the slack to spare.
    float slack;
    uint32_t passes;  // A bit for each that may see it,
    size_t first_cut; // and where their cuts start in the eye's, in the frame's axes.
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
    VASTI_ARRAY(vasti_cut) cuts;
    VASTI_ARRAY(uint64_t) order; // The bits of each one's distance, above its index. Sorted.
    VASTI_ARRAY(vasti_lane) lanes;
    // The point that LOD distances are measured from, which trails the camera, and where this cull leaves it.
    bool has_lod_anchor, wants_lod_anchor;
    vast_frame lod_anchor_frame;
    vast_pos lod_anchor, next_lod_anchor;
    vasti_camera passes[VASTI_PASSES];
    vasti_frustum frustums[VASTI_PASSES];
};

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
    vast_vec3 eye;
    vast_sphere lean;
    float slack, reach_m; // The reach is infinite if no plant of the patch is that far.
} vasti_plant_test;

// Fills the eye's `patches`, `cuts` and `order`.
typedef vast_result vasti_find_kernel(vast_eye *eye, vast_error *error);
vasti_find_kernel vasti_find_patches_scalar, vasti_find_patches_simd, vasti_find_patches_avx2;

// Adds the patches from `first` up to `end` of that order to a lane.
typedef vast_result vasti_traverse_kernel(const vast_eye *eye, vasti_lane *lane, size_t first, size_t end);
vasti_traverse_kernel vasti_traverse_scalar, vasti_traverse_simd, vasti_traverse_avx2;

#endif
