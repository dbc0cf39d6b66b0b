// The place of a pack, held by one bake at a time.
#ifndef APP_BAKE_OUTPUT_H
#define APP_BAKE_OUTPUT_H

#include "world/folder/folder.h"

typedef struct pack_output {
    path file, folder;
    path partial; // An empty file beside it, for a new pack. It is also the lock.
    int lock;
    bool replaced;
} pack_output;

// Call `output_close` whatever this returns.
bool output_open(pack_output *out, const char *file, const world_folder *world, vast_error *error);
// Empties the partial file.
bool output_restart(pack_output *out, vast_error *error);
// Makes the partial file the pack.
bool output_replace(pack_output *out, vast_error *error);
void output_close(pack_output *out);

#endif
