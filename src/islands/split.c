// Finds the connected parts of one island: to part them after the hold, or at once to keep within the bound.
#include "base/sort.h"
#include "islands/tree.h"

// One pass over an island's pairs. Sets are of places in `keys`, and each is named for its first.
typedef struct search {
    vast_islands *s;
    const vasti_tree_key *keys;
    uint32_t *sets;
    vasti_extent *extents; // Of the sets, in a cut.
    vasti_nearness near;
    bool keeps_narrow; // Two sets stay apart if they would be too wide.
    bool keeps_worlds; // Bodies that the engine has in different worlds stay apart.
} search;

// A node, and the place of its first key.
typedef struct branch {
    vasti_island_node *node;
    uint32_t first;
} branch;

static uint32_t find(uint32_t *sets, uint32_t at) {
    while (sets[at] != at)
        at = sets[at] = sets[sets[at]];
    return at;
}

static const vasti_ball *ball_at(const search *q, uint32_t at) {
    return &q->s->balls.items[q->keys[at].item];
}

static void unite(const search *q, uint32_t a, uint32_t b) {
    uint32_t first = a < b ? a : b;
    if (q->extents) {
        vasti_extent both = q->extents[a];
        vasti_extent_join(&both, &q->extents[b]);
        if (q->keeps_narrow && !vasti_extent_is_narrow(q->s, &both))
            return;
        q->extents[first] = both;
    }
    q->sets[a] = q->sets[b] = first;
}

// One body against a run of others.
static void search_run(const search *q, uint32_t at, uint32_t first, uint32_t end) {
    const vasti_ball *ball = ball_at(q, at);
    uint32_t set = find(q->sets, at);
    for (uint32_t i = first; i < end; i++) {
        uint32_t other = find(q->sets, i);
        if (other != set && vasti_bodies_near(ball, ball_at(q, i), q->near) &&
            (!q->keeps_worlds || ball->world == ball_at(q, i)->world)) {
            unite(q, set, other);
            set = find(q->sets, set);
        }
    }
}

static branch child_of(const search *q, branch parent, int which) {
    vasti_island_node *nodes = q->s->nodes.items, *first = &nodes[parent.node->child[0]];
    return which ? (branch){&nodes[parent.node->child[1]], parent.first + first->count} : (branch){first, parent.first};
}

static bool share_a_set(const search *q, const vasti_island_node *a, const vasti_island_node *b) {
    return a->set != VASTI_NO_INDEX && b->set != VASTI_NO_INDEX && find(q->sets, a->set) == find(q->sets, b->set);
}

// Nodes that are all in one set need no search between them, so a dense crowd costs no more than its spanning tree.
static void note_common_set(const search *q, branch at) {
    if (at.node->set != VASTI_NO_INDEX)
        return;
    if (vasti_node_is_leaf(at.node)) {
        uint32_t set = find(q->sets, at.first);
        for (uint32_t i = 1; i < at.node->count; i++)
            if (find(q->sets, at.first + i) != set)
                return;
        at.node->set = set;
    } else if (share_a_set(q, child_of(q, at, 0).node, child_of(q, at, 1).node)) {
        at.node->set = at.first;
    }
}

static void search_leaves(const search *q, branch a, branch b) {
    for (uint32_t i = a.first; i < a.first + a.node->count && !share_a_set(q, a.node, b.node); i++) {
        const vasti_ball *ball = ball_at(q, i);
        if ((b.node->set == VASTI_NO_INDEX || find(q->sets, i) != find(q->sets, b.node->set)) &&
            vasti_extents_near(&(vasti_extent){ball->motion, ball->motion, ball->radius_m}, &b.node->extent, q->near))
            search_run(q, i, b.first, b.first + b.node->count);
    }
    note_common_set(q, a);
    note_common_set(q, b);
}

static void search_between(const search *q, branch a, branch b) {
    if (share_a_set(q, a.node, b.node) || !vasti_nodes_near(q->s, a.node, b.node, q->near))
        return;
    bool is_leaf_a = vasti_node_is_leaf(a.node), is_leaf_b = vasti_node_is_leaf(b.node);
    if (is_leaf_a && is_leaf_b) {
        search_leaves(q, a, b);
        return;
    }
    bool opens_a = is_leaf_b || (!is_leaf_a && vasti_node_is_larger(a.node, b.node, q->near));
    branch opened = opens_a ? a : b, other = opens_a ? b : a;
    search_between(q, child_of(q, opened, 0), other);
    search_between(q, child_of(q, opened, 1), other);
    note_common_set(q, opened);
}

static void search_within(const search *q, branch at) {
    at.node->set = VASTI_NO_INDEX;
    if (vasti_node_is_leaf(at.node)) {
        for (uint32_t i = 1; i < at.node->count; i++)
            search_run(q, at.first + i, at.first, at.first + i);
    } else {
        for (int i = 0; i < 2; i++) {
            branch child = child_of(q, at, i);
            vasti_keys_fetch(q->s, q->keys + child.first, child.node->count, at.node->count);
            search_within(q, child);
        }
        search_between(q, child_of(q, at, 0), child_of(q, at, 1));
    }
    note_common_set(q, at);
}

// Starts with the sets that links make.
static search begin_search(vast_islands *s, uint32_t count, vasti_extent *extents) {
    search q = {.s = s, .keys = s->keys.items, .sets = s->sets.items, .extents = extents};
    for (uint32_t i = 0; i < count; i++) {
        q.sets[i] = i;
        const vasti_ball *ball = ball_at(&q, i);
        if (extents)
            extents[i] = (vasti_extent){ball->motion, ball->motion, ball->radius_m};
        if (s->linked.count && ball->flags & VASTI_BODY_LINKED)
            s->notes.items[vasti_link_set(s, q.keys[i].item)].key = i;
    }
    for (uint32_t i = 0; s->linked.count && i < count; i++)
        if (ball_at(&q, i)->flags & VASTI_BODY_LINKED)
            unite(&q, find(q.sets, i), find(q.sets, s->notes.items[vasti_link_set(s, q.keys[i].item)].key));
    return q;
}

static void run_search(search *q, uint32_t root, vasti_nearness near) {
    q->near = near;
    search_within(q, (branch){&q->s->nodes.items[root], 0});
}

// Fills `parts`, and unless there is only one, `sorted_keys` with each part's keys together.
static size_t list_parts(vast_islands *s, uint32_t count) {
    uint32_t *sets = s->sets.items, part_count = 0;
    vasti_island_part *parts = s->parts.items;
    // A key's parent comes before it, so that has its part's number by then.
    for (uint32_t i = 0; i < count; i++) {
        if (sets[i] == i) {
            parts[part_count].count = 0;
            sets[i] = part_count++;
        } else {
            sets[i] = sets[sets[i]];
        }
        parts[sets[i]].count++;
    }
    if (part_count == 1)
        return 1;
    for (uint32_t i = 0, end = 0; i < part_count; i++)
        parts[i].first = end += parts[i].count;
    for (uint32_t i = count; i-- > 0;)
        s->sorted_keys.items[--parts[sets[i]].first] = s->keys.items[i];
    return part_count;
}

// Ends an island's clusters, and builds one subtree of all its bodies.
static uint32_t gather(vast_islands *s, uint32_t index, bool notes_clusters) {
    const vasti_island *island = &s->islands.items[index];
    size_t count = 0;
    while (island->first_cluster != VASTI_NO_INDEX) {
        double apart_since_s = s->clusters.items[island->first_cluster].apart_since_s;
        uint32_t root = vasti_cluster_destroy(s, island->first_cluster);
        size_t size = vasti_tree_list(s, root, s->keys.items + count);
        vasti_tree_free(s, root);
        for (size_t i = count; notes_clusters && i < count + size; i++) {
            s->notes.items[s->keys.items[i].item].cluster_size = (uint32_t)size;
            s->notes.items[s->keys.items[i].item].apart_since_s = apart_since_s;
        }
        count += size;
    }
    return vasti_tree_build(s, s->keys.items, count, index);
}

// ---- Parting after the hold

// Most islands are one leaf that still holds together, and can stay where they are in the tree.
static bool is_one_connected_leaf(vast_islands *s, const vasti_island *island) {
    uint32_t root = s->clusters.items[island->first_cluster].root;
    if (!vasti_island_has_one_cluster(s, island) || !vasti_node_is_leaf(&s->nodes.items[root]))
        return false;
    search q = begin_search(s, (uint32_t)vasti_tree_list(s, root, s->keys.items), NULL);
    run_search(&q, root, s->staying);
    s->nodes.items[root].is_reported = false;
    vasti_tree_tighten(s, root);
    return s->nodes.items[root].set != VASTI_NO_INDEX;
}

static void examine(vast_islands *s, uint32_t index) {
    const vasti_island *island = &s->islands.items[index];
    if (is_one_connected_leaf(s, island))
        return;
    bool had_many = !vasti_island_has_one_cluster(s, island);
    uint32_t root = gather(s, index, had_many);
    search q = begin_search(s, island->count, NULL);
    run_search(&q, root, s->staying);
    size_t part_count = list_parts(s, island->count);
    if (part_count == 1) {
        vasti_cluster_create(s, root, s->clock_s);
        return;
    }
    vasti_tree_free(s, root);
    for (size_t i = 0; i < part_count; i++) {
        vasti_island_part part = s->parts.items[i];
        vasti_tree_key *keys = s->sorted_keys.items + part.first;
        // What is most of an old cluster goes on with that one's wait.
        const vasti_body_note *note = &s->notes.items[keys->item];
        double since_s = had_many && part.count > note->cluster_size / 2 ? note->apart_since_s : s->clock_s;
        vasti_cluster_create(s, vasti_tree_build(s, keys, part.count, index), since_s);
    }
}

// To the island's world: the larger part, or else the slower.
static bool has_first_claim(const vasti_island_part *a, const vasti_island_part *b) {
    if (a->count != b->count)
        return a->count > b->count;
    return a->speed_m_s != b->speed_m_s ? a->speed_m_s < b->speed_m_s : a->first < b->first;
}

static vasti_island_part as_part(const vast_islands *s, uint32_t cluster) {
    const vasti_island_node *root = &s->nodes.items[s->clusters.items[cluster].root];
    return (vasti_island_part){cluster, root->count, vasti_length(vasti_dvec3_of(root->extent.low.velocity))};
}

static void part_clusters(vast_islands *s, uint32_t index) {
    vasti_cluster *clusters = s->clusters.items;
    const vasti_island *island = &s->islands.items[index];
    vasti_island_part largest = {0};
    for (uint32_t i = island->first_cluster; i != VASTI_NO_INDEX; i = clusters[i].next) {
        vasti_island_part part = as_part(s, i);
        // Of two alike, the one that was chosen before is chosen again, or neither would ever finish its wait.
        double later_s = clusters[i].apart_since_s - clusters[largest.first].apart_since_s;
        if (part.count == largest.count && later_s != 0 ? later_s > 0 : has_first_claim(&part, &largest))
            largest = part;
    }
    clusters[largest.first].apart_since_s = s->clock_s;
    for (uint32_t i = island->first_cluster, next; i != VASTI_NO_INDEX; i = next) {
        next = clusters[i].next;
        if (s->clock_s - clusters[i].apart_since_s >= s->desc.hold_s)
            vasti_cluster_move(s, i, vasti_island_create(s, &island->origin));
    }
}

bool vasti_island_split(vast_islands *s, uint32_t index) {
    vasti_island *island = &s->islands.items[index];
    double period_s = vasti_min(s->desc.hold_s / 4, 0.5);
    bool is_idle = false;
    if (isinf(island->examine_at_s)) {
        // Steps of the golden ratio spread new islands' turns evenly.
        island->examine_at_s = s->clock_s + period_s * 0x1p-32 * (uint32_t)(++s->islands_made * 2654435769u);
    } else if (s->clock_s >= island->examine_at_s) {
        is_idle = !island->is_changed;
        if (!is_idle)
            examine(s, index);
        island->is_changed = false;
        island->examine_at_s = s->clock_s + period_s;
    }
    if (!vasti_island_has_one_cluster(s, island))
        part_clusters(s, index);
    return is_idle;
}

// ---- Cutting to the bound

VASTI_DEFINE_SORT(sort_parts, vasti_island_part, has_first_claim)

// The world that most of some bodies are in, if one has most: Boyer and Moore's majority vote.
static uint32_t usual_world(const vast_islands *s, const vasti_tree_key *keys, size_t count) {
    uint32_t world = VASTI_NO_INDEX, lead = 0;
    for (size_t i = 0; i < count; i++) {
        const vasti_ball *ball = &s->balls.items[keys[i].item];
        if (ball->flags & VASTI_BODY_TELEPORTED)
            continue;
        world = lead ? world : ball->world;
        lead = ball->world == world ? lead + 1 : lead - 1;
    }
    return world;
}

static void make_island(vast_islands *s, const vasti_island_origin *from, vasti_tree_key *keys, uint32_t count) {
    uint32_t world = usual_world(s, keys, count);
    bool keeps_world = world != VASTI_NO_INDEX && s->worlds.items[world].island == VASTI_NO_INDEX;
    uint32_t index = vasti_island_create(s, keeps_world ? &s->worlds.items[world].origin : from);
    vasti_island *island = &s->islands.items[index];
    island->count = count;
    if (keeps_world) {
        island->world = world;
        s->worlds.items[world].island = index;
    }
    vasti_motion offset = vasti_origins_offset(from, &island->origin);
    for (uint32_t i = 0; i < count; i++) {
        vasti_motion_add(&s->balls.items[keys[i].item].motion, &offset);
        vasti_body_note_moved(s, keys[i].item);
    }
    vasti_cluster_create(s, vasti_tree_build(s, keys, count, index), s->clock_s);
}

bool vasti_island_cut(vast_islands *s, uint32_t index) {
    vasti_island *island = &s->islands.items[index];
    uint32_t root = gather(s, index, false);
    search q = begin_search(s, island->count, s->set_extents.items);
    run_search(&q, root, s->touching);
    // Bodies that share a world get the room first, so that a cut stays where it was, and few of them move.
    q.keeps_narrow = q.keeps_worlds = true;
    run_search(&q, root, s->staying);
    q.keeps_worlds = false;
    run_search(&q, root, s->staying);
    size_t part_count = list_parts(s, island->count);
    if (part_count == 1) {
        vasti_cluster_create(s, root, s->clock_s);
        island->is_changed = false;
        return false;
    }
    vasti_island_origin origin = island->origin;
    vasti_tree_free(s, root);
    vasti_island_destroy(s, index);
    for (vasti_island_part *part = s->parts.items; part < s->parts.items + part_count; part++)
        part->speed_m_s =
            vasti_length(vasti_dvec3_of(s->balls.items[s->sorted_keys.items[part->first].item].motion.velocity));
    sort_parts(s->parts.items, part_count);
    for (size_t i = 0; i < part_count; i++)
        make_island(s, &origin, s->sorted_keys.items + s->parts.items[i].first, s->parts.items[i].count);
    return true;
}
