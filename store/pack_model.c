// Reading a species' model from a pack.
#include "pack.h"

#include <float.h>

static vast_result read_record(vast_pack *pack, uint64_t species, vasti_model_record *record, vast_error *error) {
    const vast_cell_key key = {.grid = VAST_GRID_MODEL, .x = (int64_t)species};
    VASTI_TRY(vasti_blobs_get(&pack->blobs, &key, VAST_MAX_RECORD_BYTES, &record->bytes, error));
    return vasti_model_decode(&pack->blobs.host, record, error);
}

static vast_result does_not_fit(vast_error *error) {
    return vasti_fail(error, VAST_ERR_CORRUPT, "the file is damaged: a species shares a model that does not fit");
}

static vast_result find_source(vast_pack *pack, uint64_t shared_from, uint32_t axes, const vast_model **out,
                               vast_error *error) {
    vasti_model_reading *reading = &pack->model;
    for (size_t i = 0; i < VASTI_KEPT_SOURCES; i++)
        if (reading->sources[i].shared_from == shared_from && reading->sources[i].axes == axes) {
            *out = &reading->sources[i].record.model;
            return VAST_OK;
        }
    vasti_model_source *oldest = &reading->sources[reading->sources_read % VASTI_KEPT_SOURCES];
    oldest->shared_from = 0;
    VASTI_TRY(read_record(pack, shared_from - 1, &oldest->record, error));
    if (oldest->record.model.shared_from)
        return does_not_fit(error);
    vasti_model_turn(&oldest->record, axes);
    oldest->shared_from = shared_from;
    oldest->axes = axes;
    reading->sources_read++;
    *out = &oldest->record.model;
    return VAST_OK;
}

static vast_vec3 scaled(vast_vec3 v, float scale) {
    return (vast_vec3){v.x * scale, v.y * scale, v.z * scale};
}

// Gives the reading's model vertices, errors and a billboard of its own, at that height.
static vast_result scale_to(const vast_host *host, vasti_model_reading *reading, double height_m, vast_error *error) {
    vast_model *model = &reading->model;
    double ratio = height_m / model->height_m;
    if (!(ratio > 0 && ratio <= FLT_MAX))
        return does_not_fit(error);
    float scale = (float)ratio;
    VASTI_TRY(VASTI_RESERVE(host, reading->scaled_vertices, model->vertex_count, error));
    for (size_t i = 0; i < model->vertex_count; i++) {
        reading->scaled_vertices.items[i] = model->vertices[i];
        reading->scaled_vertices.items[i].pos = scaled(model->vertices[i].pos, scale);
    }
    model->vertices = reading->scaled_vertices.items;
    model->height_m = height_m;
    for (size_t lod = 0; lod < VAST_MAX_LODS; lod++)
        model->lod_error_m[lod] *= scale;
    if (!model->billboard)
        return VAST_OK;
    vast_model_billboard *billboard = &reading->scaled_billboard;
    *billboard = *model->billboard;
    billboard->centre = scaled(billboard->centre, scale);
    billboard->radius_m *= scale;
    billboard->half_height_m *= scale;
    billboard->crown_m2 *= scale * scale;
    model->billboard = billboard;
    return VAST_OK;
}

vast_result vast_pack_model(vast_pack *pack, size_t species, uint32_t axes, const vast_model **out, vast_error *error) {
    vasti_model_reading *reading = &pack->model;
    vasti_model_record *next = &reading->own[!reading->last];
    const vast_model *own = &next->model, *source = own;
    if (!vast_pack_find(pack, &(vast_cell_key){.grid = VAST_GRID_MODEL, .x = (int64_t)species}))
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the pack has no model for species %zu", species);
    if (axes > VAST_AXES_Z_UP_LEFT)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the axes are not a VAST_AXES_* value");
    VASTI_TRY(read_record(pack, species, next, error));
    if (own->shared_from)
        VASTI_TRY(find_source(pack, own->shared_from, axes, &source, error));
    else
        vasti_model_turn(next, axes);
    reading->model = *source;
    if (own->height_m != source->height_m)
        VASTI_TRY(scale_to(&pack->blobs.host, reading, own->height_m, error));
    reading->model.key = own->key;
    reading->model.name = own->name;
    reading->model.shared_from = own->shared_from;
    vasti_model_record_release(&pack->blobs.host, &reading->own[reading->last]);
    reading->last = !reading->last;
    *out = &reading->model;
    return VAST_OK;
}
