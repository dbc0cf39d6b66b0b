#include "land/plant_state.h"
#include "base/sort.h"

#include <math.h>
#include <string.h>

void vasti_plant_state_add(const vast_land *land, vasti_plant_state *state, const vasti_edit *edit) {
    if (edit->cell_m != land->layout.cell_m)
        return;
    if (edit->kind == VASTI_FELLED) {
        // One felling that is followed to other cells is enough for that, and so is one that may be of a prop.
        const uint32_t tag = edit->plant.tag, before = state->is_felled ? state->felling_tag : VASTI_OF_A_BATCH;
        *state = (vasti_plant_state){
            .id = state->id,
            .is_felled = true,
            .felling_tag = (uint8_t)((tag & before & VASTI_OF_A_BATCH) | ((tag | before) & VASTI_MAYBE_A_PROP))};
        return;
    }
    vast_placement plant = edit->plant;
    plant.species = vasti_land_species_keyed(land, edit->species_key);
    if (state->is_planted || !vasti_planting_makes_sense(land, &plant) || !isfinite(edit->ground_m))
        return;
    state->is_planted = true;
    state->planting = *edit;
    state->planting.unmatched = false;
}

static bool are_same_planting(const vasti_edit *a, const vasti_edit *b) {
    vast_placement plant = b->plant;
    plant.species = a->plant.species;
    return a->kind == b->kind && a->species_key == b->species_key && a->ground_m == b->ground_m &&
           // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it has no padding, and its bits are what is sent.
           memcmp(&a->plant, &plant, sizeof plant) == 0;
}

bool vasti_plant_states_equal(const vasti_plant_state *a, const vasti_plant_state *b) {
    return a->is_felled == b->is_felled && a->felling_tag == b->felling_tag && a->is_planted == b->is_planted &&
           (!a->is_planted || are_same_planting(&a->planting, &b->planting));
}

vasti_plant_state vasti_plant_state_of(const vast_land *land, const vast_cell_key *key, uint64_t id) {
    const vasti_edited *edited = vasti_edit_log_find(land->log, key);
    vasti_plant_state state = {.id = id};
    for (size_t i = 0, count = vasti_edits_to_search(edited, id); edited && i < count; i++)
        if (edited->list.edits.items[i].plant.id == id)
            vasti_plant_state_add(land, &state, &edited->list.edits.items[i]);
    return state;
}

typedef struct placed_id {
    uint64_t id;
    size_t index;
} placed_id;

static bool comes_before(const placed_id *a, const placed_id *b) {
    return a->id != b->id ? a->id < b->id : a->index < b->index;
}

VASTI_DEFINE_SORT(sort_ids, placed_id, comes_before)

vast_result vasti_plant_states_of(const vast_land *land, const vasti_edit_list *list, vasti_plant_states *out,
                                  vast_error *error) {
    const size_t count = list ? list->edits.count : 0;
    out->count = 0;
    if (!count)
        return VAST_OK;
    VASTI_TRY(VASTI_RESERVE(&land->host, *out, count, error));
    placed_id *order = vasti_allocate(&land->host, count, sizeof *order, error);
    if (!order)
        return VAST_ERR_MEMORY;
    for (size_t i = 0; i < count; i++)
        order[i] = (placed_id){list->edits.items[i].plant.id, i};
    sort_ids(order, count);
    for (size_t i = 0; i < count;) {
        vasti_plant_state state = {.id = order[i].id};
        for (; i < count && order[i].id == state.id; i++)
            vasti_plant_state_add(land, &state, &list->edits.items[order[i].index]);
        if (state.is_felled || state.is_planted)
            out->items[out->count++] = state;
    }
    vasti_release(&land->host, order, count, sizeof *order);
    return VAST_OK;
}
