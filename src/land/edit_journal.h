// The latest changes to a land's edits, in order, which its senders all read. A land with no sender has none.
#ifndef VASTI_LAND_EDIT_JOURNAL_H
#define VASTI_LAND_EDIT_JOURNAL_H

#include "land/plant_state.h"

typedef struct vasti_journal_entry {
    vast_cell_key key;
    vasti_plant_state state; // For a shape, its id is the hash of what was stored.
} vasti_journal_entry;

// Entries are numbered from the first ever. A sender that has fallen behind `first` must compare cells instead. So an
// edit never fails for want of memory here: the journal is only emptied.
typedef struct vasti_journal {
    vasti_journal_entry *ring;
    size_t capacity; // Zero, or a power of two.
    uint64_t first, end;
    size_t readers;
} vasti_journal;

vast_result vasti_journal_hold(vast_land *land, vast_error *error);
void vasti_journal_let_go(vast_land *land);

static inline const vasti_journal_entry *vasti_journal_at(const vasti_journal *journal, uint64_t number) {
    return &journal->ring[number & (journal->capacity - 1)];
}

// Each is given what an edit has left.
void vasti_journal_note_state(vast_land *land, const vast_cell_key *key, const vasti_plant_state *state);
void vasti_journal_note_shape(vast_land *land, uint64_t key, uint64_t hash);
// For a cell whose edits were exchanged for others.
void vasti_journal_note_cell(vast_land *land, const vast_cell_key *key, const vasti_edit_list *before);

#endif
