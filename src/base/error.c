#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

// The bytes in the printable character of UTF-8 that starts here (RFC 3629, section 4), or zero.
static size_t printable_size(const unsigned char *text) {
    unsigned lead = text[0];
    if (lead < 0xc2 || lead > 0xf4)
        return lead >= 0x20 && lead < 0x7f;
    size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    unsigned low = lead == 0xe0   ? 0xa0
                   : lead == 0xf0 ? 0x90
                                  : 0x80,
             high = lead == 0xed   ? 0x9f
                    : lead == 0xf4 ? 0x8f
                                   : 0xbf;
    for (size_t i = 1; i < size; i++, low = 0x80, high = 0xbf)
        if (text[i] < low || text[i] > high)
            return 0;
    return size;
}

// A message may quote any text, and cut it anywhere.
static void make_printable(unsigned char *text) {
    while (*text) {
        size_t size = printable_size(text);
        if (size)
            text += size;
        else
            *text++ = '?';
    }
}

void vasti_describe(vast_error *error, vast_result code, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    make_printable((unsigned char *)error->message);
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
    case VAST_ERR_NOT_READY:
        return "not here yet";
    default:
        return "unknown error";
    }
}
