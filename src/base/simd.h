// Vectors for kernels that are written once: SSE2, NEON or WebAssembly SIMD with 4 lanes, and AVX2 with 8.
//
// A kernel has a scalar twin, NAME_scalar, which defines its result. NAME_simd.c holds the vector form, within
// `#ifdef VASTI_LANES`, as `VASTI_KERNEL void VASTI_TWIN(NAME)(...)`, and its helpers are VASTI_VECTOR. NAME_avx2.c
// defines VASTI_WANT_AVX2 and includes that file. VASTI_PICK, in cpu.h, chooses among the three.
//
// vf32 is VASTI_LANES floats, vu32 as many integers, and vf64 half as many doubles. They are structs, so that the
// operators that MSVC lacks compile nowhere. Each lane gets the bits that C gives a scalar, but for a NaN's payload.
// Memory may have any alignment.
//
//   vf32, vu32 and vf64   _load, _add, _sub, _all (one value in every lane)
//   vf32                  _store, _load_all, _mul, _div, _sqrt, _abs
//                         _min, _max                a < b ? a : b, and a > b ? a : b
//                         _less, _at_most           a mask: a vu32 whose lanes are all ones or all zeros
//                         _select(mask, yes, no)
//                         _from_signed, _truncate   to and from int32_t, whose range the floats must be in
//                         _from_bits, _to_bits
//                         _load3, _load4, _store4   a struct of 3 or 4 floats for each lane, and a vector for each
//                         field
//   vu32                  _store, _and, _or, _xor, _and_not (a & ~b), _left and _right (by a constant)
//                         _less_signed              a mask
//                         _bits                     a bit for each lane of a mask
//                         _bits4                    the same for four masks in a row
//                         _set_lanes                the places of the set bits among VASTI_LANES, and then any
//   vf64                  _mul, _from_bits, _load_floats, _store_floats
//   a vu32 as 64 bits     vu64_all, vu64_add, vu64_right, vu64_with_top (a's low 48 bits; b's must be zero)
//                         vu64_load_wide            bits 0, 32 and 64 onwards of 128-bit numbers, in an order of its
//                         own vf64_store_wide           as floats, from that order
//   a uint64_t            vasti_popcount and vasti_trailing_zeros (64 for none), as fast as the processor allows
#ifndef VASTI_SIMD_H
#define VASTI_SIMD_H

#include "base/cpu.h"

#if defined(VASTI_WANT_AVX2) && defined(VASTI_X86)
#define VASTI_LANES 8
#define VASTI_TWIN(name) name##_avx2
#elif !defined(VASTI_WANT_AVX2) && (defined(VASTI_X86) || defined(VASTI_NEON) || defined(VASTI_WASM_SIMD))
#define VASTI_LANES 4
#define VASTI_TWIN(name) name##_simd
#endif

#ifdef VASTI_LANES
// MSVC takes any intrinsic in any function.
#if VASTI_LANES == 8 && (defined(__GNUC__) || defined(__clang__))
#define VASTI_KERNEL __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#define VASTI_KERNEL
#endif
#define VASTI_VECTOR VASTI_KERNEL VASTI_INLINE

#if defined(__GNUC__) || defined(__clang__)
#define VASTI_UNROLL _Pragma("GCC unroll 8")
#else
#define VASTI_UNROLL
#endif

// These define a function by the value that it returns, from `a`, or from `a` and `b`.
#define VASTI_UNARY(result, name, type, value)                                                                         \
    VASTI_VECTOR result name(type a) {                                                                                 \
        return (result){value};                                                                                        \
    }
#define VASTI_BINARY(result, name, type, value)                                                                        \
    VASTI_VECTOR result name(type a, type b) {                                                                         \
        return (result){value};                                                                                        \
    }

#if defined(VASTI_X86)
#include "base/simd_x86.h"
#elif defined(VASTI_NEON)
#include "base/simd_neon.h"
#else
#include "base/simd_wasm.h"
#endif

#if VASTI_LANES == 4
VASTI_UNARY(vf32, vf32_load_all, const float *, vf32_all(*a).v)

VASTI_VECTOR vu32 vu32_set_lanes(unsigned bits) {
    static const uint32_t places[16][4] = {{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                           {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    return vu32_load(places[bits]);
}
#endif

VASTI_VECTOR size_t vasti_trailing_zeros(uint64_t bits) {
#if VASTI_LANES == 8
    return _tzcnt_u64(bits);
#else
    return bits ? vasti_lowest_bit(bits) : 64;
#endif
}

// For the bits of one mask.
VASTI_VECTOR unsigned vasti_count_lanes(unsigned bits) {
#if VASTI_LANES == 8 || defined(VASTI_WASM_SIMD)
    return vasti_popcount(bits);
#else
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return counts[bits];
#endif
}

VASTI_VECTOR vf32 vf32_times(vf32 a, float b) {
    return vf32_mul(a, vf32_all(b));
}

VASTI_VECTOR vf32 vf32_plus(vf32 a, float b) {
    return vf32_add(a, vf32_all(b));
}

VASTI_VECTOR vf32 vf32_minus(vf32 a, float b) {
    return vf32_sub(a, vf32_all(b));
}

// A point in each lane.
typedef struct vf32x3 {
    vf32 x, y, z;
} vf32x3;

VASTI_VECTOR vf32x3 vf32x3_all(float x, float y, float z) {
    return (vf32x3){vf32_all(x), vf32_all(y), vf32_all(z)};
}

VASTI_VECTOR vf32x3 vf32x3_add(vf32x3 a, vf32x3 b) {
    return (vf32x3){vf32_add(a.x, b.x), vf32_add(a.y, b.y), vf32_add(a.z, b.z)};
}

VASTI_VECTOR vf32x3 vf32x3_sub(vf32x3 a, vf32x3 b) {
    return (vf32x3){vf32_sub(a.x, b.x), vf32_sub(a.y, b.y), vf32_sub(a.z, b.z)};
}

VASTI_VECTOR vf32x3 vf32x3_scale(vf32x3 a, vf32 by) {
    return (vf32x3){vf32_mul(a.x, by), vf32_mul(a.y, by), vf32_mul(a.z, by)};
}

// Summed from the left, as C sums it.
VASTI_VECTOR vf32 vf32x3_dot(vf32x3 a, vf32x3 b) {
    return vf32_add(vf32_add(vf32_mul(a.x, b.x), vf32_mul(a.y, b.y)), vf32_mul(a.z, b.z));
}

VASTI_VECTOR vf32x3 vf32x3_cross(vf32x3 a, vf32x3 b) {
    return (vf32x3){vf32_sub(vf32_mul(a.y, b.z), vf32_mul(a.z, b.y)), vf32_sub(vf32_mul(a.z, b.x), vf32_mul(a.x, b.z)),
                    vf32_sub(vf32_mul(a.x, b.y), vf32_mul(a.y, b.x))};
}
#endif

#endif
