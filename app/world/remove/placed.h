// For the files of this folder.
#ifndef APP_WORLD_REMOVE_PLACED_H
#define APP_WORLD_REMOVE_PLACED_H

#include "world/manifest/world.h"

// By a name as `text_name` spells it. False if there is none.
bool species_find(const world *w, const char *name, size_t *index);
bool placed_count_of(const world *w, size_t species, size_t *count, vast_error *error);

#endif
