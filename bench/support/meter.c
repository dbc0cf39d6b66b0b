// The build points the program's calls at a stub for each function. A stub cannot know the arguments, so it leaves
// them where they are, and swaps the return address for one of its own.
#include "support/meter.h"
#include "platform/threads.h"

#include <stdint.h>
#include <x86intrin.h>

__attribute__((used)) _Thread_local char meter_armed;
__attribute__((used)) uint64_t meter_ticks, meter_return;
static uint64_t started_ticks;
static double started_s;

#define TALLY(how)                                                                                                     \
    "push %rax; push %rdx; rdtsc; shl $32, %rdx; or %rdx, %rax;" #how " %rax, meter_ticks(%rip); pop %rdx; pop %rax;"

__asm__(".pushsection .text; meter_call: cmpb $0, %fs:meter_armed@tpoff; jne 1f; jmp *%r11;"
        "1: movb $0, %fs:meter_armed@tpoff; pop meter_return(%rip);" TALLY(sub) "call *%r11;" TALLY(
            add) "movb $1, %fs:meter_armed@tpoff; push meter_return(%rip); ret; .popsection");

#define METER(name)                                                                                                    \
    __asm__(".pushsection .text; .globl metered_" #name "; metered_" #name ": lea " #name                              \
            "(%rip), %r11; jmp meter_call; .popsection");
#if __has_include("metered.inc")
#include "metered.inc"
#endif

void meter_start(void) {
    meter_ticks = 0;
    started_s = wall_seconds();
    started_ticks = __rdtsc();
    meter_armed = 1;
}

double meter_stop(void) {
    meter_armed = 0;
    return (double)meter_ticks / (double)(__rdtsc() - started_ticks) * (wall_seconds() - started_s);
}
