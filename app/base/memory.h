// The program's own memory. Running out ends it with a message, which is safe since files are only replaced whole.
#ifndef APP_BASE_MEMORY_H
#define APP_BASE_MEMORY_H

#include <stdlib.h>
#include <vast/base.h>

// Returns what it is given, unless that is NULL.
__attribute__((returns_nonnull)) void *memory_granted(void *memory);
// Zeroed, and never NULL. Give it back with `free`.
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size);

#define ARRAY(type)                                                                                                    \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }
#define RESERVE(array, needed)                                                                                         \
    ((array).items = memory_grow((array).items, &(array).capacity, needed, sizeof *(array).items))
#define PUSH(array, ...)                                                                                               \
    do {                                                                                                               \
        RESERVE(array, (array).count + 1);                                                                             \
        (array).items[(array).count] = (__VA_ARGS__);                                                                  \
        (array).count++;                                                                                               \
    } while (0)

// The heap as it is lent to the library, and the most that the library has held at once.
extern const vast_host counted_host;
size_t counted_host_peak(void);

#endif
