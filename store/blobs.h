// Rows in an SQLite file: a pack, or a save of version 1.
#ifndef VASTI_BLOBS_H
#define VASTI_BLOBS_H

#include "database.h"
#include "row.h"

typedef struct vasti_blobs {
    vast_host host;
    vasti_database database;
    sqlite3_stmt *find, *insert, *erase;
    vasti_inflater inflater;
} vasti_blobs;

// `blobs` is zeroed but for its host and its database's format. Close it even after a failure.
// Opens a file to read. If a write to it was cut short, this undoes that first.
vast_result vasti_blobs_open(vasti_blobs *blobs, const char *path, vast_error *error);
// Starts on a database that is open already.
vast_result vasti_blobs_start(vasti_blobs *blobs, vast_error *error);
void vasti_blobs_close(vasti_blobs *blobs);
// Opens a file and closes it, so that a writer finds no journal.
vast_result vasti_blobs_recover(const vast_host *host, const vasti_format *format, const char *path, vast_error *error);

// These check the seal. A row lasts until the next is read. VAST_ERR_NOT_FOUND if there is no such row.
vast_result vasti_blobs_find(vasti_blobs *blobs, const vast_cell_key *key, vasti_row *row, vast_error *error);
typedef vast_result vasti_row_visitor(void *user, const vasti_row *row, vast_error *error);
vast_result vasti_blobs_scan(vasti_blobs *blobs, uint32_t grid, vasti_row_visitor *visit, void *user,
                             vast_error *error);
// Finds a row that must be there.
vast_result vasti_blobs_require(vasti_blobs *blobs, const vast_cell_key *key, vasti_row *row, vast_error *error);
// Finds and inflates a row that must be there.
vast_result vasti_blobs_get(vasti_blobs *blobs, const vast_cell_key *key, size_t largest, vasti_bytes *out,
                            vast_error *error);

vast_result vasti_blobs_insert(vasti_blobs *blobs, const vasti_row *row, vast_error *error);
vast_result vasti_blobs_erase(vasti_blobs *blobs, const vast_cell_key *key, vast_error *error);

#endif
