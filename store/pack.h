// What a pack's reader and its writer share.
#ifndef VASTI_PACK_H
#define VASTI_PACK_H

#include "blobs.h"
#include "records.h"

// Grids of rows that no entry has for its key.
enum { VASTI_GRID_INFO = 100, VASTI_GRID_FILES = 101 };

// The bytes of its description, which hold its images, and its shapes. The connections to one pack share them, since
// they may take tens of megabytes.
typedef struct vasti_pack_shared vasti_pack_shared;

struct vast_pack {
    vasti_blobs blobs;
    vasti_info_record info;
    vasti_pack_shared *shared;
    vasti_model_reading model;
    vasti_material_record material;
    vasti_files_record files;
    const vast_pack_entry *files_of;
    vasti_bytes cell;
    VASTI_ARRAY(vast_placement) plants;
};

extern const vasti_format vasti_pack_format;

static inline vast_cell_key vasti_files_key(const vast_cell_key *cell) {
    return (vast_cell_key){VASTI_GRID_FILES, cell->grid, cell->x, cell->y, cell->z};
}

// Whether a row has the entry's own key.
static inline bool vasti_entry_has_row(const vast_pack_entry *entry) {
    uint32_t grid = entry->key.grid;
    return grid == VAST_GRID_MODEL || grid == VAST_GRID_MATERIAL || grid == VAST_GRID_PACKED_SHAPES ||
           entry->plant_count;
}

vast_result vasti_pack_read_info(vasti_blobs *blobs, vasti_info_record *record, vast_error *error);

// For a pack whose description has been read.
vast_result vasti_pack_read_shared(vast_pack *pack, vast_error *error);
// For one whose description has not.
vast_result vasti_pack_share(vast_pack *pack, const vast_pack *from, vast_error *error);
void vasti_pack_release_shared(vast_pack *pack);

#endif
