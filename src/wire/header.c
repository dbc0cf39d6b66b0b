// What a packet says once: its time, its anchor, its steps and the widths of its columns.
#include "space/fixed.h"
#include "wire/packet.h"

#include <math.h>
#include <string.h>

enum { SHIFT_BITS = 6, MOST_SHIFT = 42, ROTATION_BITS = 5 };
static const double FASTEST_M_S = 1e30;

uint32_t vasti_wire_checksum(const uint8_t *bytes, size_t size) {
    return (uint32_t)vast_hash(0, bytes, size);
}

// An offset from an anchor changes its high word by one at most.
static bool is_well_inside(vast_fixed value) {
    return (uint64_t)vasti_fixed_abs(value).hi < ((uint64_t)1 << 62) - 1;
}

bool vasti_wire_can_anchor(const vast_pos *pos, vast_dvec3 velocity) {
    return is_well_inside(pos->x) && is_well_inside(pos->y) && is_well_inside(pos->z) &&
           fabs(velocity.x) <= FASTEST_M_S && fabs(velocity.y) <= FASTEST_M_S && fabs(velocity.z) <= FASTEST_M_S;
}

static void put_fixed(vasti_bit_writer *out, vast_fixed value) {
    vast_fixed size = vasti_fixed_abs(value);
    vasti_put_bits(out, value.hi < 0, 1);
    vasti_put_number(out, (uint64_t)size.hi);
    if (size.hi)
        vasti_put_bits(out, size.lo, 64);
    else
        vasti_put_number(out, size.lo);
}

static vast_fixed get_fixed(vasti_bit_reader *in) {
    bool negative = vasti_get_bits(in, 1);
    vast_fixed size = {.hi = (int64_t)vasti_get_number(in)};
    size.lo = size.hi ? vasti_get_bits(in, 64) : vasti_get_number(in);
    return negative ? vasti_fixed_negate(size) : size;
}

static void put_double(vasti_bit_writer *out, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    vasti_put_bits(out, value != 0, 1);
    vasti_put_bits(out, bits, value != 0 ? 64 : 0);
}

static double get_double(vasti_bit_reader *in) {
    uint64_t bits = vasti_get_bits(in, 1) ? vasti_get_bits(in, 64) : 0;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void vasti_wire_header_put(vasti_bit_writer *out, const vasti_wire_header *header) {
    vasti_put_bits(out, header->grade, 1);
    vasti_put_number(out, header->count);
    vasti_put_number(out, header->frame_key);
    put_fixed(out, header->time);
    put_fixed(out, header->anchor.x);
    put_fixed(out, header->anchor.y);
    put_fixed(out, header->anchor.z);
    put_double(out, header->velocity.x);
    put_double(out, header->velocity.y);
    put_double(out, header->velocity.z);
    vasti_put_bits(out, header->pos_shift, SHIFT_BITS);
    vasti_put_bits(out, header->rotation_bits, ROTATION_BITS);
    if (header->grade == VAST_WIRE_SIMULATE) {
        vasti_put_bits(out, header->velocity_shift, SHIFT_BITS);
        vasti_put_bits(out, header->spin_shift, SHIFT_BITS);
    } else {
        vasti_put_length(out, header->unsent_speed_bits);
    }
    for (uint64_t kind = 0; kind < VASTI_WIRE_KINDS; kind++) {
        vasti_put_bits(out, header->has_kind[kind], 1);
        for (unsigned i = 0; i < VASTI_COLUMNS && header->has_kind[kind]; i++)
            if (vasti_wire_has_column(header->grade, kind, i)) {
                vasti_put_number(out, vasti_zigzag(header->columns[kind][i].least));
                vasti_put_length(out, header->columns[kind][i].width);
            }
    }
}

bool vasti_wire_header_get(vasti_bit_reader *in, vasti_wire_header *header) {
    *header = (vasti_wire_header){0};
    header->grade = vasti_get_bits(in, 1);
    header->count = vasti_get_number(in);
    header->frame_key = vasti_get_number(in);
    header->time = get_fixed(in);
    header->anchor.x = get_fixed(in);
    header->anchor.y = get_fixed(in);
    header->anchor.z = get_fixed(in);
    header->velocity.x = get_double(in);
    header->velocity.y = get_double(in);
    header->velocity.z = get_double(in);
    header->pos_shift = (unsigned)vasti_get_bits(in, SHIFT_BITS);
    header->rotation_bits = (unsigned)vasti_get_bits(in, ROTATION_BITS);
    if (header->grade == VAST_WIRE_SIMULATE) {
        header->velocity_shift = (unsigned)vasti_get_bits(in, SHIFT_BITS);
        header->spin_shift = (unsigned)vasti_get_bits(in, SHIFT_BITS);
    } else {
        header->unsent_speed_bits = vasti_get_length(in);
    }
    for (uint64_t kind = 0; kind < VASTI_WIRE_KINDS; kind++) {
        header->has_kind[kind] = vasti_get_bits(in, 1);
        for (unsigned i = 0; i < VASTI_COLUMNS && header->has_kind[kind]; i++)
            if (vasti_wire_has_column(header->grade, kind, i)) {
                header->columns[kind][i].least = vasti_unzigzag(vasti_get_number(in));
                header->columns[kind][i].width = vasti_get_length(in);
            }
    }
    bool has_any = header->has_kind[VAST_WIRE_BODY] || header->has_kind[VAST_WIRE_WALKER];
    return !in->broken && header->count <= VAST_WIRE_MAX_ENTITIES && has_any == (header->count > 0) &&
           vasti_fixed_valid(header->time) && vasti_wire_can_anchor(&header->anchor, header->velocity) &&
           header->pos_shift <= MOST_SHIFT && header->velocity_shift <= MOST_SHIFT &&
           header->spin_shift <= MOST_SHIFT && header->rotation_bits > 0;
}
