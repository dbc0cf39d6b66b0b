// world.json, to and from a `world`.
#ifndef APP_MANIFEST_H
#define APP_MANIFEST_H

#include "world/world.h"

bool manifest_read(world *w, const char *file, vast_error *error);
bool manifest_write(const world *w, const char *file, vast_error *error);
// Whether the library accepts the world's cells and rules.
bool manifest_check(const world *w, vast_error *error);

#endif
