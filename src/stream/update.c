// One update: settle the cells that changed, fit them into the budget, and say what to do.
#include "base/sort.h"
#include "space/fixed.h"
#include "stream/queue.h"
#include "stream/redo.h"
#include "stream/watch.h"

// A cell that has memory keeps it unless the other is clearly nearer, so a wobbling observer causes no churn.
#define HOLDER_ADVANTAGE 0.8
// That is too little for the nearest cells, so the other must also be nearer by this share of the narrowest cell.
#define HOLDER_MARGIN (1.0 / 16)

static void touch_retries(vast_streamer *streamer, double since_s) {
    streamer->next_retry_s = HUGE_VAL;
    for (size_t i = 0; i < streamer->cells.count; i++) {
        vasti_tracked *cell = &streamer->cells.items[i];
        if (cell->retry_at_s > streamer->now_s)
            streamer->next_retry_s = vasti_min(streamer->next_retry_s, cell->retry_at_s);
        else if (cell->retry_at_s > since_s)
            vasti_streamer_touch(streamer, cell);
    }
}

static void settle(vast_streamer *streamer, vasti_tracked *cell) {
    for (cell->need = VASTI_WANTED; cell->need && !cell->pins && !cell->need_counts[cell->need];)
        cell->need--;
    if (cell->is_spoilt)
        vasti_streamer_call_off(streamer, cell);
    if (!cell->need && !cell->lingers)
        vasti_streamer_evict(streamer, cell);
    // One that did not fit is remembered just past the radius, or each return would load it to learn its cost.
    cell->over_budget &= cell->need == VASTI_CLAIMED;
    if (!vasti_cell_demands(cell) && !cell->over_budget) {
        cell->failures = 0;
        cell->retry_at_s = 0;
        cell->bytes = vasti_streamer_estimate(streamer, cell->layer);
    }
    cell->touched = false;
    cell->rank_epoch = 0;
    vasti_streamer_recount(streamer, cell);
    vasti_queue_review(streamer, cell);
    if (!cell->need && !cell->lingers && cell->first_link == VASTI_NO_INDEX)
        vasti_streamer_forget(streamer, cell);
}

// A tile is drawn only with its siblings, and beside tiles at most one level coarser. So the finest tile under an
// observer is supported, at every level, by the children of the 3 by 3 parents round it, however far off those reach.
static double claim_to_memory(const vast_streamer *streamer, vasti_tracked *cell) {
    // A cell that is well past the load radius gives way to every wanted one.
    if (cell->need < VASTI_CLAIMED)
        return HUGE_VAL;
    const bool holds = cell->state != VASTI_CELL_ABSENT;
    double rank = vasti_cell_rank(streamer, cell), gap = cell->parent_gap * (holds ? HOLDER_ADVANTAGE : 1);
    return cell->pins ? VASTI_PINNED_RANK
           : gap < 1  ? VASTI_SUPPORT_RANK + gap
           : holds    ? rank * HOLDER_ADVANTAGE
                      : rank + HOLDER_MARGIN * streamer->narrowest_m;
}

static bool stronger(const vasti_claim *a, const vasti_claim *b) {
    return a->rank != b->rank ? a->rank < b->rank : vasti_wins_tie(&a->cell->key, &b->cell->key);
}

VASTI_DEFINE_SINK(sink_claim, vasti_claim, stronger)

static bool passes_budget(const vast_streamer *streamer, vast_fixed bytes) {
    return bytes.hi || bytes.lo > streamer->desc.budget_bytes;
}

static void set_over_budget(vast_streamer *streamer, vasti_tracked *cell, bool over) {
    if (cell->over_budget == over)
        return;
    cell->over_budget = over;
    if (over)
        vasti_streamer_evict(streamer, cell);
    vasti_streamer_recount(streamer, cell);
    vasti_queue_review(streamer, cell);
}

// Gives memory to each cell that there is room for, by the strength of its claim.
static void fit_budget(vast_streamer *streamer) {
    vasti_claim *claims = streamer->claims.items;
    size_t count = 0;
    vast_fixed used = {0};
    vasti_ranks_refresh(streamer, streamer->by_key.count);
    for (size_t i = 0; i < streamer->cells.count; i++) {
        vasti_tracked *cell = &streamer->cells.items[i];
        if ((cell->retry_at_s > streamer->now_s && !vasti_cell_is_loaded(cell)) || !vasti_cell_demands(cell))
            continue;
        claims[count++] = (vasti_claim){claim_to_memory(streamer, cell), cell};
        used = vasti_fixed_add(used, (vast_fixed){cell->bytes, 0});
    }
    // A heapsort that stops once the rest all fit.
    size_t sure = count;
    for (size_t i = count / 2; i > 0; i--)
        sink_claim(claims, i - 1, count);
    while (passes_budget(streamer, used)) {
        const vasti_claim weakest = claims[0];
        claims[0] = claims[--sure];
        sink_claim(claims, 0, sure);
        claims[sure] = weakest;
        used = vasti_fixed_sub(used, (vast_fixed){weakest.cell->bytes, 0});
    }
    streamer->is_short_of_room = sure < count;
    for (size_t i = 0; i < count; i++) {
        vasti_tracked *cell = claims[i].cell;
        vast_fixed with_it = i < sure ? used : vasti_fixed_add(used, (vast_fixed){cell->bytes, 0});
        set_over_budget(streamer, cell, passes_budget(streamer, with_it) && !cell->pins);
        used = cell->over_budget ? used : with_it;
    }
}

static void start_loads(vast_streamer *streamer) {
    while (streamer->queue.count && streamer->loading < streamer->desc.max_loads) {
        vasti_ranks_refresh(streamer, 0);
        vasti_tracked *cell = &streamer->cells.items[streamer->queue.items[0]];
        cell->ticket = ++streamer->last_ticket;
        vasti_streamer_set_state(streamer, cell,
                                 vasti_cell_is_loaded(cell) ? VASTI_CELL_RELOADING : VASTI_CELL_LOADING);
        vasti_queue_review(streamer, cell);
        vasti_streamer_emit(streamer, cell, VAST_TASK_LOAD);
    }
}

// Nothing can fail after this.
static vast_result make_room(vast_streamer *streamer, vast_error *error) {
    const size_t count = streamer->cells.count;
    VASTI_TRY(VASTI_RESERVE(&streamer->host, streamer->queue, count, error));
    VASTI_TRY(VASTI_RESERVE(&streamer->host, streamer->claims, vasti_streamer_has_budget(streamer) ? count : 0, error));
    // After a change, a cell may have a task for its old load and one for its new.
    return VASTI_RESERVE(&streamer->host, streamer->tasks,
                         streamer->tasks_carried + (streamer->redo.was_used ? 2 : 1) * count, error);
}

vast_result vast_streamer_update(vast_streamer *streamer, const vast_observer *observers, size_t observer_count,
                                 double elapsed_s, vast_stream_tasks *tasks, vast_error *error) {
    if (elapsed_s != 0 && !vasti_positive(elapsed_s))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "elapsed_s is negative, NaN or infinite");
    VASTI_TRY(vasti_watch_observers(streamer, observers, observer_count, error));
    VASTI_TRY(make_room(streamer, error));
    streamer->tasks.count = streamer->tasks_carried;
    streamer->tasks_carried = 0;
    const double before_s = streamer->now_s;
    streamer->now_s += elapsed_s;
    if (streamer->now_s >= streamer->next_retry_s)
        touch_retries(streamer, before_s);
    if (streamer->redo.phase == VASTI_ROUND_OPEN)
        vasti_redo_keep_old(streamer);
    streamer->must_fit |= streamer->touched_cell != VASTI_NO_INDEX;
    while (streamer->touched_cell != VASTI_NO_INDEX) {
        vasti_tracked *cell = &streamer->cells.items[streamer->touched_cell];
        streamer->touched_cell = cell->next;
        settle(streamer, cell);
    }
    if (streamer->must_fit && vasti_streamer_has_budget(streamer) &&
        (passes_budget(streamer, streamer->demand) || streamer->is_short_of_room))
        fit_budget(streamer);
    streamer->must_fit = false;
    streamer->redo.refusal = VAST_OK;
    if (streamer->redo.phase == VASTI_ROUND_OPEN)
        vasti_redo_start(streamer);
    if (streamer->redo.phase == VASTI_ROUND_RUNNING)
        vasti_redo_swap(streamer);
    start_loads(streamer);
    *tasks = (vast_stream_tasks){streamer->tasks.items, streamer->tasks.count};
    return VAST_OK;
}
