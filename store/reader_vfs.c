#include "reader_vfs.h"

#include <stdio.h>
#include <string.h>

typedef struct reader_file {
    sqlite3_file base;
    vasti_reader_vfs *owner;
} reader_file;

static vast_result call_reader(const vast_pack_reader *reader, uint64_t offset, void *bytes, size_t size,
                               vast_error *error) {
    if (!reader->read) {
        memcpy(bytes, (const char *)reader->bytes + offset, size);
        return VAST_OK;
    }
    vast_error cause;
    cause.message[0] = '\0';
    vast_result result = reader->read(reader->user, offset, bytes, size, &cause);
    if (result == VAST_OK)
        return VAST_OK;
    // Other codes have meanings of their own to a pack's caller, such as that a cell has no such file.
    vast_result code = result == VAST_ERR_NOT_READY || result == VAST_ERR_MEMORY ? result : VAST_ERR_IO;
    return vasti_fail(error, code, "%.*s", (int)sizeof cause.message - 1,
                      cause.message[0] ? cause.message : vast_result_text(code));
}

static int read_file(sqlite3_file *file, void *bytes, int amount, sqlite3_int64 offset) {
    vasti_reader_vfs *files = ((reader_file *)file)->owner;
    uint64_t at = (uint64_t)offset, left = at < files->reader.size ? files->reader.size - at : 0;
    size_t wanted = (size_t)amount, size = left < wanted ? (size_t)left : wanted;
    if (files->failure.code || (size && call_reader(&files->reader, at, bytes, size, &files->failure) != VAST_OK))
        return SQLITE_IOERR_READ;
    // SQLite requires zeros after the end.
    memset((char *)bytes + size, 0, wanted - size);
    return size < wanted ? SQLITE_IOERR_SHORT_READ : SQLITE_OK;
}

static int measure_file(sqlite3_file *file, sqlite3_int64 *size) {
    *size = (sqlite3_int64)((reader_file *)file)->owner->reader.size;
    return SQLITE_OK;
}

static int close_file(sqlite3_file *file) {
    (void)file;
    return SQLITE_OK;
}

static int refuse_write(sqlite3_file *file, const void *bytes, int amount, sqlite3_int64 offset) {
    (void)file, (void)bytes, (void)amount, (void)offset;
    return SQLITE_READONLY;
}

static int refuse_truncate(sqlite3_file *file, sqlite3_int64 size) {
    (void)file, (void)size;
    return SQLITE_READONLY;
}

static int skip_sync_or_lock(sqlite3_file *file, int kind) {
    (void)file, (void)kind;
    return SQLITE_OK;
}

static int find_no_writer(sqlite3_file *file, int *reserved) {
    (void)file;
    *reserved = 0;
    return SQLITE_OK;
}

static int refuse_control(sqlite3_file *file, int operation, void *argument) {
    (void)file, (void)operation, (void)argument;
    return SQLITE_NOTFOUND;
}

static int sector_size(sqlite3_file *file) {
    (void)file;
    return 512;
}

// SQLite looks for no journal beside a file that cannot change, and keeps its pages from one transaction to the next.
static int describe_device(sqlite3_file *file) {
    (void)file;
    return SQLITE_IOCAP_IMMUTABLE;
}

static const sqlite3_io_methods methods = {.iVersion = 1,
                                           .xClose = close_file,
                                           .xRead = read_file,
                                           .xWrite = refuse_write,
                                           .xTruncate = refuse_truncate,
                                           .xSync = skip_sync_or_lock,
                                           .xFileSize = measure_file,
                                           .xLock = skip_sync_or_lock,
                                           .xUnlock = skip_sync_or_lock,
                                           .xCheckReservedLock = find_no_writer,
                                           .xFileControl = refuse_control,
                                           .xSectorSize = sector_size,
                                           .xDeviceCharacteristics = describe_device};

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *given) {
    (void)name;
    file->pMethods = NULL;
    if (!(flags & SQLITE_OPEN_MAIN_DB))
        return SQLITE_CANTOPEN;
    *(reader_file *)file = (reader_file){{&methods}, vfs->pAppData};
    if (given)
        *given = SQLITE_OPEN_READONLY;
    return SQLITE_OK;
}

static int refuse_delete(sqlite3_vfs *vfs, const char *name, int sync) {
    (void)vfs, (void)name, (void)sync;
    return SQLITE_IOERR_DELETE;
}

static int find_no_file(sqlite3_vfs *vfs, const char *name, int flags, int *found) {
    (void)vfs, (void)name, (void)flags;
    *found = 0;
    return SQLITE_OK;
}

static int copy_name(sqlite3_vfs *vfs, const char *name, int room, char *full) {
    (void)vfs;
    snprintf(full, (size_t)room, "%s", name);
    return SQLITE_OK;
}

// Only a tracing or profiling hook asks, such as one that the user's automatic extension has set.
static int tell_no_time(sqlite3_vfs *vfs, double *days) {
    (void)vfs;
    *days = 0;
    return SQLITE_ERROR;
}

int vasti_reader_vfs_open(vasti_reader_vfs *files, const vast_pack_reader *reader, sqlite3 **db) {
    files->reader = *reader;
    snprintf(files->name, sizeof files->name, "vast-%p", (void *)files);
    files->vfs = (sqlite3_vfs){.iVersion = 1,
                               .szOsFile = sizeof(reader_file),
                               .mxPathname = sizeof files->name,
                               .zName = files->name,
                               .pAppData = files,
                               .xOpen = open_file,
                               .xDelete = refuse_delete,
                               .xAccess = find_no_file,
                               .xFullPathname = copy_name,
                               .xCurrentTime = tell_no_time};
    // SQLite finds a file system by name only to open, so this one is on its list for that call alone, under a name
    // that no other can have, and never as the default.
    int code = sqlite3_vfs_register(&files->vfs, 0);
    if (code != SQLITE_OK)
        return code;
    code =
        sqlite3_open_v2("pack", db, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_PRIVATECACHE, files->name);
    sqlite3_vfs_unregister(&files->vfs);
    return code;
}
