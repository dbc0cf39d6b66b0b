// Blobs that wait to be compressed together, on the host's threads, and are then written in the order they came in.
#ifndef VASTI_BATCH_H
#define VASTI_BATCH_H

#include "blobs.h"

enum { VASTI_BATCH_LANES = 32 };

typedef struct vasti_waiting {
    vasti_row row;
    size_t raw_at, raw_size; // No size: it came compressed.
    size_t packed_at;
} vasti_waiting;

// Starts zeroed.
typedef struct vasti_batch {
    VASTI_ARRAY(vasti_waiting) waiting;
    vasti_bytes raw, packed;
    struct ZSTD_CCtx_s *deflaters[VASTI_BATCH_LANES];
    size_t lanes;
} vasti_batch;

vast_result vasti_batch_add(vasti_batch *batch, vasti_blobs *blobs, const vast_cell_key *key, const void *bytes,
                            size_t size, vast_error *error);
// Adds a row of another file as it is.
vast_result vasti_batch_copy(vasti_batch *batch, vasti_blobs *blobs, const vasti_row *row, vast_error *error);
vast_result vasti_batch_flush(vasti_batch *batch, vasti_blobs *blobs, vast_error *error);
// Leaves it zeroed.
void vasti_batch_release(vasti_batch *batch, const vast_host *host);

#endif
