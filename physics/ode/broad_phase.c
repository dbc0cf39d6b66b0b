// A tree of bounds over the leaves in Morton order, built anew for each search and tested against itself.
#include "broad_phase.h"
#include "base/sort.h"
#include "space/vector.h"

enum { LEAVES_A_TWIG = 8, CODE_BITS = 20 };

// A node, and the leaves under it. Its children are the nodes at twice its number, and the next.
typedef struct branch {
    size_t node, from, to;
} branch;

typedef struct search {
    const vasti_broad_phase *phase;
    vasti_pair_visitor *visit;
    void *user;
} search;

vast_result vasti_broad_phase_resize(vasti_broad_phase *phase, const vast_host *host, size_t count, vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(host, phase->leaves, count, error));
    VASTI_TRY(VASTI_RESERVE(host, phase->nodes, 4 * (count / LEAVES_A_TWIG + 1), error));
    phase->leaves.count = count;
    return VAST_OK;
}

void vasti_broad_phase_release(vasti_broad_phase *phase, const vast_host *host) {
    VASTI_RELEASE_ARRAY(host, phase->leaves);
    VASTI_RELEASE_ARRAY(host, phase->nodes);
}

static double middle_of(const vasti_broad_leaf *leaf, size_t axis) {
    double middle = (leaf->bounds.at[2 * axis] + leaf->bounds.at[2 * axis + 1]) / 2;
    return isfinite(middle) ? middle : 0;
}

// Puts two zeros after each bit.
static uint64_t spread(uint64_t bits) {
    bits = (bits | bits << 32) & 0x001f00000000ffffu;
    bits = (bits | bits << 16) & 0x001f0000ff0000ffu;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fu;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3u;
    return (bits | bits << 2) & 0x1249249249249249u;
}

static bool has_lower_code(const vasti_broad_leaf *a, const vasti_broad_leaf *b) {
    return a->code < b->code;
}
VASTI_DEFINE_SORT(sort_by_code, vasti_broad_leaf, has_lower_code)

static void order_leaves(vasti_broad_leaf *leaves, size_t count) {
    double low[3] = {0}, span = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        double high = low[axis] = middle_of(leaves, axis);
        for (size_t i = 1; i < count; i++) {
            low[axis] = vasti_min(low[axis], middle_of(&leaves[i], axis));
            high = vasti_max(high, middle_of(&leaves[i], axis));
        }
        span = vasti_max(span, high - low[axis]);
    }
    for (size_t i = 0; i < count; i++) {
        leaves[i].code = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            double share = vasti_clamp((middle_of(&leaves[i], axis) - low[axis]) / span, 0, 1);
            leaves[i].code |= spread((uint64_t)(share * (1 << CODE_BITS))) << axis;
        }
    }
    sort_by_code(leaves, count);
}

static bool is_twig(branch b) {
    return b.to - b.from <= LEAVES_A_TWIG;
}

static branch half_of(branch b, size_t side) {
    size_t middle = b.from + (b.to - b.from) / 2;
    return (branch){2 * b.node + side, side ? middle : b.from, side ? b.to : middle};
}

static const vasti_bounds *bound(vasti_broad_phase *phase, branch b) {
    vasti_bounds *bounds = &phase->nodes.items[b.node];
    if (is_twig(b)) {
        *bounds = phase->leaves.items[b.from].bounds;
        for (size_t i = b.from + 1; i < b.to; i++)
            vasti_bounds_join(bounds, &phase->leaves.items[i].bounds);
    } else {
        *bounds = *bound(phase, half_of(b, 0));
        vasti_bounds_join(bounds, bound(phase, half_of(b, 1)));
    }
    return bounds;
}

static vast_result visit_twigs(const search *s, branch a, branch b) {
    const vasti_broad_leaf *leaves = s->phase->leaves.items;
    for (size_t i = a.from; i < a.to; i++)
        for (size_t j = a.node == b.node ? i + 1 : b.from; j < b.to; j++)
            if (vasti_bounds_overlap(&leaves[i].bounds, &leaves[j].bounds))
                VASTI_TRY(s->visit(s->user, leaves[i].id, leaves[j].id));
    return VAST_OK;
}

static vast_result visit_between(const search *s, branch a, branch b) {
    if (!vasti_bounds_overlap(&s->phase->nodes.items[a.node], &s->phase->nodes.items[b.node]))
        return VAST_OK;
    const bool a_is_larger = a.to - a.from > b.to - b.from;
    const branch larger = a_is_larger ? a : b, smaller = a_is_larger ? b : a;
    if (is_twig(larger))
        return visit_twigs(s, a, b);
    VASTI_TRY(visit_between(s, half_of(larger, 0), smaller));
    return visit_between(s, half_of(larger, 1), smaller);
}

static vast_result visit_within(const search *s, branch b) {
    if (is_twig(b))
        return visit_twigs(s, b, b);
    VASTI_TRY(visit_within(s, half_of(b, 0)));
    VASTI_TRY(visit_within(s, half_of(b, 1)));
    return visit_between(s, half_of(b, 0), half_of(b, 1));
}

vast_result vasti_broad_phase_visit(vasti_broad_phase *phase, vasti_pair_visitor *visit, void *user) {
    const branch root = {1, 0, phase->leaves.count};
    if (!is_twig(root)) {
        order_leaves(phase->leaves.items, phase->leaves.count);
        bound(phase, root);
    }
    return visit_within(&(search){phase, visit, user}, root);
}
