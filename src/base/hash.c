#include "base/hash.h"

#include <vast/base.h>

uint64_t vast_hash(uint64_t seed, const void *bytes, size_t size) {
    const unsigned char *in = bytes;
    uint64_t hash = vasti_combine(vasti_mix(seed), size);
    // Compilers make one load of this.
    for (; size >= 8; size -= 8, in += 8)
        hash = vasti_combine(hash, in[0] | (uint64_t)in[1] << 8 | (uint64_t)in[2] << 16 | (uint64_t)in[3] << 24 |
                                       (uint64_t)in[4] << 32 | (uint64_t)in[5] << 40 | (uint64_t)in[6] << 48 |
                                       (uint64_t)in[7] << 56);
    uint64_t tail = 0;
    for (size_t i = 0; i < size; i++)
        tail |= (uint64_t)in[i] << 8 * i;
    return size ? vasti_combine(hash, tail) : hash;
}
