// Options whose sign a command judges for itself, so that it can say what is wrong.
#ifndef APP_SIGNED_H
#define APP_SIGNED_H

#include "cli/arguments.h"

#include <vast/space/fixed.h>

// double metres, from a sum with units.
static inline bool read_signed_length(const char *text, void *out, vast_error *error) {
    vast_fixed length;
    TRY_VAST(vast_length_parse(text, &length, error));
    *(double *)out = vast_fixed_to_double(length);
    return true;
}

#endif
