// Scatter, version 2. Saves name its plants, so its output never changes: a new algorithm takes a new version.
//
// Rules take turns: version 1 first, then the widest trunks. A seedling that touches an earlier trunk gives its rank to
// a spare candidate nearby, so the density is kept. No cell waits for another. At a border a seedling gives way to
// every earlier candidate that might grow on the other side, and a spare lies wholly inside its cell.
//
// Room is settled as if there were no shapes, and they then drop plants. Those that only a shape lets grow come last,
// into the room that is left. So no shape changes a plant outside it.
#include "foliage/stand.h"
#include "base/cpu.h"
#include "base/sort.h"
#include "space/vector.h"

// The kinds of footprint. A stem is noted only so that one candidate cannot be taken twice.
enum { OLD_TRUNK = 1, NEW_TRUNK = 2, STEM = 4 };
// After so many seedlings in a row that found no room, the ground is taken to be full, until one finds some by itself.
enum { MOST_FAILURES = 32 };
enum { SPARE_TRIES = 16, SPACED_SPARE_TRIES = 32, MOST_WITH_SPARES = 1 << 26 };
// Where the spares of a rule with no spacing start. No density reaches it.
#define FIRST_SPARE 0x80000000u
#define TAKEN_TURN 0
#define LAST_TURN UINT64_MAX

typedef struct vasti_stand_rule {
    vasti_grower grower;
    vasti_trunk trunk;
    double most_thickening;
    uint32_t kind;  // Of its footprints.
    uint32_t heeds; // The kinds that it keeps clear of.
} stand_rule;

// A seedling that only a shape lets grow.
typedef struct vasti_latecomer {
    const stand_rule *rule;
    vasti_seedling seedling;
    vasti_verdict verdict;
} latecomer;

typedef struct growing {
    vasti_stand *stand;
    const vast_host *host;
    const vasti_habitat *habitat;
    bool has_new_rules;
    vast_error *error;
} growing;

// ---- Rules

static bool is_new(const stand_rule *r) {
    return r->grower.rule.version >= 2;
}

// Whether its plants are in any other's way, or any in theirs.
static bool mingles(const growing *g, const stand_rule *r) {
    return is_new(r) || (r->trunk.is_solid && g->has_new_rules);
}

void vasti_stand_clear(vasti_stand *stand) {
    stand->rules.count = stand->cleared.count = 0;
}

bool vasti_stand_has_key(const vasti_stand *stand, uint64_t key) {
    for (size_t i = 0; i < stand->rules.count; i++)
        if (stand->rules.items[i].grower.rule.key == key)
            return true;
    return false;
}

vast_result vasti_stand_add(vasti_stand *stand, const vast_host *host, const vast_scatter_rule *rule,
                            const vast_scatter_cell *cell, const vast_shape *trunk, double most_thickening,
                            vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(host, stand->rules, stand->rules.count + 1, error));
    stand_rule *r = &stand->rules.items[stand->rules.count];
    VASTI_TRY(vasti_grower_start(&r->grower, rule, cell, error));
    r->trunk = vasti_trunk_of(trunk, rule, cell);
    r->most_thickening = most_thickening;
    r->kind = !r->trunk.is_solid ? STEM : is_new(r) ? NEW_TRUNK : OLD_TRUNK;
    r->heeds = !is_new(r) ? NEW_TRUNK : OLD_TRUNK | NEW_TRUNK | r->kind;
    stand->rules.count++;
    return VAST_OK;
}

static bool goes_before(const stand_rule *a, const stand_rule *b) {
    if (a->kind != b->kind)
        return a->kind < b->kind;
    return a->trunk.reach_m != b->trunk.reach_m ? a->trunk.reach_m > b->trunk.reach_m
                                                : a->grower.rule.key < b->grower.rule.key;
}

VASTI_DEFINE_SORT(sort_rules, stand_rule, goes_before)

// `tie` settles which of two cells' candidates of one index is first: those of the cell in hand have 1.
static uint64_t turn_of(const growing *g, const stand_rule *r, uint32_t index, uint64_t tie) {
    return ((uint64_t)(r - g->stand->rules.items + 1) << 32 | index) * 4 + tie;
}

// Of the largest squares of which a block has no more candidates than this.
static const vasti_squares *squares_for(const growing *g, uint32_t candidates) {
    const unsigned bits = vasti_highest_bit(candidates | 1) / 2;
    return &g->stand->squares[bits < VASTI_FINEST_GRID ? bits : VASTI_FINEST_GRID];
}

// ---- The cells beside

// No candidate from here on has a rank under `allowed`.
static uint32_t end_of(const vasti_grower *grower, double allowed) {
    return grower->is_spaced && allowed > 0 ? vasti_spacing_enough(&grower->spacing, allowed) : (uint32_t)ceil(allowed);
}

typedef struct neighbour {
    const stand_rule *rule;
    vasti_grower grower;
    int32_t along_u, along_v;
    double reach; // How near the cell in hand a root must be to matter, in cells.
} neighbour;

static vast_result note_candidate(const growing *g, const neighbour *n, uint32_t index) {
    const vasti_grower *grower = &n->grower;
    const vasti_spot spot = vasti_candidate(&grower->sequence, index);
    if (vasti_max(fabs(spot.u + n->along_u - 0.5), fabs(spot.v + n->along_v - 0.5)) > 0.5 + n->reach)
        return VAST_OK;
    const vasti_seedling seedling = vasti_grower_seedling(grower, index, spot, 0);
    if (index >= end_of(grower, seedling.allowed) ||
        (grower->is_spaced && !vasti_has_room(&grower->spacing, &grower->sequence, index, spot)))
        return VAST_OK;
    const vast_placement plant = vasti_grower_dress(grower, &seedling, 0);
    vasti_footprint footprint = vasti_footprint_of(&n->rule->trunk, &plant);
    footprint.u = (float)(footprint.u + n->along_u * grower->cell.size_m);
    footprint.v = (float)(footprint.v + n->along_v * grower->cell.size_m);
    footprint.kind = n->rule->kind;
    footprint.turn = turn_of(g, n->rule, index, grower->sequence.seed < n->rule->grower.sequence.seed ? 0 : 2);
    return vasti_footprints_add(&g->stand->footprints, g->host, &footprint, g->error);
}

// Notes the candidates of a cell beside this one that lie along their border.
static vast_result note_neighbour(const growing *g, const neighbour *n) {
    const vasti_sequence *sequence = &n->grower.sequence;
    const uint32_t end = end_of(&n->grower, n->grower.candidates);
    const vasti_squares *squares = squares_for(g, end);
    const int32_t side = 1 << squares->bits, deep = (int32_t)(n->reach * side) + 1;
    const int32_t first_column = n->along_u < 0 ? side - deep : 0, columns = n->along_u ? deep : side,
                  first_row = n->along_v < 0 ? side - deep : 0, rows = n->along_v ? deep : side;
    for (int32_t row = first_row; row < first_row + rows; row++) {
        vasti_square square = {.v_digits = vasti_line_digits(squares, sequence, 1, row)};
        for (int32_t column = first_column; column < first_column + columns; column++) {
            square.u_digits = vasti_line_digits(squares, sequence, 0, column);
            for (uint32_t start = 0; start < end; start += 1u << 2 * squares->bits) {
                const uint32_t index = vasti_candidate_in(squares, square, start);
                if (index < end)
                    VASTI_TRY(note_candidate(g, n, index));
            }
        }
    }
    return VAST_OK;
}

static vast_result note_neighbours(const growing *g, const stand_rule *r, double widest_m) {
    const vasti_grower *home = &r->grower;
    neighbour n = {r, *home, .reach = (r->trunk.reach_m + widest_m) / home->cell.size_m};
    for (n.along_v = -1; n.along_v <= 1; n.along_v++)
        for (n.along_u = -1; n.along_u <= 1; n.along_u += n.along_v ? 1 : 2) {
            n.grower.sequence =
                vasti_sequence_beside(&home->sequence, home->rule.key, home->cell.wrap_u, n.along_u, n.along_v);
            n.grower.cell.u = n.grower.sequence.u;
            n.grower.cell.v = n.grower.sequence.v;
            VASTI_TRY(note_neighbour(g, &n));
        }
    return VAST_OK;
}

static vast_result start_footprints(const growing *g) {
    vasti_stand *stand = g->stand;
    const stand_rule *const first = stand->rules.items, *const end = first + stand->rules.count;
    for (unsigned bits = 0; !stand->has_squares && bits <= VASTI_FINEST_GRID; bits++)
        stand->squares[bits] = vasti_squares_of(bits);
    stand->has_squares = true;
    double count = 0, area_m2 = 0, widest_m = 0;
    for (const stand_rule *r = first; r < end; r++) {
        const double candidates = r->trunk.is_solid || (is_new(r) && r->grower.is_spaced) ? r->grower.candidates : 0;
        count += candidates;
        area_m2 += candidates * 4 * r->trunk.reach_m * r->trunk.reach_m;
        widest_m = vasti_max(widest_m, r->trunk.reach_m);
    }
    VASTI_TRY(vasti_footprints_start(&stand->footprints, g->host, first->grower.cell.size_m, count, area_m2, g->error));
    for (const stand_rule *r = first; r < end && r->trunk.is_solid; r++)
        VASTI_TRY(note_neighbours(g, r, widest_m));
    return VAST_OK;
}

// ---- Finding room

typedef struct sapling {
    vasti_seedling seedling;
    vast_placement plant;
    vasti_footprint footprint;
} sapling;

static void raise_sapling(const stand_rule *r, sapling *s, uint64_t turn) {
    s->plant = vasti_grower_dress(&r->grower, &s->seedling, 0);
    s->footprint = vasti_footprint_of(&r->trunk, &s->plant);
    s->footprint.kind = r->kind;
    s->footprint.turn = turn;
}

// The cells beside know nothing of one whose turn is last, so it must not reach them.
static bool has_room(const growing *g, const stand_rule *r, const vasti_footprint *footprint) {
    return (footprint->turn != LAST_TURN || vasti_footprint_is_inside(footprint, r->grower.cell.size_m)) &&
           !vasti_footprints_block(&g->stand->footprints, footprint, r->heeds);
}

static vast_result note_cleared(const growing *g, uint64_t id) {
    VASTI_TRY(VASTI_RESERVE(g->host, g->stand->cleared, g->stand->cleared.count + 1, g->error));
    g->stand->cleared.items[g->stand->cleared.count++] = id;
    return VAST_OK;
}

static vast_result plant(const growing *g, const stand_rule *r, sapling *s, const vasti_verdict *verdict) {
    if (!verdict->grows)
        return note_cleared(g, s->plant.id);
    *(r->grower.cell.z_up ? &s->plant.pos.z : &s->plant.pos.y) = (float)verdict->height_m;
    return g->habitat->plant(g->habitat->user, &s->plant, g->error);
}

static vast_result take_room(const growing *g, const stand_rule *r, sapling *s, const vasti_verdict *verdict) {
    g->stand->failures = 0;
    if (r->trunk.is_solid || (r->grower.is_spaced && s->footprint.turn == LAST_TURN)) {
        s->footprint.turn = TAKEN_TURN;
        VASTI_TRY(vasti_footprints_add(&g->stand->footprints, g->host, &s->footprint, g->error));
    }
    return plant(g, r, s, verdict);
}

// Past all that the rule has sown, or that any shape could make it sow.
static uint32_t first_shared_spare(const vasti_grower *grower, bool is_late) {
    const uint32_t thickest = is_late ? end_of(grower, grower->candidates * VASTI_MOST_THICKENING) : 0;
    return thickest > grower->next ? thickest : grower->next;
}

// Tries later candidates in the seedling's own square, which is about as large as the ground that it stood for.
// Without a spacing each seedling has spares of its own. With one they are few, and go to whichever asks first.
static vast_result find_spare(const growing *g, const stand_rule *r, const vasti_seedling *lost, bool is_late) {
    const vasti_grower *grower = &r->grower;
    if (lost->index >= MOST_WITH_SPARES)
        return VAST_OK;
    const vasti_squares *squares = squares_for(g, grower->is_spaced ? lost->index / 4 : lost->index);
    const vasti_square square = vasti_square_of_candidate(squares, lost->index);
    const uint32_t block = 1u << 2 * squares->bits,
                   least = grower->is_spaced ? first_shared_spare(grower, is_late)
                                             : FIRST_SPARE + lost->index / block * block * SPARE_TRIES;
    for (uint32_t tries = 0; tries < (grower->is_spaced ? SPACED_SPARE_TRIES : SPARE_TRIES); tries++) {
        const uint32_t index = vasti_candidate_in(squares, square, (least / block + tries) * block);
        if (index >= grower->spacing.limit)
            break;
        const vasti_spot spot = vasti_candidate(&grower->sequence, index);
        sapling spare = {.seedling = vasti_grower_seedling(grower, index, spot, lost->rank)};
        if (index < least || lost->rank >= spare.seedling.allowed * r->most_thickening)
            continue;
        raise_sapling(r, &spare, LAST_TURN);
        if (!has_room(g, r, &spare.footprint))
            continue;
        vasti_verdict verdict;
        VASTI_TRY(g->habitat->judge(g->habitat->user, &grower->rule, &spare.seedling, &verdict, g->error));
        if ((is_late ? verdict.is_shaped && !verdict.is_wild : verdict.is_wild) &&
            (!grower->is_spaced || vasti_has_room(&grower->spacing, &grower->sequence, index, spot)))
            return take_room(g, r, &spare, &verdict);
    }
    return VAST_OK;
}

// ---- Growing

// A latecomer's turn is the last.
static vast_result settle(const growing *g, const stand_rule *r, const vasti_seedling *seedling,
                          const vasti_verdict *verdict) {
    sapling s = {.seedling = *seedling};
    raise_sapling(r, &s, verdict->is_wild ? turn_of(g, r, seedling->index, 1) : LAST_TURN);
    if ((verdict->is_wild && !is_new(r)) || has_room(g, r, &s.footprint))
        return take_room(g, r, &s, verdict);
    if (!is_new(r) || (verdict->is_wild && !r->grower.is_spaced && ++g->stand->failures > MOST_FAILURES))
        return VAST_OK;
    if (!r->grower.is_spaced || !verdict->is_wild)
        return find_spare(g, r, seedling, !verdict->is_wild);
    VASTI_TRY(VASTI_RESERVE(g->host, g->stand->losers, g->stand->losers.count + 1, g->error));
    g->stand->losers.items[g->stand->losers.count++] = *seedling;
    return VAST_OK;
}

static vast_result sow(const growing *g, const stand_rule *r, const vasti_seedling *seedling) {
    if (seedling->rank >= seedling->allowed * r->most_thickening)
        return VAST_OK;
    vasti_verdict verdict;
    VASTI_TRY(g->habitat->judge(g->habitat->user, &r->grower.rule, seedling, &verdict, g->error));
    if (!mingles(g, r)) {
        if (!verdict.grows && !verdict.is_wild)
            return VAST_OK;
        vast_placement alone = vasti_grower_dress(&r->grower, seedling, verdict.height_m);
        if (!verdict.grows)
            return note_cleared(g, alone.id);
        return g->habitat->plant(g->habitat->user, &alone, g->error);
    }
    if (verdict.is_wild)
        return settle(g, r, seedling, &verdict);
    if (verdict.is_shaped) {
        VASTI_TRY(VASTI_RESERVE(g->host, g->stand->latecomers, g->stand->latecomers.count + 1, g->error));
        g->stand->latecomers.items[g->stand->latecomers.count++] = (latecomer){r, *seedling, verdict};
    }
    return VAST_OK;
}

static vast_result sow_extra(const growing *g, const stand_rule *r, uint32_t index, double rank) {
    const vasti_grower *grower = &r->grower;
    const vasti_spot spot = vasti_candidate(&grower->sequence, index);
    const double size_m = grower->cell.size_m,
                 share = g->habitat->thickening(g->habitat->user, &grower->rule, spot.u * size_m, spot.v * size_m);
    if (rank >= grower->candidates * share ||
        (grower->is_spaced && !vasti_has_room(&grower->spacing, &grower->sequence, index, spot)))
        return VAST_OK;
    vasti_seedling seedling = vasti_grower_seedling(grower, index, spot, rank);
    seedling.rank = vasti_max(rank + vasti_seedling_fraction(&seedling), grower->candidates);
    return sow(g, r, &seedling);
}

// To count the candidates that have room would take far longer than to estimate it.
static double extra_rank(const vasti_grower *grower, uint32_t index) {
    return grower->is_spaced ? grower->with_room + vasti_spacing_expected(&grower->spacing, index) -
                                   vasti_spacing_expected(&grower->spacing, grower->next)
                             : index;
}

// Sows the candidates past the rule's own density, in the squares that a shape thickens.
static vast_result thicken(const growing *g, const stand_rule *r) {
    enum { SIDE = VASTI_THICKENING_SIDE, BLOCK = SIDE * SIDE };
    const vasti_grower *grower = &r->grower;
    const vasti_squares squares = vasti_squares_of(VASTI_THICKENING_BITS);
    vasti_square digits[BLOCK];
    double most_ranks[BLOCK];
    for (int i = 0; i < BLOCK; i++) {
        digits[i] = (vasti_square){vasti_line_digits(&squares, &grower->sequence, 0, i % SIDE),
                                   vasti_line_digits(&squares, &grower->sequence, 1, i / SIDE)};
        most_ranks[i] = grower->candidates * g->habitat->thickest_in(g->habitat->user, &grower->rule, i);
    }
    for (uint32_t start = grower->next / BLOCK * BLOCK; start < grower->spacing.limit; start += BLOCK) {
        const double least_rank = extra_rank(grower, start);
        if (least_rank >= grower->candidates * r->most_thickening)
            break;
        for (int i = 0; i < BLOCK; i++) {
            const uint32_t index =
                least_rank < most_ranks[i] ? vasti_candidate_in(&squares, digits[i], start) : UINT32_MAX;
            if (index >= grower->next && index < grower->spacing.limit)
                VASTI_TRY(sow_extra(g, r, index, extra_rank(grower, index)));
        }
    }
    return VAST_OK;
}

static vast_result grow_rule(const growing *g, stand_rule *r) {
    g->stand->losers.count = g->stand->failures = 0;
    for (vasti_seedling seedling; vasti_grower_next(&r->grower, &seedling);)
        VASTI_TRY(sow(g, r, &seedling));
    for (size_t i = 0; i < g->stand->losers.count; i++)
        VASTI_TRY(find_spare(g, r, &g->stand->losers.items[i], false));
    return r->most_thickening > 1 ? thicken(g, r) : VAST_OK;
}

vast_result vasti_stand_grow(vasti_stand *stand, const vast_host *host, const vasti_habitat *habitat,
                             vast_error *error) {
    growing g = {stand, host, habitat, .error = error};
    for (size_t i = 0; i < stand->rules.count; i++)
        g.has_new_rules |= is_new(&stand->rules.items[i]);
    stand->latecomers.count = 0;
    if (g.has_new_rules) {
        sort_rules(stand->rules.items, stand->rules.count);
        VASTI_TRY(start_footprints(&g));
    }
    for (size_t i = 0; i < stand->rules.count; i++)
        VASTI_TRY(grow_rule(&g, &stand->rules.items[i]));
    for (size_t i = 0; i < stand->latecomers.count; i++) {
        const latecomer *late = &stand->latecomers.items[i];
        VASTI_TRY(settle(&g, late->rule, &late->seedling, &late->verdict));
    }
    return VAST_OK;
}

void vasti_stand_release(vasti_stand *stand, const vast_host *host) {
    VASTI_RELEASE_ARRAY(host, stand->rules);
    VASTI_RELEASE_ARRAY(host, stand->losers);
    VASTI_RELEASE_ARRAY(host, stand->latecomers);
    VASTI_RELEASE_ARRAY(host, stand->cleared);
    vasti_footprints_release(&stand->footprints, host);
}
