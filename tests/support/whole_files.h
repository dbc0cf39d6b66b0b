// Files as a player or a sync client handles them.
#ifndef TEST_WHOLE_FILES_H
#define TEST_WHOLE_FILES_H

#include "support/test.h"

// As `cp` does: a file that is at `to` is overwritten where it lies.
void copy_whole_file(const char *from, const char *to);
size_t size_of_file(const char *file);
uint64_t hash_of_file(const char *file);

#endif
