#include "world/identity/matching.h"
#include "base/number.h"

// An id that more plants than this share tells nothing, as with a plot's number.
enum { MOST_WITH_ONE_ID = 64, ROUNDS = 3 };
// A match is in doubt if another lies within this many times its distance.
#define RIVAL_RATIO 2
#define SAME_SPOT_M 0.02

static bool takes_part(const matcher *m, const candidate *plant) {
    return !plant->bond && m->open[plant->table];
}

static void join(matcher *m, candidate *row, size_t plant, bond why) {
    row->partner = (uint32_t)plant;
    m->plants->items[plant].partner = (uint32_t)(row - m->rows->items);
    row->bond = m->plants->items[plant].bond = (uint8_t)why;
}

candidate *match_partner(const matcher *m, const candidate *row) {
    return row->bond ? &m->plants->items[row->partner] : NULL;
}

void match_undo(matcher *m, candidate *row) {
    if (row->bond)
        match_partner(m, row)->bond = BOND_NONE;
    row->bond = BOND_NONE;
    row->doubtful = false;
}

static candidate moved_back(candidate row, survey_offset by) {
    row.x -= by.x, row.y -= by.y;
    return row;
}

double match_gap_to_m(const matcher *m, const candidate *row, const candidate *plant) {
    candidate back = moved_back(*row, m->offset);
    return fmin(candidates_apart_m(row, plant), candidates_apart_m(&back, plant));
}

double match_gap_m(const matcher *m, const candidate *row) {
    return match_gap_to_m(m, row, &m->plants->items[row->partner]);
}

// ---- By a key

// False for a row or a plant that has no such key.
typedef bool key_maker(const candidate *c, bool is_row, uint64_t *key);

static bool plant_id_key(const candidate *c, bool is_row, uint64_t *key) {
    *key = c->id;
    return !is_row || c->named;
}

static bool whole_row_key(const candidate *c, bool is_row, uint64_t *key) {
    (void)is_row;
    *key = c->row_hash ^ c->row_id;
    return true;
}

static bool values_key(const candidate *c, bool is_row, uint64_t *key) {
    (void)is_row;
    *key = c->row_hash;
    return true;
}

static bool birth_key(const candidate *c, bool is_row, uint64_t *key) {
    *key = c->id;
    return is_row ? !c->named : !c->table;
}

static bool row_id_key(const candidate *c, bool is_row, uint64_t *key) {
    (void)is_row;
    *key = c->row_id;
    return *key;
}

// A hash table of the plants that take part. Plants count from 1 in it, and those with one key make a chain.
typedef struct key_index {
    const candidate *plants;
    key_maker *key_of;
    uint32_t *slots, *next; // A slot keeps the first plant of its chain for good, since that holds the key.
    size_t slot_count;
} key_index;

static uint32_t *slot_for(const key_index *index, uint64_t key) {
    for (size_t i = vast_hash(0, &key, sizeof key) % index->slot_count;; i = i + 1 < index->slot_count ? i + 1 : 0) {
        uint64_t held;
        if (!index->slots[i] || (index->key_of(&index->plants[index->slots[i] - 1], false, &held) && held == key))
            return &index->slots[i];
    }
}

// False, with nothing to destroy, if either side has no such keys.
static bool index_create(key_index *index, const matcher *m, key_maker *key_of) {
    uint64_t key;
    size_t count = 0;
    bool wanted = false;
    for (size_t i = 0; !wanted && i < m->rows->count; i++)
        wanted = !m->rows->items[i].bond && key_of(&m->rows->items[i], true, &key);
    for (size_t i = 0; wanted && i < m->plants->count; i++)
        count += takes_part(m, &m->plants->items[i]) && key_of(&m->plants->items[i], false, &key);
    TRY(count);
    *index = (key_index){.plants = m->plants->items,
                         .key_of = key_of,
                         .slots = allocate(2 * count, sizeof(uint32_t)),
                         .next = allocate(m->plants->count + 1, sizeof(uint32_t)),
                         .slot_count = 2 * count};
    // A line that was copied and then edited has the key of the original, which must come first in their chain.
    for (int edited = 1; edited >= 0; edited--)
        for (uint32_t plant = (uint32_t)m->plants->count; plant; plant--) {
            const candidate *c = &index->plants[plant - 1];
            if (c->edited != edited || !takes_part(m, c) || !key_of(c, false, &key))
                continue;
            uint32_t *slot = slot_for(index, key);
            index->next[plant] = *slot;
            *slot = plant;
        }
    return true;
}

static void index_destroy(key_index *index) {
    free(index->slots);
    free(index->next);
}

// The first plant with a row's key. Zero if there is none, or the row has a bond.
static uint32_t chain_for(const key_index *index, const candidate *row) {
    uint64_t key;
    return !row->bond && index->key_of(row, true, &key) ? *slot_for(index, key) : 0;
}

void match_by_key(matcher *m, match_key key) {
    static const struct {
        key_maker *key_of;
        bond why;
    } kinds[] = {[MATCH_PLANT_ID] = {plant_id_key, BOND_PLANT_ID},
                 [MATCH_WHOLE_ROW] = {whole_row_key, BOND_VALUES},
                 [MATCH_VALUES] = {values_key, BOND_VALUES},
                 [MATCH_BIRTH] = {birth_key, BOND_BIRTH}};
    key_index index;
    if (!index_create(&index, m, kinds[key].key_of))
        return;
    for (size_t i = 0; i < m->rows->count; i++) {
        uint32_t first = chain_for(&index, &m->rows->items[i]), plant = first;
        if (first && index.plants[first - 1].bond) {
            plant = index.next[first];
            index.next[first] = index.next[plant];
        }
        if (plant)
            join(m, &m->rows->items[i], plant - 1, kinds[key].why);
    }
    index_destroy(&index);
}

static bool shares_id(const key_index *index, uint32_t chain, uint32_t plant) {
    for (; chain; chain = index->next[chain])
        if (chain != plant && index->plants[chain - 1].table == index->plants[plant - 1].table)
            return true;
    return false;
}

void match_by_row_id(matcher *m, double reach_m, double shared_reach_m) {
    key_index index;
    if (!index_create(&index, m, row_id_key))
        return;
    for (candidate *row = m->rows->items; row < m->rows->items + m->rows->count; row++) {
        candidate back = moved_back(*row, m->offset);
        uint32_t chain = chain_for(&index, row), plant = chain, nearest = 0;
        double least_m = INFINITY;
        for (int seen = 0; plant && seen < MOST_WITH_ONE_ID; plant = index.next[plant], seen++) {
            const candidate *c = &index.plants[plant - 1];
            double gap_m = candidates_apart_m(&back, c);
            bool better = gap_m < least_m || (gap_m == least_m && c->look == row->look);
            if (!c->bond && gap_m <= reach_m && better)
                nearest = plant, least_m = gap_m;
        }
        if (!nearest || plant)
            continue;
        bool doubtful = least_m > SAME_PLACE_M && shares_id(&index, chain, nearest);
        if (doubtful && least_m > shared_reach_m)
            continue;
        join(m, row, nearest - 1, BOND_ROW_ID);
        row->doubtful = doubtful;
    }
    index_destroy(&index);
}

// ---- By place

// A row's wish for its nearest plant.
typedef struct bid {
    float gap_m;
    uint32_t row, plant;
} bid;

typedef struct place_pass {
    matcher *m;
    kd_tree *tree;
    survey_offset offset;
    double reach_m;
    ARRAY(bid) bids;
} place_pass;

static int by_gap(const void *a, const void *b) {
    const bid *first = a, *second = b;
    if (first->gap_m != second->gap_m)
        return first->gap_m < second->gap_m ? -1 : 1;
    return (first->row > second->row) - (first->row < second->row);
}

static bool make_bid(const place_pass *pass, uint32_t row, bid *out) {
    kd_query query = {.row = moved_back(pass->m->rows->items[row], pass->offset), .reach_m = pass->reach_m};
    const candidate *plant = kd_tree_nearest(pass->tree, &query);
    TRY(plant);
    // Of the rows in one place, the one that looks like the plant goes first.
    double gap_m = candidates_apart_m(&query.row, plant) + (plant->look == query.row.look ? 0 : 1e-5);
    *out = (bid){(float)gap_m, row, (uint32_t)(plant - pass->tree->plants)};
    return true;
}

static bool has_rival_plant(const place_pass *pass, const bid *b) {
    kd_query query = {.row = moved_back(pass->m->rows->items[b->row], pass->offset),
                      .reach_m = RIVAL_RATIO * b->gap_m,
                      .shunned = &pass->tree->plants[b->plant],
                      .shunned_m = SAME_PLACE_M};
    return b->gap_m > SAME_PLACE_M && kd_tree_nearest(pass->tree, &query);
}

static void doubt_winner(const place_pass *pass, const bid *lost) {
    candidate *rows = pass->m->rows->items, *winner = &rows[pass->tree->plants[lost->plant].partner];
    double gap_m = match_gap_m(pass->m, winner);
    if (gap_m > SAME_PLACE_M && lost->gap_m < RIVAL_RATIO * gap_m &&
        candidates_apart_m(winner, &rows[lost->row]) > SAME_PLACE_M)
        winner->doubtful = true;
}

// A row that is outbid takes another plant in the same place at once. For a farther one it waits for the next round,
// so that a row which is nearer to that plant has it first.
static void settle_bids(place_pass *pass, bool last) {
    qsort(pass->bids.items, pass->bids.count, sizeof(bid), by_gap);
    size_t waiting = 0;
    for (size_t i = 0; i < pass->bids.count; i++) {
        bid b = pass->bids.items[i];
        if (pass->tree->plants[b.plant].bond) {
            doubt_winner(pass, &b);
            if (!make_bid(pass, b.row, &b))
                continue;
        }
        if (!last && b.gap_m > pass->bids.items[i].gap_m + 1e-3) {
            pass->bids.items[waiting++] = b;
            continue;
        }
        candidate *row = &pass->m->rows->items[b.row];
        row->doubtful = has_rival_plant(pass, &b);
        join(pass->m, row, b.plant, BOND_NEARNESS);
    }
    pass->bids.count = waiting;
}

static void match_nearest(matcher *m, kd_tree *tree, survey_offset by, double reach_m) {
    place_pass pass = {.m = m, .tree = tree, .offset = by, .reach_m = reach_m};
    bid b;
    for (uint32_t row = 0; row < m->rows->count; row++)
        if (!m->rows->items[row].bond && make_bid(&pass, row, &b))
            PUSH(pass.bids, b);
    for (int round = 1; pass.bids.count; round++)
        settle_bids(&pass, round == ROUNDS);
    free(pass.bids.items);
}

// It holds no plants if no row is left to want one.
static kd_tree tree_of_plants(const matcher *m, bool any_species) {
    kd_tree tree = {.plants = m->plants->items, .any_species = any_species};
    bool wanted = false;
    for (size_t i = 0; !wanted && i < m->rows->count; i++)
        wanted = !m->rows->items[i].bond;
    for (uint32_t i = 0; wanted && i < m->plants->count; i++)
        if (takes_part(m, &tree.plants[i]))
            PUSH(tree.order, i);
    kd_tree_build(&tree);
    return tree;
}

static void match_with_and_without_shift(matcher *m, kd_tree *tree, double reach_m) {
    if (tree->order.count && (m->offset.x != 0 || m->offset.y != 0))
        match_nearest(m, tree, m->offset, reach_m);
    if (tree->order.count)
        match_nearest(m, tree, (survey_offset){0}, reach_m);
}

// Only the very same spot counts for more than a row's species.
void match_by_place(matcher *m, double reach_m) {
    kd_tree tree = tree_of_plants(m, m->any_species);
    if (tree.order.count) {
        m->offset = survey_offset_find(&tree, m->rows);
        match_with_and_without_shift(m, &tree, SAME_PLACE_M);
        kd_tree mixed = tree_of_plants(m, true);
        match_with_and_without_shift(m, &mixed, SAME_SPOT_M);
        match_nearest(m, &tree, m->offset, reach_m);
        match_with_and_without_shift(m, &mixed, SAME_PLACE_M);
        kd_tree_destroy(&mixed);
    }
    kd_tree_destroy(&tree);
}
