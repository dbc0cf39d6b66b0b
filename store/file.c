#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier): POSIX has programs define it.
#define _DARWIN_C_SOURCE        // NOLINT(bugprone-reserved-identifier): without it, the line above hides F_FULLFSYNC.
#define _FILE_OFFSET_BITS 64    // NOLINT(bugprone-reserved-identifier): or stat fails for a large file on 32 bits.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include "file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

// SQLite's layer moves at most one of its largest pages at a time.
enum { PIECE = 1 << 16 };
// It locks the bytes at 1 GiB, which Windows then lets nobody write. So a piece is left unused there.
#define LOCKED_AT (UINT64_C(1) << 30)
// How long to wait for a reader that is undoing a write which was cut short.
enum { LOCK_TRIES = 100, LOCK_PAUSE_US = 10000 };

static vast_result check(int code, const char *deed, vast_error *error) {
    if (code == SQLITE_OK)
        return VAST_OK;
    if (code == SQLITE_NOMEM || code == SQLITE_IOERR_NOMEM)
        return vasti_fail(error, VAST_ERR_MEMORY, "out of memory in SQLite");
    if (code == SQLITE_IOERR_SHORT_READ)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the file is cut off");
    if (code == SQLITE_BUSY)
        return vasti_fail(error, VAST_ERR_IO, "the file is in use");
    if (code == SQLITE_FULL)
        return vasti_fail(error, VAST_ERR_IO, "the disk is full");
#ifdef _WIN32
    const char *cause = sqlite3_errstr(code);
#else
    const char *cause = strerror(errno);
#endif
    return vasti_fail(error, VAST_ERR_IO, "the file cannot be %s: %s", deed, cause);
}

// ---- What SQLite's layer lacks. These return its codes.

#ifdef _WIN32

static int rename_durably(const char *from, const char *to) {
    int room = (int)strlen(from) + 1;
    wchar_t *names = sqlite3_malloc(2 * room * (int)sizeof *names);
    if (!names)
        return SQLITE_NOMEM;
    bool moved = MultiByteToWideChar(CP_UTF8, 0, from, -1, names, room) &&
                 MultiByteToWideChar(CP_UTF8, 0, to, -1, names + room, room) &&
                 MoveFileExW(names, names + room, MOVEFILE_WRITE_THROUGH);
    sqlite3_free(names);
    return moved ? SQLITE_OK : SQLITE_IOERR;
}

static bool is_missing(const char *name) {
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    int found = 0;
    // SQLITE_ACCESS_EXISTS takes an empty file for a missing one.
    return system->xAccess(system, name, SQLITE_ACCESS_READ, &found) == SQLITE_OK && !found;
}

// Here SQLite leaves the links in a name.
static int keep_path(vasti_file *file, const char *path) {
    (void)path;
    file->path = sqlite3_mprintf("%s", file->name);
    return file->path ? SQLITE_OK : SQLITE_NOMEM;
}

static bool path_leads_to_name(const vasti_file *file) {
    (void)file;
    return true;
}

#else

// Syncs the folder that holds a file. With F_FULLFSYNC that also empties the drive's cache of all that was synced
// before.
static int sync_folder(const char *name) {
    char *folder = sqlite3_mprintf("%.*s", (int)(strrchr(name, '/') - name) + 1, name);
    if (!folder)
        return SQLITE_NOMEM;
    int handle = open(folder, O_RDONLY | O_CLOEXEC);
    sqlite3_free(folder);
    // As in SQLite, a folder that cannot be opened or synced is no error: some file systems never allow it.
    if (handle < 0)
        return SQLITE_OK;
#ifdef F_FULLFSYNC
    if (fcntl(handle, F_FULLFSYNC) != 0)
        fsync(handle);
#else
    fsync(handle);
#endif
    close(handle);
    return SQLITE_OK;
}

static int rename_durably(const char *from, const char *to) {
    return rename(from, to) == 0 ? sync_folder(to) : SQLITE_IOERR;
}

// SQLite's own test takes an empty file, or any failure to look, for a missing one.
static bool is_missing(const char *name) {
    return access(name, F_OK) != 0 && errno == ENOENT;
}

static int keep_path(vasti_file *file, const char *path) {
    char folder[4096] = "";
    if (path[0] != '/' && !getcwd(folder, sizeof folder))
        return SQLITE_CANTOPEN;
    file->path = sqlite3_mprintf("%s%s%s", folder, folder[0] ? "/" : "", path);
    return file->path ? SQLITE_OK : SQLITE_NOMEM;
}

static bool path_leads_to_name(const vasti_file *file) {
    struct stat by_path, by_name;
    return stat(file->path, &by_path) == 0 && stat(file->name, &by_name) == 0 && by_path.st_dev == by_name.st_dev &&
           by_path.st_ino == by_name.st_ino;
}

#endif

// ---- Opening

// Gives the file its name: the absolute form of `path`, and then `ending`.
static vast_result name_file(vasti_file *file, const char *path, const char *ending, vast_error *error) {
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    int room = system ? system->mxPathname + 1 : 0;
    char *full = sqlite3_malloc(room + (int)strlen(ending));
    int code = system && full ? system->xFullPathname(system, path, room, full) : SQLITE_NOMEM;
    if (code == SQLITE_OK || code == SQLITE_OK_SYMLINK) {
        memcpy(full + strlen(full), ending, strlen(ending) + 1);
        file->name = (char *)sqlite3_create_filename(full, "", "", 0, NULL);
        code = file->name ? SQLITE_OK : SQLITE_NOMEM;
    }
    sqlite3_free(full);
    return check(code, "found", error);
}

static vast_result open_named(vasti_file *file, int flags, vast_error *error) {
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    file->handle = sqlite3_malloc(system->szOsFile);
    if (!file->handle)
        return check(SQLITE_NOMEM, "opened", error);
    memset(file->handle, 0, (size_t)system->szOsFile);
    int given = 0;
    VASTI_TRY(
        check(system->xOpen(system, file->name, file->handle, flags | SQLITE_OPEN_MAIN_DB, &given), "opened", error));
    return flags & SQLITE_OPEN_READWRITE && given & SQLITE_OPEN_READONLY
               ? vasti_fail(error, VAST_ERR_IO, "the file may only be read")
               : VAST_OK;
}

vast_result vasti_file_open(vasti_file *file, const char *path, bool writable, vast_error *error) {
    VASTI_TRY(name_file(file, path, "", error));
    VASTI_TRY(check(keep_path(file, path), "found", error));
    return open_named(file, writable ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY, error);
}

static void close_handle(vasti_file *file) {
    if (file->handle && file->handle->pMethods)
        file->handle->pMethods->xClose(file->handle);
    sqlite3_free(file->handle);
    file->handle = NULL;
}

void vasti_file_close(vasti_file *file) {
    close_handle(file);
    sqlite3_free_filename(file->name);
    sqlite3_free(file->path);
    file->name = file->path = NULL;
}

vast_result vasti_file_lock(vasti_file *file, vast_error *error) {
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    int code = file->handle->pMethods->xLock(file->handle, SQLITE_LOCK_SHARED);
    for (int tries = 1; code == SQLITE_BUSY && tries < LOCK_TRIES; tries++) {
        system->xSleep(system, LOCK_PAUSE_US);
        code = file->handle->pMethods->xLock(file->handle, SQLITE_LOCK_SHARED);
    }
    VASTI_TRY(check(code, "locked", error));
    return check(file->handle->pMethods->xLock(file->handle, SQLITE_LOCK_RESERVED), "locked", error);
}

// Windows does not answer, and does not let an open file be moved.
bool vasti_file_has_moved(const vasti_file *file) {
    int moved = 0;
    file->handle->pMethods->xFileControl(file->handle, SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved || !path_leads_to_name(file);
}

// ---- Reading and writing

static sqlite3_int64 on_disk(uint64_t at) {
    return (sqlite3_int64)(at < LOCKED_AT ? at : at + PIECE);
}

static int piece_size(uint64_t at, size_t left) {
    size_t room = PIECE - (size_t)(at % PIECE);
    return (int)(left < room ? left : room);
}

vast_result vasti_file_size(const vasti_file *file, uint64_t *size, vast_error *error) {
    sqlite3_int64 whole;
    VASTI_TRY(check(file->handle->pMethods->xFileSize(file->handle, &whole), "measured", error));
    *size = (uint64_t)whole >= LOCKED_AT + PIECE ? (uint64_t)whole - PIECE : (uint64_t)whole;
    return VAST_OK;
}

vast_result vasti_file_read(const vasti_file *file, uint64_t at, void *bytes, size_t size, vast_error *error) {
    for (size_t done = 0; done < size;) {
        int piece = piece_size(at + done, size - done);
        VASTI_TRY(check(file->handle->pMethods->xRead(file->handle, (char *)bytes + done, piece, on_disk(at + done)),
                        "read", error));
        done += (size_t)piece;
    }
    return VAST_OK;
}

vast_result vasti_file_write(vasti_file *file, uint64_t at, const void *bytes, size_t size, vast_error *error) {
    for (size_t done = 0; done < size;) {
        int piece = piece_size(at + done, size - done);
        VASTI_TRY(
            check(file->handle->pMethods->xWrite(file->handle, (const char *)bytes + done, piece, on_disk(at + done)),
                  "written", error));
        done += (size_t)piece;
    }
    return VAST_OK;
}

vast_result vasti_file_sync(vasti_file *file, vast_error *error) {
    int code = file->handle->pMethods->xSync(file->handle, SQLITE_SYNC_FULL);
#ifdef F_FULLFSYNC
    // That flag asks for F_FULLFSYNC, but Apple's own build of SQLite only orders the writes. The folder stands in for
    // the file, since closing a second descriptor of the file would drop its lock.
    if (code == SQLITE_OK)
        code = sync_folder(file->name);
#endif
    return check(code, "written to the disk", error);
}

void vasti_file_shorten(vasti_file *file, uint64_t size) {
    file->handle->pMethods->xTruncate(file->handle, on_disk(size));
}

// ---- Making a file

static vast_result write_draft(vasti_file *draft, const vasti_file *target, const void *bytes, size_t size,
                               vast_error *error) {
    VASTI_TRY(vasti_file_write(draft, 0, bytes, size, error));
    vasti_file_shorten(draft, size);
    VASTI_TRY(vasti_file_sync(draft, error));
#ifdef _WIN32
    close_handle(draft);
#endif
    // A sync client may have put one there while the disk was waited for.
    if (!is_missing(target->name))
        return VAST_OK;
    return check(rename_durably(draft->name, target->name), "put in its place", error);
}

static vast_result create_by_draft(vasti_file *draft, const vasti_file *target, const void *bytes, size_t size,
                                   vast_error *error) {
    VASTI_TRY(open_named(draft, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error));
    VASTI_TRY(vasti_file_lock(draft, error));
    // Another maker may have had the lock, and renamed this very file.
    vast_result result = is_missing(target->name) ? write_draft(draft, target, bytes, size, error) : VAST_OK;
    close_handle(draft);
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    system->xDelete(system, draft->name, 0);
    return result;
}

vast_result vasti_file_create(const char *path, const void *bytes, size_t size, vast_error *error) {
    vasti_file target = {0}, draft = {0};
    vast_result result = name_file(&target, path, "", error);
    if (result == VAST_OK && is_missing(target.name)) {
        result = name_file(&draft, path, ".partial", error);
        if (result == VAST_OK)
            result = create_by_draft(&draft, &target, bytes, size, error);
    }
    vasti_file_close(&draft);
    vasti_file_close(&target);
    return result;
}
