// Runs the program as a user would, in the working directory.
#ifndef TEST_PROGRAM_H
#define TEST_PROGRAM_H

#include "support/test.h"

#include <jansson.h>
#include <sys/types.h>

#define FORMAT(place) __attribute__((format(printf, place, (place) + 1)))

// It lasts until the next run.
typedef struct outcome {
    int status;
    const char *out, *err;
    json_t *json; // Of `out`, if that is JSON.
} outcome;

// The arguments are split at spaces, except within single quotes. No shell sees them.
FORMAT(1) outcome run_command(const char *format, ...);
// Runs `vast`, and fails the test unless it succeeds.
FORMAT(1) outcome vast(const char *format, ...);
// Fails the test unless `vast` ends with this status, and a message that has `cause` in it.
FORMAT(3) void vast_refuses(int status, const char *cause, const char *format, ...);
// The number at a path such as "species.0.height_m".
double figure(outcome of, const char *keys);
uint64_t state_hash(outcome of);

// For a program that runs beside the test, with its output in NAME.out and NAME.err.
FORMAT(2) pid_t start_command(const char *name, const char *format, ...);
outcome finish_command(const char *name, pid_t process);

void write_text(const char *file, const char *text);
// Give it back with `free`. `size` may be NULL.
char *read_text_file(const char *file, size_t *size);
// Writes the first `size` bytes of a file to another.
void copy_start(const char *from, const char *to, size_t size);
// Of the names and bytes of every file in a folder, but for its cache.
uint64_t folder_hash(const char *folder);
// Links `data` in the working directory to VAST_TEST_DATA. Without that, the test program ends as skipped.
void link_test_data(void);

#endif
