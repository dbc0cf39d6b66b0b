// The rows of a table and the plants of a world that might be the same plants, in the form that matching needs.
// They are paged to nameless files. A row or a plant that has nothing of the other side near it, and shares no id or
// hash with it, is left out, so a small import into a large world takes little room, and so does the reverse.
#ifndef APP_WORLD_IDENTITY_CANDIDATES_H
#define APP_WORLD_IDENTITY_CANDIDATES_H

#include "world/cells/sorter.h"

// Nothing is matched by its place from farther than this.
#define CANDIDATE_REACH_M 100.0

// Why a row is taken for a plant.
typedef enum bond {
    BOND_NONE,
    BOND_PLANT_ID, // It gives the plant's id, as an export does.
    BOND_VALUES,   // It has the values that the plant's row had.
    BOND_BIRTH,    // The plant remembers no table, and has the id that this row would have given it.
    BOND_ROW_ID,   // It has the table's own id that the plant's row had.
    BOND_NEARNESS,
    BOND_SHARED // It has the values of a plant that stays with another table.
} bond;

typedef struct candidate {
    double x, y;
    uint64_t id, row_id, row_hash;
    uint32_t partner; // Its index on the other side, if it has a bond.
    uint32_t slot;    // For a row, its place among those of its cell. For an edited plant, its place in `edits`.
    uint16_t species;
    uint16_t table; // From 1, in the world's list. Zero for a row, and for a plant that remembers none.
    uint16_t look;  // A hash of its height, angles and scale, which tells apart stems that share a place.
    uint8_t bond;
    bool named : 1;    // A row that gives a plant's id.
    bool edited : 1;   // A plant that differs from its row, or has no row to be compared with.
    bool doubtful : 1; // A row that could as well be another plant.
} candidate;

typedef struct candidate_list {
    candidate *items; // By cell. Within one, rows are in the sorter's order, and plants in that of their ids.
    size_t count;
    cell_keys cells;      // All that have rows or plants, whether or not any is a candidate.
    ARRAY(size_t) starts; // Of each cell's items, and then of their end.
} candidate_list;

typedef struct candidates {
    candidate_list rows, plants;
    size_t row_count;    // With those that were left out.
    size_t *table_sizes; // In plants, for each `candidate.table`, likewise.
    size_t table_count;
    ARRAY(uint64_t) ids; // Of every plant in the world, in order.
    FILE *edits;
} candidates;

// Reads all of the world's plants, and refuses an id that two of them have. `cells` are those that the sorter gave.
// Call `candidates_release` whatever this returns.
bool candidates_gather(candidates *c, const cell_sorter *rows, const cell_keys *cells, vast_error *error);
void candidates_release(candidates *c);
// The first of a cell's items, and how many there are.
candidate *candidates_in_cell(const candidate_list *list, const vast_cell_key *key, size_t *count);
// The whole of an edited plant. Any number of threads may ask.
bool candidates_read_edited(const candidates *c, const candidate *plant, map_plant *out, vast_error *error);

#endif
