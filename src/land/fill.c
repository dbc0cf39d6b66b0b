// Loading all that is wanted, here and now.
#include "land/land.h"
#include "stream/streamer.h"

// After this long, every load that failed is due again.
#define LONGEST_RETRY_S 32
// Costs are guesses until cells have loaded. When a round passes the budget by this share of it, it keeps no more.
#define MOST_OVERDRAFT 0.125

// A load that must wait for its source has not failed.
static vast_result give_up(vast_land *land, vasti_tracked *tracked, vast_result result) {
    if (result == VAST_ERR_NOT_READY)
        vasti_streamer_put_back(land->streamer, tracked);
    else
        vast_land_fail(land, &(vast_stream_task){.key = tracked->key, .ticket = tracked->ticket});
    return result;
}

static vast_result load_now(vast_land *land, vast_loader *loader, vasti_tracked *tracked, vast_error *error) {
    const vast_stream_task load = {.key = tracked->key, .ticket = tracked->ticket};
    vast_land_cell *cell = NULL;
    // A change that had waited went in at the end of the update.
    if (tracked->is_spoilt) {
        vasti_streamer_put_back(land->streamer, tracked);
        return VAST_OK;
    }
    vast_result result = vast_loader_load(loader, &load.key, &cell, error);
    if (result == VAST_OK)
        result = vast_land_finish(land, &load, cell, NULL, error);
    if (result == VAST_OK)
        return VAST_OK;
    vast_land_discard(land, cell);
    return give_up(land, tracked, result);
}

// Learns what a cell costs without keeping it, so that the next round need not guess.
static vast_result measure_cost(vast_land *land, vast_loader *loader, vasti_tracked *tracked, vast_error *error) {
    vast_land_cell *cell;
    vast_result result = vast_loader_load(loader, &tracked->key, &cell, error);
    if (result != VAST_OK)
        return give_up(land, tracked, result);
    tracked->bytes = vasti_cell_cost((vasti_cell *)cell);
    tracked->failures = 0;
    vasti_streamer_put_back(land->streamer, tracked);
    vast_land_discard(land, cell);
    return VAST_OK;
}

// Starts every load at once, since under a budget each update weighs every cell.
static vast_result start_all(vast_land *land, const vast_observer *observers, size_t observer_count,
                             vast_error *error) {
    vast_stream_tasks tasks;
    uint64_t max_loads = land->streamer->desc.max_loads;
    land->streamer->desc.max_loads = UINT64_MAX;
    vast_result result = vast_land_update(land, observers, observer_count, LONGEST_RETRY_S, &tasks, error);
    land->streamer->desc.max_loads = max_loads;
    return result;
}

// Does the loads that the last update started, most urgent first. Those after a failure wait again. So do those after
// the first `on_trust`, once a tile has told its height, which may show that they are not wanted.
static vast_result do_new_loads(vast_land *land, vast_loader *loader, size_t on_trust, bool skips_late, bool *any,
                                vast_error *error) {
    const vast_streamer *streamer = land->streamer;
    vast_result result = VAST_OK;
    double room = (double)streamer->desc.budget_bytes * (1 + MOST_OVERDRAFT) - (double)streamer->totals.bytes;
    for (size_t i = 0, begun = 0; i < streamer->tasks.count; i++) {
        if (streamer->tasks.items[i].kind != VAST_TASK_LOAD)
            continue;
        vasti_tracked *tracked = vasti_streamer_cell(streamer, &streamer->tasks.items[i].key);
        if (result != VAST_OK || (begun++ >= on_trust && streamer->has_learnt)) {
            vasti_streamer_put_back(land->streamer, tracked);
        } else if (room > 0 || !*any || tracked->pins || vasti_cell_is_loaded(tracked)) {
            result = load_now(land, loader, tracked, error);
            room -= (double)tracked->bytes;
        } else {
            result = measure_cost(land, loader, tracked, error);
        }
        if (skips_late && result == VAST_ERR_NOT_READY) {
            result = VAST_OK;
            begun--;
        } else {
            *any = true;
        }
    }
    return result;
}

// Does the loads that the host began.
static vast_result do_other_loads(vast_land *land, vast_loader *loader, bool *any, vast_error *error) {
    for (size_t i = 0; i < land->streamer->cells.count; i++)
        if (vasti_cell_is_loading(&land->streamer->cells.items[i])) {
            *any = true;
            VASTI_TRY(load_now(land, loader, &land->streamer->cells.items[i], error));
        }
    return VAST_OK;
}

// The host's next update hands back each `user` that it gave.
static void carry_unloads(vast_streamer *streamer) {
    for (size_t i = 0; i < streamer->tasks.count; i++)
        if (streamer->tasks.items[i].data)
            streamer->tasks.items[streamer->tasks_carried++] = streamer->tasks.items[i];
}

vast_result vasti_land_fill(vast_land *land, vast_loader *loader, const vast_observer *observers, size_t observer_count,
                            bool skips_late, vast_error *error) {
    // It grows so that a fill takes few rounds, and wastes a bounded share of its loads.
    size_t on_trust = observer_count + 1;
    for (bool any = true; any; on_trust *= on_trust < SIZE_MAX / 2 ? 2 : 1) {
        const uint64_t swaps = land->streamer->redo.swaps;
        VASTI_TRY(start_all(land, observers, observer_count, error));
        any = false;
        vast_result result = do_new_loads(land, loader, on_trust, skips_late, &any, error);
        carry_unloads(land->streamer);
        VASTI_TRY(result);
        VASTI_TRY(do_other_loads(land, loader, &any, error));
        const vast_result refusal = land->streamer->redo.refusal;
        if (refusal != VAST_OK)
            return vasti_fail(error, refusal, "a change could not go into the land: %s", vast_result_text(refusal));
        // The new ground may want other cells, and other changes may have waited for it.
        any |= land->streamer->redo.swaps != swaps;
    }
    return VAST_OK;
}

vast_result vast_land_fill(vast_land *land, vast_loader *loader, const vast_observer *observers, size_t observer_count,
                           vast_error *error) {
    return vasti_land_fill(land, loader, observers, observer_count, false, error);
}
