// The tree of boxes over all bodies. Its lower parts are the clusters', each within one island.
#ifndef VASTI_ISLANDS_TREE_H
#define VASTI_ISLANDS_TREE_H

#include "islands/islands.h"

enum { VASTI_LEAF_BODIES = 16 };

static inline bool vasti_node_is_leaf(const vasti_island_node *node) {
    return node->child[0] == VASTI_NO_INDEX;
}

VASTI_INLINE void vasti_ball_fetch(const vasti_ball *ball) {
    vasti_prefetch(ball);
    vasti_prefetch(&ball->world);
}

VASTI_INLINE void vasti_node_fetch(const vasti_island_node *node) {
    vasti_prefetch(node);
    vasti_prefetch((const char *)node + sizeof *node / 2);
    vasti_prefetch(&node->is_stale);
}

VASTI_INLINE void vasti_origin_fetch(const vast_islands *s, uint32_t island) {
    vasti_prefetch(&s->islands.items[island].origin);
    vasti_prefetch(&s->islands.items[island].origin.velocity.z);
}

VASTI_INLINE void vasti_children_fetch(const vast_islands *s, const vasti_island_node *node) {
    vasti_node_fetch(&s->nodes.items[node->child[0]]);
    vasti_node_fetch(&s->nodes.items[node->child[1]]);
    vasti_origin_fetch(s, node->other_island);
}

// Asks for the bodies of a subtree as the descent reaches one that is small, so that they arrive together.
VASTI_INLINE void vasti_keys_fetch(const vast_islands *s, const vasti_tree_key *keys, size_t count,
                                   size_t parent_count) {
    enum { FEW = 8 * VASTI_LEAF_BODIES };
    for (size_t i = 0; count <= FEW && parent_count > FEW && i < count; i++)
        vasti_ball_fetch(&s->balls.items[keys[i].item]);
}

// A node's extent from an island's origin: its own, or else `room`.
static inline const vasti_extent *vasti_node_extent(const vast_islands *s, const vasti_island_node *node,
                                                    uint32_t island, vasti_extent *room) {
    if (node->island == island)
        return &node->extent;
    vasti_motion offset = vasti_islands_offset(s, node->island, island);
    *room = vasti_extent_moved(&node->extent, &offset);
    return room;
}

// False only if no body of one is near any of the other's.
static inline bool vasti_nodes_near(const vast_islands *s, const vasti_island_node *a, const vasti_island_node *b,
                                    vasti_nearness near) {
    vasti_extent room;
    return (a->flags | b->flags) & VASTI_BODY_FREE &&
           vasti_extents_near(&a->extent, vasti_node_extent(s, b, a->island, &room), near);
}

// Exactly, of nodes that are each within one island.
bool vasti_any_bodies_near(const vast_islands *s, const vasti_island_node *a, const vasti_island_node *b,
                           vasti_nearness near);

// Of two nodes that are searched against each other, the larger is opened.
static inline bool vasti_node_is_larger(const vasti_island_node *a, const vasti_island_node *b, vasti_nearness near) {
    return vasti_extent_width(&a->extent, near.time_s) + a->extent.radius_m >
           vasti_extent_width(&b->extent, near.time_s) + b->extent.radius_m;
}

// Builds a subtree over some of an island's bodies, and leaves the keys in the order of its leaves.
uint32_t vasti_tree_build(vast_islands *s, vasti_tree_key *keys, size_t count, uint32_t island);
// Adds a body to the nearest leaf of a cluster in its island. False if that is too deep, and the subtree is best built
// again.
bool vasti_tree_add(vast_islands *s, uint32_t cluster, uint32_t body);
// Writes a key for each body under a node, and returns how many.
size_t vasti_tree_list(const vast_islands *s, uint32_t index, vasti_tree_key *keys);
// Gives back the nodes of a subtree that has no parent.
void vasti_tree_free(vast_islands *s, uint32_t index);
// Takes a subtree out of the tree. Its sibling takes their parent's place.
void vasti_tree_detach(vast_islands *s, uint32_t index);
// Marks a node, which may be none, and those above it as stale.
void vasti_tree_touch(vast_islands *s, uint32_t node);
// Fits a leaf again if its bodies have drawn well inside it.
void vasti_tree_tighten(vast_islands *s, uint32_t leaf);
// Fits the stale nodes under one, which may be none.
void vasti_tree_refit(vast_islands *s, uint32_t index);
// Adds an offset to the bodies of a subtree, whose nodes then name `island`.
void vasti_tree_move(vast_islands *s, uint32_t node, uint32_t island, const vasti_motion *offset);
// Puts the loose clusters in the tree, and fits it.
void vasti_tree_settle(vast_islands *s);

#endif
