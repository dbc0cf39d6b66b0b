// A save's file, and its rows in memory. docs/saves.md gives the format.
//
// A commit appends its rows, and then rewrites the first sector to say where the rows now end. So the file alone is a
// whole save at every moment, and reading it takes no lock.
#ifndef VASTI_SAVE_FILE_H
#define VASTI_SAVE_FILE_H

#include "file.h"
#include "row.h"
#include "space/cell_map.h"

enum { VASTI_SAVE_ID = 0x56534156 /* "VSAV" */, VASTI_SECTOR = 512, VASTI_WINDOW = 1 << 16, VASTI_GRID_ITEM = 101 };

// It owns its packed bytes. In a commit, one with none removes its key.
typedef struct vasti_save_row {
    vasti_row row;
    uint64_t stamp; // For a cell, the land's hash of its edits.
} vasti_save_row;

// The rows that count are those from `start` to `end`, and `sum` is a hash of them all.
typedef struct vasti_save_head {
    uint64_t world_id, start, end, sum;
} vasti_save_head;

// Starts zeroed but for its host. Close it even after a failure.
typedef struct vasti_save_file {
    vast_host host;
    vasti_save_head head;
    VASTI_ARRAY(vasti_save_row) rows;
    vasti_cell_map by_key;
    uint64_t row_bytes; // What the rows take in a file.
    vasti_file file;    // Open only if it may be written.
    bool first_version; // The file is still an SQLite database, and the next commit writes all the rows.
    // The first sector, as the last commit left it, and as a commit that failed since may have.
    unsigned char sector[VASTI_SECTOR], failed_sector[VASTI_SECTOR];
    unsigned char window[VASTI_WINDOW]; // Most rows are small, so they are read and written many at a time.
} vasti_save_file;

// Reads it all, and lets go of the file.
vast_result vasti_save_file_peek(vasti_save_file *save, const char *path, vast_error *error);
// Makes it for this world if it is missing, reads it all, and keeps other writers out.
vast_result vasti_save_file_open(vasti_save_file *save, const char *path, uint64_t world_id, vast_error *error);
void vasti_save_file_close(vasti_save_file *save);

// NULL if there is none.
const vasti_save_row *vasti_save_file_find(const vasti_save_file *save, const vast_cell_key *key);
// Stores all these rows on the disk, or none. On success it takes their bytes, and leaves them empty.
vast_result vasti_save_file_commit(vasti_save_file *save, vasti_save_row *changes, size_t count, vast_error *error);

// Gives `out` a copy of the bytes.
vast_result vasti_save_row_copy(const vast_host *host, const vasti_row *row, uint64_t stamp, vasti_save_row *out,
                                vast_error *error);
void vasti_save_row_release(const vast_host *host, vasti_save_row *row);

// ---- For reading and writing the file

// How a row starts in the file. Its packed bytes follow.
typedef struct vasti_row_head {
    vast_cell_key key;
    uint64_t seal, stamp, size;
} vasti_row_head;

// Makes room for `count` more rows.
vast_result vasti_save_file_reserve(vasti_save_file *save, size_t count, vast_error *error);
// Adds, replaces or removes a row in memory, and takes its bytes.
void vasti_save_file_put(vasti_save_file *save, vasti_save_row *change);
// The first sector of a file with this head.
void vasti_save_sector(const vasti_save_head *head, unsigned char *sector);

#endif
