// One connection to an SQLite file that may come from anyone.
#ifndef VASTI_DATABASE_H
#define VASTI_DATABASE_H

#include "base/error.h"

#include <sqlite3.h>
#include <stdbool.h>

typedef struct vasti_format {
    const char *noun; // For messages.
    int id, version;  // SQLite's application_id and user_version.
    int patience_ms;  // How long a reader waits for a writer.
} vasti_format;

typedef struct vasti_database {
    const vasti_format *format;
    sqlite3 *db;
} vasti_database;

// `database` is zeroed but for its format. Close it even after a failure.
// Opens it to read, and holds it as it is.
vast_result vasti_database_read(vasti_database *database, const char *path, vast_error *error);
// Opens it for this connection alone, in a transaction. With `fresh` the file may be missing or empty, and then gets
// the table. Such a file has no journal unless it is `journaled`.
vast_result vasti_database_write(vasti_database *database, const char *path, bool journaled, bool *fresh,
                                 vast_error *error);
// Checks every page, the free ones too, since a write to a damaged file could spoil what is still sound.
vast_result vasti_database_examine(vasti_database *database, vast_error *error);
// Marks the file as of this format, and ends the transaction on disk.
vast_result vasti_database_commit(vasti_database *database, vast_error *error);
void vasti_database_close(vasti_database *database);

vast_result vasti_database_run(vasti_database *database, const char *sql, vast_error *error);
vast_result vasti_database_prepare(vasti_database *database, const char *sql, sqlite3_stmt **out, vast_error *error);
// Describes the connection's last failure. Never VAST_OK.
vast_result vasti_database_fail(const vasti_database *database, vast_error *error);

#endif
