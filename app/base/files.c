#include "base/files.h"
#include "base/lfs.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdarg.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

path path_format(const char *format, ...) {
    path made;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= sizeof made.text) {
        notice("a path is longer than %zu bytes: %.80s...", sizeof made.text - 1, made.text);
        exit(1);
    }
    return made;
}

path path_folder(const char *file) {
    path copy = path_format("%s", file);
    return path_format("%s", dirname(copy.text));
}

const char *path_name(const char *file) {
    const char *slash = strrchr(file, '/');
    return slash ? slash + 1 : file;
}

bool path_ends_in(const char *file, const char *ending) {
    const char *dot = strrchr(path_name(file), '.');
    return dot && strcasecmp(dot, ending) == 0;
}

void error_set_from_errno(vast_error *error, const char *name) {
    error_set(error, "%s: %s", name, strerror(errno));
}

bool file_find(const char *name, path *out, vast_error *error) {
    struct stat status;
    if (!realpath(name, out->text) || stat(out->text, &status))
        return fail_on_file(error, name);
    if (!S_ISREG(status.st_mode))
        return fail(error, "%s is not a file", name);
    return status.st_size > 0 ? lfs_refuse_pointer(name, error) : fail(error, "%s is empty", name);
}

bool file_read(const char *name, bytes *out, vast_error *error) {
    FILE *file = fopen(name, "rb");
    if (!file)
        return fail_on_file(error, name);
    out->count = 0;
    do {
        RESERVE(*out, out->count + 65536);
        out->count += fread(out->items + out->count, 1, out->capacity - out->count - 1, file);
    } while (!feof(file) && !ferror(file));
    out->items[out->count] = 0;
    return file_finish(file, name, error);
}

FILE *file_create(const char *name, vast_error *error) {
    path folder = path_folder(name);
    if (!folder_create(folder.text, error))
        return NULL;
    FILE *file = fopen(name, "wb");
    if (!file)
        error_set_from_errno(error, name);
    return file;
}

bool file_finish(FILE *file, const char *name, vast_error *error) {
    bool failed = ferror(file);
    return (fclose(file) == 0 && !failed) || fail_on_file(error, name);
}

bool file_write(const char *name, const void *data, size_t size, vast_error *error) {
    FILE *file = file_create(name, error);
    if (!file)
        return false;
    fwrite(data, 1, size, file);
    return file_finish(file, name, error);
}

bool is_folder(const char *name) {
    struct stat status;
    return stat(name, &status) == 0 && S_ISDIR(status.st_mode);
}

bool files_match(const char *one, const char *other) {
    FILE *files[2] = {fopen(one, "rb"), fopen(other, "rb")};
    bool same = files[0] && files[1];
    for (size_t size = 1; same && size;) {
        char blocks[2][1 << 15];
        size = fread(blocks[0], 1, sizeof *blocks, files[0]);
        same = fread(blocks[1], 1, sizeof *blocks, files[1]) == size && memcmp(blocks[0], blocks[1], size) == 0;
    }
    for (int i = 0; i < 2; i++)
        if (files[i]) {
            same &= !ferror(files[i]);
            fclose(files[i]);
        }
    return same;
}

bool file_sync(const char *name, vast_error *error) {
    int file = open(name, O_RDONLY | O_CLOEXEC);
    // Some file systems cannot sync a folder, and say so with EINVAL.
    bool ok = (file >= 0 && (fsync(file) == 0 || errno == EINVAL)) || fail_on_file(error, name);
    if (file >= 0)
        close(file);
    return ok;
}

int file_lock(const char *name, int flags) {
    for (;;) {
        struct stat held, named;
        int file = open(name, flags | O_CLOEXEC, 0666);
        if (file < 0)
            return -1;
        bool locked = flock(file, LOCK_EX) == 0 && fstat(file, &held) == 0;
        // Whoever held it before may have removed or renamed it.
        if (locked && stat(name, &named) == 0 && named.st_ino == held.st_ino && named.st_dev == held.st_dev)
            return file;
        close(file);
        if (!locked)
            return -1;
    }
}

bool folder_create(const char *name, vast_error *error) {
    path above = path_format("%s/", name);
    for (char *slash = strchr(above.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        if (mkdir(above.text, 0777) && errno != EEXIST)
            return fail_on_file(error, above.text);
        *slash = '/';
    }
    return true;
}

static int remove_entry(const char *name, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(name);
    return 0;
}

void folder_remove(const char *name) {
    nftw(name, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
