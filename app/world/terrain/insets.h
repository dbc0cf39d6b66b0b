// Which terrain files are baked finer than the world's samples, and the areas in which finer tiles are stored for them.
#ifndef APP_WORLD_TERRAIN_INSETS_H
#define APP_WORLD_TERRAIN_INSETS_H

#include "world/manifest/world.h"

// An inset is blended into the ground under it with cells up to those of this level, and changes it up to two of them
// away, which is counted here in the world's samples.
enum { INSET_BLEND_LEVEL = 2, INSET_REACH = (2 << INSET_BLEND_LEVEL) + 1 };

// As many as the largest terrain has at level 0.
enum { MOST_INSET_TILES = MOST_TERRAIN_SIDE / VAST_TILE_QUADS * (MOST_TERRAIN_SIDE / VAST_TILE_QUADS) };

typedef ARRAY(vast_terrain_inset) inset_list;

// In columns and rows of the layout: the least of each, and then the greatest.
typedef struct sample_box {
    double at[4];
} sample_box;
typedef ARRAY(sample_box) sample_boxes;

// The level at which a file is baked: zero, or for an inset less.
int inset_level(const world *w, size_t index, const vast_layout *layout);
// The `sample_box` that holds a file.
void inset_file_box(const world *w, const raster_extent *extent, const vast_layout *layout, double box[4]);
// Adds to `out`. `extents` has one for each file.
bool insets_list(const world *w, const raster_extent *extents, const vast_layout *layout, inset_list *out,
                 vast_error *error);

#endif
