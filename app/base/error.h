// The program's functions return false on failure, with the cause in a vast_error.
#ifndef APP_BASE_ERROR_H
#define APP_BASE_ERROR_H

#include <stdbool.h>
#include <vast/base.h>

#define PRINTF_LIKE(place) __attribute__((format(printf, place, (place) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        if (!(call))                                                                                                   \
            return false;                                                                                              \
    } while (0)
#define TRY_VAST(call) TRY((call) == VAST_OK)

// Sets the message, and is false.
#define fail(error, ...) (error_set(error, __VA_ARGS__), false)
// Puts a place, such as a file's name, before the message that is there, and is false.
#define blame(error, ...) (error_prefix(error, __VA_ARGS__), false)

// The same as `fail`, where the fault is in how the command was written and not in what it was given.
#define fail_usage(error, ...) (error_set(error, __VA_ARGS__), (error)->code = ERROR_USAGE, false)
#define ERROR_USAGE ((vast_result)100)

PRINTF_LIKE(2) void error_set(vast_error *error, const char *format, ...);
PRINTF_LIKE(2) void error_prefix(vast_error *error, const char *format, ...);
// Makes a result of the library out of a call that takes no vast_error.
bool check(vast_result result, vast_error *error);
// One line on standard error.
PRINTF_LIKE(1) void notice(const char *format, ...);

#endif
