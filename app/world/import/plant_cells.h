// Stages the cells of an import, once each row has its plant or is known to be new.
#ifndef APP_WORLD_IMPORT_PLANT_CELLS_H
#define APP_WORLD_IMPORT_PLANT_CELLS_H

#include "world/identity/revision.h"

typedef struct cell_changes {
    const cell_sorter *rows;
    const candidates *matched;
    const revision *revision;
    uint64_t table;        // The key that the rows' plants get.
    const uint64_t *named; // The plants' ids that rows gave, in order.
    size_t named_count;
} cell_changes;

typedef struct change_counts {
    size_t added, changed;
    size_t edits_kept, edits_lost; // Plants that were edited in the world, and whose rows are the same or are not.
} change_counts;

bool plant_cells_stage(const cell_changes *changes, change_counts *counts, vast_error *error);

#endif
