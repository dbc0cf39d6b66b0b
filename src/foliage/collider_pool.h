// What the pools of trunks and of ground share. Each actor holds the things within a capsule round the path that it is
// on, and a thing has a slot in a group while any actor of that group holds it.
#ifndef VASTI_COLLIDER_POOL_H
#define VASTI_COLLIDER_POOL_H

#include "base/memory.h"
#include "space/vector.h"

#include <vast/foliage/colliders.h>

// The capsule in which one actor holds everything.
typedef struct vasti_cover {
    vast_pos from;
    vast_dvec3 travel;
    double radius_m, age_s;
    uint64_t group;
    uint32_t first, count; // Of the holds.
    uint64_t note[3];      // The search's own, for `is_dirty`.
    bool is_partial;       // The search found that some of it is not loaded,
    bool lacks;            // and that the actor may touch that.
    bool searched;         // In the update that made it.
} vasti_cover;

// What the actors hold. An update writes the next ledger, so a failure leaves the last as it was.
typedef struct vasti_ledger {
    VASTI_ARRAY(vasti_cover) covers;
    VASTI_ARRAY(uint32_t) holds;
} vasti_ledger;

// A thing that is held. Entries count from 1, so that 0 ends a chain.
typedef struct vasti_pool_entry {
    uint64_t key, id, group;
    uint32_t next, holds, slot;
    uint32_t last_hold; // Its place in a ledger's holds when it was last taken.
} vasti_pool_entry;

// The arrays whose sizes follow from the capacity.
typedef struct vasti_pool_tables {
    size_t capacity, bucket_count;
    vasti_pool_entry *entries; // Enough for a full pool and as many arrivals.
    uint32_t *buckets;
    uint32_t *free_slots; // A stack of `capacity − live_count`.
    uint32_t *left, *entered;
    uint64_t *groups;
    char *items;
} vasti_pool_tables;

typedef struct vasti_pool vasti_pool;

// What a pool holds. The pool is the first member of its owner.
typedef struct vasti_pool_kind {
    size_t item_size, default_capacity;
    // Calls `vasti_pool_hold` for all that is in the cover.
    vast_result (*search)(vasti_pool *pool, vasti_cover *cover);
    // Whether that may have changed since the last update.
    bool (*is_dirty)(const vasti_pool *pool, const vasti_cover *cover);
    void (*empty)(void *item);
} vasti_pool_kind;

struct vasti_pool {
    vast_host host;
    vasti_pool_kind kind;
    vasti_pool_tables tables;
    double interval_s, margin_m;
    bool is_elastic;
    size_t live_count, left_count;
    uint32_t free_entry;
    vasti_ledger last, next;

    // Of the update in hand, or the last.
    VASTI_ARRAY(uint32_t) arrivals; // Entries,
    VASTI_ARRAY(char) arriving;     // and their items.
    const vasti_cover *searching;
    bool is_full;
    vast_error *error;
};

// Release it whatever this returns. A capacity or an interval of zero takes the default.
vast_result vasti_pool_init(vasti_pool *pool, const vast_host *host, const vasti_pool_kind *kind, uint64_t capacity,
                            double interval_s, vast_error *error);
void vasti_pool_release(vasti_pool *pool);
// For one that serves islands. It grows rather than fails, so its items move. An actor of group zero is absent, which
// lets the rest keep their places. Covers are roomier.
void vasti_pool_make_elastic(vasti_pool *pool);

// Leaves the events in `tables`, with `left_count` and `arrivals.count`.
vast_result vasti_pool_update(vasti_pool *pool, const vast_actor *actors, size_t count, double step_s,
                              vast_error *error);

// During a search: whether the group had this thing after the last update.
bool vasti_pool_has(const vasti_pool *pool, uint64_t key, uint64_t id);
// During a search. If the thing is new to the group, `item` gets the place to describe it in, and otherwise NULL.
vast_result vasti_pool_hold(vasti_pool *pool, uint64_t key, uint64_t id, void **item);

static inline void *vasti_pool_item(const vasti_pool *pool, size_t slot) {
    return pool->tables.items + slot * pool->kind.item_size;
}

// Between updates: NULL for an actor that the last did not have.
static inline const vasti_cover *vasti_pool_cover(const vasti_pool *pool, size_t actor) {
    return actor < pool->last.covers.count ? &pool->last.covers.items[actor] : NULL;
}

// One of the `count` items that such a cover holds.
static inline const void *vasti_pool_held(const vasti_pool *pool, const vasti_cover *cover, size_t index) {
    return vasti_pool_item(pool, pool->tables.entries[pool->last.holds.items[cover->first + index]].slot);
}

// From a point to the line from zero to `travel`.
static inline double vasti_distance_to_path(vast_dvec3 travel, vast_dvec3 point) {
    double square = vasti_dot(travel, travel),
           along = square > 0 ? vasti_clamp(vasti_dot(point, travel) / square, 0, 1) : 0;
    return vasti_length(vasti_sub(point, vasti_scale(travel, along)));
}

#endif
