// Nameless files for what is too big for memory. They go when they are closed, or the program dies.
#ifndef APP_BASE_SCRATCH_H
#define APP_BASE_SCRATCH_H

#include "base/files.h"

// Open for reading and writing. NULL on failure.
FILE *scratch_open(const char *folder, vast_error *error);
// Zeroed memory that is paged to such a file. NULL on failure.
void *scratch_map(const char *folder, size_t size, vast_error *error);
// Accepts NULL.
void scratch_unmap(void *memory, size_t size);

#endif
