// The state of a `vast_islands`, which its files share.
//
// An island's bodies fall into clusters: those that were connected by nearness when it was last examined, and those
// that have come near them since. A step looks only between clusters, so a crowd costs no pairs. Each cluster is a
// subtree of one tree of boxes. Every number in that is a difference between exact origins, so nothing depends on where
// zero is.
//
// A leaf's box has slack, and a body that stays inside it changes no node. Each search therefore covers the nodes that
// were fitted since the last, and the pairs of clusters whose boxes were already near.
#ifndef VASTI_ISLANDS_H
#define VASTI_ISLANDS_H

#include "base/cpu.h"
#include "base/memory.h"
#include "islands/extent.h"
#include "islands/vacancies.h"
#include "space/fixed.h"

#include <vast/islands.h>

#define VASTI_NO_INDEX UINT32_MAX
// The most that a radius, a link, a speed or an island's coordinate may be. Doubles still hold 0.1 mm there.
#define VASTI_ISLAND_LIMIT 1e12

// Beside VAST_BODY_*.
enum {
    VASTI_BODY_PUBLIC = VAST_BODY_FIXED | VAST_BODY_GROUNDED,
    VASTI_BODY_TIED = 4,        // Linked to the world.
    VASTI_BODY_LINKED = 8,      // In `linked`.
    VASTI_BODY_TELEPORTED = 16, // Added or set since the last update.
    VASTI_BODY_MOVED = 32,      // In `moved`.
    VASTI_BODY_FREE = 64,       // Of a node alone: some body under it is not fixed.
    VASTI_BODY_AT_REST = VAST_BODY_FIXED | VAST_BODY_GROUNDED | VASTI_BODY_TIED
};

// A body, from its island's origin.
typedef struct vasti_ball {
    vasti_motion motion;
    double radius_m;
    uint32_t flags;
    uint32_t world; // The one that the engine has it in.
} vasti_ball;

// Kept apart from the balls, so that checking ids and following lists stays in the cache.
typedef struct vasti_body_slot {
    uint32_t generation;
    uint32_t leaf; // None if the slot is empty.
    uint32_t next; // In its leaf, or among the empty slots.
} vasti_body_slot;

// What one update notes of a body.
typedef struct vasti_body_note {
    uint32_t linked_to, key; // A disjoint-set forest of the links, and some key of that set.
    uint32_t cluster_size;   // Of the cluster that it was in, and that one's `apart_since_s`.
    double apart_since_s;
} vasti_body_note;

typedef struct vasti_island_node {
    vasti_extent extent; // From the origin of `island`, which some body under it is in.
    uint32_t island;
    uint32_t other_island; // Its second child's, whose origin can then be fetched with that child.
    uint32_t parent;
    uint32_t child[2]; // A leaf has none, and then its first body.
    uint32_t count;    // Of bodies.
    uint32_t cluster;  // Whose root it is, if any.
    uint32_t set;      // During a search: a member of the one set that everything under it is in, if there is one.
    uint32_t epoch;    // When it was last fitted.
    uint16_t height;   // Above the clusters' roots.
    uint8_t flags;     // Any of its bodies'.
    bool is_reported;  // Of a leaf: some body of it was, since its island was last examined.
    bool is_stale;     // Then so is its parent.
} vasti_island_node;

typedef struct vasti_cluster {
    uint32_t root;             // None if it is unused.
    uint32_t next, previous;   // In its island.
    uint32_t loose_at;         // Its place in `loose`, if it is not in the tree.
    uint32_t set, next_joined; // Itself and none, but while clusters are joined.
    double apart_since_s;      // From the rest of its island.
} vasti_cluster;

typedef struct vasti_island_origin {
    vast_pos pos;
    vast_dvec3 velocity;
} vasti_island_origin;

// A body that is added or set has one of its own until the next update, as does each part of one that is cut. Only
// those that last through an update are given a world, so that the ids stay small.
typedef struct vasti_island {
    vasti_island_origin origin;
    uint32_t world;
    uint32_t first_cluster;
    uint32_t count;     // Of bodies.
    uint32_t active_at; // Its place in `active`, if any.
    uint32_t set;       // Itself, but while islands are merged.
    bool is_changed;    // Since it was last examined.
    bool is_measured;   // It is in `measured`, and `extent` holds all that are to merge with it.
    bool must_cut;      // A link or a contact has merged it with one that it has no room for.
    double examine_at_s;
    vasti_extent extent;
    vast_pos next_pos; // Of its origin, while a report is checked.
} vasti_island;

// What a `vast_island_id` names.
typedef struct vasti_island_world {
    uint32_t generation;
    uint32_t island;            // None if it is unused, or has lost its island in this update.
    uint32_t next;              // That is unused.
    bool is_changed;            // It is in `changed_worlds`.
    vasti_island_origin origin; // What the engine measures from. Its island's differs only during an update.
} vasti_island_world;

// A body or a cluster, to be sorted into a tree.
typedef struct vasti_tree_key {
    double pos[3];
    uint32_t item;
} vasti_tree_key;

// A connected part of an island that is examined.
typedef struct vasti_island_part {
    uint32_t first, count;
    double speed_m_s; // Of some body of it, in the island.
} vasti_island_part;

typedef struct vasti_active_island {
    double due_s; // No update looks at it before then. Zero if the next must.
    uint32_t island;
    bool is_moving; // Its origin is.
} vasti_active_island;

// Room for each body. Bodies that stand just outside each other's margins have about as many pairs.
enum { VASTI_WATCHED_EACH = 6 };

typedef struct vasti_cluster_pair {
    uint32_t a, b;
} vasti_cluster_pair;

typedef VASTI_ARRAY(uint32_t) vasti_indices;

struct vast_islands {
    vast_host host;
    vast_islands_desc desc; // With its defaults filled in. Its time is that of the last report.
    double clock_s;         // Runs with that time, but for long jumps.
    uint32_t epoch;         // Counts the searches between clusters.
    uint32_t islands_made;
    // A leaf's extent is this much wider than its bodies', so that most reports leave the tree as it is.
    double slack_m, slack_m_s;

    // There is always room for every body to be an island of its own.
    VASTI_ARRAY(vasti_ball) balls;
    VASTI_ARRAY(vasti_body_slot) slots;
    VASTI_ARRAY(vasti_island_node) nodes;
    VASTI_ARRAY(vasti_cluster) clusters;
    VASTI_ARRAY(vasti_island) islands;
    VASTI_ARRAY(vasti_island_world) worlds;
    uint32_t unused_slot, unused_world;
    vasti_vacancies node_vacancies, cluster_vacancies, island_vacancies;
    size_t cluster_count, island_count, world_count;

    uint32_t root;
    uint32_t built_height; // Of the root, when the tree over the clusters was last built.
    uint64_t work;         // Done in that tree since.
    vasti_indices loose;   // Clusters that are not in the tree.
    vasti_indices linked;  // Bodies, as of the last update. Some may be gone.

    VASTI_ARRAY(vasti_active_island) active; // All but those that are asleep and at rest.

    // Clusters whose bodies may come near with no change to their extents. Some may be gone.
    VASTI_ARRAY(vasti_cluster_pair) watched;

    // Of the update in hand.
    double step_s;
    vasti_nearness touching, merging, staying;
    // For extents. It looks at least as far ahead as `staying`, and holds still while the step's length wavers.
    vasti_nearness searching;
    bool searches_all;    // It looks farther than it did, so what has not changed may be near.
    bool is_step_shorter; // So contacts that held an island past the bound may be gone.
    VASTI_ARRAY(vasti_body_note) notes;
    VASTI_ARRAY(vasti_tree_key) keys, sorted_keys;
    VASTI_ARRAY(vasti_extent) set_extents;
    VASTI_ARRAY(vasti_island_part) parts;
    vasti_indices sets, joined, measured, moved, changed_worlds;
    VASTI_ARRAY(vast_island_event) events;
};

static inline bool vasti_body_is_live(const vast_islands *s, vast_body_id id) {
    return id.slot < s->slots.count && s->slots.items[id.slot].generation == id.generation &&
           s->slots.items[id.slot].leaf != VASTI_NO_INDEX;
}

static inline uint32_t vasti_next_generation(uint32_t generation) {
    return generation == UINT32_MAX ? 1 : generation + 1;
}

static inline uint32_t vasti_island_of(const vast_islands *s, uint32_t body) {
    return s->nodes.items[s->slots.items[body].leaf].island;
}

static inline void vasti_indices_push(vasti_indices *list, uint32_t index) {
    VASTI_ASSERT(list->count < list->capacity);
    list->items[list->count++] = index;
}

// It may be in another island than the engine has it in.
static inline void vasti_body_note_moved(vast_islands *s, uint32_t body) {
    if (!(s->balls.items[body].flags & VASTI_BODY_MOVED))
        vasti_indices_push(&s->moved, body);
    s->balls.items[body].flags |= VASTI_BODY_MOVED;
}

// What to add to a motion from one origin, to have it from another.
static inline vasti_motion vasti_origins_offset(const vasti_island_origin *from, const vasti_island_origin *to) {
    return vasti_motion_of(vasti_pos_diff(&from->pos, &to->pos), vasti_sub(from->velocity, to->velocity));
}

static inline vasti_motion vasti_islands_offset(const vast_islands *s, uint32_t from, uint32_t to) {
    return vasti_origins_offset(&s->islands.items[from].origin, &s->islands.items[to].origin);
}

static inline bool vasti_island_has_one_cluster(const vast_islands *s, const vasti_island *island) {
    return s->clusters.items[island->first_cluster].next == VASTI_NO_INDEX;
}

// Two fixed bodies are never near.
static inline bool vasti_bodies_near(const vasti_ball *a, const vasti_ball *b, vasti_nearness near) {
    return !(a->flags & b->flags & VAST_BODY_FIXED) &&
           vasti_balls_near(&a->motion, &b->motion, a->radius_m + b->radius_m, near);
}

// How wide margins may make an island: every body is then within the bound, of a whole metre anywhere among them.
static inline bool vasti_extent_is_narrow(const vast_islands *s, const vasti_extent *extent) {
    return vasti_extent_width(extent, s->step_s) <= s->desc.bound_m - 1;
}

// ---- islands.c

// A sum, so that one test serves, and a NaN fails it.
static inline bool vasti_body_is_in_limits(vast_dvec3 pos_m, vast_dvec3 velocity, double radius_m, uint64_t flags) {
    vast_dvec3 sum = vasti_add(vasti_abs(pos_m), vasti_abs(velocity));
    return sum.x + sum.y + sum.z + radius_m <= VASTI_ISLAND_LIMIT && radius_m >= 0 && flags <= VASTI_BODY_PUBLIC;
}

// Each fills in the error, and gives its code.
vast_result vasti_refuse_body(vast_dvec3 pos_m, vast_dvec3 velocity, double radius_m, uint64_t flags,
                              vast_error *error);
vast_result vasti_refuse_body_id(vast_body_id id, vast_error *error);

// ---- pools.c

// It is empty and active, and has no world.
uint32_t vasti_island_create(vast_islands *s, const vasti_island_origin *origin);
// It has no cluster left. Its world ends with the update, unless another island takes it.
void vasti_island_destroy(vast_islands *s, uint32_t index);
// Notes that its bodies have changed.
void vasti_island_stir(vast_islands *s, uint32_t index);
void vasti_island_deactivate(vast_islands *s, uint32_t index);
// Notes that its world may need a shift.
void vasti_island_note_origin(vast_islands *s, uint32_t index);
// Its clusters must be fitted.
vasti_extent vasti_island_extent(const vast_islands *s, uint32_t island);
// Makes a subtree that has no parent a loose cluster, of the island that its nodes name.
void vasti_cluster_create(vast_islands *s, uint32_t root, double apart_since_s);
// Leaves its subtree with no parent, and returns the root.
uint32_t vasti_cluster_destroy(vast_islands *s, uint32_t index);
// Gives it and its bodies to another island.
void vasti_cluster_move(vast_islands *s, uint32_t index, uint32_t island);

// ---- merge.c

// Joins the clusters that are linked or near, and merges their islands.
void vasti_islands_merge(vast_islands *s, const vast_island_link *links, size_t link_count);
// The body that stands for all that links join this one to.
uint32_t vasti_link_set(vast_islands *s, uint32_t body);

// ---- split.c

// Finds its clusters afresh if that is due, and makes islands of those that have been apart for the hold. True if it
// was due, and had not changed since the last time.
bool vasti_island_split(vast_islands *s, uint32_t index);
// Replaces it with narrow islands, as far as links and contacts allow. False if it is left whole.
bool vasti_island_cut(vast_islands *s, uint32_t index);

// ---- follow.c

typedef enum vasti_following {
    VASTI_WELL_WITHIN, // And so it stays until a body leaves its leaf's extent.
    VASTI_WITHIN,
    VASTI_TOO_WIDE // For the bound.
} vasti_following;

// Brings its origin after its bodies.
vasti_following vasti_island_follow(vast_islands *s, uint32_t index);

#endif
