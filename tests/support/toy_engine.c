#include "support/toy_engine.h"

toy toy_create(const char *home, size_t capacity, const vast_islands_desc *desc) {
    toy t = {.home = parse_pos(home),
             .bodies = calloc(capacity, sizeof(toy_body)),
             .worlds = calloc(2 * capacity, sizeof(toy_world)),
             .reports = calloc(capacity, sizeof(vast_island_report)),
             .capacity = capacity};
    if (desc)
        t.time = desc->time;
    assert_ok(vast_islands_create(desc, &t.islands, NULL));
    return t;
}

void toy_destroy(toy *t) {
    vast_islands_destroy(t->islands);
    free(t->bodies);
    free(t->worlds);
    free(t->reports);
}

static vast_dvec3 sum(const toy *t, vast_dvec3 a, vast_dvec3 b, double k) {
    vast_dvec3 out = {a.x + b.x * k, a.y + b.y * k, a.z + b.z * k};
    if (t->keeps_doubles)
        return out;
    // gcc's vectorizer can drop a cast to float and back.
    volatile float x = (float)out.x, y = (float)out.y, z = (float)out.z;
    return (vast_dvec3){x, y, z};
}

toy_body *toy_add(toy *t, vast_dvec3 pos_m, vast_dvec3 velocity, double radius_m, uint64_t flags) {
    vast_island_body body = {
        .pos = moved(t->home, pos_m.x, pos_m.y, pos_m.z), .velocity = velocity, .radius_m = radius_m, .flags = flags};
    vast_body_id id;
    assert_ok(vast_islands_add(t->islands, &body, &id, NULL));
    assert_true(id.slot < t->capacity && !t->bodies[id.slot].now.body.generation);
    t->slot_count += id.slot == t->slot_count;
    t->bodies[id.slot] = (toy_body){.now = {.body = id, .radius_m = radius_m, .flags = flags}};
    return &t->bodies[id.slot];
}

void toy_remove(toy *t, toy_body *body) {
    assert_ok(vast_islands_remove(t->islands, body->now.body));
    if (body->island.generation)
        t->worlds[body->island.slot].count--;
    *body = (toy_body){0};
}

void toy_teleport(toy *t, toy_body *body, const vast_pos *pos, vast_dvec3 velocity) {
    vast_island_body state = {
        .pos = *pos, .velocity = velocity, .radius_m = body->now.radius_m, .flags = body->now.flags};
    assert_ok(vast_islands_set(t->islands, body->now.body, &state, NULL));
    body->is_asleep = false;
}

void toy_link(toy *t, const toy_body *a, const toy_body *b) {
    assert_true(t->link_count < COUNT(t->links));
    t->links[t->link_count++] = (vast_island_link){a->now.body, b ? b->now.body : (vast_body_id){0}};
}

void toy_kick(toy *t, toy_body *body, vast_dvec3 change_m_s) {
    body->now.velocity_m_s = sum(t, body->now.velocity_m_s, change_m_s, 1);
    body->is_asleep = false;
    assert_ok(vast_islands_report(t->islands, t->time, &body->now, 1, NULL));
}

static bool is_same(vast_island_id a, vast_island_id b) {
    return a.slot == b.slot && a.generation == b.generation;
}

static toy_world *world_of(const toy *t, vast_island_id id) {
    assert_true(id.generation && id.slot < 2 * t->capacity && is_same(t->worlds[id.slot].id, id));
    return &t->worlds[id.slot];
}

static void apply_shifts(toy *t) {
    for (toy_body *body = t->bodies; body < t->bodies + t->slot_count; body++) {
        if (!body->island.generation)
            continue;
        const toy_world *world = world_of(t, body->island);
        body->now.pos_m = sum(t, body->now.pos_m, world->shift_m, 1);
        body->now.velocity_m_s = sum(t, body->now.velocity_m_s, world->shift_m_s, 1);
        body->is_asleep &= largest_part(world->shift_m_s) == 0;
    }
}

static void apply(toy *t, const vast_island_event *event) {
    if (event->kind == VAST_ISLAND_CREATE) {
        assert_true(event->island.slot < 2 * t->capacity && !t->worlds[event->island.slot].id.generation);
        t->worlds[event->island.slot] = (toy_world){.id = event->island};
        t->island_count++;
        return;
    }
    toy_world *world = world_of(t, event->island);
    if (event->kind == VAST_ISLAND_SHIFT) {
        assert_true(world->count > 0 && largest_part(world->shift_m) + largest_part(world->shift_m_s) == 0);
        world->shift_m = event->offset_m;
        world->shift_m_s = event->offset_m_s;
    } else if (event->kind == VAST_ISLAND_MOVE) {
        toy_body *body = &t->bodies[event->body.slot];
        assert_true(body->now.body.generation == event->body.generation && is_same(body->island, event->from));
        if (event->from.generation)
            world_of(t, event->from)->count--;
        world->count++;
        body->island = event->island;
        body->now.pos_m = sum(t, event->pos_m, event->pos_m, 0);
        body->now.velocity_m_s = sum(t, event->velocity_m_s, event->pos_m, 0);
        body->is_asleep &= largest_part(body->now.velocity_m_s) == 0;
    } else {
        assert_int_equal(world->count, 0);
        *world = (toy_world){0};
        t->island_count--;
    }
}

void toy_update(toy *t, double step_s) {
    vast_island_events events;
    assert_ok(vast_islands_update(t->islands, t->links, t->link_count, step_s, &events, NULL));
    for (size_t i = 0; i < events.count; i++) {
        const vast_island_event *event = &events.items[i];
        assert_true(event->kind <= VAST_ISLAND_DESTROY && (i == 0 || event[-1].kind <= event->kind));
        apply(t, event);
        t->events[event->kind]++;
        t->hash = vast_hash(t->hash, event, sizeof *event);
        if (event->kind == VAST_ISLAND_SHIFT && (i + 1 == events.count || event[1].kind != VAST_ISLAND_SHIFT))
            apply_shifts(t);
    }
    for (size_t i = 0; i < events.count; i++) {
        toy_world *world = &t->worlds[events.items[i].island.slot];
        world->shift_m = world->shift_m_s = (vast_dvec3){0};
        assert_true(!world->id.generation || world->count > 0);
    }
    assert_int_equal(events.island_count, t->island_count);
}

void toy_advance(toy *t, double step_s) {
    size_t count = 0;
    for (toy_body *body = t->bodies; body < t->bodies + t->slot_count; body++) {
        if (!body->island.generation || body->is_asleep)
            continue;
        body->now.pos_m = sum(t, body->now.pos_m, body->now.velocity_m_s, step_s);
        t->reports[count++] = body->now;
    }
    assert_ok(vast_fixed_add(t->time, step_s, &t->time));
    assert_ok(vast_islands_report(t->islands, t->time, t->reports, count, NULL));
}

void toy_run(toy *t, double duration_s) {
    for (long i = lround(duration_s / TICK_S); i > 0; i--) {
        toy_update(t, TICK_S);
        toy_advance(t, TICK_S);
    }
}

vast_island_body toy_state(const toy *t, const toy_body *body) {
    vast_island_body state;
    vast_island_id island;
    assert_ok(vast_islands_get(t->islands, body->now.body, &state, &island));
    assert_true(is_same(island, body->island));
    return state;
}

vast_dvec3 toy_pos(const toy *t, const toy_body *body) {
    vast_island_body state = toy_state(t, body);
    return vast_pos_diff(&state.pos, &t->home);
}

vast_origin toy_origin(const toy *t, const toy_body *body) {
    vast_origin origin;
    assert_ok(vast_islands_origin(t->islands, body->island, &origin));
    return origin;
}

bool toy_together(const toy_body *a, const toy_body *b) {
    return a->island.generation && is_same(a->island, b->island);
}

double largest_part(vast_dvec3 a) {
    return fmax(fabs(a.x), fmax(fabs(a.y), fabs(a.z)));
}
