// The record of what was felled and planted. The land's thread changes it, while loaders copy from it.
#ifndef VASTI_EDIT_LOG_H
#define VASTI_EDIT_LOG_H

#include "base/spin_lock.h"
#include "space/cell_map.h"

#include <vast/land.h>

// These numbers are stored. The plantings differ in where their `ground_m` was measured.
typedef enum vasti_edit_kind {
    VASTI_PLANTED_UNMEASURED = 0, // Nowhere: version 1 kept only the plant's own height.
    VASTI_FELLED = 1,
    VASTI_PLANTED = 2,                // Under the plant.
    VASTI_PLANTED_BY_SPOT_HEIGHT = 3, // At the cell's nearest spot height, since the finest tile was not loaded.
    VASTI_EDIT_KINDS
} vasti_edit_kind;

// The bits of a felling's stored tag.
enum {
    VASTI_OF_A_BATCH = 1,  // Its id names it in its own cell alone.
    VASTI_MAYBE_A_PROP = 2 // It may have cleared plants, in the cells round it too.
};

typedef struct vasti_edit {
    vast_placement plant; // Flat, from the cell's corner. A felled plant has only its id, and perhaps that tag.
    uint64_t species_key;
    double cell_m;  // With cells of another width, the same key and id name another place and another plant.
    float ground_m; // The finest ground when it was planted. The plant rises as far as that ground does.
    uint8_t kind;
    bool unmatched; // It did not fit when its cell last loaded. This is not stored.
} vasti_edit;

// One cell's edits, in the order that they were made.
typedef struct vasti_edit_list {
    VASTI_ARRAY(vasti_edit) edits;
    uint64_t hash; // Of all that is stored of them. Zero if there are none.
} vasti_edit_list;

typedef struct vasti_edited {
    vast_cell_key key;
    vasti_edit_list list;
    uint64_t revision; // Of the land, after its last edit here.
    bool checked;      // Whether its edits' `unmatched` are known.
    uint64_t digest;   // See `vasti_land_digest`. It is of the list that had the next hash.
    uint64_t digested_hash;
    // A blocked Bloom filter of the ids (Putze, Sanders and Singler, 2007), so that an id's first edit reads no other.
    // Its count is a power of two, or zero while the list is short or has just been replaced.
    uint64_t *id_filter;
    size_t id_filter_count;
} vasti_edited;

// Only the land's thread writes to it, so that thread reads it without the lock.
typedef struct vasti_edit_log {
    vast_host host;
    vasti_spin_lock lock;
    VASTI_ARRAY(vasti_edited) cells;
    vasti_cell_map by_key;
    bool follows_ids;     // Whether a placed plant's id names it in any cell.
    vasti_cell_map by_id; // If so, each felled id but the batches'.
    bool has_lost_met_id; // An id that a load met is no longer felled, so some cell may lack its plant.
    bool may_have_strays; // An id has been felled where its plant was not found, so some cell may still have that.
    uint64_t revision, saved_revision;
    bool ever_saved;
    bool is_unsavable;             // It has had a receiver, whose edits are no save's.
    struct vasti_journal *journal; // While the land has senders.
    uint64_t senders_made;
    struct vasti_inbox *inbox; // While it has a receiver.
} vasti_edit_log;

uint64_t vasti_edits_hash(const vasti_edit_list *list);
void vasti_edit_log_release(vasti_edit_log *log);

// ---- For the land's thread

// NULL if the cell was never edited.
vasti_edited *vasti_edit_log_find(const vasti_edit_log *log, const vast_cell_key *key);
// How many of the cell's edits a search for an id must read: all, or nearly always none if it has no edit. Accepts
// NULL.
size_t vasti_edits_to_search(const vasti_edited *cell, uint64_t id);
// Makes room to append so many more edits to a cell.
vast_result vasti_edit_log_reserve(vasti_edit_log *log, const vast_cell_key *key, size_t more, vasti_edited **out,
                                   vast_error *error);
void vasti_edit_log_append(vasti_edit_log *log, vasti_edited *cell, const vasti_edit *edit);
void vasti_edit_log_remove_planting(vasti_edit_log *log, vasti_edited *cell, size_t index);
// Removes every edit of the ids that are chosen.
void vasti_edit_log_forget(vasti_edit_log *log, vasti_edited *cell, bool (*is_chosen)(const void *user, uint64_t id),
                           const void *user);
// Exchanges a cell's edits for `list`. They count as saved, and as not checked.
vast_result vasti_edit_log_replace(vasti_edit_log *log, const vast_cell_key *key, vasti_edit_list *list,
                                   vast_error *error);
// Exchanges them for a loader's copy, which says which of them fit, and may have measured the ground better.
void vasti_edit_log_adopt(vasti_edit_log *log, vasti_edited *cell, vasti_edit_list *copy);
// Notes that a load met the placed plant with this felled id.
void vasti_edit_log_mark_met(vasti_edit_log *log, uint64_t id);
// Whether an edit found no plant, in its own cell or another.
bool vasti_edit_log_unmatched(const vasti_edit_log *log, const vasti_edit *edit);

// ---- For any thread

vast_result vasti_edit_log_copy(vasti_edit_log *log, const vast_cell_key *key, vasti_edit_list *out, vast_error *error);
// Whether a plant with this id was felled in any cell. Always false unless the log follows ids.
bool vasti_edit_log_fells(vasti_edit_log *log, uint64_t id);

#endif
