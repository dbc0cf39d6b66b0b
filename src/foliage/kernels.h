// The inner loops of the cull. The scalar kernels define the results, and the wide ones match them bit for bit.
#ifndef VASTI_KERNELS_H
#define VASTI_KERNELS_H

#include "base/cpu.h"
#include "foliage/foliage.h"

// The camera, in the metres and axes of some boxes, with only the planes that cut through them.
typedef struct vasti_box_test {
    vast_plane planes[VAST_MAX_PLANES];
    size_t plane_count;
    vast_vec3 eye;
    float slack;
} vasti_box_test;

// The camera in view space, and one species of one patch.
typedef struct vasti_plant_test {
    const vast_plane *planes;
    size_t plane_count;
    vast_vec3 eye;
    float reach, units_per_m, step_m, matrix[16];
    vast_sphere model;
    const vast_plant *plants;
    // For the wide kernel's first look, which needs no rotation and settles nearly every plant.
    const vasti_box_test *near;
    vast_sphere lean;
    float reach_m; // Infinite if no plant of the patch is that far.
} vasti_plant_test;

static inline uint64_t vasti_low_bits(size_t count) {
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

// These take up to a batch of boxes, and give a bit for each. Bits past `count` mean nothing.
// The boxes that are not wholly outside a plane, and those that are wholly inside it.
uint64_t vasti_touching_scalar(const vasti_boxes *boxes, size_t count, const vast_plane *plane, float slack);
uint64_t vasti_inside_scalar(const vasti_boxes *boxes, size_t count, const vast_plane *plane, float slack);
// Writes the square of the distance to each box, and may scribble up to the next multiple of 8.
void vasti_measure_scalar(const vasti_boxes *boxes, size_t count, const vast_vec3 *eye, float *squares);
uint64_t vasti_within_scalar(const float *squares, size_t count, float square);

// These two append indices from `first` up to `end`, return the new end of the list, and may scribble on 8 more.
uint32_t *vasti_list_all_scalar(uint32_t first, uint32_t end, uint32_t *list);
uint32_t *vasti_list_seen_scalar(const vasti_plant_test *test, uint32_t first, uint32_t end, uint32_t *list);

#ifdef VASTI_AVX2
uint64_t vasti_touching_avx2(const vasti_boxes *boxes, size_t count, const vast_plane *plane, float slack);
uint64_t vasti_inside_avx2(const vasti_boxes *boxes, size_t count, const vast_plane *plane, float slack);
void vasti_measure_avx2(const vasti_boxes *boxes, size_t count, const vast_vec3 *eye, float *squares);
uint64_t vasti_within_avx2(const float *squares, size_t count, float square);
uint32_t *vasti_list_all_avx2(uint32_t first, uint32_t end, uint32_t *list);
uint32_t *vasti_list_seen_avx2(const vasti_plant_test *test, uint32_t first, uint32_t end, uint32_t *list);
#define VASTI_KERNEL(wide, name) ((wide) ? vasti_##name##_avx2 : vasti_##name##_scalar)
#else
#define VASTI_KERNEL(wide, name) ((void)(wide), vasti_##name##_scalar)
#endif

#endif
