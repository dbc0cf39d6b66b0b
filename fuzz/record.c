// A changed file rarely gets past its seals, but a hostile one would. So this seals the input into a sound pack, in the
// place of the row that its first byte picks: the description, a model, a cell of plants, the files of a cell,
// a material or a batch of shapes.
#include "support/input_file.h"
#include "world/pack_check/pack_check.h"

#include <sqlite3.h>
#include <zstd.h>

static const vast_cell_key pack_rows[] = {{100, 0, 0, 0, 0},  {4, 0, 0, 0, 0}, {2, 0, 0, 0, -1},
                                          {101, 2, 0, 0, -1}, {6, 0, 2, 0, 0}, {7, 0, 0, 0, 0}};

// Past this a cell is sound, and only slow to grow.
#define MOST_CANDIDATES 1e4

static void put_row(const char *file, const vast_cell_key *key, const uint8_t *data, size_t size) {
    size_t packed_size = ZSTD_compressBound(size);
    void *packed = allocate(packed_size, 1);
    packed_size = ZSTD_compress(packed, packed_size, data, size, 1);
    const int64_t values[] = {(int64_t)vast_hash(vast_hash(0, key, sizeof *key), packed, packed_size), key->grid,
                              key->x, key->z};
    sqlite3 *database;
    sqlite3_stmt *change = NULL;
    sqlite3_open(file, &database);
    sqlite3_exec(database, "PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF", NULL, NULL, NULL);
    sqlite3_prepare_v2(database, "UPDATE blobs SET data = ?, seal = ? WHERE grid = ? AND x = ? AND z = ?", -1, &change,
                       NULL);
    sqlite3_bind_blob64(change, 1, packed, packed_size, SQLITE_STATIC);
    for (int i = 0; i < (int)COUNT_OF(values); i++)
        sqlite3_bind_int64(change, i + 2, values[i]);
    if (sqlite3_step(change) != SQLITE_DONE || sqlite3_changes(database) != 1)
        abort();
    sqlite3_finalize(change);
    sqlite3_close(database);
    free(packed);
}

static bool is_quick(const vast_pack_info *info) {
    for (size_t i = 0; i < info->rule_count; i++)
        if (info->rules[i].per_hectare * info->layout->cell_m * info->layout->cell_m / 1e4 > MOST_CANDIDATES)
            return false;
    return true;
}

// A batch has any number, so it is the sample's first.
static vast_cell_key row_for(uint8_t choice, const char *file) {
    vast_cell_key key = pack_rows[choice % COUNT_OF(pack_rows)];
    vast_pack *pack;
    size_t count;
    if (key.grid != VAST_GRID_PACKED_SHAPES || vast_pack_open(NULL, file, &pack, NULL) != VAST_OK)
        return key;
    const vast_pack_entry *entries = vast_pack_entries(pack, &count);
    while (count--)
        key = entries[count].key.grid == key.grid ? entries[count].key : key;
    vast_pack_close(pack);
    return key;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static bytes sample;
    if (!sample.items && !file_read(VAST_SAMPLES "/2/pack.vast", &sample, &(vast_error){0}))
        abort();
    if (!size)
        return 0;
    const char *file = input_file((const uint8_t *)sample.items, sample.count);
    const vast_cell_key row = row_for(data[0], file);
    put_row(file, &row, data + 1, size - 1);
    vast_pack *pack;
    faults found = {0};
    if (vast_pack_open(NULL, file, &pack, NULL) != VAST_OK)
        return 0;
    if (is_quick(vast_pack_describe(pack)))
        check_pack(pack, "", &found);
    faults_release(&found);
    vast_pack_close(pack);
    return 0;
}
