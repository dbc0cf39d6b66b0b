// A world folder, held for one command. Changes are staged, and then all of them happen or none.
#ifndef APP_FOLDER_H
#define APP_FOLDER_H

#include "base/files.h"

typedef struct world_folder {
    path root;
    int lock;
    bool created; // By this command, so it goes again unless there is a commit.
} world_folder;

// Waits for any other vast that holds it, and completes a commit that was cut short.
bool folder_open(world_folder *folder, const char *name, bool create, vast_error *error);
// Drops what was staged and not committed.
void folder_close(world_folder *folder);
// Where to write what will become `name` within the world.
path folder_staged(const world_folder *folder, const char *name);
bool folder_commit(world_folder *folder, vast_error *error);

#endif
