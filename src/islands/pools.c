// Making and ending islands and clusters. None of it allocates.
#include "islands/tree.h"

uint32_t vasti_island_create(vast_islands *s, const vasti_island_origin *origin) {
    uint32_t index = vasti_vacancies_take(&s->island_vacancies);
    VASTI_ASSERT(index < s->islands.capacity);
    s->islands.items[index] = (vasti_island){.origin = *origin,
                                             .world = VASTI_NO_INDEX,
                                             .first_cluster = VASTI_NO_INDEX,
                                             .active_at = VASTI_NO_INDEX,
                                             .set = index,
                                             .examine_at_s = INFINITY};
    s->island_count++;
    vasti_island_stir(s, index);
    return index;
}

void vasti_island_destroy(vast_islands *s, uint32_t index) {
    vasti_island *island = &s->islands.items[index];
    VASTI_ASSERT(island->first_cluster == VASTI_NO_INDEX);
    vasti_island_note_origin(s, index);
    if (island->world != VASTI_NO_INDEX)
        s->worlds.items[island->world].island = VASTI_NO_INDEX;
    vasti_island_deactivate(s, index);
    vasti_vacancies_give(&s->island_vacancies, index);
    s->island_count--;
}

void vasti_island_stir(vast_islands *s, uint32_t index) {
    vasti_island *island = &s->islands.items[index];
    island->is_changed = true;
    if (island->active_at == VASTI_NO_INDEX) {
        VASTI_ASSERT(s->active.count < s->active.capacity);
        island->active_at = (uint32_t)s->active.count++;
        s->active.items[island->active_at] = (vasti_active_island){.island = index};
        // No search has watched it while it slept.
        for (uint32_t i = island->first_cluster; i != VASTI_NO_INDEX; i = s->clusters.items[i].next) {
            vasti_tree_touch(s, s->clusters.items[i].root);
            vasti_tree_refit(s, s->clusters.items[i].root);
        }
    }
    s->active.items[island->active_at].due_s = 0;
}

void vasti_island_deactivate(vast_islands *s, uint32_t index) {
    uint32_t at = s->islands.items[index].active_at;
    if (at == VASTI_NO_INDEX)
        return;
    s->active.items[at] = s->active.items[--s->active.count];
    s->islands.items[s->active.items[at].island].active_at = at;
    s->islands.items[index].active_at = VASTI_NO_INDEX;
}

void vasti_island_note_origin(vast_islands *s, uint32_t index) {
    const vasti_island *island = &s->islands.items[index];
    if (island->world == VASTI_NO_INDEX || s->worlds.items[island->world].is_changed)
        return;
    s->worlds.items[island->world].is_changed = true;
    vasti_indices_push(&s->changed_worlds, island->world);
}

vasti_extent vasti_island_extent(const vast_islands *s, uint32_t island) {
    const vasti_cluster *cluster = &s->clusters.items[s->islands.items[island].first_cluster];
    vasti_extent extent = s->nodes.items[cluster->root].extent;
    while (cluster->next != VASTI_NO_INDEX) {
        cluster = &s->clusters.items[cluster->next];
        vasti_extent_join(&extent, &s->nodes.items[cluster->root].extent);
    }
    return extent;
}

static vasti_island *island_of_cluster(const vast_islands *s, const vasti_cluster *cluster) {
    return &s->islands.items[s->nodes.items[cluster->root].island];
}

static void enter_island(vast_islands *s, uint32_t index) {
    vasti_cluster *cluster = &s->clusters.items[index];
    vasti_island *island = island_of_cluster(s, cluster);
    cluster->previous = VASTI_NO_INDEX;
    cluster->next = island->first_cluster;
    if (cluster->next != VASTI_NO_INDEX)
        s->clusters.items[cluster->next].previous = index;
    island->first_cluster = index;
}

static void leave_island(vast_islands *s, const vasti_cluster *cluster) {
    if (cluster->next != VASTI_NO_INDEX)
        s->clusters.items[cluster->next].previous = cluster->previous;
    if (cluster->previous != VASTI_NO_INDEX)
        s->clusters.items[cluster->previous].next = cluster->next;
    else
        island_of_cluster(s, cluster)->first_cluster = cluster->next;
}

void vasti_cluster_create(vast_islands *s, uint32_t root, double apart_since_s) {
    uint32_t index = vasti_vacancies_take(&s->cluster_vacancies);
    VASTI_ASSERT(index < s->clusters.capacity);
    s->clusters.items[index] = (vasti_cluster){.root = root,
                                               .loose_at = (uint32_t)s->loose.count,
                                               .set = index,
                                               .next_joined = VASTI_NO_INDEX,
                                               .apart_since_s = apart_since_s};
    vasti_indices_push(&s->loose, index);
    s->nodes.items[root].cluster = index;
    s->cluster_count++;
    enter_island(s, index);
}

uint32_t vasti_cluster_destroy(vast_islands *s, uint32_t index) {
    vasti_cluster *cluster = &s->clusters.items[index];
    leave_island(s, cluster);
    if (cluster->loose_at == VASTI_NO_INDEX) {
        vasti_tree_detach(s, cluster->root);
    } else {
        uint32_t last = s->loose.items[--s->loose.count];
        s->loose.items[cluster->loose_at] = last;
        s->clusters.items[last].loose_at = cluster->loose_at;
    }
    uint32_t root = cluster->root;
    s->nodes.items[root].cluster = cluster->root = VASTI_NO_INDEX;
    vasti_vacancies_give(&s->cluster_vacancies, index);
    s->cluster_count--;
    return root;
}

void vasti_cluster_move(vast_islands *s, uint32_t index, uint32_t island) {
    const vasti_cluster *cluster = &s->clusters.items[index];
    const vasti_island_node *root = &s->nodes.items[cluster->root];
    vasti_motion offset = vasti_islands_offset(s, root->island, island);
    s->islands.items[root->island].count -= root->count;
    s->islands.items[island].count += root->count;
    leave_island(s, cluster);
    vasti_tree_move(s, cluster->root, island, &offset);
    enter_island(s, index);
}
