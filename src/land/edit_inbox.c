#include "land/edit_inbox.h"
#include "base/sort.h"
#include "land/changes.h"
#include "space/vector.h"

#include <math.h>
#include <string.h>

// The longest that news waits for a load, which may itself be waiting for its source.
#define WAIT_FOR_LOAD_S 10.0

typedef enum truth_kind { NEWS, OF_WHOLE_CELL, UNDER_PREDICTION } truth_kind;

typedef struct truth {
    vasti_plant_state state;
    double due_s;
    size_t order; // For sorting.
    truth_kind kind;
} truth;

typedef struct vasti_inbox_cell {
    vast_cell_key key;
    double due_s;              // No truth is due before this.
    VASTI_ARRAY(truth) truths; // A later one takes the place of an earlier one with its id.
    bool is_whole;             // An id that has no truth is as the world has it.
    bool is_arriving;          // More of the whole is to come.
    bool may_remove_props;
    vasti_edit_bytes shape;
} inbox_cell;

static void release_cell(const vast_host *host, inbox_cell *cell) {
    VASTI_RELEASE_ARRAY(host, cell->truths);
    VASTI_RELEASE_ARRAY(host, cell->shape);
}

void vasti_inbox_release(vasti_inbox *inbox, const vast_host *host) {
    for (size_t i = 0; i < inbox->cells.count; i++)
        release_cell(host, &inbox->cells.items[i]);
    VASTI_RELEASE_ARRAY(host, inbox->cells);
    vasti_cell_map_release(&inbox->by_key, host);
}

static inbox_cell *find(const vasti_inbox *inbox, const vast_cell_key *key) {
    const size_t place = vasti_cell_map_get(&inbox->by_key, key);
    return place ? &inbox->cells.items[place - 1] : NULL;
}

static vast_result find_or_add(vast_land *land, const vast_cell_key *key, inbox_cell **out, vast_error *error) {
    vasti_inbox *inbox = land->log->inbox;
    *out = find(inbox, key);
    if (*out)
        return VAST_OK;
    VASTI_TRY(VASTI_RESERVE(&land->host, inbox->cells, inbox->cells.count + 1, error));
    VASTI_TRY(vasti_cell_map_reserve(&inbox->by_key, &land->host, inbox->cells.count + 1, error));
    *out = &inbox->cells.items[inbox->cells.count++];
    **out = (inbox_cell){.key = *key, .due_s = inbox->now_s};
    vasti_cell_map_put(&inbox->by_key, key, inbox->cells.count);
    return VAST_OK;
}

static void drop(vast_land *land, size_t index) {
    vasti_inbox *inbox = land->log->inbox;
    inbox_cell *cell = &inbox->cells.items[index];
    const vast_cell_key gone = cell->key;
    release_cell(&land->host, cell);
    *cell = inbox->cells.items[--inbox->cells.count];
    vasti_cell_map_put(&inbox->by_key, &cell->key, index + 1);
    vasti_cell_map_remove(&inbox->by_key, &gone);
}

static vast_result add_truth(const vast_host *host, inbox_cell *cell, const truth *added, vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(host, cell->truths, cell->truths.count + 1, error));
    cell->truths.items[cell->truths.count++] = *added;
    cell->due_s = vasti_min(cell->due_s, added->due_s);
    return VAST_OK;
}

// ---- Predictions

void vasti_inbox_lose_track(vast_land *land) {
    if (land->log->inbox)
        land->log->inbox->is_lost = true;
}

static vast_result predict_plant(vast_land *land, const vast_plant_id *id, double due_s) {
    inbox_cell *cell;
    VASTI_TRY(find_or_add(land, &id->cell, &cell, NULL));
    for (size_t i = cell->truths.count; i-- > 0;) {
        truth *known = &cell->truths.items[i];
        if (known->state.id == id->bits) {
            *known = (truth){.state = known->state, .due_s = due_s, .kind = UNDER_PREDICTION};
            return VAST_OK;
        }
    }
    const vasti_plant_state state =
        cell->is_whole ? (vasti_plant_state){.id = id->bits} : vasti_plant_state_of(land, &id->cell, id->bits);
    return add_truth(&land->host, cell, &(truth){.state = state, .due_s = due_s, .kind = UNDER_PREDICTION}, NULL);
}

void vasti_inbox_predict_plant(vast_land *land, const vast_plant_id *id) {
    vasti_inbox *inbox = land->log->inbox;
    if (inbox && predict_plant(land, id, inbox->now_s + inbox->prediction_s) != VAST_OK)
        inbox->is_lost = true;
}

static vast_result keep_shape(vast_land *land, const vast_cell_key *key) {
    const vasti_shape_edit *shape = vasti_shape_edit_find(land, key);
    vasti_edit_bytes bytes = {.count = shape ? shape->stored.size : 0};
    VASTI_TRY(VASTI_RESERVE(&land->host, bytes, bytes.count, NULL));
    if (bytes.items && shape)
        memcpy(bytes.items, shape->stored.bytes, bytes.count);
    const vast_result result = vasti_inbox_set_shape(land, key, &bytes, NULL);
    VASTI_RELEASE_ARRAY(&land->host, bytes);
    return result;
}

void vasti_inbox_predict_shape(vast_land *land, uint64_t key) {
    vasti_inbox *inbox = land->log->inbox;
    const vast_cell_key lookup = vasti_shape_edit_key(key);
    if (!inbox)
        return;
    if (!find(inbox, &lookup) && keep_shape(land, &lookup) != VAST_OK)
        inbox->is_lost = true;
    inbox_cell *cell = find(inbox, &lookup);
    if (cell)
        cell->due_s = inbox->now_s + inbox->prediction_s;
}

// ---- News

vast_result vasti_inbox_set_plant(vast_land *land, const vast_cell_key *key, const vasti_plant_state *state,
                                  vast_error *error) {
    inbox_cell *cell;
    VASTI_TRY(find_or_add(land, key, &cell, error));
    cell->may_remove_props |= state->felling_tag & VASTI_MAYBE_A_PROP;
    const truth news = {
        .state = *state, .due_s = land->log->inbox->now_s, .kind = cell->is_arriving ? OF_WHOLE_CELL : NEWS};
    return add_truth(&land->host, cell, &news, error);
}

vast_result vasti_inbox_start_cell(vast_land *land, const vast_cell_key *key, vast_error *error) {
    inbox_cell *cell;
    VASTI_TRY(find_or_add(land, key, &cell, error));
    size_t kept = 0;
    for (size_t i = 0; i < cell->truths.count; i++) {
        truth known = cell->truths.items[i];
        known.state = (vasti_plant_state){.id = known.state.id};
        if (known.kind == UNDER_PREDICTION)
            cell->truths.items[kept++] = known;
    }
    cell->truths.count = kept;
    cell->is_whole = cell->is_arriving = true;
    cell->due_s = vasti_min(cell->due_s, land->log->inbox->now_s);
    return VAST_OK;
}

void vasti_inbox_end_cell(vast_land *land, const vast_cell_key *key) {
    inbox_cell *cell = find(land->log->inbox, key);
    if (!cell)
        return;
    cell->is_arriving = false;
    cell->due_s = land->log->inbox->now_s;
}

vast_result vasti_inbox_empty_cell(vast_land *land, const vast_cell_key *key, vast_error *error) {
    VASTI_TRY(vasti_inbox_start_cell(land, key, error));
    vasti_inbox_end_cell(land, key);
    return VAST_OK;
}

void vasti_inbox_abandon_cells(vast_land *land) {
    vasti_inbox *inbox = land->log->inbox;
    for (size_t i = 0; i < inbox->cells.count; i++)
        if (inbox->cells.items[i].is_arriving)
            inbox->cells.items[i].is_whole = inbox->cells.items[i].is_arriving = false;
}

vast_result vasti_inbox_set_shape(vast_land *land, const vast_cell_key *key, vasti_edit_bytes *bytes,
                                  vast_error *error) {
    inbox_cell *cell;
    VASTI_TRY(find_or_add(land, key, &cell, error));
    VASTI_RELEASE_ARRAY(&land->host, cell->shape);
    cell->shape = *bytes;
    cell->due_s = land->log->inbox->now_s;
    *bytes = (vasti_edit_bytes){0};
    return VAST_OK;
}

static vast_result clear(vast_land *land, vast_cell_key key, const vasti_cell_map *kept, vast_error *error) {
    if (vasti_cell_map_get(kept, &key))
        return VAST_OK;
    if (key.grid == VAST_GRID_PLANTS)
        return vasti_inbox_empty_cell(land, &key, error);
    // A shape that is predicted goes on waiting.
    const inbox_cell *known = find(land->log->inbox, &key);
    const double due_s = known ? known->due_s : land->log->inbox->now_s;
    VASTI_TRY(vasti_inbox_set_shape(land, &key, &(vasti_edit_bytes){0}, error));
    inbox_cell *cell = find(land->log->inbox, &key);
    if (cell)
        cell->due_s = due_s;
    return VAST_OK;
}

vast_result vasti_inbox_clear_others(vast_land *land, const vasti_cell_map *kept, vast_error *error) {
    const vasti_inbox *inbox = land->log->inbox;
    for (size_t i = 0; i < inbox->cells.count; i++)
        VASTI_TRY(clear(land, inbox->cells.items[i].key, kept, error));
    vast_cell_key key;
    uint64_t hash;
    for (size_t cursor = 0; vast_land_edits_list(land, &cursor, &key, &hash) == VAST_OK;)
        VASTI_TRY(clear(land, key, kept, error));
    return VAST_OK;
}

// ---- Making it true

static bool comes_before(const truth *a, const truth *b) {
    return a->state.id != b->state.id ? a->state.id < b->state.id : a->order < b->order;
}

VASTI_DEFINE_SORT(sort_truths, truth, comes_before)

// Leaves one truth for each id, by rising id. News ends a prediction. A whole cell does not, since the server may have
// sent it before it heard.
static void settle(inbox_cell *cell) {
    truth *truths = cell->truths.items;
    bool is_sorted = true;
    for (size_t i = 0; i < cell->truths.count; i++) {
        truths[i].order = i;
        is_sorted &= i == 0 || comes_before(&truths[i - 1], &truths[i]);
    }
    if (!is_sorted)
        sort_truths(truths, cell->truths.count);
    size_t kept = 0;
    for (size_t i = 0; i < cell->truths.count; i++) {
        truth *last = kept && truths[kept - 1].state.id == truths[i].state.id ? &truths[kept - 1] : NULL;
        if (last && last->kind == UNDER_PREDICTION && truths[i].kind == OF_WHOLE_CELL)
            last->state = truths[i].state;
        else
            truths[last ? kept - 1 : kept++] = truths[i];
    }
    cell->truths.count = kept;
}

// Says of each id that the land has edited that it is as the world has it, ahead of the truths that may say otherwise.
static vast_result spell_out_whole(const vast_land *land, inbox_cell *cell, vast_error *error) {
    const vasti_edited *edited = vasti_edit_log_find(land->log, &cell->key);
    const size_t count = edited ? edited->list.edits.count : 0;
    VASTI_TRY(VASTI_RESERVE(&land->host, cell->truths, cell->truths.count + count, error));
    if (count)
        memmove(cell->truths.items + count, cell->truths.items, cell->truths.count * sizeof(truth));
    for (size_t i = 0; i < count; i++)
        cell->truths.items[i] = (truth){.state.id = edited->list.edits.items[i].plant.id, .kind = OF_WHOLE_CELL};
    cell->truths.count += count;
    cell->is_whole = false;
    return VAST_OK;
}

// Leaves the truths that are not due yet.
static vast_result apply_cell(vast_land *land, inbox_cell *cell, vast_error *error) {
    const vasti_inbox *inbox = land->log->inbox;
    if (cell->is_whole)
        VASTI_TRY(spell_out_whole(land, cell, error));
    settle(cell);
    vasti_plant_states due = {0};
    VASTI_TRY(VASTI_RESERVE(&land->host, due, cell->truths.count, error));
    for (size_t i = 0; i < cell->truths.count; i++) {
        const truth *known = &cell->truths.items[i];
        if (known->due_s <= inbox->now_s)
            due.items[due.count++] = known->state;
    }
    const vast_result result =
        due.count ? vasti_land_merge(land, &cell->key, due.items, due.count, &inbox->listener, error) : VAST_OK;
    VASTI_RELEASE_ARRAY(&land->host, due);
    if (result == VAST_ERR_MEMORY)
        return result;
    size_t kept = 0;
    cell->due_s = HUGE_VAL;
    for (size_t i = 0; i < cell->truths.count; i++)
        if (cell->truths.items[i].due_s > inbox->now_s) {
            cell->due_s = vasti_min(cell->due_s, cell->truths.items[i].due_s);
            cell->truths.items[kept++] = cell->truths.items[i];
        }
    cell->truths.count = kept;
    return result;
}

// An edit spoils a load of its cell that is under way, so a cell that had news on every tick would never load. One that
// may remove a prop spoils those round it too, and nobody sees it wait while its own cell is not loaded.
static bool waits_for_load(const vast_land *land, const inbox_cell *cell) {
    const vasti_tracked *tracked = vasti_streamer_cell(land->streamer, &cell->key);
    if (land->log->inbox->now_s - cell->due_s > WAIT_FOR_LOAD_S)
        return false;
    if (cell->may_remove_props && !vasti_land_loaded(land, &cell->key))
        return vasti_land_loads_round(land, &cell->key);
    return tracked && tracked->edited_meanwhile && (vasti_cell_is_loading(tracked) || vasti_cell_is_held_back(tracked));
}

// What fails for any reason but memory would fail again, so it is dropped.
vast_result vasti_inbox_apply(vast_land *land, bool *has_more, vast_error *error) {
    vasti_inbox *inbox = land->log->inbox;
    *has_more = false;
    for (size_t i = inbox->cells.count; i-- > 0;) {
        inbox_cell *cell = &inbox->cells.items[i];
        if (cell->due_s > inbox->now_s)
            continue;
        if (cell->is_arriving || waits_for_load(land, cell)) {
            *has_more = true;
            continue;
        }
        const vast_result result =
            cell->key.grid == VAST_GRID_SHAPES
                ? vasti_shape_edit_receive(land, (uint64_t)cell->key.x, cell->shape.items, cell->shape.count, error)
                : apply_cell(land, cell, error);
        if (result != VAST_ERR_MEMORY && !cell->truths.count)
            drop(land, i);
        VASTI_TRY(result);
    }
    return VAST_OK;
}
