// Filling a packet. A first pass takes entities while they fit, and learns how wide each column must be. A second
// writes them in order of id.
#include "base/desc.h"
#include "space/fixed.h"
#include "space/vector.h"
#include "wire/packet.h"

#include <string.h>

// All that decides a packet's size.
typedef struct plan {
    vasti_wire_header header;
    int64_t most[VASTI_WIRE_KINDS][VASTI_COLUMNS];
    size_t kind_counts[VASTI_WIRE_KINDS];
    uint64_t least_id;
    uint16_t gap_counts[65]; // How many of the gaps between ids have each length in bits.
    unsigned longest_gap;    // No gap is longer, in bits.
} plan;

typedef struct writer {
    const vast_wire_entity *entities; // From the packet's first.
    vast_frame frame;
    plan plan;
    uint16_t by_id[VAST_WIRE_MAX_ENTITIES]; // Indices of the entities that it has taken.
} writer;

// ---- The plan

static uint64_t sorted_id(const writer *w, size_t place) {
    return w->entities[w->by_id[place]].id;
}

static size_t place_of(const writer *w, uint64_t id) {
    size_t low = 0, high = (size_t)w->plan.header.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (sorted_id(w, middle) < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_gap(plan *p, uint64_t from_id, uint64_t to_id) {
    unsigned length = vasti_bit_length(to_id - from_id - 1);
    p->gap_counts[length]++;
    if (length > p->longest_gap)
        p->longest_gap = length;
}

static void add_id(plan *p, const writer *w, size_t place, uint64_t id) {
    bool has_lower = place > 0, has_higher = place < w->plan.header.count;
    if (has_lower && has_higher)
        p->gap_counts[vasti_bit_length(sorted_id(w, place) - sorted_id(w, place - 1) - 1)]--;
    if (has_higher)
        add_gap(p, id, sorted_id(w, place));
    if (has_lower)
        add_gap(p, sorted_id(w, place - 1), id);
    else
        p->least_id = id;
}

static void add_row(plan *p, const vasti_wire_row *row, vast_dvec3 velocity) {
    vasti_wire_header *header = &p->header;
    bool first = p->kind_counts[row->kind]++ == 0;
    for (unsigned i = 0; i < VASTI_COLUMNS; i++) {
        vasti_wire_column *column = &header->columns[row->kind][i];
        int64_t value = row->values[i], *most = &p->most[row->kind][i];
        if (first || value < column->least)
            column->least = value;
        if (first || value > *most)
            *most = value;
        column->width = vasti_bit_length((uint64_t)*most - (uint64_t)column->least);
    }
    header->has_kind[row->kind] = true;
    header->count++;
    double unsent_m_s = vasti_length(vasti_sub(velocity, vasti_wire_row_velocity(header, row)));
    unsigned bits = vasti_bit_length((uint64_t)unsent_m_s);
    if (bits > header->unsent_speed_bits)
        header->unsent_speed_bits = bits;
}

// The order of the code that makes the gaps smallest, and their size in it.
static unsigned best_order(const plan *p, size_t *least_bits) {
    size_t bits = 0, short_gaps = 0, gaps = p->header.count ? (size_t)p->header.count - 1 : 0;
    for (unsigned length = 0; length <= p->longest_gap; length++)
        bits += p->gap_counts[length] * vasti_golomb_bits(length, 0);
    unsigned best = 0;
    *least_bits = bits;
    // Each order more adds a bit to the gaps that were short enough for the last, and takes one from the others.
    for (unsigned order = 1; order < p->longest_gap; order++) {
        short_gaps += p->gap_counts[order - 1];
        bits = bits + short_gaps - (gaps - short_gaps - p->gap_counts[order]);
        if (bits < *least_bits)
            *least_bits = bits, best = order;
    }
    return best;
}

static bool has_both_kinds(const vasti_wire_header *header) {
    return header->has_kind[VAST_WIRE_BODY] && header->has_kind[VAST_WIRE_WALKER];
}

static void put_opening(vasti_bit_writer *out, const plan *p, unsigned order) {
    vasti_put_bits(out, VASTI_WIRE_VERSION, 8);
    vasti_wire_header_put(out, &p->header);
    vasti_put_bits(out, order, VASTI_ORDER_BITS);
    if (p->header.count)
        vasti_put_number(out, p->least_id);
}

static size_t size_of(const plan *p) {
    vasti_bit_writer counter = {0};
    put_opening(&counter, p, best_order(p, &counter.at));
    for (size_t kind = 0; kind < VASTI_WIRE_KINDS; kind++) {
        size_t row_bits = has_both_kinds(&p->header);
        for (unsigned i = 0; i < VASTI_COLUMNS; i++)
            row_bits += p->header.columns[kind][i].width;
        counter.at += row_bits * p->kind_counts[kind];
    }
    return (counter.at + 7) / 8 + VASTI_CHECKSUM_BYTES;
}

// ---- The first pass

static bool belongs(const writer *w, const vast_body *pose) {
    return pose->frame.bits == w->frame.bits && vasti_wire_reaches(&w->plan.header, pose);
}

static void anchor_at(writer *w, const vast_body *pose) {
    w->frame = pose->frame;
    w->plan.header.anchor = pose->pos;
    w->plan.header.velocity = pose->velocity;
}

// Every packet of a group has the same anchor, unless its own first entity is out of that one's reach.
static vast_result choose_anchor(writer *w, const vast_wire_group *group, vast_error *error) {
    vast_body leader, first;
    VASTI_TRY(vasti_wire_pose(group->entities, &leader, error));
    VASTI_TRY(vasti_wire_pose(w->entities, &first, error));
    anchor_at(w, &leader);
    if (!belongs(w, &first))
        anchor_at(w, &first);
    if (w->frame.bits && !group->frames)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "entity %llu is not in the root, so its group needs its frames",
                          (unsigned long long)w->entities->id);
    if (group->frames && vast_frames_key(group->frames, w->frame, &w->plan.header.frame_key, NULL) != VAST_OK)
        return vasti_fail(error, VAST_ERR_STALE, "the frame of entity %llu was removed",
                          (unsigned long long)w->entities->id);
    return VAST_OK;
}

static vast_result refuse_capacity(size_t needed, size_t capacity, vast_error *error) {
    return vasti_fail(error, VAST_ERR_LIMIT, "the next packet needs at least %zu bytes, and there is room for %zu",
                      needed, capacity);
}

static vast_result take_entities(writer *w, size_t available, size_t capacity, vast_error *error) {
    for (size_t i = 0; i < available && i < VAST_WIRE_MAX_ENTITIES; i++) {
        const vast_wire_entity *entity = &w->entities[i];
        vast_body pose;
        vasti_wire_row row;
        VASTI_TRY(vasti_wire_pose(entity, &pose, error));
        if (!belongs(w, &pose))
            break;
        if (!vasti_wire_quantise(&w->plan.header, entity, &pose, &row))
            return vasti_fail(error, VAST_ERR_RANGE,
                              "entity %llu spins, or its floor moves, too fast for the precision",
                              (unsigned long long)entity->id);
        size_t place = place_of(w, entity->id);
        if (place < i && sorted_id(w, place) == entity->id)
            return vasti_fail(error, VAST_ERR_ARGUMENT, "two entities have the id %llu",
                              (unsigned long long)entity->id);
        plan larger = w->plan;
        add_id(&larger, w, place, entity->id);
        add_row(&larger, &row, pose.velocity);
        size_t size = size_of(&larger);
        if (size > capacity)
            return i ? VAST_OK : refuse_capacity(size, capacity, error);
        w->plan = larger;
        memmove(&w->by_id[place + 1], &w->by_id[place], (i - place) * sizeof *w->by_id);
        w->by_id[place] = (uint16_t)i;
    }
    return VAST_OK;
}

// ---- The second

static void put_entity(vasti_bit_writer *out, const vasti_wire_header *header, const vast_wire_entity *entity) {
    vast_body pose = {0};
    vasti_wire_row row;
    vasti_wire_pose(entity, &pose, NULL);
    vasti_wire_quantise(header, entity, &pose, &row);
    vasti_put_bits(out, row.kind, has_both_kinds(header));
    for (unsigned i = 0; i < VASTI_COLUMNS; i++) {
        const vasti_wire_column *column = &header->columns[row.kind][i];
        vasti_put_bits(out, (uint64_t)row.values[i] - (uint64_t)column->least, column->width);
    }
}

static size_t put_packet(const writer *w, uint8_t *bytes) {
    const vasti_wire_header *header = &w->plan.header;
    vasti_bit_writer out = {bytes, 0};
    size_t gap_bits;
    unsigned order = best_order(&w->plan, &gap_bits);
    put_opening(&out, &w->plan, order);
    for (size_t i = 1; i < header->count; i++)
        vasti_put_golomb(&out, sorted_id(w, i) - sorted_id(w, i - 1) - 1, order);
    for (size_t i = 0; i < header->count; i++)
        put_entity(&out, header, &w->entities[w->by_id[i]]);
    size_t size = (out.at + 7) / 8;
    out.at = 8 * size;
    vasti_put_bits(&out, vasti_wire_checksum(bytes, size), 8 * VASTI_CHECKSUM_BYTES);
    VASTI_ASSERT(size + VASTI_CHECKSUM_BYTES == size_of(&w->plan));
    return size + VASTI_CHECKSUM_BYTES;
}

vast_result vast_wire_write(const vast_wire_group *group, size_t *next, void *bytes, size_t capacity, size_t *size,
                            vast_error *error) {
    vast_wire_group own;
    VASTI_READ(vast_wire_group, &own, group, error);
    if (own.count && !own.entities)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a group has a count of %zu, and no entities", own.count);
    if (*next > own.count)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "next is %zu, past the group's %zu entities", *next, own.count);
    if (!vasti_fixed_valid(own.time))
        return vasti_fail(error, VAST_ERR_RANGE, "the time is past 2^94 s");
    if (capacity > VAST_WIRE_MAX_BYTES)
        capacity = VAST_WIRE_MAX_BYTES;
    writer w = {.plan.header.time = own.time};
    VASTI_TRY(vasti_wire_choose_steps(&own, &w.plan.header, error));
    if (*next < own.count) {
        w.entities = own.entities + *next;
        VASTI_TRY(choose_anchor(&w, &own, error));
        VASTI_TRY(take_entities(&w, own.count - *next, capacity, error));
    } else if (size_of(&w.plan) > capacity) {
        return refuse_capacity(size_of(&w.plan), capacity, error);
    }
    *size = put_packet(&w, bytes);
    *next += (size_t)w.plan.header.count;
    return VAST_OK;
}
