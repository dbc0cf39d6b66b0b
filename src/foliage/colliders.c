// The plants near actors, as a pool.
#include "foliage/colliders.h"
#include "base/desc.h"
#include "base/hash.h"
#include "foliage/search.h"
#include "space/fixed.h"

#include <string.h>

enum { DEFAULT_CAPACITY = 4096 };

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

static vast_result hold(void *pool, const vasti_found *found) {
    void *item;
    VASTI_TRY(vasti_pool_hold(pool, key_of(found), found->patch->ids[found->index], &item));
    if (item)
        *(vast_obstacle *)item = vasti_obstacle_of(found);
    return VAST_OK;
}

static vast_result search(vasti_pool *pool, vasti_cover *cover) {
    const vast_dvec3 half = vasti_scale(cover->travel, 0.5);
    const vasti_solid capsule = vasti_capsule(half, half, cover->radius_m);
    vast_volume region = {cover->from, capsule.rotation, capsule.half, capsule.radius};
    if (vast_pos_add(&cover->from, &half, &region.pos) != VAST_OK)
        return vasti_fail(pool->error, VAST_ERR_RANGE, "an actor is " VASTI_RANGE_TEXT);
    return vasti_search(((vast_colliders *)pool)->foliage, &region, VAST_QUERY_SOLID, hold, pool);
}

bool vasti_foliage_changed_near(const vast_foliage *foliage, uint64_t seen, const vast_pos *from, vast_dvec3 travel,
                                double radius_m) {
    if (foliage->dirty_count - seen > VASTI_DIRTY_REGIONS_KEPT)
        return true;
    for (uint64_t i = seen; i < foliage->dirty_count; i++) {
        const vasti_dirty_region *region = &foliage->dirty_regions[i % VASTI_DIRTY_REGIONS_KEPT];
        const vast_dvec3 centre = vasti_add(vasti_pos_diff(&region->corner, from), region->centre);
        const double reach_m = radius_m + region->radius_m;
        if (fabs(centre.x) <= reach_m + fabs(travel.x) && vasti_distance_to_path(travel, centre) <= reach_m)
            return true;
    }
    return false;
}

static bool is_dirty(const vasti_pool *pool, const vasti_cover *cover) {
    const vast_colliders *colliders = (const vast_colliders *)pool;
    return vasti_foliage_changed_near(colliders->foliage, colliders->dirty_seen, &cover->from, cover->travel,
                                      cover->radius_m);
}

static void empty(void *obstacle) {
    ((vast_obstacle *)obstacle)->patch = NULL;
}

vast_result vast_colliders_create(const vast_colliders_desc *desc, vast_colliders **out, vast_error *error) {
    const vasti_pool_kind kind = {sizeof(vast_obstacle), DEFAULT_CAPACITY, search, is_dirty, empty};
    vast_colliders_desc own;
    VASTI_READ(vast_colliders_desc, &own, desc, error);
    if (!own.foliage)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "colliders need a foliage");
    vast_colliders *colliders = vasti_allocate(&own.foliage->host, 1, sizeof *colliders, error);
    if (!colliders)
        return VAST_ERR_MEMORY;
    colliders->foliage = own.foliage;
    const vast_result result =
        vasti_pool_init(&colliders->pool, &own.foliage->host, &kind, own.capacity, own.interval_s, error);
    if (result == VAST_OK)
        *out = colliders;
    else
        vast_colliders_destroy(colliders);
    return result;
}

void vast_colliders_destroy(vast_colliders *colliders) {
    if (!colliders)
        return;
    const vast_host host = colliders->pool.host;
    vasti_pool_release(&colliders->pool);
    vasti_release(&host, colliders, 1, sizeof *colliders);
}

size_t vast_colliders_capacity(const vast_colliders *colliders) {
    return colliders->pool.tables.capacity;
}

uint64_t vast_colliders_group(const vast_colliders *colliders, uint32_t slot) {
    return slot < colliders->pool.tables.capacity ? colliders->pool.tables.groups[slot] : 0;
}

vast_result vast_colliders_update(vast_colliders *colliders, const vast_actor *actors, size_t actor_count,
                                  double step_s, vast_collider_events *events, vast_error *error) {
    const vasti_pool *pool = &colliders->pool;
    VASTI_TRY(vasti_pool_update(&colliders->pool, actors, actor_count, step_s, error));
    colliders->dirty_seen = colliders->foliage->dirty_count;
    *events = (vast_collider_events){.left = pool->tables.left,
                                     .left_count = pool->left_count,
                                     .entered = pool->tables.entered,
                                     .entered_count = pool->arrivals.count,
                                     .pool = vasti_pool_item(pool, 0),
                                     .live_count = pool->live_count};
    return VAST_OK;
}
