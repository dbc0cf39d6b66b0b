// One connection to an SQLite file that may come from anyone.
#ifndef VASTI_DATABASE_H
#define VASTI_DATABASE_H

#include "reader_vfs.h"

#include <stdbool.h>

struct vasti_blobs;

typedef struct vasti_format {
    const char *noun; // For messages.
    int id, version;  // SQLite's application_id and user_version.
    int patience_ms;  // How long a reader waits for a writer.
    // VAST_ERR_CORRUPT if the file lacks a row that its own description lists.
    vast_result (*check_rows)(struct vasti_blobs *blobs, vast_error *error);
} vasti_format;

typedef struct vasti_database {
    const vasti_format *format;
    sqlite3 *db;
    vasti_reader_vfs files; // Used only when it is read through a reader.
} vasti_database;

// What a reader does about a journal that a killed writer left.
typedef enum vasti_journal_use { VASTI_JOURNAL_REFUSE, VASTI_JOURNAL_IGNORE, VASTI_JOURNAL_PLAY } vasti_journal_use;

// `database` is zeroed but for its format. Close it even after a failure.
// Opens it to read, and holds it as it is. VAST_ERR_STALE if a journal is to be ignored, but someone is writing.
vast_result vasti_database_read(vasti_database *database, const char *path, vasti_journal_use use, vast_error *error);
// The same through a reader, beside which there is no journal.
vast_result vasti_database_read_through(vasti_database *database, const vast_pack_reader *reader, vast_error *error);
// Whether a journal is why that failed.
bool vasti_database_met_journal(const vasti_database *database);
// Removes the journal that was ignored, if it can.
void vasti_database_drop_journal(vasti_database *database);
// Opens it for this connection alone, in a transaction. With `fresh` it makes the table, with no journal, in a file
// that is missing or empty. It refuses any other file, and leaves it alone.
vast_result vasti_database_write(vasti_database *database, const char *path, bool fresh, vast_error *error);
// Checks every page, the free ones too.
vast_result vasti_database_examine(vasti_database *database, vast_error *error);
// Marks the file as of this format, and ends the transaction on disk.
vast_result vasti_database_commit(vasti_database *database, vast_error *error);
void vasti_database_close(vasti_database *database);

vast_result vasti_database_run(vasti_database *database, const char *sql, vast_error *error);
vast_result vasti_database_prepare(vasti_database *database, const char *sql, sqlite3_stmt **out, vast_error *error);
// Describes the connection's last failure. Never VAST_OK. After a reader has failed, no read is tried until this has
// reported it.
vast_result vasti_database_fail(vasti_database *database, vast_error *error);

#endif
