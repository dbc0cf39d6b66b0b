// Places in a world folder, as a user gives them.
#ifndef APP_WORLD_MANIFEST_WORLD_COORDS_H
#define APP_WORLD_MANIFEST_WORLD_COORDS_H

#include "world/geo/coords.h"
#include "world/manifest/world.h"

// Call `coords_close` before `world_close`. The land's metres need an origin, so with those a world that has none gets
// the map's zero. With the others, call `world_anchor` on a place of the map before asking for the land's.
static inline coords world_coords(world *w, coords_kind kind) {
    if (kind == COORDS_LAND)
        world_anchor(w, 0, 0);
    return (coords){
        .kind = kind, .terrain_crs = w->terrain_crs, .map_crs = w->crs, .map_x = w->map_x, .map_y = w->map_y};
}

#endif
