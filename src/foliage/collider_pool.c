#include "foliage/collider_pool.h"
#include "base/desc.h"
#include "base/hash.h"
#include "space/fixed.h"

#include <string.h>

#define DEFAULT_INTERVAL_S 0.25
#define LARGEST_M 1e9
// A cover is wider than its actor by a margin, and by a share of its length, so that trembling and turning stay inside
// it.
#define MARGIN_M 0.05
#define ELASTIC_MARGIN_M 0.5
#define MARGIN_SHARE 0.125
enum { LARGEST_CAPACITY = 1 << 24 };
#define NO_SLOT UINT32_MAX

// ---- The tables

static size_t entry_count(const vasti_pool_tables *t) {
    return 2 * t->capacity + 1;
}

static void release_tables(const vasti_pool *pool, const vasti_pool_tables *t) {
    vasti_release(&pool->host, t->entries, entry_count(t), sizeof *t->entries);
    vasti_release(&pool->host, t->buckets, t->bucket_count, sizeof *t->buckets);
    vasti_release(&pool->host, t->free_slots, 3 * t->capacity, sizeof *t->free_slots);
    vasti_release(&pool->host, t->groups, t->capacity, sizeof *t->groups);
    vasti_release(&pool->host, t->items, t->capacity, pool->kind.item_size);
}

static uint32_t *link_to(const vasti_pool_tables *t, uint64_t key, uint64_t id, uint64_t group) {
    uint32_t *link = &t->buckets[(key ^ vasti_mix(group)) & (t->bucket_count - 1)];
    while (*link && (t->entries[*link].key != key || t->entries[*link].id != id || t->entries[*link].group != group))
        link = &t->entries[*link].next;
    return link;
}

// Entries and items keep their places. The lowest that are new are used first.
static void move_into(vasti_pool *pool, vasti_pool_tables *to) {
    const vasti_pool_tables *from = &pool->tables;
    const size_t added = to->capacity - from->capacity;
    for (size_t i = 0; i < added; i++)
        to->free_slots[i] = (uint32_t)(to->capacity - 1 - i);
    if (from->capacity) {
        memcpy(to->free_slots + added, from->free_slots, (from->capacity - pool->live_count) * sizeof(uint32_t));
        memcpy(to->groups, from->groups, from->capacity * sizeof *to->groups);
        memcpy(to->items, from->items, from->capacity * pool->kind.item_size);
    }
    pool->free_entry = 0;
    for (uint32_t i = (uint32_t)entry_count(to) - 1; i > 0; i--) {
        vasti_pool_entry *entry = &to->entries[i];
        if (i < entry_count(from) && from->entries[i].holds) {
            *entry = from->entries[i];
            entry->next = 0;
            *link_to(to, entry->key, entry->id, entry->group) = i;
        } else {
            entry->next = pool->free_entry;
            pool->free_entry = i;
        }
    }
}

static vast_result grow(vasti_pool *pool, size_t capacity, vast_error *error) {
    vasti_pool_tables t = {.capacity = capacity, .bucket_count = 1};
    while (t.bucket_count < capacity)
        t.bucket_count *= 2;
    t.entries = vasti_allocate(&pool->host, entry_count(&t), sizeof *t.entries, error);
    t.buckets = vasti_allocate(&pool->host, t.bucket_count, sizeof *t.buckets, error);
    t.free_slots = vasti_allocate(&pool->host, 3 * capacity, sizeof *t.free_slots, error);
    t.groups = vasti_allocate(&pool->host, capacity, sizeof *t.groups, error);
    t.items = vasti_allocate(&pool->host, capacity, pool->kind.item_size, error);
    if (!t.entries || !t.buckets || !t.free_slots || !t.groups || !t.items) {
        release_tables(pool, &t);
        return VAST_ERR_MEMORY;
    }
    t.left = t.free_slots + capacity;
    t.entered = t.left + capacity;
    move_into(pool, &t);
    release_tables(pool, &pool->tables);
    pool->tables = t;
    return VAST_OK;
}

vast_result vasti_pool_init(vasti_pool *pool, const vast_host *host, const vasti_pool_kind *kind, uint64_t capacity,
                            double interval_s, vast_error *error) {
    *pool = (vasti_pool){
        .host = *host, .kind = *kind, .interval_s = vasti_or(interval_s, DEFAULT_INTERVAL_S), .margin_m = MARGIN_M};
    if (!vasti_positive(pool->interval_s))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "colliders need an interval that is positive and finite");
    if (capacity > LARGEST_CAPACITY)
        return vasti_fail(error, VAST_ERR_LIMIT, "a pool holds at most %d colliders", LARGEST_CAPACITY);
    return grow(pool, capacity ? (size_t)capacity : kind->default_capacity, error);
}

void vasti_pool_release(vasti_pool *pool) {
    VASTI_RELEASE_ARRAY(&pool->host, pool->last.covers);
    VASTI_RELEASE_ARRAY(&pool->host, pool->last.holds);
    VASTI_RELEASE_ARRAY(&pool->host, pool->next.covers);
    VASTI_RELEASE_ARRAY(&pool->host, pool->next.holds);
    VASTI_RELEASE_ARRAY(&pool->host, pool->arrivals);
    VASTI_RELEASE_ARRAY(&pool->host, pool->arriving);
    release_tables(pool, &pool->tables);
}

void vasti_pool_make_elastic(vasti_pool *pool) {
    pool->is_elastic = true;
    pool->margin_m = ELASTIC_MARGIN_M;
}

// ---- Holding

static void drop_entry(vasti_pool *pool, uint32_t index) {
    vasti_pool_entry *entry = &pool->tables.entries[index];
    *link_to(&pool->tables, entry->key, entry->id, entry->group) = entry->next;
    *entry = (vasti_pool_entry){.next = pool->free_entry};
    pool->free_entry = index;
}

static vast_result pool_is_full(vasti_pool *pool) {
    pool->is_full = true;
    if (pool->is_elastic && pool->tables.capacity < LARGEST_CAPACITY)
        return VAST_ERR_LIMIT;
    return vasti_fail(pool->error, VAST_ERR_LIMIT, "the actors need more than the pool's %zu colliders",
                      pool->tables.capacity);
}

static vast_result reserve_holds(vasti_pool *pool, size_t more) {
    if (more > UINT32_MAX - pool->next.holds.count)
        return vasti_fail(pool->error, VAST_ERR_LIMIT, "the actors together have 2^32 colliders near them");
    return VASTI_RESERVE(&pool->host, pool->next.holds, pool->next.holds.count + more, pool->error);
}

bool vasti_pool_has(const vasti_pool *pool, uint64_t key, uint64_t id) {
    return pool->tables.entries[*link_to(&pool->tables, key, id, pool->searching->group)].holds > 0;
}

vast_result vasti_pool_hold(vasti_pool *pool, uint64_t key, uint64_t id, void **item) {
    const uint64_t group = pool->searching->group;
    uint32_t *link = link_to(&pool->tables, key, id, group);
    vasti_pool_entry *entries = pool->tables.entries;
    *item = NULL;
    VASTI_TRY(reserve_holds(pool, 1));
    if (!*link) {
        const size_t count = pool->arrivals.count, size = pool->kind.item_size;
        if (count == pool->tables.capacity)
            return pool_is_full(pool);
        VASTI_TRY(VASTI_RESERVE(&pool->host, pool->arrivals, count + 1, pool->error));
        VASTI_TRY(VASTI_RESERVE(&pool->host, pool->arriving, (count + 1) * size, pool->error));
        *link = pool->arrivals.items[pool->arrivals.count++] = pool->free_entry;
        pool->free_entry = entries[*link].next;
        entries[*link] = (vasti_pool_entry){.key = key, .id = id, .group = group, .slot = NO_SLOT};
        *item = pool->arriving.items + count * size;
    }
    const uint32_t last = entries[*link].last_hold;
    if (last < pool->searching->first || last >= pool->next.holds.count || pool->next.holds.items[last] != *link) {
        entries[*link].last_hold = (uint32_t)pool->next.holds.count;
        pool->next.holds.items[pool->next.holds.count++] = *link;
    }
    return VAST_OK;
}

// ---- Updating

// A search would make much the same cover again, however old this one is.
static bool is_snug(const vasti_pool *pool, const vasti_cover *old, const vast_actor *actor) {
    return !old->is_partial && old->radius_m + vasti_length(old->travel) <= actor->radius_m + 2 * pool->margin_m;
}

// A capsule is convex, so it holds the whole step if it holds both ends.
static bool still_serves(const vasti_pool *pool, const vasti_cover *old, const vast_actor *actor, double step_s) {
    if (old->group != actor->group || !(old->age_s < pool->interval_s || is_snug(pool, old, actor)))
        return false;
    const vast_dvec3 start = vasti_pos_diff(&actor->pos, &old->from), end = vasti_along(start, actor->velocity, step_s);
    const double astray_m =
        vasti_max(vasti_distance_to_path(old->travel, start), vasti_distance_to_path(old->travel, end));
    return astray_m + actor->radius_m <= old->radius_m && !pool->kind.is_dirty(pool, old);
}

static vast_result search_path(vasti_pool *pool, const vast_actor *actor, double step_s, vasti_cover *made) {
    const vast_dvec3 travel = vasti_scale(actor->velocity, pool->interval_s + step_s);
    *made = (vasti_cover){.from = actor->pos,
                          .travel = travel,
                          .radius_m = actor->radius_m + pool->margin_m + MARGIN_SHARE * vasti_length(travel),
                          .group = actor->group,
                          .first = (uint32_t)pool->next.holds.count,
                          .searched = true};
    pool->searching = made;
    return pool->kind.search(pool, made);
}

static vast_result cover_actor(vasti_pool *pool, const vast_actor *actor, size_t index, double step_s) {
    vasti_cover *made = &pool->next.covers.items[index];
    const vasti_cover *old = vasti_pool_cover(pool, index);
    const uint32_t first = (uint32_t)pool->next.holds.count;
    if (pool->is_elastic && !actor->group) {
        *made = (vasti_cover){.searched = true};
        return VAST_OK;
    }
    if (!(actor->radius_m >= 0 &&
          actor->radius_m + vasti_length(actor->velocity) * (pool->interval_s + step_s) < LARGEST_M))
        return vasti_fail(pool->error, VAST_ERR_ARGUMENT,
                          "actor %zu has a radius or a path that is NaN, negative or past 1e9 m", index);
    if (old && still_serves(pool, old, actor, step_s)) {
        *made = *old;
        made->searched = false;
        VASTI_TRY(reserve_holds(pool, old->count));
        if (old->count)
            memcpy(pool->next.holds.items + first, pool->last.holds.items + old->first, old->count * sizeof(uint32_t));
        pool->next.holds.count += old->count;
    } else {
        VASTI_TRY(search_path(pool, actor, step_s, made));
        // Actors that come together fall due apart.
        if (!old || old->group != actor->group)
            made->age_s = pool->interval_s * (double)(vasti_mix(index) >> 40) * 0x1p-24;
    }
    made->age_s += step_s;
    made->first = first;
    made->count = (uint32_t)pool->next.holds.count - first;
    return VAST_OK;
}

static bool is_replaced(const vasti_pool *pool, size_t actor) {
    return actor >= pool->next.covers.count || pool->next.covers.items[actor].searched;
}

// Adds `step`, 1 or −1, to the holds of one ledger's covers that are not in the other. Returns how many that freed.
static size_t count_holds(vasti_pool *pool, const vasti_ledger *ledger, int step) {
    size_t freed = 0;
    for (size_t actor = 0; actor < ledger->covers.count; actor++)
        for (size_t i = 0; is_replaced(pool, actor) && i < ledger->covers.items[actor].count; i++) {
            const uint32_t index = ledger->holds.items[ledger->covers.items[actor].first + i];
            pool->tables.entries[index].holds += (uint32_t)step;
            if (pool->tables.entries[index].holds == 0 && ledger == &pool->last)
                pool->tables.left[freed++] = index;
        }
    return freed;
}

// Leaves the entries that lose their last hold in `left`.
static vast_result plan(vasti_pool *pool, const vast_actor *actors, size_t count, double step_s) {
    VASTI_TRY(VASTI_RESERVE(&pool->host, pool->next.covers, count, pool->error));
    pool->next.covers.count = count;
    pool->next.holds.count = 0;
    for (size_t i = 0; i < count; i++)
        VASTI_TRY(cover_actor(pool, &actors[i], i, step_s));
    count_holds(pool, &pool->next, 1);
    pool->left_count = count_holds(pool, &pool->last, -1);
    if (pool->live_count - pool->left_count + pool->arrivals.count <= pool->tables.capacity)
        return VAST_OK;
    count_holds(pool, &pool->last, 1);
    count_holds(pool, &pool->next, -1);
    return pool_is_full(pool);
}

static void commit(vasti_pool *pool) {
    const vasti_pool_tables *t = &pool->tables;
    for (size_t i = 0; i < pool->left_count; i++) {
        const uint32_t slot = t->entries[t->left[i]].slot;
        drop_entry(pool, t->left[i]);
        t->left[i] = t->free_slots[t->capacity - pool->live_count--] = slot;
        pool->kind.empty(vasti_pool_item(pool, slot));
    }
    for (size_t i = 0; i < pool->arrivals.count; i++) {
        vasti_pool_entry *entry = &t->entries[pool->arrivals.items[i]];
        entry->slot = t->entered[i] = t->free_slots[t->capacity - ++pool->live_count];
        t->groups[entry->slot] = entry->group;
        memcpy(vasti_pool_item(pool, entry->slot), pool->arriving.items + i * pool->kind.item_size,
               pool->kind.item_size);
    }
    const vasti_ledger spent = pool->last;
    pool->last = pool->next;
    pool->next = spent;
}

vast_result vasti_pool_update(vasti_pool *pool, const vast_actor *actors, size_t count, double step_s,
                              vast_error *error) {
    if (!(step_s >= 0 && isfinite(step_s)))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the step must be finite and not negative");
    pool->error = error;
    for (;;) {
        pool->arrivals.count = 0;
        pool->is_full = false;
        const vast_result result = plan(pool, actors, count, step_s);
        if (result == VAST_OK)
            break;
        for (size_t i = 0; i < pool->arrivals.count; i++)
            drop_entry(pool, pool->arrivals.items[i]);
        if (!pool->is_full || !pool->is_elastic || pool->tables.capacity >= LARGEST_CAPACITY)
            return result;
        VASTI_TRY(grow(pool, 2 * pool->tables.capacity, error));
    }
    commit(pool);
    return VAST_OK;
}
