// Reading a pack.
#include "base/desc.h"
#include "records.h"

struct vast_pack {
    vasti_blobs blobs;
    vasti_info_record info;
    vasti_model_record model;
    vasti_bytes cell;
    VASTI_ARRAY(vast_placement) plants;
};

static vast_result read_info(vast_pack *pack, const char *path, vast_error *error) {
    VASTI_TRY(vasti_blobs_open(&pack->blobs, path, error));
    vast_result result = vasti_blobs_get(&pack->blobs, &(vast_cell_key){.grid = VASTI_GRID_INFO}, VASTI_LARGEST_INFO,
                                         &pack->info.bytes, error);
    if (result == VAST_ERR_NOT_FOUND)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the pack is damaged: it does not describe itself");
    VASTI_TRY(result);
    return vasti_info_decode(&pack->blobs.host, &pack->info, error);
}

vast_result vast_pack_open(const vast_host *host, const char *path, vast_pack **out, vast_error *error) {
    vast_host own;
    VASTI_TRY(vasti_host_read(&own, host, error));
    vast_pack *pack = vasti_allocate(&own, 1, sizeof *pack, error);
    if (!pack)
        return VAST_ERR_MEMORY;
    pack->blobs.host = own;
    vast_result result = read_info(pack, path, error);
    if (result == VAST_OK)
        *out = pack;
    else
        vast_pack_close(pack);
    return result;
}

void vast_pack_close(vast_pack *pack) {
    if (!pack)
        return;
    vast_host host = pack->blobs.host;
    vasti_blobs_close(&pack->blobs);
    VASTI_RELEASE_ARRAY(&host, pack->info.bytes);
    VASTI_RELEASE_ARRAY(&host, pack->info.species);
    VASTI_RELEASE_ARRAY(&host, pack->info.rules);
    VASTI_RELEASE_ARRAY(&host, pack->model.bytes);
    VASTI_RELEASE_ARRAY(&host, pack->model.textures);
    VASTI_RELEASE_ARRAY(&host, pack->cell);
    VASTI_RELEASE_ARRAY(&host, pack->plants);
    vasti_release(&host, pack, 1, sizeof *pack);
}

const vast_pack_info *vast_pack_describe(const vast_pack *pack) {
    return &pack->info.info;
}

static vast_result read_heights(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    vast_pack *pack = user;
    VASTI_TRY(vasti_blobs_get(&pack->blobs, key, VAST_TILE_BYTES, &pack->cell, error));
    return vast_tile_decode(pack->cell.items, pack->cell.count, heights, error);
}

static vast_result read_placed(void *user, const vast_cell_key *key, vast_placed *placed, vast_error *error) {
    vast_pack *pack = user;
    vast_error cause;
    vast_result result =
        vasti_blobs_get(&pack->blobs, key, vast_placed_size(VAST_MAX_PATCH_PLANTS), &pack->cell, &cause);
    if (result == VAST_ERR_NOT_FOUND)
        return VAST_OK;
    if (result != VAST_OK)
        return vasti_fail(error, result, "%s", cause.message);
    VASTI_TRY(VASTI_RESERVE(&pack->blobs.host, pack->plants, pack->cell.count / sizeof(vast_placement), error));
    return vast_placed_decode(pack->cell.items, pack->cell.count, pack->plants.items, placed, error);
}

void vast_pack_source(vast_pack *pack, vast_source *source) {
    vast_source own = {.user = pack, .heights = pack->info.layout.columns ? read_heights : NULL, .placed = read_placed};
    vasti_desc_write(source, &own, sizeof own);
}

vast_result vast_pack_model(vast_pack *pack, size_t species, const vast_model **out, vast_error *error) {
    vast_cell_key key = {.grid = VASTI_GRID_MODEL, .x = (int64_t)species};
    VASTI_TRY(vasti_blobs_get(&pack->blobs, &key, VASTI_LARGEST_MODEL, &pack->model.bytes, error));
    VASTI_TRY(vasti_model_decode(&pack->blobs.host, &pack->model, error));
    *out = &pack->model.model;
    return VAST_OK;
}
