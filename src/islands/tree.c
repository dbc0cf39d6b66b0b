#include "islands/tree.h"

static uint32_t create_node(vast_islands *s) {
    uint32_t index = vasti_vacancies_take(&s->node_vacancies);
    VASTI_ASSERT(index < s->nodes.capacity);
    vasti_island_node *node = &s->nodes.items[index];
    node->parent = node->child[0] = node->child[1] = node->cluster = node->set = VASTI_NO_INDEX;
    node->other_island = 0;
    node->is_reported = false;
    return index;
}

static void fit_leaf(const vast_islands *s, vasti_island_node *node) {
    const vasti_ball *first = &s->balls.items[node->child[1]];
    vasti_extent extent = {first->motion, first->motion, 0};
    uint32_t count = 0, any = 0, all = VAST_BODY_FIXED;
    for (uint32_t body = node->child[1]; body != VASTI_NO_INDEX; body = s->slots.items[body].next, count++) {
        const vasti_ball *ball = &s->balls.items[body];
        vasti_extent_hold(&extent, &ball->motion, &ball->motion, ball->radius_m);
        any |= ball->flags;
        all &= ball->flags;
    }
    // An origin that moves follows smaller changes of velocity.
    double slack_m_s = s->slack_m_s * (vasti_is_zero(s->islands.items[node->island].origin.velocity) ? 1 : 0.25);
    for (int k = 0; k < 3; k++) {
        extent.low.pos[k] -= s->slack_m;
        extent.high.pos[k] += s->slack_m;
        extent.low.velocity[k] -= slack_m_s;
        extent.high.velocity[k] += slack_m_s;
    }
    node->extent = extent;
    node->count = count;
    node->height = 0;
    node->flags = (uint8_t)((any & VASTI_BODY_AT_REST) | (all ? 0 : VASTI_BODY_FREE));
}

static void fit_branch(const vast_islands *s, vasti_island_node *node) {
    const vasti_island_node *a = &s->nodes.items[node->child[0]], *b = &s->nodes.items[node->child[1]];
    vasti_extent extent = a->extent, room;
    vasti_extent_join(&extent, vasti_node_extent(s, b, a->island, &room));
    node->extent = extent;
    node->island = a->island;
    node->other_island = b->island;
    node->count = a->count + b->count;
    node->flags = a->flags | b->flags;
    bool is_above = a->cluster != VASTI_NO_INDEX || a->height;
    node->height = is_above ? (uint16_t)(1 + (a->height > b->height ? a->height : b->height)) : 0;
}

static void fit(const vast_islands *s, vasti_island_node *node) {
    if (vasti_node_is_leaf(node))
        fit_leaf(s, node);
    else
        fit_branch(s, node);
    node->epoch = s->epoch;
    node->is_stale = false;
}

void vasti_tree_touch(vast_islands *s, uint32_t node) {
    for (; node != VASTI_NO_INDEX && !s->nodes.items[node].is_stale; node = s->nodes.items[node].parent) {
        s->nodes.items[node].is_stale = true;
        if (!vasti_node_is_leaf(&s->nodes.items[node]))
            vasti_children_fetch(s, &s->nodes.items[node]);
    }
}

void vasti_tree_tighten(vast_islands *s, uint32_t leaf) {
    vasti_island_node *node = &s->nodes.items[leaf], fresh = *node;
    fit_leaf(s, &fresh);
    const vasti_motion *low = &node->extent.low, *high = &node->extent.high;
    bool is_loose = false;
    for (int k = 0; k < 3; k++)
        is_loose |=
            vasti_max(fresh.extent.low.pos[k] - low->pos[k], high->pos[k] - fresh.extent.high.pos[k]) > s->slack_m ||
            vasti_max(fresh.extent.low.velocity[k] - low->velocity[k],
                      high->velocity[k] - fresh.extent.high.velocity[k]) > s->slack_m_s;
    if (is_loose) {
        vasti_tree_touch(s, leaf);
        vasti_tree_refit(s, leaf);
    }
}

void vasti_tree_refit(vast_islands *s, uint32_t index) {
    if (index == VASTI_NO_INDEX || !s->nodes.items[index].is_stale)
        return;
    vasti_island_node *node = &s->nodes.items[index];
    if (!vasti_node_is_leaf(node)) {
        vasti_children_fetch(s, node);
        vasti_tree_refit(s, node->child[0]);
        vasti_tree_refit(s, node->child[1]);
    }
    fit(s, node);
}

// A new node over two others.
static uint32_t pair(vast_islands *s, uint32_t a, uint32_t b) {
    uint32_t index = create_node(s);
    vasti_island_node *node = &s->nodes.items[index];
    node->child[0] = a;
    node->child[1] = b;
    s->nodes.items[a].parent = s->nodes.items[b].parent = index;
    fit(s, node);
    return index;
}

// Parts two or more keys at the middle of their longest side, and returns how many come first. That cuts through gaps,
// and no tree is deeper than three times the bits of a position.
static size_t partition(vasti_tree_key *keys, size_t count, double *width_m) {
    vast_dvec3 low = vasti_dvec3_of(keys[0].pos), high = low;
    for (size_t i = 1; i < count; i++) {
        const double *p = keys[i].pos;
        low = (vast_dvec3){vasti_min(low.x, p[0]), vasti_min(low.y, p[1]), vasti_min(low.z, p[2])};
        high = (vast_dvec3){vasti_max(high.x, p[0]), vasti_max(high.y, p[1]), vasti_max(high.z, p[2])};
    }
    vasti_motion box = vasti_motion_of(vasti_add(low, high), vasti_sub(high, low));
    const double *sums = box.pos, *sides = box.velocity;
    int axis = sides[1] > sides[0];
    axis = sides[2] > sides[axis] ? 2 : axis;
    *width_m = sides[axis];
    if (*width_m < 1e-3)
        return count / 2;
    double middle = sums[axis] / 2;
    size_t before = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_before = keys[i].pos[axis] < middle;
        vasti_tree_key key = keys[i];
        keys[i] = keys[before];
        keys[before] = key;
        before += is_before;
    }
    return before && before < count ? before : count / 2;
}

uint32_t vasti_tree_build(vast_islands *s, vasti_tree_key *keys, size_t count, uint32_t island) {
    if (count > VASTI_LEAF_BODIES) {
        double width_m;
        size_t before = partition(keys, count, &width_m);
        vasti_keys_fetch(s, keys, before, count);
        uint32_t first = vasti_tree_build(s, keys, before, island);
        vasti_keys_fetch(s, keys + before, count - before, count);
        return pair(s, first, vasti_tree_build(s, keys + before, count - before, island));
    }
    uint32_t index = create_node(s);
    vasti_island_node *leaf = &s->nodes.items[index];
    leaf->island = island;
    while (count--) {
        vasti_body_slot *slot = &s->slots.items[keys[count].item];
        slot->leaf = index;
        slot->next = leaf->child[1];
        leaf->child[1] = keys[count].item;
    }
    fit(s, leaf);
    return index;
}

size_t vasti_tree_list(const vast_islands *s, uint32_t index, vasti_tree_key *keys) {
    const vasti_island_node *node = &s->nodes.items[index];
    size_t count = 0;
    if (!vasti_node_is_leaf(node)) {
        vasti_node_fetch(&s->nodes.items[node->child[1]]);
        count = vasti_tree_list(s, node->child[0], keys);
        return count + vasti_tree_list(s, node->child[1], keys + count);
    }
    for (uint32_t body = node->child[1]; body != VASTI_NO_INDEX; body = s->slots.items[body].next) {
        const double *pos = s->balls.items[body].motion.pos;
        keys[count++] = (vasti_tree_key){{pos[0], pos[1], pos[2]}, body};
    }
    return count;
}

void vasti_tree_free(vast_islands *s, uint32_t index) {
    const vasti_island_node *node = &s->nodes.items[index];
    if (!vasti_node_is_leaf(node)) {
        vasti_tree_free(s, node->child[1]);
        vasti_tree_free(s, node->child[0]);
    }
    vasti_vacancies_give(&s->node_vacancies, index);
}

// Hangs `node` where `old` hung from `parent`.
static void replace(vast_islands *s, uint32_t parent, uint32_t old, uint32_t node) {
    if (node != VASTI_NO_INDEX)
        s->nodes.items[node].parent = parent;
    if (parent != VASTI_NO_INDEX)
        s->nodes.items[parent].child[s->nodes.items[parent].child[1] == old] = node;
    else if (s->root == old)
        s->root = node;
    vasti_tree_touch(s, parent);
}

void vasti_tree_detach(vast_islands *s, uint32_t index) {
    uint32_t above = s->nodes.items[index].parent;
    if (above == VASTI_NO_INDEX) {
        replace(s, above, index, VASTI_NO_INDEX);
        return;
    }
    const vasti_island_node *parent = &s->nodes.items[above];
    uint32_t sibling = parent->child[parent->child[0] == index];
    if (parent->cluster != VASTI_NO_INDEX) {
        s->nodes.items[sibling].cluster = parent->cluster;
        s->clusters.items[parent->cluster].root = sibling;
    }
    replace(s, parent->parent, above, sibling);
    vasti_vacancies_give(&s->node_vacancies, above);
    s->nodes.items[index].parent = VASTI_NO_INDEX;
}

static void move_subtree(vast_islands *s, vasti_island_node *node, uint32_t island, const vasti_motion *offset) {
    if (vasti_node_is_leaf(node)) {
        for (uint32_t body = node->child[1]; body != VASTI_NO_INDEX; body = s->slots.items[body].next) {
            vasti_motion_add(&s->balls.items[body].motion, offset);
            if (node->island != island)
                vasti_body_note_moved(s, body);
        }
        node->island = island;
    } else {
        move_subtree(s, &s->nodes.items[node->child[0]], island, offset);
        move_subtree(s, &s->nodes.items[node->child[1]], island, offset);
    }
    fit(s, node);
}

void vasti_tree_move(vast_islands *s, uint32_t node, uint32_t island, const vasti_motion *offset) {
    move_subtree(s, &s->nodes.items[node], island, offset);
    vasti_tree_touch(s, s->nodes.items[node].parent);
}

// How much the sides of a node's box grow in all, if it takes in another.
static double growth_m(const vast_islands *s, const vasti_island_node *node, const vasti_island_node *added) {
    vasti_extent room;
    const vasti_extent *a = vasti_node_extent(s, node, added->island, &room), *b = &added->extent;
    double sum = 0;
    for (int k = 0; k < 3; k++)
        sum += vasti_max(a->low.pos[k] - b->low.pos[k], 0) + vasti_max(b->high.pos[k] - a->high.pos[k], 0);
    return sum;
}

// The one that grows less, and by how much.
static uint32_t nearer_child(const vast_islands *s, uint32_t at, const vasti_island_node *added, double *growth) {
    const vasti_island_node *nodes = s->nodes.items;
    const uint32_t *child = nodes[at].child;
    vasti_children_fetch(s, &nodes[at]);
    double first = growth_m(s, &nodes[child[0]], added), second = growth_m(s, &nodes[child[1]], added);
    *growth = vasti_min(first, second);
    return child[first == second ? nodes[child[1]].count < nodes[child[0]].count : second < first];
}

bool vasti_tree_add(vast_islands *s, uint32_t cluster, uint32_t body) {
    enum { DEEPEST = 48 };
    vasti_island_node *nodes = s->nodes.items;
    uint32_t at = s->clusters.items[cluster].root;
    const vasti_motion *motion = &s->balls.items[body].motion;
    vasti_island_node added = {.extent = {*motion, *motion, 0}, .island = nodes[at].island};
    for (int depth = 0; !vasti_node_is_leaf(&nodes[at]); depth++) {
        if (depth == DEEPEST)
            return false;
        at = nearer_child(s, at, &added, &(double){0});
    }
    s->slots.items[body].leaf = at;
    s->slots.items[body].next = nodes[at].child[1];
    nodes[at].child[1] = body;
    if (nodes[at].count == VASTI_LEAF_BODIES) {
        vasti_tree_key keys[VASTI_LEAF_BODIES + 1];
        size_t count = vasti_tree_list(s, at, keys), before = partition(keys, count, &(double){0});
        nodes[at].child[0] = vasti_tree_build(s, keys, before, added.island);
        nodes[at].child[1] = vasti_tree_build(s, keys + before, count - before, added.island);
        nodes[nodes[at].child[0]].parent = nodes[nodes[at].child[1]].parent = at;
    }
    vasti_tree_touch(s, at);
    vasti_tree_refit(s, s->clusters.items[cluster].root);
    return true;
}

// ---- Above the clusters

// Frees the nodes above the clusters, and lists their roots.
static size_t take_apart(vast_islands *s, uint32_t index, vasti_tree_key *keys) {
    const vasti_island_node *node = &s->nodes.items[index];
    if (node->cluster != VASTI_NO_INDEX) {
        keys->item = index;
        return 1;
    }
    size_t count = take_apart(s, node->child[1], keys);
    count += take_apart(s, node->child[0], keys + count);
    vasti_vacancies_give(&s->node_vacancies, index);
    return count;
}

// Keys that came from a wide set are too coarse to part its neighbours, so they are measured again.
static uint32_t build_above(vast_islands *s, vasti_tree_key *keys, size_t count, double width_m) {
    if (count == 1)
        return keys->item;
    for (size_t i = 0; width_m > 1e12 && i < count; i++) {
        vasti_extent room;
        const vasti_extent *extent =
            vasti_node_extent(s, &s->nodes.items[keys[i].item], s->nodes.items[keys->item].island, &room);
        for (int k = 0; k < 3; k++)
            keys[i].pos[k] = (extent->low.pos[k] + extent->high.pos[k]) / 2;
    }
    size_t before = partition(keys, count, &width_m);
    uint32_t first = build_above(s, keys, before, width_m);
    return pair(s, first, build_above(s, keys + before, count - before, width_m));
}

static void rebuild_above(vast_islands *s) {
    vasti_tree_key *keys = s->keys.items;
    size_t count = s->root == VASTI_NO_INDEX ? 0 : take_apart(s, s->root, keys);
    while (s->loose.count) {
        vasti_cluster *cluster = &s->clusters.items[s->loose.items[--s->loose.count]];
        cluster->loose_at = VASTI_NO_INDEX;
        keys[count++].item = cluster->root;
    }
    s->root = build_above(s, keys, count, INFINITY);
    s->nodes.items[s->root].parent = VASTI_NO_INDEX;
    s->built_height = s->nodes.items[s->root].height;
    s->work = 0;
}

static void insert(vast_islands *s, uint32_t index) {
    const vasti_island_node *nodes = s->nodes.items, *added = &nodes[index];
    uint32_t at = s->root;
    double growth = growth_m(s, &nodes[at], added);
    while (nodes[at].cluster == VASTI_NO_INDEX && growth <= 2 * vasti_extent_width(&nodes[at].extent, 0)) {
        at = nearer_child(s, at, added, &growth);
        s->work += 2;
    }
    uint32_t parent = nodes[at].parent;
    replace(s, parent, at, pair(s, at, index));
    vasti_tree_refit(s, s->root);
}

void vasti_tree_settle(vast_islands *s) {
    // A build costs about 30 tests a cluster. The work grows faster as the tree gets worse, and so brings one sooner.
    enum { WORK_FOR_A_BUILD = 600, MOST_ADDED_HEIGHT = 32 };
    if (!s->cluster_count)
        return;
    vasti_tree_refit(s, s->root);
    bool must_build = s->loose.count > s->cluster_count / 4 || s->work > (uint64_t)WORK_FOR_A_BUILD * s->cluster_count;
    while (s->loose.count && !must_build) {
        vasti_cluster *cluster = &s->clusters.items[s->loose.items[--s->loose.count]];
        cluster->loose_at = VASTI_NO_INDEX;
        insert(s, cluster->root);
        must_build = s->nodes.items[s->root].height > s->built_height + MOST_ADDED_HEIGHT;
    }
    if (must_build)
        rebuild_above(s);
}
