#include "batch.h"

#include <string.h>
#include <zstd.h>

enum { FULL_BYTES = 8 << 20, LANE_BYTES = 1 << 16 };

static void compress_lane(void *context, size_t lane) {
    vasti_batch *batch = context;
    for (size_t i = lane; i < batch->waiting.count; i += batch->lanes) {
        vasti_waiting *blob = &batch->waiting.items[i];
        unsigned char *packed = batch->packed.items + blob->packed_at;
        blob->row.packed = packed;
        if (!blob->raw_size)
            continue;
        blob->row.size = ZSTD_compressCCtx(batch->deflaters[lane], packed, blob->row.size,
                                           batch->raw.items + blob->raw_at, blob->raw_size, VASTI_COMPRESSION_LEVEL);
        if (!ZSTD_isError(blob->row.size))
            blob->row.seal = vasti_row_seal(&blob->row);
    }
}

static vast_result compress_all(vasti_batch *batch, const vast_host *host, vast_error *error) {
    size_t worthwhile = host->parallel_for ? 1 + batch->raw.count / LANE_BYTES : 1;
    batch->lanes = worthwhile < VASTI_BATCH_LANES ? worthwhile : VASTI_BATCH_LANES;
    for (size_t lane = 0; lane < batch->lanes; lane++) {
        if (!batch->deflaters[lane])
            batch->deflaters[lane] = ZSTD_createCCtx();
        if (!batch->deflaters[lane])
            return vasti_fail(error, VAST_ERR_MEMORY, "out of memory in zstd");
    }
    if (batch->lanes > 1)
        host->parallel_for(host->user, batch->lanes, compress_lane, batch);
    else
        compress_lane(batch, 0);
    return VAST_OK;
}

vast_result vasti_batch_flush(vasti_batch *batch, vasti_blobs *blobs, vast_error *error) {
    if (batch->waiting.count)
        VASTI_TRY(compress_all(batch, &blobs->host, error));
    for (size_t i = 0; i < batch->waiting.count; i++) {
        const vasti_row *row = &batch->waiting.items[i].row;
        if (ZSTD_isError(row->size))
            return vasti_fail(error, VAST_ERR_MEMORY, "zstd failed: %s", ZSTD_getErrorName(row->size));
        VASTI_TRY(vasti_blobs_insert(blobs, row, error));
    }
    batch->waiting.count = batch->raw.count = batch->packed.count = 0;
    return VAST_OK;
}

// `row->size` is the room that it needs when compressed.
static vast_result enqueue(vasti_batch *batch, vasti_blobs *blobs, const vasti_row *row, const void *raw,
                           size_t raw_size, vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(&blobs->host, batch->waiting, batch->waiting.count + 1, error));
    VASTI_TRY(VASTI_RESERVE(&blobs->host, batch->raw, batch->raw.count + raw_size, error));
    VASTI_TRY(VASTI_RESERVE(&blobs->host, batch->packed, batch->packed.count + row->size, error));
    if (raw_size)
        memcpy(batch->raw.items + batch->raw.count, raw, raw_size);
    else
        memcpy(batch->packed.items + batch->packed.count, row->packed, row->size);
    batch->waiting.items[batch->waiting.count++] =
        (vasti_waiting){*row, batch->raw.count, raw_size, batch->packed.count};
    batch->raw.count += raw_size;
    batch->packed.count += row->size;
    return batch->packed.count < FULL_BYTES ? VAST_OK : vasti_batch_flush(batch, blobs, error);
}

vast_result vasti_batch_add(vasti_batch *batch, vasti_blobs *blobs, const vast_cell_key *key, const void *bytes,
                            size_t size, vast_error *error) {
    VASTI_ASSERT(size > 0);
    return enqueue(batch, blobs, &(vasti_row){.key = *key, .packed = bytes, .size = ZSTD_compressBound(size)}, bytes,
                   size, error);
}

vast_result vasti_batch_copy(vasti_batch *batch, vasti_blobs *blobs, const vasti_row *row, vast_error *error) {
    return enqueue(batch, blobs, row, NULL, 0, error);
}

void vasti_batch_release(vasti_batch *batch, const vast_host *host) {
    for (size_t lane = 0; lane < VASTI_BATCH_LANES; lane++)
        ZSTD_freeCCtx(batch->deflaters[lane]);
    VASTI_RELEASE_ARRAY(host, batch->waiting);
    VASTI_RELEASE_ARRAY(host, batch->raw);
    VASTI_RELEASE_ARRAY(host, batch->packed);
    *batch = (vasti_batch){0};
}
