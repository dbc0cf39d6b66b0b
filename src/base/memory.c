#include "base/memory.h"
#include "base/desc.h"

#include <stdlib.h>
#include <string.h>

// Kernels use unaligned loads, so what malloc gives is enough. MSVC has no max_align_t in C.
typedef union widest {
    long double number;
    uint64_t word;
    void *pointer;
} widest;
#define ALIGNMENT _Alignof(widest)

vast_result vasti_host_read(vast_host *ours, const vast_host *theirs, vast_error *error) {
    VASTI_READ(vast_host, ours, theirs, error);
    if (!ours->allocate != !ours->release)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a host sets both allocate and release, or neither");
    return VAST_OK;
}

static size_t block_size(size_t count, size_t item_size) {
    return (count ? count : 1) * item_size;
}

void *vasti_allocate(const vast_host *host, size_t count, size_t item_size, vast_error *error) {
    void *memory = NULL;
    if (count <= SIZE_MAX / item_size) {
        size_t size = block_size(count, item_size);
        memory = host->allocate ? host->allocate(host->user, size, ALIGNMENT) : malloc(size);
        if (memory)
            return memset(memory, 0, size);
    }
    vasti_describe(error, VAST_ERR_MEMORY, "out of memory: the allocator refused %.0f bytes",
                   (double)count * (double)item_size);
    return NULL;
}

void vasti_release(const vast_host *host, void *memory, size_t count, size_t item_size) {
    if (!host->release)
        free(memory);
    else if (memory)
        host->release(host->user, memory, block_size(count, item_size), ALIGNMENT);
}

vast_result vasti_grow(const vast_host *host, void *items_pointer, size_t *capacity, size_t needed, size_t item_size,
                       vast_error *error) {
    size_t larger = *capacity + *capacity / 2 + 8;
    if (larger < needed)
        larger = needed;
    void *old, *grown = vasti_allocate(host, larger, item_size, error);
    if (!grown)
        return VAST_ERR_MEMORY;
    memcpy(&old, items_pointer, sizeof old);
    if (old)
        memcpy(grown, old, *capacity * item_size);
    vasti_release(host, old, *capacity, item_size);
    memcpy(items_pointer, &grown, sizeof grown);
    *capacity = larger;
    return VAST_OK;
}
