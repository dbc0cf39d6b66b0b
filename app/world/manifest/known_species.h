// Finding a species that a world must have already.
#ifndef APP_WORLD_MANIFEST_KNOWN_SPECIES_H
#define APP_WORLD_MANIFEST_KNOWN_SPECIES_H

#include "world/manifest/world.h"

// If there is none of this name, it fails and names the near match.
bool world_species_known(const world *w, const char *name, size_t *index, vast_error *error);

#endif
