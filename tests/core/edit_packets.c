// Packets and receipts that are refused, packets that a hostile server could make, and running out of memory.
#include "support/players.h"

enum { HEAD = 14, CHECKSUM = 4, ROOM = 1200 };

typedef struct pair {
    world server, client;
    vast_edit_sender *sender;
    vast_edit_receiver *receiver;
    vast_edit_receipt receipt;
    unsigned char packet[VAST_MAX_EDIT_PACKET + 1];
    size_t size;
} pair;

static pair p;

static void write_packet(void) {
    assert_ok(vast_edit_sender_write(p.sender, &p.receipt, TICK_S, p.packet, ROOM, &p.size, NULL));
}

static void update(void) {
    assert_ok(vast_edit_receiver_update(p.receiver, TICK_S, &p.receipt, NULL));
}

// It leaves the head of a packet of the stream, which has had none but its hello.
static void connect_to(world_desc desc) {
    world_begin(&p.server, desc);
    world_begin(&p.client, desc);
    world_fill(&p.server, 0, 0);
    world_fill(&p.client, 0, 0);
    assert_ok(vast_edit_sender_create(p.server.land, 1, &p.sender, NULL));
    assert_ok(vast_edit_receiver_create(p.client.land, NULL, &p.receiver, NULL));
    update();
    write_packet();
    assert_ok(vast_edit_receiver_read(p.receiver, p.packet, p.size, NULL));
    update();
}

static void end(void) {
    vast_edit_sender_destroy(p.sender);
    vast_edit_receiver_destroy(p.receiver);
    world_end(&p.server);
    world_end(&p.client);
}

static void put(uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        p.packet[p.size++] = (unsigned char)(value >> 8 * i);
}

static void put_bytes(const char *bytes, size_t size) {
    memcpy(p.packet + p.size, bytes, size);
    p.size += size;
}

static void start_packet(uint32_t number) {
    p.size = HEAD - 4;
    put(number, 4);
}

static void seal(void) {
    put(vast_hash(0, p.packet, p.size), CHECKSUM);
}

static void assert_refused(vast_result expected, const char *cause) {
    vast_error error;
    const vast_edit_receipt before = p.receipt;
    const uint64_t revision = vast_land_edits_revision(p.client.land);
    // Exactly as long, so that a read past the end is caught.
    void *own = malloc(p.size ? p.size : 1);
    memcpy(own, p.packet, p.size);
    assert_int_equal(vast_edit_receiver_read(p.receiver, own, p.size, &error), expected);
    free(own);
    assert_contains(error.message, cause);
    update();
    assert_memory_equal(&p.receipt, &before, sizeof before);
    assert_int_equal(vast_land_edits_revision(p.client.land), revision);
}

static const vast_land_shape mound = {
    .struct_size = sizeof mound, .key = 7, .radius_m = 9, .falloff_m = 9, .effects = VAST_EFFECT_RAISE, .raise_m = 2};

TEST(every_cut_and_every_flipped_bit_of_a_packet_is_refused_and_changes_nothing) {
    connect_to((world_desc){0});
    assert_ok(vast_land_remove(p.server.land, &(vast_plant_id){{VAST_GRID_PLANTS}, STATUE_ID}, NULL, NULL));
    assert_ok(world_plant(&p.server, 1, -3, -3, NULL));
    assert_ok(vast_land_set_shape(p.server.land, &mound, NULL));
    write_packet();
    const size_t size = p.size;
    for (p.size = 0; p.size < size; p.size++)
        assert_refused(VAST_ERR_CORRUPT, "cut off");
    for (size_t bit = 0; bit < 8 * size; bit++) {
        p.packet[bit / 8] ^= (unsigned char)(1 << bit % 8);
        assert_refused(VAST_ERR_CORRUPT, "packet of edits");
        p.packet[bit / 8] ^= (unsigned char)(1 << bit % 8);
    }
    assert_ok(vast_edit_receiver_read(p.receiver, p.packet, size, NULL));
    update();
    world_fill(&p.client, 0, 0);
    assert_same_forest(&p.server, &p.client);
    end();
}

TEST(a_packet_that_is_too_large_or_newer_or_for_another_layout_is_refused) {
    connect_to((world_desc){0});
    write_packet();
    const size_t size = p.size;
    p.size = VAST_MAX_EDIT_PACKET + 1;
    assert_refused(VAST_ERR_LIMIT, "at most 65536 bytes");
    p.packet[1] = 2;
    p.size = size - CHECKSUM;
    seal();
    assert_refused(VAST_ERR_VERSION, "version 2");
    const world_desc others[] = {{.cell_m = 33}, {.ring_radius_m = 100}};
    for (size_t i = 0; i < COUNT(others); i++) {
        world other;
        vast_edit_sender *sender;
        world_begin(&other, others[i]);
        assert_ok(vast_edit_sender_create(other.land, 2, &sender, NULL));
        assert_ok(vast_edit_sender_write(sender, &p.receipt, 0, p.packet, ROOM, &p.size, NULL));
        assert_refused(VAST_ERR_ARGUMENT, "another layout");
        vast_edit_sender_destroy(sender);
        world_end(&other);
    }
    end();
}

#define BYTES(text)                                                                                                    \
    { text, sizeof(text) - 1 }

TEST(a_good_felling_is_not_made_if_the_rest_of_its_packet_makes_no_sense) {
    const struct {
        const char *bytes;
        size_t size;
    } tails[] = {BYTES("\x09"),                                                // No such message.
                 BYTES("\x81\1\2\3"),                                          // Half an id.
                 BYTES("\x82\1\2\3\4\5\6\7\7"),                                // A tag, and no felling.
                 BYTES("\1\1\0\6"),                                            // Cell −1 of a ring.
                 BYTES("\1\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\1\0\6"),    // A varint of 11 bytes.
                 BYTES("\x08\0\0\0\0"),                                        // A shape's part for a cell.
                 BYTES("\2\1\0\0\0\0\0\0\0\6"),                                // A cell's start for a shape.
                 BYTES("\2\1\0\0\0\0\0\0\0\x08\xff\xff\xff\x7f\0\0\0"),        // A shape of 256 MiB.
                 BYTES("\2\1\0\0\0\0\0\0\0\x08\x40\0\x20\0"),                  // A part that is not there.
                 BYTES("\2\1\0\0\0\0\0\0\0\x08\x10\0\x10\0not the VSHP tag")}; // Nor is a shape.
    connect_to((world_desc){.ring_radius_m = 100});
    for (size_t i = 0; i <= COUNT(tails); i++) {
        start_packet(0);
        put_bytes("\1\0\0\x81", 4);
        put(STATUE_ID, 8);
        if (i < COUNT(tails))
            put_bytes(tails[i].bytes, tails[i].size);
        seal();
        if (i < COUNT(tails))
            assert_refused(VAST_ERR_CORRUPT, "");
    }
    assert_ok(vast_edit_receiver_read(p.receiver, p.packet, p.size, NULL));
    update();
    assert_false(world_shows(&p.client, &(vast_plant_id){{VAST_GRID_PLANTS}, STATUE_ID}));
    end();
}

TEST(a_damaged_receipt_and_bad_arguments_are_refused) {
    connect_to((world_desc){0});
    for (size_t bit = 0; bit < 8 * sizeof p.receipt; bit++) {
        vast_edit_receipt damaged = p.receipt;
        damaged.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        p.size = 1;
        assert_int_equal(vast_edit_sender_write(p.sender, &damaged, 0, p.packet, ROOM, &p.size, NULL),
                         VAST_ERR_CORRUPT);
        assert_int_equal(p.size, 0);
    }
    assert_int_equal(vast_edit_sender_write(p.sender, &p.receipt, NAN, p.packet, ROOM, &p.size, NULL),
                     VAST_ERR_ARGUMENT);
    assert_int_equal(vast_edit_sender_write(p.sender, &p.receipt, 0, p.packet, ROOM - 1, &p.size, NULL),
                     VAST_ERR_ARGUMENT);
    assert_int_equal(vast_edit_receiver_update(p.receiver, -1, &p.receipt, NULL), VAST_ERR_ARGUMENT);
    vast_edit_receiver *second;
    assert_int_equal(vast_edit_receiver_create(p.client.land, NULL, &second, NULL), VAST_ERR_ARGUMENT);
    end();
}

static void put_planting(uint64_t id, uint64_t species_key, const float *floats) {
    put(0x80 | 32 | (1 + random_bits() % 3) << 3, 1);
    put(id, 8);
    put(species_key, 8);
    put(0, 2);
    for (int i = 0; i < 9; i++) {
        uint32_t word;
        memcpy(&word, &floats[i], sizeof word);
        put(word, 4);
    }
}

TEST(plantings_that_say_anything_leave_the_other_plants_of_their_cell_standing) {
    const float odd[] = {0, 1, -1, 16, 1e-40f, 300, 2040, -2040, 1e9f, 3e38f, -3e38f};
    connect_to((world_desc){0});
    const vast_plant_id tree = world_tree(&p.client, world_cell(&p.client, 5, 37), 0);
    for (uint32_t number = 0; number < 10; number++) {
        start_packet(number);
        put_bytes("\1\0\2", 3);
        for (uint64_t i = 0; i < 20; i++) {
            float floats[9] = {9, 0, 9, 0, 0, 0, 1, 1, 0};
            for (int j = 0; j < 2; j++)
                floats[random_bits() % 9] = odd[random_bits() % COUNT(odd)];
            put_planting(random_bits(), i % 7 ? 11 : 44, floats);
        }
        seal();
        assert_ok(vast_edit_receiver_read(p.receiver, p.packet, p.size, NULL));
        update();
        world_fill(&p.client, 0, 0);
        assert_true(world_shows(&p.client, &tree) && world_grows(&p.client, &tree));
    }
    assert_true(vast_land_edits_unmatched(p.client.land, NULL, 0) > 20);
    end();
}

TEST(memory_is_taken_for_the_bytes_that_come_and_not_for_what_they_claim) {
    test_heap heap = {0};
    const vast_host host = test_host(&heap);
    connect_to((world_desc){.host = &host});
    for (uint64_t id = 0; id < 2000; id++)
        assert_ok(vast_land_remove(p.client.land, &(vast_plant_id){{VAST_GRID_PLANTS, .x = 50}, id}, NULL, NULL));
    const size_t before = heap.live_bytes;
    start_packet(0);
    // The first byte of many of the largest shapes, and one large cell started and listed again and again.
    for (uint64_t key = 0; p.size < VAST_MAX_EDIT_PACKET - 64; key++) {
        put(2, 1);
        put(key, 8);
        put_bytes("\x08\x80\x80\x14\0\1\0V", 8);
        put_bytes("\1\x64\0\6\4\0", 6);
        put(key, 8);
    }
    seal();
    assert_ok(vast_edit_receiver_read(p.receiver, p.packet, p.size, NULL));
    update();
    assert_in_range(heap.live_bytes - before, p.size, 2 * p.size);
    end();
}

// ---- Running out of memory

static void assert_ok_or_memory(vast_result result, size_t *refusals) {
    *refusals += result == VAST_ERR_MEMORY;
    assert_true(result == VAST_OK || result == VAST_ERR_MEMORY);
}

static void exchange(int ticks, size_t *refusals) {
    for (int tick = 0; tick < ticks; tick++) {
        assert_ok_or_memory(vast_edit_sender_write(p.sender, &p.receipt, 0.1, p.packet, ROOM, &p.size, NULL), refusals);
        if (p.size)
            assert_ok_or_memory(vast_edit_receiver_read(p.receiver, p.packet, p.size, NULL), refusals);
        assert_ok_or_memory(vast_edit_receiver_update(p.receiver, 0.1, &p.receipt, NULL), refusals);
    }
}

// The client rejoins with edits of its own, and predicts. An edit that is refused its memory is not made.
static void rejoin_and_play(size_t *refusals) {
    const vast_plant_id statue = {{VAST_GRID_PLANTS}, STATUE_ID};
    const vast_planting birch = {sizeof birch, 2, world_place(&p.server, -9, 1, -9), .species = BIRCH};
    exchange(12, refusals);
    assert_ok_or_memory(vast_land_fell(p.client.land, &statue, NULL, NULL), refusals);
    assert_ok_or_memory(vast_land_plant(p.server.land, &birch, NULL, NULL), refusals);
    vast_land_shape wider = mound;
    wider.radius_m = 12;
    assert_ok_or_memory(vast_land_set_shape(p.client.land, &wider, NULL), refusals);
    exchange(60, refusals);
}

TEST(a_client_ends_with_the_servers_forest_whichever_allocation_is_refused) {
    size_t refusals = 0;
    for (size_t refused = 1, calls = 1; refused <= calls; refused++) {
        test_heap heap = {0};
        const vast_host host = test_host(&heap);
        connect_to((world_desc){.host = &host, .per_hectare = 40});
        vast_edit_receiver_destroy(p.receiver);
        assert_ok(world_plant(&p.server, 1, -3, -3, NULL));
        assert_ok(world_plant(&p.client, 3, 9, -3, NULL));
        assert_ok(vast_land_remove(p.server.land, &(vast_plant_id){{VAST_GRID_PLANTS}, HUT_ID}, NULL, NULL));
        assert_ok(vast_land_set_shape(p.server.land, &mound, NULL));
        assert_ok(vast_edit_receiver_create(p.client.land, NULL, &p.receiver, NULL));
        p.receipt = (vast_edit_receipt){0};
        const size_t start = heap.calls;
        heap.refuse_call = start + refused;
        rejoin_and_play(&refusals);
        calls = heap.calls - start;
        heap.refuse_call = 0;
        assert_true(vast_edit_receiver_has_joined(p.receiver));
        world_fill(&p.client, 0, 0);
        assert_same_forest(&p.server, &p.client);
        end();
        assert_int_equal(heap.live_bytes, 0);
    }
    assert_true(refusals > 30);
}

RUN_TESTS(CASE(every_cut_and_every_flipped_bit_of_a_packet_is_refused_and_changes_nothing),
          CASE(a_packet_that_is_too_large_or_newer_or_for_another_layout_is_refused),
          CASE(a_good_felling_is_not_made_if_the_rest_of_its_packet_makes_no_sense),
          CASE(a_damaged_receipt_and_bad_arguments_are_refused),
          CASE(plantings_that_say_anything_leave_the_other_plants_of_their_cell_standing),
          CASE(memory_is_taken_for_the_bytes_that_come_and_not_for_what_they_claim),
          CASE(a_client_ends_with_the_servers_forest_whichever_allocation_is_refused))
