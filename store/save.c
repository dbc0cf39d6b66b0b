// A save has a row for each edited cell and each item, and a head. The head holds the sum of the other rows' seals, so
// that damage cannot make one of them vanish unnoticed.
#include "batch.h"

#include <vast/land/edits.h>

enum { GRID_HEAD = 100, GRID_ITEM = 101, LARGEST_HEAD = 8192 };

typedef struct save_head {
    uint64_t struct_size, world_id, seal_sum;
} save_head;

struct vast_save {
    vasti_blobs blobs;
    vasti_batch batch;
    vasti_bytes bytes;
    save_head head;
    const vast_land *restored;
    bool writable;
};

static const vasti_format save_format = {"save", 0x56534156 /* "VSAV" */, VAST_SAVE_VERSION, 0};
static const vast_cell_key head_key = {.grid = GRID_HEAD};

static vast_cell_key item_key(const char *name) {
    vast_cell_key key = vast_cell_key_named(name);
    key.grid = GRID_ITEM;
    return key;
}

static vast_result scan_all(vast_save *save, vasti_row_visitor *visit, void *user, vast_error *error) {
    VASTI_TRY(vasti_blobs_scan(&save->blobs, VAST_GRID_PLANTS, visit, user, error));
    return vasti_blobs_scan(&save->blobs, GRID_ITEM, visit, user, error);
}

static vast_result read_head(vast_save *save, vast_error *error) {
    VASTI_TRY(vasti_blobs_get(&save->blobs, &head_key, LARGEST_HEAD, &save->bytes, error));
    vasti_reader r = {save->bytes.items, save->bytes.count, error};
    return vasti_take_struct(&r, &save->head, sizeof save->head);
}

// ---- Changing it

static vasti_writer begin_record(vast_save *save, vast_error *error) {
    save->bytes.count = 0;
    return (vasti_writer){&save->blobs.host, &save->bytes, error};
}

// Puts `bytes` under a key, or removes the row if there are none.
static vast_result replace_row(vast_save *save, const vast_cell_key *key, vast_error *error) {
    vasti_row old = {0};
    vast_error cause;
    vast_result found = vasti_blobs_find(&save->blobs, key, &old, &cause);
    if (found != VAST_OK && found != VAST_ERR_NOT_FOUND)
        return vasti_fail(error, found, "%s", cause.message);
    save->head.seal_sum -= old.seal;
    if (!save->bytes.count)
        return vasti_blobs_erase(&save->blobs, key, error);
    save->batch.seal_sum = 0;
    VASTI_TRY(vasti_batch_add(&save->batch, &save->blobs, key, save->bytes.items, save->bytes.count, error));
    VASTI_TRY(vasti_batch_flush(&save->batch, &save->blobs, error));
    save->head.seal_sum += save->batch.seal_sum;
    return VAST_OK;
}

// The head is read again, since a commit that reported a failure may still have reached the disk.
static vast_result begin(vast_save *save, vast_error *error) {
    if (!save->writable)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the save was opened only to be read");
    VASTI_TRY(vasti_database_run(&save->blobs.database, "BEGIN", error));
    return read_head(save, error);
}

static vast_result commit(vast_save *save, vast_error *error) {
    const vasti_writer record = begin_record(save, error);
    VASTI_TRY(vasti_put(&record, &save->head, 1, sizeof save->head));
    VASTI_TRY(vasti_batch_add(&save->batch, &save->blobs, &head_key, save->bytes.items, save->bytes.count, error));
    VASTI_TRY(vasti_batch_flush(&save->batch, &save->blobs, error));
    return vasti_database_commit(&save->blobs.database, error);
}

// Commits if all has gone well, and otherwise undoes all since `begin`.
static vast_result end(vast_save *save, vast_result result, vast_error *error) {
    if (result == VAST_OK)
        result = commit(save, error);
    if (result != VAST_OK && save->writable) {
        sqlite3_reset(save->blobs.find);
        vasti_database_run(&save->blobs.database, "ROLLBACK", NULL);
        vasti_batch_release(&save->batch, &save->blobs.host);
    }
    return result;
}

static vast_result store_edits(vast_save *save, const vast_land *land, vast_error *error) {
    vast_cell_key key;
    for (size_t cursor = 0; land && vast_land_edits_unsaved(land, &cursor, &key) == VAST_OK;) {
        size_t size = vast_land_edits_encode(land, &key, NULL, 0);
        if (size > VAST_MAX_RECORD_BYTES)
            return vasti_fail(error, VAST_ERR_LIMIT, "a cell's edits take over %d MiB", VAST_MAX_RECORD_BYTES >> 20);
        VASTI_TRY(VASTI_RESERVE(&save->blobs.host, save->bytes, size, error));
        save->bytes.count = vast_land_edits_encode(land, &key, save->bytes.items, size);
        VASTI_TRY(replace_row(save, &key, error));
    }
    return VAST_OK;
}

static vast_result store_item(vast_save *save, const vast_file *item, vast_error *error) {
    if (!item->name)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "an item of a save needs a name");
    const vasti_writer record = begin_record(save, error);
    if (item->bytes) {
        VASTI_TRY(vasti_put_text(&record, item->name));
        VASTI_TRY(vasti_put_bytes(&record, item->bytes, item->size));
    }
    const vast_cell_key key = item_key(item->name);
    return replace_row(save, &key, error);
}

vast_result vast_save_commit(vast_save *save, vast_land *land, const vast_file *items, size_t item_count,
                             vast_error *error) {
    if (land && land != save->restored)
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "restore the land from this save first, or its edits would replace those that are saved");
    // An item may be one that `vast_save_get` gave out, and so lie in the bytes that a commit works in.
    vasti_bytes lent = save->bytes;
    save->bytes = (vasti_bytes){0};
    vast_result result = begin(save, error);
    if (result == VAST_OK)
        result = store_edits(save, land, error);
    for (size_t i = 0; result == VAST_OK && i < item_count; i++)
        result = store_item(save, &items[i], error);
    result = end(save, result, error);
    VASTI_RELEASE_ARRAY(&save->blobs.host, lent);
    if (result == VAST_OK && land)
        vast_land_edits_saved(land, vast_land_edits_revision(land));
    return result;
}

static vast_result copy_row(void *user, const vasti_row *row, vast_error *error) {
    vast_save *to = user;
    to->head.seal_sum += row->seal;
    return vasti_blobs_insert(&to->blobs, row, error);
}

vast_result vast_save_copy(vast_save *from, vast_save *to, vast_error *error) {
    if (from == to || from->head.world_id != to->head.world_id)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a save is copied to another save of the same world");
    vast_result result = begin(to, error);
    to->head.seal_sum = 0;
    if (result == VAST_OK)
        result = vasti_database_run(&to->blobs.database, "DELETE FROM blobs", error);
    if (result == VAST_OK)
        result = scan_all(from, copy_row, to, error);
    result = end(to, result, error);
    if (result == VAST_OK)
        to->restored = NULL;
    return result;
}

// ---- Opening it

static vast_result add_seal(void *user, const vasti_row *row, vast_error *error) {
    (void)error;
    *(uint64_t *)user += row->seal;
    return VAST_OK;
}

static vast_result verify(vast_save *save, vast_error *error) {
    uint64_t sum = 0;
    VASTI_TRY(read_head(save, error));
    VASTI_TRY(scan_all(save, add_seal, &sum, error));
    return sum == save->head.seal_sum
               ? VAST_OK
               : vasti_fail(error, VAST_ERR_CORRUPT, "the save is damaged: a part of it is missing");
}

static vast_result start_writing(vast_save *save, const char *path, uint64_t world_id, vast_error *error) {
    vasti_database *database = &save->blobs.database;
    bool fresh;
    VASTI_TRY(vasti_database_write(database, path, true, &fresh, error));
    VASTI_TRY(vasti_database_run(database, "PRAGMA locking_mode = EXCLUSIVE", error));
    VASTI_TRY(vasti_blobs_start(&save->blobs, error));
    save->writable = true;
    save->head = (save_head){sizeof save->head, world_id, 0};
    if (fresh)
        return commit(save, error);
    VASTI_TRY(verify(save, error));
    if (save->head.world_id != world_id)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the save is of the world %016llx, and not of %016llx",
                          (unsigned long long)save->head.world_id, (unsigned long long)world_id);
    VASTI_TRY(vasti_database_examine(database, error));
    return vasti_database_run(database, "COMMIT", error);
}

static vast_result start_reading(vast_save *save, const char *path, vast_error *error) {
    VASTI_TRY(vasti_database_read(&save->blobs.database, path, error));
    VASTI_TRY(vasti_blobs_start(&save->blobs, error));
    VASTI_TRY(verify(save, error));
    return vasti_database_examine(&save->blobs.database, error);
}

static vast_result create(const vast_host *host, const char *path, const uint64_t *world_id, vast_save **out,
                          vast_error *error) {
    vast_host own;
    VASTI_TRY(vasti_host_read(&own, host, error));
    vast_save *save = vasti_allocate(&own, 1, sizeof *save, error);
    if (!save)
        return VAST_ERR_MEMORY;
    save->blobs = (vasti_blobs){.host = own, .database.format = &save_format};
    vast_result result = world_id ? start_writing(save, path, *world_id, error) : start_reading(save, path, error);
    if (result == VAST_OK)
        *out = save;
    else
        vast_save_close(save);
    return result;
}

vast_result vast_save_open(const vast_host *host, const char *path, uint64_t world_id, vast_save **out,
                           vast_error *error) {
    return create(host, path, &world_id, out, error);
}

vast_result vast_save_peek(const vast_host *host, const char *path, vast_save **out, vast_error *error) {
    return create(host, path, NULL, out, error);
}

void vast_save_close(vast_save *save) {
    if (!save)
        return;
    vast_host host = save->blobs.host;
    vasti_blobs_close(&save->blobs);
    vasti_batch_release(&save->batch, &host);
    VASTI_RELEASE_ARRAY(&host, save->bytes);
    vasti_release(&host, save, 1, sizeof *save);
}

uint64_t vast_save_world_id(const vast_save *save) {
    return save->head.world_id;
}

// ---- Reading it

typedef struct reading {
    vast_save *save;
    vast_land *land;
    vast_result (*visit)(void *user, const vast_file *item);
    void *user;
} reading;

static vast_result restore_cell(void *user, const vasti_row *row, vast_error *error) {
    const reading *r = user;
    vasti_bytes *bytes = &r->save->bytes;
    VASTI_TRY(vasti_blobs_inflate(&r->save->blobs, row, VAST_MAX_RECORD_BYTES, bytes, error));
    return vast_land_edits_decode(r->land, &row->key, bytes->items, bytes->count, error);
}

vast_result vast_save_restore(vast_save *save, vast_land *land, vast_error *error) {
    VASTI_TRY(
        vasti_blobs_scan(&save->blobs, VAST_GRID_PLANTS, restore_cell, &(reading){.save = save, .land = land}, error));
    save->restored = land;
    return VAST_OK;
}

static vast_result take_item(vast_save *save, const vasti_row *row, vast_file *out, vast_error *error) {
    vast_file item;
    VASTI_TRY(vasti_blobs_inflate(&save->blobs, row, VAST_MAX_RECORD_BYTES, &save->bytes, error));
    vasti_reader r = {save->bytes.items, save->bytes.count, error};
    VASTI_TRY(vasti_take_text(&r, &item.name));
    VASTI_TRY(vasti_take_bytes(&r, &item.bytes, &item.size));
    *out = item;
    return VAST_OK;
}

vast_result vast_save_get(vast_save *save, const char *name, vast_file *out, vast_error *error) {
    const vast_cell_key key = item_key(name);
    vasti_row row;
    vast_result result = vasti_blobs_find(&save->blobs, &key, &row, error);
    if (result == VAST_ERR_NOT_FOUND)
        return vasti_fail(error, result, "the save has no item %s", name);
    if (result == VAST_OK)
        result = take_item(save, &row, out, error);
    sqlite3_reset(save->blobs.find);
    return result;
}

static vast_result visit_item(void *user, const vasti_row *row, vast_error *error) {
    const reading *r = user;
    vast_file item;
    VASTI_TRY(take_item(r->save, row, &item, error));
    vast_result result = r->visit(r->user, &item);
    return result == VAST_OK ? VAST_OK : vasti_fail(error, result, "the visitor stopped at the item %s", item.name);
}

vast_result vast_save_each(vast_save *save, vast_result (*visit)(void *user, const vast_file *item), void *user,
                           vast_error *error) {
    return vasti_blobs_scan(&save->blobs, GRID_ITEM, visit_item, &(reading){save, NULL, visit, user}, error);
}
