// The scalar twin, which defines the result.
#include "space/convert.h"
#include "base/cpu.h"

#include <string.h>

typedef struct limbs {
    double low, middle, top;
} limbs;

static double from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static limbs cut(vast_fixed value) {
    uint64_t hi = (uint64_t)value.hi;
    return (limbs){from_bits((value.lo << 16 >> 16) | VASTI_LOW_LIMB),
                   from_bits(value.lo >> 48 | (hi & UINT32_MAX) << 16 | VASTI_MIDDLE_LIMB),
                   from_bits(hi >> 32 ^ VASTI_TOP_LIMB)};
}

static float narrow(vast_fixed value, limbs origin, double units_per_m) {
    limbs own = cut(value);
    return (float)((((own.top - origin.top) + (own.middle - origin.middle)) + (own.low - origin.low)) * units_per_m);
}

void vasti_convert_scalar(const vast_pos *origin, double units_per_m, const vast_pos *pos, size_t count,
                          vast_vec3 *out) {
    limbs x = cut(origin->x), y = cut(origin->y), z = cut(origin->z);
    for (size_t i = 0; i < count; i++)
        out[i] = (vast_vec3){narrow(pos[i].x, x, units_per_m), narrow(pos[i].y, y, units_per_m),
                             narrow(pos[i].z, z, units_per_m)};
}

void vast_pos_to_local(const vast_pos *origin, double units_per_m, const vast_pos *pos, size_t count, vast_vec3 *out) {
    // Fewer would not pay for spreading the origin over vectors.
    vasti_simd simd = count < 4 ? VASTI_SCALAR : vasti_simd_for(count);
    VASTI_PICK(simd, vasti_convert)(origin, units_per_m, pos, count, out);
}
