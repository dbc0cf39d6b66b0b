// The terrain tiles that cover an area once, as a game loads them: with shapes, insets and detail.
#ifndef APP_WORLD_EXPORT_TILES_H
#define APP_WORLD_EXPORT_TILES_H

#include "world/export/export.h"

typedef struct area_tile {
    vast_cell_key key; // As the land has it.
    double west_m, north_m, spacing_m;
} area_tile;

typedef bool tile_visitor(void *user, const area_tile *tile, vast_error *error);

// How many tiles of this level, from 0 up, meet the area.
double tiles_count(const exporting *e, uint32_t level);
// The coarsest level whose samples are no more than `step_m` apart, or else 0.
uint32_t tiles_level_for(const exporting *e, double step_m);
// Visits the tiles of that level. Finer ones take the place of any that has them and is coarser than `step_m`.
bool tiles_each(const exporting *e, double step_m, tile_visitor *visit, void *user, vast_error *error);

#endif
