#include "blobs.h"

#include <sqlite3.h>
#include <stdio.h>
#include <string.h>
#include <zstd.h>

enum { APPLICATION_ID = 0x56415354 /* "VAST" */, COMPRESSION_LEVEL = 3 };

static vast_result fail_sqlite(const vasti_blobs *blobs, vast_error *error) {
    int code = sqlite3_errcode(blobs->db), cause = blobs->db ? sqlite3_system_errno(blobs->db) : 0;
    const char *message = sqlite3_errmsg(blobs->db);
    if (code == SQLITE_NOMEM)
        return vasti_fail(error, VAST_ERR_MEMORY, "out of memory in SQLite");
    if (code == SQLITE_NOTADB)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the file is not a vast pack");
    if (code == SQLITE_CORRUPT || code == SQLITE_ERROR)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the pack is cut off or damaged (%s)", message);
    return vasti_fail(error, VAST_ERR_IO, "%s%s%s", message, cause ? ": " : "", cause ? strerror(cause) : "");
}

static vast_result run(vasti_blobs *blobs, const char *sql, vast_error *error) {
    return sqlite3_exec(blobs->db, sql, NULL, NULL, NULL) == SQLITE_OK ? VAST_OK : fail_sqlite(blobs, error);
}

static vast_result prepare(vasti_blobs *blobs, const char *sql, vast_error *error) {
    sqlite3_finalize(blobs->statement);
    return sqlite3_prepare_v2(blobs->db, sql, -1, &blobs->statement, NULL) == SQLITE_OK ? VAST_OK
                                                                                        : fail_sqlite(blobs, error);
}

static vast_result ask(vasti_blobs *blobs, const char *sql, int *answer, vast_error *error) {
    VASTI_TRY(prepare(blobs, sql, error));
    if (sqlite3_step(blobs->statement) != SQLITE_ROW)
        return fail_sqlite(blobs, error);
    *answer = sqlite3_column_int(blobs->statement, 0);
    sqlite3_reset(blobs->statement);
    return VAST_OK;
}

static vast_result connect(vasti_blobs *blobs, const char *path, int flags, vast_error *error) {
    // SQLite gives "", ":memory:" and "file:..." meanings of their own. A path is only a path.
    bool special = !path[0] || path[0] == ':' || strncmp(path, "file:", 5) == 0;
    char *plain = sqlite3_mprintf("%s%s", special ? "./" : "", path);
    int code = plain ? sqlite3_open_v2(plain, &blobs->db, flags | SQLITE_OPEN_NOMUTEX, NULL) : SQLITE_NOMEM;
    sqlite3_free(plain);
    if (code != SQLITE_OK)
        return fail_sqlite(blobs, error);
    sqlite3_db_config(blobs->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(blobs->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(blobs->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    return VAST_OK;
}

vast_result vasti_blobs_open(vasti_blobs *blobs, const char *path, vast_error *error) {
    VASTI_TRY(connect(blobs, path, SQLITE_OPEN_READONLY, error));
    sqlite3_db_config(blobs->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    int pages = 0, id = 0, version = 0;
    VASTI_TRY(run(blobs, "PRAGMA cell_size_check = ON; PRAGMA cache_size = -512", error));
    VASTI_TRY(ask(blobs, "PRAGMA page_count", &pages, error));
    VASTI_TRY(ask(blobs, "PRAGMA application_id", &id, error));
    VASTI_TRY(ask(blobs, "PRAGMA user_version", &version, error));
    if (id != APPLICATION_ID || version < 1)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the file is %s", pages ? "not a vast pack" : "empty");
    if (version > VAST_PACK_VERSION)
        return vasti_fail(error, VAST_ERR_VERSION, "the pack has format version %d; this vast reads up to %d", version,
                          VAST_PACK_VERSION);
    blobs->inflater = ZSTD_createDCtx();
    if (!blobs->inflater)
        return vasti_fail(error, VAST_ERR_MEMORY, "out of memory in zstd");
    return prepare(blobs, "SELECT data FROM blobs WHERE grid = ? AND level = ? AND x = ? AND y = ? AND z = ?", error);
}

vast_result vasti_blobs_create(vasti_blobs *blobs, const char *path, vast_error *error) {
    VASTI_TRY(connect(blobs, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error));
    int pages;
    if (ask(blobs, "PRAGMA page_count", &pages, NULL) != VAST_OK || pages)
        return vasti_fail(error, VAST_ERR_IO, "a pack is written only to a new or empty file");
    blobs->deflater = ZSTD_createCCtx();
    if (!blobs->deflater)
        return vasti_fail(error, VAST_ERR_MEMORY, "out of memory in zstd");
    ZSTD_CCtx_setParameter(blobs->deflater, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(blobs->deflater, ZSTD_c_checksumFlag, 1);
    // A new file has no old state for a journal to keep. It gets its id last, so half a pack is no pack.
    VASTI_TRY(run(blobs,
                  "PRAGMA journal_mode = OFF; PRAGMA page_size = 1024; BEGIN;"
                  "CREATE TABLE blobs (grid INTEGER, level INTEGER, x INTEGER, y INTEGER, z INTEGER, data BLOB,"
                  " PRIMARY KEY (grid, level, x, y, z))",
                  error));
    return prepare(blobs, "INSERT OR REPLACE INTO blobs VALUES (?, ?, ?, ?, ?, ?)", error);
}

vast_result vasti_blobs_commit(vasti_blobs *blobs, vast_error *error) {
    char sql[128];
    snprintf(sql, sizeof sql, "COMMIT; PRAGMA user_version = %d; PRAGMA application_id = %d", VAST_PACK_VERSION,
             APPLICATION_ID);
    return run(blobs, sql, error);
}

void vasti_blobs_close(vasti_blobs *blobs) {
    sqlite3_finalize(blobs->statement);
    sqlite3_close(blobs->db);
    ZSTD_freeDCtx(blobs->inflater);
    ZSTD_freeCCtx(blobs->deflater);
    VASTI_RELEASE_ARRAY(&blobs->host, blobs->packed);
}

static void bind_key(vasti_blobs *blobs, const vast_cell_key *key) {
    const int64_t columns[5] = {key->grid, key->level, key->x, key->y, key->z};
    for (int i = 0; i < 5; i++)
        sqlite3_bind_int64(blobs->statement, i + 1, columns[i]);
}

static vast_result inflate_row(vasti_blobs *blobs, size_t largest, vasti_bytes *out, vast_error *error) {
    const unsigned char *packed = sqlite3_column_blob(blobs->statement, 0);
    size_t packed_size = (size_t)sqlite3_column_bytes(blobs->statement, 0);
    unsigned long long size = ZSTD_getFrameContentSize(packed, packed_size);
    // The two codes for a bad frame are larger than any limit.
    if (size == 0 || size > largest)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the pack is damaged: a blob has no size, or an impossible one");
    VASTI_TRY(VASTI_RESERVE(&blobs->host, *out, (size_t)size, error));
    size_t got = ZSTD_decompressDCtx(blobs->inflater, out->items, (size_t)size, packed, packed_size);
    if (got != size)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the pack is damaged (%s)", ZSTD_getErrorName(got));
    out->count = got;
    return VAST_OK;
}

vast_result vasti_blobs_get(vasti_blobs *blobs, const vast_cell_key *key, size_t largest, vasti_bytes *out,
                            vast_error *error) {
    bind_key(blobs, key);
    int code = sqlite3_step(blobs->statement);
    vast_result result =
        code == SQLITE_ROW ? inflate_row(blobs, largest, out, error)
        : code != SQLITE_DONE
            ? fail_sqlite(blobs, error)
            : vasti_fail(error, VAST_ERR_NOT_FOUND, "the pack has nothing at grid %u, level %u, cell %lld, %lld",
                         key->grid, key->level, (long long)key->x, (long long)key->z);
    sqlite3_reset(blobs->statement);
    return result;
}

vast_result vasti_blobs_put(vasti_blobs *blobs, const vast_cell_key *key, const void *bytes, size_t size,
                            vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(&blobs->host, blobs->packed, ZSTD_compressBound(size), error));
    size_t packed_size = ZSTD_compress2(blobs->deflater, blobs->packed.items, blobs->packed.capacity, bytes, size);
    if (ZSTD_isError(packed_size))
        return vasti_fail(error, VAST_ERR_MEMORY, "zstd failed: %s", ZSTD_getErrorName(packed_size));
    bind_key(blobs, key);
    bool done =
        sqlite3_bind_blob64(blobs->statement, 6, blobs->packed.items, packed_size, SQLITE_STATIC) == SQLITE_OK &&
        sqlite3_step(blobs->statement) == SQLITE_DONE;
    vast_result result = done ? VAST_OK : fail_sqlite(blobs, error);
    sqlite3_reset(blobs->statement);
    return result;
}
