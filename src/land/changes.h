// Changes to a running land. Each is shown to the loaders at once, or, while a round of cells is loading, when that has
// ended; see "stream/redo.h".
#ifndef VASTI_LAND_CHANGES_H
#define VASTI_LAND_CHANGES_H

#include "land/batches.h"
#include "land/region.h"
#include "land/shape_edits.h"
#include "stream/streamer.h"

typedef enum vasti_change_kind {
    VASTI_CHANGE_SHAPE,
    VASTI_CHANGE_BATCH,
    VASTI_CHANGE_RULES,
    VASTI_CHANGE_SOURCE
} vasti_change_kind;

// It holds what it points at. With no shape or batch, it removes the one that has its key.
typedef struct vasti_change {
    vasti_change_kind kind;
    uint64_t key; // A later change of the same kind and key takes its place.
    vasti_land_shape *shape;
    vasti_batch *batch;
    vasti_rules *rules;
    vasti_region source;
} vasti_change;

// Loaders read the batches and the source's revision.
struct vasti_changes {
    VASTI_ARRAY(vasti_change) waiting;
    vasti_cell_map waiting_by_key;
    bool cells_wait; // Some have `waits_to_be_outdated`.

    // A planting that was stored by a spot height would follow a shape by as much as that spot does. So its cell loads
    // again, which measures the ground under it, before any other change is made.
    bool has_unmeasured; // Some cell may have.
    bool has_had_shapes; // At run time.
    bool is_measuring;   // Whether the round does that.

    VASTI_ARRAY(vasti_region) regions; // Of the round.
    bool changes_depth;                // Whether tiles below level 0 may come or go with it.

    vasti_shape_edits shape_edits;
    vasti_batch_set batches;
    vasti_spin_lock source_lock;
    uint64_t source_revision;
};

// ---- For the land's thread

// For a land that has its streamer.
vast_result vasti_changes_create(vast_land *land, vast_error *error);
void vasti_changes_destroy(vast_land *land);

// Takes what the change holds, even if it fails.
vast_result vasti_land_change(vast_land *land, vasti_change *change, vast_error *error);
// NULL if none waits.
const vasti_change *vasti_land_waiting(const vast_land *land, vasti_change_kind kind, uint64_t key);
// Shows the loaders the changes that wait, unless a round keeps them out. After a failure the rest go on waiting.
vast_result vasti_land_catch_up(vast_land *land, vast_error *error);
// How many changes the streamer does not know of yet.
uint64_t vasti_land_changes_waiting(const vast_land *land);
// Redoes the cells that may have a placed plant which was felled in another cell before it moved.
void vasti_land_redo_strays(vast_land *land);
// For an edit that loaders see already: redoes a cell of plants, or it and the eight round it.
void vasti_land_redo_plants(vast_land *land, const vast_cell_key *key);
void vasti_land_redo_plants_round(vast_land *land, const vast_cell_key *key);
// Likewise, those of the nine that an id may have cleared, if it was a prop. That may be any that is still loading.
void vasti_land_redo_cleared_by(vast_land *land, const vast_plant_id *id);
// Whether any of the nine is.
bool vasti_land_loads_round(const vast_land *land, const vast_cell_key *key);

// Whether a change of the round may make this cell different.
bool vasti_land_round_holds(const vast_land *land, const vast_cell_key *key);

// In swap.c: the streamer's calls for the end of a round, and the end of a load whose cell must wait for that.
void vasti_land_own_rounds(vast_land *land);
vast_result vasti_land_hold_back(vast_land *land, vasti_tracked *tracked, vasti_cell *cell, vast_error *error);

// ---- For any thread

// Rises when the source's data has changed.
uint64_t vasti_land_source_revision(const vast_land *land);

#endif
