// Giving any number of a cell's ids new states, in one pass over its edits, and bringing its patch into step.
#include "foliage/patch.h"
#include "land/changes.h"
#include "land/edit_inbox.h"
#include "land/edit_journal.h"
#include "space/grid.h"

// Each edit of a patch moves all of its plants, so for more than this it is quicker to load the cell again.
enum { MOST_PATCH_EDITS = 256 };

// What the cell had for one id.
typedef struct history {
    vasti_plant_state state;
    size_t edit_count;
    bool planting_stands, differs;
} history;

typedef struct merge {
    vast_land *land;
    const vast_cell_key *key;
    const vasti_plant_state *states;
    history *had; // One for each state.
    size_t count;
    size_t differing, edits_added, edits_dropped;
    const vasti_patch_listener *listener;
    vasti_cell *cell; // NULL unless its patch is being edited.
    bool redoes_cell, redoes_neighbours;
} merge;

static history *history_of(const merge *m, uint64_t id) {
    size_t first = 0;
    for (size_t end = m->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (m->states[middle].id < id)
            first = middle + 1;
        else
            end = middle;
    }
    return first < m->count && m->states[first].id == id ? &m->had[first] : NULL;
}

static void compare(merge *m) {
    const vasti_edited *edited = vasti_edit_log_find(m->land->log, m->key);
    size_t count = 0;
    for (size_t i = 0; i < m->count && !count; i++)
        count = vasti_edits_to_search(edited, m->states[i].id);
    for (size_t i = 0; edited && i < count; i++) {
        const vasti_edit *edit = &edited->list.edits.items[i];
        history *had = history_of(m, edit->plant.id);
        if (!had)
            continue;
        vasti_plant_state_add(m->land, &had->state, edit);
        had->edit_count++;
        had->planting_stands |= edit->kind != VASTI_FELLED && !edit->unmatched;
    }
    for (size_t i = 0; i < m->count; i++) {
        history *had = &m->had[i];
        const size_t edit_count = (size_t)m->states[i].is_felled + m->states[i].is_planted;
        had->differs = had->edit_count != edit_count || !vasti_plant_states_equal(&had->state, &m->states[i]);
        m->differing += had->differs;
        m->edits_added += had->differs ? edit_count : 0;
        m->edits_dropped += had->differs ? had->edit_count : 0;
    }
}

static bool is_replaced(const void *user, uint64_t id) {
    const history *had = history_of(user, id);
    return had && had->differs;
}

// ---- The patch

static bool plants_a_prop(const vast_land *land, const vasti_plant_state *state) {
    if (!state->is_planted)
        return false;
    const uint32_t species = vasti_land_species_keyed(land, state->planting.species_key);
    return species < land->species_count && land->foliage->kinds[species].prop;
}

static void tell(const merge *m, uint64_t id, vast_patch_change plants) {
    if (m->listener->edited)
        m->listener->edited(m->listener->user,
                            &(vast_land_change){{*m->key, id}, m->cell->patch, m->cell->user, plants});
}

// Returns whether the patch had it.
static bool take_out(merge *m, uint64_t id) {
    vast_patch *patch = m->cell->patch;
    vast_patch_change plants;
    const bool is_prop = vasti_patch_has_prop(patch, id);
    if (!patch || vast_patch_remove(patch, id, &plants, NULL) != VAST_OK)
        return false;
    if (is_prop)
        vasti_land_redo_cleared_by(m->land, &(vast_plant_id){*m->key, id});
    tell(m, id, plants);
    return true;
}

// Raises a plant as a loader would. Returns false if it may need raising, and the ground under it is not loaded.
static bool follow_ground(const merge *m, const vasti_plant_state *state, vast_placement *plant) {
    const vasti_edit *edit = &state->planting;
    const vast_land *land = m->land;
    if (edit->kind == VASTI_PLANTED_BY_SPOT_HEIGHT)
        plant->pos.y += vasti_cell_spot_height(land, m->cell, plant->pos) - edit->ground_m;
    if (edit->kind != VASTI_PLANTED)
        return true;
    vast_pos flat;
    float under_m;
    if (vast_grid_corner(&land->cells.grid, m->key, &flat) != VAST_OK ||
        vast_pos_add(&flat, &(vast_dvec3){plant->pos.x, 0, plant->pos.z}, &flat) != VAST_OK ||
        !vasti_land_finest_height(land, &flat, &under_m))
        return state->is_on_plain_ground && !m->cell->is_reshaped;
    plant->pos.y += under_m - edit->ground_m;
    return true;
}

// Returns whether the patch took it. Where that is in doubt, a loader decides.
static bool put_in(merge *m, const vasti_plant_state *state) {
    vast_placement plant = state->planting.plant;
    vast_patch_change plants;
    plant.species = vasti_land_species_keyed(m->land, state->planting.species_key);
    if (!vasti_planting_makes_sense(m->land, &plant))
        return false;
    if (!follow_ground(m, state, &plant) || !vasti_planting_makes_sense(m->land, &plant) ||
        vasti_cell_insert(m->land, m->cell, plant, &plants, NULL) != VAST_OK) {
        m->redoes_cell = true;
        return false;
    }
    tell(m, state->id, plants);
    return true;
}

// ---- One id

static void change_id(merge *m, vasti_edited *edited, const vasti_plant_state *state, const history *had) {
    vast_land *land = m->land;
    const bool regrows = had->state.is_felled && !state->is_felled,
               was_taken_out = m->cell && (state->is_felled || had->planting_stands) && take_out(m, state->id);
    // Nothing remembers where a felled plant stood, and a load that is under way may have left it out already.
    m->redoes_cell |= regrows;
    m->redoes_neighbours |= plants_a_prop(land, state) || plants_a_prop(land, &had->state) ||
                            (regrows && had->state.felling_tag & VASTI_MAYBE_A_PROP);
    if (state->is_felled && !had->state.is_felled && !was_taken_out) {
        if (land->foliage->has_props && state->felling_tag & VASTI_MAYBE_A_PROP)
            vasti_land_redo_cleared_by(land, &(vast_plant_id){*m->key, state->id});
        land->log->may_have_strays |= land->log->follows_ids;
    }
    if (state->is_felled)
        vasti_edit_log_append(land->log, edited,
                              &(vasti_edit){.plant = {.id = state->id, .tag = state->felling_tag},
                                            .cell_m = land->layout.cell_m,
                                            .kind = VASTI_FELLED});
    if (state->is_planted) {
        vasti_edit planting = state->planting;
        planting.cell_m = land->layout.cell_m;
        planting.unmatched = m->cell && !regrows && !put_in(m, state) && !m->redoes_cell;
        vasti_edit_log_append(land->log, edited, &planting);
    }
    vasti_journal_note_state(land, m->key, state);
}

static vast_result change_all(merge *m, vast_error *error) {
    vast_land *land = m->land;
    vasti_edited *edited;
    compare(m);
    if (!m->differing)
        return VAST_OK;
    VASTI_TRY(vasti_edit_log_reserve(land->log, m->key, m->edits_added, &edited, error));
    vasti_cell *cell = vasti_land_loaded(land, m->key);
    if (cell && m->listener && (m->listener->edited || !cell->user) && m->differing <= MOST_PATCH_EDITS)
        m->cell = cell;
    m->redoes_cell = cell && !m->cell;
    if (m->edits_dropped)
        vasti_edit_log_forget(land->log, edited, is_replaced, m);
    for (size_t i = 0; i < m->count; i++)
        if (m->had[i].differs)
            change_id(m, edited, &m->states[i], &m->had[i]);
    // Only a load can tell whether the world has the plants that were not found.
    edited->checked = false;
    if (cell)
        cell->lags_its_edits |= m->redoes_cell;
    if (m->redoes_neighbours)
        vasti_land_redo_plants_round(land, m->key);
    else if (m->redoes_cell)
        vasti_land_redo_plants(land, m->key);
    return VAST_OK;
}

vast_result vasti_land_merge(vast_land *land, const vast_cell_key *key, const vasti_plant_state *states, size_t count,
                             const vasti_patch_listener *listener, vast_error *error) {
    merge m = {.land = land, .key = key, .states = states, .count = count, .listener = listener};
    m.had = vasti_allocate(&land->host, count, sizeof *m.had, error);
    if (!m.had)
        return VAST_ERR_MEMORY;
    const vast_result result = change_all(&m, error);
    vasti_release(&land->host, m.had, count, sizeof *m.had);
    return result;
}

vast_result vast_land_revert(vast_land *land, const vast_plant_id *id, vast_error *error) {
    const vasti_edited *edited = vasti_edit_log_find(land->log, &id->cell);
    size_t at = 0, count = edited ? vasti_edits_to_search(edited, id->bits) : 0;
    while (at < count && edited->list.edits.items[at].plant.id != id->bits)
        at++;
    if (at == count)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the id %016llx has no edit in cell %lld, %lld",
                          (unsigned long long)id->bits, (long long)id->cell.x, (long long)id->cell.z);
    vasti_inbox_predict_plant(land, id);
    return vasti_land_merge(land, &id->cell, &(vasti_plant_state){.id = id->bits}, 1, NULL, error);
}
