// A hash of the bytes of each file of a world.
#ifndef APP_WORLD_BAKE_DIGESTS_H
#define APP_WORLD_BAKE_DIGESTS_H

#include "platform/threads.h"
#include "world/folder/folder.h"

// Fills one for each listed file. They are remembered in the cache, so a file is read only if it has been touched.
bool digests_find(const world_folder *folder, thread_pool *workers, uint64_t *digests, vast_error *error);

#endif
