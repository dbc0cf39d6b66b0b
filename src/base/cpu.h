// What the processor offers: bit scans, and the choice of vector kernels at run time.
#ifndef VASTI_CPU_H
#define VASTI_CPU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
#define VASTI_INLINE static __forceinline
#define VASTI_NOINLINE __declspec(noinline)
#elif defined(__GNUC__)
#define VASTI_INLINE __attribute__((always_inline)) static inline
#define VASTI_NOINLINE __attribute__((noinline))
#else
#define VASTI_INLINE static inline
#define VASTI_NOINLINE
#endif

// Which of a kernel's twins runs. A processor that runs one runs those before it.
typedef enum vasti_simd { VASTI_SCALAR, VASTI_SIMD_128, VASTI_SIMD_AVX2 } vasti_simd;

// VASTI_PICK gives the function `name` with _scalar, _simd or _avx2 after it. See simd.h.
#if (defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC)
#define VASTI_X86
#define VASTI_PICK(simd, name) ((simd) == VASTI_SIMD_AVX2 ? name##_avx2 : (simd) ? name##_simd : name##_scalar)
#elif (defined(__AARCH64EL__) && defined(__ARM_NEON)) || defined(_M_ARM64)
#define VASTI_NEON
#define VASTI_PICK(simd, name) ((simd) ? name##_simd : name##_scalar)
#elif defined(__wasm_simd128__)
#define VASTI_WASM_SIMD
#define VASTI_PICK(simd, name) ((simd) ? name##_simd : name##_scalar)
#else
#define VASTI_PICK(simd, name) ((void)(simd), name##_scalar)
#endif

#ifdef VASTI_X86
// Whether the processor has AVX2, BMI, BMI2 and POPCNT, and the system saves the wide registers. It takes microseconds
// in a virtual machine.
bool vasti_ask_cpu_for_avx2(void);

// vast keeps no global, so only the compiler's runtime can remember the answer. gcc always links one that does. clang
// may not, as under zig, and the build defines VASTI_CPU_SUPPORTS_LINKS where it does.
#if defined(VASTI_CPU_SUPPORTS_LINKS) || (defined(__GNUC__) && !defined(__clang__))
#define VASTI_CPU_IS_REMEMBERED
#endif
#endif

// Asks for memory that will soon be read.
VASTI_INLINE void vasti_prefetch(const void *memory) {
#if defined(__GNUC__) && !defined(__wasm__)
    __builtin_prefetch(memory);
#elif defined(VASTI_X86)
    _mm_prefetch((const char *)memory, _MM_HINT_T0);
#else
    (void)memory;
#endif
}

// The fastest for a call on `count` items that has no object to keep the answer in.
static inline vasti_simd vasti_simd_for(size_t count) {
    (void)count;
#ifdef VASTI_CPU_IS_REMEMBERED
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")
               ? VASTI_SIMD_AVX2
               : VASTI_SIMD_128;
#elif defined(VASTI_X86)
    return count >= 4096 && vasti_ask_cpu_for_avx2() ? VASTI_SIMD_AVX2 : VASTI_SIMD_128;
#elif defined(VASTI_NEON) || defined(VASTI_WASM_SIMD)
    return VASTI_SIMD_128;
#else
    return VASTI_SCALAR;
#endif
}

static inline vasti_simd vasti_simd_best(void) {
    return vasti_simd_for(SIZE_MAX);
}

// Both scans need a bit to be set.
static inline unsigned vasti_lowest_bit(uint64_t bits) {
#if defined(_MSC_VER) && defined(_WIN64)
    unsigned long index;
    _BitScanForward64(&index, bits);
    return index;
#elif defined(__GNUC__)
    return (unsigned)__builtin_ctzll(bits);
#else
    unsigned index = 0;
    while (!(bits >> index & 1))
        index++;
    return index;
#endif
}

static inline unsigned vasti_highest_bit(uint64_t bits) {
#if defined(_MSC_VER) && defined(_WIN64)
    unsigned long index;
    _BitScanReverse64(&index, bits);
    return index;
#elif defined(__GNUC__)
    return 63u - (unsigned)__builtin_clzll(bits);
#else
    unsigned index = 63;
    while (!(bits >> index & 1))
        index--;
    return index;
#endif
}

static inline unsigned vasti_count_bits(uint64_t bits) {
#if defined(__GNUC__) && (defined(__POPCNT__) || defined(__aarch64__) || defined(__wasm__))
    return (unsigned)__builtin_popcountll(bits);
#else
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (unsigned)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
#endif
}

#endif
