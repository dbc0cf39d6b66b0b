// Checking a packet, which may come from anyone, and reading its entities.
#include "base/desc.h"
#include "wire/packet.h"

uint64_t vasti_wire_next_id(vasti_wire_ids *ids) {
    uint64_t id = ids->begun ? ids->last + vasti_get_golomb(&ids->bits, ids->order) + 1 : vasti_get_number(&ids->bits);
    if (ids->begun && id <= ids->last)
        ids->bits.broken = true;
    ids->begun = true;
    return ids->last = id;
}

static void get_row(vasti_bit_reader *in, const vasti_wire_header *header, vasti_wire_row *row) {
    bool has_walkers = header->has_kind[VAST_WIRE_WALKER];
    row->kind = has_walkers && header->has_kind[VAST_WIRE_BODY] ? vasti_get_bits(in, 1) : has_walkers;
    for (unsigned i = 0; i < VASTI_COLUMNS; i++) {
        const vasti_wire_column *column = &header->columns[row->kind][i];
        row->values[i] = (int64_t)((uint64_t)column->least + (column->width ? vasti_get_bits(in, column->width) : 0));
    }
}

// Finds where the ids and the rows start, and checks that they are sound and fill the packet.
static bool parse(vasti_wire_packet *packet, vasti_bit_reader in) {
    const vasti_wire_header *header = &packet->header;
    if (!vasti_wire_header_get(&in, &packet->header))
        return false;
    unsigned order = (unsigned)vasti_get_bits(&in, VASTI_ORDER_BITS);
    vasti_wire_ids ids = packet->ids = (vasti_wire_ids){.bits = in, .order = order};
    for (uint64_t i = 0; i < header->count && !ids.bits.broken; i++)
        vasti_wire_next_id(&ids);
    in = packet->rows = ids.bits;
    for (uint64_t i = 0; i < header->count && !in.broken; i++) {
        vasti_wire_row row;
        get_row(&in, header, &row);
        if (!vasti_wire_row_valid(header, &row))
            return false;
    }
    return !in.broken && in.end - in.at < 8 && vasti_get_bits(&in, (unsigned)(in.end - in.at)) == 0;
}

vast_result vasti_wire_open(vasti_wire_packet *packet, const vast_frames *frames, const void *bytes, size_t size,
                            vast_error *error) {
    if (size > VAST_WIRE_MAX_BYTES)
        return vasti_fail(error, VAST_ERR_LIMIT, "a packet has at most %d bytes, and this has %zu", VAST_WIRE_MAX_BYTES,
                          size);
    if (size <= VASTI_CHECKSUM_BYTES)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the packet is cut off: it has %zu bytes", size);
    const size_t checked = size - VASTI_CHECKSUM_BYTES;
    vasti_bit_reader in = {bytes, .end = 8 * checked}, checksum = {bytes, .at = in.end, .end = 8 * size};
    if (vasti_get_bits(&checksum, 8 * VASTI_CHECKSUM_BYTES) != vasti_wire_checksum(bytes, checked))
        return vasti_fail(error, VAST_ERR_CORRUPT, "the packet is cut off or damaged");
    uint64_t version = vasti_get_bits(&in, 8);
    if (version > VASTI_WIRE_VERSION)
        return vasti_fail(error, VAST_ERR_VERSION, "the packet was written by a newer vast");
    if (version == 0 || !parse(packet, in))
        return vasti_fail(error, VAST_ERR_CORRUPT, "the packet has a true checksum, but holds what vast never writes");
    const uint64_t key = packet->header.frame_key;
    packet->frame = (vast_frame){0};
    if (key && (!frames || vast_frames_find(frames, key, &packet->frame) != VAST_OK))
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "no frame here has the packet's key, %llu",
                          (unsigned long long)key);
    return VAST_OK;
}

void vasti_wire_next_entity(vasti_wire_packet *packet, vasti_wire_row *row, vast_wire_entity *out) {
    get_row(&packet->rows, &packet->header, row);
    vasti_wire_restore(&packet->header, packet->frame, row, out);
    out->id = vasti_wire_next_id(&packet->ids);
}

vast_result vast_wire_read(const vast_frames *frames, const void *bytes, size_t size, vast_wire_entity *entities,
                           size_t capacity, vast_wire_group *group, vast_error *error) {
    vasti_wire_packet packet;
    VASTI_TRY(vasti_desc_check(group, "vast_wire_group", error));
    VASTI_TRY(vasti_wire_open(&packet, frames, bytes, size, error));
    vast_wire_group read = {
        .frames = frames, .entities = entities, .count = (size_t)packet.header.count, .time = packet.header.time};
    if (read.count > capacity)
        return vasti_fail(error, VAST_ERR_LIMIT, "the packet holds %zu entities, and there is room for %zu", read.count,
                          capacity);
    vasti_wire_row row;
    for (size_t i = 0; i < read.count; i++)
        vasti_wire_next_entity(&packet, &row, &entities[i]);
    vasti_wire_state_precisions(&packet.header, &read);
    vasti_desc_write(group, &read, sizeof read);
    return VAST_OK;
}
