// A save has a row for each edited cell, each shape and each item. A commit writes the rows that differ from the
// land's.
#include "base/desc.h"
#include "land/words.h"
#include "save_file.h"

#include <vast/land/changes.h>
#include <zstd.h>

// A row that is not compressed yet. One with no bytes removes its key.
typedef struct change {
    vast_cell_key key;
    uint64_t stamp;
    size_t at, size;
} change;

typedef struct change_list {
    VASTI_ARRAY(change) changes;
    vasti_bytes bytes;
} change_list;

struct vast_save {
    vasti_save_file file;
    vasti_inflater inflater;
    vasti_bytes bytes; // The row that was read last.
    change_list staged_cells, staged_items;
};

typedef VASTI_ARRAY(vasti_save_row) row_list;

static vast_cell_key item_key(const char *name) {
    vast_cell_key key = vast_cell_key_named(name);
    key.grid = VASTI_GRID_ITEM;
    return key;
}

static bool is_of_land(const vast_cell_key *key) {
    return key->grid == VAST_GRID_PLANTS || key->grid == VAST_GRID_SHAPES;
}

static void release_changes(const vast_host *host, change_list *list) {
    VASTI_RELEASE_ARRAY(host, list->changes);
    VASTI_RELEASE_ARRAY(host, list->bytes);
    *list = (change_list){0};
}

static void drop_staged(vast_save *save) {
    release_changes(&save->file.host, &save->staged_cells);
    release_changes(&save->file.host, &save->staged_items);
}

// ---- Listing what changed

// Adds a change whose bytes are the list's from `at` on.
static vast_result add_change(const vast_host *host, change_list *list, const vast_cell_key *key, uint64_t stamp,
                              size_t at, vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(host, list->changes, list->changes.count + 1, error));
    list->changes.items[list->changes.count++] = (change){*key, stamp, at, list->bytes.count - at};
    return VAST_OK;
}

static vast_result list_cell(const vast_host *host, const vast_land *land, const vast_cell_key *key, uint64_t hash,
                             change_list *list, vast_error *error) {
    size_t at = list->bytes.count, size = vast_land_edits_encode(land, key, NULL, 0);
    if (size > VAST_MAX_RECORD_BYTES)
        return vasti_fail(error, VAST_ERR_LIMIT, "a cell's edits take over %d MiB", VAST_MAX_RECORD_BYTES >> 20);
    VASTI_TRY(VASTI_RESERVE(host, list->bytes, at + size, error));
    list->bytes.count += vast_land_edits_encode(land, key, list->bytes.items + at, size);
    return add_change(host, list, key, hash, at, error);
}

static vast_result list_cells(const vast_save *save, const vast_land *land, change_list *list, vast_error *error) {
    const vasti_save_file *file = &save->file;
    size_t only_saved = 0;
    for (size_t i = 0; i < file->rows.count; i++)
        only_saved += is_of_land(&file->rows.items[i].row.key);
    if (only_saved && !vast_land_edits_ever_saved(land))
        return vasti_fail(
            error, VAST_ERR_ARGUMENT,
            "the land comes from no save, or has joined a server, and would replace the edits in this one; "
            "restore a new land first, or remove the file to start a new game");
    vast_cell_key key;
    uint64_t hash;
    for (size_t cursor = 0, next = 0; vast_land_edits_list(land, &cursor, &key, &hash) == VAST_OK;) {
        // A save lists cells mostly in the land's order, and reading on is much quicker than the map.
        bool in_order = next < file->rows.count && vasti_cell_equal(&file->rows.items[next].row.key, &key);
        const vasti_save_row *saved = in_order ? &file->rows.items[next] : vasti_save_file_find(file, &key);
        next = saved ? (size_t)(saved - file->rows.items) + 1 : next;
        only_saved -= saved != NULL;
        if (!saved || saved->stamp != hash)
            VASTI_TRY(list_cell(&file->host, land, &key, hash, list, error));
    }
    for (size_t i = 0; only_saved && i < file->rows.count; i++) {
        key = file->rows.items[i].row.key;
        if (is_of_land(&key) && !vast_land_edits_encode(land, &key, NULL, 0))
            VASTI_TRY(add_change(&file->host, list, &key, 0, list->bytes.count, error));
    }
    return VAST_OK;
}

static vast_result list_item(const vast_host *host, const vast_file *item, change_list *list, vast_error *error) {
    if (!item->name)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "an item of a save needs a name");
    const vasti_writer record = {host, &list->bytes, error, list->bytes.count};
    if (item->bytes) {
        VASTI_TRY(vasti_put_text(&record, item->name));
        VASTI_TRY(vasti_put_bytes(&record, item->bytes, item->size));
    }
    const vast_cell_key key = item_key(item->name);
    return add_change(host, list, &key, 0, record.start, error);
}

static vast_result check_writable(const vast_save *save, vast_error *error) {
    return save->file.file.handle ? VAST_OK
                                  : vasti_fail(error, VAST_ERR_ARGUMENT, "the save was opened only to be read");
}

// Lists the land's changes in `cells`, and adds the items to those that are staged.
static vast_result gather(vast_save *save, const vast_land *land, const vast_file *items, size_t item_count,
                          change_list *cells, vast_error *error) {
    VASTI_TRY(check_writable(save, error));
    if (land)
        VASTI_TRY(list_cells(save, land, cells, error));
    for (size_t i = 0; i < item_count; i++)
        VASTI_TRY(list_item(&save->file.host, &items[i], &save->staged_items, error));
    return VAST_OK;
}

static void unstage_items(vast_save *save, const change_list *before) {
    save->staged_items.changes.count = before->changes.count;
    save->staged_items.bytes.count = before->bytes.count;
}

vast_result vast_save_stage(vast_save *save, vast_land *land, const vast_file *items, size_t item_count,
                            vast_error *error) {
    change_list cells = {0}, before = save->staged_items;
    vast_result result = gather(save, land, items, item_count, &cells, error);
    if (result != VAST_OK)
        unstage_items(save, &before);
    release_changes(&save->file.host, result == VAST_OK && land ? &save->staged_cells : &cells);
    if (result == VAST_OK && land) {
        save->staged_cells = cells;
        // None of its edits is safe yet, but from now on this save is the land's own.
        vast_land_edits_saved(land, 0);
    }
    return result;
}

// ---- Writing

typedef struct deflater {
    const vast_host *host;
    ZSTD_CCtx *context;
    vasti_bytes packed;
} deflater;

static vast_result deflate_list(deflater *d, const change_list *list, row_list *rows, vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(d->host, *rows, rows->count + list->changes.count, error));
    for (size_t i = 0; i < list->changes.count; i++, rows->count++) {
        const change *c = &list->changes.items[i];
        rows->items[rows->count] = (vasti_save_row){.row.key = c->key};
        if (!c->size)
            continue;
        VASTI_TRY(VASTI_RESERVE(d->host, d->packed, ZSTD_compressBound(c->size), error));
        vasti_row row = {.key = c->key, .packed = d->packed.items};
        row.size = ZSTD_compressCCtx(d->context, d->packed.items, d->packed.capacity, list->bytes.items + c->at,
                                     c->size, VASTI_COMPRESSION_LEVEL);
        if (ZSTD_isError(row.size))
            return vasti_fail(error, VAST_ERR_MEMORY, "zstd failed: %s", ZSTD_getErrorName(row.size));
        row.seal = vasti_row_seal(&row);
        VASTI_TRY(vasti_save_row_copy(d->host, &row, c->stamp, &rows->items[rows->count], error));
    }
    return VAST_OK;
}

static vast_result deflate(vast_save *save, const change_list *cells, row_list *rows, vast_error *error) {
    deflater d = {&save->file.host, .context = ZSTD_createCCtx()};
    vast_result result =
        d.context ? deflate_list(&d, cells, rows, error) : vasti_fail(error, VAST_ERR_MEMORY, "out of memory in zstd");
    if (result == VAST_OK)
        result = deflate_list(&d, &save->staged_items, rows, error);
    ZSTD_freeCCtx(d.context);
    VASTI_RELEASE_ARRAY(d.host, d.packed);
    return result;
}

// Commits the rows if all has gone well so far, and frees them.
static vast_result write_rows(vast_save *save, row_list *rows, vast_result result, vast_error *error) {
    if (result == VAST_OK)
        result = vasti_save_file_commit(&save->file, rows->items, rows->count, error);
    if (result == VAST_OK)
        drop_staged(save);
    for (size_t i = 0; i < rows->count; i++)
        vasti_save_row_release(&save->file.host, &rows->items[i]);
    VASTI_RELEASE_ARRAY(&save->file.host, *rows);
    return result;
}

vast_result vast_save_commit(vast_save *save, vast_land *land, const vast_file *items, size_t item_count,
                             vast_error *error) {
    change_list cells = {0}, before = save->staged_items;
    row_list rows = {0};
    vast_result result = gather(save, land, items, item_count, &cells, error);
    if (result == VAST_OK)
        result = deflate(save, land ? &cells : &save->staged_cells, &rows, error);
    result = write_rows(save, &rows, result, error);
    release_changes(&save->file.host, &cells);
    if (result != VAST_OK)
        unstage_items(save, &before);
    else if (land)
        vast_land_edits_saved(land, vast_land_edits_revision(land));
    return result;
}

static vast_result list_differences(const vasti_save_file *from, const vasti_save_file *to, row_list *rows,
                                    vast_error *error) {
    rows->items = vasti_allocate(&to->host, from->rows.count + to->rows.count, sizeof *rows->items, error);
    if (!rows->items)
        return VAST_ERR_MEMORY;
    rows->capacity = from->rows.count + to->rows.count;
    for (size_t i = 0; i < to->rows.count; i++)
        if (!vasti_save_file_find(from, &to->rows.items[i].row.key))
            rows->items[rows->count++].row.key = to->rows.items[i].row.key;
    for (size_t i = 0; i < from->rows.count; i++) {
        const vasti_save_row *wanted = &from->rows.items[i], *held = vasti_save_file_find(to, &wanted->row.key);
        if (held && held->row.seal == wanted->row.seal)
            continue;
        VASTI_TRY(vasti_save_row_copy(&to->host, &wanted->row, wanted->stamp, &rows->items[rows->count], error));
        rows->count++;
    }
    return VAST_OK;
}

vast_result vast_save_copy(vast_save *from, vast_save *to, vast_error *error) {
    if (from == to || from->file.head.world_id != to->file.head.world_id)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a save is copied to another save of the same world");
    VASTI_TRY(check_writable(to, error));
    row_list rows = {0};
    return write_rows(to, &rows, list_differences(&from->file, &to->file, &rows, error), error);
}

// ---- Opening

static vast_result open_to_write(vast_save *save, const char *path, uint64_t world_id, vast_error *error) {
    VASTI_TRY(vasti_save_file_open(&save->file, path, world_id, error));
    if (save->file.head.world_id != world_id)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the save is of the world %016llx, and not of %016llx",
                          (unsigned long long)save->file.head.world_id, (unsigned long long)world_id);
    return VAST_OK;
}

static vast_result create(const vast_host *host, const char *path, const uint64_t *world_id, vast_save **out,
                          vast_error *error) {
    vast_host own;
    VASTI_TRY(vasti_host_read(&own, host, error));
    vast_save *save = vasti_allocate(&own, 1, sizeof *save, error);
    if (!save)
        return VAST_ERR_MEMORY;
    save->file.host = own;
    save->inflater = (vasti_inflater){.host = &save->file.host, .noun = "save"};
    vast_result result =
        world_id ? open_to_write(save, path, *world_id, error) : vasti_save_file_peek(&save->file, path, error);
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
    vast_host host = save->file.host;
    drop_staged(save);
    vasti_save_file_close(&save->file);
    vasti_inflater_release(&save->inflater);
    VASTI_RELEASE_ARRAY(&host, save->bytes);
    vasti_release(&host, save, 1, sizeof *save);
}

uint64_t vast_save_world_id(const vast_save *save) {
    return save->file.head.world_id;
}

// ---- Reading

vast_result vast_save_restore(vast_save *save, vast_land *land, vast_error *error) {
    for (size_t i = 0; i < save->file.rows.count; i++) {
        const vasti_row *row = &save->file.rows.items[i].row;
        if (!is_of_land(&row->key))
            continue;
        VASTI_TRY(vasti_row_inflate(&save->inflater, row, VAST_MAX_RECORD_BYTES, &save->bytes, error));
        VASTI_TRY(vast_land_edits_decode(land, &row->key, save->bytes.items, save->bytes.count, error));
    }
    vast_land_edits_saved(land, 0);
    return VAST_OK;
}

static vast_result count_row(vast_save *save, const vasti_row *row, vast_save_counts *counts, vast_error *error) {
    counts->items += row->key.grid == VASTI_GRID_ITEM;
    if (!is_of_land(&row->key))
        return VAST_OK;
    VASTI_TRY(vasti_row_inflate(&save->inflater, row, VAST_MAX_RECORD_BYTES, &save->bytes, error));
    if (row->key.grid == VAST_GRID_PLANTS)
        return vasti_edit_bytes_count(save->bytes.items, save->bytes.count, &counts->fellings, &counts->plantings,
                                      error);
    bool is_removal;
    VASTI_TRY(vasti_shape_bytes_check(save->bytes.items, save->bytes.count, &is_removal, error));
    ++*(is_removal ? &counts->removed_shapes : &counts->shapes);
    return VAST_OK;
}

vast_result vast_save_count(vast_save *save, vast_save_counts *counts, vast_error *error) {
    vast_save_counts own = {0};
    VASTI_TRY(vasti_desc_check(counts, "vast_save_counts", error));
    for (size_t i = 0; i < save->file.rows.count; i++)
        VASTI_TRY(count_row(save, &save->file.rows.items[i].row, &own, error));
    vasti_desc_write(counts, &own, sizeof own);
    return VAST_OK;
}

static vast_result take_item(vast_save *save, const vasti_row *row, vast_file *out, vast_error *error) {
    vast_file item;
    VASTI_TRY(vasti_row_inflate(&save->inflater, row, VAST_MAX_RECORD_BYTES, &save->bytes, error));
    vasti_reader r = {save->bytes.items, save->bytes.count, error};
    VASTI_TRY(vasti_take_text(&r, &item.name));
    VASTI_TRY(vasti_take_bytes(&r, &item.bytes, &item.size));
    *out = item;
    return VAST_OK;
}

vast_result vast_save_get(vast_save *save, const char *name, vast_file *out, vast_error *error) {
    const vast_cell_key key = item_key(name);
    const vasti_save_row *found = vasti_save_file_find(&save->file, &key);
    return found ? take_item(save, &found->row, out, error)
                 : vasti_fail(error, VAST_ERR_NOT_FOUND, "the save has no item %s", name);
}

vast_result vast_save_each(vast_save *save, vast_result (*visit)(void *user, const vast_file *item), void *user,
                           vast_error *error) {
    for (size_t i = 0; i < save->file.rows.count; i++) {
        const vasti_row *row = &save->file.rows.items[i].row;
        vast_file item;
        if (row->key.grid != VASTI_GRID_ITEM)
            continue;
        VASTI_TRY(take_item(save, row, &item, error));
        vast_result result = visit(user, &item);
        if (result != VAST_OK)
            return vasti_fail(error, result, "the visitor stopped at the item %s", item.name);
    }
    return VAST_OK;
}
