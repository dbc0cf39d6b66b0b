#include "blobs.h"

#include <zstd.h>

#define SELECT "SELECT grid, level, x, y, z, seal, data FROM blobs"
#define AT_KEY " WHERE grid = ? AND level = ? AND x = ? AND y = ? AND z = ?"

enum { KEY_COLUMNS = 5, SEAL_COLUMN = 5, DATA_COLUMN = 6 };
// The most that zstd can shrink anything by: a block of 128 KiB to 4 bytes.
enum { BEST_RATIO = 32768 };

vast_result vasti_blobs_start(vasti_blobs *blobs, vast_error *error) {
    vasti_database *database = &blobs->database;
    VASTI_TRY(vasti_database_prepare(database, SELECT AT_KEY, &blobs->find, error));
    VASTI_TRY(vasti_database_prepare(database, "INSERT OR REPLACE INTO blobs VALUES (?, ?, ?, ?, ?, ?, ?)",
                                     &blobs->insert, error));
    VASTI_TRY(vasti_database_prepare(database, "DELETE FROM blobs" AT_KEY, &blobs->erase, error));
    blobs->inflater = ZSTD_createDCtx();
    return blobs->inflater ? VAST_OK : vasti_fail(error, VAST_ERR_MEMORY, "out of memory in zstd");
}

void vasti_blobs_close(vasti_blobs *blobs) {
    sqlite3_finalize(blobs->find);
    sqlite3_finalize(blobs->insert);
    sqlite3_finalize(blobs->erase);
    vasti_database_close(&blobs->database);
    ZSTD_freeDCtx(blobs->inflater);
}

uint64_t vasti_row_seal(const vasti_row *row) {
    return vast_hash(vast_hash(0, &row->key, sizeof row->key), row->packed, row->size);
}

bool vasti_key_before(const vast_cell_key *a, const vast_cell_key *b) {
    return a->grid != b->grid     ? a->grid < b->grid
           : a->level != b->level ? a->level < b->level
           : a->y != b->y         ? a->y < b->y
           : a->z != b->z         ? a->z < b->z
                                  : a->x < b->x;
}

static void bind_key(sqlite3_stmt *statement, const vast_cell_key *key) {
    const int64_t columns[KEY_COLUMNS] = {key->grid, key->level, key->x, key->y, key->z};
    for (int i = 0; i < KEY_COLUMNS; i++)
        sqlite3_bind_int64(statement, i + 1, columns[i]);
}

static vast_result damaged(const vasti_blobs *blobs, const char *how, vast_error *error) {
    return vasti_fail(error, VAST_ERR_CORRUPT, "the %s is damaged: %s", blobs->database.format->noun, how);
}

// VAST_ERR_NOT_FOUND, with no message, after the last row.
static vast_result next_row(vasti_blobs *blobs, sqlite3_stmt *statement, vasti_row *row, vast_error *error) {
    int code = sqlite3_step(statement);
    *row = (vasti_row){0};
    if (code != SQLITE_ROW)
        return code == SQLITE_DONE ? VAST_ERR_NOT_FOUND : vasti_database_fail(&blobs->database, error);
    int64_t columns[SEAL_COLUMN + 1];
    for (int i = 0; i <= SEAL_COLUMN; i++)
        columns[i] = sqlite3_column_int64(statement, i);
    row->key = (vast_cell_key){(uint32_t)columns[0], (uint32_t)columns[1], columns[2], columns[3], columns[4]};
    row->seal = (uint64_t)columns[SEAL_COLUMN];
    row->packed = sqlite3_column_blob(statement, DATA_COLUMN);
    row->size = (size_t)sqlite3_column_bytes(statement, DATA_COLUMN);
    if (!row->packed && sqlite3_errcode(blobs->database.db) == SQLITE_NOMEM)
        return vasti_database_fail(&blobs->database, error);
    return row->packed && vasti_row_seal(row) == row->seal ? VAST_OK : damaged(blobs, "a checksum is wrong", error);
}

vast_result vasti_blobs_find(vasti_blobs *blobs, const vast_cell_key *key, vasti_row *row, vast_error *error) {
    sqlite3_reset(blobs->find);
    bind_key(blobs->find, key);
    vast_result result = next_row(blobs, blobs->find, row, error);
    if (result == VAST_ERR_NOT_FOUND)
        return vasti_fail(error, result, "the %s has nothing at grid %u, level %u, cell %lld, %lld",
                          blobs->database.format->noun, key->grid, key->level, (long long)key->x, (long long)key->z);
    if (result == VAST_OK && (vasti_key_before(key, &row->key) || vasti_key_before(&row->key, key)))
        return damaged(blobs, "its index is wrong", error);
    return result;
}

static vast_result visit_rows(vasti_blobs *blobs, sqlite3_stmt *rows, vasti_row_visitor *visit, void *user,
                              vast_error *error) {
    vast_cell_key last = {0};
    for (vasti_row row;; last = row.key) {
        vast_result result = next_row(blobs, rows, &row, error);
        if (result != VAST_OK)
            return result == VAST_ERR_NOT_FOUND ? VAST_OK : result;
        // Pages that point back at each other would otherwise give rows without end.
        if (!vasti_key_before(&last, &row.key))
            return damaged(blobs, "its index is out of order", error);
        VASTI_TRY(visit(user, &row, error));
    }
}

vast_result vasti_blobs_scan(vasti_blobs *blobs, uint32_t grid, vasti_row_visitor *visit, void *user,
                             vast_error *error) {
    sqlite3_stmt *rows;
    VASTI_TRY(vasti_database_prepare(&blobs->database, SELECT " WHERE grid = ? ORDER BY level, y, z, x", &rows, error));
    sqlite3_bind_int64(rows, 1, grid);
    vast_result result = visit_rows(blobs, rows, visit, user, error);
    sqlite3_finalize(rows);
    return result;
}

vast_result vasti_blobs_inflate(vasti_blobs *blobs, const vasti_row *row, size_t largest, vasti_bytes *out,
                                vast_error *error) {
    unsigned long long size = ZSTD_getFrameContentSize(row->packed, row->size);
    // The two codes for a bad frame are larger than any limit.
    if (size == 0 || size > largest || size / BEST_RATIO > row->size)
        return damaged(blobs, "a blob has no size, or an impossible one", error);
    out->count = 0;
    VASTI_TRY(VASTI_RESERVE(&blobs->host, *out, (size_t)size, error));
    size_t got = ZSTD_decompressDCtx(blobs->inflater, out->items, (size_t)size, row->packed, row->size);
    if (got != size)
        return damaged(blobs, ZSTD_getErrorName(got), error);
    out->count = got;
    return VAST_OK;
}

vast_result vasti_blobs_get(vasti_blobs *blobs, const vast_cell_key *key, size_t largest, vasti_bytes *out,
                            vast_error *error) {
    vasti_row row;
    vast_result result = vasti_blobs_find(blobs, key, &row, error);
    if (result == VAST_ERR_NOT_FOUND)
        result = damaged(blobs, "a part of it is missing", error);
    if (result == VAST_OK)
        result = vasti_blobs_inflate(blobs, &row, largest, out, error);
    sqlite3_reset(blobs->find);
    return result;
}

static vast_result change(vasti_blobs *blobs, sqlite3_stmt *statement, vast_error *error) {
    sqlite3_reset(blobs->find);
    vast_result result =
        sqlite3_step(statement) == SQLITE_DONE ? VAST_OK : vasti_database_fail(&blobs->database, error);
    sqlite3_reset(statement);
    return result;
}

vast_result vasti_blobs_insert(vasti_blobs *blobs, const vasti_row *row, vast_error *error) {
    bind_key(blobs->insert, &row->key);
    sqlite3_bind_int64(blobs->insert, SEAL_COLUMN + 1, (int64_t)row->seal);
    if (sqlite3_bind_blob64(blobs->insert, DATA_COLUMN + 1, row->packed, row->size, SQLITE_STATIC) != SQLITE_OK)
        return vasti_database_fail(&blobs->database, error);
    return change(blobs, blobs->insert, error);
}

vast_result vasti_blobs_erase(vasti_blobs *blobs, const vast_cell_key *key, vast_error *error) {
    bind_key(blobs->erase, key);
    return change(blobs, blobs->erase, error);
}
