// Each actor holds the plants within a capsule round the path that it is on. A plant has a slot while any actor holds
// it.
#include "base/desc.h"
#include "base/hash.h"
#include "foliage/search.h"
#include "space/fixed.h"

#include <string.h>

#define DEFAULT_INTERVAL_S 0.25
#define LARGEST_M 1e9
// A cover is wider than its actor by this, and by a share of its length, so that trembling and turning stay inside it.
#define MARGIN_M 0.05
#define MARGIN_SHARE 0.125
enum { DEFAULT_CAPACITY = 4096, LARGEST_CAPACITY = 1 << 24 };
#define NO_SLOT UINT32_MAX

// A plant that is held. Entries count from 1, so that 0 ends a chain.
typedef struct entry {
    uint64_t key, id;
    uint32_t next, holds, slot;
} entry;

typedef struct cover {
    vast_pos from;
    vast_dvec3 travel;
    double radius_m, age_s;
    size_t first, count; // Of the holds.
    bool searched;       // In the update that made it.
} cover;

// What the actors hold. An update writes the next ledger, so a failure leaves the last as it was.
typedef struct ledger {
    VASTI_ARRAY(cover) covers;
    VASTI_ARRAY(uint32_t) holds;
} ledger;

typedef struct arrival {
    uint32_t entry;
    vast_obstacle obstacle;
} arrival;

struct vast_colliders {
    vast_host host;
    const vast_foliage *foliage;
    size_t capacity, bucket_count, live_count;
    double interval_s;
    uint64_t dirty_seen;
    ledger last, next;
    VASTI_ARRAY(arrival) arrivals;
    vast_error *error; // Of the update in hand.
    entry *entries;    // Enough for a full pool and as many arrivals.
    uint32_t *buckets, free_entry;
    vast_obstacle *pool;
    uint32_t *free_slots; // A stack of `capacity − live_count`.
    uint32_t *left, *entered;
};

static size_t entry_count(const vast_colliders *c) {
    return 2 * c->capacity + 1;
}

vast_result vast_colliders_create(const vast_colliders_desc *desc, vast_colliders **out, vast_error *error) {
    vast_colliders_desc own;
    VASTI_READ(vast_colliders_desc, &own, desc, error);
    if (!own.foliage || !vasti_positive(vasti_or(own.interval_s, DEFAULT_INTERVAL_S)))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "colliders need a foliage, and an interval that is positive and finite");
    if (own.capacity > LARGEST_CAPACITY)
        return vasti_fail(error, VAST_ERR_LIMIT, "a pool holds at most %d colliders", LARGEST_CAPACITY);
    const vast_host *host = &own.foliage->host;
    vast_colliders *c = vasti_allocate(host, 1, sizeof *c, error);
    if (!c)
        return VAST_ERR_MEMORY;
    *c = (vast_colliders){.host = *host,
                          .foliage = own.foliage,
                          .capacity = own.capacity ? own.capacity : DEFAULT_CAPACITY,
                          .bucket_count = 1,
                          .interval_s = vasti_or(own.interval_s, DEFAULT_INTERVAL_S),
                          .free_entry = 1};
    while (c->bucket_count < c->capacity)
        c->bucket_count *= 2;
    c->entries = vasti_allocate(host, entry_count(c), sizeof *c->entries, error);
    c->buckets = vasti_allocate(host, c->bucket_count, sizeof *c->buckets, error);
    c->pool = vasti_allocate(host, c->capacity, sizeof *c->pool, error);
    c->free_slots = vasti_allocate(host, 3 * c->capacity, sizeof *c->free_slots, error);
    if (!c->entries || !c->buckets || !c->pool || !c->free_slots) {
        vast_colliders_destroy(c);
        return VAST_ERR_MEMORY;
    }
    c->left = c->free_slots + c->capacity;
    c->entered = c->left + c->capacity;
    for (uint32_t i = 0; i < c->capacity; i++)
        c->free_slots[i] = (uint32_t)c->capacity - 1 - i;
    for (uint32_t i = 1; i + 1 < entry_count(c); i++)
        c->entries[i].next = i + 1;
    *out = c;
    return VAST_OK;
}

void vast_colliders_destroy(vast_colliders *colliders) {
    if (!colliders)
        return;
    vast_colliders c = *colliders;
    VASTI_RELEASE_ARRAY(&c.host, c.last.covers);
    VASTI_RELEASE_ARRAY(&c.host, c.last.holds);
    VASTI_RELEASE_ARRAY(&c.host, c.next.covers);
    VASTI_RELEASE_ARRAY(&c.host, c.next.holds);
    VASTI_RELEASE_ARRAY(&c.host, c.arrivals);
    vasti_release(&c.host, c.entries, entry_count(&c), sizeof *c.entries);
    vasti_release(&c.host, c.buckets, c.bucket_count, sizeof *c.buckets);
    vasti_release(&c.host, c.pool, c.capacity, sizeof *c.pool);
    vasti_release(&c.host, c.free_slots, 3 * c.capacity, sizeof *c.free_slots);
    vasti_release(&c.host, colliders, 1, sizeof c);
}

size_t vast_colliders_capacity(const vast_colliders *colliders) {
    return colliders->capacity;
}

// Differs for a plant that was put back elsewhere under the same id, and stays when an edit moves its patch's corner.
static uint64_t key_of(const vasti_found *found) {
    const vast_patch *patch = found->patch;
    const vast_plant *plant = &patch->plants[found->index];
    uint32_t steps[3];
    vasti_plant_steps(plant, steps);
    uint64_t key = vasti_combine(vasti_mix(patch->serial), patch->ids[found->index]);
    for (int axis = 0; axis < 3; axis++) {
        uint64_t bits;
        memcpy(&bits, &(double){patch->corner_steps[axis] + steps[axis]}, sizeof bits);
        key = vasti_combine(key, bits);
    }
    key = vasti_combine(key, (uint64_t)plant->words[2] << 32 | (plant->words[3] & 0xffff) << 16 | found->species);
    return vasti_has_own_shape(patch, found->index) ? vast_hash(key, &patch->shapes[found->index], sizeof(vast_shape))
                                                    : key;
}

static uint32_t *link_to(vast_colliders *c, uint64_t key, uint64_t id) {
    uint32_t *link = &c->buckets[key & (c->bucket_count - 1)];
    while (*link && (c->entries[*link].key != key || c->entries[*link].id != id))
        link = &c->entries[*link].next;
    return link;
}

static void drop_entry(vast_colliders *c, uint32_t index) {
    entry *e = &c->entries[index];
    *link_to(c, e->key, e->id) = e->next;
    *e = (entry){.next = c->free_entry, .slot = NO_SLOT};
    c->free_entry = index;
}

static vast_result pool_is_full(const vast_colliders *c) {
    return vasti_fail(c->error, VAST_ERR_LIMIT, "the actors need more than the pool's %zu colliders", c->capacity);
}

static vast_result hold(void *user, const vasti_found *found) {
    vast_colliders *c = user;
    uint64_t key = key_of(found), id = found->patch->ids[found->index];
    uint32_t *link = link_to(c, key, id);
    VASTI_TRY(VASTI_RESERVE(&c->host, c->next.holds, c->next.holds.count + 1, c->error));
    if (!*link) {
        if (c->arrivals.count == c->capacity)
            return pool_is_full(c);
        VASTI_TRY(VASTI_RESERVE(&c->host, c->arrivals, c->arrivals.count + 1, c->error));
        *link = c->free_entry;
        c->free_entry = c->entries[*link].next;
        c->entries[*link] = (entry){.key = key, .id = id, .slot = NO_SLOT};
        c->arrivals.items[c->arrivals.count++] = (arrival){*link, vasti_obstacle_of(found)};
    }
    c->next.holds.items[c->next.holds.count++] = *link;
    return VAST_OK;
}

static double distance_to_path(const cover *path, vast_dvec3 point) {
    double square = vasti_dot(path->travel, path->travel),
           along = square > 0 ? vasti_clamp(vasti_dot(point, path->travel) / square, 0, 1) : 0;
    return vasti_length(vasti_sub(point, vasti_scale(path->travel, along)));
}

static bool is_dirty(const vast_colliders *c, const cover *old) {
    if (c->foliage->dirty_count - c->dirty_seen > VASTI_DIRTY_REGIONS_KEPT)
        return true;
    for (uint64_t i = c->dirty_seen; i < c->foliage->dirty_count; i++) {
        const vasti_dirty_region *region = &c->foliage->dirty_regions[i % VASTI_DIRTY_REGIONS_KEPT];
        vast_dvec3 centre = vasti_add(vasti_pos_diff(&region->corner, &old->from), region->centre);
        if (distance_to_path(old, centre) <= old->radius_m + region->radius_m)
            return true;
    }
    return false;
}

// A capsule is convex, so it holds the whole step if it holds both ends.
static bool still_serves(const vast_colliders *c, const cover *old, const vast_actor *actor, double step_s) {
    vast_dvec3 start = vasti_pos_diff(&actor->pos, &old->from),
               end = vasti_add(start, vasti_scale(actor->velocity, step_s));
    return old->age_s < c->interval_s &&
           vasti_max(distance_to_path(old, start), distance_to_path(old, end)) + actor->radius_m <= old->radius_m &&
           !is_dirty(c, old);
}

static vast_result search_path(vast_colliders *c, const vast_actor *actor, double step_s, cover *made) {
    vast_dvec3 travel = vasti_scale(actor->velocity, c->interval_s + step_s), half = vasti_scale(travel, 0.5);
    *made = (cover){.from = actor->pos,
                    .travel = travel,
                    .radius_m = actor->radius_m + MARGIN_M + MARGIN_SHARE * vasti_length(travel),
                    .searched = true};
    vasti_solid capsule = vasti_capsule(half, half, made->radius_m);
    vast_volume region = {actor->pos, capsule.rotation, capsule.half, capsule.radius};
    if (vast_pos_add(&actor->pos, &half, &region.pos) != VAST_OK)
        return vasti_fail(c->error, VAST_ERR_RANGE, "an actor is " VASTI_RANGE_TEXT);
    return vasti_search(c->foliage, &region, VAST_QUERY_SOLID, hold, c);
}

static vast_result cover_actor(vast_colliders *c, const vast_actor *actor, size_t index, double step_s) {
    if (!(actor->radius_m >= 0 &&
          actor->radius_m + vasti_length(actor->velocity) * (c->interval_s + step_s) < LARGEST_M))
        return vasti_fail(c->error, VAST_ERR_ARGUMENT,
                          "actor %zu has a radius or a path that is NaN, negative or past 1e9 m", index);
    cover *made = &c->next.covers.items[index];
    size_t first = c->next.holds.count;
    if (index < c->last.covers.count && still_serves(c, &c->last.covers.items[index], actor, step_s)) {
        *made = c->last.covers.items[index];
        made->searched = false;
        VASTI_TRY(VASTI_RESERVE(&c->host, c->next.holds, first + made->count, c->error));
        if (made->count)
            memcpy(c->next.holds.items + first, c->last.holds.items + made->first, made->count * sizeof(uint32_t));
        c->next.holds.count += made->count;
    } else {
        VASTI_TRY(search_path(c, actor, step_s, made));
        // Actors that come together fall due apart.
        if (index >= c->last.covers.count)
            made->age_s = c->interval_s * (double)(vasti_mix(index) >> 40) * 0x1p-24;
    }
    made->age_s += step_s;
    made->first = first;
    made->count = c->next.holds.count - first;
    return VAST_OK;
}

static bool is_replaced(const vast_colliders *c, size_t actor) {
    return actor >= c->next.covers.count || c->next.covers.items[actor].searched;
}

// Adds `step`, 1 or −1, to the holds of one ledger's covers that are not in the other. Returns how many that freed.
static size_t count_holds(vast_colliders *c, const ledger *l, int step) {
    size_t freed = 0;
    for (size_t actor = 0; actor < l->covers.count; actor++)
        for (size_t i = 0; is_replaced(c, actor) && i < l->covers.items[actor].count; i++) {
            uint32_t index = l->holds.items[l->covers.items[actor].first + i];
            c->entries[index].holds += (uint32_t)step;
            if (c->entries[index].holds == 0 && l == &c->last)
                c->left[freed++] = index;
        }
    return freed;
}

// Leaves the entries that lose their last hold in `left`.
static vast_result plan(vast_colliders *c, const vast_actor *actors, size_t count, double step_s, size_t *left_count) {
    VASTI_TRY(VASTI_RESERVE(&c->host, c->next.covers, count, c->error));
    c->next.covers.count = count;
    c->next.holds.count = 0;
    for (size_t i = 0; i < count; i++) {
        VASTI_CHECK_RESERVED(vast_actor, &actors[i], c->error);
        VASTI_TRY(cover_actor(c, &actors[i], i, step_s));
    }
    count_holds(c, &c->next, 1);
    *left_count = count_holds(c, &c->last, -1);
    if (c->live_count - *left_count + c->arrivals.count <= c->capacity)
        return VAST_OK;
    count_holds(c, &c->last, 1);
    count_holds(c, &c->next, -1);
    return pool_is_full(c);
}

static void commit(vast_colliders *c, size_t left_count) {
    for (size_t i = 0; i < left_count; i++) {
        uint32_t slot = c->entries[c->left[i]].slot;
        drop_entry(c, c->left[i]);
        c->left[i] = c->free_slots[c->capacity - c->live_count--] = slot;
        c->pool[slot].patch = NULL;
    }
    for (size_t i = 0; i < c->arrivals.count; i++) {
        uint32_t slot = c->entered[i] = c->free_slots[c->capacity - ++c->live_count];
        c->entries[c->arrivals.items[i].entry].slot = slot;
        c->pool[slot] = c->arrivals.items[i].obstacle;
    }
    ledger spent = c->last;
    c->last = c->next;
    c->next = spent;
    c->dirty_seen = c->foliage->dirty_count;
}

vast_result vast_colliders_update(vast_colliders *colliders, const vast_actor *actors, size_t actor_count,
                                  double step_s, vast_collider_events *events, vast_error *error) {
    if (!(step_s >= 0 && isfinite(step_s)))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the step must be finite and not negative");
    size_t left_count = 0;
    colliders->error = error;
    colliders->arrivals.count = 0;
    vast_result result = plan(colliders, actors, actor_count, step_s, &left_count);
    if (result != VAST_OK) {
        for (size_t i = 0; i < colliders->arrivals.count; i++)
            drop_entry(colliders, colliders->arrivals.items[i].entry);
        return result;
    }
    commit(colliders, left_count);
    *events = (vast_collider_events){colliders->left,           left_count,      colliders->entered,
                                     colliders->arrivals.count, colliders->pool, .live_count = colliders->live_count};
    return VAST_OK;
}
