// Where the ground may differ from that of an old pack.
#ifndef APP_WORLD_BAKE_TERRAIN_CHANGE_H
#define APP_WORLD_BAKE_TERRAIN_CHANGE_H

#include "world/bake/terrain_notes.h"

// Starts zeroed. Give its boxes' items back with `free`.
typedef struct terrain_change {
    bool everywhere;
    sample_boxes boxes; // Otherwise, only in these.
} terrain_change;

// `notes` has been started. Unless the change is everywhere, this finishes them, resampling what it must.
bool terrain_change_find(terrain_change *out, const heightfield *field, const terrain_notes *old, terrain_notes *notes,
                         vast_error *error);

#endif
