#include "land/edit_journal.h"
#include "land/shape_edits.h"

enum { FEWEST_ENTRIES = 64, MOST_ENTRIES = 32768 };

vast_result vasti_journal_hold(vast_land *land, vast_error *error) {
    vasti_edit_log *log = land->log;
    if (!log->journal)
        log->journal = vasti_allocate(&land->host, 1, sizeof *log->journal, error);
    if (!log->journal)
        return VAST_ERR_MEMORY;
    log->journal->readers++;
    return VAST_OK;
}

void vasti_journal_let_go(vast_land *land) {
    vasti_journal *journal = land->log->journal;
    if (--journal->readers)
        return;
    vasti_release(&land->host, journal->ring, journal->capacity, sizeof *journal->ring);
    vasti_release(&land->host, journal, 1, sizeof *journal);
    land->log->journal = NULL;
}

static void lose_an_entry(vasti_journal *journal) {
    journal->first = ++journal->end;
}

static void try_to_grow(const vast_host *host, vasti_journal *journal) {
    const size_t capacity = journal->capacity ? 2 * journal->capacity : FEWEST_ENTRIES;
    vasti_journal_entry *ring = capacity <= MOST_ENTRIES ? vasti_allocate(host, capacity, sizeof *ring, NULL) : NULL;
    if (!ring)
        return;
    for (uint64_t i = journal->first; i < journal->end; i++)
        ring[i & (capacity - 1)] = *vasti_journal_at(journal, i);
    vasti_release(host, journal->ring, journal->capacity, sizeof *ring);
    journal->ring = ring;
    journal->capacity = capacity;
}

void vasti_journal_note_state(vast_land *land, const vast_cell_key *key, const vasti_plant_state *state) {
    vasti_journal *journal = land->log->journal;
    if (!journal || (key->grid == VAST_GRID_PLANTS && !vasti_land_has_cell(land, key)))
        return;
    if (journal->end - journal->first == journal->capacity)
        try_to_grow(&land->host, journal);
    journal->first += journal->end - journal->first == journal->capacity;
    if (journal->capacity)
        journal->ring[journal->end & (journal->capacity - 1)] = (vasti_journal_entry){*key, *state};
    journal->end++;
}

void vasti_journal_note_shape(vast_land *land, uint64_t key, uint64_t hash) {
    const vast_cell_key cell = vasti_shape_edit_key(key);
    vasti_journal_note_state(land, &cell, &(vasti_plant_state){.id = hash});
}

static void note_differences(vast_land *land, const vast_cell_key *key, const vasti_plant_states *before,
                             const vasti_plant_states *after) {
    size_t old = 0;
    for (size_t i = 0; i <= after->count; i++) {
        for (; old < before->count && (i == after->count || before->items[old].id < after->items[i].id); old++)
            vasti_journal_note_state(land, key, &(vasti_plant_state){.id = before->items[old].id});
        if (i == after->count)
            return;
        const bool had_it = old < before->count && before->items[old].id == after->items[i].id;
        if (!had_it || !vasti_plant_states_equal(&before->items[old], &after->items[i]))
            vasti_journal_note_state(land, key, &after->items[i]);
        old += had_it;
    }
}

void vasti_journal_note_cell(vast_land *land, const vast_cell_key *key, const vasti_edit_list *before) {
    const vasti_edited *edited = vasti_edit_log_find(land->log, key);
    if (!land->log->journal || !edited || edited->list.hash == before->hash)
        return;
    vasti_plant_states old = {0}, now = {0};
    if (vasti_plant_states_of(land, before, &old, NULL) == VAST_OK &&
        vasti_plant_states_of(land, &edited->list, &now, NULL) == VAST_OK)
        note_differences(land, key, &old, &now);
    else
        lose_an_entry(land->log->journal);
    VASTI_RELEASE_ARRAY(&land->host, old);
    VASTI_RELEASE_ARRAY(&land->host, now);
}
