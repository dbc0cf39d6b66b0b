#include "chunks.h"
#include "base/desc.h"

#include <string.h>
#include <vast/store.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "records are read in place, which needs a little-endian machine"
#endif

enum { WORD = 8, LARGEST_STRUCT = 4096 };

static size_t padded(size_t size) {
    return (size + WORD - 1) / WORD * WORD;
}

static vast_result put(const vasti_writer *w, const void *items, size_t count, size_t item_size, size_t zeros) {
    vasti_bytes *out = w->out;
    if (count > VAST_MAX_RECORD_BYTES / item_size ||
        out->count - w->start + WORD + padded(count * item_size + zeros) > VAST_MAX_RECORD_BYTES)
        return vasti_fail(w->error, VAST_ERR_LIMIT, "a record holds at most %d MiB", VAST_MAX_RECORD_BYTES >> 20);
    size_t size = count * item_size, whole = WORD + padded(size + zeros);
    uint64_t length = size + zeros;
    VASTI_TRY(VASTI_RESERVE(w->host, *out, out->count + whole, w->error));
    unsigned char *at = out->items + out->count;
    memcpy(at, &length, WORD);
    if (size)
        memcpy(at + WORD, items, size);
    memset(at + WORD + size, 0, whole - WORD - size);
    out->count += whole;
    return VAST_OK;
}

vast_result vasti_put(const vasti_writer *w, const void *items, size_t count, size_t item_size) {
    return put(w, items, count, item_size, 0);
}

vast_result vasti_put_room(const vasti_writer *w, uint64_t count, size_t item_size, size_t *at) {
    *at = w->out->count + WORD;
    return put(w, NULL, 0, 1,
               count > VAST_MAX_RECORD_BYTES / item_size ? VAST_MAX_RECORD_BYTES : (size_t)count * item_size);
}

vast_result vasti_put_bytes(const vasti_writer *w, const void *bytes, size_t size) {
    return put(w, bytes, size, 1, 1);
}

vast_result vasti_put_text(const vasti_writer *w, const char *text) {
    return vasti_put_bytes(w, text, text ? strlen(text) : 0);
}

vast_result vasti_take(vasti_reader *r, size_t item_size, const void **items, size_t *count) {
    uint64_t length;
    if (r->left < WORD)
        return vasti_malformed(r);
    memcpy(&length, r->at, WORD);
    if (length > (r->left - WORD) / WORD * WORD || length % item_size)
        return vasti_malformed(r);
    *items = r->at + WORD;
    *count = (size_t)length / item_size;
    r->at += WORD + padded((size_t)length);
    r->left -= WORD + padded((size_t)length);
    return VAST_OK;
}

vast_result vasti_take_bytes(vasti_reader *r, const void **bytes, size_t *size) {
    VASTI_TRY(vasti_take(r, 1, bytes, size));
    return *size && ((const char *)*bytes)[--*size] == '\0' ? VAST_OK : vasti_malformed(r);
}

vast_result vasti_take_text(vasti_reader *r, const char **text) {
    const void *bytes;
    size_t size;
    VASTI_TRY(vasti_take_bytes(r, &bytes, &size));
    *text = bytes;
    return VAST_OK;
}

vast_result vasti_take_struct(vasti_reader *r, void *ours, size_t size) {
    const void *bytes;
    size_t words;
    VASTI_TRY(vasti_take(r, WORD, &bytes, &words));
    if (words == 0 || words > LARGEST_STRUCT / WORD || *(const uint64_t *)bytes != words * WORD)
        return vasti_malformed(r);
    return vasti_desc_read(ours, size, bytes, 0, "the file", r->error);
}
