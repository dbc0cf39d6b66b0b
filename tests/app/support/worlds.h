// Small worlds, and what their packs hold.
#ifndef TEST_WORLDS_H
#define TEST_WORLDS_H

#include "app/support/program.h"

#include <vast/store.h>

// Runs a command of `vast` in this process, which spares starting the program. Gives its exit status.
int vast_here(const char *line);
// The same, where it must succeed, with what it says left in here.err.
void vast_quietly(const char *line);

// In a new scratch folder, makes "w": ground at 100 + x/100 + y/10 over 2 km, an oak and a birch from tree.obj, and
// five plants in the cells 0_-1, 1_-1, 2_-1 and 4_-5.
void make_small_world(void);
// Creates the folders above it.
void write_file(const char *file, const void *data, size_t size);
// Bytes that do not compress.
void write_noise(const char *file, size_t size);
// Replaces the first `from` in a file.
void edit_text(const char *file, const char *from, const char *to);
void copy_folder(const char *from, const char *to);
// Of all that a game can read from a pack, but for a named cell called "ballast".
uint64_t pack_hash(const char *file);

#endif
