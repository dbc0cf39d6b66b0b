// What the processor offers: bit scans, and the choice of wide kernels at run time.
#ifndef VASTI_CPU_H
#define VASTI_CPU_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__) && defined(__GNUC__)
#define VASTI_AVX2 __attribute__((target("avx2,popcnt")))
// The compiler's runtime asks the processor once at start-up, so this is one load and vast keeps no global.
static inline bool vasti_has_avx2(void) {
    return __builtin_cpu_supports("avx2");
}
#endif

// Both scans need a bit to be set.
static inline unsigned vasti_lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return (unsigned)__builtin_ctzll(bits);
#else
    unsigned index = 0;
    while (!(bits >> index & 1))
        index++;
    return index;
#endif
}

static inline unsigned vasti_highest_bit(uint64_t bits) {
#ifdef __GNUC__
    return 63u - (unsigned)__builtin_clzll(bits);
#else
    unsigned index = 63;
    while (!(bits >> index & 1))
        index--;
    return index;
#endif
}

#endif
