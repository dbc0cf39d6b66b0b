// The vector twin of convert.c, with two operations fewer and the same roundings.
//
// The origin's middle limb is taken off as an integer, in the addition that sets the exponent, and what that exponent
// adds is taken off with the origin's top limb. A scale that is a power of two, as 1 is, goes into the exponents.
#include "base/simd.h"
#include "space/convert.h"

#include <string.h>

#ifdef VASTI_LANES
// Positions at a time, which are three vectors of coordinates.
enum { STEP = VASTI_LANES / 2, IN_BYTES = STEP * sizeof(vast_fixed), OUT_BYTES = STEP * sizeof(float) };
// The loop is too long for the processor to look ahead by the time that its third cache takes.
enum { CACHE_LINE = 64, FETCH_AHEAD = 1024 };
// Memory gives one core more from several places at once than from one, so a long array is read in parts, in turns.
enum { LONG_COUNT = 2048, PARTS = 4 };

// Keeps a difference of middle limbs within one exponent.
#define MIDDLE_BIAS (VASTI_MIDDLE_LIMB | (uint64_t)1 << 51)

typedef struct limbs {
    vf64 low;
    vu32 middle; // With no exponent.
    vf64 top;
} limbs;

// `weight` is added to the bits of each exponent.
VASTI_VECTOR limbs cut(const char *coordinates, uint64_t weight) {
    vu32 low, middle, high;
    vu64_load_wide(coordinates, &low, &middle, &high);
    return (limbs){vf64_from_bits(vu64_with_top(low, vu64_all(VASTI_LOW_LIMB + weight))), vu64_right(middle, 16),
                   vf64_from_bits(vu32_xor(vu64_right(high, 32), vu64_all(VASTI_TOP_LIMB + weight)))};
}

VASTI_VECTOR limbs cut_origin(const char *coordinates, uint64_t weight) {
    limbs origin = cut(coordinates, weight);
    // The bias less the limb, in two's complement.
    origin.middle = vu64_add(vu32_xor(origin.middle, vu64_all(UINT64_MAX)), vu64_all(MIDDLE_BIAS + weight + 1));
    origin.top = vf64_add(origin.top, vf64_from_bits(vu64_all(MIDDLE_BIAS + weight)));
    return origin;
}

VASTI_VECTOR vf64 difference(limbs own, limbs origin) {
    vf64 upper = vf64_add(vf64_sub(own.top, origin.top), vf64_from_bits(vu64_add(own.middle, origin.middle)));
    return vf64_add(upper, vf64_sub(own.low, origin.low));
}

// `count` is a whole number of parts, and `part` of steps.
VASTI_VECTOR void convert(const vast_pos *origin, uint64_t weight, bool scaled, double scale, const vast_pos *pos,
                          size_t part, size_t count, vast_vec3 *out) {
    const vast_pos repeated[4] = {*origin, *origin, *origin, *origin};
    limbs from[3];
    VASTI_UNROLL for (size_t i = 0; i < 3; i++) from[i] = cut_origin((const char *)repeated + i * IN_BYTES, weight);
    for (size_t start = 0; start < part; start += STEP)
        for (size_t at = start; at < count; at += part)
            VASTI_UNROLL for (size_t i = 0; i < 3; i++) {
                const char *in = (const char *)(pos + at) + i * IN_BYTES;
                if (i * IN_BYTES % CACHE_LINE == 0)
                    vasti_prefetch(in + FETCH_AHEAD);
                vf64 sum = difference(cut(in, weight), from[i]);
                vf64_store_wide((char *)(out + at) + i * OUT_BYTES, scaled ? vf64_mul(sum, vf64_all(scale)) : sum);
            }
}

VASTI_KERNEL void VASTI_TWIN(vasti_convert)(const vast_pos *origin, double units_per_m, const vast_pos *pos,
                                            size_t count, vast_vec3 *out) {
    const size_t parts = count < LONG_COUNT ? 1 : PARTS, part = count / parts / STEP * STEP, whole = parts * part;
    uint64_t bits;
    memcpy(&bits, &units_per_m, sizeof bits);
    if (bits << 12 == 0 && units_per_m > 0x1p-800 && units_per_m < 0x1p800)
        convert(origin, bits - ((uint64_t)1023 << 52), false, 1, pos, part, whole, out);
    else
        convert(origin, 0, true, units_per_m, pos, part, whole, out);
    vasti_convert_scalar(origin, units_per_m, pos + whole, count - whole, out + whole);
}
#endif
