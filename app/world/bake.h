// From a world folder to a pack.
#ifndef APP_BAKE_H
#define APP_BAKE_H

#include "world/world.h"

#include <vast/store.h>

// The file appears whole or not at all.
bool bake(const world *w, const char *file, vast_error *error);
// The pack to read for a target: the target itself, or a folder's cached bake, which is renewed if need be.
bool bake_if_needed(const char *target, path *pack, vast_error *error);
// The same, opened.
bool open_target(const char *target, path *file, vast_pack **pack, vast_error *error);

#endif
