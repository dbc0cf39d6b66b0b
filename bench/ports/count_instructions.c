// A plugin for qemu-aarch64. It writes to standard error how many instructions ran between each pair of readings of the
// clock. Debian ships no header for plugins, so these declarations follow QEMU's manual, "TCG Plugins".
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifndef PLUGIN_VERSION
#define PLUGIN_VERSION 1
#endif

enum { READS_NO_REGISTERS = 0, ARM_CLOCK_GETTIME = 113 };

typedef struct block block;
typedef void on_system_call(uint64_t id, unsigned cpu, int64_t number);

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*call)(uint64_t id, block *translated));
void qemu_plugin_register_vcpu_tb_exec_cb(block *b, void (*call)(unsigned cpu, void *user), int flags, void *user);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t id, on_system_call *call);
size_t qemu_plugin_tb_n_insns(const block *b);

int qemu_plugin_version = PLUGIN_VERSION;
static uint64_t instructions;
static bool is_timing;

static void count_block(unsigned cpu, void *length) {
    (void)cpu;
    instructions += (uintptr_t)length;
}

static void watch_block(uint64_t id, block *b) {
    (void)id;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    qemu_plugin_register_vcpu_tb_exec_cb(b, count_block, READS_NO_REGISTERS, (void *)qemu_plugin_tb_n_insns(b));
}

// The call's eight arguments follow, and are not needed.
static void watch_clock(uint64_t id, unsigned cpu, int64_t number) {
    (void)id, (void)cpu;
    if (number != ARM_CLOCK_GETTIME)
        return;
    if (is_timing)
        fprintf(stderr, "%llu\n", (unsigned long long)instructions);
    is_timing = !is_timing;
    instructions = 0;
}

int qemu_plugin_install(uint64_t id, const void *info, int count, char **arguments) {
    (void)info, (void)count, (void)arguments;
    qemu_plugin_register_vcpu_tb_trans_cb(id, watch_block);
    qemu_plugin_register_vcpu_syscall_cb(id, watch_clock);
    return 0;
}
