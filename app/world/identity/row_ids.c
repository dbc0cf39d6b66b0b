// The rows are matched twice, by their ids and by their places, and the two results are compared.
#include "world/identity/row_ids.h"

// Two rows that trade places are a correction like any other, and a few may come near other plants by chance.
enum { MOST_CHANCE_CROSSINGS = 2 };
// A place speaks against an id if its plant is this many times nearer.
#define NEARER_RATIO 4

typedef struct trial {
    matcher *m;
    bool *fixed;     // For each row, that it had a bond before, or is unchanged in every way.
    uint32_t *by_id; // For each row, the plant that has its id, from 1.
    bool *settled;   // For each plant, that the row with its id is in its place.
} trial;

// Of the rows and plants with ids that are not settled.
typedef struct crossings {
    size_t rows, plants;
    size_t paired;  // By their ids.
    size_t crossed; // Rows that stand clearly on a plant with another id.
    size_t exact;   // Those of them that have all its values.
    size_t ousted;  // Settled rows that lost their places to those, as to a new stem of the same tree.
} crossings;

static void undo(const trial *t) {
    for (size_t i = 0; i < t->m->rows->count; i++)
        if (!t->fixed[i])
            match_undo(t->m, &t->m->rows->items[i]);
}

static void match_without_ids(matcher *m) {
    match_by_key(m, MATCH_VALUES);
    match_by_key(m, MATCH_BIRTH);
    match_by_place(m, MOVE_M);
}

// Rows and plants are left to their places only where one of the two has no id.
static void follow_ids(const trial *t) {
    matcher *m = t->m;
    survey_offset found = m->offset;
    undo(t);
    match_by_row_id(m, INFINITY, SAME_PLACE_M);
    match_without_ids(m);
    for (size_t i = 0; i < m->rows->count; i++) {
        candidate *row = &m->rows->items[i];
        if (!t->fixed[i] && row->bond && row_ids_differ(row, match_partner(m, row)))
            match_undo(m, row);
    }
    m->offset = found;
    match_by_row_id(m, INFINITY, INFINITY);
}

// Whether each row has the id of a plant in its place, which leaves nothing to compare.
static bool try_ids(const trial *t) {
    match_by_row_id(t->m, INFINITY, SAME_PLACE_M);
    bool all = true;
    for (size_t i = 0; i < t->m->rows->count; i++) {
        const candidate *row = &t->m->rows->items[i];
        t->by_id[i] = row->bond ? row->partner + 1 : 0;
        all &= t->fixed[i] || (row->bond && match_gap_m(t->m, row) <= SAME_PLACE_M);
    }
    return all;
}

static double id_gap_m(const trial *t, size_t index) {
    const matcher *m = t->m;
    return t->by_id[index] ? match_gap_to_m(m, &m->rows->items[index], &m->plants->items[t->by_id[index] - 1])
                           : INFINITY;
}

static void count_row(const trial *t, size_t index, crossings *found) {
    const candidate *row = &t->m->rows->items[index], *plant = match_partner(t->m, row);
    double far_m = id_gap_m(t, index);
    if (t->fixed[index] || !row->row_id)
        return;
    if (far_m <= SAME_PLACE_M) {
        found->ousted += !plant || match_gap_m(t->m, row) > SAME_PLACE_M;
        return;
    }
    found->rows++;
    found->paired += t->by_id[index] != 0;
    if (!plant || !row_ids_differ(row, plant))
        return;
    bool exact = row->bond == BOND_VALUES;
    double gap_m = match_gap_m(t->m, row);
    if (!exact && (row->doubtful || gap_m > CLOSE_M || NEARER_RATIO * gap_m >= far_m))
        return;
    found->crossed++;
    found->exact += exact;
}

static crossings count_crossings(const trial *t) {
    const matcher *m = t->m;
    crossings found = {0};
    for (size_t i = 0; i < m->rows->count; i++)
        if (t->fixed[i] || id_gap_m(t, i) <= SAME_PLACE_M)
            t->settled[t->by_id[i] - 1] = true;
    for (size_t i = 0; i < m->rows->count; i++)
        count_row(t, i, &found);
    for (size_t i = 0; i < m->plants->count; i++)
        found.plants += !t->settled[i] && m->open[m->plants->items[i].table] && m->plants->items[i].row_id;
    found.crossed -= found.ousted < found.crossed ? found.ousted : found.crossed;
    return found;
}

// Where no id has come or gone, the ids explain everything, so the places must explain nearly everything too.
static id_verdict judge(const crossings *c) {
    bool many = c->crossed > MOST_CHANCE_CROSSINGS, same_ids = c->paired == c->rows && c->paired == c->plants;
    double possible = fmin((double)c->rows, (double)c->plants), crossed = (double)c->crossed;
    if (same_ids ? many && crossed >= 0.95 * possible
                 : (many || (c->exact && c->crossed)) && crossed >= 0.75 * possible)
        return IDS_RENUMBERED;
    return many && crossed > 0.5 * possible ? IDS_CROSSED : IDS_HOLD;
}

static id_verdict compare(const trial *t) {
    if (try_ids(t))
        return IDS_HOLD;
    undo(t);
    match_without_ids(t->m);
    crossings found = count_crossings(t);
    id_verdict verdict = judge(&found);
    bool has_ids = false;
    for (size_t i = 0; i < t->m->rows->count; i++)
        has_ids |= !t->fixed[i] && t->m->rows->items[i].row_id;
    if (verdict != IDS_RENUMBERED && has_ids)
        follow_ids(t);
    return verdict;
}

id_verdict match_version(matcher *m) {
    match_by_key(m, MATCH_WHOLE_ROW);
    const trial t = {.m = m,
                     .fixed = allocate(m->rows->count, sizeof(bool)),
                     .by_id = allocate(m->rows->count, sizeof(uint32_t)),
                     .settled = allocate(m->plants->count, sizeof(bool))};
    for (size_t i = 0; i < m->rows->count; i++)
        t.fixed[i] = m->rows->items[i].bond;
    id_verdict verdict = compare(&t);
    free(t.fixed);
    free(t.by_id);
    free(t.settled);
    return verdict;
}
