// Reading a pack's shapes, and what its materials look like.
#include "base/spin_lock.h"
#include "pack.h"

struct vasti_pack_shapes {
    vasti_spin_lock lock;
    size_t holders;
    vasti_shape_list list;
    VASTI_ARRAY(vasti_bytes) batches; // Their points lie in these.
};

static void hold(vast_pack *pack, vasti_pack_shapes *shapes) {
    vasti_lock(&shapes->lock);
    shapes->holders++;
    vasti_unlock(&shapes->lock);
    pack->shapes = shapes;
    pack->info.ground.shapes = shapes->list.items;
    pack->info.ground.shape_count = shapes->list.count;
}

static void destroy(const vast_host *host, vasti_pack_shapes *shapes) {
    for (size_t i = 0; i < shapes->batches.count; i++)
        VASTI_RELEASE_ARRAY(host, shapes->batches.items[i]);
    VASTI_RELEASE_ARRAY(host, shapes->batches);
    VASTI_RELEASE_ARRAY(host, shapes->list);
    vasti_release(host, shapes, 1, sizeof *shapes);
}

static vast_result read_batch(vasti_blobs *blobs, const vast_cell_key *key, vasti_pack_shapes *shapes,
                              vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(&blobs->host, shapes->batches, shapes->batches.count + 1, error));
    vasti_bytes *bytes = &shapes->batches.items[shapes->batches.count++];
    *bytes = (vasti_bytes){0};
    VASTI_TRY(vasti_blobs_get(blobs, key, VAST_MAX_RECORD_BYTES, bytes, error));
    return vasti_shapes_decode(&blobs->host, bytes, &shapes->list, error);
}

vast_result vasti_pack_read_shapes(vast_pack *pack, vast_error *error) {
    const vasti_info_record *info = &pack->info;
    vasti_pack_shapes *shapes = vasti_allocate(&pack->blobs.host, 1, sizeof *shapes, error);
    if (!shapes)
        return VAST_ERR_MEMORY;
    vast_result result = VAST_OK;
    for (size_t i = 0; result == VAST_OK && i < info->entry_count; i++)
        if (info->entries[i].key.grid == VAST_GRID_PACKED_SHAPES)
            result = read_batch(&pack->blobs, &info->entries[i].key, shapes, error);
    if (result == VAST_OK)
        hold(pack, shapes);
    else
        destroy(&pack->blobs.host, shapes);
    return result;
}

void vasti_pack_share_shapes(vast_pack *pack, const vast_pack *from) {
    hold(pack, from->shapes);
}

void vasti_pack_release_shapes(vast_pack *pack) {
    vasti_pack_shapes *shapes = pack->shapes;
    if (!shapes)
        return;
    vasti_lock(&shapes->lock);
    bool last = --shapes->holders == 0;
    vasti_unlock(&shapes->lock);
    if (last)
        destroy(&pack->blobs.host, shapes);
}

vast_result vast_pack_material(vast_pack *pack, size_t material, const vast_material_look **out, vast_error *error) {
    const vast_cell_key key = {.grid = VAST_GRID_MATERIAL, .x = (int64_t)material};
    if (!vast_pack_find(pack, &key))
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the pack has no look for material %zu", material);
    vasti_bytes bytes = {0};
    vast_result result = vasti_blobs_get(&pack->blobs, &key, VAST_MAX_RECORD_BYTES, &bytes, error);
    if (result == VAST_OK)
        result = vasti_material_decode(&pack->blobs.host, &bytes, &pack->material, error);
    VASTI_RELEASE_ARRAY(&pack->blobs.host, bytes);
    if (result == VAST_OK)
        *out = &pack->material.look;
    return result;
}
