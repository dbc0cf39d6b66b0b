// A file that appears whole or not at all: it is written beside its place, and then takes it.
#ifndef APP_BASE_ATOMIC_FILE_H
#define APP_BASE_ATOMIC_FILE_H

#include "base/files.h"

typedef struct atomic_file {
    const char *file;
    path name; // Until it is finished.
    FILE *out;
} atomic_file;

bool atomic_file_open(atomic_file *f, const char *file, vast_error *error);
// Puts it in place if all is `ok`, and otherwise removes it and leaves `error` alone.
bool atomic_file_finish(atomic_file *f, bool ok, vast_error *error);

#endif
