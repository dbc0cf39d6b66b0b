// Structs that carry their size, so that they can grow between releases.
#ifndef VASTI_DESC_H
#define VASTI_DESC_H

#include "base/error.h"

// Copies element `index` of the caller's array into our `size` bytes. NULL reads as all defaults.
vast_result vasti_desc_read(void *ours, size_t size, const void *theirs, size_t index, const char *type,
                            vast_error *error);

#define VASTI_READ_AT(type, ours, theirs, index, error)                                                                \
    VASTI_TRY(vasti_desc_read(ours, sizeof(type), theirs, index, #type, error))
#define VASTI_READ(type, ours, theirs, error) VASTI_READ_AT(type, ours, theirs, 0, error)

// Refuses a struct whose `struct_size` was not set.
vast_result vasti_desc_check(const void *theirs, const char *type, vast_error *error);
// Fills as much of the caller's output as its `struct_size` covers, and leaves that field alone.
void vasti_desc_write(void *theirs, const void *ours, size_t size);

// Refusing these today is what lets a later release give them a meaning.
static inline vast_result vasti_reserved_check(const uint64_t *words, size_t count, const char *type,
                                               vast_error *error) {
    for (size_t i = 0; i < count; i++)
        if (words[i])
            return vasti_fail(error, VAST_ERR_VERSION, "a %s has reserved words that are not zero", type);
    return VAST_OK;
}

#define VASTI_CHECK_RESERVED(type, value, error)                                                                       \
    VASTI_TRY(vasti_reserved_check((value)->reserved, sizeof((value)->reserved) / sizeof(uint64_t), #type, error))

static inline double vasti_or(double value, double fallback) {
    return value == 0 ? fallback : value;
}

#endif
