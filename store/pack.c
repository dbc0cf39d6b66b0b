// Reading a pack.
#include "pack.h"
#include "base/desc.h"

#include <string.h>

// With no `bytes`, only its seal.
static vast_result read_info_row(vasti_blobs *blobs, uint64_t *seal, vasti_bytes *bytes, vast_error *error) {
    vasti_row row = {0};
    vast_result result = vasti_blobs_require(blobs, &(vast_cell_key){.grid = VASTI_GRID_INFO}, &row, error);
    if (result == VAST_OK && bytes)
        result = vasti_row_inflate(&blobs->inflater, &row, VAST_MAX_RECORD_BYTES, bytes, error);
    sqlite3_reset(blobs->find);
    *seal = row.seal;
    return result;
}

vast_result vasti_pack_read_info(vasti_blobs *blobs, vasti_info_record *record, vast_error *error) {
    VASTI_TRY(read_info_row(blobs, &record->seal, &record->bytes, error));
    return vasti_info_decode(&blobs->host, record, error);
}

static vast_result check_entry_rows(vasti_blobs *blobs, const vast_pack_entry *entry, vast_error *error) {
    const vast_cell_key files = vasti_files_key(&entry->key);
    vasti_row row;
    if (vasti_entry_has_row(entry))
        VASTI_TRY(vasti_blobs_require(blobs, &entry->key, &row, error));
    return entry->file_count ? vasti_blobs_require(blobs, &files, &row, error) : VAST_OK;
}

static vast_result note_tile(void *found, const vasti_row *row, vast_error *error) {
    (void)row, (void)error;
    *(bool *)found = true;
    return VAST_OK;
}

// A ring has an end even where it is level.
static bool has_terrain(const vasti_info_record *record) {
    bool listed = record->entry_count && record->entries[0].key.grid == VAST_GRID_TERRAIN;
    return record->layout.ring_radius_m != 0 ? listed : record->layout.columns != 0;
}

static vast_result check_listed_rows(vasti_blobs *blobs, const vasti_info_record *record, vast_error *error) {
    for (size_t i = 0; i < record->entry_count; i++)
        VASTI_TRY(check_entry_rows(blobs, &record->entries[i], error));
    bool has_tiles = false;
    VASTI_TRY(vasti_blobs_scan(blobs, VAST_GRID_TERRAIN, note_tile, &has_tiles, error));
    return has_tiles || !has_terrain(record) ? VAST_OK : vasti_damaged("pack", "its terrain is missing", error);
}

static vast_result check_rows(vasti_blobs *blobs, vast_error *error) {
    vasti_info_record record = {0};
    vast_result result = vasti_pack_read_info(blobs, &record, error);
    if (result == VAST_OK)
        result = check_listed_rows(blobs, &record, error);
    vasti_info_release(&blobs->host, &record);
    return result;
}

const vasti_format vasti_pack_format = {.noun = "pack",
                                        .id = 0x56415354 /* "VAST" */,
                                        .version = VAST_PACK_VERSION,
                                        .patience_ms = 60000,
                                        .check_rows = check_rows};

static vast_result become_twin(vast_pack *pack, const vast_pack *twin, vast_error *error) {
    VASTI_TRY(read_info_row(&pack->blobs, &pack->info.seal, NULL, error));
    if (pack->info.seal != twin->info.seal)
        return vasti_fail(error, VAST_ERR_STALE, "the pack has been replaced since it was opened");
    return vasti_pack_share(pack, twin, error);
}

static vast_result become_first(vast_pack *pack, vast_error *error) {
    VASTI_TRY(vasti_pack_read_info(&pack->blobs, &pack->info, error));
    return vasti_pack_read_shared(pack, error);
}

// From a path, or if that is NULL through a reader.
static vast_result start(vast_pack *pack, const char *path, const vast_pack_reader *reader, vast_error *error) {
    if (path)
        return vasti_blobs_open(&pack->blobs, path, error);
    VASTI_TRY(vasti_database_read_through(&pack->blobs.database, reader, error));
    return vasti_blobs_start(&pack->blobs, error);
}

// `twin` is another connection to it, or NULL.
static vast_result open_pack(const vast_host *host, const char *path, const vast_pack_reader *reader,
                             const vast_pack *twin, vast_pack **out, vast_error *error) {
    vast_host own;
    VASTI_TRY(vasti_host_read(&own, host, error));
    vast_pack *pack = vasti_allocate(&own, 1, sizeof *pack, error);
    if (!pack)
        return VAST_ERR_MEMORY;
    pack->blobs = (vasti_blobs){.host = own, .database.format = &vasti_pack_format};
    vast_result result = start(pack, path, reader, error);
    if (result == VAST_OK)
        result = twin ? become_twin(pack, twin, error) : become_first(pack, error);
    if (result == VAST_OK)
        *out = pack;
    else
        vast_pack_close(pack);
    return result;
}

vast_result vast_pack_open(const vast_host *host, const char *path, vast_pack **out, vast_error *error) {
    return open_pack(host, path, NULL, NULL, out, error);
}

vast_result vast_pack_open_reader(const vast_host *host, const vast_pack_reader *reader, vast_pack **out,
                                  vast_error *error) {
    vast_pack_reader own;
    VASTI_READ(vast_pack_reader, &own, reader, error);
    // An empty array may have no address, and is refused as an empty file is.
    if (own.read ? own.bytes != NULL : !own.bytes && own.size)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a pack's reader needs either `bytes` or `read`");
    if (own.size > INT64_MAX || (own.bytes && own.size != (size_t)own.size))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a pack cannot have %llu bytes", (unsigned long long)own.size);
    return open_pack(host, NULL, &own, NULL, out, error);
}

vast_result vast_pack_reopen(const vast_pack *pack, vast_pack **out, vast_error *error) {
    const vasti_database *database = &pack->blobs.database;
    const char *path = database->files.reader.size ? NULL : sqlite3_db_filename(database->db, "main");
    return open_pack(&pack->blobs.host, path, &database->files.reader, pack, out, error);
}

void vast_pack_close(vast_pack *pack) {
    if (!pack)
        return;
    vast_host host = pack->blobs.host;
    vasti_pack_release_shared(pack);
    vasti_blobs_close(&pack->blobs);
    vasti_info_release(&host, &pack->info);
    vasti_model_release(&host, &pack->model);
    vasti_files_release(&host, &pack->files);
    VASTI_RELEASE_ARRAY(&host, pack->material.pixels);
    VASTI_RELEASE_ARRAY(&host, pack->cell);
    VASTI_RELEASE_ARRAY(&host, pack->plants);
    vasti_release(&host, pack, 1, sizeof *pack);
}

const vast_pack_info *vast_pack_describe(const vast_pack *pack) {
    return &pack->info.info;
}

const vast_pack_entry *vast_pack_entries(const vast_pack *pack, size_t *count) {
    *count = pack->info.entry_count;
    return pack->info.entries;
}

const vast_pack_entry *vast_pack_find(const vast_pack *pack, const vast_cell_key *key) {
    for (size_t low = 0, high = pack->info.entry_count; low < high;) {
        size_t middle = (low + high) / 2;
        const vast_pack_entry *entry = &pack->info.entries[middle];
        if (vasti_key_before(&entry->key, key))
            low = middle + 1;
        else if (vasti_key_before(key, &entry->key))
            high = middle;
        else
            return entry;
    }
    return NULL;
}

static vast_result read_heights(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    vast_pack *pack = user;
    vast_cell_range tiles;
    vasti_row row;
    // Below zero there are tiles only where there is an inset.
    if ((int32_t)key->level < 0) {
        VASTI_TRY(vasti_blobs_find(&pack->blobs, key, &row, error));
        VASTI_TRY(vasti_row_inflate(&pack->blobs.inflater, &row, VAST_TILE_BYTES, &pack->cell, error));
        return vast_tile_decode(pack->cell.items, pack->cell.count, heights, error);
    }
    VASTI_TRY(vast_layout_tiles(&pack->info.layout, key->level, &tiles, error));
    if (key->x < tiles.min[0] || key->x > tiles.max[0] || key->z < tiles.min[2] || key->z > tiles.max[2])
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the terrain has no tile %lld, %lld at level %u",
                          (long long)key->x, (long long)key->z, key->level);
    VASTI_TRY(vasti_blobs_get(&pack->blobs, key, VAST_TILE_BYTES, &pack->cell, error));
    return vast_tile_decode(pack->cell.items, pack->cell.count, heights, error);
}

static vast_result read_placed(void *user, const vast_cell_key *key, vast_placed *placed, vast_error *error) {
    vast_pack *pack = user;
    const vast_pack_entry *entry = vast_pack_find(pack, key);
    if (!entry || !entry->plant_count)
        return VAST_OK;
    VASTI_TRY(vasti_blobs_get(&pack->blobs, key, vast_placed_size(VAST_MAX_PATCH_PLANTS), &pack->cell, error));
    VASTI_TRY(VASTI_RESERVE(&pack->blobs.host, pack->plants, pack->cell.count / sizeof(vast_placement), error));
    return vast_placed_decode(pack->cell.items, pack->cell.count, pack->plants.items, placed, error);
}

vast_result vast_pack_land(const vast_pack *pack, vast_land_desc *desc) {
    const vast_pack_info *info = &pack->info.info;
    vast_land_desc own;
    VASTI_READ(vast_land_desc, &own, desc, NULL);
    own.layout = info->layout;
    own.species = info->species;
    own.species_count = info->species_count;
    own.rules = info->rules;
    own.rule_count = info->rule_count;
    own.species_keys = info->species_keys;
    own.images = info->images;
    own.image_count = info->image_count;
    own.unique_placed_ids = info->unique_placed_ids;
    own.ground = info->ground;
    own.prop_mesh_count = info->prop_mesh_count;
    own.prop_meshes = info->prop_meshes;
    vasti_desc_write(desc, &own, sizeof own);
    return VAST_OK;
}

vast_result vast_pack_source(vast_pack *pack, vast_land_source *source) {
    VASTI_TRY(vasti_desc_check(source, "vast_land_source", NULL));
    vast_land_source own = {
        .user = pack, .heights = has_terrain(&pack->info) ? read_heights : NULL, .placed = read_placed};
    vasti_desc_write(source, &own, sizeof own);
    return VAST_OK;
}

vast_cell_key vast_cell_key_named(const char *name) {
    size_t length = strlen(name);
    return (vast_cell_key){
        .grid = VAST_GRID_NAMED, .x = (int64_t)vast_hash(0, name, length), .z = (int64_t)vast_hash(1, name, length)};
}

vast_result vast_pack_files(vast_pack *pack, const vast_cell_key *cell, vast_cell_files *out, vast_error *error) {
    const vast_pack_entry *entry = vast_pack_find(pack, cell);
    if (!entry || !entry->file_count) {
        *out = (vast_cell_files){.cell_name = ""};
        return VAST_OK;
    }
    if (pack->files_of != entry) {
        vast_cell_key key = vasti_files_key(cell);
        pack->files_of = NULL;
        VASTI_TRY(vasti_blobs_get(&pack->blobs, &key, VAST_MAX_RECORD_BYTES, &pack->files.bytes, error));
        VASTI_TRY(vasti_files_decode(&pack->blobs.host, &pack->files, error));
        pack->files_of = entry;
    }
    *out = pack->files.cell;
    return VAST_OK;
}

vast_result vast_pack_file(vast_pack *pack, const vast_cell_key *cell, const char *name, vast_file *out,
                           vast_error *error) {
    vast_cell_files all;
    VASTI_TRY(vast_pack_files(pack, cell, &all, error));
    for (size_t i = 0; i < all.count; i++)
        if (strcmp(all.files[i].name, name) == 0) {
            *out = all.files[i];
            return VAST_OK;
        }
    return vasti_fail(error, VAST_ERR_NOT_FOUND, "the cell has no file %s", name);
}
