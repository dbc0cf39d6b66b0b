// The record of what was felled and planted, and its effect on patches.
#include "base/desc.h"
#include "land/land.h"
#include "space/fixed.h"
#include "space/vector.h"

#include <string.h>

vasti_edited *vasti_land_edited(const vast_land *land, const vast_cell_key *key) {
    size_t place = vasti_cell_map_get(&land->edited_by_key, key);
    return place ? &land->edited.items[place - 1] : NULL;
}

vast_result vasti_land_reserve_edits(vast_land *land, const vast_cell_key *key, size_t count, vasti_edited **out,
                                     vast_error *error) {
    if (count > VAST_MAX_PATCH_PLANTS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a cell has at most %d edits", VAST_MAX_PATCH_PLANTS);
    if (!vasti_land_edited(land, key)) {
        size_t cells = land->edited.count + 1;
        VASTI_TRY(VASTI_RESERVE(&land->host, land->edited, cells, error));
        VASTI_TRY(vasti_cell_map_reserve(&land->edited_by_key, &land->host, cells, error));
        land->edited.items[land->edited.count++] = (vasti_edited){.key = *key};
        vasti_cell_map_put(&land->edited_by_key, key, cells);
    }
    *out = &land->edited.items[vasti_cell_map_get(&land->edited_by_key, key) - 1];
    return VASTI_RESERVE(&land->host, (*out)->edits, count, error);
}

void vasti_land_release_edits(vast_land *land) {
    for (size_t i = 0; i < land->edited.count; i++)
        VASTI_RELEASE_ARRAY(&land->host, land->edited.items[i].edits);
    VASTI_RELEASE_ARRAY(&land->host, land->edited);
    vasti_cell_map_release(&land->edited_by_key, &land->host);
}

static vast_result insert(const vast_land *land, vasti_cell *cell, vast_placement plant, vast_patch_change *change,
                          vast_error *error) {
    if (!cell->patch)
        VASTI_TRY(vasti_land_make_patch(land, cell, NULL, 0, error));
    vasti_land_bend(land, &plant);
    return vast_patch_insert(cell->patch, &plant, NULL, change, error);
}

static vast_result redo(const vast_land *land, vasti_cell *cell, const vasti_edit *edit, vast_error *error) {
    if (edit->felled)
        return cell->patch ? vast_patch_remove(cell->patch, edit->plant.id, NULL, NULL) : VAST_ERR_NOT_FOUND;
    vast_placement plant = edit->plant;
    for (plant.species = 0; plant.species < land->species_count; plant.species++)
        if (land->species_keys[plant.species] == edit->species_key)
            return insert(land, cell, plant, NULL, error);
    return VAST_ERR_NOT_FOUND;
}

vast_result vasti_land_redo_edits(vast_land *land, vasti_cell *cell, vast_error *error) {
    vasti_edited *edited = vasti_land_edited(land, &cell->shown.key);
    if (!edited)
        return VAST_OK;
    for (size_t i = 0; i < edited->edits.count; i++) {
        vast_error cause;
        vast_result result = redo(land, cell, &edited->edits.items[i], &cause);
        if (result == VAST_ERR_MEMORY)
            return vasti_fail(error, result, "%s", cause.message);
        edited->edits.items[i].unmatched = result != VAST_OK;
    }
    edited->checked = true;
    return VAST_OK;
}

vast_plant_id vast_land_identify(const vast_land *land, const vast_patch *patch, uint64_t bits) {
    vast_patch_info info = {.struct_size = sizeof info};
    vast_patch_describe(patch, &info);
    // The patch's pose is its cell's corner, which rounding could put in the next cell.
    vast_plant_id id = {{.grid = VAST_GRID_PLANTS}, bits};
    vast_pos flat;
    if (vast_surface_flatten(&land->surface, &info.pos, &flat, NULL) == VAST_OK &&
        vast_pos_add(&flat, &(vast_dvec3){land->layout.cell_m / 2, 0, land->layout.cell_m / 2}, &flat) == VAST_OK)
        vast_grid_locate(&land->plant_grid, 0, &flat, &id.cell, NULL);
    id.cell.x = vasti_index_wrap(id.cell.x, land->cells_round);
    return id;
}

// Finds the cell, and makes room for one more edit of it.
static vast_result begin_edit(vast_land *land, const vast_cell_key *key, vasti_cell **cell, vasti_edited **edited,
                              vast_error *error) {
    void *data;
    if (key->grid != VAST_GRID_PLANTS || vast_streamer_find(land->streamer, key, &data) != VAST_OK)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "cell %lld, %lld of plants is not loaded", (long long)key->x,
                          (long long)key->z);
    *cell = data;
    const vasti_edited *known = vasti_land_edited(land, key);
    return vasti_land_reserve_edits(land, key, known ? known->edits.count + 1 : 1, edited, error);
}

static void finish_edit(vast_land *land, vasti_edited *edited, const vasti_cell *cell, uint64_t bits,
                        vast_patch_change plants, vast_land_change *change) {
    edited->revision = ++land->revision;
    edited->checked = true;
    if (change)
        *change = (vast_land_change){{edited->key, bits}, cell->patch, cell->user, plants};
}

vast_result vast_land_fell(vast_land *land, const vast_plant_id *id, vast_land_change *change, vast_error *error) {
    vasti_cell *cell;
    vasti_edited *edited;
    vast_patch_change plants;
    VASTI_TRY(begin_edit(land, &id->cell, &cell, &edited, error));
    if (!cell->patch)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the cell has no plants");
    VASTI_TRY(vast_patch_remove(cell->patch, id->bits, &plants, error));
    // Felling what was planted leaves no trace.
    vasti_edit *edits = edited->edits.items;
    size_t at = 0;
    while (at < edited->edits.count && (edits[at].plant.id != id->bits || edits[at].felled || edits[at].unmatched))
        at++;
    if (at < edited->edits.count)
        memmove(&edits[at], &edits[at + 1], (--edited->edits.count - at) * sizeof *edits);
    else
        edits[edited->edits.count++] = (vasti_edit){.plant.id = id->bits, .felled = true};
    finish_edit(land, edited, cell, id->bits, plants, change);
    return VAST_OK;
}

// A cell that had no patch gets one in the foliage, or keeps none.
static vast_result insert_shown(vast_land *land, vasti_cell *cell, vast_placement plant, vast_patch_change *change,
                                vast_error *error) {
    bool was_bare = !cell->patch;
    vast_result result = insert(land, cell, plant, change, error);
    if (was_bare && result == VAST_OK)
        result = vast_foliage_add(land->foliage, cell->patch, cell->user, error);
    if (was_bare && result != VAST_OK) {
        vast_patch_destroy(cell->patch);
        cell->shown.patch = cell->patch = NULL;
    }
    return result;
}

vast_result vast_land_plant(vast_land *land, const vast_planting *plant, vast_land_change *change, vast_error *error) {
    vast_planting own;
    VASTI_READ(vast_planting, &own, plant, error);
    if (own.species >= land->species_count)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "there is no species %u; the land has %zu", own.species,
                          land->species_count);
    if (!vasti_quat_finite(own.rotation) || !(own.scale >= 0 && own.scale < 1e9))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the plant's rotation or scale is NaN or out of range");
    vast_pos flat;
    vast_dvec3 offset;
    vast_cell_key key;
    if (vast_surface_flatten(&land->surface, &own.pos, &flat, NULL) != VAST_OK ||
        vast_grid_locate(&land->plant_grid, 0, &flat, &key, &offset) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the plant is " VASTI_RANGE_TEXT);
    key.x = vasti_index_wrap(key.x, land->cells_round);
    vast_dquat q = vasti_quat_unit(own.rotation);
    vasti_edit edit = {.plant = {own.id,
                                 vasti_narrow(offset),
                                 {(float)q.x, (float)q.y, (float)q.z, (float)q.w},
                                 (float)own.scale,
                                 own.species,
                                 own.tag},
                       .species_key = land->species_keys[own.species]};
    vasti_cell *cell;
    vasti_edited *edited;
    vast_patch_change plants;
    VASTI_TRY(begin_edit(land, &key, &cell, &edited, error));
    VASTI_TRY(insert_shown(land, cell, edit.plant, &plants, error));
    edited->edits.items[edited->edits.count++] = edit;
    finish_edit(land, edited, cell, own.id, plants, change);
    return VAST_OK;
}

vast_result vast_land_edits_check(vast_land *land, vast_loader *loader, vast_error *error) {
    for (size_t i = 0; i < land->edited.count; i++) {
        vast_land_cell *cell;
        if (land->edited.items[i].checked)
            continue;
        VASTI_TRY(vast_loader_load(loader, &land->edited.items[i].key, &cell, error));
        vast_result result = vasti_land_redo_edits(land, (vasti_cell *)cell, error);
        vast_land_discard(land, cell);
        VASTI_TRY(result);
    }
    return VAST_OK;
}

size_t vast_land_edits_unmatched(const vast_land *land, vast_plant_id *ids, size_t capacity) {
    size_t count = 0;
    for (size_t i = 0; i < land->edited.count; i++) {
        const vasti_edited *edited = &land->edited.items[i];
        for (size_t j = 0; j < edited->edits.count; j++) {
            if (edited->edits.items[j].unmatched && count < capacity)
                ids[count] = (vast_plant_id){edited->key, edited->edits.items[j].plant.id};
            count += edited->edits.items[j].unmatched;
        }
    }
    return count;
}
