// A plain file, reached through SQLite's portable layer, which knows each system's paths, locks and syncs.
#ifndef VASTI_FILE_H
#define VASTI_FILE_H

#include "base/error.h"

#include <sqlite3.h>
#include <stdbool.h>

// Starts zeroed. Close it even after a failure.
typedef struct vasti_file {
    sqlite3_file *handle;
    char *name; // Absolute, with no links.
    char *path; // What it was opened by: absolute, with its links.
} vasti_file;

vast_result vasti_file_open(vasti_file *file, const char *path, bool writable, vast_error *error);
void vasti_file_close(vasti_file *file);
// Puts a new file at `path` with these bytes, unless one is there. It appears whole or not at all.
vast_result vasti_file_create(const char *path, const void *bytes, size_t size, vast_error *error);

// Keeps out other writers, and no reader, until it is closed.
vast_result vasti_file_lock(vasti_file *file, vast_error *error);
// Whether its path now names another file, or none.
bool vasti_file_has_moved(const vasti_file *file);

vast_result vasti_file_size(const vasti_file *file, uint64_t *size, vast_error *error);
// VAST_ERR_CORRUPT if the file ends first.
vast_result vasti_file_read(const vasti_file *file, uint64_t at, void *bytes, size_t size, vast_error *error);
vast_result vasti_file_write(vasti_file *file, uint64_t at, const void *bytes, size_t size, vast_error *error);
// Returns once all that was written is on the disk, and not only in the drive's cache.
vast_result vasti_file_sync(vasti_file *file, vast_error *error);
// If this fails the file only stays longer.
void vasti_file_shorten(vasti_file *file, uint64_t size);

#endif
