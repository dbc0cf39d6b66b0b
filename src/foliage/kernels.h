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

typedef struct vasti_batch {
    uint64_t touched, inside;   // By the planes. Bits past the batch's count are clear.
    float squares[VASTI_BATCH]; // Of the distance to each box.
    size_t count;
} vasti_batch;

// The camera in view space, and one species of one patch.
typedef struct vasti_plant_test {
    const vast_plane *planes;
    size_t plane_count;
    vast_vec3 eye;
    float reach, units_per_m, step_m, matrix[16];
    vast_sphere model;
    const vast_plant *plants;
} vasti_plant_test;

static inline uint64_t vasti_low_bits(size_t count) {
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

// Fills a batch whose count is set.
void vasti_classify_scalar(const vasti_box_test *test, const vasti_boxes *boxes, vasti_batch *batch);
// The boxes whose squared distance is at most `square`. Bits past the count mean nothing.
uint64_t vasti_within_scalar(const vasti_batch *batch, float square);
// These two append indices from `first` up to `end`, return the new end of the list, and may scribble on 8 more.
uint32_t *vasti_list_all_scalar(uint32_t first, uint32_t end, uint32_t *list);
uint32_t *vasti_list_seen_scalar(const vasti_plant_test *test, uint32_t first, uint32_t end, uint32_t *list);

#ifdef VASTI_AVX2
void vasti_classify_avx2(const vasti_box_test *test, const vasti_boxes *boxes, vasti_batch *batch);
uint64_t vasti_within_avx2(const vasti_batch *batch, float square);
uint32_t *vasti_list_all_avx2(uint32_t first, uint32_t end, uint32_t *list);
uint32_t *vasti_list_seen_avx2(const vasti_plant_test *test, uint32_t first, uint32_t end, uint32_t *list);
#define VASTI_KERNEL(wide, name) ((wide) ? vasti_##name##_avx2 : vasti_##name##_scalar)
#else
#define VASTI_KERNEL(wide, name) ((void)(wide), vasti_##name##_scalar)
#endif

#endif
