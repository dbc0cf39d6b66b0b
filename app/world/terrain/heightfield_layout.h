// Where the samples of a world's terrain lie, on a plane or a ring.
#ifndef APP_WORLD_TERRAIN_HEIGHTFIELD_LAYOUT_H
#define APP_WORLD_TERRAIN_HEIGHTFIELD_LAYOUT_H

#include "world/manifest/world.h"

// It has no columns if the world is flat and has no terrain. It opens only the files whose place world.json does not
// remember (see `footprints_remember`).
bool heightfield_layout(const world *w, vast_layout *layout, vast_error *error);
// The same, from one extent for each file.
bool heightfield_layout_from(const world *w, const raster_extent *extents, vast_layout *layout, vast_error *error);
// Whether a point, in the land's metres, is on the samples or within half a spacing of them.
bool heightfield_covers(const vast_layout *layout, double x_m, double z_m);
// Within the samples. Zero if there are none.
double heightfield_hectares(const vast_layout *layout);
// Whether the terrain, with what is staged, can be baked.
bool heightfield_check(const world *w, vast_error *error);

// Of a world with no terrain. On a ring it is fine enough for the floor to look round.
double heightfield_level_spacing_m(const world *w);

#endif
