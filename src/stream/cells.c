// The streamer's record of cells, and the totals that it keeps of them.
#include "space/fixed.h"
#include "stream/streamer.h"

// Under which of a status's counts a cell comes, and whether its round lacks it.
enum { LOADED = 1, FAILED = 2, OVER_BUDGET = 4, PENDING = 8, OUTDATED = 16, AWAITED = 32 };
// A round ends without a cell that has failed this often, which takes half a minute, or that is edited during each of
// this many loads. Otherwise one cell could keep every later change out of the land.
enum { MOST_FAILURES_AWAITED = 7, MOST_EDITS_AWAITED = 8 };

vast_result vasti_streamer_track(vast_streamer *streamer, const vast_cell_key *key, size_t layer, vasti_tracked **out,
                                 vast_error *error) {
    VASTI_TRY(vasti_cell_map_reserve(&streamer->by_key, &streamer->host, streamer->by_key.count + 1, error));
    size_t index = streamer->unused_cell;
    if (index != VASTI_NO_INDEX) {
        streamer->unused_cell = streamer->cells.items[index].next;
    } else {
        if (streamer->cells.count == VASTI_NO_INDEX)
            return vasti_fail(error, VAST_ERR_LIMIT, "a streamer has fewer than 2^32 cells");
        VASTI_TRY(VASTI_RESERVE(&streamer->host, streamer->cells, streamer->cells.count + 1, error));
        index = streamer->cells.count++;
    }
    *out = &streamer->cells.items[index];
    **out = (vasti_tracked){.key = *key,
                            .surveyed_area = VASTI_NO_INDEX,
                            .first_link = VASTI_NO_INDEX,
                            .queue_place = VASTI_NO_INDEX,
                            .layer = (uint8_t)layer,
                            .tops = {NAN, NAN},
                            .bytes = vasti_streamer_estimate(streamer, layer)};
    vasti_cell_map_put(&streamer->by_key, key, index + 1);
    vasti_streamer_touch(streamer, *out);
    return VAST_OK;
}

void vasti_streamer_forget(vast_streamer *streamer, vasti_tracked *cell) {
    vasti_cell_map_remove(&streamer->by_key, &cell->key);
    cell->next = streamer->unused_cell;
    streamer->unused_cell = (uint32_t)(cell - streamer->cells.items);
}

static uint8_t standing_of(const vasti_tracked *cell) {
    if (vasti_cell_is_loaded(cell))
        return LOADED | (cell->state == VASTI_CELL_LOADED ? 0 : cell->failures ? FAILED : OUTDATED);
    return cell->failures ? FAILED : cell->over_budget ? OVER_BUDGET : PENDING;
}

// One that fails its first load leaves no old cell out of step.
static bool holds_up_round(const vasti_tracked *cell) {
    return cell->is_awaited && cell->need && (vasti_cell_is_due(cell) || vasti_cell_is_loading(cell)) &&
           cell->failures < (vasti_cell_is_loaded(cell) ? MOST_FAILURES_AWAITED : 1) &&
           cell->edited_meanwhile < MOST_EDITS_AWAITED;
}

// `times` is 1, or -1 as an unsigned number.
static void tally(vast_stream_status *status, uint8_t standing, uint64_t bytes, uint64_t times) {
    status->loaded += standing & LOADED ? times : 0;
    status->bytes += standing & LOADED ? times * bytes : 0;
    status->failed += standing & FAILED ? times : 0;
    status->over_budget += standing & OVER_BUDGET ? times : 0;
    status->pending += standing & PENDING ? times : 0;
    status->outdated += standing & OUTDATED ? times : 0;
}

void vasti_status_add(vast_stream_status *status, const vasti_tracked *cell) {
    tally(status, cell ? standing_of(cell) : PENDING, cell ? cell->bytes : 0, 1);
}

void vasti_streamer_recount(vast_streamer *streamer, vasti_tracked *cell) {
    tally(&streamer->totals, cell->counted, cell->counted_bytes, UINT64_MAX);
    streamer->demand = vasti_fixed_sub(streamer->demand, (vast_fixed){cell->counted_bytes, 0});
    streamer->redo.awaited -= (cell->counted & AWAITED) != 0;
    cell->counted = vasti_cell_demands(cell) ? standing_of(cell) | (holds_up_round(cell) ? AWAITED : 0) : 0;
    streamer->redo.awaited += (cell->counted & AWAITED) != 0;
    cell->counted_bytes = vasti_cell_demands(cell) ? cell->bytes : 0;
    tally(&streamer->totals, cell->counted, cell->counted_bytes, 1);
    streamer->demand = vasti_fixed_add(streamer->demand, (vast_fixed){cell->counted_bytes, 0});
}

void vasti_streamer_set_state(vast_streamer *streamer, vasti_tracked *cell, vasti_cell_state state) {
    streamer->loading -= vasti_cell_is_loading(cell);
    cell->state = state;
    streamer->loading += vasti_cell_is_loading(cell);
    vasti_streamer_recount(streamer, cell);
    vasti_streamer_touch(streamer, cell);
}

void vasti_streamer_put_back(vast_streamer *streamer, vasti_tracked *cell) {
    if (!vasti_cell_is_loading(cell) && !vasti_cell_is_held_back(cell))
        return;
    if (cell->held_back.held)
        streamer->owner.discard(streamer->owner.self, cell->held_back.held);
    cell->held_back = (vasti_held_back){0};
    cell->is_spoilt = false;
    vasti_streamer_set_state(streamer, cell, vasti_cell_is_loaded(cell) ? VASTI_CELL_OUTDATED : VASTI_CELL_ABSENT);
}

void vasti_streamer_count_failure(vast_streamer *streamer, vasti_tracked *cell) {
    cell->retry_at_s = streamer->now_s + streamer->desc.retry_s * (cell->failures < 6 ? 1 << cell->failures : 64);
    streamer->next_retry_s = vasti_min(streamer->next_retry_s, cell->retry_at_s);
    cell->failures++;
    vasti_streamer_recount(streamer, cell);
}

void vasti_streamer_drop(vast_streamer *streamer, vasti_tracked *cell) {
    vasti_streamer_put_back(streamer, cell);
    if (cell->held)
        streamer->owner.release_held(streamer->owner.self, cell->held);
    cell->data = cell->held = NULL;
    cell->lingers = cell->missed_a_round = false;
    if (cell->state != VASTI_CELL_ABSENT)
        vasti_streamer_set_state(streamer, cell, VASTI_CELL_ABSENT);
}

void vasti_streamer_emit(vast_streamer *streamer, const vasti_tracked *cell, uint32_t kind) {
    const bool is_old = kind == VAST_TASK_UNLOAD;
    streamer->tasks.items[streamer->tasks.count++] =
        (vast_stream_task){cell->key, is_old ? cell->loaded_ticket : cell->ticket, kind, is_old ? 0 : cell->failures,
                           .data = is_old ? cell->data : cell->held_back.data};
}

void vasti_streamer_call_off(vast_streamer *streamer, vasti_tracked *cell) {
    if (vasti_cell_is_loading(cell) || vasti_cell_is_held_back(cell))
        vasti_streamer_emit(streamer, cell, vasti_cell_is_loading(cell) ? VAST_TASK_CANCEL : VAST_TASK_DISCARD);
    vasti_streamer_put_back(streamer, cell);
}

void vasti_streamer_evict(vast_streamer *streamer, vasti_tracked *cell) {
    vasti_streamer_call_off(streamer, cell);
    if (vasti_cell_is_loaded(cell))
        vasti_streamer_emit(streamer, cell, VAST_TASK_UNLOAD);
    vasti_streamer_drop(streamer, cell);
}
