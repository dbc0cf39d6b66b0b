// The vector twin of the kernel in instances.c.
#include "foliage/instances.h"
#include "foliage/plant_lanes.h"

#ifdef VASTI_LANES
enum { LANES = VASTI_LANES, QUAD_BYTES = 4 * sizeof(float) };

VASTI_VECTOR vf32 row_times(const float *row, vf32x3 v, vf32 last) {
    return vf32_add(vf32x3_dot(vf32x3_all(row[0], row[1], row[2]), v), last);
}

VASTI_VECTOR void find_numbers(const vasti_instance_batch *batch, size_t first, vf32 *numbers) {
    plant_lanes own = load_plants(batch->plants + first);
    vf32 own_w, q[4], scale = vf32_times(own.scale, batch->units_per_m), twice = vf32_add(scale, scale);
    vf32x3 own_xyz = plant_rotations(own.turn, &own_w);
    VASTI_UNROLL for (int row = 0; row < 4; row++) {
        q[row] = row_times(batch->turn[row], own_xyz, vf32_times(own_w, batch->turn[row][3]));
    }
    VASTI_UNROLL for (int row = 0; row < 3; row++) {
        numbers[9 + row] = row_times(batch->place[row], own.steps, vf32_load(batch->corners[row] + first));
    }
    vf32 x = vf32_mul(q[0], twice), y = vf32_mul(q[1], twice), z = vf32_mul(q[2], twice), xx = vf32_mul(q[0], x),
         yy = vf32_mul(q[1], y), zz = vf32_mul(q[2], z), xy = vf32_mul(q[0], y), xz = vf32_mul(q[0], z),
         yz = vf32_mul(q[1], z), wx = vf32_mul(q[3], x), wy = vf32_mul(q[3], y), wz = vf32_mul(q[3], z);
    numbers[0] = vf32_sub(scale, vf32_add(yy, zz));
    numbers[1] = vf32_add(xy, wz);
    numbers[2] = vf32_sub(xz, wy);
    numbers[3] = vf32_sub(xy, wz);
    numbers[4] = vf32_sub(scale, vf32_add(xx, zz));
    numbers[5] = vf32_add(yz, wx);
    numbers[6] = vf32_add(xz, wy);
    numbers[7] = vf32_sub(yz, wx);
    numbers[8] = vf32_sub(scale, vf32_add(xx, yy));
}

// Each instance is written whole before the next, as a GPU's write-combined memory wants.
VASTI_VECTOR void write_lanes(const vasti_instance_batch *batch, const vf32 *numbers, size_t quads, size_t count,
                              unsigned char *out) {
    float fours[4][LANES][4];
    const size_t stride = batch->stride;
    VASTI_UNROLL for (size_t quad = 0; quad < quads; quad++) {
        const uint8_t *order = batch->order + 4 * quad;
        vf32_store4(fours[quad], numbers[order[0]], numbers[order[1]], numbers[order[2]], numbers[order[3]]);
    }
    for (size_t lane = 0; lane < count; lane++, out += stride) {
        VASTI_UNROLL for (size_t quad = 0; quad < quads; quad++) {
            memcpy(out + quad * QUAD_BYTES, fours[quad][lane], QUAD_BYTES);
        }
    }
}

VASTI_KERNEL void VASTI_TWIN(vasti_write_instances)(const vasti_instance_batch *batch, unsigned char *out) {
    const size_t count = batch->count;
    vf32 numbers[VASTI_MATRIX_NUMBERS];
    numbers[VASTI_MATRIX_ZERO] = vf32_all(0);
    numbers[VASTI_MATRIX_ONE] = vf32_all(1);
    for (size_t done = 0; done < count; done += LANES) {
        size_t left = count - done < LANES ? count - done : LANES;
        find_numbers(batch, done, numbers);
        if (batch->floats == 16)
            write_lanes(batch, numbers, 4, left, out + done * batch->stride);
        else
            write_lanes(batch, numbers, 3, left, out + done * batch->stride);
    }
}
#endif
