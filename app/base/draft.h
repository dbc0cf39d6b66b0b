// A file that appears whole or not at all: it is written beside its place, and then takes it.
#ifndef APP_DRAFT_H
#define APP_DRAFT_H

#include "base/files.h"

typedef struct draft {
    const char *file;
    path name; // Until it is finished.
    FILE *out;
} draft;

bool draft_open(draft *d, const char *file, vast_error *error);
// Puts it in place if all is `ok`, and otherwise removes it and leaves `error` alone.
bool draft_finish(draft *d, bool ok, vast_error *error);

#endif
