// Allocation through the host.
#ifndef VASTI_MEMORY_H
#define VASTI_MEMORY_H

#include "base/error.h"

vast_result vasti_host_read(vast_host *ours, const vast_host *theirs, vast_error *error);

// Zeroed memory for `count` items, or NULL with `error` filled. A count of zero still gives a block.
void *vasti_allocate(const vast_host *host, size_t count, size_t item_size, vast_error *error);
void vasti_release(const vast_host *host, void *memory, size_t count, size_t item_size);

// An array that grows and never shrinks, so that a steady frame allocates nothing.
#define VASTI_ARRAY(type)                                                                                              \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

vast_result vasti_grow(const vast_host *host, void *items_pointer, size_t *capacity, size_t needed, size_t item_size,
                       vast_error *error);

#define VASTI_RESERVE(host, array, needed, error)                                                                      \
    ((needed) <= (array).capacity                                                                                      \
         ? VAST_OK                                                                                                     \
         : vasti_grow(host, &(array).items, &(array).capacity, needed, sizeof *(array).items, error))
#define VASTI_RELEASE_ARRAY(host, array) vasti_release(host, (array).items, (array).capacity, sizeof *(array).items)

#endif
