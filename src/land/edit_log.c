#include "land/edit_log.h"
#include "base/hash.h"

#include <string.h>

// A value in `by_id` counts the fellings of its id in twos, and its lowest bit is set once a load has met the plant.
enum { MET = 1, ONE_FELLING = 2 };
// A loader takes the lock for this many edits at a time, so that the land's thread never waits long.
enum { EDITS_A_COPY = 64 };
enum { FEWEST_FILTERED = 32, IDS_A_FILTER_WORD = 2, FILTER_BITS_AN_ID = 6 };

static uint64_t hash_with(uint64_t hash, const vasti_edit *edit) {
    // A species' index is left out, since it is not stored.
    vast_placement plant = edit->plant;
    plant.species = edit->kind;
    hash = vast_hash(hash ^ edit->species_key, &plant, sizeof plant);
    return vast_hash(hash, (double[]){edit->cell_m, edit->ground_m}, 2 * sizeof(double));
}

uint64_t vasti_edits_hash(const vasti_edit_list *list) {
    uint64_t hash = 0;
    for (size_t i = 0; i < list->edits.count; i++)
        hash = hash_with(hash, &list->edits.items[i]);
    return hash;
}

// ---- The filter of a cell's ids

static uint64_t *filter_word(const vasti_edited *cell, uint64_t id, uint64_t *bits) {
    uint64_t hash = vasti_mix(id);
    *bits = 0;
    for (int i = 0; i < FILTER_BITS_AN_ID; i++, hash >>= 6)
        *bits |= UINT64_C(1) << (hash & 63);
    return &cell->id_filter[hash & (cell->id_filter_count - 1)];
}

size_t vasti_edits_to_search(const vasti_edited *cell, uint64_t id) {
    uint64_t bits = 0;
    const uint64_t word = cell && cell->id_filter ? *filter_word(cell, id, &bits) : 0;
    return cell && (word & bits) == bits ? cell->list.edits.count : 0;
}

static void add_to_filter(const vasti_edited *cell, uint64_t id) {
    uint64_t bits;
    if (cell->id_filter) {
        uint64_t *word = filter_word(cell, id, &bits);
        *word |= bits;
    }
}

static void refill_filter(const vasti_edited *cell) {
    if (!cell->id_filter)
        return;
    memset(cell->id_filter, 0, cell->id_filter_count * sizeof *cell->id_filter);
    for (size_t i = 0; i < cell->list.edits.count; i++)
        add_to_filter(cell, cell->list.edits.items[i].plant.id);
}

static void drop_filter(const vasti_edit_log *log, vasti_edited *cell) {
    vasti_release(&log->host, cell->id_filter, cell->id_filter_count, sizeof *cell->id_filter);
    cell->id_filter = NULL;
    cell->id_filter_count = 0;
}

static vast_result reserve_filter(const vasti_edit_log *log, vasti_edited *cell, size_t id_count, vast_error *error) {
    if (id_count < FEWEST_FILTERED || id_count <= IDS_A_FILTER_WORD * cell->id_filter_count)
        return VAST_OK;
    size_t count = FEWEST_FILTERED;
    while (IDS_A_FILTER_WORD * count < id_count)
        count *= 2;
    uint64_t *filter = vasti_allocate(&log->host, count, sizeof *filter, error);
    if (!filter)
        return VAST_ERR_MEMORY;
    drop_filter(log, cell);
    cell->id_filter = filter;
    cell->id_filter_count = count;
    refill_filter(cell);
    return VAST_OK;
}

// ---- The log

void vasti_edit_log_release(vasti_edit_log *log) {
    for (size_t i = 0; i < log->cells.count; i++) {
        VASTI_RELEASE_ARRAY(&log->host, log->cells.items[i].list.edits);
        drop_filter(log, &log->cells.items[i]);
    }
    VASTI_RELEASE_ARRAY(&log->host, log->cells);
    vasti_cell_map_release(&log->by_key, &log->host);
    vasti_cell_map_release(&log->by_id, &log->host);
}

vasti_edited *vasti_edit_log_find(const vasti_edit_log *log, const vast_cell_key *key) {
    size_t place = vasti_cell_map_get(&log->by_key, key);
    return place ? &log->cells.items[place - 1] : NULL;
}

// Finds a cell or adds it, and makes room for more felled ids. The lock is held.
static vast_result make_room(vasti_edit_log *log, const vast_cell_key *key, size_t fellings, vasti_edited **out,
                             vast_error *error) {
    if (log->follows_ids)
        VASTI_TRY(vasti_cell_map_reserve(&log->by_id, &log->host, log->by_id.count + fellings, error));
    *out = vasti_edit_log_find(log, key);
    if (*out)
        return VAST_OK;
    size_t count = log->cells.count + 1;
    VASTI_TRY(VASTI_RESERVE(&log->host, log->cells, count, error));
    VASTI_TRY(vasti_cell_map_reserve(&log->by_key, &log->host, count, error));
    *out = &log->cells.items[log->cells.count++];
    **out = (vasti_edited){.key = *key};
    vasti_cell_map_put(&log->by_key, key, count);
    return VAST_OK;
}

static bool is_followed(const vasti_edit *edit) {
    return edit->kind == VASTI_FELLED && !(edit->plant.tag & VASTI_OF_A_BATCH);
}

static void count_felling(vasti_edit_log *log, const vasti_edit *edit, bool added) {
    if (!log->follows_ids || !is_followed(edit))
        return;
    const vast_cell_key key = vasti_number_key(edit->plant.id);
    size_t value = vasti_cell_map_get(&log->by_id, &key);
    value = added ? value + ONE_FELLING : value - ONE_FELLING;
    log->has_lost_met_id |= value == MET;
    if (value >= ONE_FELLING)
        vasti_cell_map_put(&log->by_id, &key, value);
    else
        vasti_cell_map_remove(&log->by_id, &key);
}

vast_result vasti_edit_log_reserve(vasti_edit_log *log, const vast_cell_key *key, size_t more, vasti_edited **out,
                                   vast_error *error) {
    const vasti_edited *known = vasti_edit_log_find(log, key);
    size_t count = (known ? known->list.edits.count : 0) + more;
    if (count > VAST_MAX_PATCH_PLANTS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a cell has at most %d edits", VAST_MAX_PATCH_PLANTS);
    vasti_lock(&log->lock);
    vast_result result = make_room(log, key, more, out, error);
    if (result == VAST_OK)
        result = VASTI_RESERVE(&log->host, (*out)->list.edits, count, error);
    vasti_unlock(&log->lock);
    return result == VAST_OK ? reserve_filter(log, *out, count, error) : result;
}

void vasti_edit_log_append(vasti_edit_log *log, vasti_edited *cell, const vasti_edit *edit) {
    vasti_lock(&log->lock);
    cell->list.edits.items[cell->list.edits.count++] = *edit;
    cell->list.hash = hash_with(cell->list.hash, edit);
    count_felling(log, edit, true);
    vasti_unlock(&log->lock);
    add_to_filter(cell, edit->plant.id);
    cell->revision = ++log->revision;
    cell->checked = true;
}

void vasti_edit_log_remove_planting(vasti_edit_log *log, vasti_edited *cell, size_t index) {
    vasti_edit *edits = cell->list.edits.items;
    vasti_lock(&log->lock);
    memmove(&edits[index], &edits[index + 1], (--cell->list.edits.count - index) * sizeof *edits);
    cell->list.hash = vasti_edits_hash(&cell->list);
    vasti_unlock(&log->lock);
    refill_filter(cell);
    cell->revision = ++log->revision;
}

void vasti_edit_log_forget(vasti_edit_log *log, vasti_edited *cell, bool (*is_chosen)(const void *user, uint64_t id),
                           const void *user) {
    vasti_edit *edits = cell->list.edits.items;
    size_t kept = 0;
    vasti_lock(&log->lock);
    for (size_t i = 0; i < cell->list.edits.count; i++)
        if (is_chosen(user, edits[i].plant.id))
            count_felling(log, &edits[i], false);
        else
            edits[kept++] = edits[i];
    cell->list.edits.count = kept;
    cell->list.hash = vasti_edits_hash(&cell->list);
    vasti_unlock(&log->lock);
    refill_filter(cell);
    cell->revision = ++log->revision;
}

static void exchange(vasti_edit_list *a, vasti_edit_list *b) {
    vasti_edit_list held = *a;
    *a = *b;
    *b = held;
}

vast_result vasti_edit_log_replace(vasti_edit_log *log, const vast_cell_key *key, vasti_edit_list *list,
                                   vast_error *error) {
    vasti_edited *cell;
    size_t fellings = 0;
    for (size_t i = 0; i < list->edits.count; i++)
        fellings += list->edits.items[i].kind == VASTI_FELLED;
    vasti_lock(&log->lock);
    vast_result result = make_room(log, key, fellings, &cell, error);
    if (result == VAST_OK) {
        for (size_t i = 0; i < list->edits.count; i++)
            count_felling(log, &list->edits.items[i], true);
        for (size_t i = 0; i < cell->list.edits.count; i++)
            count_felling(log, &cell->list.edits.items[i], false);
        exchange(&cell->list, list);
        drop_filter(log, cell);
        cell->revision = 0;
        cell->checked = false;
    }
    vasti_unlock(&log->lock);
    return result;
}

void vasti_edit_log_adopt(vasti_edit_log *log, vasti_edited *cell, vasti_edit_list *copy) {
    // A client that measured for itself, on ground that has changed since, would differ from its server for good.
    for (size_t i = 0; log->inbox && i < copy->edits.count; i++) {
        const bool unmatched = copy->edits.items[i].unmatched;
        copy->edits.items[i] = cell->list.edits.items[i];
        copy->edits.items[i].unmatched = unmatched;
        copy->hash = cell->list.hash;
    }
    if (copy->hash != cell->list.hash)
        cell->revision = ++log->revision;
    cell->checked = true;
    vasti_lock(&log->lock);
    exchange(&cell->list, copy);
    vasti_unlock(&log->lock);
}

void vasti_edit_log_mark_met(vasti_edit_log *log, uint64_t id) {
    const vast_cell_key key = vasti_number_key(id);
    size_t value = vasti_cell_map_get(&log->by_id, &key);
    if (!value)
        return;
    vasti_lock(&log->lock);
    vasti_cell_map_put(&log->by_id, &key, value | MET);
    vasti_unlock(&log->lock);
}

bool vasti_edit_log_unmatched(const vasti_edit_log *log, const vasti_edit *edit) {
    const vast_cell_key key = vasti_number_key(edit->plant.id);
    return edit->unmatched && !(is_followed(edit) && vasti_cell_map_get(&log->by_id, &key) & MET);
}

// Copies as many more edits as `out` has room for, and starts again if they have changed. Returns how many there are.
static size_t copy_some(vasti_edit_log *log, const vast_cell_key *key, vasti_edit_list *out) {
    vasti_lock(&log->lock);
    const vasti_edited *cell = vasti_edit_log_find(log, key);
    const vasti_edit_list list = cell ? cell->list : (vasti_edit_list){0};
    if (list.hash != out->hash || list.edits.count < out->edits.count)
        out->edits.count = 0;
    out->hash = list.hash;
    for (size_t i = 0;
         i < EDITS_A_COPY && out->edits.count < list.edits.count && out->edits.count < out->edits.capacity;
         i++, out->edits.count++)
        out->edits.items[out->edits.count] = list.edits.items[out->edits.count];
    vasti_unlock(&log->lock);
    return list.edits.count;
}

vast_result vasti_edit_log_copy(vasti_edit_log *log, const vast_cell_key *key, vasti_edit_list *out,
                                vast_error *error) {
    for (;;) {
        size_t count = copy_some(log, key, out);
        if (count == out->edits.count)
            return VAST_OK;
        VASTI_TRY(VASTI_RESERVE(&log->host, out->edits, count, error));
    }
}

bool vasti_edit_log_fells(vasti_edit_log *log, uint64_t id) {
    if (!log->follows_ids)
        return false;
    const vast_cell_key key = vasti_number_key(id);
    vasti_lock(&log->lock);
    bool felled = vasti_cell_map_get(&log->by_id, &key);
    vasti_unlock(&log->lock);
    return felled;
}
