// Writing a pack.
#include "records.h"

struct vast_pack_writer {
    vasti_blobs blobs;
    vasti_bytes bytes;
};

vast_result vast_pack_writer_create(const vast_host *host, const char *path, vast_pack_writer **out,
                                    vast_error *error) {
    vast_host own;
    VASTI_TRY(vasti_host_read(&own, host, error));
    vast_pack_writer *writer = vasti_allocate(&own, 1, sizeof *writer, error);
    if (!writer)
        return VAST_ERR_MEMORY;
    writer->blobs.host = own;
    vast_result result = vasti_blobs_create(&writer->blobs, path, error);
    if (result == VAST_OK)
        *out = writer;
    else
        vast_pack_writer_destroy(writer);
    return result;
}

void vast_pack_writer_destroy(vast_pack_writer *writer) {
    if (!writer)
        return;
    vast_host host = writer->blobs.host;
    vasti_blobs_close(&writer->blobs);
    VASTI_RELEASE_ARRAY(&host, writer->bytes);
    vasti_release(&host, writer, 1, sizeof *writer);
}

vast_result vast_pack_writer_tile(vast_pack_writer *writer, const vast_cell_key *key, const float *heights,
                                  vast_error *error) {
    unsigned char bytes[VAST_TILE_BYTES];
    vast_tile_encode(heights, bytes);
    return vasti_blobs_put(&writer->blobs, &(vast_cell_key){VAST_GRID_TERRAIN, key->level, key->x, 0, key->z}, bytes,
                           sizeof bytes, error);
}

vast_result vast_pack_writer_placed(vast_pack_writer *writer, const vast_cell_key *key, const vast_placed *placed,
                                    vast_error *error) {
    if (placed->count > VAST_MAX_PATCH_PLANTS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a cell has %zu plants; the limit is %d", placed->count,
                          VAST_MAX_PATCH_PLANTS);
    size_t size = vast_placed_size(placed->count);
    VASTI_TRY(VASTI_RESERVE(&writer->blobs.host, writer->bytes, size, error));
    vast_placed_encode(placed, writer->bytes.items);
    return vasti_blobs_put(&writer->blobs, &(vast_cell_key){VAST_GRID_PLANTS, 0, key->x, 0, key->z},
                           writer->bytes.items, size, error);
}

vast_result vast_pack_writer_model(vast_pack_writer *writer, size_t species, const vast_model *model,
                                   vast_error *error) {
    VASTI_TRY(vasti_model_encode(&writer->blobs.host, model, &writer->bytes, error));
    return vasti_blobs_put(&writer->blobs, &(vast_cell_key){.grid = VASTI_GRID_MODEL, .x = (int64_t)species},
                           writer->bytes.items, writer->bytes.count, error);
}

vast_result vast_pack_writer_commit(vast_pack_writer *writer, const vast_pack_info *info, vast_error *error) {
    VASTI_TRY(vasti_info_encode(&writer->blobs.host, info, &writer->bytes, error));
    VASTI_TRY(vasti_blobs_put(&writer->blobs, &(vast_cell_key){.grid = VASTI_GRID_INFO}, writer->bytes.items,
                              writer->bytes.count, error));
    return vasti_blobs_commit(&writer->blobs, error);
}
