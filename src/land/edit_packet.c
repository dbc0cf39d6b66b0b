#include "land/edit_packet.h"
#include "base/hash.h"
#include "land/shape_edits.h"
#include "land/words.h"

#include <math.h>

enum { PACKET_TAG = 'E', PACKET_VERSION = 1, HEAD_BYTES = 14, CHECKSUM_BYTES = 4 };
// These say what the messages after them are about.
enum { IN_CELL = 1, IN_SHAPE = 2 };
// The bits of a plant state's first byte. Its planting is 0 for none, and otherwise an index of `planting_kinds`.
enum { IS_FELLED = 1, TAG_SHIFT = 1, PLANTING_SHIFT = 3, ON_PLAIN_GROUND = 32, STATE_BITS = 63 };
// A planting in a cell of its own is the longest message, but for a shape's bytes.
enum { LONGEST_MESSAGE = 21 + 56, PLANTING_FLOATS = 9, LEAST_PART = 16 };
enum { NO_EDITS = VASTI_MOST_LISTED, NO_WANTS = VASTI_MOST_LISTED + 1, RECEIPT_CHECKED = 14 };

_Static_assert(HEAD_BYTES + LONGEST_MESSAGE + CHECKSUM_BYTES <= VAST_MIN_EDIT_PACKET, "any message fits a packet");

static const uint8_t planting_kinds[] = {VASTI_FELLED, VASTI_PLANTED_UNMEASURED, VASTI_PLANTED,
                                         VASTI_PLANTED_BY_SPOT_HEIGHT};

// ---- Numbers

static void put(unsigned char **at, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        *(*at)++ = (unsigned char)(value >> 8 * i);
}

static void put_varint(unsigned char **at, uint64_t value) {
    for (; value >= 128; value >>= 7)
        *(*at)++ = (unsigned char)(value | 128);
    *(*at)++ = (unsigned char)value;
}

static void put_signed(unsigned char **at, int64_t value) {
    put_varint(at, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0));
}

static uint64_t take(vasti_packet_reader *r, size_t size) {
    uint64_t value = 0;
    r->is_broken |= (size_t)(r->end - r->at) < size;
    for (size_t i = 0; i < size && !r->is_broken; i++)
        value |= (uint64_t)*r->at++ << 8 * i;
    return value;
}

static uint64_t take_varint(vasti_packet_reader *r, uint64_t most) {
    uint64_t value = 0, byte = 128;
    for (int shift = 0; byte >= 128 && shift < 64; shift += 7) {
        byte = take(r, 1);
        value |= (byte & 127) << shift;
    }
    r->is_broken |= byte >= 128 || value > most;
    return r->is_broken ? 0 : value;
}

static int64_t take_signed(vasti_packet_reader *r) {
    const uint64_t value = take_varint(r, UINT64_MAX);
    return value & 1 ? -(int64_t)(value >> 1) - 1 : (int64_t)(value >> 1);
}

// ---- Plant states

static void put_state(unsigned char **at, const vasti_plant_state *state) {
    const vasti_edit *edit = &state->planting;
    const vast_placement *p = &edit->plant;
    unsigned planting = 0;
    while (state->is_planted && planting_kinds[planting] != edit->kind)
        planting++;
    const unsigned flags = (state->is_felled ? IS_FELLED : 0u) | (state->is_on_plain_ground ? ON_PLAIN_GROUND : 0u);
    put(at, VASTI_PLANT_STATE | flags | (unsigned)state->felling_tag << TAG_SHIFT | planting << PLANTING_SHIFT, 1);
    put(at, state->id, 8);
    if (!planting)
        return;
    const float floats[PLANTING_FLOATS] = {p->pos.x,      p->pos.y,      p->pos.z, p->rotation.x, p->rotation.y,
                                           p->rotation.z, p->rotation.w, p->scale, edit->ground_m};
    uint32_t words[PLANTING_FLOATS];
    memcpy(words, floats, sizeof words);
    put(at, edit->species_key, 8);
    put(at, p->tag, 2);
    for (int i = 0; i < PLANTING_FLOATS; i++)
        put(at, words[i], 4);
}

static vasti_plant_state take_state(vasti_packet_reader *r, unsigned bits) {
    const unsigned planting = bits >> PLANTING_SHIFT & 3;
    vasti_plant_state state = {.id = take(r, 8),
                               .is_felled = bits & IS_FELLED,
                               .felling_tag = (uint8_t)(bits >> TAG_SHIFT & 3),
                               .is_planted = planting != 0,
                               .is_on_plain_ground = bits & ON_PLAIN_GROUND};
    r->is_broken |= bits > STATE_BITS || (state.felling_tag && !state.is_felled);
    if (!planting)
        return state;
    const uint64_t species_key = take(r, 8), tag = take(r, 2);
    float f[PLANTING_FLOATS];
    for (int i = 0; i < PLANTING_FLOATS; i++) {
        const uint32_t word = (uint32_t)take(r, 4);
        memcpy(&f[i], &word, sizeof word);
        r->is_broken |= !isfinite(f[i]);
    }
    state.planting = (vasti_edit){.plant = {.id = state.id,
                                            .pos = {f[0], f[1], f[2]},
                                            .rotation = {f[3], f[4], f[5], f[6]},
                                            .scale = f[7],
                                            .tag = (uint32_t)tag},
                                  .species_key = species_key,
                                  .ground_m = f[8],
                                  .kind = planting_kinds[planting]};
    return state;
}

// ---- Hashes

uint32_t vasti_land_fingerprint(const vast_land *land) {
    const vast_layout *layout = &land->layout;
    const double metres[] = {layout->cell_m, layout->spacing_m, layout->corner_x_m, layout->corner_z_m,
                             layout->ring_radius_m};
    uint64_t hash = vasti_combine(vasti_mix(layout->columns), layout->rows);
    for (size_t i = 0; i < sizeof metres / sizeof *metres; i++) {
        uint64_t bits = 0;
        if (metres[i] != 0)
            memcpy(&bits, &metres[i], sizeof bits);
        hash = vasti_combine(hash, bits);
    }
    return (uint32_t)hash;
}

vast_result vasti_land_digest(vast_land *land, const vast_cell_key *key, uint64_t *digest, vast_error *error) {
    const vasti_shape_edit *shape = vasti_shape_edit_find(land, key);
    vasti_edited *edited = vasti_edit_log_find(land->log, key);
    if (edited && edited->digested_hash != edited->list.hash) {
        vasti_plant_states states = {0};
        const vast_result result = vasti_plant_states_of(land, &edited->list, &states, error);
        uint64_t hash = 0;
        for (size_t i = 0; i < states.count; i++) {
            unsigned char bytes[LONGEST_MESSAGE], *end = bytes;
            put_state(&end, &states.items[i]);
            hash = vast_hash(hash, bytes, (size_t)(end - bytes));
        }
        VASTI_RELEASE_ARRAY(&land->host, states);
        VASTI_TRY(result);
        edited->digest = hash;
        edited->digested_hash = edited->list.hash;
    }
    *digest = shape ? shape->hash : edited ? edited->digest : 0;
    return VAST_OK;
}

// ---- Writing

vasti_packet_writer vasti_packet_start(void *bytes, size_t capacity, uint32_t fingerprint, vasti_packet_head head) {
    unsigned char *at = bytes;
    put(&at, PACKET_TAG, 1);
    put(&at, PACKET_VERSION, 1);
    put(&at, fingerprint, 4);
    put(&at, head.stream, 4);
    put(&at, head.number, 4);
    return (vasti_packet_writer){.bytes = bytes, .size = HEAD_BYTES, .room = capacity - CHECKSUM_BYTES};
}

static void put_key(unsigned char **at, const vast_cell_key *key) {
    if (key->grid == VAST_GRID_SHAPES) {
        put(at, IN_SHAPE, 1);
        put(at, (uint64_t)key->x, 8);
    } else {
        put(at, IN_CELL, 1);
        put_signed(at, key->x);
        put_signed(at, key->z);
    }
}

bool vasti_packet_put(vasti_packet_writer *writer, vasti_message *message) {
    unsigned char bytes[LONGEST_MESSAGE], *at = bytes;
    const size_t room = writer->room - writer->size;
    if (message->key.grid && !vasti_cell_equal(&message->key, &writer->key))
        put_key(&at, &message->key);
    if (message->kind == VASTI_PLANT_STATE)
        put_state(&at, &message->state);
    else
        put(&at, (uint64_t)message->kind, 1);
    if (message->kind == VASTI_HELLO)
        put(&at, message->number, 4);
    if (message->kind == VASTI_LISTED || message->kind == VASTI_SHAPE_PART)
        put_varint(&at, message->number);
    if (message->kind == VASTI_LISTED)
        put(&at, message->digest, 8);
    if (message->kind == VASTI_SHAPE_PART) {
        put_varint(&at, message->offset);
        const size_t used = (size_t)(at - bytes) + 2;
        if (message->size + used > room && room >= used + LEAST_PART)
            message->size = room - used;
        put(&at, message->size, 2);
    }
    const size_t size = (size_t)(at - bytes);
    if (size + message->size > room)
        return false;
    memcpy(writer->bytes + writer->size, bytes, size);
    if (message->size)
        memcpy(writer->bytes + writer->size + size, message->bytes, message->size);
    writer->size += size + message->size;
    writer->key = message->key.grid ? message->key : writer->key;
    writer->message_count++;
    return true;
}

size_t vasti_packet_finish(vasti_packet_writer *writer) {
    vasti_put_word(writer->bytes + writer->size, 1, (uint32_t)vast_hash(0, writer->bytes, writer->size));
    return writer->size + CHECKSUM_BYTES;
}

// ---- Reading

vasti_packet_reader vasti_packet_open(const void *bytes, size_t size) {
    const unsigned char *in = bytes;
    return (vasti_packet_reader){.at = in + HEAD_BYTES, .end = in + size - CHECKSUM_BYTES};
}

static void take_part(vasti_packet_reader *r, vasti_message *message) {
    message->number = (uint32_t)take_varint(r, VASTI_MOST_SHAPE_BYTES);
    message->offset = (size_t)take_varint(r, message->number);
    message->size = (size_t)take(r, 2);
    message->bytes = r->at;
    r->is_broken |= message->size > message->number - message->offset || message->size > (size_t)(r->end - r->at);
    r->at += r->is_broken ? 0 : message->size;
}

static unsigned take_keys(vasti_packet_reader *r) {
    for (;;) {
        const unsigned first = (unsigned)take(r, 1);
        if (first == IN_SHAPE) {
            r->key = vasti_shape_edit_key(take(r, 8));
        } else if (first == IN_CELL) {
            r->key = (vast_cell_key){.grid = VAST_GRID_PLANTS, .x = take_signed(r)};
            r->key.z = take_signed(r);
        } else {
            return first;
        }
    }
}

bool vasti_packet_take(vasti_packet_reader *reader, vasti_message *message) {
    if (reader->at == reader->end)
        return false;
    const unsigned first = take_keys(reader), kind = first >= VASTI_PLANT_STATE ? VASTI_PLANT_STATE : first;
    const uint32_t grid = reader->key.grid;
    *message = (vasti_message){.kind = (vasti_message_kind)kind, .key = reader->key};
    switch (kind) {
    case VASTI_HELLO:
        message->number = (uint32_t)take(reader, 4);
        break;
    case VASTI_LISTED:
        message->number = (uint32_t)take_varint(reader, VASTI_MOST_LISTED - 1);
        message->digest = take(reader, 8);
        reader->is_broken |= !grid;
        break;
    case VASTI_LIST_END:
        break;
    case VASTI_CELL_START:
    case VASTI_CELL_END:
        reader->is_broken |= grid != VAST_GRID_PLANTS;
        break;
    case VASTI_SHAPE_PART:
        take_part(reader, message);
        reader->is_broken |= grid != VAST_GRID_SHAPES;
        break;
    case VASTI_PLANT_STATE:
        message->state = take_state(reader, first - VASTI_PLANT_STATE);
        reader->is_broken |= grid != VAST_GRID_PLANTS;
        break;
    default:
        reader->is_broken = true;
    }
    return !reader->is_broken;
}

static vast_result check_messages(const vast_land *land, const unsigned char *in, size_t size, vast_error *error) {
    vasti_packet_reader reader = vasti_packet_open(in, size);
    bool is_removal;
    for (vasti_message message; vasti_packet_take(&reader, &message);) {
        if (message.key.grid == VAST_GRID_PLANTS && !vasti_land_has_cell(land, &message.key))
            return vasti_fail(error, VAST_ERR_CORRUPT, "a packet of edits names cell %lld, %lld, which the land lacks",
                              (long long)message.key.x, (long long)message.key.z);
        if (message.kind == VASTI_SHAPE_PART && message.size && message.size == message.number)
            VASTI_TRY(vasti_shape_bytes_check(message.bytes, message.size, &is_removal, error));
    }
    if (reader.is_broken)
        return vasti_fail(error, VAST_ERR_CORRUPT, "a packet of edits makes no sense at byte %zu",
                          (size_t)(reader.at - in));
    return VAST_OK;
}

vast_result vasti_packet_check(const vast_land *land, const void *bytes, size_t size, vasti_packet_head *head,
                               vast_error *error) {
    const unsigned char *in = bytes;
    if (size > VAST_MAX_EDIT_PACKET)
        return vasti_fail(error, VAST_ERR_LIMIT, "a packet of edits has at most %d bytes, and this has %zu",
                          VAST_MAX_EDIT_PACKET, size);
    if (size <= HEAD_BYTES + CHECKSUM_BYTES)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the packet of edits is cut off after %zu bytes", size);
    if (in[0] != PACKET_TAG || !in[1])
        return vasti_fail(error, VAST_ERR_CORRUPT, "these bytes are not a packet of edits");
    if (vasti_get_word(in + size - CHECKSUM_BYTES, 1) != (uint32_t)vast_hash(0, in, size - CHECKSUM_BYTES))
        return vasti_fail(error, VAST_ERR_CORRUPT, "the packet of edits is cut off or damaged");
    if (in[1] > PACKET_VERSION)
        return vasti_fail(error, VAST_ERR_VERSION, "the packet of edits has version %d; this vast reads up to %d",
                          in[1], PACKET_VERSION);
    if (vasti_get_word(in + 2, 1) != vasti_land_fingerprint(land))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the packet of edits is for a land with another layout");
    *head = (vasti_packet_head){vasti_get_word(in + 6, 1), vasti_get_word(in + 10, 1)};
    return check_messages(land, in, size, error);
}

// ---- Receipts

vast_edit_receipt vasti_receipt_write(const vasti_receipt *receipt) {
    vast_edit_receipt out;
    unsigned char *at = out.bytes;
    put(&at, receipt->stream, 4);
    put(&at, receipt->next, 2);
    put(&at, receipt->held, 3);
    put(&at, receipt->has_no_edits ? NO_EDITS : receipt->wanted ? receipt->first_wanted : NO_WANTS, 3);
    put(&at, receipt->wanted >> 1, 2);
    put(&at, vast_hash(0, out.bytes, RECEIPT_CHECKED), 2);
    return out;
}

vast_result vasti_receipt_read(const vast_edit_receipt *bytes, vasti_receipt *out, vast_error *error) {
    vasti_packet_reader r = {.at = bytes->bytes, .end = bytes->bytes + sizeof bytes->bytes};
    if (memcmp(bytes, &(vast_edit_receipt){{0}}, sizeof *bytes) == 0)
        return VAST_ERR_NOT_FOUND;
    out->stream = (uint32_t)take(&r, 4);
    out->next = (uint16_t)take(&r, 2);
    out->held = (uint32_t)take(&r, 3);
    out->first_wanted = (uint32_t)take(&r, 3);
    const uint32_t later = (uint32_t)take(&r, 2);
    out->wanted = out->first_wanted < VASTI_MOST_LISTED ? later << 1 | 1 : 0;
    out->has_no_edits = out->first_wanted == NO_EDITS;
    if (take(&r, 2) != (uint16_t)vast_hash(0, bytes->bytes, RECEIPT_CHECKED))
        return vasti_fail(error, VAST_ERR_CORRUPT, "the receipt for edits is damaged");
    return VAST_OK;
}
