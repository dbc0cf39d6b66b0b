// Batches of placed plants, cut up by cell. The land's thread changes them, while loaders copy from them.
#ifndef VASTI_LAND_BATCHES_H
#define VASTI_LAND_BATCHES_H

#include "base/spin_lock.h"
#include "space/cell_map.h"

#include <vast/land.h>

// What a batch has in one cell.
typedef struct vasti_piece {
    vast_cell_key cell;
    struct vasti_batch *batch;
    vast_placed placed;
    bool has_props;                      // They clear the ground in the cells round it, too.
    struct vasti_piece *next, *previous; // In its cell, under the set's lock.
} vasti_piece;

// Its plants never change.
typedef struct vasti_batch {
    uint64_t key;
    size_t holders; // Under the set's lock.
    vast_placement *plants;
    vasti_piece *pieces; // By z, and then by x.
    size_t count, piece_count;
    bool has_props;
} vasti_batch;

// The maps hold addresses.
typedef struct vasti_batch_set {
    vasti_spin_lock lock;
    vasti_cell_map by_cell; // The first piece. Under the lock.
    vasti_cell_map by_key;
} vasti_batch_set;

// One loader's memory for a cell's placed plants. Start it zeroed.
typedef struct vasti_placed_memory {
    VASTI_ARRAY(const vasti_piece *) pieces;
    VASTI_ARRAY(vast_placement) plants;
    size_t source_grounded_count, source_other_count; // The source's come first in each part of a cell's plants.
} vasti_placed_memory;

// ---- For the land's thread

// Checks the caller's batch. The new one is held once.
vast_result vasti_batch_create(const vast_land *land, const vast_plant_batch *batch, vasti_batch **out,
                               vast_error *error);
// Whether a cell of plants may be different with and without the batch.
bool vasti_batch_changes(const vast_land *land, const vasti_batch *batch, const vast_cell_key *key);
// Whether a batch has this plant, or had it before the round.
bool vasti_land_shows_batch_plant(const vast_land *land, const vast_plant_id *id);
// NULL if there is none.
vasti_batch *vasti_batches_find(const vast_land *land, uint64_t key);
// Puts a batch, or with NULL none, in place of any with this key, and takes over its hold. Let go of `old`.
vast_result vasti_batches_put(vast_land *land, uint64_t key, vasti_batch *batch, vasti_batch **old, vast_error *error);
void vasti_batches_release(vast_land *land);

// ---- For any thread

// Accepts NULL.
void vasti_batch_let_go(const vast_land *land, vasti_batch *batch);
// A cell's placed plants: the source's, and those of the batches. They last until the next call.
vast_result vasti_loader_placed(vast_loader *loader, const vast_cell_key *key, vast_placed *out, vast_error *error);
// Whether one of those is the source's, and was felled in any cell.
bool vasti_loader_was_felled(const vast_loader *loader, const vast_placed *placed, size_t index);
void vasti_placed_memory_release(vasti_placed_memory *memory, const vast_host *host);

#endif
