// A barrow by the lake, and the crypt that its door leads to. The crypt is a cell of no grid, a thousand kilometres
// down: it is pinned as the walker nears the door, and unloaded when the walker has gone.
#ifndef APP_SCENES_FOREST_DUNGEON_H
#define APP_SCENES_FOREST_DUNGEON_H

#include "render/land/land_renderer.h"
#include "scenes/forest/building.h"

#include <vast/motion.h>

typedef struct dungeon {
    vast_streamer *streamer;
    building barrow;
    building *crypt; // NULL unless its cell is loaded.
    bool pinned, inside;
} dungeon;

// Call `dungeon_destroy` whatever this returns.
bool dungeon_create(dungeon *d, const vast_pos *door, vast_error *error);
void dungeon_destroy(dungeon *d);
// Each tick: loads or unloads the crypt, and moves `feet` if they have crossed a threshold.
bool dungeon_follow(dungeon *d, vast_pos *feet, vast_error *error);
bool dungeon_enter(dungeon *d, vast_pos *feet, vast_error *error);
void dungeon_collide(const dungeon *d, vast_probe *probe);
// Inside: whether the way is clear for some steps.
bool dungeon_has_room(const dungeon *d, const vast_pos *feet, vast_dvec3 heading);
// Adds its structures and lights.
void dungeon_show(const dungeon *d, double time_s, land_view *view);

#endif
