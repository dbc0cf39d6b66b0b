// Which stars of a table a world has already.
#ifndef APP_WORLD_STARS_STAR_MATCH_H
#define APP_WORLD_STARS_STAR_MATCH_H

#include "world/stars/star_table.h"

typedef enum star_likeness { STAR_UNLIKE, STAR_PERHAPS_SAME, STAR_SAME } star_likeness;

typedef struct star_match {
    star_likeness likeness;
    size_t old; // Unless it is unlike them all. No two stars match the same one.
} star_match;

// By place, name, magnitude and colour. It is zero only for equal rows.
int star_compare(const void *first, const void *second);
bool star_has_gaia_number(const star_row *star);
// One for each of `fresh`. Give it back with `free`.
star_match *stars_match(const star_rows *fresh, const star_rows *old);
// A star as its newer row has it, with what only the older one knows.
star_row star_updated(const star_row *old, const star_row *fresh);

#endif
