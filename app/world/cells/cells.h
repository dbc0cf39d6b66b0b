// The placed plants of a world: cells/<x>_<z>/plants.csv. Any number of threads may read, or write different cells.
#ifndef APP_WORLD_CELLS_CELLS_H
#define APP_WORLD_CELLS_CELLS_H

#include "world/cells/plant.h"

enum { MOST_CELL_PLANTS = 1 << 22 };
// The most that a patch can span in height: 64 subcells of 32 m.
enum { MOST_RELIEF_M = 2048 };

typedef ARRAY(vast_cell_key) cell_keys;
// Whether a name within cells/ is the plants of a cell, and of which.
bool cell_of_file(const char *name, vast_cell_key *key);
// From north to south, and then from west to east.
int cell_compare(const void *a, const void *b);
// Appends the cells that have a file of plants, and sorts them.
bool cells_list(const world *w, cell_keys *keys, vast_error *error);
// Appends a cell's plants, in the order of their ids. A cell with no file has none.
bool cell_read(const world *w, const vast_cell_key *key, map_plants *plants, vast_error *error);
// Gives each good line to `visit` and each bad one to `fault`, and does not look for repeated ids.
typedef void cell_visitor(void *user, size_t line, const map_plant *plant);
bool cell_scan(const world *w, const vast_cell_key *key, cell_visitor *visit, table_fault *fault, void *user,
               vast_error *error);
// Stages a cell's file, in the order of the ids.
bool cell_write(const world *w, const vast_cell_key *key, map_plants *plants, vast_error *error);

#endif
