#include "base/lfs.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MOST_POINTER_BYTES = 1024 }; // By the specification of Git LFS.

bool lfs_refuse_pointer_bytes(const char *name, const void *data, size_t size, vast_error *error) {
    static const char start[] = "version https://git-lfs.github.com/spec/";
    if (size < strlen(start) || size > MOST_POINTER_BYTES || memcmp(data, start, strlen(start)) != 0)
        return true;
    return fail(error,
                "%s is a Git LFS pointer, and not the file that it stands for; run \"git lfs install\" and "
                "\"git lfs pull\" in its repository",
                name);
}

bool lfs_refuse_pointer(const char *file, vast_error *error) {
    char start[MOST_POINTER_BYTES + 1];
    // A pipe would block, and `pread` takes nothing out of one.
    int in = open(file, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (in < 0)
        return true;
    ssize_t size = pread(in, start, sizeof start, 0);
    close(in);
    return size < 0 || lfs_refuse_pointer_bytes(file, start, (size_t)size, error);
}
