// An SQLite file system of one read-only file, whose bytes come from a `vast_pack_reader`.
#ifndef VASTI_READER_VFS_H
#define VASTI_READER_VFS_H

#include "base/error.h"

#include <sqlite3.h>
#include <vast/store/pack.h>

// Starts zeroed, and must not move while its connection is open.
typedef struct vasti_reader_vfs {
    sqlite3_vfs vfs;
    char name[48];
    vast_pack_reader reader;
    // The first read that failed since its code was last zeroed. SQLite may report that as anything, even as damage.
    vast_error failure;
} vasti_reader_vfs;

// As `sqlite3_open_v2`, whose code it returns.
int vasti_reader_vfs_open(vasti_reader_vfs *files, const vast_pack_reader *reader, sqlite3 **db);

#endif
