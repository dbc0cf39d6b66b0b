// A client's table of entities: taking packets into their histories, forgetting them, and asking where they are.
#include "base/desc.h"
#include "space/cell_map.h"
#include "space/fixed.h"
#include "space/vector.h"
#include "wire/easing.h"
#include "wire/packet.h"
#include "wire/server_clock.h"

enum { LEAST_HISTORY = 3, MOST_HISTORY = 1024 };
static const double LONGEST_S = 1e9, LATEST_NOW_S = 1e15, LEAST_EASING_S = 0.2;

typedef struct replica {
    uint64_t id;
    vast_fixed heard_at; // By the client's clock.
    vasti_history history;
    vasti_easing easing;
    bool was_drawn, has_newest;
    vast_fixed newest_time;
    vast_wire_entity newest; // Of those that came to be simulated.
} replica;

struct vast_replicas {
    vast_host host;
    vasti_interpolation interpolation;
    vast_fixed delay;
    vast_fixed drawn; // The time of the last snapshot.
    double forget_s;
    size_t max_entities, history;
    vasti_server_clock clock;
    VASTI_ARRAY(replica) table; // Those from `count` up to `made` are spare, and keep their samples' memory.
    size_t made;
    vasti_cell_map by_id;
    VASTI_ARRAY(vast_wire_entity) snapshot;
};

static vast_result read_desc(vast_replicas_desc *own, const vast_replicas_desc *desc, vast_error *error) {
    VASTI_READ(vast_replicas_desc, own, desc, error);
    own->delay_s = vasti_or(own->delay_s, 0.1);
    own->extrapolate_s = vasti_or(own->extrapolate_s, 0.25);
    if (!(fabs(own->delay_s) <= LONGEST_S && fabs(own->extrapolate_s) <= LONGEST_S && own->forget_s >= 0 &&
          own->forget_s <= LONGEST_S))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "delay_s, extrapolate_s and forget_s must be 1e9 s at most, and forget_s not negative");
    own->delay_s = vasti_max(own->delay_s, 0);
    own->extrapolate_s = vasti_max(own->extrapolate_s, 0);
    own->forget_s = vasti_or(own->forget_s, vasti_max(2, 3 * own->delay_s));
    if (!own->max_entities)
        own->max_entities = 4096;
    if (!own->history)
        own->history = (uint64_t)vasti_min(10 + rint(60 * own->delay_s), MOST_HISTORY);
    if (own->history < LEAST_HISTORY || own->history > MOST_HISTORY)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "history must be from %d to %d; it is %llu", LEAST_HISTORY,
                          MOST_HISTORY, (unsigned long long)own->history);
    return VAST_OK;
}

vast_result vast_replicas_create(const vast_replicas_desc *desc, vast_replicas **out, vast_error *error) {
    vast_replicas_desc own;
    vast_host host;
    VASTI_TRY(read_desc(&own, desc, error));
    VASTI_TRY(vasti_host_read(&host, own.host, error));
    vast_replicas *replicas = vasti_allocate(&host, 1, sizeof *replicas, error);
    if (!replicas)
        return VAST_ERR_MEMORY;
    *replicas =
        (vast_replicas){.host = host,
                        .interpolation = {own.frames, own.extrapolate_s, vasti_max(own.forget_s, own.extrapolate_s),
                                          vasti_max(LEAST_EASING_S, own.delay_s)},
                        .forget_s = own.forget_s,
                        .max_entities = own.max_entities < SIZE_MAX ? (size_t)own.max_entities : SIZE_MAX,
                        .history = (size_t)own.history,
                        .clock.window_s = vasti_max(1, own.delay_s)};
    vast_fixed_from_double(own.delay_s, &replicas->delay);
    *out = replicas;
    return VAST_OK;
}

void vast_replicas_destroy(vast_replicas *replicas) {
    if (!replicas)
        return;
    const vast_host host = replicas->host;
    for (size_t i = 0; i < replicas->made; i++)
        vasti_release(&host, replicas->table.items[i].history.samples, replicas->history, sizeof(vasti_sample));
    VASTI_RELEASE_ARRAY(&host, replicas->table);
    VASTI_RELEASE_ARRAY(&host, replicas->snapshot);
    vasti_cell_map_release(&replicas->by_id, &host);
    vasti_release(&host, replicas, 1, sizeof *replicas);
}

// ---- The table

// The index plus one, or zero.
static size_t number_of(const vast_replicas *replicas, uint64_t id) {
    const vast_cell_key key = vasti_number_key(id);
    return vasti_cell_map_get(&replicas->by_id, &key);
}

static const replica *find(const vast_replicas *replicas, uint64_t id) {
    size_t number = number_of(replicas, id);
    return number ? &replicas->table.items[number - 1] : NULL;
}

// The snapshot comes last, so that one in use outlives a packet that is refused.
static vast_result reserve(vast_replicas *replicas, size_t count, vast_error *error) {
    const vast_host *host = &replicas->host;
    VASTI_TRY(VASTI_RESERVE(host, replicas->table, count, error));
    VASTI_TRY(vasti_cell_map_reserve(&replicas->by_id, host, count, error));
    for (; replicas->made < count; replicas->made++) {
        vasti_sample *samples = vasti_allocate(host, replicas->history, sizeof *samples, error);
        if (!samples)
            return VAST_ERR_MEMORY;
        replicas->table.items[replicas->made].history.samples = samples;
    }
    return VASTI_RESERVE(host, replicas->snapshot, count, error);
}

static void index_replica(vast_replicas *replicas, size_t index) {
    const vast_cell_key key = vasti_number_key(replicas->table.items[index].id);
    vasti_cell_map_put(&replicas->by_id, &key, index + 1);
}

static replica *add(vast_replicas *replicas, uint64_t id) {
    replica *added = &replicas->table.items[replicas->table.count];
    const vasti_history empty = {.samples = added->history.samples, .capacity = replicas->history};
    *added = (replica){.id = id, .history = empty};
    index_replica(replicas, replicas->table.count++);
    return added;
}

static void forget(vast_replicas *replicas, size_t index) {
    replica *items = replicas->table.items;
    const vast_cell_key key = vasti_number_key(items[index].id);
    vasti_sample *spare = items[index].history.samples;
    size_t last = --replicas->table.count;
    vasti_cell_map_remove(&replicas->by_id, &key);
    if (index == last)
        return;
    items[index] = items[last];
    items[last].history.samples = spare;
    index_replica(replicas, index);
}

// ---- Packets

static vast_result read_now(double now_s, vast_fixed *now, vast_error *error) {
    if (!(fabs(now_s) <= LATEST_NOW_S))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "now_s must be within 1e15 s of zero; it is %g", now_s);
    return vast_fixed_from_double(now_s, now);
}

static size_t count_new_ids(const vast_replicas *replicas, const vasti_wire_packet *packet) {
    vasti_wire_ids ids = packet->ids;
    size_t count = 0;
    for (uint64_t i = 0; i < packet->header.count; i++)
        count += !number_of(replicas, vasti_wire_next_id(&ids));
    return count;
}

static void take_entity(vast_replicas *replicas, vasti_wire_packet *packet, bool may_add, vast_fixed now) {
    const vasti_wire_header *header = &packet->header;
    vasti_wire_row row;
    vast_wire_entity entity;
    vasti_wire_next_entity(packet, &row, &entity);
    size_t number = number_of(replicas, entity.id);
    if (!number && !may_add)
        return;
    replica *kept = number ? &replicas->table.items[number - 1] : add(replicas, entity.id);
    const vasti_sample sample = {.time = header->time,
                                 .body = entity.body,
                                 .group_velocity = vasti_wire_row_velocity(header, &row),
                                 .pitch = entity.walker.look.pitch,
                                 .precision_m = vasti_wire_step(header->pos_shift) / 2,
                                 .unsent_m_s =
                                     header->grade == VAST_WIRE_SHOW ? ldexp(1, (int)header->unsent_speed_bits) : 0,
                                 .tag = entity.tag,
                                 .teleports = entity.teleports,
                                 .kind = (uint8_t)entity.kind,
                                 .grade = (uint8_t)header->grade,
                                 .state = (uint8_t)entity.walker.state};
    if (kept->was_drawn)
        vasti_easing_add(&kept->easing, &kept->history, &replicas->interpolation, replicas->drawn, &sample);
    else
        vasti_history_add(&kept->history, &sample);
    // Only its latest state keeps an entity alive. So when a server's time goes back, what it said before is forgotten.
    if (!vasti_fixed_less(sample.time, vasti_history_newest(&kept->history)))
        kept->heard_at = now;
    if (header->grade == VAST_WIRE_SIMULATE &&
        !(kept->has_newest && vasti_fixed_less(sample.time, kept->newest_time))) {
        kept->has_newest = true;
        kept->newest_time = sample.time;
        kept->newest = entity;
    }
}

vast_result vast_replicas_receive(vast_replicas *replicas, const void *bytes, size_t size, double now_s,
                                  vast_error *error) {
    vast_fixed now;
    vasti_wire_packet packet;
    VASTI_TRY(read_now(now_s, &now, error));
    VASTI_TRY(vasti_wire_open(&packet, replicas->interpolation.frames, bytes, size, error));
    vasti_server_clock clock = replicas->clock;
    vasti_server_clock_hear(&clock, packet.header.time, now);
    // A packet that is later than this would bring back ids that have been forgotten.
    const bool may_add = vast_fixed_diff(vasti_server_clock_latest(&clock), packet.header.time) <= replicas->forget_s;
    const size_t count = replicas->table.count + (may_add ? count_new_ids(replicas, &packet) : 0);
    if (count > replicas->max_entities)
        return vasti_fail(error, VAST_ERR_LIMIT, "the packet would make %zu entities, and max_entities is %zu", count,
                          replicas->max_entities);
    VASTI_TRY(reserve(replicas, count, error));
    for (uint64_t i = 0; i < packet.header.count; i++)
        take_entity(replicas, &packet, may_add, now);
    replicas->clock = clock;
    return VAST_OK;
}

// ---- Asking

static void place(const vast_replicas *replicas, const replica *kept, vast_fixed time, vast_wire_entity *out) {
    vasti_interpolate(&kept->history, &replicas->interpolation, time, out);
    out->id = kept->id;
}

vast_result vast_replicas_update(vast_replicas *replicas, double now_s, vast_replicas_snapshot *out,
                                 vast_error *error) {
    vast_fixed now;
    VASTI_TRY(read_now(now_s, &now, error));
    const vast_fixed time = vasti_server_clock_read(&replicas->clock, now, replicas->delay);
    for (size_t i = replicas->table.count; i > 0; i--)
        if (vast_fixed_diff(now, replicas->table.items[i - 1].heard_at) > replicas->forget_s)
            forget(replicas, i - 1);
    for (size_t i = 0; i < replicas->table.count; i++) {
        replica *kept = &replicas->table.items[i];
        vast_wire_entity *entity = &replicas->snapshot.items[i];
        place(replicas, kept, time, entity);
        vasti_easing_apply(&kept->easing, &kept->history, &replicas->interpolation, replicas->drawn, time, entity);
        kept->was_drawn = true;
    }
    replicas->drawn = time;
    *out = (vast_replicas_snapshot){.entities = replicas->snapshot.items, .count = replicas->table.count, .time = time};
    return VAST_OK;
}

static vast_result get(const vast_replicas *replicas, uint64_t id, vast_fixed time, vast_wire_entity *out,
                       vast_error *error) {
    const replica *kept = find(replicas, id);
    if (!kept)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "no entity has lately come with the id %llu",
                          (unsigned long long)id);
    place(replicas, kept, time, out);
    return VAST_OK;
}

// Moves `entity` by as much as `own` differs from the server's copy of it, in place and in velocity.
static vast_result place_beside(const vast_replicas *replicas, const vast_wire_entity *own, vast_fixed time,
                                vast_wire_entity *entity, vast_error *error) {
    const vast_frames *frames = replicas->interpolation.frames;
    vast_body local, *body = &entity->body;
    vast_wire_entity copy;
    VASTI_TRY(vasti_wire_pose(own, &local, error));
    VASTI_TRY(get(replicas, own->id, time, &copy, error));
    VASTI_TRY(vast_frames_transfer(frames, &copy.body, local.frame, time, &copy.body, error));
    VASTI_TRY(vast_frames_transfer(frames, body, local.frame, time, body, error));
    const vast_pos offset = vasti_pos_sub(&body->pos, &copy.body.pos);
    if (!vasti_pos_valid(&offset) || vast_pos_sum(&local.pos, &offset, &body->pos) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the position is " VASTI_RANGE_TEXT);
    body->velocity = vasti_add(local.velocity, vasti_sub(body->velocity, copy.body.velocity));
    if (entity->kind == VAST_WIRE_WALKER)
        vasti_wire_walker_from_body(entity);
    return VAST_OK;
}

vast_result vast_replicas_get(const vast_replicas *replicas, uint64_t id, vast_fixed time, const vast_wire_entity *own,
                              vast_wire_entity *out, vast_error *error) {
    if (!vasti_fixed_valid(time))
        return vasti_fail(error, VAST_ERR_RANGE, "the time is past 2^94 s");
    vast_wire_entity entity;
    VASTI_TRY(get(replicas, id, time, &entity, error));
    if (own)
        VASTI_TRY(place_beside(replicas, own, time, &entity, error));
    *out = entity;
    return VAST_OK;
}

vast_result vast_replicas_newest(const vast_replicas *replicas, uint64_t id, vast_wire_entity *out, vast_fixed *time) {
    const replica *kept = find(replicas, id);
    if (!kept || !kept->has_newest)
        return VAST_ERR_NOT_FOUND;
    *out = kept->newest;
    if (time)
        *time = kept->newest_time;
    return VAST_OK;
}
