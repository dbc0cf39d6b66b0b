// What packs and saves are made of: compressed bytes under a cell key, sealed to that key.
#ifndef VASTI_ROW_H
#define VASTI_ROW_H

#include "chunks.h"

#include <stdbool.h>
#include <vast/store.h>

enum { VASTI_COMPRESSION_LEVEL = 3 };

typedef struct vasti_row {
    vast_cell_key key;
    uint64_t seal;
    const void *packed;
    size_t size;
} vasti_row;

// SQLite has no checksums, and zstd's would not show that a blob is under the wrong key.
uint64_t vasti_row_seal(const vasti_row *row);
// The order of a pack's rows.
bool vasti_key_before(const vast_cell_key *a, const vast_cell_key *b);

typedef struct vasti_inflater {
    const vast_host *host;
    const char *noun; // "pack" or "save", for messages.
    struct ZSTD_DCtx_s *context;
} vasti_inflater;

// It starts with no context. A row that claims more than `largest` bytes is refused unread.
vast_result vasti_row_inflate(vasti_inflater *inflater, const vasti_row *row, size_t largest, vasti_bytes *out,
                              vast_error *error);
void vasti_inflater_release(vasti_inflater *inflater);

#define vasti_damaged(noun, how, error) vasti_fail(error, VAST_ERR_CORRUPT, "the %s is damaged: %s", noun, how)

#endif
