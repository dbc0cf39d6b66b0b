// Sorts any number of plants into their cells, by way of the disk, in memory that does not grow with them.
#ifndef APP_WORLD_CELLS_SORTER_H
#define APP_WORLD_CELLS_SORTER_H

#include "world/cells/cells.h"

// Plants of one cell that lie together in the file.
typedef struct cell_run {
    vast_cell_key key;
    size_t first, count;
} cell_run;

typedef struct cell_sorter {
    const world *w;
    FILE *file;
    size_t written;
    map_plants batch;
    ARRAY(cell_run) runs;
} cell_sorter;

// Call `cell_sorter_close` whatever this returns.
bool cell_sorter_open(cell_sorter *s, const world *w, vast_error *error);
void cell_sorter_close(cell_sorter *s);
bool cell_sorter_add(cell_sorter *s, const map_plant *plant, vast_error *error);
// Ends the adding, and appends the cells that got plants, in order.
bool cell_sorter_finish(cell_sorter *s, cell_keys *keys, vast_error *error);
// Appends the plants of one cell, in no order. Any number of threads may.
bool cell_sorter_read(const cell_sorter *s, const vast_cell_key *key, map_plants *plants, vast_error *error);

#endif
