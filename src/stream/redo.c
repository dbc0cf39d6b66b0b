#include "stream/redo.h"
#include "stream/queue.h"

void vasti_redo_open(vast_streamer *streamer) {
    streamer->redo.phase = VASTI_ROUND_OPEN;
    streamer->redo.was_used = true;
}

void vasti_redo_outdate(vast_streamer *streamer, vasti_tracked *cell) {
    if (cell->state == VASTI_CELL_ABSENT)
        return;
    if (vasti_cell_is_loaded(cell))
        vasti_redo_open(streamer);
    streamer->redo.was_used = true;
    cell->is_spoilt = vasti_cell_is_loading(cell) || vasti_cell_is_held_back(cell);
    vasti_streamer_set_state(streamer, cell, cell->state == VASTI_CELL_LOADED ? VASTI_CELL_OUTDATED : cell->state);
}

void vasti_redo_survey_again(vast_streamer *streamer) {
    for (size_t i = 0, area_count = streamer->owner.area_count; i < streamer->watches.count; i++) {
        if (!streamer->watches.items[i].used)
            continue;
        streamer->watches.items[i].stale = true;
        for (size_t area = 0; area < area_count; area++)
            streamer->areas.items[i * area_count + area].slack_m = -1;
    }
}

void vasti_redo_hold_back(vast_streamer *streamer, vasti_tracked *cell, vasti_held_back made) {
    const bool replaces = vasti_cell_is_loaded(cell);
    cell->held_back = made;
    cell->bytes = replaces ? cell->bytes : made.bytes;
    cell->failures = 0;
    vasti_streamer_set_state(streamer, cell, replaces ? VASTI_CELL_RELOADED : VASTI_CELL_HELD_BACK);
    // A cell that its own round gave up on makes one by itself.
    if (streamer->redo.phase == VASTI_NO_ROUND)
        streamer->redo.phase = VASTI_ROUND_RUNNING;
}

// A change may make other cells wanted in place of some. Those stay until the new ones go in.
void vasti_redo_keep_old(vast_streamer *streamer) {
    for (size_t i = 0; i < streamer->cells.count; i++) {
        vasti_tracked *cell = &streamer->cells.items[i];
        const bool is_needed = cell->pins || cell->need_counts[VASTI_KEPT] || cell->need_counts[VASTI_CLAIMED] ||
                               cell->need_counts[VASTI_WANTED];
        if (vasti_cell_is_loaded(cell) && !is_needed && streamer->owner.is_in_round(streamer->owner.self, &cell->key))
            cell->lingers = true;
    }
}

static void set_awaited(vast_streamer *streamer, vasti_tracked *cell, bool awaited) {
    cell->is_awaited = awaited;
    vasti_streamer_recount(streamer, cell);
    vasti_queue_review(streamer, cell);
}

// Cells that come to be wanted later are held back too, but a moving observer would keep adding to them.
void vasti_redo_start(vast_streamer *streamer) {
    for (size_t i = 0; i < streamer->cells.count; i++) {
        vasti_tracked *cell = &streamer->cells.items[i];
        if (vasti_cell_is_loaded(cell)
                ? cell->state != VASTI_CELL_LOADED
                : cell->need == VASTI_WANTED && streamer->owner.is_in_round(streamer->owner.self, &cell->key))
            set_awaited(streamer, cell, true);
    }
    streamer->redo.phase = VASTI_ROUND_RUNNING;
}

static bool is_due_in(const vasti_tracked *cell) {
    return vasti_cell_is_held_back(cell) && cell->need;
}

static void drop_those_edited_since(vast_streamer *streamer) {
    for (size_t i = 0; i < streamer->cells.count; i++) {
        vasti_tracked *cell = &streamer->cells.items[i];
        if (!is_due_in(cell) || streamer->owner.is_current(streamer->owner.self, cell->held_back.held))
            continue;
        cell->edited_meanwhile++;
        vasti_streamer_call_off(streamer, cell);
        vasti_queue_review(streamer, cell);
    }
}

// A cell that the owner cannot take counts as a load that failed.
static bool admit_all(vast_streamer *streamer) {
    vasti_tracked *const cells = streamer->cells.items;
    for (size_t i = 0; i < streamer->cells.count; i++) {
        streamer->redo.refusal =
            is_due_in(&cells[i]) ? streamer->owner.admit(streamer->owner.self, &cells[i]) : VAST_OK;
        if (streamer->redo.refusal == VAST_OK)
            continue;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (is_due_in(&cells[earlier]))
                streamer->owner.turn_out(streamer->owner.self, &cells[earlier]);
        vasti_streamer_call_off(streamer, &cells[i]);
        vasti_streamer_count_failure(streamer, &cells[i]);
        return false;
    }
    return true;
}

static void swap_in(vast_streamer *streamer, vasti_tracked *cell) {
    if (vasti_cell_is_loaded(cell))
        vasti_streamer_emit(streamer, cell, VAST_TASK_UNLOAD);
    streamer->owner.swap_in(streamer->owner.self, cell);
    vasti_streamer_emit(streamer, cell, VAST_TASK_ADDED);
    cell->bytes = cell->held_back.bytes;
    cell->data = cell->held_back.data;
    cell->held = cell->held_back.held;
    cell->loaded_ticket = cell->ticket;
    cell->held_back = (vasti_held_back){0};
    cell->edited_meanwhile = 0;
    vasti_streamer_set_state(streamer, cell, VASTI_CELL_LOADED);
}

// With no old cell left, there is nothing to keep the new ones in step with.
static bool must_wait(const vast_streamer *streamer) {
    return streamer->redo.awaited && streamer->totals.loaded;
}

void vasti_redo_swap(vast_streamer *streamer) {
    if (must_wait(streamer))
        return;
    drop_those_edited_since(streamer);
    if (must_wait(streamer) || !admit_all(streamer))
        return;
    for (size_t i = 0; i < streamer->cells.count; i++) {
        vasti_tracked *cell = &streamer->cells.items[i];
        if (is_due_in(cell))
            swap_in(streamer, cell);
        if (cell->lingers && !cell->need)
            vasti_streamer_evict(streamer, cell);
        cell->lingers = false;
        cell->missed_a_round = cell->state >= VASTI_CELL_OUTDATED;
        if (cell->is_awaited)
            set_awaited(streamer, cell, false);
    }
    streamer->redo.phase = VASTI_NO_ROUND;
    streamer->redo.swaps++;
}
