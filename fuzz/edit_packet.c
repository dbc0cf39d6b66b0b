// Any bytes are a run of steps for a client that is connected: packets and receipts, which mostly get a true head and
// checksum, updates, loads and predictions. A refused packet changes nothing, and whatever is taken loads and saves.
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <vast/land.h>

// A step is a byte that has one of these and a number above it, a length, and that many bytes.
enum { PACKET, RAW_PACKET, UPDATE, LOAD, PREDICTION, RECEIPT, HONEST_TICK, STEP_KINDS = 8 };
enum { HEAD = 14, CHECKSUM = 4, MOST_STEPS = 64 };

typedef struct side {
    vast_land *land;
    vast_loader *loader;
} side;

typedef struct session {
    side server, client;
    vast_edit_sender *sender;
    vast_edit_receiver *receiver;
    vast_edit_receipt receipt;
    unsigned char hello[VAST_MIN_EDIT_PACKET];
} session;

static void check(bool claim) {
    if (!claim)
        abort();
}

static vast_result read_placed(void *user, const vast_cell_key *key, vast_placed *out, vast_error *error) {
    (void)user, (void)error;
    static const vast_placement plants[] = {{.id = 1, .pos = {9, 0, 9}}, {.id = 2, .pos = {1, 0, 5}, .species = 1}};
    *out = (vast_placed){.plants = plants, .count = key->x || key->z ? 0 : 2};
    return VAST_OK;
}

static side make_side(void) {
    const vast_species species[] = {{.struct_size = sizeof *species, .radius_m = 1},
                                    {.struct_size = sizeof *species, .radius_m = 2, .is_prop = 1}};
    const vast_scatter_rule rule = {.struct_size = sizeof rule, .per_hectare = 200};
    const vast_layout layout = {.struct_size = sizeof layout, .cell_m = 16, .levels = 1};
    const vast_land_desc desc = {.struct_size = sizeof desc,
                                 .layout = &layout,
                                 .species = species,
                                 .species_count = 2,
                                 .rules = &rule,
                                 .rule_count = 1,
                                 .unique_placed_ids = 1};
    const vast_land_source source = {.struct_size = sizeof source, .placed = read_placed};
    side s;
    check(vast_land_create(&desc, &s.land, NULL) == VAST_OK);
    check(vast_loader_create(s.land, &source, &s.loader, NULL) == VAST_OK);
    return s;
}

static void destroy_side(side *s) {
    vast_loader_destroy(s->loader);
    vast_land_destroy(s->land);
}

static void remove_id(const side *s, int64_t x, uint64_t bits) {
    vast_land_remove(s->land, &(vast_plant_id){{.grid = VAST_GRID_PLANTS, .x = x}, bits}, NULL, NULL);
}

static void put(unsigned char *at, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        at[i] = (unsigned char)(value >> 8 * i);
}

static void send_to_client(session *s, const vast_edit_receipt *receipt, unsigned char *packet) {
    size_t size;
    check(vast_edit_sender_write(s->sender, receipt, 0.3, packet, VAST_MIN_EDIT_PACKET, &size, NULL) == VAST_OK);
    check(!size || vast_edit_receiver_read(s->receiver, packet, size, NULL) == VAST_OK);
}

static void read_packet(session *s, const unsigned char *bytes, size_t size) {
    vast_edit_receipt before, after;
    unsigned char *own = malloc(size ? size : 1);
    check(own != NULL);
    memcpy(own, bytes, size);
    vast_edit_receiver_update(s->receiver, 0, &before, NULL);
    if (vast_edit_receiver_read(s->receiver, own, size, NULL) != VAST_OK) {
        vast_edit_receiver_update(s->receiver, 0, &after, NULL);
        // Its stream, and the packets that it has.
        check(memcmp(before.bytes, after.bytes, 9) == 0);
    }
    free(own);
}

static void take_step(session *s, unsigned kind, unsigned number, const uint8_t *bytes, size_t size) {
    unsigned char packet[HEAD + UINT8_MAX + CHECKSUM];
    vast_edit_receipt forged = s->receipt;
    switch (kind) {
    case PACKET:
        memcpy(packet, s->hello, HEAD);
        put(packet + HEAD - 4, number, 4);
        memcpy(packet + HEAD, bytes, size);
        put(packet + HEAD + size, vast_hash(0, packet, HEAD + size), CHECKSUM);
        read_packet(s, packet, HEAD + size + CHECKSUM);
        break;
    case RAW_PACKET:
        read_packet(s, bytes, size);
        break;
    case LOAD:
        check(vast_land_fill(s->client.land, s->client.loader, NULL, 0, NULL) == VAST_OK);
        break;
    case PREDICTION:
        remove_id(&s->client, -(int64_t)(number & 1), number >> 1);
        break;
    case RECEIPT:
        memcpy(forged.bytes + 4, bytes, size < 10 ? size : 10);
        put(forged.bytes + 14, vast_hash(0, forged.bytes, 14), 2);
        send_to_client(s, &forged, packet);
        break;
    case HONEST_TICK:
        send_to_client(s, &s->receipt, packet);
        break;
    default:
        vast_edit_receiver_update(s->receiver, number / 4.0, &s->receipt, NULL);
    }
}

static void check_saves(const side *client) {
    side again = make_side();
    vast_cell_key key;
    uint64_t hash;
    for (size_t cursor = 0; vast_land_edits_list(client->land, &cursor, &key, &hash) == VAST_OK;) {
        const size_t size = vast_land_edits_encode(client->land, &key, NULL, 0);
        void *bytes = malloc(size);
        vast_land_edits_encode(client->land, &key, bytes, size);
        check(vast_land_edits_decode(again.land, &key, bytes, size, NULL) == VAST_OK);
        free(bytes);
    }
    vast_land_edits_check(again.land, again.loader, NULL);
    destroy_side(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    session s = {.server = make_side(), .client = make_side()};
    for (int64_t x = -1; x <= 0; x++)
        check(vast_land_pin(s.client.land, &(vast_cell_key){.grid = VAST_GRID_PLANTS, .x = x}, NULL) == VAST_OK);
    for (uint64_t id = 2; id < 30; id++)
        remove_id(&s.server, (int64_t)(id % 2), id);
    remove_id(&s.client, 0, 1);
    take_step(&s, LOAD, 0, NULL, 0);
    check(vast_edit_sender_create(s.server.land, 1, &s.sender, NULL) == VAST_OK);
    check(vast_edit_receiver_create(s.client.land, NULL, &s.receiver, NULL) == VAST_OK);
    take_step(&s, UPDATE, 0, NULL, 0);
    send_to_client(&s, &s.receipt, s.hello);
    take_step(&s, UPDATE, 0, NULL, 0);

    for (size_t at = 0, steps = 0; size - at >= 2 && steps < MOST_STEPS; steps++) {
        const size_t length = data[at + 1] < size - at - 2 ? data[at + 1] : size - at - 2;
        take_step(&s, data[at] % STEP_KINDS, data[at] / STEP_KINDS, data + at + 2, length);
        at += 2 + length;
    }
    take_step(&s, UPDATE, 31, NULL, 0);
    take_step(&s, LOAD, 0, NULL, 0);
    check_saves(&s.client);
    vast_edit_receiver_destroy(s.receiver);
    vast_edit_sender_destroy(s.sender);
    destroy_side(&s.client);
    destroy_side(&s.server);
    return 0;
}
