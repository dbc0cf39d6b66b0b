// Writing a pack.
#include "base/desc.h"
#include "base/sort.h"
#include "batch.h"
#include "pack.h"
#include "space/cell_map.h"

#include <math.h>

struct vast_pack_writer {
    vasti_blobs blobs;
    vasti_batch batch;
    vasti_bytes bytes;
    VASTI_ARRAY(vast_pack_entry) entries;
    vasti_cell_map places; // Of the entries.
};

static const vast_cell_key terrain_key = {.grid = VAST_GRID_TERRAIN};

// Finds an entry, or adds it.
static vast_result entry_at(vast_pack_writer *writer, const vast_cell_key *key, vast_pack_entry **out,
                            vast_error *error) {
    size_t place = vasti_cell_map_get(&writer->places, key);
    if (!place) {
        place = writer->entries.count + 1;
        if (place > VAST_MAX_PACK_ENTRIES)
            return vasti_fail(error, VAST_ERR_LIMIT, "a pack holds at most %d cells", VAST_MAX_PACK_ENTRIES);
        VASTI_TRY(VASTI_RESERVE(&writer->blobs.host, writer->entries, place, error));
        VASTI_TRY(vasti_cell_map_reserve(&writer->places, &writer->blobs.host, place, error));
        vasti_cell_map_put(&writer->places, key, place);
        writer->entries.items[writer->entries.count++] = (vast_pack_entry){.key = *key};
    }
    *out = &writer->entries.items[place - 1];
    return VAST_OK;
}

static vast_result adopt_entry(vast_pack_writer *writer, const vast_pack_entry *given, vast_error *error) {
    vast_pack_entry *entry;
    VASTI_TRY(entry_at(writer, &given->key, &entry, error));
    *entry = *given;
    return VAST_OK;
}

// A new file has no old state for a journal to keep, and without the info, which comes last, it is no pack.
static vast_result start_afresh(vast_pack_writer *writer, const char *path, vast_error *error) {
    VASTI_TRY(vasti_database_write(&writer->blobs.database, path, true, error));
    return vasti_blobs_start(&writer->blobs, error);
}

static vast_result start_patch(vast_pack_writer *writer, const char *path, vast_error *error) {
    VASTI_TRY(vasti_blobs_recover(&writer->blobs.host, &vasti_pack_format, path, error));
    VASTI_TRY(vasti_database_write(&writer->blobs.database, path, false, error));
    VASTI_TRY(vasti_blobs_start(&writer->blobs, error));
    // What its maker has removed must not ship in the file's free pages.
    VASTI_TRY(vasti_database_run(&writer->blobs.database, "PRAGMA secure_delete = ON", error));
    vasti_info_record old = {0};
    vast_result result = vasti_pack_read_info(&writer->blobs, &old, error);
    for (size_t i = 0; result == VAST_OK && i < old.entry_count; i++)
        result = adopt_entry(writer, &old.entries[i], error);
    vasti_info_release(&writer->blobs.host, &old);
    return result;
}

static vast_result create(const vast_host *host, const char *path, bool patch, vast_pack_writer **out,
                          vast_error *error) {
    vast_host own;
    VASTI_TRY(vasti_host_read(&own, host, error));
    vast_pack_writer *writer = vasti_allocate(&own, 1, sizeof *writer, error);
    if (!writer)
        return VAST_ERR_MEMORY;
    writer->blobs = (vasti_blobs){.host = own, .database.format = &vasti_pack_format};
    vast_result result = patch ? start_patch(writer, path, error) : start_afresh(writer, path, error);
    if (result == VAST_OK)
        *out = writer;
    else
        vast_pack_writer_destroy(writer);
    return result;
}

vast_result vast_pack_writer_create(const vast_host *host, const char *path, vast_pack_writer **out,
                                    vast_error *error) {
    return create(host, path, false, out, error);
}

vast_result vast_pack_writer_patch(const vast_host *host, const char *path, vast_pack_writer **out, vast_error *error) {
    return create(host, path, true, out, error);
}

void vast_pack_writer_destroy(vast_pack_writer *writer) {
    if (!writer)
        return;
    vast_host host = writer->blobs.host;
    vasti_blobs_close(&writer->blobs);
    vasti_batch_release(&writer->batch, &host);
    VASTI_RELEASE_ARRAY(&host, writer->bytes);
    VASTI_RELEASE_ARRAY(&host, writer->entries);
    vasti_cell_map_release(&writer->places, &host);
    vasti_release(&host, writer, 1, sizeof *writer);
}

static vasti_writer begin_record(vast_pack_writer *writer, vast_error *error) {
    writer->bytes.count = 0;
    return (vasti_writer){&writer->blobs.host, &writer->bytes, error, 0};
}

static vast_result add_record(vast_pack_writer *writer, const vast_cell_key *key, vast_error *error) {
    return vasti_batch_add(&writer->batch, &writer->blobs, key, writer->bytes.items, writer->bytes.count, error);
}

vast_result vast_pack_writer_tile(vast_pack_writer *writer, const vast_cell_key *key, const float *heights,
                                  vast_error *error) {
    unsigned char bytes[VAST_TILE_BYTES];
    vast_pack_entry *entry;
    VASTI_TRY(entry_at(writer, &terrain_key, &entry, error));
    vast_tile_encode(heights, bytes);
    return vasti_batch_add(&writer->batch, &writer->blobs,
                           &(vast_cell_key){VAST_GRID_TERRAIN, key->level, key->x, key->y, key->z}, bytes, sizeof bytes,
                           error);
}

vast_result vast_pack_writer_remove_tile(vast_pack_writer *writer, const vast_cell_key *key, vast_error *error) {
    VASTI_TRY(vasti_batch_flush(&writer->batch, &writer->blobs, error));
    return vasti_blobs_erase(&writer->blobs, &(vast_cell_key){VAST_GRID_TERRAIN, key->level, key->x, key->y, key->z},
                             error);
}

static void sum_up(vast_pack_entry *entry, const vast_placed *placed) {
    double sum_x = 0, sum_z = 0, count = fmax((double)placed->count, 1);
    float first_height = placed->grounded_count < placed->count ? placed->plants[placed->grounded_count].pos.y : 0;
    entry->min_height_m = entry->max_height_m = first_height;
    entry->species_end = 0;
    for (size_t i = 0; i < placed->count; i++) {
        const vast_placement *plant = &placed->plants[i];
        sum_x += plant->pos.x;
        sum_z += plant->pos.z;
        if (plant->species >= entry->species_end)
            entry->species_end = plant->species + 1;
        if (i >= placed->grounded_count && plant->pos.y < entry->min_height_m)
            entry->min_height_m = plant->pos.y;
        if (i >= placed->grounded_count && plant->pos.y > entry->max_height_m)
            entry->max_height_m = plant->pos.y;
    }
    entry->plant_count = (uint32_t)placed->count;
    entry->grounded_count = (uint32_t)placed->grounded_count;
    entry->mean_x_m = (float)(sum_x / count);
    entry->mean_z_m = (float)(sum_z / count);
}

vast_result vast_pack_writer_placed(vast_pack_writer *writer, const vast_cell_key *key, const vast_placed *placed,
                                    vast_error *error) {
    VASTI_CHECK_RESERVED(vast_placed, placed, error);
    if (key->level)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "cells of plants have level 0, not %u", key->level);
    if (placed->count > VAST_MAX_PATCH_PLANTS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a cell has %zu plants; the limit is %d", placed->count,
                          VAST_MAX_PATCH_PLANTS);
    if (placed->grounded_count > placed->count)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a cell has more grounded plants than plants");
    const vast_cell_key cell = {VAST_GRID_PLANTS, 0, key->x, key->y, key->z};
    vast_pack_entry *entry;
    VASTI_TRY(VASTI_RESERVE(&writer->blobs.host, writer->bytes, vast_placed_size(placed->count), error));
    VASTI_TRY(entry_at(writer, &cell, &entry, error));
    sum_up(entry, placed);
    vast_placed_encode(placed, writer->bytes.items);
    writer->bytes.count = vast_placed_size(placed->count);
    return add_record(writer, &cell, error);
}

vast_result vast_pack_writer_model(vast_pack_writer *writer, size_t species, const vast_model *model,
                                   vast_error *error) {
    const vast_cell_key key = {.grid = VAST_GRID_MODEL, .x = (int64_t)species};
    const vasti_writer record = begin_record(writer, error);
    vast_pack_entry *entry;
    VASTI_TRY(vasti_model_encode(&record, model));
    VASTI_TRY(entry_at(writer, &key, &entry, error));
    return add_record(writer, &key, error);
}

vast_result vast_pack_writer_material(vast_pack_writer *writer, size_t material, const vast_material_look *look,
                                      vast_error *error) {
    if (material >= VAST_MAX_MATERIALS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a land has at most %d materials", VAST_MAX_MATERIALS);
    const vast_cell_key key = {.grid = VAST_GRID_MATERIAL, .x = (int64_t)material};
    const vasti_writer record = begin_record(writer, error);
    vast_pack_entry *entry;
    VASTI_TRY(vasti_material_encode(&record, look));
    VASTI_TRY(entry_at(writer, &key, &entry, error));
    return add_record(writer, &key, error);
}

static vast_result add_shapes(vast_pack_writer *writer, const vast_cell_key *key, const vast_land_shape *shapes,
                              size_t count, vast_error *error) {
    const vasti_writer record = begin_record(writer, error);
    vast_pack_entry *entry;
    uint32_t species_end;
    VASTI_TRY(vasti_shapes_encode(&record, shapes, count, &species_end));
    VASTI_TRY(entry_at(writer, key, &entry, error));
    entry->species_end = species_end;
    return add_record(writer, key, error);
}

vast_result vast_pack_writer_shapes(vast_pack_writer *writer, int64_t batch, const vast_land_shape *shapes,
                                    size_t count, vast_error *error) {
    return add_shapes(writer, &(vast_cell_key){.grid = VAST_GRID_PACKED_SHAPES, .x = batch}, shapes, count, error);
}

vast_result vast_pack_writer_files(vast_pack_writer *writer, const vast_cell_key *cell, const vast_cell_files *files,
                                   vast_error *error) {
    bool is_terrain = cell->grid == VAST_GRID_TERRAIN && !cell->x && !cell->y && !cell->z;
    if ((cell->grid != VAST_GRID_PLANTS && cell->grid != VAST_GRID_NAMED && !is_terrain) || cell->level)
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "files go with a cell of plants, a named cell or the whole terrain");
    const vast_cell_key key = vasti_files_key(cell);
    const vasti_writer record = begin_record(writer, error);
    vast_pack_entry *entry;
    VASTI_TRY(vasti_files_encode(&record, files));
    VASTI_TRY(entry_at(writer, cell, &entry, error));
    entry->file_count = (uint32_t)files->count;
    return add_record(writer, &key, error);
}

vast_result vast_pack_writer_stamp(vast_pack_writer *writer, const vast_cell_key *key, uint64_t stamp,
                                   vast_error *error) {
    vast_pack_entry *entry;
    VASTI_TRY(entry_at(writer, key, &entry, error));
    entry->stamp = stamp;
    return VAST_OK;
}

const vast_pack_entry *vast_pack_writer_find(const vast_pack_writer *writer, const vast_cell_key *key) {
    size_t place = vasti_cell_map_get(&writer->places, key);
    return place ? &writer->entries.items[place - 1] : NULL;
}

static vast_result add_row(void *user, const vasti_row *row, vast_error *error) {
    vast_pack_writer *writer = user;
    return vasti_batch_copy(&writer->batch, &writer->blobs, row, error);
}

static vast_result copy_row(vast_pack_writer *writer, vast_pack *from, vast_cell_key key, vast_error *error) {
    vasti_row row;
    VASTI_TRY(vasti_blobs_find(&from->blobs, &key, &row, error));
    return add_row(writer, &row, error);
}

vast_result vast_pack_writer_copy(vast_pack_writer *writer, vast_pack *from, const vast_cell_key *key,
                                  vast_error *error) {
    const vast_pack_entry *entry = vast_pack_find(from, key);
    if (!entry)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the pack to copy from has no such entry");
    VASTI_TRY(adopt_entry(writer, entry, error));
    if (key->grid == VAST_GRID_TERRAIN)
        VASTI_TRY(vasti_blobs_scan(&from->blobs, VAST_GRID_TERRAIN, add_row, writer, error));
    else if (vasti_entry_has_row(entry))
        VASTI_TRY(copy_row(writer, from, *key, error));
    return entry->file_count ? copy_row(writer, from, vasti_files_key(key), error) : VAST_OK;
}

vast_result vast_pack_writer_remove(vast_pack_writer *writer, const vast_cell_key *key, vast_error *error) {
    _Static_assert(VAST_GRID_TERRAIN == 1, "the statement below names it");
    const vast_cell_key gone = *key, files = vasti_files_key(key);
    size_t place = vasti_cell_map_get(&writer->places, &gone);
    if (!place)
        return VAST_OK;
    vast_pack_entry *last = &writer->entries.items[--writer->entries.count];
    vasti_cell_map_put(&writer->places, &last->key, place);
    vasti_cell_map_remove(&writer->places, &gone);
    writer->entries.items[place - 1] = *last;
    VASTI_TRY(vasti_batch_flush(&writer->batch, &writer->blobs, error));
    if (gone.grid == VAST_GRID_TERRAIN)
        VASTI_TRY(vasti_database_run(&writer->blobs.database, "DELETE FROM blobs WHERE grid = 1", error));
    else
        VASTI_TRY(vasti_blobs_erase(&writer->blobs, &gone, error));
    return vasti_blobs_erase(&writer->blobs, &files, error);
}

static bool entry_before(const vast_pack_entry *a, const vast_pack_entry *b) {
    return vasti_key_before(&a->key, &b->key);
}
VASTI_DEFINE_SORT(sort_entries, vast_pack_entry, entry_before)

// They are a batch that no number names.
static vast_result add_described_shapes(vast_pack_writer *writer, const vast_pack_info *info, vast_error *error) {
    const vast_cell_key key = {.grid = VAST_GRID_PACKED_SHAPES, .y = 1};
    vast_pack_info own;
    vast_ground_desc ground;
    VASTI_READ(vast_pack_info, &own, info, error);
    VASTI_READ(vast_ground_desc, &ground, own.ground, error);
    if (!ground.shape_count)
        return vast_pack_writer_remove(writer, &key, error);
    VASTI_TRY(add_shapes(writer, &key, ground.shapes, ground.shape_count, error));
    for (size_t i = writer->entries.count; i-- > 0;) {
        const vast_cell_key *other = &writer->entries.items[i].key;
        if (other->grid == VAST_GRID_PACKED_SHAPES && other->y != key.y)
            VASTI_TRY(vast_pack_writer_remove(writer, other, error));
    }
    return VAST_OK;
}

vast_result vast_pack_writer_commit(vast_pack_writer *writer, const vast_pack_info *info, vast_error *error) {
    VASTI_TRY(add_described_shapes(writer, info, error));
    const vasti_writer record = begin_record(writer, error);
    sort_entries(writer->entries.items, writer->entries.count);
    // A description that is refused may be given again.
    for (size_t i = 0; i < writer->entries.count; i++)
        vasti_cell_map_put(&writer->places, &writer->entries.items[i].key, i + 1);
    VASTI_TRY(vasti_info_encode(&record, info, writer->entries.items, writer->entries.count));
    VASTI_TRY(add_record(writer, &(vast_cell_key){.grid = VASTI_GRID_INFO}, error));
    VASTI_TRY(vasti_batch_flush(&writer->batch, &writer->blobs, error));
    return vasti_database_commit(&writer->blobs.database, error);
}
