// Reporting bad input, and asserting our own invariants.
#ifndef VASTI_ERROR_H
#define VASTI_ERROR_H

#include <assert.h>
#include <vast/base.h>

#define VASTI_ASSERT(condition) assert(condition)

// To gcc on Windows, "printf" means the old one of msvcrt, which lacks %zu. C17 code gets mingw-w64's own.
#if defined(__clang__)
__attribute__((format(printf, 3, 4)))
#elif defined(__GNUC__)
__attribute__((format(gnu_printf, 3, 4)))
#endif
void vasti_describe(vast_error *error, vast_result code, const char *format, ...);

// Fills `error` and gives `code`. A macro, so that static analysis sees that the result is not VAST_OK.
#define vasti_fail(error, code, ...) (vasti_describe(error, code, __VA_ARGS__), (vast_result)(code))

#define VASTI_TRY(call)                                                                                                \
    do {                                                                                                               \
        vast_result tried = (call);                                                                                    \
        if (tried != VAST_OK)                                                                                          \
            return tried;                                                                                              \
    } while (0)

#endif
