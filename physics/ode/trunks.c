// Collider events, applied to a pool of ODE's geoms.
#include "prop_meshes.h"

#include <vast/ode/trunks.h>

// A slot keeps the geoms that it has had, so a steady frame makes none. A prop's goes when it does.
typedef struct slot {
    dGeomID capsule, box, live;
} slot;

struct vast_trunks {
    vast_bubble *bubble;
    const vast_foliage *foliage;
    vast_colliders *colliders;
    const vast_obstacle *pool;
    slot *slots;
    size_t capacity;
    VASTI_ARRAY(vast_actor) actors;
    VASTI_ARRAY(dBodyID) sleepers;
    vasti_prop_meshes meshes;
    bool lacks_geoms; // The last update ran out of memory part way.
};

vast_result vast_trunks_create(vast_bubble *bubble, const vast_colliders_desc *desc, vast_trunks **out,
                               vast_error *error) {
    vast_trunks *trunks = vasti_allocate(&bubble->host, 1, sizeof *trunks, error);
    if (!trunks)
        return VAST_ERR_MEMORY;
    trunks->bubble = bubble;
    vast_result result = vast_colliders_create(desc, &trunks->colliders, error);
    if (result == VAST_OK) {
        trunks->foliage = desc->foliage;
        trunks->capacity = vast_colliders_capacity(trunks->colliders);
        trunks->slots = vasti_allocate(&bubble->host, trunks->capacity, sizeof *trunks->slots, error);
        result = trunks->slots ? VAST_OK : VAST_ERR_MEMORY;
    }
    if (result == VAST_OK)
        *out = trunks;
    else
        vast_trunks_destroy(trunks);
    return result;
}

static void take_out(vast_trunks *trunks, slot *s) {
    dSpaceRemove(trunks->bubble->space, s->live);
    if (dGeomGetClass(s->live) == dTriMeshClass)
        vasti_prop_geom_destroy(&trunks->meshes, s->live);
    s->live = NULL;
}

void vast_trunks_destroy(vast_trunks *trunks) {
    if (!trunks)
        return;
    for (size_t i = 0; trunks->slots && i < trunks->capacity; i++) {
        if (trunks->slots[i].live)
            take_out(trunks, &trunks->slots[i]);
        if (trunks->slots[i].capsule)
            dGeomDestroy(trunks->slots[i].capsule);
        if (trunks->slots[i].box)
            dGeomDestroy(trunks->slots[i].box);
    }
    const vast_host *host = &trunks->bubble->host;
    vasti_prop_meshes_release(&trunks->meshes, host);
    vast_colliders_destroy(trunks->colliders);
    vasti_release(host, trunks->slots, trunks->capacity, sizeof *trunks->slots);
    VASTI_RELEASE_ARRAY(host, trunks->actors);
    VASTI_RELEASE_ARRAY(host, trunks->sleepers);
    vasti_release(host, trunks, 1, sizeof *trunks);
}

// From a body's centre to the farthest corner of its geoms' bounds.
static double reach_of(dBodyID body) {
    const dReal *centre = dBodyGetPosition(body);
    double square = 0;
    for (dGeomID geom = dBodyGetFirstGeom(body); geom; geom = dBodyGetNextGeom(geom)) {
        dReal bounds[VASTI_BOUNDS];
        double sum = 0;
        dGeomGetAABB(geom, bounds);
        for (int axis = 0; axis < 3; axis++) {
            double far = vasti_max(centre[axis] - bounds[2 * axis], bounds[2 * axis + 1] - centre[axis]);
            sum += far * far;
        }
        square = vasti_max(square, sum);
    }
    return sqrt(square);
}

static vast_result list_actors(vast_trunks *trunks, const vast_actor *others, size_t other_count, vast_error *error) {
    const vast_bubble *bubble = trunks->bubble;
    VASTI_TRY(VASTI_RESERVE(&bubble->host, trunks->actors, other_count + bubble->bodies.count, error));
    VASTI_TRY(VASTI_RESERVE(&bubble->host, trunks->sleepers, bubble->bodies.count, error));
    trunks->sleepers.count = 0;
    for (trunks->actors.count = 0; trunks->actors.count < other_count; trunks->actors.count++)
        trunks->actors.items[trunks->actors.count] = others[trunks->actors.count];
    for (size_t i = 0; i < bubble->bodies.count; i++) {
        dBodyID body = bubble->bodies.items[i];
        vast_body state;
        if (!dBodyGetFirstGeom(body))
            continue;
        VASTI_TRY(vast_bubble_get(bubble, body, &state, error));
        trunks->actors.items[trunks->actors.count++] =
            (vast_actor){state.pos, state.velocity, .radius_m = reach_of(body)};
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

static dGeomID shape_geom(slot *s, const vast_obstacle *obstacle) {
    vast_dvec3 half = obstacle->volume.half_m;
    double radius = obstacle->volume.radius_m;
    if (obstacle->kind == VAST_SHAPE_BOX) {
        s->box = s->box ? s->box : dCreateBox(NULL, 1, 1, 1);
        dGeomBoxSetLengths(s->box, 2 * (half.x + radius), 2 * (half.y + radius), 2 * (half.z + radius));
        return s->box;
    }
    s->capsule = s->capsule ? s->capsule : dCreateCapsule(NULL, 1, 1);
    dGeomCapsuleSetParams(s->capsule, radius, 2 * half.z);
    return s->capsule;
}

static vast_result put_in(vast_trunks *trunks, size_t index, vast_error *error) {
    const vast_obstacle *obstacle = &trunks->pool[index];
    slot *s = &trunks->slots[index];
    vast_placed_triangles placed = {.pos = obstacle->volume.pos, .rotation = obstacle->volume.rotation};
    if (vast_obstacle_triangles(trunks->foliage, obstacle, &placed) == VAST_OK)
        VASTI_TRY(vasti_prop_geom_create(&trunks->meshes, &trunks->bubble->host, &placed, &s->live, error));
    else
        s->live = shape_geom(s, obstacle);
    dGeomSetData(s->live, s);
    // This cannot fail: the geom is static and placeable, and its pose is valid.
    (void)vast_bubble_place(trunks->bubble, s->live, &placed.pos, &placed.rotation, NULL);
    dSpaceAdd(trunks->bubble->space, s->live);
    wake_round(trunks, s->live);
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
        slot *s = &trunks->slots[events.left[i]];
        if (!s->live)
            continue;
        wake_round(trunks, s->live);
        take_out(trunks, s);
    }
    const bool lacked_geoms = trunks->lacks_geoms;
    trunks->lacks_geoms = true;
    for (size_t i = 0; i < events.entered_count; i++)
        VASTI_TRY(put_in(trunks, events.entered[i], error));
    for (size_t i = 0; lacked_geoms && i < trunks->capacity; i++)
        if (trunks->pool[i].patch && !trunks->slots[i].live)
            VASTI_TRY(put_in(trunks, i, error));
    trunks->lacks_geoms = false;
    return VAST_OK;
}

const vast_obstacle *vast_trunks_find(const vast_trunks *trunks, dGeomID geom) {
    size_t index = ((uintptr_t)dGeomGetData(geom) - (uintptr_t)trunks->slots) / sizeof *trunks->slots;
    return index < trunks->capacity && trunks->slots[index].live == geom ? &trunks->pool[index] : NULL;
}
