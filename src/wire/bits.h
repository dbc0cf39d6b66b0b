// Streams of bits, lowest first, and the codes for integers in them.
#ifndef VASTI_BITS_H
#define VASTI_BITS_H

#include "base/cpu.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline unsigned vasti_bit_length(uint64_t value) {
    return value ? vasti_highest_bit(value) + 1 : 0;
}

// 0, −1, 1, −2, ... become 0, 1, 2, 3, ...
static inline uint64_t vasti_zigzag(int64_t value) {
    return (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0);
}
static inline int64_t vasti_unzigzag(uint64_t code) {
    return (int64_t)(code >> 1 ^ (code & 1 ? UINT64_MAX : 0));
}

// With no `bytes` it only counts.
typedef struct vasti_bit_writer {
    uint8_t *bytes;
    size_t at;
} vasti_bit_writer;

// Writes the lowest `width` bits of `value`. The rest of the last byte is left zero.
static inline void vasti_put_bits(vasti_bit_writer *out, uint64_t value, unsigned width) {
    size_t at = out->at;
    out->at += width;
    while (out->bytes && at < out->at) {
        unsigned used = at % 8, taken = out->at - at < 8 - used ? (unsigned)(out->at - at) : 8 - used;
        out->bytes[at / 8] = (uint8_t)((used ? out->bytes[at / 8] : 0u) | (value & ((1u << taken) - 1)) << used);
        value >>= taken;
        at += taken;
    }
}

// From 0 to 64.
static inline void vasti_put_length(vasti_bit_writer *out, unsigned length) {
    vasti_put_bits(out, length ? (length - 1) << 1 | 1 : 0, length ? 7 : 1);
}

static inline void vasti_put_number(vasti_bit_writer *out, uint64_t value) {
    unsigned length = vasti_bit_length(value);
    vasti_put_length(out, length);
    vasti_put_bits(out, value, length ? length - 1 : 0);
}

// A kind of exponential Golomb code, whose size depends on a value's length alone. It suits values near 2^order.
static inline unsigned vasti_golomb_bits(unsigned length, unsigned order) {
    return length <= order ? order + 1 : 2 * length - order;
}

static inline void vasti_put_golomb(vasti_bit_writer *out, uint64_t value, unsigned order) {
    unsigned length = vasti_bit_length(value), zeros = length > order ? length - order : 0;
    vasti_put_bits(out, 0, zeros);
    vasti_put_bits(out, 1, 1);
    vasti_put_bits(out, value, zeros ? length - 1 : order);
}

// Past its `end` it gives zeros and is `broken`, so a caller need check only once.
typedef struct vasti_bit_reader {
    const uint8_t *bytes;
    size_t at, end;
    bool broken;
} vasti_bit_reader;

static inline uint64_t vasti_get_bits(vasti_bit_reader *in, unsigned width) {
    if (width > in->end - in->at) {
        in->broken = true;
        return 0;
    }
    uint64_t value = 0;
    for (unsigned done = 0; done < width;) {
        size_t at = in->at + done;
        value |= (uint64_t)(in->bytes[at / 8] >> at % 8) << done;
        done += 8 - (unsigned)(at % 8);
    }
    in->at += width;
    return width < 64 ? value & (((uint64_t)1 << width) - 1) : value;
}

static inline unsigned vasti_get_length(vasti_bit_reader *in) {
    return vasti_get_bits(in, 1) ? (unsigned)vasti_get_bits(in, 6) + 1 : 0;
}

// The value whose highest bit is the one that `length` implies.
static inline uint64_t vasti_get_of_length(vasti_bit_reader *in, unsigned length) {
    return length ? (uint64_t)1 << (length - 1) | vasti_get_bits(in, length - 1) : 0;
}

static inline uint64_t vasti_get_number(vasti_bit_reader *in) {
    return vasti_get_of_length(in, vasti_get_length(in));
}

static inline uint64_t vasti_get_golomb(vasti_bit_reader *in, unsigned order) {
    unsigned length = order;
    while (!vasti_get_bits(in, 1))
        if (++length > 64) {
            in->broken = true;
            return 0;
        }
    return length > order ? vasti_get_of_length(in, length) : vasti_get_bits(in, order);
}

#endif
