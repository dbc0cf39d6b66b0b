#include "support/bench.h"

static void *count_allocation(void *user, size_t size, size_t alignment) {
    ++*(size_t *)user;
    return counted_host.allocate(counted_host.user, size, alignment);
}

static void release(void *user, void *memory, size_t size, size_t alignment) {
    (void)user;
    counted_host.release(counted_host.user, memory, size, alignment);
}

vast_host counting_host(size_t *allocations) {
    return (vast_host){sizeof(vast_host), .user = allocations, .allocate = count_allocation, .release = release};
}
