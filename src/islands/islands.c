// Making a `vast_islands`, and telling it of bodies.
#include "base/desc.h"
#include "islands/tree.h"

// The arrays that are several times as long still have 32-bit counts.
#define MOST_BODIES (UINT32_C(1) << 28)

static vast_result read_setting(double *value, double fallback, double least, const char *name, vast_error *error) {
    *value = vasti_or(*value, fallback);
    if (!(*value >= least && *value <= 1e9))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the islands' %s is from %g to 1e9, not %g", name, least, *value);
    return VAST_OK;
}

vast_result vast_islands_create(const vast_islands_desc *given, vast_islands **out, vast_error *error) {
    vast_islands_desc desc;
    vast_host host;
    VASTI_READ(vast_islands_desc, &desc, given, error);
    VASTI_TRY(vasti_host_read(&host, desc.host, error));
    VASTI_TRY(read_setting(&desc.margin_m, 2, 0, "margin_m", error));
    VASTI_TRY(read_setting(&desc.lead_s, 0.1, 0, "lead_s", error));
    VASTI_TRY(read_setting(&desc.hold_s, 2, 0, "hold_s", error));
    VASTI_TRY(read_setting(&desc.boundary_m, 32, 0, "boundary_m", error));
    VASTI_TRY(read_setting(&desc.speed_boundary_m_s, 100, 0, "speed_boundary_m_s", error));
    VASTI_TRY(read_setting(&desc.bound_m, 1024, 2, "bound_m", error));
    if (!vasti_fixed_valid(desc.time))
        return vasti_fail(error, VAST_ERR_RANGE, "the islands' time is out of range");
    vast_islands *s = vasti_allocate(&host, 1, sizeof *s, error);
    if (!s)
        return VAST_ERR_MEMORY;
    s->host = host;
    s->desc = desc;
    s->desc.host = &s->host;
    s->root = s->unused_slot = s->unused_world = VASTI_NO_INDEX;
    s->slack_m = vasti_min(desc.margin_m / 2, vasti_min(desc.boundary_m / 16, desc.bound_m / 64));
    s->slack_m_s = vasti_min(desc.speed_boundary_m_s / 32, 4 * s->slack_m);
    *out = s;
    return VAST_OK;
}

void vast_islands_destroy(vast_islands *s) {
    if (!s)
        return;
    const vast_host host = s->host;
    VASTI_RELEASE_ARRAY(&host, s->balls);
    VASTI_RELEASE_ARRAY(&host, s->slots);
    VASTI_RELEASE_ARRAY(&host, s->nodes);
    VASTI_RELEASE_ARRAY(&host, s->clusters);
    VASTI_RELEASE_ARRAY(&host, s->islands);
    VASTI_RELEASE_ARRAY(&host, s->node_vacancies.used);
    VASTI_RELEASE_ARRAY(&host, s->cluster_vacancies.used);
    VASTI_RELEASE_ARRAY(&host, s->island_vacancies.used);
    VASTI_RELEASE_ARRAY(&host, s->worlds);
    VASTI_RELEASE_ARRAY(&host, s->active);
    VASTI_RELEASE_ARRAY(&host, s->watched);
    VASTI_RELEASE_ARRAY(&host, s->notes);
    VASTI_RELEASE_ARRAY(&host, s->keys);
    VASTI_RELEASE_ARRAY(&host, s->sorted_keys);
    VASTI_RELEASE_ARRAY(&host, s->set_extents);
    VASTI_RELEASE_ARRAY(&host, s->parts);
    VASTI_RELEASE_ARRAY(&host, s->events);
    const vasti_indices lists[] = {s->loose, s->linked, s->sets, s->joined, s->measured, s->moved, s->changed_worlds};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        VASTI_RELEASE_ARRAY(&host, lists[i]);
    vasti_release(&host, s, 1, sizeof *s);
}

// ---- Bodies

vast_result vasti_refuse_body(vast_dvec3 pos_m, vast_dvec3 velocity, double radius_m, uint64_t flags,
                              vast_error *error) {
    if (flags > VASTI_BODY_PUBLIC)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a body has flags that are not VAST_BODY_*");
    if (!(radius_m >= 0) || isinf(radius_m))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a body's radius is zero or more, not %g", radius_m);
    if (!vasti_finite(pos_m) || !vasti_finite(velocity))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a body's position or velocity is not finite");
    return vasti_fail(error, VAST_ERR_LIMIT, "a body's radius, speed and place in its island add up to more than %g",
                      VASTI_ISLAND_LIMIT);
}

static vast_result check_body(const vast_island_body *body, vast_error *error) {
    VASTI_CHECK_RESERVED(vast_island_body, body, error);
    if (!vasti_pos_valid(&body->pos))
        return vasti_fail(error, VAST_ERR_RANGE, "a body is " VASTI_RANGE_TEXT);
    if (!vasti_body_is_in_limits((vast_dvec3){0}, body->velocity, body->radius_m, body->flags))
        return vasti_refuse_body((vast_dvec3){0}, body->velocity, body->radius_m, body->flags, error);
    return VAST_OK;
}

vast_result vasti_refuse_body_id(vast_body_id id, vast_error *error) {
    return vasti_fail(error, VAST_ERR_STALE, "body %lu of generation %lu was removed, or never added",
                      (unsigned long)id.slot, (unsigned long)id.generation);
}

// An island that has lost its bodies lasts until the next update, so there may be more islands than bodies.
static vast_result reserve(vast_islands *s, size_t bodies, vast_error *error) {
    size_t islands = s->island_count < bodies ? bodies : s->island_count + 1;
    VASTI_TRY(VASTI_RESERVE(&s->host, s->balls, bodies, error));
    VASTI_TRY(VASTI_RESERVE(&s->host, s->slots, bodies, error));
    VASTI_TRY(VASTI_RESERVE(&s->host, s->nodes, 2 * bodies, error));
    VASTI_TRY(VASTI_RESERVE(&s->host, s->clusters, bodies, error));
    VASTI_TRY(VASTI_RESERVE(&s->host, s->loose, bodies, error));
    VASTI_TRY(VASTI_RESERVE(&s->host, s->islands, islands, error));
    VASTI_TRY(vasti_vacancies_reserve(&s->node_vacancies, &s->host, 2 * bodies, error));
    VASTI_TRY(vasti_vacancies_reserve(&s->cluster_vacancies, &s->host, bodies, error));
    VASTI_TRY(vasti_vacancies_reserve(&s->island_vacancies, &s->host, islands, error));
    return VASTI_RESERVE(&s->host, s->active, islands, error);
}

// In an island of its own, whose origin is exactly at it and stands still until the next update.
static void put_in(vast_islands *s, uint32_t body, const vast_island_body *state, uint32_t world) {
    s->balls.items[body] = (vasti_ball){.motion = vasti_motion_of((vast_dvec3){0}, state->velocity),
                                        .radius_m = state->radius_m,
                                        .flags = (uint32_t)state->flags | VASTI_BODY_TELEPORTED,
                                        .world = world};
    uint32_t island = vasti_island_create(s, &(vasti_island_origin){.pos = state->pos});
    s->islands.items[island].count = 1;
    vasti_cluster_create(s, vasti_tree_build(s, &(vasti_tree_key){.item = body}, 1, island), s->clock_s);
}

static void take_out(vast_islands *s, uint32_t body) {
    uint32_t index = s->slots.items[body].leaf;
    vasti_island_node *leaf = &s->nodes.items[index];
    uint32_t island = leaf->island, *link = &leaf->child[1];
    while (*link != body)
        link = &s->slots.items[*link].next;
    *link = s->slots.items[body].next;
    if (leaf->child[1] != VASTI_NO_INDEX) {
        vasti_tree_touch(s, index);
    } else {
        if (leaf->cluster != VASTI_NO_INDEX)
            vasti_cluster_destroy(s, leaf->cluster);
        else
            vasti_tree_detach(s, index);
        vasti_tree_free(s, index);
    }
    vasti_island_stir(s, island);
    if (!--s->islands.items[island].count && s->islands.items[island].world == VASTI_NO_INDEX)
        vasti_island_destroy(s, island);
}

vast_result vast_islands_add(vast_islands *s, const vast_island_body *body, vast_body_id *out, vast_error *error) {
    VASTI_TRY(check_body(body, error));
    uint32_t slot = s->unused_slot;
    if (slot == VASTI_NO_INDEX && s->slots.count == MOST_BODIES)
        return vasti_fail(error, VAST_ERR_LIMIT, "islands hold at most 2^28 bodies");
    VASTI_TRY(reserve(s, s->slots.count + (slot == VASTI_NO_INDEX), error));
    if (slot == VASTI_NO_INDEX) {
        slot = (uint32_t)s->slots.count++;
        s->slots.items[slot].generation = 1;
    } else {
        s->unused_slot = s->slots.items[slot].next;
    }
    put_in(s, slot, body, VASTI_NO_INDEX);
    *out = (vast_body_id){slot, s->slots.items[slot].generation};
    return VAST_OK;
}

vast_result vast_islands_remove(vast_islands *s, vast_body_id body) {
    if (!vasti_body_is_live(s, body))
        return VAST_ERR_STALE;
    take_out(s, body.slot);
    s->slots.items[body.slot] = (vasti_body_slot){
        .generation = vasti_next_generation(body.generation), .leaf = VASTI_NO_INDEX, .next = s->unused_slot};
    s->unused_slot = body.slot;
    return VAST_OK;
}

vast_result vast_islands_set(vast_islands *s, vast_body_id body, const vast_island_body *state, vast_error *error) {
    if (!vasti_body_is_live(s, body))
        return vasti_refuse_body_id(body, error);
    VASTI_TRY(check_body(state, error));
    VASTI_TRY(reserve(s, s->slots.count, error));
    take_out(s, body.slot);
    put_in(s, body.slot, state, s->balls.items[body.slot].world);
    return VAST_OK;
}

vast_result vast_islands_get(const vast_islands *s, vast_body_id body, vast_island_body *state,
                             vast_island_id *island) {
    if (!vasti_body_is_live(s, body))
        return VAST_ERR_STALE;
    const vasti_ball *ball = &s->balls.items[body.slot];
    if (state) {
        const vasti_island_origin *origin = &s->islands.items[vasti_island_of(s, body.slot)].origin;
        vast_island_body exact = {.velocity = vasti_add(origin->velocity, vasti_dvec3_of(ball->motion.velocity)),
                                  .radius_m = ball->radius_m,
                                  .flags = ball->flags & VASTI_BODY_PUBLIC};
        vast_dvec3 pos_m = vasti_dvec3_of(ball->motion.pos);
        VASTI_TRY(vast_pos_add(&origin->pos, &pos_m, &exact.pos));
        *state = exact;
    }
    if (island)
        *island = ball->world == VASTI_NO_INDEX
                      ? (vast_island_id){0}
                      : (vast_island_id){ball->world, s->worlds.items[ball->world].generation};
    return VAST_OK;
}

vast_result vast_islands_origin(const vast_islands *s, vast_island_id id, vast_origin *out) {
    if (id.slot >= s->worlds.count || s->worlds.items[id.slot].generation != id.generation ||
        s->worlds.items[id.slot].island == VASTI_NO_INDEX)
        return VAST_ERR_STALE;
    const vasti_island_origin *origin = &s->worlds.items[id.slot].origin;
    *out = (vast_origin){.frame = s->desc.frame,
                         .pos = origin->pos,
                         .rotation = {.w = 1},
                         .units_per_m = 1,
                         .velocity = origin->velocity,
                         .time = s->desc.time};
    return VAST_OK;
}
