// Runs work in a process of its own, and makes something go wrong at one of the calls with which it changes a file.
#ifndef TEST_MISHAP_H
#define TEST_MISHAP_H

#include "support/test.h"

typedef enum mishap {
    MISHAP_KILL,
    MISHAP_FULL_DISK, // From that call on.
    MISHAP_FULL_ONCE, // For that call alone, which shows up a failure that is not noticed.
    MISHAP_KINDS
} mishap;

typedef struct mishap_outcome {
    bool struck;   // False if the work had fewer such calls than `step`.
    bool finished; // False if it was killed.
    int result;
} mishap_outcome;

// `step` counts from zero. Standard error goes to mishap.err. Skips the test where the kernel cannot do this.
mishap_outcome run_with_mishap(mishap kind, size_t step, int (*work)(void *user), void *user);

#endif
