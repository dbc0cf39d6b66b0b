// One update: everything that can fail, then the regrouping, then its events.
#include "islands/tree.h"

// Engines make a contact a little before shapes touch, and forces bend a body's way within a step.
#define TOUCHING_GAP_M 0.05
#define LONGEST_STEP_S 1e6

static vast_result check_links(const vast_islands *s, const vast_island_link *links, size_t count, vast_error *error) {
    if (count && !links)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "%zu links are counted, and the array is NULL", count);
    for (size_t i = 0; i < count; i++) {
        if (!vasti_body_is_live(s, links[i].a) || !vasti_body_is_live(s, links[i].b))
            continue;
        uint32_t a = vasti_island_of(s, links[i].a.slot), b = vasti_island_of(s, links[i].b.slot);
        if (a == b)
            continue;
        double apart_m = vasti_length(vasti_pos_diff(&s->islands.items[a].origin.pos, &s->islands.items[b].origin.pos));
        if (apart_m > VASTI_ISLAND_LIMIT)
            return vasti_fail(
                error, VAST_ERR_LIMIT,
                "link %zu joins bodies that are %g m apart, and the limit is %g: teleport both, or neither", i, apart_m,
                VASTI_ISLAND_LIMIT);
    }
    return VAST_OK;
}

// Room for the worst that these bodies can do, so that nothing fails halfway and no later step allocates.
static vast_result reserve(vast_islands *s, vast_error *error) {
    const vast_host *host = &s->host;
    size_t count = s->slots.count;
    VASTI_TRY(VASTI_RESERVE(host, s->watched, VASTI_WATCHED_EACH * count, error));
    VASTI_TRY(VASTI_RESERVE(host, s->notes, count, error));
    VASTI_TRY(VASTI_RESERVE(host, s->keys, count, error));
    VASTI_TRY(VASTI_RESERVE(host, s->sorted_keys, count, error));
    VASTI_TRY(VASTI_RESERVE(host, s->set_extents, count, error));
    VASTI_TRY(VASTI_RESERVE(host, s->parts, count, error));
    vasti_indices *lists[] = {&s->linked, &s->sets, &s->joined, &s->measured, &s->moved, &s->changed_worlds};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        VASTI_TRY(VASTI_RESERVE(host, *lists[i], count, error));
    // Every body may leave a world of its own for a new one. The events come last, since the caller may hold them.
    VASTI_TRY(VASTI_RESERVE(host, s->worlds, 2 * count, error));
    return VASTI_RESERVE(host, s->events, 3 * count, error);
}

static void set_step(vast_islands *s, double step_s) {
    double lead_s = vasti_max(s->desc.lead_s, 2 * step_s), margin_m = s->desc.margin_m;
    s->is_step_shorter = step_s < s->step_s * (1 - 1e-6);
    s->step_s = step_s;
    s->touching = (vasti_nearness){vasti_min(TOUCHING_GAP_M, margin_m), step_s};
    s->merging = (vasti_nearness){margin_m, lead_s};
    s->staying = (vasti_nearness){2 * margin_m, 2 * lead_s};
    s->searches_all = s->staying.time_s > s->searching.time_s;
    if (s->searches_all || s->staying.time_s < s->searching.time_s / 2)
        s->searching = (vasti_nearness){s->staying.gap_m, s->staying.time_s * 1.125};
}

static void set_link_flags(vast_islands *s, uint32_t body, uint32_t flags) {
    vasti_ball *ball = &s->balls.items[body];
    uint32_t was = ball->flags, leaf = s->slots.items[body].leaf;
    ball->flags = (was & ~(uint32_t)(VASTI_BODY_LINKED | VASTI_BODY_TIED)) | flags;
    if ((was ^ ball->flags) & VASTI_BODY_TIED)
        vasti_tree_touch(s, leaf);
    vasti_island_stir(s, s->nodes.items[leaf].island);
}

static void add_linked(vast_islands *s, uint32_t body, uint32_t flags) {
    uint32_t was = s->balls.items[body].flags;
    if (!(was & VASTI_BODY_LINKED)) {
        s->notes.items[body].linked_to = body;
        vasti_indices_push(&s->linked, body);
    }
    set_link_flags(s, body, VASTI_BODY_LINKED | (was & VASTI_BODY_TIED) | flags);
}

static void read_links(vast_islands *s, const vast_island_link *links, size_t count) {
    for (size_t i = 0; i < s->linked.count; i++)
        if (s->slots.items[s->linked.items[i]].leaf != VASTI_NO_INDEX)
            set_link_flags(s, s->linked.items[i], 0);
    s->linked.count = 0;
    for (size_t i = 0; i < count; i++) {
        vast_body_id a = links[i].a, b = links[i].b;
        if (!vasti_body_is_live(s, a))
            continue;
        if (!b.slot && !b.generation) {
            add_linked(s, a.slot, VASTI_BODY_TIED);
        } else if (vasti_body_is_live(s, b)) {
            add_linked(s, a.slot, 0);
            add_linked(s, b.slot, 0);
            uint32_t set = vasti_link_set(s, a.slot);
            s->notes.items[vasti_link_set(s, b.slot)].linked_to = set;
        }
    }
}

// Each body that was added or set is a loose cluster.
static void list_arrivals(vast_islands *s) {
    for (size_t i = 0; i < s->loose.count; i++) {
        uint32_t leaf = s->clusters.items[s->loose.items[i]].root, body = s->nodes.items[leaf].child[1];
        vasti_tree_refit(s, leaf);
        vasti_body_note_moved(s, body);
    }
}

static void end_empty_islands(vast_islands *s) {
    for (size_t i = s->active.count; i-- > 0;)
        if (s->active.items[i].due_s == 0 && !s->islands.items[s->active.items[i].island].count)
            vasti_island_destroy(s, s->active.items[i].island);
}

// ---- Events

static vast_island_event *raise_event(vast_islands *s, uint64_t kind, uint32_t world) {
    VASTI_ASSERT(s->events.count < s->events.capacity);
    vast_island_event *event = &s->events.items[s->events.count++];
    *event = (vast_island_event){.kind = kind, .island = {world, s->worlds.items[world].generation}};
    return event;
}

static void set_offsets(vast_island_event *event, const vasti_island_origin *from, const vasti_island_origin *to) {
    vasti_motion offset = vasti_origins_offset(from, to);
    event->offset_m = vasti_dvec3_of(offset.pos);
    event->offset_m_s = vasti_dvec3_of(offset.velocity);
}

static void create_world(vast_islands *s, uint32_t island) {
    uint32_t world = s->unused_world;
    if (world == VASTI_NO_INDEX) {
        world = (uint32_t)s->worlds.count++;
        s->worlds.items[world].generation = 1;
    } else {
        s->unused_world = s->worlds.items[world].next;
    }
    s->worlds.items[world].island = island;
    s->worlds.items[world].origin = s->islands.items[island].origin;
    s->islands.items[island].world = world;
    s->world_count++;
    raise_event(s, VAST_ISLAND_CREATE, world);
}

static void raise_shifts(vast_islands *s) {
    for (size_t i = 0; i < s->changed_worlds.count; i++) {
        vasti_island_world *world = &s->worlds.items[s->changed_worlds.items[i]];
        if (world->island == VASTI_NO_INDEX)
            continue;
        const vasti_island_origin *from = &world->origin, *to = &s->islands.items[world->island].origin;
        if (!vasti_is_zero(vasti_pos_diff(&from->pos, &to->pos)) ||
            !vasti_is_zero(vasti_sub(from->velocity, to->velocity)))
            set_offsets(raise_event(s, VAST_ISLAND_SHIFT, s->changed_worlds.items[i]), from, to);
        world->origin = *to;
    }
}

static void raise_moves(vast_islands *s) {
    for (size_t i = 0; i < s->moved.count; i++) {
        uint32_t body = s->moved.items[i];
        vasti_ball *ball = &s->balls.items[body];
        const vasti_island *island = &s->islands.items[vasti_island_of(s, body)];
        if (ball->world != island->world || ball->flags & VASTI_BODY_TELEPORTED) {
            vast_island_event *event = raise_event(s, VAST_ISLAND_MOVE, island->world);
            event->body = (vast_body_id){body, s->slots.items[body].generation};
            event->pos_m = vasti_dvec3_of(ball->motion.pos);
            event->velocity_m_s = vasti_dvec3_of(ball->motion.velocity);
            if (ball->world != VASTI_NO_INDEX) {
                event->from = (vast_island_id){ball->world, s->worlds.items[ball->world].generation};
                set_offsets(event, &s->worlds.items[ball->world].origin, &island->origin);
            }
        }
        ball->world = island->world;
        ball->flags &= ~(uint32_t)(VASTI_BODY_MOVED | VASTI_BODY_TELEPORTED);
    }
    s->moved.count = 0;
}

static void destroy_worlds(vast_islands *s) {
    for (size_t i = 0; i < s->changed_worlds.count; i++) {
        uint32_t index = s->changed_worlds.items[i];
        vasti_island_world *world = &s->worlds.items[index];
        world->is_changed = false;
        if (world->island != VASTI_NO_INDEX)
            continue;
        raise_event(s, VAST_ISLAND_DESTROY, index);
        world->generation = vasti_next_generation(world->generation);
        world->next = s->unused_world;
        s->unused_world = index;
        s->world_count--;
    }
    s->changed_worlds.count = 0;
}

// False if it has left the active islands.
static bool tend(vast_islands *s, uint32_t index) {
    vasti_island *island = &s->islands.items[index];
    // Cut at once, only the few bodies at the contact change world.
    if (island->must_cut && vasti_island_cut(s, index))
        return false;
    island->must_cut = false;
    bool may_part = island->is_changed || s->is_step_shorter, is_idle = vasti_island_split(s, index);
    vasti_following following = vasti_island_follow(s, index);
    if (following == VASTI_TOO_WIDE && may_part && vasti_island_cut(s, index))
        return false;
    if (island->world == VASTI_NO_INDEX)
        create_world(s, index);

    bool is_parting = !vasti_island_has_one_cluster(s, island);
    s->active.items[island->active_at].is_moving = !vasti_is_zero(island->origin.velocity);
    if (is_idle && !is_parting && following != VASTI_TOO_WIDE && vasti_is_zero(island->origin.velocity)) {
        vasti_island_deactivate(s, index);
        return false;
    }
    bool is_pressing = is_parting || following == VASTI_TOO_WIDE || (following == VASTI_WITHIN && island->is_changed);
    s->active.items[island->active_at].due_s = is_pressing ? 0 : island->examine_at_s;
    return true;
}

// An island leads to its cluster, its root and its bodies, each by a wait for memory. Those of a batch are overlapped.
// Returns where the batch ends.
static size_t fetch_due_islands(const vast_islands *s, size_t at) {
    enum { BATCH = 16 };
    uint32_t next[BATCH];
    size_t count = 0;
    for (; at < s->active.count && count < BATCH; at++)
        if (s->active.items[at].due_s <= s->clock_s)
            vasti_origin_fetch(s, next[count++] = s->active.items[at].island);
    for (size_t i = 0; i < count; i++)
        vasti_prefetch(&s->clusters.items[next[i] = s->islands.items[next[i]].first_cluster]);
    for (size_t i = 0; i < count; i++)
        vasti_node_fetch(&s->nodes.items[next[i] = s->clusters.items[next[i]].root]);
    for (size_t i = 0; i < count; i++)
        next[i] = vasti_node_is_leaf(&s->nodes.items[next[i]]) ? s->nodes.items[next[i]].child[1] : VASTI_NO_INDEX;
    for (int round = 0; round < VASTI_LEAF_BODIES; round++) {
        for (size_t i = 0; i < count; i++) {
            if (next[i] == VASTI_NO_INDEX)
                continue;
            vasti_ball_fetch(&s->balls.items[next[i]]);
            next[i] = s->slots.items[next[i]].next;
        }
    }
    return at;
}

// Islands that this makes join the end of the list, and one that leaves it is replaced by the last.
static void tend_islands(vast_islands *s) {
    for (size_t i = 0, fetched = 0; i < s->active.count;) {
        fetched = i < fetched ? fetched : fetch_due_islands(s, i);
        i += s->active.items[i].due_s > s->clock_s || tend(s, s->active.items[i].island);
    }
}

vast_result vast_islands_update(vast_islands *s, const vast_island_link *links, size_t link_count, double step_s,
                                vast_island_events *events, vast_error *error) {
    if (!(step_s >= 0 && step_s <= LONGEST_STEP_S))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a step is from 0 to %g s, not %g", LONGEST_STEP_S, step_s);
    VASTI_TRY(check_links(s, links, link_count, error));
    VASTI_TRY(reserve(s, error));

    s->events.count = 0;
    set_step(s, step_s);
    end_empty_islands(s);
    read_links(s, links, link_count);
    list_arrivals(s);
    vasti_tree_settle(s);
    vasti_islands_merge(s, links, link_count);
    tend_islands(s);
    vasti_tree_settle(s);
    raise_shifts(s);
    raise_moves(s);
    destroy_worlds(s);
    *events = (vast_island_events){.items = s->events.items, .count = s->events.count, .island_count = s->world_count};
    return VAST_OK;
}
