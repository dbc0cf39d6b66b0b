// The streamer's record of cells, and the host's reports and questions about them.
#include "stream/streamer.h"
#include "base/desc.h"
#include "space/vector.h"

static vast_result read_layers(vast_streamer *streamer, const vast_stream_layer *layers, vast_error *error) {
    streamer->layers = vasti_allocate(&streamer->host, streamer->desc.layer_count, sizeof *streamer->layers, error);
    if (!streamer->layers)
        return VAST_ERR_MEMORY;
    for (size_t i = 0; i < streamer->desc.layer_count; i++) {
        VASTI_TRY(vasti_layer_read(&streamer->layers[i], layers, i, error));
        for (size_t j = 0; j < i; j++) {
            const vast_stream_layer *a = &streamer->layers[i].desc, *b = &streamer->layers[j].desc;
            if (a->grid.id == b->grid.id && a->level == b->level)
                return vasti_fail(error, VAST_ERR_ARGUMENT, "layers %zu and %zu have the same grid id and level", j, i);
            if (a->grid.id == b->grid.id && (a->level == b->level + 1 || b->level == a->level + 1))
                streamer->layers[i].in_tree = streamer->layers[j].in_tree = true;
        }
    }
    return VAST_OK;
}

vast_result vast_streamer_create(const vast_streamer_desc *desc, vast_streamer **out, vast_error *error) {
    vast_streamer_desc own;
    vast_host host;
    VASTI_READ(vast_streamer_desc, &own, desc, error);
    VASTI_TRY(vasti_host_read(&host, own.host, error));
    own.budget_bytes = own.budget_bytes ? own.budget_bytes : UINT64_MAX;
    own.max_loads = own.max_loads ? own.max_loads : 16;
    own.lookahead_s = vasti_or(own.lookahead_s, 1);
    own.retry_s = vasti_or(own.retry_s, 0.5);
    if (!vasti_positive(own.lookahead_s) || !vasti_positive(own.retry_s))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "lookahead_s and retry_s must be positive and finite");
    if (own.layer_count > VAST_MAX_STREAM_LAYERS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a streamer has at most %d layers, not %zu", VAST_MAX_STREAM_LAYERS,
                          own.layer_count);
    vast_streamer *streamer = vasti_allocate(&host, 1, sizeof *streamer, error);
    if (!streamer)
        return VAST_ERR_MEMORY;
    streamer->host = host;
    streamer->desc = own;
    vast_result result = read_layers(streamer, own.layers, error);
    if (result == VAST_OK)
        *out = streamer;
    else
        vast_streamer_destroy(streamer);
    return result;
}

void vast_streamer_destroy(vast_streamer *streamer) {
    if (!streamer)
        return;
    vast_host host = streamer->host;
    vasti_release(&host, streamer->layers, streamer->desc.layer_count, sizeof *streamer->layers);
    VASTI_RELEASE_ARRAY(&host, streamer->cells);
    VASTI_RELEASE_ARRAY(&host, streamer->queue);
    VASTI_RELEASE_ARRAY(&host, streamer->tasks);
    vasti_cell_map_release(&streamer->by_key, &host);
    vasti_release(&host, streamer, 1, sizeof *streamer);
}

vast_result vasti_streamer_track(vast_streamer *streamer, const vast_cell_key *key, uint64_t bytes, vast_error *error) {
    size_t count = streamer->cells.count + 1;
    VASTI_TRY(VASTI_RESERVE(&streamer->host, streamer->cells, count, error));
    VASTI_TRY(vasti_cell_map_reserve(&streamer->by_key, &streamer->host, count, error));
    streamer->cells.items[streamer->cells.count++] =
        (vasti_tracked){.key = *key, .bytes = bytes, .rank = HUGE_VAL, .parent_gap = HUGE_VAL};
    vasti_cell_map_put(&streamer->by_key, key, count);
    return VAST_OK;
}

void vasti_streamer_drop(vast_streamer *streamer, vasti_tracked *cell) {
    if (cell->held)
        streamer->release_held(streamer->owner, cell->held);
    cell->state = VASTI_CELL_ABSENT;
    cell->data = cell->held = NULL;
}

void vasti_streamer_forget(vast_streamer *streamer, size_t index) {
    vasti_tracked *cell = &streamer->cells.items[index];
    vasti_cell_map_remove(&streamer->by_key, &cell->key);
    if (index == --streamer->cells.count)
        return;
    *cell = streamer->cells.items[streamer->cells.count];
    vasti_cell_map_put(&streamer->by_key, &cell->key, index + 1);
}

vasti_tracked *vasti_streamer_loading(const vast_streamer *streamer, const vast_stream_task *load) {
    vasti_tracked *cell = vasti_streamer_cell(streamer, &load->key);
    return cell && cell->state == VASTI_CELL_LOADING && cell->ticket == load->ticket ? cell : NULL;
}

vast_result vast_streamer_finish(vast_streamer *streamer, const vast_stream_task *load, uint64_t cost_bytes,
                                 void *data) {
    vasti_tracked *cell = vasti_streamer_loading(streamer, load);
    if (!cell)
        return VAST_ERR_STALE;
    cell->state = VASTI_CELL_LOADED;
    cell->bytes = cost_bytes;
    cell->data = data;
    cell->failures = 0;
    return VAST_OK;
}

vast_result vast_streamer_fail(vast_streamer *streamer, const vast_stream_task *load) {
    vasti_tracked *cell = vasti_streamer_loading(streamer, load);
    if (!cell)
        return VAST_ERR_STALE;
    cell->state = VASTI_CELL_ABSENT;
    cell->retry_at_s = streamer->now_s + streamer->desc.retry_s * (cell->failures < 6 ? 1 << cell->failures : 64);
    cell->failures++;
    return VAST_OK;
}

vast_result vast_streamer_pin(vast_streamer *streamer, const vast_cell_key *key, vast_error *error) {
    if (!vasti_streamer_cell(streamer, key))
        VASTI_TRY(vasti_streamer_track(streamer, key, 0, error));
    vasti_streamer_cell(streamer, key)->pins++;
    return VAST_OK;
}

vast_result vast_streamer_unpin(vast_streamer *streamer, const vast_cell_key *key) {
    vasti_tracked *cell = vasti_streamer_cell(streamer, key);
    if (!cell || !cell->pins)
        return VAST_ERR_NOT_FOUND;
    cell->pins--;
    return VAST_OK;
}

vast_result vast_streamer_find(const vast_streamer *streamer, const vast_cell_key *key, void **data) {
    const vasti_tracked *cell = vasti_streamer_cell(streamer, key);
    if (!cell || cell->state != VASTI_CELL_LOADED)
        return VAST_ERR_NOT_FOUND;
    if (data)
        *data = cell->data;
    return VAST_OK;
}

static void tally(const vasti_tracked *cell, vast_stream_status *status) {
    if (cell && cell->state == VASTI_CELL_LOADED) {
        status->loaded++;
        status->bytes += cell->bytes;
    } else if (cell && cell->failures) {
        status->failed++;
    } else if (cell && cell->over_budget) {
        status->over_budget++;
    } else {
        status->pending++;
    }
}

vast_result vast_streamer_status(const vast_streamer *streamer, const vast_observer *around, double radius_m,
                                 vast_stream_status *status, vast_error *error) {
    VASTI_TRY(vasti_desc_check(status, "vast_stream_status", error));
    vast_stream_status counts = {0};
    if (around) {
        vast_observer observer;
        VASTI_TRY(vasti_observer_read(&observer, around, 0, error));
        if (!(radius_m >= 0))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "the radius is negative or NaN");
        for (size_t i = 0; i < streamer->desc.layer_count; i++) {
            if (observer.ignored_layers >> i & 1)
                continue;
            const vasti_layer *layer = &streamer->layers[i];
            vasti_sweep sweep;
            vasti_sweep_begin(&sweep, layer, &observer.pos, (vast_dvec3){0},
                              vasti_min(radius_m, layer->desc.load_radius_m));
            while (vasti_sweep_next(&sweep))
                tally(vasti_streamer_cell(streamer, &sweep.key), &counts);
        }
    } else {
        for (size_t i = 0; i < streamer->cells.count; i++)
            if (streamer->cells.items[i].wanted || !streamer->cells.items[i].over_budget)
                tally(&streamer->cells.items[i], &counts);
    }
    vasti_desc_write(status, &counts, sizeof counts);
    return VAST_OK;
}
