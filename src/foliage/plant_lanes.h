// The vector twins of the decoding in plant.h: a plant in each lane.
#ifndef VASTI_PLANT_LANES_H
#define VASTI_PLANT_LANES_H

#include "base/simd.h"
#include "foliage/plant.h"

#ifdef VASTI_LANES
typedef struct plant_lanes {
    vf32x3 steps;
    vu32 turn;
    vf32 scale;
} plant_lanes;

VASTI_VECTOR vu32 masked(vu32 words, uint32_t mask) {
    return vu32_and(words, vu32_all(mask));
}

VASTI_VECTOR plant_lanes load_plants(const vast_plant *plants) {
    vf32 words[4];
    vf32_load4(plants, &words[0], &words[1], &words[2], &words[3]);
    vu32 a = vf32_to_bits(words[0]), b = vf32_to_bits(words[1]), last = vf32_to_bits(words[3]);
    return (plant_lanes){{vf32_from_signed(vu32_or(masked(a, 0xffff), masked(vu32_right(b, 6), 0x1f0000))),
                          vf32_from_signed(vu32_or(vu32_right(a, 16), masked(b, 0x3f0000))),
                          vf32_from_signed(vu32_or(masked(b, 0xffff), masked(vu32_right(b, 11), 0x1f0000)))},
                         vf32_to_bits(words[2]),
                         vf32_from_bits(vu32_add(vu32_left(masked(last, 0xffff), 11), vu32_all(VASTI_SCALE_BIAS)))};
}

VASTI_VECTOR vf32 signed_share(vu32 bits, float middle) {
    return vf32_times(vf32_minus(vf32_from_signed(bits), middle), 1.f / (middle - 1));
}

// Returns the quaternions' x, y and z.
VASTI_VECTOR vf32x3 plant_rotations(vu32 turn, vf32 *w) {
    vf32x3 q = {signed_share(masked(turn, 2047), 1024), signed_share(masked(vu32_right(turn, 11), 2047), 1024),
                signed_share(vu32_right(turn, 22), 512)};
    vf32 lift = vf32_div(vf32_all(2), vf32_plus(vf32x3_dot(q, q), 1));
    *w = vf32_minus(lift, 1);
    return vf32x3_scale(q, lift);
}
#endif

#endif
