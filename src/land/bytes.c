// Cells to and from bytes. After an 8-byte head, 32-bit words are stored as four planes of bytes, which puts the
// bytes that rarely change next to each other for a compressor.
#include "land/words.h"

#include <math.h>

enum { HEAD = VASTI_HEAD, PLACED_HEAD = HEAD + 8, PLACED_WORDS = 12, TILE_VERSION = 1, PLACED_VERSION = 1 };
_Static_assert(sizeof(vast_placement) == PLACED_WORDS * sizeof(uint32_t), "a placement is its id and ten words");

vast_result vasti_check_head(const unsigned char *bytes, size_t size, const char *tag, uint32_t newest,
                             const char *what, vast_error *error) {
    if (size < PLACED_HEAD)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the %s is cut off after %zu bytes", what, size);
    uint32_t version = vasti_get_word(bytes + 4, 1);
    if (memcmp(bytes, tag, 4) != 0 || version == 0)
        return vasti_fail(error, VAST_ERR_CORRUPT, "these bytes are not a %s", what);
    if (version > newest)
        return vasti_fail(error, VAST_ERR_VERSION, "the %s has format version %u; this vast reads up to %u", what,
                          version, newest);
    return VAST_OK;
}

// The plane through three earlier neighbours, on the floats' bits, which wrap and so lose nothing.
static uint32_t predict(const uint32_t *bits, size_t i) {
    uint32_t left = i % VAST_TILE_SIDE ? bits[i - 1] : 0, above = i >= VAST_TILE_SIDE ? bits[i - VAST_TILE_SIDE] : 0;
    return left + above - (i % VAST_TILE_SIDE && i >= VAST_TILE_SIDE ? bits[i - VAST_TILE_SIDE - 1] : 0);
}

void vast_tile_encode(const float *heights, void *bytes) {
    uint32_t bits[VAST_TILE_SAMPLES];
    memcpy(bits, heights, sizeof bits);
    vasti_put_head(bytes, "VTIL", TILE_VERSION);
    for (size_t i = 0; i < VAST_TILE_SAMPLES; i++)
        // Subtracting in two's complement and adding this bias keeps a small miss of either sign out of the high bytes.
        vasti_put_word((unsigned char *)bytes + HEAD + i, VAST_TILE_SAMPLES, bits[i] - predict(bits, i) + 0x80808000u);
}

vast_result vast_tile_decode(const void *bytes, size_t size, float *heights, vast_error *error) {
    VASTI_TRY(vasti_check_head(bytes, size, "VTIL", TILE_VERSION, "terrain tile", error));
    if (size != VAST_TILE_BYTES)
        return vasti_fail(error, VAST_ERR_CORRUPT, "a terrain tile has %d bytes, not %zu", VAST_TILE_BYTES, size);
    uint32_t bits[VAST_TILE_SAMPLES];
    for (size_t i = 0; i < VAST_TILE_SAMPLES; i++) {
        bits[i] =
            vasti_get_word((const unsigned char *)bytes + HEAD + i, VAST_TILE_SAMPLES) + predict(bits, i) - 0x80808000u;
        if ((bits[i] >> 23 & 255) == 255)
            return vasti_fail(error, VAST_ERR_CORRUPT, "a terrain tile has a height that is NaN or infinite");
    }
    memcpy(heights, bits, sizeof bits);
    return VAST_OK;
}

size_t vast_placed_size(size_t count) {
    return PLACED_HEAD + count * sizeof(vast_placement);
}

void vast_placed_encode(const vast_placed *placed, void *bytes) {
    unsigned char *out = bytes;
    size_t count = placed->count;
    vasti_put_head(out, "VPLC", PLACED_VERSION);
    vasti_put_word(out + HEAD, 1, (uint32_t)count);
    vasti_put_word(out + HEAD + 4, 1, (uint32_t)placed->grounded_count);
    for (size_t i = 0; i < count; i++) {
        const vast_placement *plant = &placed->plants[i];
        uint32_t words[PLACED_WORDS] = {(uint32_t)plant->id, (uint32_t)(plant->id >> 32)};
        memcpy(words + 2, (const char *)plant + sizeof plant->id, sizeof *plant - sizeof plant->id);
        for (size_t w = 0; w < PLACED_WORDS; w++)
            vasti_put_word(out + PLACED_HEAD + 4 * w * count + i, count, words[w]);
    }
}

vast_result vast_placed_decode(const void *bytes, size_t size, vast_placement *plants, vast_placed *placed,
                               vast_error *error) {
    const unsigned char *in = bytes;
    VASTI_TRY(vasti_check_head(in, size, "VPLC", PLACED_VERSION, "cell of plants", error));
    size_t count = vasti_get_word(in + HEAD, 1), grounded_count = vasti_get_word(in + HEAD + 4, 1);
    if (count > VAST_MAX_PATCH_PLANTS || vast_placed_size(count) != size || grounded_count > count)
        return vasti_fail(error, VAST_ERR_CORRUPT, "a cell lists %zu plants, %zu of them grounded, but has %zu bytes",
                          count, grounded_count, size);
    for (size_t i = 0; i < count; i++) {
        uint32_t words[PLACED_WORDS];
        for (size_t w = 0; w < PLACED_WORDS; w++)
            words[w] = vasti_get_word(in + PLACED_HEAD + 4 * w * count + i, count);
        memcpy(&plants[i], words, sizeof words);
        plants[i].id = words[0] | (uint64_t)words[1] << 32;
    }
    *placed = (vast_placed){plants, count, .grounded_count = grounded_count};
    return VAST_OK;
}
