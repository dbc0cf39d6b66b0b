// The container: compressed, checksummed blobs under cell keys, in one SQLite table.
#ifndef VASTI_BLOBS_H
#define VASTI_BLOBS_H

#include "base/memory.h"

#include <stdbool.h>
#include <vast/store.h>

// Grids of a pack's keys, beside the land's two.
enum { VASTI_GRID_INFO = 100, VASTI_GRID_MODEL = 101 };

typedef VASTI_ARRAY(unsigned char) vasti_bytes;

typedef struct vasti_blobs {
    vast_host host;
    struct sqlite3 *db;
    struct sqlite3_stmt *statement;
    struct ZSTD_DCtx_s *inflater;
    struct ZSTD_CCtx_s *deflater;
    vasti_bytes packed;
} vasti_blobs;

// `blobs` is zeroed but for its host. Close it even after a failure.
vast_result vasti_blobs_open(vasti_blobs *blobs, const char *path, vast_error *error);
vast_result vasti_blobs_create(vasti_blobs *blobs, const char *path, vast_error *error);
void vasti_blobs_close(vasti_blobs *blobs);

// VAST_ERR_NOT_FOUND if there is none. One that claims more than `largest` bytes is refused unread.
vast_result vasti_blobs_get(vasti_blobs *blobs, const vast_cell_key *key, size_t largest, vasti_bytes *out,
                            vast_error *error);
vast_result vasti_blobs_put(vasti_blobs *blobs, const vast_cell_key *key, const void *bytes, size_t size,
                            vast_error *error);
vast_result vasti_blobs_commit(vasti_blobs *blobs, vast_error *error);

#endif
