// The streamer's record of cells, and the totals that it keeps of them.
#include "space/fixed.h"
#include "stream/streamer.h"

// Under which of a status's counts a cell comes.
enum { UNCOUNTED, LOADED, FAILED, OVER_BUDGET, PENDING };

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
    return cell->state == VASTI_CELL_LOADED ? LOADED
           : cell->failures                 ? FAILED
           : cell->over_budget              ? OVER_BUDGET
                                            : PENDING;
}

// `times` is 1, or -1 as an unsigned number.
static void tally(vast_stream_status *status, uint8_t standing, uint64_t bytes, uint64_t times) {
    status->loaded += standing == LOADED ? times : 0;
    status->bytes += standing == LOADED ? times * bytes : 0;
    status->failed += standing == FAILED ? times : 0;
    status->over_budget += standing == OVER_BUDGET ? times : 0;
    status->pending += standing == PENDING ? times : 0;
}

void vasti_status_add(vast_stream_status *status, const vasti_tracked *cell) {
    tally(status, cell ? standing_of(cell) : PENDING, cell ? cell->bytes : 0, 1);
}

void vasti_streamer_recount(vast_streamer *streamer, vasti_tracked *cell) {
    tally(&streamer->totals, cell->counted, cell->counted_bytes, UINT64_MAX);
    streamer->demand = vasti_fixed_sub(streamer->demand, (vast_fixed){cell->counted_bytes, 0});
    cell->counted = vasti_cell_demands(cell) ? standing_of(cell) : UNCOUNTED;
    cell->counted_bytes = vasti_cell_demands(cell) ? cell->bytes : 0;
    tally(&streamer->totals, cell->counted, cell->counted_bytes, 1);
    streamer->demand = vasti_fixed_add(streamer->demand, (vast_fixed){cell->counted_bytes, 0});
}

void vasti_streamer_set_state(vast_streamer *streamer, vasti_tracked *cell, vasti_cell_state state) {
    streamer->loading += state == VASTI_CELL_LOADING;
    streamer->loading -= cell->state == VASTI_CELL_LOADING;
    cell->state = state;
    vasti_streamer_recount(streamer, cell);
    vasti_streamer_touch(streamer, cell);
}

void vasti_streamer_drop(vast_streamer *streamer, vasti_tracked *cell) {
    if (cell->held)
        streamer->owner.release_held(streamer->owner.self, cell->held);
    cell->data = cell->held = NULL;
    if (cell->state != VASTI_CELL_ABSENT)
        vasti_streamer_set_state(streamer, cell, VASTI_CELL_ABSENT);
}
