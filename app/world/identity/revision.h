// Decides whether a table is more plants or a new version of an earlier table, and gives its rows their plants.
// docs/import-plants.md has the rules.
#ifndef APP_WORLD_IDENTITY_REVISION_H
#define APP_WORLD_IDENTITY_REVISION_H

#include "world/identity/row_ids.h"

typedef enum table_intent { TABLE_UNSTATED, TABLE_ADDS, TABLE_REPLACES } table_intent;

typedef struct revision {
    size_t home; // The table that this is a new version of, as in `candidate.table`. Zero: it is a new one.
    ARRAY(uint64_t) replaced; // The keys, in order, of the tables whose plants are removed if they have no row.
    size_t removed;
    size_t tableless; // Plants that remember no table and have no row, if the rows were matched with such plants.
    size_t twins;     // Rows that are added in the same place as a plant of their species, as --add asks.
    size_t doubtful;  // Rows that could as well be other plants, and are taken for the nearest, as --replace asks.
    bool renumbered;
    survey_offset offset;
} revision;

// `name` is the table's. Refuses one that might be either, unless `intent` says which.
// Free the items of `replaced` whatever this returns.
bool revision_decide(revision *r, candidates *c, const world *w, const char *name, table_intent intent,
                     vast_error *error);
bool revision_replaces(const revision *r, uint64_t table_key);

#endif
