// Whether any body of one subtree is near any of another's.
#include "islands/tree.h"

// The leaves that a ball may be near. Their bodies are asked for as each is found, and tested together later.
typedef struct candidates {
    const vasti_ball *ball; // In the leaves' coordinates.
    vasti_nearness near;
    uint32_t next[8]; // Body of each.
    size_t count;
} candidates;

// It takes one body from each leaf in turn, so that the waits for their lists overlap.
static bool is_near_candidates(const vast_islands *s, candidates *c) {
    uint32_t bodies[sizeof c->next / sizeof *c->next * VASTI_LEAF_BODIES];
    size_t count = 0;
    while (c->count) {
        for (size_t i = c->count; i-- > 0;) {
            vasti_ball_fetch(&s->balls.items[bodies[count++] = c->next[i]]);
            c->next[i] = s->slots.items[c->next[i]].next;
            if (c->next[i] == VASTI_NO_INDEX)
                c->next[i] = c->next[--c->count];
        }
    }
    for (size_t i = 0; i < count; i++)
        if (vasti_bodies_near(c->ball, &s->balls.items[bodies[i]], c->near))
            return true;
    return false;
}

// False if it is near none of those that were tested. Some may be left in the list.
static bool find_candidates(const vast_islands *s, candidates *c, const vasti_island_node *node) {
    const vasti_ball *ball = c->ball;
    if ((ball->flags & VAST_BODY_FIXED && !(node->flags & VASTI_BODY_FREE)) ||
        !vasti_extents_near(&(vasti_extent){ball->motion, ball->motion, ball->radius_m}, &node->extent, c->near))
        return false;
    if (!vasti_node_is_leaf(node)) {
        vasti_children_fetch(s, node);
        return find_candidates(s, c, &s->nodes.items[node->child[0]]) ||
               find_candidates(s, c, &s->nodes.items[node->child[1]]);
    }
    vasti_prefetch(&s->slots.items[node->child[1]]);
    c->next[c->count++] = node->child[1];
    return c->count == sizeof c->next / sizeof *c->next && is_near_candidates(s, c);
}

// For a body or two, this is quicker than to test their extents.
static bool are_leaves_near(const vast_islands *s, const vasti_island_node *a, const vasti_island_node *b,
                            vasti_nearness near) {
    vasti_motion offset = vasti_islands_offset(s, a->island, b->island);
    for (uint32_t i = a->child[1]; i != VASTI_NO_INDEX; i = s->slots.items[i].next) {
        vasti_ball ball = s->balls.items[i];
        vasti_motion_add(&ball.motion, &offset);
        for (uint32_t j = b->child[1]; j != VASTI_NO_INDEX; j = s->slots.items[j].next)
            if (vasti_bodies_near(&ball, &s->balls.items[j], near))
                return true;
    }
    return false;
}

bool vasti_any_bodies_near(const vast_islands *s, const vasti_island_node *a, const vasti_island_node *b,
                           vasti_nearness near) {
    const vasti_island_node *few = a->count < b->count ? a : b, *many = few == a ? b : a;
    if (many->count <= 2 && vasti_node_is_leaf(few) && vasti_node_is_leaf(many))
        return are_leaves_near(s, few, many, near);
    if (!vasti_nodes_near(s, a, b, near))
        return false;
    if (vasti_node_is_leaf(few)) {
        vasti_motion offset = vasti_islands_offset(s, few->island, many->island);
        for (uint32_t i = few->child[1]; i != VASTI_NO_INDEX; i = s->slots.items[i].next) {
            vasti_ball ball = s->balls.items[i];
            vasti_motion_add(&ball.motion, &offset);
            candidates c = {.ball = &ball, .near = near};
            if (find_candidates(s, &c, many) || is_near_candidates(s, &c))
                return true;
        }
        return false;
    }
    const vasti_island_node *opened = vasti_node_is_leaf(many) || vasti_node_is_larger(few, many, near) ? few : many;
    const vasti_island_node *other = opened == few ? many : few;
    return vasti_any_bodies_near(s, &s->nodes.items[opened->child[0]], other, near) ||
           vasti_any_bodies_near(s, &s->nodes.items[opened->child[1]], other, near);
}
