// Follows Intel's Software Developer's Manual, volume 1, "Detection of Intel AVX2".
#include "base/cpu.h"

#ifdef VASTI_AVX2
#include <cpuid.h>

bool vasti_ask_cpu_for_avx2(void) {
    const unsigned basic = bit_POPCNT | bit_OSXSAVE | bit_AVX, extended = bit_BMI | bit_AVX2, sse_and_avx_state = 6;
    unsigned a, b, c, d;
    __cpuid(1, a, b, c, d);
    if ((c & basic) != basic)
        return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & sse_and_avx_state) != sse_and_avx_state)
        return false;
    // XSAVE is described by leaf 13, so a processor that has it has leaf 7.
    __cpuid_count(7, 0, a, b, c, d);
    return (b & extended) == extended;
}
#endif
