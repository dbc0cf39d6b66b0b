#include "world/identity/kd_tree.h"
#include "base/number.h"

#include <stddef.h>

enum { AXES = 3, LEAF_PLANTS = 16 };

// A third axis sets species out of each other's reach, and looks a fraction of a millimetre apart.
#define SPECIES_APART_M (100 * CANDIDATE_REACH_M)
#define LOOKS_APART_M 1e-8

// The children of node n are 2n and 2n + 1, and each has half of its plants.
typedef struct kd_node {
    double low[AXES], high[AXES];
    bool spent; // A search has found that all its plants have bonds.
} kd_node;

static double along(const kd_tree *tree, const candidate *c, int axis) {
    if (axis < 2)
        return axis ? c->y : c->x;
    return (tree->any_species ? 0 : c->species * SPECIES_APART_M) + c->look * LOOKS_APART_M;
}

// Hoare's selection: afterwards none before the middle is greater than any from there on.
static void split(kd_tree *tree, ptrdiff_t first, ptrdiff_t last, ptrdiff_t middle, int axis) {
    uint32_t *order = tree->order.items;
    for (uint64_t luck = (uint64_t)first; first < last;) {
        ptrdiff_t i = first, j = last, chosen = (ptrdiff_t)random_range(&luck, (double)first, (double)last);
        double pivot = along(tree, &tree->plants[order[chosen]], axis);
        while (i <= j) {
            while (along(tree, &tree->plants[order[i]], axis) < pivot)
                i++;
            while (along(tree, &tree->plants[order[j]], axis) > pivot)
                j--;
            if (i <= j) {
                uint32_t held = order[i];
                order[i++] = order[j];
                order[j--] = held;
            }
        }
        if (j < middle)
            first = i;
        if (i > middle)
            last = j;
    }
}

static void build(kd_tree *tree, size_t index, size_t first, size_t end) {
    kd_node *node = &tree->nodes[index];
    *node = (kd_node){.low = {INFINITY, INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = first; i < end; i++)
        for (int axis = 0; axis < AXES; axis++) {
            double at = along(tree, &tree->plants[tree->order.items[i]], axis);
            node->low[axis] = at < node->low[axis] ? at : node->low[axis];
            node->high[axis] = at > node->high[axis] ? at : node->high[axis];
        }
    if (end - first <= LEAF_PLANTS)
        return;
    int widest = 0;
    for (int axis = 1; axis < AXES; axis++)
        if (node->high[axis] - node->low[axis] > node->high[widest] - node->low[widest])
            widest = axis;
    size_t middle = (first + end) / 2;
    split(tree, (ptrdiff_t)first, (ptrdiff_t)end - 1, (ptrdiff_t)middle, widest);
    build(tree, 2 * index, first, middle);
    build(tree, 2 * index + 1, middle, end);
}

void kd_tree_build(kd_tree *tree) {
    size_t leaves = 1;
    while (leaves * LEAF_PLANTS < tree->order.count)
        leaves *= 2;
    tree->nodes = allocate(2 * leaves, sizeof *tree->nodes);
    build(tree, 1, 0, tree->order.count);
}

void kd_tree_destroy(kd_tree *tree) {
    free(tree->order.items);
    free(tree->nodes);
}

typedef struct search {
    kd_tree *tree;
    const kd_query *query;
    double at[AXES], limit; // The second is a distance squared.
    const candidate **found;
    size_t count, capacity; // With a capacity of zero, only the nearest is kept.
} search;

static double squared(double value) {
    return value * value;
}

static double squared_gap(const search *s, const kd_node *node) {
    double sum = 0;
    for (int axis = 0; axis < AXES; axis++)
        sum += squared(s->at[axis] - clamp(s->at[axis], node->low[axis], node->high[axis]));
    return sum;
}

// Whether all of a box is.
static bool is_shunned(const kd_query *query, const double *low, const double *high) {
    const candidate *c = query->shunned;
    return c && squared(fmax(c->x - low[0], high[0] - c->x)) + squared(fmax(c->y - low[1], high[1] - c->y)) <=
                    squared(query->shunned_m);
}

static void try_plant(search *s, const candidate *plant) {
    const double at[AXES] = {plant->x, plant->y, along(s->tree, plant, 2)};
    double gap = squared(at[0] - s->at[0]) + squared(at[1] - s->at[1]) + squared(at[2] - s->at[2]);
    if (gap >= s->limit || is_shunned(s->query, at, at))
        return;
    if (!s->capacity) {
        *s->found = plant;
        s->limit = gap;
        return;
    }
    s->found[s->count++] = plant;
    if (s->count == s->capacity)
        s->limit = 0;
}

static void visit(search *s, size_t index, size_t first, size_t end, double gap) {
    kd_node *nodes = s->tree->nodes, *node = &nodes[index];
    if (node->spent || gap >= s->limit || is_shunned(s->query, node->low, node->high))
        return;
    if (end - first <= LEAF_PLANTS) {
        node->spent = true;
        for (size_t i = first; i < end; i++) {
            const candidate *plant = &s->tree->plants[s->tree->order.items[i]];
            if (!plant->bond) {
                node->spent = false;
                try_plant(s, plant);
            }
        }
        return;
    }
    const size_t bounds[] = {first, (first + end) / 2, end};
    const double gaps[] = {squared_gap(s, &nodes[2 * index]), squared_gap(s, &nodes[2 * index + 1])};
    for (size_t i = 0, side = gaps[1] < gaps[0]; i < 2; i++, side = !side)
        visit(s, 2 * index + side, bounds[side], bounds[side + 1], gaps[side]);
    node->spent = nodes[2 * index].spent && nodes[2 * index + 1].spent;
}

size_t kd_tree_within(kd_tree *tree, const kd_query *query, const candidate **found, size_t capacity) {
    search s = {.tree = tree,
                .query = query,
                .at = {query->row.x, query->row.y, along(tree, &query->row, 2)},
                .limit = squared(query->reach_m + UINT16_MAX * LOOKS_APART_M),
                .found = found,
                .capacity = capacity};
    visit(&s, 1, 0, tree->order.count, 0);
    return s.count;
}

const candidate *kd_tree_nearest(kd_tree *tree, const kd_query *query) {
    const candidate *nearest = NULL;
    kd_tree_within(tree, query, &nearest, 0);
    return nearest;
}
