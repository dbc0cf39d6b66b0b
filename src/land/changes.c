#include "land/changes.h"
#include "foliage/foliage.h"
#include "land/descent.h"
#include "land/prop_clearing.h"
#include "land/relief.h"
#include "stream/redo.h"

#include <string.h>

vast_result vasti_changes_create(vast_land *land, vast_error *error) {
    land->changes = vasti_allocate(&land->host, 1, sizeof *land->changes, error);
    if (!land->changes)
        return VAST_ERR_MEMORY;
    vasti_land_own_rounds(land);
    return VAST_OK;
}

static void release_change(vast_land *land, const vasti_change *change) {
    vasti_land_shape_destroy(&land->host, change->shape);
    vasti_batch_let_go(land, change->batch);
    vasti_land_let_go_rules(land, change->rules);
}

static void forget_regions(vast_land *land) {
    vasti_changes *changes = land->changes;
    for (size_t i = 0; i < changes->regions.count; i++) {
        const vasti_region *region = &changes->regions.items[i];
        vasti_shape_set_let_go(land->shapes, region->has_left ? region->shape : NULL);
        vasti_batch_let_go(land, region->has_left ? region->batch : NULL);
    }
    changes->regions.count = 0;
    changes->changes_depth = changes->is_measuring = false;
}

void vasti_changes_destroy(vast_land *land) {
    vasti_changes *changes = land->changes;
    if (!changes)
        return;
    for (size_t i = 0; i < changes->waiting.count; i++)
        release_change(land, &changes->waiting.items[i]);
    forget_regions(land);
    vasti_batches_release(land);
    vasti_shape_edits_release(&changes->shape_edits, &land->host);
    VASTI_RELEASE_ARRAY(&land->host, changes->waiting);
    VASTI_RELEASE_ARRAY(&land->host, changes->regions);
    vasti_cell_map_release(&changes->waiting_by_key, &land->host);
    vasti_release(&land->host, changes, 1, sizeof *changes);
}

// ---- Outdating cells

bool vasti_land_round_holds(const vast_land *land, const vast_cell_key *key) {
    for (size_t i = 0; land->streamer->redo.phase != VASTI_NO_ROUND && i < land->changes->regions.count; i++)
        if (vasti_region_holds(land, &land->changes->regions.items[i], key))
            return true;
    return false;
}

// There is room for the region. A round opens only if some cell that is in use could be out of step with it.
static void outdate_region(vast_land *land, const vasti_region *region) {
    vast_streamer *streamer = land->streamer;
    land->changes->regions.items[land->changes->regions.count++] = *region;
    for (size_t i = 0; i < streamer->cells.count; i++) {
        vasti_tracked *cell = &streamer->cells.items[i];
        const bool needs_no_telling = cell->state == VASTI_CELL_ABSENT ||
                                      (cell->state == VASTI_CELL_OUTDATED && streamer->redo.phase == VASTI_ROUND_OPEN);
        if (!needs_no_telling && vasti_region_holds(land, region, &cell->key))
            vasti_redo_outdate(streamer, cell);
    }
    if (!region->shape || region->shape->level == 0)
        return;
    vasti_redo_survey_again(streamer);
    land->changes->changes_depth = true;
    if (streamer->totals.loaded)
        vasti_redo_open(streamer);
}

static vast_result reserve_regions(vast_land *land, size_t more, vast_error *error) {
    return VASTI_RESERVE(&land->host, land->changes->regions, land->changes->regions.count + more, error);
}

static void outdate_when_free(vast_land *land, vasti_tracked *cell) {
    if (cell && vasti_redo_is_running(land->streamer))
        cell->waits_to_be_outdated = land->changes->cells_wait = true;
    else if (cell)
        vasti_redo_outdate(land->streamer, cell);
}

void vasti_land_redo_plants(vast_land *land, const vast_cell_key *key) {
    outdate_when_free(land, vasti_streamer_cell(land->streamer, key));
}

// One of the nine, or NULL.
static vasti_tracked *tracked_round(const vast_land *land, const vast_cell_key *key, int index) {
    vast_cell_key beside;
    return vasti_tiling_neighbour(&land->cells, key, index % 3 - 1, index / 3 - 1, &beside, NULL)
               ? vasti_streamer_cell(land->streamer, &beside)
               : NULL;
}

void vasti_land_redo_plants_round(vast_land *land, const vast_cell_key *key) {
    for (int i = 0; i < 9; i++)
        outdate_when_free(land, tracked_round(land, key, i));
}

static bool is_on_its_way(const vasti_tracked *cell) {
    return cell && (vasti_cell_is_loading(cell) || vasti_cell_is_held_back(cell));
}

bool vasti_land_loads_round(const vast_land *land, const vast_cell_key *key) {
    for (int i = 0; i < 9; i++)
        if (is_on_its_way(tracked_round(land, key, i)))
            return true;
    return false;
}

void vasti_land_redo_cleared_by(vast_land *land, const vast_plant_id *id) {
    for (int i = 0; i < 9; i++) {
        vasti_tracked *tracked = tracked_round(land, &id->cell, i);
        const vasti_cell *cell = tracked ? tracked->held : NULL;
        if (is_on_its_way(tracked) || (cell && cell->prop_bits & vasti_prop_bit(id->bits)))
            outdate_when_free(land, tracked);
    }
}

// A scattered plant may share a felled one's id, which only costs a load.
static bool may_have_a_stray(const vast_land *land, const vasti_cell *cell) {
    for (size_t i = 0; cell->has_placed && cell->patch && i < cell->patch->plant_count; i++)
        if (vasti_edit_log_fells(land->log, cell->patch->ids[i]))
            return true;
    return false;
}

void vasti_land_redo_strays(vast_land *land) {
    for (size_t i = 0; land->log->may_have_strays && i < land->streamer->cells.count; i++) {
        vasti_tracked *cell = &land->streamer->cells.items[i];
        if (cell->key.grid == VAST_GRID_PLANTS && (!cell->held || may_have_a_stray(land, cell->held)))
            outdate_when_free(land, cell);
    }
    land->log->may_have_strays = false;
}

// A placed plant that is no longer felled may have moved to any cell since.
static void outdate_cells_that_lack_plants(vast_land *land) {
    for (size_t i = 0; land->log->has_lost_met_id && i < land->streamer->cells.count; i++) {
        vasti_tracked *cell = &land->streamer->cells.items[i];
        if (cell->held && vasti_cell_lacks_a_plant(land, cell->held))
            vasti_redo_outdate(land->streamer, cell);
        // One that was felled again in time has lost its mark.
        if (cell->held)
            vasti_land_mark_met_ids(land, cell->held);
    }
    land->log->has_lost_met_id = false;
}

static void outdate_cells_that_wait(vast_land *land) {
    for (size_t i = 0; land->changes->cells_wait && i < land->streamer->cells.count; i++) {
        vasti_tracked *cell = &land->streamer->cells.items[i];
        if (cell->waits_to_be_outdated)
            vasti_redo_outdate(land->streamer, cell);
        cell->waits_to_be_outdated = false;
    }
    land->changes->cells_wait = false;
}

// A land that has never had a shape or finer ground does no loads for this.
static void outdate_unmeasured_cells(vast_land *land) {
    vasti_changes *changes = land->changes;
    if (!changes->has_unmeasured || !(changes->has_had_shapes || land->shapes->root || vasti_land_may_split(land)))
        return;
    for (size_t i = 0; i < land->streamer->cells.count; i++) {
        vasti_tracked *tracked = &land->streamer->cells.items[i];
        const vasti_cell *cell = tracked->held;
        if (cell && cell->has_unmeasured) {
            vasti_redo_outdate(land->streamer, tracked);
            changes->is_measuring = true;
        }
    }
    changes->has_unmeasured = false;
}

// ---- Showing a change to the loaders. Each takes what the change holds, unless it fails.

static vast_result apply_shape(vast_land *land, const vasti_change *change, vast_error *error) {
    vasti_land_shape *old = NULL;
    VASTI_TRY(reserve_regions(land, 2, error));
    if (change->shape)
        VASTI_TRY(vasti_shape_set_put(land->shapes, change->shape, &old, error));
    else
        old = vasti_shape_set_remove(land->shapes, change->key);
    vasti_land_shape *const both[] = {old, change->shape};
    for (int i = 0; i < 2; i++)
        if (both[i]) {
            const vasti_region region = vasti_region_of_shape(land, both[i], both[i] == old);
            outdate_region(land, &region);
        }
    return VAST_OK;
}

static vast_result apply_batch(vast_land *land, const vasti_change *change, vast_error *error) {
    vasti_batch *old;
    VASTI_TRY(reserve_regions(land, 2, error));
    VASTI_TRY(vasti_batches_put(land, change->key, change->batch, &old, error));
    if (old)
        outdate_region(land, &(vasti_region){.batch = old, .has_left = true});
    if (change->batch)
        outdate_region(land, &(vasti_region){.batch = change->batch});
    return VAST_OK;
}

static void outdate_rules_not_in(vast_land *land, const vasti_rules *rules, const vasti_rules *others) {
    for (size_t i = 0; i < rules->count; i++) {
        const vast_scatter_rule *other = vasti_rules_numbered(others, rules->numbers[i]);
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it has no padding, and -0 for 0 only costs a redo.
        if (other && memcmp(other, &rules->items[i], sizeof *other) == 0)
            continue;
        const vasti_region region = vasti_region_of_rule(land, &rules->items[i]);
        outdate_region(land, &region);
    }
}

static bool has_version_2(const vasti_rules *rules) {
    for (size_t i = 0; i < rules->count; i++)
        if (rules->items[i].version >= 2)
            return true;
    return false;
}

static vast_result apply_rules(vast_land *land, const vasti_change *change, vast_error *error) {
    vasti_rules *old = land->rules->current;
    VASTI_TRY(reserve_regions(land, old->count + change->rules->count + 1, error));
    vasti_lock(&land->rules->lock);
    land->rules->current = change->rules;
    vasti_unlock(&land->rules->lock);
    land->headroom_m = vasti_descent_headroom(land);
    outdate_rules_not_in(land, old, change->rules);
    outdate_rules_not_in(land, change->rules, old);
    // What shapes add to rules of version 1 depends on whether there is any later rule, wherever that grows.
    if (has_version_2(old) != has_version_2(change->rules))
        outdate_region(land, &(vasti_region){.is_everywhere = true, .low_m = NAN, .high_m = NAN});
    vasti_land_let_go_rules(land, old);
    return VAST_OK;
}

static vast_result apply_source(vast_land *land, const vasti_change *change, vast_error *error) {
    VASTI_TRY(reserve_regions(land, 1, error));
    vasti_region region = change->source;
    vasti_region_spill(land, &region);
    outdate_region(land, &region);
    return VAST_OK;
}

static vast_result apply(vast_land *land, const vasti_change *change, vast_error *error) {
    switch (change->kind) {
    case VASTI_CHANGE_SHAPE:
        return apply_shape(land, change, error);
    case VASTI_CHANGE_BATCH:
        return apply_batch(land, change, error);
    case VASTI_CHANGE_RULES:
        return apply_rules(land, change, error);
    default:
        return apply_source(land, change, error);
    }
}

// ---- Waiting

static vast_cell_key waiting_key(vasti_change_kind kind, uint64_t key) {
    return (vast_cell_key){.grid = (uint32_t)kind, .x = (int64_t)key};
}

const vasti_change *vasti_land_waiting(const vast_land *land, vasti_change_kind kind, uint64_t key) {
    const vast_cell_key lookup = waiting_key(kind, key);
    const size_t place = vasti_cell_map_get(&land->changes->waiting_by_key, &lookup);
    return place ? &land->changes->waiting.items[place - 1] : NULL;
}

uint64_t vasti_land_changes_waiting(const vast_land *land) {
    return land->changes->waiting.count + (land->changes->cells_wait || land->log->has_lost_met_id);
}

static vast_result put_off(vast_land *land, const vasti_change *change, vast_error *error) {
    vasti_changes *changes = land->changes;
    const vast_cell_key lookup = waiting_key(change->kind, change->key);
    size_t place = vasti_cell_map_get(&changes->waiting_by_key, &lookup);
    VASTI_TRY(VASTI_RESERVE(&land->host, changes->waiting, changes->waiting.count + 1, error));
    VASTI_TRY(vasti_cell_map_reserve(&changes->waiting_by_key, &land->host, changes->waiting.count + 1, error));
    if (place)
        release_change(land, &changes->waiting.items[place - 1]);
    else
        place = ++changes->waiting.count;
    vasti_cell_map_put(&changes->waiting_by_key, &lookup, place);
    changes->waiting.items[place - 1] = *change;
    return VAST_OK;
}

static bool must_wait(const vast_land *land) {
    return vasti_redo_is_running(land->streamer) || land->changes->is_measuring;
}

// No two that wait have one key, so their order does not matter.
vast_result vasti_land_catch_up(vast_land *land, vast_error *error) {
    vasti_changes *changes = land->changes;
    if (vasti_redo_is_running(land->streamer))
        return VAST_OK;
    // They wait for one such round only, or planting on every frame would keep them out.
    const bool have_waited = changes->is_measuring && !changes->regions.count && changes->waiting.count;
    if (land->streamer->redo.phase == VASTI_NO_ROUND || !land->streamer->totals.loaded)
        forget_regions(land);
    outdate_cells_that_wait(land);
    outdate_cells_that_lack_plants(land);
    if (!have_waited || changes->is_measuring)
        outdate_unmeasured_cells(land);
    for (; !must_wait(land) && changes->waiting.count; changes->waiting.count--) {
        const vasti_change *change = &changes->waiting.items[changes->waiting.count - 1];
        const vast_cell_key lookup = waiting_key(change->kind, change->key);
        VASTI_TRY(apply(land, change, error));
        vasti_cell_map_remove(&changes->waiting_by_key, &lookup);
    }
    return VAST_OK;
}

vast_result vasti_land_change(vast_land *land, vasti_change *change, vast_error *error) {
    land->changes->has_had_shapes |= change->kind == VASTI_CHANGE_SHAPE;
    vast_result result = vasti_land_catch_up(land, error);
    if (result == VAST_OK)
        result = must_wait(land) ? put_off(land, change, error) : apply(land, change, error);
    if (result != VAST_OK)
        release_change(land, change);
    return result;
}

// ---- Batches, and the source

vast_result vast_land_set_batch(vast_land *land, const vast_plant_batch *batch, vast_error *error) {
    vasti_change change = {.kind = VASTI_CHANGE_BATCH};
    VASTI_TRY(vasti_batch_create(land, batch, &change.batch, error));
    change.key = change.batch->key;
    return vasti_land_change(land, &change, error);
}

vast_result vast_land_remove_batch(vast_land *land, uint64_t key, vast_error *error) {
    const vasti_change *waiting = vasti_land_waiting(land, VASTI_CHANGE_BATCH, key);
    if (!(waiting ? waiting->batch : vasti_batches_find(land, key)))
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the land has no batch with the key %llu",
                          (unsigned long long)key);
    return vasti_land_change(land, &(vasti_change){.kind = VASTI_CHANGE_BATCH, .key = key}, error);
}

uint64_t vasti_land_source_revision(const vast_land *land) {
    vasti_lock(&land->changes->source_lock);
    const uint64_t revision = land->changes->source_revision;
    vasti_unlock(&land->changes->source_lock);
    return revision;
}

vast_result vast_land_redo(vast_land *land, uint32_t grid, const vast_pos *min, const vast_pos *max,
                           vast_error *error) {
    vasti_change change = {.kind = VASTI_CHANGE_SOURCE, .key = land->changes->source_revision};
    VASTI_TRY(vasti_region_of_source(land, grid, min, max, &change.source, error));
    VASTI_TRY(vasti_land_change(land, &change, error));
    vasti_lock(&land->changes->source_lock);
    land->changes->source_revision++;
    vasti_unlock(&land->changes->source_lock);
    return VAST_OK;
}
