// What every command's change to a world must pass before it is committed, so that no command leaves a world that fails
// `vast check`. Its cost follows the change, and not the world.
#ifndef APP_WORLD_CHECK_CHANGE_H
#define APP_WORLD_CHECK_CHANGE_H

#include "world/manifest/world.h"

bool check_change(const world *w, vast_error *error);

// ---- Its parts

typedef struct world_change {
    world after;  // As its new world.json reads back, in the world's folder.
    world staged; // The same, whose folder is that of the staged files. It owns only its listing.
    bool new_rules;
    path scratch; // A folder.
} world_change;

// Whether a file, by its name from the world's folder, is staged.
bool change_has(const world_change *c, const char *name);
// Whether each cell that the change touches can still load.
bool check_changed_cells(const world_change *c, vast_error *error);

#endif
