// The place of a pack, held by one bake at a time.
#ifndef APP_WORLD_BAKE_OUTPUT_H
#define APP_WORLD_BAKE_OUTPUT_H

#include "world/folder/folder.h"

typedef struct pack_output {
    path file, folder;
    path partial;   // Beside it, for a new pack.
    path lock_file; // Apart from the files that SQLite locks: on NFS and SMB, the two kinds of lock meet.
    int lock;
} pack_output;

// Call `output_close` whatever this returns.
bool output_open(pack_output *out, const char *file, const world_folder *world, vast_error *error);
// Removes the partial file, for a new one to be written.
bool output_restart(pack_output *out, vast_error *error);
// Makes the partial file a copy of the pack, to be patched.
bool output_copy(pack_output *out, vast_error *error);
// Makes the partial file the pack.
bool output_replace(pack_output *out, vast_error *error);
void output_close(pack_output *out);

#endif
