// Finds the clusters that are linked or near, joins them, and merges their islands.
#include "islands/tree.h"

// Three disjoint-set forests, with path halving.
uint32_t vasti_link_set(vast_islands *s, uint32_t body) {
    vasti_body_note *notes = s->notes.items;
    while (notes[body].linked_to != body)
        body = notes[body].linked_to = notes[notes[body].linked_to].linked_to;
    return body;
}

static uint32_t cluster_set(vast_islands *s, uint32_t index) {
    vasti_cluster *clusters = s->clusters.items;
    while (clusters[index].set != index)
        index = clusters[index].set = clusters[clusters[index].set].set;
    return index;
}

static uint32_t island_set(vast_islands *s, uint32_t index) {
    vasti_island *islands = s->islands.items;
    while (islands[index].set != index)
        index = islands[index].set = islands[islands[index].set].set;
    return index;
}

static const vasti_island_node *root_of(const vast_islands *s, uint32_t cluster) {
    return &s->nodes.items[s->clusters.items[cluster].root];
}

static const vasti_extent *measure(vast_islands *s, uint32_t index) {
    vasti_island *island = &s->islands.items[index];
    if (!island->is_measured) {
        island->is_measured = true;
        island->extent = vasti_island_extent(s, index);
        vasti_indices_push(&s->measured, index);
    }
    return &island->extent;
}

// From the origin of `a`.
static vasti_extent merged_extent(vast_islands *s, uint32_t a, uint32_t b) {
    vasti_motion offset = vasti_islands_offset(s, b, a);
    vasti_extent extent = vasti_extent_moved(measure(s, b), &offset);
    vasti_extent_join(&extent, measure(s, a));
    return extent;
}

// Whether two islands may merge for a margin. One that has spread, and is still within the bound, takes in what makes
// it no wider.
static bool has_room(const vast_islands *s, const vasti_extent *merged, uint32_t a, uint32_t b) {
    if (vasti_extent_is_narrow(s, merged))
        return true;
    double width_m = vasti_max(vasti_extent_width(&s->islands.items[a].extent, s->step_s),
                               vasti_extent_width(&s->islands.items[b].extent, s->step_s));
    return vasti_extent_width(merged, s->step_s) <= vasti_min(width_m + 1e-6, 2 * s->desc.bound_m);
}

// The one that spares the engine more moves, or else the slower, which is likelier to stay.
static bool outlasts(const vasti_island *a, const vasti_island *b) {
    if ((a->world == VASTI_NO_INDEX) != (b->world == VASTI_NO_INDEX))
        return a->world != VASTI_NO_INDEX;
    if (a->count != b->count)
        return a->count > b->count;
    double speed_a = vasti_length(a->origin.velocity), speed_b = vasti_length(b->origin.velocity);
    return speed_a != speed_b ? speed_a < speed_b : a->world <= b->world;
}

// Each set is named for its largest member.
static void join(vast_islands *s, uint32_t a, uint32_t b) {
    a = cluster_set(s, a);
    b = cluster_set(s, b);
    if (a == b)
        return;
    uint32_t lesser = root_of(s, a)->count < root_of(s, b)->count ? a : b;
    s->clusters.items[lesser].set = lesser == a ? b : a;
    vasti_indices_push(&s->joined, lesser);

    a = island_set(s, root_of(s, a)->island);
    b = island_set(s, root_of(s, b)->island);
    if (a == b)
        return;
    uint32_t survivor = outlasts(&s->islands.items[a], &s->islands.items[b]) ? a : b, other = survivor == a ? b : a;
    vasti_extent merged = merged_extent(s, survivor, other);
    s->islands.items[survivor].must_cut |= s->islands.items[other].must_cut || !has_room(s, &merged, a, b);
    s->islands.items[survivor].extent = merged;
    s->islands.items[other].set = survivor;
}

// ---- The search

static bool is_active(const vast_islands *s, const vasti_island_node *node) {
    return s->islands.items[node->island].active_at != VASTI_NO_INDEX;
}

// With no room in the list, a change to the tree brings the next search here just as well.
static void watch(vast_islands *s, const vasti_island_node *a, const vasti_island_node *b) {
    if (s->watched.count < VASTI_WATCHED_EACH * s->slots.count)
        s->watched.items[s->watched.count++] = (vasti_cluster_pair){a->cluster, b->cluster};
    else
        vasti_tree_touch(s, s->clusters.items[a->cluster].root);
}

static bool must_merge(vast_islands *s, const vasti_island_node *a, const vasti_island_node *b) {
    if (!vasti_any_bodies_near(s, a, b, s->merging))
        return false;
    uint32_t island_a = island_set(s, a->island), island_b = island_set(s, b->island);
    vasti_extent merged = merged_extent(s, island_a, island_b);
    return has_room(s, &merged, island_a, island_b) || vasti_any_bodies_near(s, a, b, s->touching);
}

static void meet(vast_islands *s, const vasti_island_node *a, const vasti_island_node *b) {
    bool is_one_island = island_set(s, a->island) == island_set(s, b->island);
    if (is_one_island ? vasti_any_bodies_near(s, a, b, s->staying) : must_merge(s, a, b))
        join(s, a->cluster, b->cluster);
    else if (is_active(s, a) || is_active(s, b))
        watch(s, a, b);
}

// Two nodes that are as the last search left them have nothing new between them.
static bool has_changed(const vast_islands *s, const vasti_island_node *node) {
    return node->epoch == s->epoch || s->searches_all;
}

// The one set that all the clusters under a node are in, if that is known. It spares a dense crowd its pairs.
static uint32_t common_set(vast_islands *s, const vasti_island_node *node) {
    uint32_t member = node->cluster != VASTI_NO_INDEX ? node->cluster
                      : has_changed(s, node)          ? node->set
                                                      : VASTI_NO_INDEX;
    return member == VASTI_NO_INDEX ? member : cluster_set(s, member);
}

static void note_common_set(vast_islands *s, vasti_island_node *node) {
    uint32_t set = s->joined.count ? common_set(s, &s->nodes.items[node->child[0]]) : VASTI_NO_INDEX;
    node->set = set != VASTI_NO_INDEX && set == common_set(s, &s->nodes.items[node->child[1]]) ? set : VASTI_NO_INDEX;
}

static void search_between(vast_islands *s, vasti_island_node *a, vasti_island_node *b) {
    if (!has_changed(s, a) && !has_changed(s, b))
        return;
    s->work++;
    if (!vasti_nodes_near(s, a, b, s->searching))
        return;
    uint32_t set = s->joined.count ? common_set(s, a) : VASTI_NO_INDEX;
    if (set != VASTI_NO_INDEX && set == common_set(s, b))
        return;
    if (a->cluster != VASTI_NO_INDEX && b->cluster != VASTI_NO_INDEX) {
        vasti_nearness merging = {s->searching.gap_m / 2, s->searching.time_s / 2};
        if (island_set(s, a->island) == island_set(s, b->island) || vasti_nodes_near(s, a, b, merging))
            meet(s, a, b);
        return;
    }
    bool opens_a =
        b->cluster != VASTI_NO_INDEX || (a->cluster == VASTI_NO_INDEX && vasti_node_is_larger(a, b, s->searching));
    vasti_island_node *opened = opens_a ? a : b;
    vasti_children_fetch(s, opened);
    for (int i = 0; i < 2; i++) {
        vasti_island_node *child = &s->nodes.items[opened->child[i]];
        search_between(s, opens_a ? child : a, opens_a ? b : child);
    }
    note_common_set(s, opened);
}

static void search_within(vast_islands *s, vasti_island_node *node) {
    if (node->cluster != VASTI_NO_INDEX || !has_changed(s, node))
        return;
    vasti_island_node *a = &s->nodes.items[node->child[0]], *b = &s->nodes.items[node->child[1]];
    vasti_children_fetch(s, node);
    search_within(s, a);
    search_within(s, b);
    search_between(s, a, b);
    note_common_set(s, node);
}

// The search of the tree finds those that have changed. The rest list themselves again, behind where this has got to.
static void search_watched(vast_islands *s) {
    size_t count = s->watched.count;
    s->watched.count = 0;
    for (size_t i = 0; i < count; i++) {
        vasti_cluster_pair pair = s->watched.items[i];
        if (s->clusters.items[pair.a].root == VASTI_NO_INDEX || s->clusters.items[pair.b].root == VASTI_NO_INDEX)
            continue;
        const vasti_island_node *a = root_of(s, pair.a), *b = root_of(s, pair.b);
        if (!has_changed(s, a) && !has_changed(s, b) && cluster_set(s, pair.a) != cluster_set(s, pair.b))
            meet(s, a, b);
    }
}

// ---- Acting on it

static uint32_t cluster_of(const vast_islands *s, uint32_t body) {
    const vasti_island_node *node = &s->nodes.items[s->slots.items[body].leaf];
    while (node->cluster == VASTI_NO_INDEX)
        node = &s->nodes.items[node->parent];
    return node->cluster;
}

static void merge_islands(vast_islands *s) {
    for (size_t i = 0; i < s->measured.count; i++) {
        uint32_t index = s->measured.items[i], survivor = island_set(s, index);
        vasti_island *island = &s->islands.items[index];
        island->is_measured = false;
        if (survivor == index)
            continue;
        while (island->first_cluster != VASTI_NO_INDEX)
            vasti_cluster_move(s, island->first_cluster, survivor);
        vasti_island_destroy(s, index);
        vasti_island_stir(s, survivor);
    }
    s->measured.count = 0;
}

static void fuse(vast_islands *s, uint32_t largest) {
    vasti_cluster *cluster = &s->clusters.items[largest];
    uint32_t island = root_of(s, largest)->island;
    size_t count = 0;
    for (uint32_t index = cluster->next_joined; index != VASTI_NO_INDEX; index = s->clusters.items[index].next_joined) {
        cluster->apart_since_s = vasti_max(cluster->apart_since_s, s->clusters.items[index].apart_since_s);
        uint32_t root = vasti_cluster_destroy(s, index);
        count += vasti_tree_list(s, root, s->keys.items + count);
        vasti_tree_free(s, root);
    }
    cluster->next_joined = VASTI_NO_INDEX;
    vasti_island_stir(s, island);
    // A few that join a crowd do not cost it a new tree.
    if (count <= root_of(s, largest)->count / 4)
        while (count && vasti_tree_add(s, largest, s->keys.items[count - 1].item))
            count--;
    if (!count)
        return;
    double apart_since_s = cluster->apart_since_s;
    uint32_t root = vasti_cluster_destroy(s, largest);
    count += vasti_tree_list(s, root, s->keys.items + count);
    vasti_tree_free(s, root);
    vasti_cluster_create(s, vasti_tree_build(s, s->keys.items, count, island), apart_since_s);
}

static void fuse_clusters(vast_islands *s) {
    size_t set_count = 0;
    for (size_t i = 0; i < s->joined.count; i++) {
        uint32_t index = s->joined.items[i], set = cluster_set(s, index);
        if (s->clusters.items[set].next_joined == VASTI_NO_INDEX)
            s->joined.items[set_count++] = set;
        s->clusters.items[index].next_joined = s->clusters.items[set].next_joined;
        s->clusters.items[set].next_joined = index;
    }
    for (size_t i = 0; i < set_count; i++)
        fuse(s, s->joined.items[i]);
    s->joined.count = 0;
}

void vasti_islands_merge(vast_islands *s, const vast_island_link *links, size_t link_count) {
    for (size_t i = 0; i < link_count; i++)
        if (vasti_body_is_live(s, links[i].a) && vasti_body_is_live(s, links[i].b))
            join(s, cluster_of(s, links[i].a.slot), cluster_of(s, links[i].b.slot));
    search_watched(s);
    if (s->root != VASTI_NO_INDEX)
        search_within(s, &s->nodes.items[s->root]);
    s->epoch++;
    vasti_tree_refit(s, s->root);
    merge_islands(s);
    fuse_clusters(s);
}
