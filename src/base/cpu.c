// Follows Intel's Software Developer's Manual, volume 1, "Detection of Intel AVX2".
#include "base/cpu.h"

#ifdef VASTI_X86
enum { EAX, EBX, ECX, EDX };

#ifdef _MSC_VER
#include <immintrin.h>

static void identify(int leaf, int registers[4]) {
    __cpuidex(registers, leaf, 0);
}

static unsigned saved_state(void) {
    return (unsigned)_xgetbv(0);
}
#else
#include <cpuid.h>

static void identify(int leaf, int registers[4]) {
    __cpuid_count(leaf, 0, registers[EAX], registers[EBX], registers[ECX], registers[EDX]);
}

static unsigned saved_state(void) {
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#endif

bool vasti_ask_cpu_for_avx2(void) {
    const int popcnt_osxsave_avx = 1 << 23 | 1 << 27 | 1 << 28, bmi_avx2_bmi2 = 1 << 3 | 1 << 5 | 1 << 8;
    const unsigned sse_and_avx_state = 6;
    int registers[4];
    identify(1, registers);
    if ((registers[ECX] & popcnt_osxsave_avx) != popcnt_osxsave_avx ||
        (saved_state() & sse_and_avx_state) != sse_and_avx_state)
        return false;
    // XSAVE is described by leaf 13, so a processor that has it has leaf 7.
    identify(7, registers);
    return (registers[EBX] & bmi_avx2_bmi2) == bmi_avx2_bmi2;
}
#endif
