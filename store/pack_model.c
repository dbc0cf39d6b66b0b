// Reading a species' model from a pack.
#include "pack.h"

vast_result vast_pack_model(vast_pack *pack, size_t species, uint32_t axes, const vast_model **out, vast_error *error) {
    vast_cell_key key = {.grid = VAST_GRID_MODEL, .x = (int64_t)species};
    if (!vast_pack_find(pack, &key))
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the pack has no model for species %zu", species);
    if (axes > VAST_AXES_Z_UP_LEFT)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the axes are not a VAST_AXES_* value");
    VASTI_TRY(vasti_blobs_get(&pack->blobs, &key, VAST_MAX_RECORD_BYTES, &pack->model.bytes, error));
    VASTI_TRY(vasti_model_decode(&pack->blobs.host, &pack->model, error));
    vasti_model_turn(&pack->model, axes);
    *out = &pack->model.model;
    return VAST_OK;
}
