// One update: rank the cells around the observers, fit them into the budget, and say what to do.
#include "base/sort.h"
#include "space/vector.h"
#include "stream/streamer.h"

// A cell that has memory keeps it unless the other is clearly nearer, so a wobbling observer causes no churn.
#define HOLDER_ADVANTAGE 0.8
// For the same reason it keeps its claim through this share of the way from the load radius to the unload radius.
#define CLAIM_MARGIN 0.25
// Ranks are distances, and these come before any.
enum { PINNED_RANK = -2, SUPPORT_RANK = -1 };

static vast_result rank_layer(vast_streamer *streamer, const vasti_layer *layer, const vast_observer *observer,
                              vast_error *error) {
    // A heading past the load radius says no more about the order than one at it.
    double speed = vasti_length(observer->velocity), radius = layer->desc.load_radius_m;
    double seconds = speed * streamer->desc.lookahead_s > radius ? radius / speed : streamer->desc.lookahead_s;
    double claim_radius = radius + CLAIM_MARGIN * (layer->desc.unload_radius_m - radius);
    vasti_sweep sweep;
    vasti_sweep_begin(&sweep, layer, &observer->pos, vasti_scale(observer->velocity, seconds),
                      layer->desc.unload_radius_m);
    while (vasti_sweep_next(&sweep)) {
        bool wanted = sweep.distance_m <= radius;
        vasti_tracked *cell = vasti_streamer_cell(streamer, &sweep.key);
        if (!cell) {
            if (!wanted)
                continue;
            VASTI_TRY(vasti_streamer_track(streamer, &sweep.key, layer->desc.cell_bytes, error));
            cell = &streamer->cells.items[streamer->cells.count - 1];
        }
        cell->kept = true;
        cell->wanted |= wanted;
        cell->has_claim |= sweep.distance_m <= claim_radius;
        // Nearness outweighs the heading, so the cell under the observer is always first.
        cell->rank = vasti_min(cell->rank, sweep.distance_m + sweep.ahead_m / 2);
        if (layer->in_tree && streamer->desc.budget_bytes != UINT64_MAX)
            cell->parent_gap = vasti_min(cell->parent_gap, vasti_sweep_parent_gap(&sweep));
    }
    return VAST_OK;
}

// All that can fail. It adds absent cells and sets the fields that each update works out again, and no others.
static vast_result rank_cells(vast_streamer *streamer, const vast_observer *observers, size_t count,
                              vast_error *error) {
    for (size_t i = 0; i < streamer->cells.count; i++) {
        vasti_tracked *cell = &streamer->cells.items[i];
        cell->wanted = cell->has_claim = cell->kept = cell->pins > 0;
        cell->rank = cell->pins ? PINNED_RANK : HUGE_VAL;
        cell->parent_gap = HUGE_VAL;
    }
    for (size_t i = 0; i < count; i++) {
        vast_observer observer;
        VASTI_TRY(vasti_observer_read(&observer, observers, i, error));
        for (size_t layer = 0; layer < streamer->desc.layer_count; layer++)
            if (!(observer.ignored_layers >> layer & 1))
                VASTI_TRY(rank_layer(streamer, &streamer->layers[layer], &observer, error));
    }
    VASTI_TRY(VASTI_RESERVE(&streamer->host, streamer->queue, streamer->cells.count, error));
    return VASTI_RESERVE(&streamer->host, streamer->tasks, streamer->tasks_carried + streamer->cells.count, error);
}

static void emit(vast_streamer *streamer, const vasti_tracked *cell, uint32_t kind) {
    streamer->tasks.items[streamer->tasks.count++] =
        (vast_stream_task){cell->key, cell->ticket, kind, cell->failures, .data = cell->data};
}

static void evict(vast_streamer *streamer, vasti_tracked *cell) {
    if (cell->state != VASTI_CELL_ABSENT)
        emit(streamer, cell, cell->state == VASTI_CELL_LOADED ? VAST_TASK_UNLOAD : VAST_TASK_CANCEL);
    vasti_streamer_drop(streamer, cell);
}

static uint64_t add_bytes(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

// Coarse levels win ties, since finer ones fall back on them.
static bool more_urgent(const vasti_ranked *a, const vasti_ranked *b) {
    if (a->rank != b->rank)
        return a->rank < b->rank;
    return a->level != b->level ? a->level > b->level : a->cell < b->cell;
}

VASTI_DEFINE_SORT(sort_queue, vasti_ranked, more_urgent)

// A tile is drawn only with its siblings, and beside tiles at most one level coarser. So the finest tile under an
// observer is supported, at every level, by the children of the 3 by 3 parents round it, however far off those reach.
static double claim_to_memory(const vasti_tracked *cell) {
    // A cell that is well past the load radius gives way to every wanted one.
    if (!cell->has_claim)
        return HUGE_VAL;
    double advantage = cell->state == VASTI_CELL_ABSENT ? 1 : HOLDER_ADVANTAGE, gap = cell->parent_gap * advantage;
    return cell->pins ? PINNED_RANK : gap < 1 ? SUPPORT_RANK + gap : cell->rank * advantage;
}

static bool may_start(const vast_streamer *streamer, const vasti_tracked *cell) {
    return cell->state == VASTI_CELL_ABSENT && !cell->over_budget && cell->retry_at_s <= streamer->now_s;
}

// Queues the cells that could start loading, by urgency; or those and the ones that hold memory, by their claim to it.
static void fill_queue(vast_streamer *streamer, bool for_memory) {
    streamer->queue.count = 0;
    for (size_t i = 0; i < streamer->cells.count; i++) {
        const vasti_tracked *cell = &streamer->cells.items[i];
        if (may_start(streamer, cell) || (for_memory && cell->state != VASTI_CELL_ABSENT))
            streamer->queue.items[streamer->queue.count++] =
                (vasti_ranked){for_memory ? claim_to_memory(cell) : cell->rank, cell->key.level, i};
    }
    sort_queue(streamer->queue.items, streamer->queue.count);
}

static void fit_budget(vast_streamer *streamer) {
    fill_queue(streamer, true);
    uint64_t used = 0;
    for (size_t i = 0; i < streamer->queue.count; i++) {
        vasti_tracked *cell = &streamer->cells.items[streamer->queue.items[i].cell];
        uint64_t with_it = add_bytes(used, cell->bytes);
        cell->over_budget = with_it > streamer->desc.budget_bytes && !cell->pins;
        if (cell->over_budget)
            evict(streamer, cell);
        else
            used = with_it;
    }
}

static void start_loads(vast_streamer *streamer) {
    uint64_t loading = 0;
    for (size_t i = 0; i < streamer->cells.count; i++)
        loading += streamer->cells.items[i].state == VASTI_CELL_LOADING;
    if (loading >= streamer->desc.max_loads)
        return;
    fill_queue(streamer, false);
    for (size_t i = 0; i < streamer->queue.count && loading < streamer->desc.max_loads; i++, loading++) {
        vasti_tracked *cell = &streamer->cells.items[streamer->queue.items[i].cell];
        cell->state = VASTI_CELL_LOADING;
        cell->ticket = ++streamer->last_ticket;
        emit(streamer, cell, VAST_TASK_LOAD);
    }
}

vast_result vast_streamer_update(vast_streamer *streamer, const vast_observer *observers, size_t observer_count,
                                 double elapsed_s, vast_stream_tasks *tasks, vast_error *error) {
    if (elapsed_s != 0 && !vasti_positive(elapsed_s))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "elapsed_s is negative, NaN or infinite");
    size_t known = streamer->cells.count;
    vast_result result = rank_cells(streamer, observers, observer_count, error);
    if (result != VAST_OK) {
        while (streamer->cells.count > known)
            vasti_streamer_forget(streamer, streamer->cells.count - 1);
        return result;
    }
    streamer->now_s += elapsed_s;
    streamer->tasks.count = streamer->tasks_carried;
    streamer->tasks_carried = 0;
    uint64_t demand = 0;
    for (size_t i = streamer->cells.count; i-- > 0;) {
        vasti_tracked *cell = &streamer->cells.items[i];
        // One that did not fit is remembered just past the radius, or each return would load it to learn its cost.
        if (cell->over_budget && cell->has_claim && !cell->wanted)
            continue;
        if (cell->state == VASTI_CELL_ABSENT ? cell->wanted : cell->kept) {
            cell->over_budget = false;
            demand = add_bytes(demand, cell->bytes);
        } else {
            evict(streamer, cell);
            vasti_streamer_forget(streamer, i);
        }
    }
    if (demand > streamer->desc.budget_bytes)
        fit_budget(streamer);
    start_loads(streamer);
    *tasks = (vast_stream_tasks){streamer->tasks.items, streamer->tasks.count};
    return VAST_OK;
}
