// Adding a table of stars to a world. It stages its change; `world_commit` makes it.
#ifndef APP_WORLD_IMPORT_STARS_H
#define APP_WORLD_IMPORT_STARS_H

#include "world/stars/star_table.h"

// A star that is there already is replaced.
bool import_stars(world *w, const char *file, const star_options *options, vast_error *error);

#endif
