// What a pack's terrain was made from, place by place. It is kept in the pack as files of the terrain's entry, so that
// the next bake can tell where the ground has changed.
#ifndef APP_WORLD_BAKE_TERRAIN_NOTES_H
#define APP_WORLD_BAKE_TERRAIN_NOTES_H

#include "world/bake/plan.h"
#include "world/terrain/heightfield.h"

#include <vast/store.h>

typedef struct notes_head {
    uint64_t frame;     // A hash of all that every sample depends on.
    uint64_t region;    // A hash of where gaps are counted.
    uint64_t gap_count; // As in `base_grid`.
} notes_head;

typedef struct file_note {
    uint64_t stamp;
    int32_t level;
    uint32_t in_base;
    double box[4]; // The columns and rows that it is drawn on.
} file_note;

// For a block of the base.
typedef struct block_note {
    uint32_t voids; // A `block_voids`.
    float peak_m;
    uint32_t peak_column, peak_row;
} block_note;

// Starts zeroed.
typedef struct terrain_notes {
    notes_head head;
    ARRAY(file_note) files;
    ARRAY(block_note) blocks;
} terrain_notes;

// All but the blocks and the gaps, which are zero.
void terrain_notes_start(terrain_notes *notes, const heightfield *field, const plan *p);
// Draws the block if need be.
void terrain_notes_add_block(terrain_notes *notes, const heightfield *field, size_t index);
// False if the pack has none, or they do not fit the frame and the blocks of `like`.
bool terrain_notes_read(terrain_notes *notes, vast_pack *pack, const terrain_notes *like);
bool terrain_notes_write(const terrain_notes *notes, vast_pack_writer *writer, vast_error *error);
void terrain_notes_release(terrain_notes *notes);

#endif
