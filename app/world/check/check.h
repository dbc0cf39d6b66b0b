// Looking for every fault of a world folder, a pack or a save.
#ifndef APP_WORLD_CHECK_CHECK_H
#define APP_WORLD_CHECK_CHECK_H

#include "world/cells/folders.h"
#include "world/manifest/world.h"

// Whichever of them `target` is. False if it cannot be looked at.
bool check_target(const char *target, faults *found, vast_error *error);

// The files of an open world, each apart from the others.
bool check_folder(const world *w, faults *found, vast_error *error);
bool check_cells(const world *w, const cell_folders *cells, faults *found, vast_error *error);

#endif
