// Ways to give rows and plants that have no bond a partner each.
#ifndef APP_WORLD_IDENTITY_MATCHING_H
#define APP_WORLD_IDENTITY_MATCHING_H

#include "world/identity/survey_offset.h"

#include <math.h>

// Two plants this near are in the same place, for all that a player can tell.
#define SAME_PLACE_M 0.25
// A row this near to a plant may be a better measurement of it.
#define CLOSE_M 2.0
// A row with no id is not taken for a plant from farther than this, once any shift of the whole table is allowed for.
#define MOVE_M 5.0

typedef struct matcher {
    candidate_list *rows, *plants;
    const bool *open;     // For each `candidate.table`, whether its plants take part.
    bool any_species;     // Rows are matched by their places alone, since the species may have been renamed.
    survey_offset offset; // As `match_by_place` last found it.
} matcher;

typedef enum match_key {
    MATCH_PLANT_ID,
    MATCH_WHOLE_ROW, // Its own id, if it has one, and its values.
    MATCH_VALUES,
    MATCH_BIRTH
} match_key;

void match_by_key(matcher *m, match_key key);
// Of several plants with a row's own id, it takes the nearest. Where they are of one table, as the stems of a tree with
// one tag are, that is within `shared_reach_m`.
void match_by_row_id(matcher *m, double reach_m, double shared_reach_m);
// Nearest first, within a species. A row in the same place as a plant of another species is that plant, corrected.
void match_by_place(matcher *m, double reach_m);

// NULL if the row has no bond.
candidate *match_partner(const matcher *m, const candidate *row);
void match_undo(matcher *m, candidate *row);
// With or without the shift, whichever is less. The second is from a row with a bond to its plant.
double match_gap_to_m(const matcher *m, const candidate *row, const candidate *plant);
double match_gap_m(const matcher *m, const candidate *row);

static inline double candidates_apart_m(const candidate *a, const candidate *b) {
    return sqrt((a->x - b->x) * (a->x - b->x) + (a->y - b->y) * (a->y - b->y));
}

static inline bool row_ids_differ(const candidate *a, const candidate *b) {
    return a->row_id && b->row_id && a->row_id != b->row_id;
}

#endif
