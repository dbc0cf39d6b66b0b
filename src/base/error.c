#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void vasti_describe(vast_error *error, vast_result code, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->code = code;
}

const char *vast_result_text(vast_result result) {
    switch (result) {
    case VAST_OK:
        return "no error";
    case VAST_ERR_ARGUMENT:
        return "invalid argument";
    case VAST_ERR_RANGE:
        return "position out of range";
    case VAST_ERR_MEMORY:
        return "out of memory";
    case VAST_ERR_STALE:
        return "stale handle";
    case VAST_ERR_NOT_FOUND:
        return "not found";
    case VAST_ERR_LIMIT:
        return "past a limit";
    case VAST_ERR_CORRUPT:
        return "damaged data";
    case VAST_ERR_VERSION:
        return "made by a newer version";
    case VAST_ERR_IO:
        return "input or output failed";
    default:
        return "unknown error";
    }
}
