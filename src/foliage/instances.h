// Plants as matrices: what the scalar kernel and its vector twins share.
#ifndef VASTI_INSTANCES_H
#define VASTI_INSTANCES_H

#include "base/cpu.h"
#include "foliage/plant.h"

// A matrix's numbers: three for each column, and then the two that its last row is made of.
enum { VASTI_MATRIX_ZERO = 12, VASTI_MATRIX_ONE, VASTI_MATRIX_NUMBERS };

// Plants are gathered from range after range, so that the short ranges of many species still fill a vector.
enum { VASTI_INSTANCE_BATCH = 64, VASTI_WIDEST_VECTOR = 8 };

typedef struct vasti_instance_batch {
    // Which number goes in each of an instance's floats, of which there are 12 or 16.
    uint8_t order[16];
    size_t floats, stride;
    float units_per_m;
    // By rows. Both take in the patches' axes, the origin's turn and the change of axes.
    float turn[4][4];  // From a plant's quaternion to the instance's.
    float place[3][3]; // From its steps to view space.
    size_t count;      // A kernel reads on to a whole vector, and writes no more than these.
    vast_plant plants[VASTI_INSTANCE_BATCH + VASTI_WIDEST_VECTOR];
    float corners[3][VASTI_INSTANCE_BATCH + VASTI_WIDEST_VECTOR]; // Of each one's patch, in view space.
} vasti_instance_batch;

typedef void vasti_instancer(const vasti_instance_batch *batch, unsigned char *out);
vasti_instancer vasti_write_instances_scalar, vasti_write_instances_simd, vasti_write_instances_avx2;

#endif
