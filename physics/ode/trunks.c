// Collider events, applied to a bubble.
#include "bubble.h"
#include "colliders.h"

#include <vast/ode/trunks.h>

struct vast_trunks {
    vast_bubble *bubble;
    const vast_foliage *foliage;
    vast_colliders *colliders;
    const vast_obstacle *pool;
    dGeomID *slots; // For each place in the pool, its geom or NULL.
    size_t capacity;
    VASTI_ARRAY(vast_actor) actors;
    VASTI_ARRAY(dBodyID) sleepers;
    vasti_ode_colliders geoms;
    bool lacks_geoms; // The last update ran out of memory part way.
};

vast_result vast_trunks_create(vast_bubble *bubble, const vast_colliders_desc *desc, vast_trunks **out,
                               vast_error *error) {
    vast_trunks *trunks = vasti_allocate(&bubble->solver.host, 1, sizeof *trunks, error);
    if (!trunks)
        return VAST_ERR_MEMORY;
    trunks->bubble = bubble;
    vast_result result = vast_colliders_create(desc, &trunks->colliders, error);
    if (result == VAST_OK) {
        trunks->foliage = desc->foliage;
        trunks->capacity = vast_colliders_capacity(trunks->colliders);
        trunks->slots = vasti_allocate(&bubble->solver.host, trunks->capacity, sizeof *trunks->slots, error);
        result = trunks->slots ? VAST_OK : VAST_ERR_MEMORY;
    }
    if (result == VAST_OK)
        *out = trunks;
    else
        vast_trunks_destroy(trunks);
    return result;
}

void vast_trunks_destroy(vast_trunks *trunks) {
    if (!trunks)
        return;
    for (size_t i = 0; trunks->slots && i < trunks->capacity; i++)
        if (trunks->slots[i])
            vasti_ode_collider_destroy(&trunks->geoms, trunks->slots[i]);
    const vast_host *host = &trunks->bubble->solver.host;
    vasti_ode_colliders_release(&trunks->geoms, host);
    vast_colliders_destroy(trunks->colliders);
    vasti_release(host, trunks->slots, trunks->capacity, sizeof *trunks->slots);
    VASTI_RELEASE_ARRAY(host, trunks->actors);
    VASTI_RELEASE_ARRAY(host, trunks->sleepers);
    vasti_release(host, trunks, 1, sizeof *trunks);
}

static vast_result list_actors(vast_trunks *trunks, const vast_actor *others, size_t other_count, vast_error *error) {
    const vast_bubble *bubble = trunks->bubble;
    VASTI_TRY(VASTI_RESERVE(&bubble->solver.host, trunks->actors, other_count + bubble->island.bodies.count, error));
    VASTI_TRY(VASTI_RESERVE(&bubble->solver.host, trunks->sleepers, bubble->island.bodies.count, error));
    trunks->sleepers.count = 0;
    for (trunks->actors.count = 0; trunks->actors.count < other_count; trunks->actors.count++)
        trunks->actors.items[trunks->actors.count] = others[trunks->actors.count];
    for (size_t i = 0; i < bubble->island.bodies.count; i++) {
        dBodyID body = bubble->island.bodies.items[i];
        vast_body state;
        if (!dBodyGetFirstGeom(body))
            continue;
        VASTI_TRY(vast_bubble_get(bubble, body, &state, error));
        trunks->actors.items[trunks->actors.count++] =
            (vast_actor){state.pos, state.velocity, .radius_m = vasti_ode_body_reach(body)};
        if (!dBodyIsEnabled(body))
            trunks->sleepers.items[trunks->sleepers.count++] = body;
    }
    return VAST_OK;
}

// ODE wakes a body only for another body.
static void wake_round(const vast_trunks *trunks, dGeomID plant) {
    for (size_t i = 0; i < trunks->sleepers.count; i++) {
        dBodyID body = trunks->sleepers.items[i];
        dContactGeom contact;
        for (dGeomID geom = dBodyGetFirstGeom(body); geom; geom = dBodyGetNextGeom(geom))
            if (dCollide(geom, plant, 1, &contact, sizeof contact))
                dBodyEnable(body);
    }
}

static vast_result put_in(vast_trunks *trunks, size_t index, vast_error *error) {
    const vast_obstacle *obstacle = &trunks->pool[index];
    dGeomID *slot = &trunks->slots[index];
    vast_placed_triangles placed = {.pos = obstacle->volume.pos, .rotation = obstacle->volume.rotation};
    const bool is_prop = vast_obstacle_triangles(trunks->foliage, obstacle, &placed) == VAST_OK;
    const vast_engine_shape shape = {.kind = (uint32_t)obstacle->kind,
                                     .is_shared = is_prop,
                                     .half_m = obstacle->volume.half_m,
                                     .radius_m = obstacle->volume.radius_m,
                                     .vertices = placed.vertices,
                                     .vertex_count = placed.vertex_count,
                                     .indices = placed.indices,
                                     .index_count = placed.index_count,
                                     .scale = placed.scale};
    VASTI_TRY(vasti_ode_collider_create(&trunks->geoms, &trunks->bubble->solver.host, &shape, slot, error));
    dGeomSetData(*slot, slot);
    // This cannot fail: the geom is static and placeable, and its pose is valid.
    (void)vast_bubble_place(trunks->bubble, *slot, &placed.pos, &placed.rotation, NULL);
    dSpaceAdd(trunks->bubble->island.space, *slot);
    wake_round(trunks, *slot);
    return VAST_OK;
}

vast_result vast_trunks_update(vast_trunks *trunks, const vast_actor *others, size_t other_count, double step_s,
                               vast_error *error) {
    vast_collider_events events;
    VASTI_TRY(list_actors(trunks, others, other_count, error));
    VASTI_TRY(
        vast_colliders_update(trunks->colliders, trunks->actors.items, trunks->actors.count, step_s, &events, error));
    trunks->pool = events.pool;
    for (size_t i = 0; i < events.left_count; i++) {
        dGeomID *slot = &trunks->slots[events.left[i]];
        if (!*slot)
            continue;
        wake_round(trunks, *slot);
        vasti_ode_collider_destroy(&trunks->geoms, *slot);
        *slot = NULL;
    }
    const bool lacked_geoms = trunks->lacks_geoms;
    trunks->lacks_geoms = true;
    for (size_t i = 0; i < events.entered_count; i++)
        VASTI_TRY(put_in(trunks, events.entered[i], error));
    for (size_t i = 0; lacked_geoms && i < trunks->capacity; i++)
        if (trunks->pool[i].patch && !trunks->slots[i])
            VASTI_TRY(put_in(trunks, i, error));
    trunks->lacks_geoms = false;
    return VAST_OK;
}

const vast_obstacle *vast_trunks_find(const vast_trunks *trunks, dGeomID geom) {
    size_t index = ((uintptr_t)dGeomGetData(geom) - (uintptr_t)trunks->slots) / sizeof *trunks->slots;
    return index < trunks->capacity && trunks->slots[index] == geom ? &trunks->pool[index] : NULL;
}
