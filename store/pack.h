// What a pack's reader and its writer share.
#ifndef VASTI_PACK_H
#define VASTI_PACK_H

#include "blobs.h"
#include "records.h"

// Grids of rows that no entry has for its key.
enum { VASTI_GRID_INFO = 100, VASTI_GRID_FILES = 101 };

struct vast_pack {
    vasti_blobs blobs;
    vasti_info_record info;
    vasti_model_reading model;
    vasti_files_record files;
    const vast_pack_entry *files_of;
    vasti_bytes cell;
    VASTI_ARRAY(vast_placement) plants;
};

extern const vasti_format vasti_pack_format;

static inline vast_cell_key vasti_files_key(const vast_cell_key *cell) {
    return (vast_cell_key){VASTI_GRID_FILES, cell->grid, cell->x, cell->y, cell->z};
}

vast_result vasti_pack_read_info(vasti_blobs *blobs, vasti_info_record *record, vast_error *error);

#endif
