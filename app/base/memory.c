#include "base/memory.h"
#include "base/error.h"

#include <stdatomic.h>

void *memory_granted(void *memory) {
    if (memory)
        return memory;
    notice("out of memory");
    exit(1);
}

void *allocate(size_t count, size_t size) {
    return memory_granted(calloc(count ? count : 1, size));
}

void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size) {
    if (items && needed <= *capacity)
        return items;
    *capacity = needed + needed / 2 + 8;
    return memory_granted(*capacity <= SIZE_MAX / size ? realloc(items, *capacity * size) : NULL);
}

static atomic_size_t held, peak;

static void *counted_allocate(void *user, size_t size, size_t alignment) {
    (void)user;
    void *memory;
    if (posix_memalign(&memory, alignment < sizeof memory ? sizeof memory : alignment, size))
        return NULL;
    size_t now = atomic_fetch_add(&held, size) + size, most = atomic_load(&peak);
    while (most < now && !atomic_compare_exchange_weak(&peak, &most, now)) {
    }
    return memory;
}

static void counted_release(void *user, void *memory, size_t size, size_t alignment) {
    (void)user, (void)alignment;
    atomic_fetch_sub(&held, size);
    free(memory);
}

const vast_host counted_host = {
    .struct_size = sizeof counted_host, .allocate = counted_allocate, .release = counted_release};

size_t counted_host_peak(void) {
    return atomic_load(&peak);
}
