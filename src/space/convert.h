// Exact positions to floats, in bulk.
//
// A coordinate is cut into limbs of 48, 48 and 32 bits. Each is placed in the mantissa of a double whose exponent
// gives its weight in metres, so a limb less the origin's limb is exact, and no borrow is needed. Added from the top
// down, the differences are exact wherever they cancel, and otherwise round at 2^-53: far below a float's ulp.
#ifndef VASTI_CONVERT_H
#define VASTI_CONVERT_H

#include <vast/space.h>

#define VASTI_LOW_LIMB ((uint64_t)(1023 + 52 - 32) << 52)
#define VASTI_MIDDLE_LIMB ((uint64_t)(1023 + 52 + 16) << 52)
#define VASTI_TOP_LIMB ((uint64_t)(1023 + 52 + 64) << 52 | 0x80000000u) // Flipping the sign bit makes it unsigned.

// The twins of vast_pos_to_local.
typedef void vasti_convert_kernel(const vast_pos *origin, double units_per_m, const vast_pos *pos, size_t count,
                                  vast_vec3 *out);
vasti_convert_kernel vasti_convert_scalar, vasti_convert_simd, vasti_convert_avx2;

#endif
