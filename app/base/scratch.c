#include "base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

FILE *scratch_open(const char *folder, vast_error *error) {
    path name = path_format("%s/.scratch-XXXXXX", folder);
    int file = mkostemp(name.text, O_CLOEXEC);
    if (file < 0) {
        error_set_from_errno(error, folder);
        return NULL;
    }
    unlink(name.text);
    return memory_granted(fdopen(file, "w+b"));
}

void *scratch_map(const char *folder, size_t size, vast_error *error) {
    FILE *file = scratch_open(folder, error);
    if (!file)
        return NULL;
    // Taken now, since a full disk under a mapping is a crash and not an error.
    errno = posix_fallocate(fileno(file), 0, (off_t)size);
    void *memory = errno ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);
    if (memory == MAP_FAILED)
        error_set_from_errno(error, folder);
    fclose(file);
    return memory == MAP_FAILED ? NULL : memory;
}

void scratch_unmap(void *memory, size_t size) {
    if (memory)
        munmap(memory, size);
}
