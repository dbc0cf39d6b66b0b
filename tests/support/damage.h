// Cuts and changes a small file in every place, for a reader that must refuse it or give the truth.
#ifndef TEST_DAMAGE_H
#define TEST_DAMAGE_H

#include "support/test.h"

// `read` reads all of the file, and fails the test if it is given anything but what was written. The file ends as it
// began. Cuts shorter than `shortest` are left out.
void sweep_damage(const char *file, size_t shortest, vast_result (*read)(const vast_host *host));
// Runs a statement on an SQLite file, as another release or a stranger might.
#define change_database(file, sql)                                                                                     \
    do {                                                                                                               \
        sqlite3 *database;                                                                                             \
        assert_int_equal(sqlite3_open(file, &database), SQLITE_OK);                                                    \
        assert_int_equal(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);                                    \
        sqlite3_close(database);                                                                                       \
    } while (0)

#endif
