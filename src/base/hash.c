#include "base/hash.h"

#include <vast/base.h>

uint64_t vast_hash(uint64_t seed, const void *bytes, size_t size) {
    const unsigned char *in = bytes;
    uint64_t hash = vasti_combine(vasti_mix(seed), size);
    for (size_t start = 0; start < size; start += 8) {
        uint64_t word = 0;
        for (size_t i = 0; i < 8 && start + i < size; i++)
            word |= (uint64_t)in[start + i] << 8 * i;
        hash = vasti_combine(hash, word);
    }
    return hash;
}
