// Reading a species' model from a pack.
#include "pack.h"

static vast_result read_record(vast_pack *pack, uint64_t species, vasti_model_record *record, vast_error *error) {
    const vast_cell_key key = {.grid = VAST_GRID_MODEL, .x = (int64_t)species};
    VASTI_TRY(vasti_blobs_get(&pack->blobs, &key, VAST_MAX_RECORD_BYTES, &record->bytes, error));
    return vasti_model_decode(&pack->blobs.host, record, error);
}

// Leaves in `source` the model that `own` shares, at its height.
static vast_result read_source(vast_pack *pack, uint32_t axes, vast_error *error) {
    vasti_model_reading *reading = &pack->model;
    const vast_model *own = &reading->own.model;
    if (reading->held.shared_from == own->shared_from && reading->held.height_m == own->height_m &&
        reading->held.axes == axes)
        return VAST_OK;
    reading->held.shared_from = 0;
    VASTI_TRY(read_record(pack, own->shared_from - 1, &reading->source, error));
    if (reading->source.model.shared_from || !vasti_model_scale(&reading->source, own->height_m))
        return vasti_fail(error, VAST_ERR_CORRUPT, "the file is damaged: a species shares a model that does not fit");
    vasti_model_turn(&reading->source, axes);
    reading->held.shared_from = own->shared_from;
    reading->held.height_m = own->height_m;
    reading->held.axes = axes;
    return VAST_OK;
}

vast_result vast_pack_model(vast_pack *pack, size_t species, uint32_t axes, const vast_model **out, vast_error *error) {
    vasti_model_reading *reading = &pack->model;
    const vast_model *own = &reading->own.model;
    if (!vast_pack_find(pack, &(vast_cell_key){.grid = VAST_GRID_MODEL, .x = (int64_t)species}))
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the pack has no model for species %zu", species);
    if (axes > VAST_AXES_Z_UP_LEFT)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the axes are not a VAST_AXES_* value");
    VASTI_TRY(read_record(pack, species, &reading->own, error));
    if (own->shared_from)
        VASTI_TRY(read_source(pack, axes, error));
    else
        vasti_model_turn(&reading->own, axes);
    reading->model = own->shared_from ? reading->source.model : *own;
    reading->model.key = own->key;
    reading->model.name = own->name;
    reading->model.shared_from = own->shared_from;
    *out = &reading->model;
    return VAST_OK;
}
