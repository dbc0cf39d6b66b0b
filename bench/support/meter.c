// The build points the program's calls at a stub for each function. A stub cannot know the arguments, so it leaves
// them where they are, and swaps the return address for one of its own.
#include "support/meter.h"
#include "platform/threads.h"

#include <math.h>
#include <stdint.h>
#include <time.h>
#include <x86intrin.h>

// Reading the thread's CPU clock is a system call, so it is read only round calls that take this many ticks.
enum { LONG_TICKS = 100000 };

typedef struct reading {
    uint64_t ticks;
    double cpu_s;
} reading;

__attribute__((used)) _Thread_local char meter_armed;
__attribute__((used)) uint64_t meter_return;
static meter_entry *current;
static reading last;
static uint64_t entered;
static double tick_s, total_s;

#define SAVE(n) "movaps %xmm" #n ", " #n "*16(%rsp);"
#define LOAD(n) "movaps " #n "*16(%rsp), %xmm" #n ";"
#define KEEPING_REGISTERS(code)                                                                                        \
    "push %rax; push %rdi; push %rsi; push %rdx; push %rcx; push %r8; push %r9; push %r11; sub $128, %rsp;" SAVE(0)    \
        SAVE(1) SAVE(2) SAVE(3) SAVE(4) SAVE(5) SAVE(6) SAVE(7) code LOAD(0) LOAD(1) LOAD(2) LOAD(3) LOAD(4) LOAD(5)   \
            LOAD(6) LOAD(                                                                                              \
                7) "add $128, %rsp; pop %r11; pop %r9; pop %r8; pop %rcx; pop %rdx; pop %rsi; pop %rdi; pop %rax;"

// clang-format off
__asm__(".pushsection .text; meter_call: cmpb $0, %fs:meter_armed@tpoff; jne 1f; jmp *%r11;"
        "1: movb $0, %fs:meter_armed@tpoff; pop meter_return(%rip);"
        KEEPING_REGISTERS("mov %r10, %rdi; call meter_enter;")
        "call *%r11;"
        KEEPING_REGISTERS("call meter_leave;")
        "movb $1, %fs:meter_armed@tpoff; push meter_return(%rip); ret; .popsection");
// clang-format on

#if __has_include("metered.inc")
#define METER(name)                                                                                                    \
    meter_entry meter_##name = {#name, 0};                                                                             \
    __asm__(".pushsection .text; .globl metered_" #name "; metered_" #name ": lea " #name "(%rip), %r11;"              \
            "lea meter_" #name "(%rip), %r10; jmp meter_call; .popsection");
#include "metered.inc"
#undef METER
#define METER(name) &meter_##name,
#endif

meter_entry *const meter_entries[] = {
#if __has_include("metered.inc")
#include "metered.inc"
#endif
    NULL};

double thread_cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static reading read_clocks(void) {
    double cpu_s = thread_cpu_seconds();
    return (reading){__rdtsc(), cpu_s};
}

void meter_enter(meter_entry *entry) {
    current = entry;
    if (__rdtsc() - last.ticks > LONG_TICKS)
        last = read_clocks();
    entered = __rdtsc();
}

// A software renderer's threads take the core away for milliseconds. The CPU clock leaves that out, and was read at
// most LONG_TICKS before the call, so the lesser of the two is still no less than the call's own time.
void meter_leave(void) {
    uint64_t ticks = __rdtsc() - entered;
    double spent_s = (double)ticks * tick_s;
    if (ticks > LONG_TICKS) {
        reading now = read_clocks();
        spent_s = fmin(spent_s, now.cpu_s - last.cpu_s);
        last = now;
    }
    current->spent_s += spent_s;
    total_s += spent_s;
}

static double measure_tick_s(void) {
    uint64_t start = __rdtsc();
    double start_s = wall_seconds();
    while (wall_seconds() < start_s + 0.05)
        continue;
    return (wall_seconds() - start_s) / (double)(__rdtsc() - start);
}

void meter_start(void) {
    if (tick_s == 0)
        tick_s = measure_tick_s();
    for (meter_entry *const *entry = meter_entries; *entry; entry++)
        (*entry)->spent_s = 0;
    total_s = 0;
    meter_armed = 1;
}

double meter_stop(void) {
    meter_armed = 0;
    return total_s;
}
