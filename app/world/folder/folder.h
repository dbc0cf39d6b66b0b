// A world folder, held for one command. Changes are staged, and then all of them happen or none.
#ifndef APP_WORLD_FOLDER_FOLDER_H
#define APP_WORLD_FOLDER_FOLDER_H

#include "world/folder/listing.h"

enum { WORLD_NAME_SIZE = 256 };

typedef struct world_folder {
    path root;
    listing listing; // As it was when it was opened, or last committed.
    int lock;
    bool created; // By this command, so it goes again unless there is a commit.
} world_folder;

// Waits for any other vast that holds it, and completes a commit that was cut short. `found` may be NULL.
bool folder_open(world_folder *folder, const char *name, bool create, faults *found, vast_error *error);
// Drops what was staged and not committed.
void folder_close(world_folder *folder);
// Where to write what will become `name` within the world.
path folder_staged(const world_folder *folder, const char *name);
// The commit will remove this file of the world, unless one of its name is staged too, and any folder that it leaves
// empty.
bool folder_stage_removal(const world_folder *folder, const char *name, vast_error *error);
bool folder_removes(const world_folder *folder, const char *name);
// A file whose bytes would stay the same is left alone.
bool folder_commit(world_folder *folder, vast_error *error);
// The name of a file in `.cache`, which this makes if need be.
bool folder_cached(const world_folder *folder, const char *name, path *out, vast_error *error);

// Refuses a file that a command is to write, if it would take the place of one that the world in `root` is made of.
bool folder_check_output(const char *root, const char *file, vast_error *error);

#endif
