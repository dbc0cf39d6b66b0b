#include "world/folder/conflicts.h"

#include <string.h>

enum { MARKER_LENGTH = 8 };

bool conflicts_find(const char *text, size_t size, const char *file, faults *found, vast_error *error) {
    bool clean = true;
    size_t number = 1;
    for (const char *line = text, *end = text + size; line && end - line >= MARKER_LENGTH; number++) {
        if (memcmp(line, "<<<<<<< ", MARKER_LENGTH) == 0) {
            if (!clean)
                TRY(faults_add(found, error));
            clean =
                fail(error, "%s, line %zu: a git conflict starts here; settle it and remove its markers", file, number);
        }
        line = memchr(line, '\n', (size_t)(end - line));
        line = line ? line + 1 : NULL;
    }
    return clean;
}
