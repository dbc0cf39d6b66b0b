// Felling and planting, and the report of edits that no longer fit.
#include "base/desc.h"
#include "foliage/patch.h"
#include "land/changes.h"
#include "land/edit_inbox.h"
#include "land/edit_journal.h"
#include "space/fixed.h"
#include "space/vector.h"

vast_plant_id vast_land_identify(const vast_land *land, const vast_patch *patch, uint64_t bits) {
    vast_patch_info info = {.struct_size = sizeof info};
    vast_patch_describe(patch, &info);
    // The patch's pose is its cell's corner, which rounding could put in the next cell.
    vast_plant_id id = {{.grid = VAST_GRID_PLANTS}, bits};
    vast_pos flat;
    if (vast_surface_flatten(&land->surface, &info.pos, &flat, NULL) == VAST_OK &&
        vast_pos_add(&flat, &(vast_dvec3){land->layout.cell_m / 2, 0, land->layout.cell_m / 2}, &flat) == VAST_OK)
        vasti_tiling_locate(&land->cells, 0, &flat, &id.cell, NULL);
    return id;
}

// Finds the cell, and makes room for one more edit of it.
static vast_result begin_edit(vast_land *land, const vast_cell_key *key, vasti_cell **cell, vasti_edited **edited,
                              vast_error *error) {
    *cell = vasti_land_loaded(land, key);
    if (key->grid != VAST_GRID_PLANTS || !*cell)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "cell %lld, %lld of plants is not loaded", (long long)key->x,
                          (long long)key->z);
    return vasti_edit_log_reserve(land->log, key, 1, edited, error);
}

static void report(const vasti_cell *cell, uint64_t bits, vast_patch_change plants, vast_land_change *change) {
    if (change)
        *change = (vast_land_change){{cell->shown.key, bits}, cell->patch, cell->user, plants};
}

bool vasti_patch_has_prop(const vast_patch *patch, uint64_t id) {
    size_t index;
    return patch && patch->foliage->has_props && vast_patch_find(patch, id, &index) == VAST_OK &&
           vasti_slot_kind(patch, vasti_slot_of(patch, index))->prop;
}

// There is room for the edit.
static void record(vast_land *land, vasti_edited *edited, const vasti_edit *edit, bool is_on_plain_ground) {
    vasti_inbox_predict_plant(land, &(vast_plant_id){edited->key, edit->plant.id});
    if (land->log->journal) {
        vasti_plant_state state = vasti_plant_state_of(land, &edited->key, edit->plant.id);
        vasti_plant_state_add(land, &state, edit);
        state.is_on_plain_ground = is_on_plain_ground;
        vasti_journal_note_state(land, &edited->key, &state);
    }
    vasti_edit_log_append(land->log, edited, edit);
}

static void forget_planting(vast_land *land, vasti_edited *edited, const vast_plant_id *id, size_t index) {
    vasti_inbox_predict_plant(land, id);
    vasti_edit_log_remove_planting(land->log, edited, index);
    if (land->log->journal) {
        const vasti_plant_state state = vasti_plant_state_of(land, &id->cell, id->bits);
        vasti_journal_note_state(land, &id->cell, &state);
    }
}

static void record_removal(vast_land *land, vasti_edited *edited, const vast_plant_id *id, bool may_be_prop) {
    // Felling what was planted leaves no trace.
    const vasti_edit *edits = edited->list.edits.items;
    size_t at = 0, count = vasti_edits_to_search(edited, id->bits);
    while (at < count && (edits[at].plant.id != id->bits || edits[at].kind == VASTI_FELLED || edits[at].unmatched))
        at++;
    const bool is_of_a_batch = land->log->follows_ids && vasti_land_shows_batch_plant(land, id);
    const uint32_t tag = (is_of_a_batch ? VASTI_OF_A_BATCH : 0u) | (may_be_prop ? VASTI_MAYBE_A_PROP : 0u);
    const vasti_edit felling = {
        .plant = {.id = id->bits, .tag = tag}, .cell_m = land->layout.cell_m, .kind = VASTI_FELLED};
    if (at < count)
        forget_planting(land, edited, id, at);
    else
        record(land, edited, &felling, false);
    if (may_be_prop)
        vasti_land_redo_cleared_by(land, id);
}

static vast_result take_from_patch(vast_land *land, vast_plant_id id, bool takes_props, vast_land_change *change,
                                   vast_error *error) {
    vasti_cell *cell;
    vasti_edited *edited;
    vast_patch_change plants;
    VASTI_TRY(begin_edit(land, &id.cell, &cell, &edited, error));
    if (!cell->patch)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the cell has no plants");
    const bool is_prop = vasti_patch_has_prop(cell->patch, id.bits);
    if (is_prop && !takes_props)
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "that is a prop, which cannot be felled; vast_land_remove takes it away");
    VASTI_TRY(vast_patch_remove(cell->patch, id.bits, &plants, error));
    record_removal(land, edited, &id, is_prop);
    report(cell, id.bits, plants, change);
    return VAST_OK;
}

static vast_result take_on_trust(vast_land *land, vast_plant_id id, vast_land_change *change, vast_error *error) {
    if (id.cell.grid != VAST_GRID_PLANTS || !vasti_land_has_cell(land, &id.cell))
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the id is of no cell of plants of this land");
    const vasti_plant_state state = vasti_plant_state_of(land, &id.cell, id.bits);
    if (state.is_felled && !state.is_planted)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the id %016llx has been taken away already",
                          (unsigned long long)id.bits);
    vasti_edited *edited;
    VASTI_TRY(vasti_edit_log_reserve(land->log, &id.cell, 1, &edited, error));
    record_removal(land, edited, &id, land->foliage->has_props);
    edited->checked = false;
    if (change)
        *change = (vast_land_change){.id = id};
    return VAST_OK;
}

vast_result vast_land_fell(vast_land *land, const vast_plant_id *id, vast_land_change *change, vast_error *error) {
    return take_from_patch(land, *id, false, change, error);
}

// A cell that is about to load again may not show a plant that has been put back.
static bool patch_can_tell(const vast_land *land, const vast_plant_id *id) {
    const vasti_cell *cell = vasti_land_loaded(land, &id->cell);
    return cell &&
           (!cell->lags_its_edits || (cell->patch && vast_patch_find(cell->patch, id->bits, &(size_t){0}) == VAST_OK));
}

vast_result vast_land_remove(vast_land *land, const vast_plant_id *id, vast_land_change *change, vast_error *error) {
    return patch_can_tell(land, id) ? take_from_patch(land, *id, true, change, error)
                                    : take_on_trust(land, *id, change, error);
}

static size_t list_felled(const vast_land *land, const vasti_edited *edited, vast_plant_id *ids, size_t capacity,
                          size_t count) {
    for (size_t i = 0; edited && i < edited->list.edits.count; i++) {
        const vasti_edit *edit = &edited->list.edits.items[i];
        if (edit->kind != VASTI_FELLED || edit->cell_m != land->layout.cell_m)
            continue;
        if (count < capacity)
            ids[count] = (vast_plant_id){edited->key, edit->plant.id};
        count++;
    }
    return count;
}

size_t vast_land_felled(const vast_land *land, const vast_cell_key *cell, vast_plant_id *ids, size_t capacity) {
    if (cell)
        return list_felled(land, vasti_edit_log_find(land->log, cell), ids, capacity, 0);
    size_t count = 0;
    for (size_t i = 0; i < land->log->cells.count; i++)
        count = list_felled(land, &land->log->cells.items[i], ids, capacity, count);
    return count;
}

vast_result vasti_cell_insert(vast_land *land, vasti_cell *cell, vast_placement plant, vast_patch_change *change,
                              vast_error *error) {
    bool was_bare = !cell->patch;
    if (was_bare)
        VASTI_TRY(vasti_land_make_patch(land, cell, NULL, 0, error));
    vasti_land_bend(land, cell, &plant);
    vast_result result = vast_patch_insert(cell->patch, &plant, NULL, change, error);
    if (was_bare && result == VAST_OK)
        result = vast_foliage_add(land->foliage, cell->patch, cell->user, error);
    if (was_bare && result != VAST_OK) {
        vast_patch_destroy(cell->patch);
        cell->shown.patch = cell->patch = NULL;
    }
    return result;
}

static bool round_holds_point(const vast_land *land, const vast_pos *flat) {
    vast_cell_key key;
    return vasti_tiling_locate(&land->tiles, (uint32_t)-VAST_MAX_FINE_LEVELS, flat, &key, NULL) != VAST_OK ||
           vasti_land_round_holds(land, &key);
}

// Where tiles come or go with a change, the land's shapes do not say which of the old ones is the finest.
static const vasti_cell *finest_in_use(const vast_land *land, const vast_pos *flat, vast_dvec3 *offset_m) {
    if (!land->changes->changes_depth || !round_holds_point(land, flat))
        return vasti_land_finest_tile(land, flat, offset_m);
    const vasti_cell *tile = NULL;
    vast_cell_key key;
    for (int32_t level = -VAST_MAX_FINE_LEVELS; level <= 0 && !tile; level++)
        if (vasti_tiling_locate(&land->tiles, (uint32_t)level, flat, &key, offset_m) == VAST_OK)
            tile = vasti_land_loaded(land, &key);
    return tile;
}

bool vasti_land_finest_height(const vast_land *land, const vast_pos *flat, float *height_m) {
    vast_dvec3 offset;
    const vasti_cell *tile = finest_in_use(land, flat, &offset);
    if (tile)
        *height_m = (float)vast_tile_ground(tile->heights, tile->shown.spacing_m, offset.x, offset.z).height_m;
    return tile;
}

// Notes the finest ground under a planting, or, if that is not loaded, as near to it as the cell knows.
static void measure_ground(const vast_land *land, const vasti_cell *cell, const vast_pos *flat, vasti_edit *edit) {
    edit->ground_m = vasti_cell_spot_height(land, cell, edit->plant.pos);
    edit->kind = vasti_land_finest_height(land, flat, &edit->ground_m) ? VASTI_PLANTED : VASTI_PLANTED_BY_SPOT_HEIGHT;
}

vast_result vasti_land_place(const vast_land *land, const vast_planting *plant, const vast_pos *flat,
                             vast_cell_key *cell, vast_placement *out, vast_error *error) {
    if (plant->species >= land->species_count)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "there is no species %u; the land has %zu", plant->species,
                          land->species_count);
    if (!vasti_quat_finite(plant->rotation) || !(plant->scale >= 0 && plant->scale < 1e9))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the plant's rotation or scale is NaN or out of range");
    vast_dvec3 offset;
    if (vasti_tiling_locate(&land->cells, 0, flat, cell, &offset) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the plant is " VASTI_RANGE_TEXT);
    const vast_dquat q = vasti_quat_unit(plant->rotation);
    *out = (vast_placement){plant->id,           vasti_narrow(offset), {(float)q.x, (float)q.y, (float)q.z, (float)q.w},
                            (float)plant->scale, plant->species,       plant->tag};
    return VAST_OK;
}

vast_result vast_land_plant(vast_land *land, const vast_planting *plant, vast_land_change *change, vast_error *error) {
    vast_planting own;
    VASTI_READ(vast_planting, &own, plant, error);
    vast_pos flat;
    if (vast_surface_flatten(&land->surface, &own.pos, &flat, NULL) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the plant is " VASTI_RANGE_TEXT);
    vast_cell_key key;
    vasti_edit edit = {.cell_m = land->layout.cell_m};
    VASTI_TRY(vasti_land_place(land, &own, &flat, &key, &edit.plant, error));
    edit.species_key = land->species_keys[own.species];
    vasti_cell *cell;
    vasti_edited *edited;
    vast_patch_change plants;
    VASTI_TRY(begin_edit(land, &key, &cell, &edited, error));
    VASTI_TRY(vasti_cell_insert(land, cell, edit.plant, &plants, error));
    measure_ground(land, cell, &flat, &edit);
    if (edit.kind == VASTI_PLANTED_BY_SPOT_HEIGHT)
        cell->has_unmeasured = land->changes->has_unmeasured = true;
    record(land, edited, &edit, !cell->is_reshaped);
    report(cell, own.id, plants, change);
    if (land->foliage->kinds[own.species].prop)
        vasti_land_redo_plants_round(land, &key);
    return VAST_OK;
}

// ---- What loaders found

bool vasti_cell_lacks_a_plant(const vast_land *land, const vasti_cell *cell) {
    for (size_t i = 0; i < cell->met_ids.count; i++)
        if (!vasti_edit_log_fells(land->log, cell->met_ids.items[i]))
            return true;
    return false;
}

bool vasti_land_edits_current(const vast_land *land, const vasti_cell *cell) {
    const vasti_edited *edited = vasti_edit_log_find(land->log, &cell->shown.key);
    return cell->copied_hash == (edited ? edited->list.hash : 0) && !vasti_cell_lacks_a_plant(land, cell);
}

void vasti_cell_release_edits(const vast_land *land, vasti_cell *cell) {
    VASTI_RELEASE_ARRAY(&land->host, cell->edits.edits);
    VASTI_RELEASE_ARRAY(&land->host, cell->met_ids);
}

void vasti_land_mark_met_ids(vast_land *land, const vasti_cell *cell) {
    for (size_t i = 0; i < cell->met_ids.count; i++)
        vasti_edit_log_mark_met(land->log, cell->met_ids.items[i]);
}

void vasti_land_adopt_edits(vast_land *land, vasti_cell *cell) {
    vasti_edited *edited = vasti_edit_log_find(land->log, &cell->shown.key);
    if (edited)
        vasti_edit_log_adopt(land->log, edited, &cell->edits);
    vasti_journal_note_cell(land, &cell->shown.key, &cell->edits);
    vasti_land_mark_met_ids(land, cell);
    VASTI_RELEASE_ARRAY(&land->host, cell->edits.edits);
    cell->edits = (vasti_edit_list){0};
}

static vast_result load_and_drop(vast_land *land, vast_loader *loader, const vast_cell_key *key, vast_error *error) {
    vast_land_cell *cell;
    VASTI_TRY(vast_loader_load(loader, key, &cell, error));
    vasti_land_adopt_edits(land, (vasti_cell *)cell);
    vast_land_discard(land, cell);
    return VAST_OK;
}

static bool lacks_a_felled_plant(const vast_land *land, const vasti_edited *edited) {
    for (size_t i = 0; i < edited->list.edits.count; i++) {
        const vasti_edit *edit = &edited->list.edits.items[i];
        if (edit->kind == VASTI_FELLED && vasti_edit_log_unmatched(land->log, edit))
            return true;
    }
    return false;
}

// A felled plant that is gone from its cell may have been moved over the border.
static vast_result search_next_door(vast_land *land, vast_loader *loader, const vasti_edited *edited,
                                    vast_error *error) {
    for (int i = 0; i < 9 && lacks_a_felled_plant(land, edited); i++) {
        vast_cell_key key;
        if (!vasti_tiling_neighbour(&land->cells, &edited->key, i % 3 - 1, i / 3 - 1, &key, NULL))
            continue;
        if (!vasti_edit_log_find(land->log, &key) && !vasti_land_loaded(land, &key))
            VASTI_TRY(load_and_drop(land, loader, &key, error));
    }
    return VAST_OK;
}

vast_result vast_land_edits_check(vast_land *land, vast_loader *loader, vast_error *error) {
    const vasti_edit_log *log = land->log;
    for (size_t i = 0; i < log->cells.count; i++)
        if (!log->cells.items[i].checked && !vasti_land_loaded(land, &log->cells.items[i].key))
            VASTI_TRY(load_and_drop(land, loader, &log->cells.items[i].key, error));
    for (size_t i = 0; log->follows_ids && i < log->cells.count; i++)
        VASTI_TRY(search_next_door(land, loader, &log->cells.items[i], error));
    return VAST_OK;
}

size_t vast_land_edits_unmatched(const vast_land *land, vast_plant_id *ids, size_t capacity) {
    size_t count = 0;
    for (size_t i = 0; i < land->log->cells.count; i++) {
        const vasti_edited *edited = &land->log->cells.items[i];
        for (size_t j = 0; j < edited->list.edits.count; j++) {
            const vasti_edit *edit = &edited->list.edits.items[j];
            if (!vasti_edit_log_unmatched(land->log, edit))
                continue;
            if (count < capacity)
                ids[count] = (vast_plant_id){edited->key, edit->plant.id};
            count++;
        }
    }
    for (size_t i = 0; i < land->changes->shape_edits.all.count; i++) {
        const vasti_shape_edit *shape = &land->changes->shape_edits.all.items[i];
        if (shape->unmatched && count < capacity)
            ids[count] = (vast_plant_id){vasti_shape_edit_key(shape->key), shape->key};
        count += shape->unmatched;
    }
    return count;
}
