#include "row.h"

#include <zstd.h>

// The most that zstd can shrink anything by: a block of 128 KiB to 4 bytes.
enum { BEST_RATIO = 32768 };

uint64_t vasti_row_seal(const vasti_row *row) {
    return vast_hash(vast_hash(0, &row->key, sizeof row->key), row->packed, row->size);
}

bool vasti_key_before(const vast_cell_key *a, const vast_cell_key *b) {
    return a->grid != b->grid     ? a->grid < b->grid
           : a->level != b->level ? a->level < b->level
           : a->y != b->y         ? a->y < b->y
           : a->z != b->z         ? a->z < b->z
                                  : a->x < b->x;
}

vast_result vasti_row_inflate(vasti_inflater *inflater, const vasti_row *row, size_t largest, vasti_bytes *out,
                              vast_error *error) {
    unsigned long long size = ZSTD_getFrameContentSize(row->packed, row->size);
    // The two codes for a bad frame are larger than any limit.
    if (size == 0 || size > largest || size / BEST_RATIO > row->size)
        return vasti_damaged(inflater->noun, "a blob has no size, or an impossible one", error);
    if (!inflater->context)
        inflater->context = ZSTD_createDCtx();
    if (!inflater->context)
        return vasti_fail(error, VAST_ERR_MEMORY, "out of memory in zstd");
    out->count = 0;
    VASTI_TRY(VASTI_RESERVE(inflater->host, *out, (size_t)size, error));
    size_t got = ZSTD_decompressDCtx(inflater->context, out->items, (size_t)size, row->packed, row->size);
    if (got != size)
        return vasti_damaged(inflater->noun, ZSTD_getErrorName(got), error);
    out->count = got;
    return VAST_OK;
}

void vasti_inflater_release(vasti_inflater *inflater) {
    ZSTD_freeDCtx(inflater->context);
    inflater->context = NULL;
}
