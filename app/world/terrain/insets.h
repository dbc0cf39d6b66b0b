// Which terrain files are baked finer than the world's samples, and the areas in which finer tiles are stored for them.
#ifndef APP_WORLD_TERRAIN_INSETS_H
#define APP_WORLD_TERRAIN_INSETS_H

#include "world/manifest/world.h"

enum { MOST_BLEND_LEVEL = 5 };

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
// An inset is blended into ground of level `under` with cells up to those of this level.
int inset_blend_level(const vast_layout *layout, int under);
// In the layout's samples: how far from an inset the ground may change.
double inset_reach(const vast_layout *layout);
// The `sample_box` that holds a file.
void inset_file_box(const world *w, const raster_extent *extent, const vast_layout *layout, double box[4]);
// Adds to `out`. `extents` has one for each file.
bool insets_list(const world *w, const raster_extent *extents, const vast_layout *layout, inset_list *out,
                 vast_error *error);

#endif
