// Looking for every fault of a pack.
#ifndef APP_WORLD_PACK_CHECK_PACK_CHECK_H
#define APP_WORLD_PACK_CHECK_PACK_CHECK_H

#include "world/folder/faults.h"

#include <vast/store.h>

// Reads all of it, and loads each cell that has placed plants or steep ground as a game would. `name` is for messages.
void check_pack(vast_pack *pack, const char *name, faults *found);
// Whether all of it can be read.
bool pack_is_whole(vast_pack *pack);

#endif
