// What a pack's connections share, its shapes above all, and what its materials look like.
#include "base/spin_lock.h"
#include "pack.h"

struct vasti_pack_shared {
    vasti_spin_lock lock;
    size_t holders;
    vasti_bytes description;
    vasti_shape_list list;
    VASTI_ARRAY(vasti_bytes) batches; // Their points lie in these.
};

static void hold(vast_pack *pack, vasti_pack_shared *shared) {
    vasti_lock(&shared->lock);
    shared->holders++;
    vasti_unlock(&shared->lock);
    pack->shared = shared;
    pack->info.bytes = shared->description;
}

static void show_shapes(vast_pack *pack) {
    pack->info.ground.shapes = pack->shared->list.items;
    pack->info.ground.shape_count = pack->shared->list.count;
}

static void destroy(const vast_host *host, vasti_pack_shared *shared) {
    for (size_t i = 0; i < shared->batches.count; i++)
        VASTI_RELEASE_ARRAY(host, shared->batches.items[i]);
    VASTI_RELEASE_ARRAY(host, shared->batches);
    VASTI_RELEASE_ARRAY(host, shared->list);
    VASTI_RELEASE_ARRAY(host, shared->description);
    vasti_release(host, shared, 1, sizeof *shared);
}

static vast_result read_batch(vasti_blobs *blobs, const vast_cell_key *key, vasti_pack_shared *shared,
                              vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(&blobs->host, shared->batches, shared->batches.count + 1, error));
    vasti_bytes *bytes = &shared->batches.items[shared->batches.count++];
    *bytes = (vasti_bytes){0};
    VASTI_TRY(vasti_blobs_get(blobs, key, VAST_MAX_RECORD_BYTES, bytes, error));
    return vasti_shapes_decode(&blobs->host, bytes, &shared->list, error);
}

vast_result vasti_pack_read_shared(vast_pack *pack, vast_error *error) {
    const vasti_info_record *info = &pack->info;
    vasti_pack_shared *shared = vasti_allocate(&pack->blobs.host, 1, sizeof *shared, error);
    if (!shared)
        return VAST_ERR_MEMORY;
    shared->description = info->bytes;
    hold(pack, shared);
    for (size_t i = 0; i < info->entry_count; i++)
        if (info->entries[i].key.grid == VAST_GRID_PACKED_SHAPES)
            VASTI_TRY(read_batch(&pack->blobs, &info->entries[i].key, shared, error));
    show_shapes(pack);
    return VAST_OK;
}

vast_result vasti_pack_share(vast_pack *pack, const vast_pack *from, vast_error *error) {
    hold(pack, from->shared);
    VASTI_TRY(vasti_info_decode(&pack->blobs.host, &pack->info, error));
    show_shapes(pack);
    return VAST_OK;
}

void vasti_pack_release_shared(vast_pack *pack) {
    vasti_pack_shared *shared = pack->shared;
    if (!shared)
        return;
    pack->info.bytes = (vasti_bytes){0};
    vasti_lock(&shared->lock);
    bool last = --shared->holders == 0;
    vasti_unlock(&shared->lock);
    if (last)
        destroy(&pack->blobs.host, shared);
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
