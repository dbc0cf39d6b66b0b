// The vector twin of convert.c. Additions of doubles are what it waits for, so it takes the origin's middle limb off as
// an integer, and what that leaves in the exponent along with the origin's top limb. The sum is the same.
#include "base/simd.h"
#include "space/convert.h"

#ifdef VASTI_LANES
// Positions at a time, which are three vectors of coordinates; and how many ahead are fetched.
enum { STEP = VASTI_LANES / 2, AHEAD = 24 };

// Keeps a difference of middle limbs within one exponent. With that exponent it is 1.5 · 2^68 m.
#define MIDDLE_BIAS (VASTI_MIDDLE_LIMB | (uint64_t)1 << 51)

typedef struct limbs {
    vf64 low;
    vu32 middle; // With no exponent.
    vf64 top;
} limbs;

VASTI_VECTOR limbs cut(const char *coordinates) {
    vu32 low, middle, high;
    vu64_load_wide(coordinates, &low, &middle, &high);
    return (limbs){vf64_from_bits(vu64_with_top(low, vu64_all(VASTI_LOW_LIMB))), vu64_right(middle, 16),
                   vf64_from_bits(vu32_xor(vu64_right(high, 32), vu64_all(VASTI_TOP_LIMB)))};
}

VASTI_VECTOR limbs cut_origin(const char *coordinates) {
    limbs origin = cut(coordinates);
    origin.middle = vu64_add(vu32_xor(origin.middle, vu64_all(UINT64_MAX)), vu64_all(MIDDLE_BIAS + 1));
    origin.top = vf64_add(origin.top, vf64_from_bits(vu64_all(MIDDLE_BIAS)));
    return origin;
}

VASTI_VECTOR vf64 metres(const char *coordinates, limbs origin) {
    limbs own = cut(coordinates);
    vf64 upper = vf64_add(vf64_sub(own.top, origin.top), vf64_from_bits(vu64_add(own.middle, origin.middle)));
    return vf64_add(upper, vf64_sub(own.low, origin.low));
}

VASTI_KERNEL void VASTI_TWIN(vasti_convert)(const vast_pos *origin, double units_per_m, const vast_pos *pos,
                                            size_t count, vast_vec3 *out) {
    const size_t in_bytes = STEP * sizeof(vast_fixed), out_bytes = STEP * sizeof(float);
    const vast_pos repeated[4] = {*origin, *origin, *origin, *origin};
    const char *from = (const char *)repeated;
    const limbs first = cut_origin(from), second = cut_origin(from + in_bytes), third = cut_origin(from + 2 * in_bytes);
    const vf64 scale = vf64_all(units_per_m);
    for (; count >= STEP; count -= STEP, pos += STEP, out += STEP) {
        const char *in = (const char *)pos;
        char *to = (char *)out;
        vf64_store_wide(to, vf64_mul(metres(in, first), scale));
        vf64_store_wide(to + out_bytes, vf64_mul(metres(in + in_bytes, second), scale));
        vf64_store_wide(to + 2 * out_bytes, vf64_mul(metres(in + 2 * in_bytes, third), scale));
    }
    vasti_convert_scalar(origin, units_per_m, pos, count, out);
}
#endif
