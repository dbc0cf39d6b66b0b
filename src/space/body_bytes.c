// A body as twenty little-endian words. docs/shifts.md gives the layout.
#include "base/error.h"
#include "space/fixed.h"
#include "space/motion.h"

#include <string.h>
#include <vast/space/body.h>

enum { VERSION = 1, WORD = 8, WORDS = VAST_BODY_BYTES / WORD };

typedef struct record {
    uint64_t seal; // The version in the lowest byte, under 56 bits of the hash of all that follows.
    uint64_t frame_key;
    vast_fixed time;
    vast_pos pos;
    vast_dquat rotation;
    vast_dvec3 velocity, spin;
} record;
_Static_assert(sizeof(record) == VAST_BODY_BYTES, "a record is whole words with no padding");

static void put_word(uint8_t *bytes, uint64_t word) {
    for (int i = 0; i < WORD; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
}

static uint64_t get_word(const uint8_t *bytes) {
    uint64_t word = 0;
    for (int i = 0; i < WORD; i++)
        word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

static uint64_t seal_of(const uint8_t *bytes, uint8_t version) {
    return vast_hash(version, bytes + WORD, VAST_BODY_BYTES - WORD) << 8 | version;
}

vast_result vast_body_write(const vast_frames *frames, const vast_body *body, vast_fixed time, void *bytes,
                            vast_error *error) {
    vast_body checked;
    VASTI_TRY(vast_frames_transfer(frames, body, body->frame, time, &checked, error));
    record made = {0, 0, time, body->pos, body->rotation, body->velocity, body->spin};
    if (frames)
        VASTI_TRY(vast_frames_key(frames, body->frame, &made.frame_key, NULL));
    else if (body->frame.bits)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a body that is not in the root needs its vast_frames");
    uint64_t words[WORDS];
    memcpy(words, &made, sizeof words);
    for (size_t i = 1; i < WORDS; i++)
        put_word((uint8_t *)bytes + i * WORD, words[i]);
    put_word(bytes, seal_of(bytes, VERSION));
    return VAST_OK;
}

vast_result vast_body_read(const vast_frames *frames, const void *bytes, size_t size, vast_body *body, vast_fixed *time,
                           vast_error *error) {
    if (size < VAST_BODY_BYTES)
        return vasti_fail(error, VAST_ERR_CORRUPT, "a body takes %d bytes, and there are %zu", VAST_BODY_BYTES, size);
    uint64_t words[WORDS];
    for (size_t i = 0; i < WORDS; i++)
        words[i] = get_word((const uint8_t *)bytes + i * WORD);
    record got;
    memcpy(&got, words, sizeof got);
    uint8_t version = (uint8_t)got.seal;
    if (got.seal != seal_of(bytes, version) || version == 0)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the body's bytes are damaged");
    if (version > VERSION)
        return vasti_fail(error, VAST_ERR_VERSION, "the body was written by a newer vast");
    vast_body read = {{0}, got.pos, got.rotation, got.velocity, got.spin};
    if (vasti_body_check(&read, NULL) != VAST_OK || !vasti_fixed_valid(got.time))
        return vasti_fail(error, VAST_ERR_CORRUPT, "the body holds a NaN, or a position or time out of range");
    if (got.frame_key && (!frames || vast_frames_find(frames, got.frame_key, &read.frame) != VAST_OK))
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "no frame here has the body's key, %llu",
                          (unsigned long long)got.frame_key);
    *body = read;
    if (time)
        *time = got.time;
    return VAST_OK;
}
