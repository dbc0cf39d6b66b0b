/// Results, errors, and the memory and threads that the host lends.
///
/// Rules that hold for every header:
/// - Lengths are metres, times seconds and angles radians, unless a name or a comment says otherwise.
/// - A call that fails changes nothing, its outputs included. `error` may always be NULL. A call with no `error` fails
///   only for what its result says in full.
/// - No call keeps a pointer that it is given, unless it says so. What a `create` or an `open` gives is the caller's,
///   until its `destroy` or `close`, which accept NULL.
/// - In a struct that starts with `struct_size`, set that to its size; zero is the default of any field that has one.
///   In an array of them, the first element's `struct_size` is the stride. Leave `reserved` fields zero.
/// - Every call may run on any thread, and says what it does to the objects that threads may share. Any number of
///   calls may read an object at once. While one changes it, no other may use it. "Threads: any" shares nothing but the
///   plain values that it is given.
#ifndef VAST_BASE_H
#define VAST_BASE_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define VAST_API __attribute__((visibility("default")))
#else
#define VAST_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/// The release that these headers are from. A program built against one runs with any later one of that major version.
#define VAST_VERSION_MAJOR 1
#define VAST_VERSION_MINOR 0
#define VAST_VERSION_PATCH 0

/// The release that is linked, as major · 10,000 + minor · 100 + patch. Threads: any.
VAST_API uint32_t vast_version(void);

typedef int32_t vast_result;
enum {
    VAST_OK = 0,
    VAST_ERR_ARGUMENT = 1,  ///< A NaN, a size that is not positive, text that does not parse.
    VAST_ERR_RANGE = 2,     ///< A position at or past ±2^94 m, or a cell index past 64 bits.
    VAST_ERR_MEMORY = 3,    ///< The allocator refused.
    VAST_ERR_STALE = 4,     ///< The frame or load that a handle named is gone.
    VAST_ERR_NOT_FOUND = 5, ///< No such key.
    VAST_ERR_LIMIT = 6,     ///< Past a documented limit.
    VAST_ERR_CORRUPT = 7,   ///< Stored bytes are cut off or damaged.
    VAST_ERR_VERSION = 8,   ///< Made by a newer vast.
    VAST_ERR_IO = 9,        ///< A file could not be read or written.
    VAST_ERR_NOT_READY = 10 ///< A source's bytes are not here yet. Nothing is wrong: call again later.
};

/// Why a call failed. Written on failure only.
typedef struct vast_error {
    vast_result code;
    char message[508]; ///< One line of UTF-8 that names the cause.
} vast_error;

/// A few words for a result, for calls that take no `vast_error`. Never NULL. Threads: any.
VAST_API const char *vast_result_text(vast_result result);

/// What the host lends. An object copies it when created. NULL stands for the C heap.
/// The allocator is called from whichever threads call the library.
typedef struct vast_host {
    uint64_t struct_size;
    uint64_t no_simd; ///< Nonzero: use the scalar kernels, which give the same results.
    void *user;
    void *(*allocate)(void *user, size_t size, size_t alignment);             ///< May return NULL.
    void (*release)(void *user, void *memory, size_t size, size_t alignment); ///< Set both or neither.
    /// Runs `job(context, i)` once for each i below `count`, on any threads, and returns when all have. Default: a
    /// loop.
    void (*parallel_for)(void *user, size_t count, void (*job)(void *context, size_t index), void *context);
} vast_host;

/// A 64-bit hash that is the same on every machine and in every release. Not cryptographic. Threads: any.
VAST_API uint64_t vast_hash(uint64_t seed, const void *bytes, size_t size);

#ifdef __cplusplus
}
#endif
#endif
