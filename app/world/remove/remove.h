// Taking things out of a world, each by the name that a user knows it by. Like an import, each stages its change, and
// `world_commit` makes it. One that fails, as when the thing is still in use, says why; close the world then.
// The map's origin, the grid of samples, and every other key and id stay as they are.
#ifndef APP_WORLD_REMOVE_REMOVE_H
#define APP_WORLD_REMOVE_REMOVE_H

#include "world/manifest/world.h"

// `done` gets words for what went, such as `the rule 00000000000000aa, which grew oak`.
typedef bool remover(world *w, const char *name, path *done, vast_error *error);

remover remove_species;  // With its model.
remover remove_rule;     // By its key, or by its species if that has no other.
remover remove_shape;    // Or all that one import made.
remover remove_material; // With its texture.
remover remove_terrain;  // By its file, with or without the ending.
remover remove_plants;   // The placed ones of a table, by its name or key, or of a species.

#endif
