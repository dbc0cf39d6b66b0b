// How many of a rule's plants there is room for.
#ifndef APP_WORLD_IMPORT_SCATTER_ROOM_H
#define APP_WORLD_IMPORT_SCATTER_ROOM_H

#include "world/manifest/world.h"

// Says so if its spacing or its trunks leave room for fewer than it asks, with no other rule near. Returns how many
// grow on a hectare.
double scatter_room_report(const world *w, const vast_scatter_rule *rule);

#endif
