#include "blobs.h"

#define SELECT "SELECT grid, level, x, y, z, seal, data FROM blobs"
#define AT_KEY " WHERE grid = ? AND level = ? AND x = ? AND y = ? AND z = ?"

enum { KEY_COLUMNS = 5, SEAL_COLUMN = 5, DATA_COLUMN = 6 };

vast_result vasti_blobs_start(vasti_blobs *blobs, vast_error *error) {
    vasti_database *database = &blobs->database;
    VASTI_TRY(vasti_database_prepare(database, SELECT AT_KEY, &blobs->find, error));
    VASTI_TRY(vasti_database_prepare(database, "INSERT OR REPLACE INTO blobs VALUES (?, ?, ?, ?, ?, ?, ?)",
                                     &blobs->insert, error));
    VASTI_TRY(vasti_database_prepare(database, "DELETE FROM blobs" AT_KEY, &blobs->erase, error));
    blobs->inflater = (vasti_inflater){.host = &blobs->host, .noun = database->format->noun};
    return VAST_OK;
}

void vasti_blobs_close(vasti_blobs *blobs) {
    sqlite3_finalize(blobs->find);
    sqlite3_finalize(blobs->insert);
    sqlite3_finalize(blobs->erase);
    vasti_database_close(&blobs->database);
    vasti_inflater_release(&blobs->inflater);
    blobs->find = blobs->insert = blobs->erase = NULL;
}

static void bind_key(sqlite3_stmt *statement, const vast_cell_key *key) {
    const int64_t columns[KEY_COLUMNS] = {key->grid, key->level, key->x, key->y, key->z};
    for (int i = 0; i < KEY_COLUMNS; i++)
        sqlite3_bind_int64(statement, i + 1, columns[i]);
}

static vast_result damaged(const vasti_blobs *blobs, const char *how, vast_error *error) {
    return vasti_damaged(blobs->database.format->noun, how, error);
}

// VAST_ERR_NOT_FOUND, with no message, after the last row.
static vast_result next_row(vasti_blobs *blobs, sqlite3_stmt *statement, vasti_row *row, vast_error *error) {
    int code = sqlite3_step(statement);
    *row = (vasti_row){0};
    if (blobs->database.files.failure.code || (code != SQLITE_ROW && code != SQLITE_DONE))
        return vasti_database_fail(&blobs->database, error);
    if (code == SQLITE_DONE)
        return VAST_ERR_NOT_FOUND;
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
        return vasti_fail(error, result, "the %s has nothing at grid %u, level %d, cell %lld, %lld",
                          blobs->database.format->noun, key->grid, (int)key->level, (long long)key->x,
                          (long long)key->z);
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

static vast_result accept_row(void *user, const vasti_row *row, vast_error *error) {
    (void)user, (void)row, (void)error;
    return VAST_OK;
}

static vast_result open_to_read(vasti_blobs *blobs, const char *path, vasti_journal_use use, vast_error *error) {
    VASTI_TRY(vasti_database_read(&blobs->database, path, use, error));
    return vasti_blobs_start(blobs, error);
}

// Opens the file as it stands, and checks every page, every row, and that no row is missing.
static vast_result open_if_whole(vasti_blobs *blobs, const char *path, vast_error *error) {
    sqlite3_stmt *rows;
    VASTI_TRY(open_to_read(blobs, path, VASTI_JOURNAL_IGNORE, error));
    VASTI_TRY(vasti_database_examine(&blobs->database, error));
    VASTI_TRY(vasti_database_prepare(&blobs->database, SELECT " ORDER BY grid, level, y, z, x", &rows, error));
    vast_result result = visit_rows(blobs, rows, accept_row, NULL, error);
    sqlite3_finalize(rows);
    VASTI_TRY(result);
    return blobs->database.format->check_rows(blobs, error);
}

// SQLite would play a journal into whatever file has its name, and someone may have put a good one there since the
// kill. A write that was cut short leaves pages that do not fit together or, if it only removed rows, a description
// that does not fit them. So a file that is whole needs no journal.
static vast_result open_beside_journal(vasti_blobs *blobs, const char *path, vast_error *error) {
    vast_error cause;
    vasti_blobs_close(blobs);
    vast_result result = open_if_whole(blobs, path, &cause);
    if (result == VAST_OK) {
        vasti_database_drop_journal(&blobs->database);
        return VAST_OK;
    }
    if (result != VAST_ERR_CORRUPT && result != VAST_ERR_STALE)
        return vasti_fail(error, result, "%s", cause.message);
    vasti_blobs_close(blobs);
    return open_to_read(blobs, path, VASTI_JOURNAL_PLAY, error);
}

vast_result vasti_blobs_open(vasti_blobs *blobs, const char *path, vast_error *error) {
    vast_error cause;
    vast_result result = open_to_read(blobs, path, VASTI_JOURNAL_REFUSE, &cause);
    if (result == VAST_OK)
        return VAST_OK;
    return vasti_database_met_journal(&blobs->database) ? open_beside_journal(blobs, path, error)
                                                        : vasti_fail(error, result, "%s", cause.message);
}

vast_result vasti_blobs_recover(const vast_host *host, const vasti_format *format, const char *path,
                                vast_error *error) {
    vasti_format impatient = *format;
    impatient.patience_ms = 0;
    vasti_blobs blobs = {.host = *host, .database.format = &impatient};
    vast_result result = vasti_blobs_open(&blobs, path, error);
    vasti_blobs_close(&blobs);
    return result;
}

vast_result vasti_blobs_require(vasti_blobs *blobs, const vast_cell_key *key, vasti_row *row, vast_error *error) {
    vast_result result = vasti_blobs_find(blobs, key, row, error);
    return result == VAST_ERR_NOT_FOUND ? damaged(blobs, "a part of it is missing", error) : result;
}

vast_result vasti_blobs_get(vasti_blobs *blobs, const vast_cell_key *key, size_t largest, vasti_bytes *out,
                            vast_error *error) {
    vasti_row row;
    vast_result result = vasti_blobs_require(blobs, key, &row, error);
    if (result == VAST_OK)
        result = vasti_row_inflate(&blobs->inflater, &row, largest, out, error);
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
