// Holding back a round's cells, and putting them all in place of the old ones in a way that cannot stop half done.
#include "foliage/patch.h"
#include "land/changes.h"
#include "land/descent.h"
#include "stream/redo.h"
#include "terrain/terrain.h"

vast_result vasti_land_hold_back(vast_land *land, vasti_tracked *tracked, vasti_cell *cell, vast_error *error) {
    for (int i = 0; cell->shown.heights && i < VAST_TILE_SAMPLES; i++)
        if (!isfinite(cell->heights[i]))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "height %d of the tile is NaN or infinite", i);
    vasti_redo_hold_back(land->streamer, tracked, (vasti_held_back){vasti_cell_cost(cell), cell->user, cell});
    return VAST_OK;
}

// A tile that the change leaves alone may still have to split or join with its neighbours.
static bool is_in_round(const void *self, const vast_cell_key *key) {
    const vast_land *land = self;
    return (land->changes->changes_depth && key->grid == VAST_GRID_TERRAIN && vasti_level(key) <= 0) ||
           vasti_land_round_holds(land, key);
}

static bool is_current(const void *land, const void *cell) {
    return vasti_land_edits_current(land, cell);
}

static void discard(void *land, void *cell) {
    vast_land_discard(land, cell);
}

static vast_result admit(void *self, const vasti_tracked *tracked) {
    vast_land *land = self;
    vasti_cell *cell = tracked->held_back.held;
    if (cell->patch)
        return vast_foliage_add(land->foliage, cell->patch, cell->user, NULL);
    return cell->shown.heights && !tracked->held
               ? vast_terrain_add(land->terrain, &tracked->key, cell->heights, cell->user, NULL)
               : VAST_OK;
}

static void turn_out(void *self, const vasti_tracked *tracked) {
    vast_land *land = self;
    vasti_cell *cell = tracked->held_back.held;
    if (cell->patch) {
        vasti_foliage_remove(cell->patch);
        cell->patch->added_to = NULL;
    } else if (cell->shown.heights && !tracked->held) {
        vast_terrain_remove(land->terrain, &tracked->key);
    }
}

// So that an eye makes no more of its grass again than it must.
static void note_difference(const vast_land *land, const vasti_tracked *tracked, vasti_cell *tile) {
    const vast_cell_key *key = &tracked->key;
    tile->replaces =
        tracked->missed_a_round ? 0 : vasti_terrain_tile(land->terrain, key->level, key->x, key->z)->serial;
    tile->changed = (vasti_rect){HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    for (size_t i = 0; i < land->changes->regions.count; i++)
        vasti_region_widen(land, &land->changes->regions.items[i], key, &tile->changed);
}

static void swap_in(void *self, vasti_tracked *tracked) {
    vast_land *land = self;
    vasti_cell *cell = tracked->held_back.held;
    if (cell->shown.heights && tracked->held) {
        note_difference(land, tracked, cell);
        // It takes the old tile's room, and its heights have been checked.
        vast_terrain_remove(land->terrain, &tracked->key);
        const vast_result added = vast_terrain_add(land->terrain, &tracked->key, cell->heights, cell->user, NULL);
        VASTI_ASSERT(added == VAST_OK);
        (void)added;
    }
    vast_land_discard(land, tracked->held);
    if (cell->shown.heights)
        vasti_descent_add_tile(land, tracked, cell);
    vasti_land_adopt_edits(land, cell);
    land->prop_loads += cell->prop_reach_m > 0;
}

void vasti_land_own_rounds(vast_land *land) {
    vasti_streamer_owner *owner = &land->streamer->owner;
    owner->is_in_round = is_in_round;
    owner->is_current = is_current;
    owner->discard = discard;
    owner->admit = admit;
    owner->turn_out = turn_out;
    owner->swap_in = swap_in;
}
