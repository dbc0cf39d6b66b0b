// What a command reads when it is given a world: a pack, or the bake that a folder keeps in its .cache.
#ifndef APP_WORLD_BAKE_OPEN_TARGET_H
#define APP_WORLD_BAKE_OPEN_TARGET_H

#include "base/files.h"

#include <vast/store.h>

// Brings a folder's bake up to date first. `file` gets the pack's name.
bool open_target(const char *target, path *file, vast_pack **pack, vast_error *error);

#endif
