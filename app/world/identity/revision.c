#include "world/identity/revision.h"
#include "base/number.h"

#include <string.h>

#define EITHER "give --replace if it is a new version, or --add if it is more plants"

// How the rows that are still in question bear on one table of the world.
typedef struct likeness {
    bool namesake;
    size_t listed, size; // Its plants that rows name by their ids, and the rest.
    // Each of these counts rows, and includes the one before.
    size_t exact;    // Unchanged.
    size_t sure;     // Hard to take for anything but its plants.
    size_t close;    // Within CLOSE_M.
    size_t paired;   // Within MOVE_M, or anywhere with the own id and the species of one of its plants.
    size_t numbered; // Of the last, those that only the id pairs.
    size_t tagged;   // Rows within MOVE_M of a plant with their own id and their species. They count as close.
} likeness;

// From the least to the most likely to be an earlier version.
typedef enum kinship { UNRELATED, TOUCHING, NUMBERED_ALIKE, NAMED_ALIKE, PLACED_ALIKE, SAME_TABLE } kinship;

typedef struct decision {
    revision *r;
    const world *w;
    matcher m;
    likeness *tables;
    bool *open;
    size_t table_count;
    bool *settled;   // For each row, that its bond stands.
    size_t rest;     // Rows that are not settled, with those that are no candidates.
    size_t numbered; // Over all tables, since surveys that are all numbered from 1 share the rows out.
    bool is_export;  // Some rows name plants by their ids.
} decision;

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static void undo(decision *d) {
    for (size_t i = 0; i < d->m.rows->count; i++)
        if (!d->settled[i])
            match_undo(&d->m, &d->m.rows->items[i]);
}

static void settle(decision *d) {
    for (size_t i = 0; i < d->m.rows->count; i++)
        if (!d->settled[i] && d->m.rows->items[i].bond)
            d->settled[i] = true, d->rest--;
}

static void count_row(decision *d, const candidate *row, const candidate *plant) {
    likeness *t = &d->tables[plant->table];
    double apart_m = candidates_apart_m(row, plant);
    bool unchanged = row->bond == BOND_VALUES || row->bond == BOND_BIRTH, by_id = row->bond == BOND_ROW_ID;
    bool alike = row->species == plant->species, sure;
    bool tagged = alike && row->row_id && row->row_id == plant->row_id && match_gap_m(&d->m, row) <= MOVE_M;
    bool close = unchanged || tagged || match_gap_m(&d->m, row) <= CLOSE_M;
    if (t->namesake)
        sure = unchanged || apart_m <= (by_id || close ? MOVE_M : 0);
    else
        sure = !row_ids_differ(row, plant) &&
               (unchanged || (alike ? apart_m <= (by_id ? CLOSE_M : SAME_PLACE_M) : by_id && apart_m <= SAME_PLACE_M));
    t->exact += unchanged && !row_ids_differ(row, plant);
    t->sure += sure;
    t->close += sure || close;
    t->paired += sure || close || alike;
    t->numbered += by_id && alike && !sure && !close;
    t->tagged += tagged;
}

static void count_rows(decision *d) {
    for (likeness *t = d->tables; t < d->tables + d->table_count; t++)
        *t = (likeness){.namesake = t->namesake, .listed = t->listed, .size = t->size};
    for (size_t i = 0; i < d->m.rows->count; i++)
        if (!d->settled[i] && d->m.rows->items[i].bond)
            count_row(d, &d->m.rows->items[i], match_partner(&d->m, &d->m.rows->items[i]));
    d->numbered = 0;
    for (size_t t = 0; t < d->table_count; t++)
        d->numbered += d->tables[t].numbered;
}

// Pairs the rows with the open tables for a trial. Places go before ids, which other surveys may have too.
static void compare(decision *d) {
    undo(d);
    d->m.offset = (survey_offset){0};
    match_by_key(&d->m, MATCH_WHOLE_ROW);
    match_by_key(&d->m, MATCH_VALUES);
    match_by_key(&d->m, MATCH_BIRTH);
    match_by_row_id(&d->m, CLOSE_M, SAME_PLACE_M);
    match_by_place(&d->m, MOVE_M);
    match_by_row_id(&d->m, INFINITY, INFINITY);
    count_rows(d);
}

static kinship kinship_of(const decision *d, size_t table) {
    const likeness *t = &d->tables[table];
    if (!d->open[table] || !t->size)
        return UNRELATED;
    if (t->namesake ? 2 * t->sure >= d->rest || t->exact == t->size : 2 * t->sure > d->rest)
        return SAME_TABLE;
    // Plants that remember no table may be of several, so their number says little.
    size_t fewer = least(t->size, d->rest), more = table && t->size > d->rest ? t->size : d->rest;
    if (2 * t->close >= fewer || 2 * (t->paired - t->numbered) > more)
        return PLACED_ALIKE;
    if (t->namesake)
        return NAMED_ALIKE;
    if (t->numbered && 2 * (d->numbered + t->paired - t->numbered) >= fewer)
        return NUMBERED_ALIKE;
    return t->sure ? TOUCHING : UNRELATED;
}

static size_t score(const decision *d, size_t table) {
    const likeness *t = &d->tables[table];
    return 2 * (t->exact + t->sure + t->close + t->paired) + t->namesake;
}

// A few plants may all lie close to rows by chance, so such a table does not come before one of the same name.
static kinship rank_of(const decision *d, size_t table) {
    kinship kin = kinship_of(d, table);
    bool slight = kin == PLACED_ALIKE && !d->tables[table].namesake && 2 * d->tables[table].paired < d->rest;
    return slight ? TOUCHING : kin;
}

static size_t likeliest(const decision *d) {
    size_t best = 0;
    for (size_t t = 1; t < d->table_count; t++)
        if (rank_of(d, t) != rank_of(d, best) ? rank_of(d, t) > rank_of(d, best) : score(d, t) > score(d, best))
            best = t;
    return best;
}

// Tables of the same name are tried first, so that a stem which shares its place with another table's finds its own.
static size_t find_earlier(decision *d) {
    for (size_t t = 0; t < d->table_count; t++)
        d->open[t] = d->tables[t].namesake;
    compare(d);
    if (kinship_of(d, likeliest(d)) == SAME_TABLE)
        return likeliest(d);
    // A row that was added to an export is no new version of the plants that the export lists.
    bool wider = false;
    for (size_t t = 0; t < d->table_count; t++)
        if (!d->open[t] && d->tables[t].size && !d->tables[t].listed)
            d->open[t] = wider = true;
    if (wider)
        compare(d);
    return likeliest(d);
}

static bool are_nearly_equal(size_t a, size_t b) {
    return 10 * a >= 9 * b && 10 * b >= 9 * a;
}

// A survey whose species were all renamed, as from codes to Latin, finds its plants only if species are ignored. That
// also pairs two surveys of one wood, so it counts only where nearly every row and every plant has a partner.
static size_t find_renamed(decision *d, size_t likeliest_so_far) {
    enum { LEAST_ROWS = 6 };
    bool possible = false;
    for (size_t t = 0; t < d->table_count; t++)
        possible |= are_nearly_equal(d->rest, d->tables[t].size);
    if (!possible || d->rest < LEAST_ROWS)
        return likeliest_so_far;
    for (size_t t = 0; t < d->table_count; t++)
        d->open[t] &= are_nearly_equal(d->rest, d->tables[t].size);
    d->m.any_species = true;
    compare(d);
    size_t table = likeliest(d);
    const likeness *t = &d->tables[table];
    if (are_nearly_equal(t->close, d->rest) && are_nearly_equal(t->close, t->size))
        return table;
    d->m.any_species = false;
    return find_earlier(d);
}

static path title_of(const decision *d, size_t table) {
    return table ? path_format("the earlier %s", d->w->tables.items[table - 1].name)
                 : path_format("the plants that remember no table");
}

static bool refuse_likeness(const decision *d, size_t table, vast_error *error) {
    const likeness *t = &d->tables[table];
    path title = title_of(d, table);
    if (t->namesake && kinship_of(d, table) == NAMED_ALIKE)
        return fail(error, "a table of this name was imported before, with plants in other places; " EITHER);
    if (kinship_of(d, table) == NUMBERED_ALIKE)
        return fail(error, "its rows have the ids of %s, in other places; " EITHER, title.text);
    return fail(error, "%zu of its rows stand at or near those of %s; " EITHER, t->paired - t->numbered, title.text);
}

// For --replace, where nothing else says which table is meant: the only one with the same species on the same ground.
static bool find_neighbour(decision *d, size_t *table) {
    undo(d);
    match_by_place(&d->m, CANDIDATE_REACH_M / 2);
    count_rows(d);
    size_t found = 0;
    for (size_t t = 0; t < d->table_count; t++)
        if (d->tables[t].paired)
            *table = t, found++;
    return found == 1 && *table;
}

static bool has_equal(const decision *d, size_t table) {
    for (size_t t = 0; t < d->table_count; t++)
        if (t != table && rank_of(d, t) == rank_of(d, table) && score(d, t) == score(d, table))
            return true;
    return false;
}

static void share(decision *d, candidate *row) {
    row->bond = match_partner(&d->m, row)->bond = BOND_SHARED;
}

// Rows that a table of this name gave before are not added again, if they are most of it.
static void share_repeated(decision *d) {
    for (size_t t = 0; t < d->table_count; t++)
        d->open[t] = d->tables[t].namesake;
    undo(d);
    match_by_key(&d->m, MATCH_WHOLE_ROW);
    size_t repeated = 0;
    for (size_t i = 0; i < d->m.rows->count; i++)
        repeated += !d->settled[i] && d->m.rows->items[i].bond;
    if (2 * repeated <= d->rest)
        return;
    for (size_t i = 0; i < d->m.rows->count; i++)
        if (!d->settled[i] && d->m.rows->items[i].bond)
            share(d, &d->m.rows->items[i]);
    settle(d);
}

// A row with the own id and the values of a plant is that plant, whatever else is said.
static void add_all(decision *d) {
    share_repeated(d);
    for (size_t t = 0; t < d->table_count; t++)
        d->open[t] = true;
    compare(d);
    for (size_t i = 0; i < d->m.rows->count; i++) {
        candidate *row = &d->m.rows->items[i], *plant = match_partner(&d->m, row);
        if (d->settled[i] || !plant)
            continue;
        if (row->bond == BOND_VALUES && row->row_id && row->row_id == plant->row_id) {
            share(d, row);
            continue;
        }
        d->r->twins += row->species == plant->species && candidates_apart_m(row, plant) <= SAME_PLACE_M;
        match_undo(&d->m, row);
    }
}

static bool keeps_its_ids(const likeness *t) {
    return 2 * t->tagged > t->size + t->listed;
}

// The rows that are left may be plants of other tables, as when two surveys have been joined. Unchanged ones stay with
// their tables. With --replace, a table that is mostly among the rest gives its plants up to this one.
static bool match_rest(decision *d, size_t earlier, table_intent intent, vast_error *error) {
    for (size_t t = 0; t < d->table_count; t++)
        d->open[t] = t != earlier;
    compare(d);
    for (size_t t = 0; t < d->table_count; t++) {
        const likeness *other = &d->tables[t];
        d->open[t] = other->close > other->exact && 2 * other->close > other->size + other->listed;
        if (intent == TABLE_UNSTATED && (d->open[t] || other->sure > other->exact)) {
            path title = title_of(d, t);
            return fail(error, "%zu of its rows stand at or near those of %s; " EITHER, other->close, title.text);
        }
    }
    for (size_t i = 0; i < d->m.rows->count; i++) {
        candidate *row = &d->m.rows->items[i], *plant = match_partner(&d->m, row);
        if (d->settled[i] || !plant)
            continue;
        if ((row->bond == BOND_VALUES || row->bond == BOND_BIRTH) && !row_ids_differ(row, plant))
            share(d, row);
        else if (!d->open[plant->table] || keeps_its_ids(&d->tables[plant->table]) || match_gap_m(&d->m, row) > CLOSE_M)
            match_undo(&d->m, row);
    }
    // Where most of a table's ids have come along, the rest count too, however far their plants have moved.
    bool numbered = false;
    for (size_t t = 0; t < d->table_count; t++)
        numbered |= d->open[t] &= keeps_its_ids(&d->tables[t]);
    d->m.offset = (survey_offset){0};
    if (numbered)
        match_version(&d->m);
    settle(d);
    return true;
}

// What following the rows would do to an earlier table.
typedef struct effects {
    size_t table;
    id_verdict verdict;
    size_t matched, missing;
    size_t far; // Plants that their rows' ids would move farther than MOVE_M.
} effects;

// Refuses an update that might not be one, or that might lose or swap plants.
static bool check_effects(const decision *d, const effects *e, vast_error *error) {
    path title = title_of(d, e->table);
    if (e->verdict == IDS_CROSSED)
        return fail(error,
                    "its ids would move plants of %s onto each other's places; give --replace if they are right, "
                    "--columns id= to go by places, or --add if it is more plants",
                    title.text);
    if (2 * e->far > e->matched && e->far > 2)
        return fail(error, "its rows have the ids of %s, in other places; " EITHER, title.text);
    if (e->missing && !e->table && d->rest)
        return fail(error, "%zu of its rows are new, or are plants that have moved far; " EITHER, d->rest);
    if (e->missing && e->table && (!d->is_export || d->rest))
        return fail(error,
                    "it has no row for %zu plant%s of %s; give --replace if it is a new version, which removes %s, or "
                    "--add if it is more plants",
                    e->missing, e->missing > 1 ? "s" : "", title.text, e->missing > 1 ? "them" : "it");
    return !d->r->doubtful || fail(error, "%zu of its rows are about as near to one plant of %s as to another; " EITHER,
                                   d->r->doubtful, title.text);
}

static bool revise(decision *d, size_t table, table_intent intent, vast_error *error) {
    revision *r = d->r;
    for (size_t t = 0; t < d->table_count; t++)
        d->open[t] = t == table;
    undo(d);
    d->m.offset = (survey_offset){0};
    effects e = {.table = table, .verdict = match_version(&d->m)};
    d->m.any_species = false;
    for (size_t i = 0; i < d->m.rows->count; i++) {
        const candidate *row = &d->m.rows->items[i];
        if (d->settled[i] || !row->bond)
            continue;
        e.matched++;
        e.far += row->bond == BOND_ROW_ID && match_gap_m(&d->m, row) > MOVE_M;
        r->doubtful += row->doubtful;
    }
    settle(d);
    e.missing = d->tables[table].size - e.matched;
    r->home = table ? table : r->home;
    r->renumbered = e.verdict == IDS_RENUMBERED;
    r->offset = d->m.offset;
    r->tableless = table ? 0 : e.missing;
    if (table && intent == TABLE_REPLACES) {
        PUSH(r->replaced, d->w->tables.items[table - 1].key);
        r->removed = e.missing;
    }
    return (!d->rest || match_rest(d, table, intent, error)) &&
           (intent != TABLE_UNSTATED || check_effects(d, &e, error));
}

// An export that lists most of a table stands for all of it.
static void replace_listed(decision *d) {
    revision *r = d->r;
    for (size_t t = 1; t < d->table_count; t++)
        if (d->tables[t].listed >= d->tables[t].size) {
            PUSH(r->replaced, d->w->tables.items[t - 1].key);
            r->removed += d->tables[t].size;
        }
    if (r->replaced.count)
        qsort(r->replaced.items, r->replaced.count, sizeof *r->replaced.items, compare_words);
    for (size_t i = 0; i < d->m.plants->count; i++) {
        const candidate *plant = &d->m.plants->items[i];
        r->removed -= plant->bond && plant->bond != BOND_PLANT_ID && plant->table &&
                      revision_replaces(r, d->w->tables.items[plant->table - 1].key);
    }
    r->tableless = d->tables->listed ? d->tables->size : 0;
}

static bool extend_export(decision *d, table_intent intent, vast_error *error) {
    TRY(!d->rest || match_rest(d, SIZE_MAX, intent, error));
    if (intent == TABLE_REPLACES)
        replace_listed(d);
    return true;
}

static void match_listed(decision *d) {
    for (size_t t = 0; t < d->table_count; t++)
        d->open[t] = true;
    match_by_key(&d->m, MATCH_PLANT_ID);
    for (size_t i = 0; i < d->m.plants->count; i++)
        if (d->m.plants->items[i].bond) {
            likeness *t = &d->tables[d->m.plants->items[i].table];
            t->listed++, t->size--;
            d->is_export = true;
            d->r->home = t->namesake ? d->m.plants->items[i].table : d->r->home;
        }
    settle(d);
}

// Plants that remember no table have no name to be known by, so every row must be one of them, unchanged.
static bool repeats_tableless(const decision *d) {
    return d->tables->exact == d->rest && (d->rest > 1 || d->tables->size == 1);
}

static bool decide(decision *d, table_intent intent, vast_error *error) {
    match_listed(d);
    if (!d->rest)
        return extend_export(d, intent, error);
    size_t table = find_earlier(d);
    if (intent != TABLE_ADDS && rank_of(d, table) < PLACED_ALIKE)
        table = find_renamed(d, table);
    kinship kin = kinship_of(d, table);
    if (intent == TABLE_ADDS && !repeats_tableless(d)) {
        add_all(d);
        return true;
    }
    if (kin == UNRELATED && d->is_export)
        return extend_export(d, intent, error);
    if (kin == UNRELATED && intent == TABLE_UNSTATED) {
        undo(d);
        return true;
    }
    if (kin != SAME_TABLE && intent == TABLE_UNSTATED)
        return refuse_likeness(d, table, error);
    if (kin == UNRELATED ? !find_neighbour(d, &table) : kin < PLACED_ALIKE && has_equal(d, table))
        return fail(error, "nothing says which table it would replace; %s, or give --add if it is more plants",
                    d->table_count > 1 ? "give the file that table's name, as it is in world.json"
                                       : "import the earlier version first, so that the world remembers it");
    return revise(d, table, intent, error);
}

bool revision_decide(revision *r, candidates *c, const world *w, const char *name, table_intent intent,
                     vast_error *error) {
    *r = (revision){0};
    if (!c->ids.count)
        return true;
    decision d = {.r = r,
                  .w = w,
                  .tables = allocate(c->table_count, sizeof(likeness)),
                  .open = allocate(c->table_count, sizeof(bool)),
                  .table_count = c->table_count,
                  .settled = allocate(c->rows.count, sizeof(bool)),
                  .rest = c->row_count};
    d.m = (matcher){.rows = &c->rows, .plants = &c->plants, .open = d.open};
    for (size_t t = 0; t < c->table_count; t++)
        d.tables[t] =
            (likeness){.namesake = t && strcmp(w->tables.items[t - 1].name, name) == 0, .size = c->table_sizes[t]};
    bool ok = decide(&d, intent, error);
    free(d.tables);
    free(d.open);
    free(d.settled);
    return ok;
}

bool revision_replaces(const revision *r, uint64_t table_key) {
    return r->replaced.count &&
           bsearch(&table_key, r->replaced.items, r->replaced.count, sizeof table_key, compare_words);
}
