// Finds contacts in an order that no shift changes.
//
// QuickStep's answer depends on the order of its joints, and the order in which ODE's spaces report pairs depends on
// where the origin is and on which geom moved last. So the pairs are found here, and sorted by place.
#include "base/sort.h"
#include "ground.h"

enum { MOST_CONTACTS = 8, RANKS_A_METRE = 64 };

#define FRICTION 0.8
// Keeps the round numbers that people place things at away from the edge between two ranks.
#define RANK_BIAS 0.381966
// How far back along its way a body still meets ground that it has passed through.
#define LONGEST_TRAIL_M 2

static double rank_of(double coordinate, double reference) {
    return floor((coordinate - reference) * RANKS_A_METRE + RANK_BIAS);
}

static vasti_bounds bounds_of(dGeomID geom) {
    vasti_bounds bounds;
    dGeomGetAABB(geom, bounds.at);
    return bounds;
}

// With where it was a step ago.
static vasti_bounds trail_of(dGeomID geom, double step_s) {
    vasti_bounds bounds = bounds_of(geom);
    for (int axis = 0; axis < 3 && dGeomGetBody(geom); axis++) {
        double travel = dBodyGetLinearVel(dGeomGetBody(geom))[axis] * step_s;
        bounds.at[2 * axis + (travel < 0)] -= vasti_clamp(travel, -LONGEST_TRAIL_M, LONGEST_TRAIL_M);
    }
    return bounds;
}

static void measure(vasti_ranked_geom *ranked, const dReal *reference) {
    const vasti_bounds bounds = bounds_of(ranked->geom);
    for (int i = 0; i < VASTI_BOUNDS; i++)
        ranked->rank[i] = rank_of(bounds.at[i], reference[i / 2]);
    if (dGeomGetClass(ranked->geom) == dPlaneClass) {
        // Planes have no bounds to tell them apart.
        dGeomPlaneGetParams(ranked->geom, ranked->rank + 2);
        ranked->rank[5] = rank_of(ranked->rank[5], dCalcVectorDot3(ranked->rank + 2, reference));
    }
}

static bool ranks_lower(const vasti_ranked_geom *a, const vasti_ranked_geom *b) {
    for (int i = 0; i < VASTI_BOUNDS; i++)
        if (a->rank[i] != b->rank[i])
            return a->rank[i] < b->rank[i];
    const int kind = dGeomGetClass(a->geom), other_kind = dGeomGetClass(b->geom);
    return kind != other_kind ? kind < other_kind : a->order < b->order;
}
VASTI_DEFINE_SORT(sort_geoms, vasti_ranked_geom, ranks_lower)

static bool comes_first(const vasti_geom_pair *a, const vasti_geom_pair *b) {
    return a->first != b->first ? a->first < b->first : a->second < b->second;
}
VASTI_DEFINE_SORT(sort_pairs, vasti_geom_pair, comes_first)

static bool is_enabled(dGeomID geom) {
    while (geom && dGeomIsEnabled(geom))
        geom = (dGeomID)dGeomGetSpace(geom);
    return !geom;
}

static bool is_dynamic(dBodyID body) {
    return body && !dBodyIsKinematic(body);
}

// A geom's body, unless that sleeps and can never be pushed. A joint to such a one would wake all that lies on it.
static dBodyID loose_body_of(dGeomID geom) {
    dBodyID body = geom ? dGeomGetBody(geom) : NULL;
    return body && dBodyIsKinematic(body) && !dBodyIsEnabled(body) && vasti_ode_body_is_still(body) ? NULL : body;
}

static bool may_touch(dGeomID a, dGeomID b) {
    dBodyID first = dGeomGetBody(a), second = dGeomGetBody(b);
    if (first == second || !(is_dynamic(first) || is_dynamic(second)) || !is_enabled(a) || !is_enabled(b))
        return false;
    if (!(dGeomGetCategoryBits(a) & dGeomGetCollideBits(b)) && !(dGeomGetCategoryBits(b) & dGeomGetCollideBits(a)))
        return false;
    return !first || !second || !dAreConnectedExcluding(first, second, dJointTypeContact);
}

// ---- Piles: geoms that may wake each other

// A joint or a second geom could pass a waking on by another way, so such a body counts as awake.
static bool may_be_awake(dGeomID geom) {
    dBodyID body = loose_body_of(geom);
    return body && (dBodyIsEnabled(body) || dBodyGetJoint(body, 0) || dBodyGetNextGeom(dBodyGetFirstGeom(body)));
}

static vasti_ranked_geom *pile_of(vasti_ranked_geom *geoms, size_t at) {
    while (geoms[at].pile != at)
        at = geoms[at].pile = geoms[geoms[at].pile].pile;
    return &geoms[at];
}

static void join_piles(vasti_ranked_geom *geoms, size_t a, size_t b) {
    if (!loose_body_of(geoms[a].geom) || !loose_body_of(geoms[b].geom))
        return;
    vasti_ranked_geom *first = pile_of(geoms, a), *second = pile_of(geoms, b);
    second->pile = first->pile;
    first->may_wake |= second->may_wake;
}

// ---- Pairs

typedef struct pairing {
    vasti_ode_solver *solver;
    vast_error *error;
} pairing;

// A piece of ground comes second, so that all those under one geom are together.
static vast_result add_pair(void *user, size_t a, size_t b) {
    const pairing *p = user;
    vasti_ode_solver *solver = p->solver;
    vasti_geom_pair pair = {a < b ? a : b, a < b ? b : a};
    dGeomID first = solver->geoms.items[pair.first].geom, second = solver->geoms.items[pair.second].geom;
    if (!may_touch(first, second))
        return VAST_OK;
    if (vasti_is_ground(solver->ground, first)) {
        pair = (vasti_geom_pair){pair.second, pair.first};
    } else if (!vasti_is_ground(solver->ground, second)) {
        const vasti_bounds one = bounds_of(first), other = bounds_of(second);
        if (!vasti_bounds_overlap(&one, &other))
            return VAST_OK;
    }
    VASTI_TRY(VASTI_RESERVE(&solver->host, solver->pairs, solver->pairs.count + 1, p->error));
    solver->pairs.items[solver->pairs.count++] = pair;
    join_piles(solver->geoms.items, a, b);
    return VAST_OK;
}

static vast_result find_pairs(vasti_ode_solver *solver, const dReal *reference, double trail_s, vast_error *error) {
    vasti_ranked_geom *geoms = solver->geoms.items;
    const size_t count = solver->geoms.count;
    VASTI_TRY(vasti_broad_phase_resize(&solver->broad_phase, &solver->host, count, error));
    for (size_t i = 0; i < count; i++) {
        geoms[i].order = i;
        measure(&geoms[i], reference);
    }
    sort_geoms(geoms, count);
    for (size_t i = 0; i < count; i++) {
        geoms[i].pile = i;
        geoms[i].may_wake = !solver->skips_sleepers || may_be_awake(geoms[i].geom);
        solver->broad_phase.leaves.items[i] = (vasti_broad_leaf){.bounds = trail_of(geoms[i].geom, trail_s), .id = i};
    }
    solver->pairs.count = 0;
    VASTI_TRY(vasti_broad_phase_visit(&solver->broad_phase, add_pair, &(pairing){solver, error}));
    size_t kept = 0;
    for (size_t i = 0; i < solver->pairs.count; i++) {
        const vasti_geom_pair pair = solver->pairs.items[i];
        if (pile_of(geoms, pair.first)->may_wake || pile_of(geoms, pair.second)->may_wake)
            solver->pairs.items[kept++] = pair;
    }
    sort_pairs(solver->pairs.items, solver->pairs.count = kept);
    return VAST_OK;
}

// ---- Contacts

void vasti_ode_join(vasti_ode_solver *solver, dContactGeom point) {
    dContact contact = {.surface = {.mode = dContactApprox1, .mu = FRICTION}, .geom = point};
    if (!solver->desc.contact || solver->desc.contact(solver->desc.user, &contact))
        dJointAttach(dJointCreateContact(solver->world, solver->contacts, &contact), loose_body_of(point.g1),
                     loose_body_of(point.g2));
}

static void touch(vasti_ode_solver *solver, dGeomID a, dGeomID b) {
    dContactGeom points[MOST_CONTACTS];
    int count = dCollide(a, b, MOST_CONTACTS, points, sizeof *points);
    if (count == 1 && solver->steadies_capsules)
        count = vasti_ode_add_capsule_ends(points);
    for (int i = 0; i < count; i++)
        vasti_ode_join(solver, points[i]);
}

vast_result vasti_ode_find_contacts(vasti_ode_solver *solver, const vasti_ode_island *island, double step_s,
                                    vast_error *error) {
    if (solver->geoms.count < 2 || !island->bodies.count)
        return VAST_OK;
    VASTI_TRY(find_pairs(solver, dBodyGetPosition(island->bodies.items[0]), solver->ground ? step_s : 0, error));
    const vasti_geom_pair *pairs = solver->pairs.items;
    for (size_t from = 0, to = 0; from < solver->pairs.count; from = to) {
        dGeomID geom = solver->geoms.items[pairs[from].first].geom;
        bool is_near_ground = false;
        for (; to < solver->pairs.count && pairs[to].first == pairs[from].first; to++) {
            dGeomID other = solver->geoms.items[pairs[to].second].geom;
            if (vasti_is_ground(solver->ground, other))
                is_near_ground = true;
            else
                touch(solver, geom, other);
        }
        if (is_near_ground) {
            const vasti_bounds trail = trail_of(geom, step_s);
            VASTI_TRY(vasti_ground_touch(solver, geom, &trail, pairs + from, to - from, error));
        }
    }
    return VAST_OK;
}
