// Plants as matrices: what the scalar kernel and its vector twins share.
#ifndef VASTI_INSTANCES_H
#define VASTI_INSTANCES_H

#include "base/cpu.h"
#include "foliage/plant.h"

// A matrix's numbers: three for each column, and then the two that its last row is made of.
enum { VASTI_MATRIX_ZERO = 12, VASTI_MATRIX_ONE, VASTI_MATRIX_NUMBERS };

typedef struct vasti_instancing {
    // Which number goes in each of an instance's floats, of which there are 12 or 16.
    uint8_t order[16];
    size_t floats, stride;
    float units_per_m;
    // Of the patch in hand, by rows. Both take in the origin's turn and the change of axes.
    float turn[4][4];  // From a plant's quaternion to the instance's.
    float place[3][4]; // From its steps to view space.
} vasti_instancing;

// `indices` picks the plants. With NULL they are the first `count`.
typedef void vasti_instancer(const vasti_instancing *how, const vast_plant *plants, const uint32_t *indices,
                             size_t count, unsigned char *out);
vasti_instancer vasti_write_instances_scalar, vasti_write_instances_simd, vasti_write_instances_avx2;

#endif
