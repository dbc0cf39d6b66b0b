// What the processor offers: bit scans, and the choice of wide kernels at run time.
#ifndef VASTI_CPU_H
#define VASTI_CPU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__) && defined(__GNUC__)
#define VASTI_AVX2 __attribute__((target("avx2,popcnt")))

// Whether the processor has AVX2, BMI and POPCNT, and the system saves the wide registers. It takes microseconds in a
// virtual machine.
bool vasti_ask_cpu_for_avx2(void);

// vast keeps no global, so only the compiler's runtime can remember the answer. gcc always links one that does. clang
// may not, as under zig, and the build defines VASTI_CPU_SUPPORTS_LINKS where it does.
#if defined(VASTI_CPU_SUPPORTS_LINKS) || !defined(__clang__)
#define VASTI_ITEMS_WORTH_ASKING 4
static inline bool vasti_has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
}
#else
#define VASTI_ITEMS_WORTH_ASKING 2048
#define vasti_has_avx2 vasti_ask_cpu_for_avx2
#endif

// For a call on `count` items that has no object to keep the answer in.
static inline bool vasti_avx2_pays(size_t count) {
    return count >= VASTI_ITEMS_WORTH_ASKING && vasti_has_avx2();
}
#else
static inline bool vasti_has_avx2(void) {
    return false;
}
static inline bool vasti_avx2_pays(size_t count) {
    (void)count;
    return false;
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
