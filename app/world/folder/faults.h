// What `vast check` has found. A reader that is given no `faults` stops at the first.
#ifndef APP_WORLD_FOLDER_FAULTS_H
#define APP_WORLD_FOLDER_FAULTS_H

#include "base/error.h"
#include "base/memory.h"

typedef ARRAY(char *) messages;

typedef struct faults {
    messages errors;
    messages warnings; // These do not stop a bake or a game.
} faults;

// Takes `error` down, and is true, so that the caller goes on. With no `faults` it is false.
bool faults_add(faults *found, const vast_error *error);
PRINTF_LIKE(2) void faults_error(faults *found, const char *format, ...);
PRINTF_LIKE(2) void faults_warn(faults *found, const char *format, ...);
// Moves all of `from` to the end of `found`.
void faults_take(faults *found, faults *from);
void faults_release(faults *found);

#endif
