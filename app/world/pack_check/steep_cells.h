// A cell loads only if its plants lie within MOST_RELIEF_M of one another in height. This finds the few cells whose
// ground may be too steep for that, so that the rest need not be loaded to tell.
#ifndef APP_WORLD_PACK_CHECK_STEEP_CELLS_H
#define APP_WORLD_PACK_CHECK_STEEP_CELLS_H

#include "base/land_reader.h"
#include "world/cells/cells.h"

// Less a little, for rounding.
#define SAFE_RELIEF_M (MOST_RELIEF_M - 1.0)

// Loads a cell as a game would.
bool load_cell_to_check(const land_reader *ground, const vast_cell_key *key, vast_error *error);

// Takes the error of a cell that failed to load, and says whether to go on.
typedef bool cell_fault_handler(void *user, const vast_cell_key *key, vast_error *error);
// Loads each steep cell on these tiles of level 0. False if a tile cannot be read, or `fault` was false.
bool steep_cells_load(const land_reader *ground, const vast_layout *layout, const vast_cell_range *tiles,
                      cell_fault_handler *fault, void *user, vast_error *error);

#endif
