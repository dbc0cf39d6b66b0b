// Finds the few cells that shapes may have made too crowded to load, and loads them to tell.
#ifndef APP_WORLD_PACK_CHECK_SHAPED_CELLS_H
#define APP_WORLD_PACK_CHECK_SHAPED_CELLS_H

#include "world/pack_check/steep_cells.h"

// A wide shape over cells where little grows would otherwise take hours.
enum { MOST_SHAPED_LOADS = 4096 };
#define SHAPED_LOADS_WARNING "shapes make so many cells crowded that only %d were tried; those loaded"

typedef struct shaped_search {
    const land_reader *ground;
    const vast_layout *layout;
    const vast_land_shape *shapes; // Those of the land.
    size_t shape_count;
    double cell_plants; // The most that the rules grow in a cell with no shapes.
    double area[4];     // Where to look, in the land's metres: the least x and z, then the greatest.
    cell_fault_handler *fault;
    void *user;
    size_t loads; // Starts at zero. If it reaches the limit, some cells were not loaded.
} shaped_search;

double rules_cell_plants(const vast_scatter_rule *rules, size_t count, double cell_m);
// False if `fault` was.
bool shaped_cells_load(shaped_search *search, vast_error *error);

#endif
