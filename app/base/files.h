// Paths, whole files and folders.
#ifndef APP_BASE_FILES_H
#define APP_BASE_FILES_H

#include "base/error.h"
#include "base/memory.h"

#include <stdio.h>
#include <sys/stat.h>

typedef struct path {
    char text[4096];
} path;
typedef ARRAY(char) bytes;

// One that is too long ends the program with a message.
PRINTF_LIKE(1) path path_format(const char *format, ...);
path path_folder(const char *file);
const char *path_name(const char *file);
// In any case. `ending` starts with its dot.
bool path_ends_in(const char *file, const char *ending);
// The absolute name, with no links, of a plain file that is not empty, and is no Git LFS pointer.
bool file_find(const char *name, path *out, vast_error *error);
// Says what `errno` means for this file, and is false.
#define fail_on_file(error, name) (error_set_from_errno(error, name), false)
void error_set_from_errno(vast_error *error, const char *name);

// A zero byte follows what was read.
bool file_read(const char *name, bytes *out, vast_error *error);
// Creates the folders above it. NULL on failure.
FILE *file_create(const char *name, vast_error *error);
// Closes it, and reports any write that failed.
bool file_finish(FILE *file, const char *name, vast_error *error);
bool file_write(const char *name, const void *data, size_t size, vast_error *error);

// A link is followed.
bool is_folder(const char *name);
// Whether two files can be read and hold the same bytes.
bool files_match(const char *one, const char *other);
// Waits until a file, or the names in a folder, are on the disk.
bool file_sync(const char *name, vast_error *error);
// Opens a file or a folder with these flags of `open`, and waits until no other vast holds it. Closing it lets it go.
// −1 on failure, with `errno` set.
int file_lock(const char *name, int flags);

// Creates the folders above it too.
bool folder_create(const char *name, vast_error *error);
// Removes a file or a folder with all that it holds, as far as it can. Does not follow links.
void folder_remove(const char *name);
// Calls `visit` for every file under `root`, in a fixed order, with its name from there. A missing root has none.
// Hidden folders right under the root are left out. A link is visited, and not followed.
typedef bool file_visitor(void *user, const char *name, const struct stat *status, vast_error *error);
bool folder_walk(const char *root, file_visitor *visit, void *user, vast_error *error);

#endif
