// Making a streamer, and the host's reports and questions.
#include "base/desc.h"
#include "space/fixed.h"
#include "stream/survey.h"

vast_result vasti_observer_read(const vast_streamer *streamer, vast_observer *ours, const vast_observer *theirs,
                                size_t index, vast_error *error) {
    const vasti_streamer_owner *owner = &streamer->owner;
    VASTI_READ_AT(vast_observer, ours, theirs, index, error);
    if (!vasti_pos_valid(&ours->pos))
        return vasti_fail(error, VAST_ERR_RANGE, "observer %zu is " VASTI_RANGE_TEXT, index);
    if (!vasti_finite(ours->velocity))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the velocity of observer %zu is NaN or infinite", index);
    ours->detail = vasti_or(ours->detail, 1);
    if (!(ours->detail > 0) || !(ours->physics_radius_m >= 0))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the detail or physics_radius_m of observer %zu is negative or NaN",
                          index);
    if (ours->detail > owner->most_detail)
        return vasti_fail(error, VAST_ERR_LIMIT, "observer %zu has a detail of %g; the most here is %g", index,
                          ours->detail, owner->most_detail);
    if (ours->physics_radius_m > owner->most_physics_radius_m)
        return vasti_fail(error, VAST_ERR_LIMIT, "observer %zu has a physics_radius_m of %g; the most here is %g",
                          index, ours->physics_radius_m, owner->most_physics_radius_m);
    return VAST_OK;
}

static void survey_layer(const void *self, size_t layer, vasti_survey *survey) {
    const vast_stream_layer *desc = &((const vast_streamer *)self)->layers[layer].desc;
    vasti_survey_layer(survey, layer, desc->load_radius_m, desc->unload_radius_m);
}

static vast_result read_layers(vast_streamer *streamer, const vast_stream_layer *layers, vast_error *error) {
    streamer->layers = vasti_allocate(&streamer->host, streamer->desc.layer_count, sizeof *streamer->layers, error);
    if (!streamer->layers)
        return VAST_ERR_MEMORY;
    for (size_t i = 0; i < streamer->desc.layer_count; i++) {
        VASTI_TRY(vasti_layer_read(&streamer->layers[i], layers, i, error));
        // Most lands have no tile below level 0, and should not pay for the layers.
        if (streamer->layers[i].desc.level <= INT32_MAX)
            streamer->narrowest_m = vasti_min(streamer->narrowest_m, streamer->layers[i].narrowest_m);
        for (size_t j = 0; j < i; j++) {
            const vast_stream_layer *a = &streamer->layers[i].desc, *b = &streamer->layers[j].desc;
            if (a->grid.id == b->grid.id && a->level == b->level)
                return vasti_fail(error, VAST_ERR_ARGUMENT, "layers %zu and %zu have the same grid id and level", j, i);
            if (a->grid.id == b->grid.id && (a->level == b->level + 1 || b->level == a->level + 1))
                streamer->layers[i].in_tree = streamer->layers[j].in_tree = true;
        }
    }
    // No layer divides any axis.
    if (isinf(streamer->narrowest_m))
        streamer->narrowest_m = 1;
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
    *streamer = (vast_streamer){.host = host,
                                .desc = own,
                                .owner = {.self = streamer,
                                          .area_count = own.layer_count,
                                          .most_detail = HUGE_VAL,
                                          .most_physics_radius_m = HUGE_VAL,
                                          .survey = survey_layer},
                                .narrowest_m = HUGE_VAL,
                                .unused_cell = VASTI_NO_INDEX,
                                .touched_cell = VASTI_NO_INDEX,
                                .unused_link = VASTI_NO_INDEX,
                                .rank_epoch = 1,
                                .next_retry_s = HUGE_VAL};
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
    VASTI_RELEASE_ARRAY(&host, streamer->links);
    VASTI_RELEASE_ARRAY(&host, streamer->watches);
    VASTI_RELEASE_ARRAY(&host, streamer->areas);
    VASTI_RELEASE_ARRAY(&host, streamer->listed);
    VASTI_RELEASE_ARRAY(&host, streamer->chains);
    VASTI_RELEASE_ARRAY(&host, streamer->queue);
    VASTI_RELEASE_ARRAY(&host, streamer->claims);
    VASTI_RELEASE_ARRAY(&host, streamer->tasks);
    vasti_cell_map_release(&streamer->by_key, &host);
    vasti_release(&host, streamer, 1, sizeof *streamer);
}

vasti_tracked *vasti_streamer_loading(const vast_streamer *streamer, const vast_stream_task *load) {
    vasti_tracked *cell = vasti_streamer_cell(streamer, &load->key);
    return cell && vasti_cell_is_loading(cell) && !cell->is_spoilt && cell->ticket == load->ticket ? cell : NULL;
}

vast_result vast_streamer_finish(vast_streamer *streamer, const vast_stream_task *load, uint64_t cost_bytes,
                                 void *data) {
    vasti_tracked *cell = vasti_streamer_loading(streamer, load);
    if (!cell)
        return VAST_ERR_STALE;
    cell->bytes = cost_bytes;
    cell->data = data;
    cell->loaded_ticket = cell->ticket;
    cell->edited_meanwhile = 0;
    cell->failures = 0;
    vasti_streamer_set_state(streamer, cell, VASTI_CELL_LOADED);
    return VAST_OK;
}

vast_result vast_streamer_fail(vast_streamer *streamer, const vast_stream_task *load) {
    vasti_tracked *cell = vasti_streamer_loading(streamer, load);
    if (!cell)
        return VAST_ERR_STALE;
    vasti_streamer_put_back(streamer, cell);
    vasti_streamer_count_failure(streamer, cell);
    return VAST_OK;
}

// The count of layers, for a key that is of none.
static size_t layer_of(const vast_streamer *streamer, const vast_cell_key *key) {
    size_t layer = 0;
    while (layer < streamer->desc.layer_count &&
           (streamer->layers[layer].desc.grid.id != key->grid || streamer->layers[layer].desc.level != key->level))
        layer++;
    return layer;
}

vast_result vast_streamer_pin(vast_streamer *streamer, const vast_cell_key *key, vast_error *error) {
    vasti_tracked *cell = vasti_streamer_cell(streamer, key);
    if (!cell)
        VASTI_TRY(vasti_streamer_track(streamer, key, layer_of(streamer, key), &cell, error));
    cell->pins++;
    cell->need = VASTI_WANTED;
    vasti_streamer_recount(streamer, cell);
    vasti_streamer_touch(streamer, cell);
    return VAST_OK;
}

vast_result vast_streamer_unpin(vast_streamer *streamer, const vast_cell_key *key) {
    vasti_tracked *cell = vasti_streamer_cell(streamer, key);
    if (!cell || !cell->pins)
        return VAST_ERR_NOT_FOUND;
    cell->pins--;
    vasti_streamer_touch(streamer, cell);
    return VAST_OK;
}

vast_result vast_streamer_find(const vast_streamer *streamer, const vast_cell_key *key, void **data) {
    const vasti_tracked *cell = vasti_streamer_cell(streamer, key);
    if (!cell || !vasti_cell_is_loaded(cell))
        return VAST_ERR_NOT_FOUND;
    if (data)
        *data = cell->data;
    return VAST_OK;
}

vast_result vast_streamer_status(const vast_streamer *streamer, const vast_observer *around, double radius_m,
                                 vast_stream_status *status, vast_error *error) {
    VASTI_TRY(vasti_desc_check(status, "vast_stream_status", error));
    vast_stream_status counts = around ? (vast_stream_status){0} : streamer->totals;
    if (around) {
        vast_observer observer;
        VASTI_TRY(vasti_observer_read(streamer, &observer, around, 0, error));
        if (!(radius_m >= 0))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "the radius is negative or NaN");
        vasti_streamer_count(streamer, &observer, radius_m, &counts);
    }
    vasti_desc_write(status, &counts, sizeof counts);
    return VAST_OK;
}
