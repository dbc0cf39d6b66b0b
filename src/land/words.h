// The head and the little-endian words that every kind of cell is stored in.
#ifndef VASTI_WORDS_H
#define VASTI_WORDS_H

#include "base/error.h"

#include <stdbool.h>
#include <string.h>
#include <vast/land.h>

enum { VASTI_HEAD = 8 };

static inline void vasti_put_word(unsigned char *at, size_t stride, uint32_t word) {
    for (size_t i = 0; i < 4; i++)
        at[i * stride] = (unsigned char)(word >> 8 * i);
}

static inline uint32_t vasti_get_word(const unsigned char *at, size_t stride) {
    return at[0] | (uint32_t)at[stride] << 8 | (uint32_t)at[2 * stride] << 16 | (uint32_t)at[3 * stride] << 24;
}

static inline void vasti_put_head(unsigned char *bytes, const char *tag, uint32_t version) {
    memcpy(bytes, tag, 4);
    vasti_put_word(bytes + 4, 1, version);
}

// It also checks that two words follow.
vast_result vasti_check_head(const unsigned char *bytes, size_t size, const char *tag, uint32_t newest,
                             const char *what, vast_error *error);

// For those who count edits and have no land. Each checks the layout of the bytes, and not what they say.
vast_result vasti_shape_bytes_check(const unsigned char *bytes, size_t size, bool *is_removal, vast_error *error);
vast_result vasti_edit_bytes_count(const unsigned char *bytes, size_t size, uint64_t *fellings, uint64_t *plantings,
                                   vast_error *error);

#endif
