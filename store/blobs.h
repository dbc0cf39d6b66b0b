// The container of packs and saves: compressed blobs under cell keys, each sealed to its key.
#ifndef VASTI_BLOBS_H
#define VASTI_BLOBS_H

#include "chunks.h"
#include "database.h"

#include <vast/store.h>

// A row as it is stored. `packed` lasts until the next row is read.
typedef struct vasti_row {
    vast_cell_key key;
    uint64_t seal;
    const void *packed;
    size_t size;
} vasti_row;

typedef struct vasti_blobs {
    vast_host host;
    vasti_database database;
    sqlite3_stmt *find, *insert, *erase;
    struct ZSTD_DCtx_s *inflater;
} vasti_blobs;

// `blobs` is zeroed but for its host, and its database is open. Close it even after a failure.
vast_result vasti_blobs_start(vasti_blobs *blobs, vast_error *error);
void vasti_blobs_close(vasti_blobs *blobs);

// SQLite has no checksums, and zstd's would not show that a blob is under the wrong key.
uint64_t vasti_row_seal(const vasti_row *row);
// The order of the table.
bool vasti_key_before(const vast_cell_key *a, const vast_cell_key *b);

// These check the seal. VAST_ERR_NOT_FOUND if there is no such row.
vast_result vasti_blobs_find(vasti_blobs *blobs, const vast_cell_key *key, vasti_row *row, vast_error *error);
typedef vast_result vasti_row_visitor(void *user, const vasti_row *row, vast_error *error);
vast_result vasti_blobs_scan(vasti_blobs *blobs, uint32_t grid, vasti_row_visitor *visit, void *user,
                             vast_error *error);
// One that claims more than `largest` bytes is refused unread.
vast_result vasti_blobs_inflate(vasti_blobs *blobs, const vasti_row *row, size_t largest, vasti_bytes *out,
                                vast_error *error);
// Finds and inflates a row that must be there.
vast_result vasti_blobs_get(vasti_blobs *blobs, const vast_cell_key *key, size_t largest, vasti_bytes *out,
                            vast_error *error);

vast_result vasti_blobs_insert(vasti_blobs *blobs, const vasti_row *row, vast_error *error);
vast_result vasti_blobs_erase(vasti_blobs *blobs, const vast_cell_key *key, vast_error *error);

#endif
