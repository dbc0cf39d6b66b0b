#include "database.h"

#include <stdio.h>
#include <string.h>

#define TABLE                                                                                                          \
    "CREATE TABLE blobs (grid INTEGER, level INTEGER, x INTEGER, y INTEGER, z INTEGER, seal INTEGER, data BLOB,"       \
    " PRIMARY KEY (grid, level, y, z, x))"

// On Windows, SQLite keeps a code of GetLastError there, which strerror would misread.
static int system_errno(const vasti_database *database) {
#ifdef _WIN32
    (void)database;
    return 0;
#else
    return database->db ? sqlite3_system_errno(database->db) : 0;
#endif
}

bool vasti_database_met_journal(const vasti_database *database) {
    return sqlite3_extended_errcode(database->db) == SQLITE_READONLY_ROLLBACK;
}

vast_result vasti_database_fail(vasti_database *database, vast_error *error) {
    vast_result unread = database->files.failure.code;
    database->files.failure.code = VAST_OK;
    if (unread)
        return vasti_fail(error, unread, "%s", database->files.failure.message);
    int code = sqlite3_errcode(database->db), cause = system_errno(database);
    const char *message = sqlite3_errmsg(database->db), *noun = database->format->noun;
    if (code == SQLITE_NOMEM)
        return vasti_fail(error, VAST_ERR_MEMORY, "out of memory in SQLite");
    if (code == SQLITE_NOTADB)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the file is not a vast %s", noun);
    if (code == SQLITE_CORRUPT || code == SQLITE_ERROR || code == SQLITE_CONSTRAINT || code == SQLITE_TOOBIG)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the %s is cut off or damaged (%s)", noun, message);
    if (code == SQLITE_BUSY)
        return vasti_fail(error, VAST_ERR_IO, "the %s is in use", noun);
    if (code == SQLITE_FULL)
        return vasti_fail(error, VAST_ERR_IO, "the disk is full");
    if (vasti_database_met_journal(database))
        return vasti_fail(error, VAST_ERR_IO, "a write to the %s was cut short, and undoing it needs leave to write",
                          noun);
    return vasti_fail(error, VAST_ERR_IO, "%s%s%s", message, cause ? ": " : "", cause ? strerror(cause) : "");
}

vast_result vasti_database_run(vasti_database *database, const char *sql, vast_error *error) {
    int code = sqlite3_exec(database->db, sql, NULL, NULL, NULL);
    return code == SQLITE_OK ? VAST_OK : vasti_database_fail(database, error);
}

vast_result vasti_database_prepare(vasti_database *database, const char *sql, sqlite3_stmt **out, vast_error *error) {
    int code = sqlite3_prepare_v2(database->db, sql, -1, out, NULL);
    return code == SQLITE_OK ? VAST_OK : vasti_database_fail(database, error);
}

static vast_result ask(vasti_database *database, const char *sql, int64_t *answer, vast_error *error) {
    sqlite3_stmt *question;
    VASTI_TRY(vasti_database_prepare(database, sql, &question, error));
    vast_result result = sqlite3_step(question) == SQLITE_ROW ? VAST_OK : vasti_database_fail(database, error);
    *answer = sqlite3_column_int64(question, 0);
    sqlite3_finalize(question);
    return result;
}

// A journal that ends in these bytes names another file, anywhere, which SQLite would read and delete. Ours never do.
static bool names_a_file(sqlite3_file *journal) {
    static const unsigned char magic[8] = {0xd9, 0xd5, 0x05, 0xf9, 0x20, 0xa1, 0x63, 0xd7};
    unsigned char tail[sizeof magic];
    const int length = sizeof tail;
    sqlite3_int64 size;
    return journal->pMethods->xFileSize(journal, &size) == SQLITE_OK && size >= length &&
           journal->pMethods->xRead(journal, tail, length, size - length) == SQLITE_OK &&
           memcmp(tail, magic, sizeof magic) == 0;
}

static const char *journal_path(const vasti_database *database) {
    return sqlite3_filename_journal(sqlite3_db_filename(database->db, "main"));
}

// Through SQLite's own file layer, since on Windows fopen does not take a path as UTF-8.
static vast_result vet_journal(const vasti_database *database, vast_error *error) {
    const char *path = journal_path(database);
    sqlite3_vfs *files = sqlite3_vfs_find(NULL);
    int exists = 0, flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_MAIN_JOURNAL;
    if (files->xAccess(files, path, SQLITE_ACCESS_EXISTS, &exists) == SQLITE_OK && !exists)
        return VAST_OK;
    sqlite3_file *journal = sqlite3_malloc(files->szOsFile);
    if (!journal)
        return vasti_fail(error, VAST_ERR_MEMORY, "out of memory in SQLite");
    memset(journal, 0, (size_t)files->szOsFile);
    bool foreign = files->xOpen(files, path, journal, flags, &flags) == SQLITE_OK && names_a_file(journal);
    if (journal->pMethods)
        journal->pMethods->xClose(journal);
    sqlite3_free(journal);
    if (foreign)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the journal beside the %s was not written by vast; remove it",
                          database->format->noun);
    return VAST_OK;
}

// SQLite gives "", ":memory:" and "file:..." meanings of their own. A path is only a path.
static char *name_for(const char *path, bool ignoring_journal) {
    bool special = !path[0] || path[0] == ':' || strncmp(path, "file:", 5) == 0;
    if (!ignoring_journal)
        return sqlite3_mprintf("%s%s", special ? "./" : "", path);
    sqlite3_str *uri = sqlite3_str_new(NULL);
    sqlite3_str_appendf(uri, "file:%s", special ? "./" : "");
    for (const char *c = path; *c; c++)
        sqlite3_str_appendf(uri, "%%%02x", (unsigned char)*c);
    sqlite3_str_appendall(uri, "?immutable=1");
    return sqlite3_str_finish(uri);
}

static void distrust_schema(vasti_database *database) {
    sqlite3_db_config(database->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(database->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(database->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
}

static vast_result connect(vasti_database *database, const char *path, int flags, vast_error *error) {
    char *name = name_for(path, flags & SQLITE_OPEN_URI);
    int code = name ? sqlite3_open_v2(name, &database->db, flags | SQLITE_OPEN_NOMUTEX, NULL) : SQLITE_NOMEM;
    sqlite3_free(name);
    if (code != SQLITE_OK)
        return vasti_database_fail(database, error);
    distrust_schema(database);
    return vet_journal(database, error);
}

static sqlite3_file *file_of(const vasti_database *database) {
    sqlite3_file *file = NULL;
    sqlite3_file_control(database->db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    return file;
}

static vast_result measure(vasti_database *database, sqlite3_int64 *size, vast_error *error) {
    sqlite3_file *file = file_of(database);
    if (!file || file->pMethods->xFileSize(file, size) != SQLITE_OK)
        return vasti_fail(error, VAST_ERR_IO, "the size of the %s cannot be read", database->format->noun);
    return VAST_OK;
}

static vast_result vet(vasti_database *database, vast_error *error) {
    const vasti_format *format = database->format;
    int64_t id, version, pages, page_size, ours;
    sqlite3_int64 size;
    sqlite3_db_config(database->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    VASTI_TRY(vasti_database_run(database, "PRAGMA cell_size_check = ON", error));
    VASTI_TRY(ask(database, "PRAGMA application_id", &id, error));
    VASTI_TRY(ask(database, "PRAGMA user_version", &version, error));
    VASTI_TRY(measure(database, &size, error));
    if (size == 0)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the file is empty");
    if (id != format->id || version < 1)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the file is not a vast %s", format->noun);
    if (version > format->version)
        return vasti_fail(error, VAST_ERR_VERSION,
                          "the %s has format version %lld, and this vast reads up to %d; use a newer vast",
                          format->noun, (long long)version, format->version);
    VASTI_TRY(ask(database, "PRAGMA page_count", &pages, error));
    VASTI_TRY(ask(database, "PRAGMA page_size", &page_size, error));
    if (size < pages * page_size)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the %s is cut off", format->noun);
    // Any other table could hold expressions, which would run when it is read.
    VASTI_TRY(ask(database,
                  "SELECT count(sql) = 1 AND max(sql) = '" TABLE "' FROM (SELECT sql FROM sqlite_master LIMIT 3)",
                  &ours, error));
    return ours ? VAST_OK : vasti_fail(error, VAST_ERR_CORRUPT, "the %s is damaged: its table is wrong", format->noun);
}

static vast_result begin_reading(vasti_database *database, vast_error *error) {
    VASTI_TRY(vasti_database_run(database, "PRAGMA cache_size = -512; BEGIN", error));
    return vet(database, error);
}

vast_result vasti_database_read(vasti_database *database, const char *path, vasti_journal_use use, vast_error *error) {
    static const int flags[] = {[VASTI_JOURNAL_REFUSE] = SQLITE_OPEN_READONLY,
                                [VASTI_JOURNAL_IGNORE] = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI,
                                [VASTI_JOURNAL_PLAY] = SQLITE_OPEN_READWRITE};
    VASTI_TRY(connect(database, path, flags[use], error));
    // SQLite takes no lock on a file that it is told cannot change, so this keeps that true.
    sqlite3_file *file = file_of(database);
    if (use == VASTI_JOURNAL_IGNORE && file->pMethods->xLock(file, SQLITE_LOCK_SHARED) != SQLITE_OK)
        return vasti_fail(error, VAST_ERR_STALE, "the %s is in use", database->format->noun);
    sqlite3_busy_timeout(database->db, database->format->patience_ms);
    return begin_reading(database, error);
}

vast_result vasti_database_read_through(vasti_database *database, const vast_pack_reader *reader, vast_error *error) {
    if (vasti_reader_vfs_open(&database->files, reader, &database->db) != SQLITE_OK)
        return vasti_database_fail(database, error);
    distrust_schema(database);
    return begin_reading(database, error);
}

void vasti_database_drop_journal(vasti_database *database) {
    // The killed writer may have written all its pages, and not have synced them.
    sqlite3_file *file = file_of(database);
    file->pMethods->xSync(file, SQLITE_SYNC_FULL);
    sqlite3_vfs *files = sqlite3_vfs_find(NULL);
    files->xDelete(files, journal_path(database), 1);
}

static vast_result check_empty(vasti_database *database, vast_error *error) {
    sqlite3_int64 size;
    VASTI_TRY(measure(database, &size, error));
    return size ? vasti_fail(error, VAST_ERR_IO, "a %s is written only to a new or empty file", database->format->noun)
                : VAST_OK;
}

vast_result vasti_database_write(vasti_database *database, const char *path, bool fresh, vast_error *error) {
    VASTI_TRY(connect(database, path, SQLITE_OPEN_READWRITE | (fresh ? SQLITE_OPEN_CREATE : 0), error));
    if (fresh) {
        // Before any statement, which would play a stale journal into a file that is not ours to change.
        VASTI_TRY(check_empty(database, error));
        VASTI_TRY(vasti_database_run(database, "PRAGMA journal_mode = OFF", error));
    }
    VASTI_TRY(vasti_database_run(
        database, "PRAGMA page_size = 1024; PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; BEGIN EXCLUSIVE",
        error));
    if (!fresh)
        return vet(database, error);
    // Another writer may have filled it before the lock was taken.
    VASTI_TRY(check_empty(database, error));
    return vasti_database_run(database, TABLE, error);
}

vast_result vasti_database_examine(vasti_database *database, vast_error *error) {
    int64_t sound;
    VASTI_TRY(ask(database, "SELECT integrity_check = 'ok' FROM pragma_integrity_check", &sound, error));
    return sound ? VAST_OK
                 : vasti_fail(error, VAST_ERR_CORRUPT, "the %s is damaged: its pages do not fit together",
                              database->format->noun);
}

vast_result vasti_database_commit(vasti_database *database, vast_error *error) {
    char sql[128];
    snprintf(sql, sizeof sql, "PRAGMA user_version = %d; PRAGMA application_id = %d; COMMIT", database->format->version,
             database->format->id);
    return vasti_database_run(database, sql, error);
}

void vasti_database_close(vasti_database *database) {
    sqlite3_close(database->db);
    database->db = NULL;
}
