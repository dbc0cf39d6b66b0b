#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(vast_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->code = VAST_ERR_ARGUMENT;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_prefix(vast_error *error, const char *format, ...) {
    vast_error cause = *error;
    char place[300];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    error_set(error, "%s: %s", place, cause.message);
    error->code = cause.code;
}

bool check(vast_result result, vast_error *error) {
    return result == VAST_OK || fail(error, "%s", vast_result_text(result));
}

void notice(const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "vast: %s\n", line);
}
