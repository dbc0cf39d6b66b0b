// Tables of real stars: people's own, and the one that a world keeps in cells/stars/stars.csv.
#ifndef APP_WORLD_STARS_STAR_TABLE_H
#define APP_WORLD_STARS_STAR_TABLE_H

#include "base/star_row.h"
#include "world/manifest/world.h"

enum { MOST_STARS = 1000000 };

// NULL and zero stand for an option that was not given.
typedef struct star_options {
    const char *columns, *ascension_unit, *encoding;
    double unit_m;     // Of lengths whose header names none.
    bool add, replace; // What to do with a star that is perhaps there already.
} star_options;

// Appends the stars of a file of the user's own. It counts those that have no place in `skipped`.
bool star_table_import(const char *file, const star_options *options, star_rows *out, size_t *skipped,
                       vast_error *error);
// The same for a world's file, or for `data` if that is not NULL.
bool star_table_read(const char *file, const void *data, size_t size, const star_options *options, star_rows *out,
                     size_t *skipped, vast_error *error);

void star_line_write(FILE *out, const star_row *star);

#endif
