// The co-op example's programs, each against a peer that speaks ENet and sends nonsense.
#include "coop/support/programs.h"
#include "net/messages.h"

#include <enet/enet.h>
#include <signal.h>

static program server, client;
static ENetHost *host;
static size_t unacknowledged;
static char last_text[TEXT_SIZE];

static void open_host(size_t peers) {
    ENetAddress own = {0};
    assert_int_equal(enet_address_set_host_ip(&own, "127.0.0.1"), 0);
    host = enet_host_create(&own, peers, CHANNEL_COUNT, 0, 0);
    assert_non_null(host);
    host->checksum = enet_crc32;
    enter_scratch_folder();
}

static int close_all(void **state) {
    kill_programs(state);
    enet_host_destroy(host);
    host = NULL;
    return 0;
}

static void service(void) {
    for (ENetEvent event; enet_host_service(host, &event, 0) > 0;)
        if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            if (event.channelID == CHANNEL_TEXT)
                snprintf(last_text, sizeof last_text, "%.*s", (int)event.packet->dataLength, event.packet->data);
            enet_packet_destroy(event.packet);
        }
}

static void count_off(ENetPacket *packet) {
    (void)packet;
    unacknowledged--;
}

// If it `waits`, it returns once the other end has all that was sent, or has hung up.
static void put(ENetPeer *peer, uint8_t channel, const void *bytes, size_t size, bool waits) {
    ENetPacket *packet = enet_packet_create(bytes, size, ENET_PACKET_FLAG_RELIABLE);
    packet->freeCallback = count_off;
    unacknowledged++;
    enet_peer_timeout(peer, 0, 600000, 600000);
    if (enet_peer_send(peer, channel, packet) != 0)
        enet_packet_destroy(packet);
    AWAIT(!waits || (service(), unacknowledged == 0));
}

static void say(ENetPeer *peer, const char *text) {
    put(peer, CHANNEL_TEXT, text, strlen(text), true);
}

// Every size up to past the largest of the game's own, on every channel. Controls of the right size ask for no pace.
static void put_garbage(ENetPeer *peer) {
    uint8_t bytes[sizeof(roster_packet) + 8] = {0};
    for (size_t size = 0; size <= sizeof bytes; size++)
        for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
            for (size_t i = 0; i < size; i++)
                bytes[i] = (uint8_t)random_bits();
            bytes[offsetof(controls_packet, pace)] |= 4;
            put(peer, (uint8_t)channel, bytes, size, channel == 0 && size % 16 == 0);
        }
    put(peer, CHANNEL_TEXT, "", 0, true);
}

static ENetPeer *dial(void) {
    const ENetAddress address = {host->address.host, server.port};
    ENetPeer *peer = enet_host_connect(host, &address, CHANNEL_COUNT, 0);
    enet_peer_timeout(peer, 0, 600000, 600000);
    AWAIT(service(), peer->state == ENET_PEER_STATE_CONNECTED);
    return peer;
}

static const char *refusal_of(const char *text) {
    *last_text = 0;
    say(dial(), text);
    AWAIT(service(), *last_text);
    return last_text;
}

// A view from a later tick than this call.
static view look_later(void) {
    const double time_s = look(&server).time_s;
    AWAIT(service(), look(&server).time_s > time_s + 0.1);
    return look(&server);
}

TEST(a_server_takes_only_sound_names_that_are_free_while_it_has_camps) {
    open_host(32);
    start_server(&server, "1e9", "1e9", "1e9");
    const char *const bad[] = {"join", "join two words", "join sixteen_letters_", "join %s%n", "join ../ann"};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_string_equal(refusal_of(bad[i]), "that is not a name");
    put(dial(), CHANNEL_TEXT, "join a\0b", 8, true);
    say(dial(), "join \033[2J");
    assert_int_equal(look_later().player_count, 0);

    for (int i = 0; i < MAX_PLAYERS - 1; i++) {
        char text[32];
        snprintf(text, sizeof text, "join fifteen_long_%02d", i);
        say(dial(), text);
    }
    assert_string_equal(refusal_of("join fifteen_long_14"), "that name is in use");
    assert_int_equal(look_later().player_count, MAX_PLAYERS - 1);
    say(dial(), "join last");
    assert_string_equal(refusal_of("join one_more"), "every camp is taken");
    assert_int_equal(stop_program(&server, SIGTERM), 0);
}

TEST(packets_that_are_garbage_or_against_the_rules_change_nothing_on_a_server) {
    open_host(32);
    start_server(&server, "1e9", "1e9", "1e9");
    ENetPeer *stranger = dial(), *eve = dial();
    say(eve, "join eve");
    const view before = look_later();
    const seen_thing *walker = thing_in(&before, "walker", "eve");
    const view wood = trees_round(&server, walker->at, 30);
    char far[TEXT_SIZE];
    assert_true(wood.tree_count > 0);
    snprintf(far, sizeof far, "fell %s", wood.trees[0].id);

    const char *const texts[] = {far,
                                 "fell",
                                 "fell 0,0",
                                 "fell 0,0,0",
                                 "fell nan,inf,-1",
                                 "fell 1e999",
                                 "fell 99999999999999999999,-99999999999999999999,fffffffffffffffff",
                                 "out",
                                 "visit",
                                 "visit eve",
                                 "visit nobody",
                                 "in please"};
    for (size_t i = 0; i < COUNT(texts); i++) {
        say(stranger, texts[i]);
        say(eve, texts[i]);
    }
    say(stranger, "in");
    say(eve, "join adam");
    put_garbage(stranger);
    put_garbage(eve);
    put(eve, CHANNEL_CONTROLS, &(controls_packet){.receipt = {{1, 2, 3}}}, sizeof(controls_packet), true);
    put(stranger, CHANNEL_CONTROLS, &(controls_packet){.pace = PACE_FAST}, sizeof(controls_packet), true);

    const view after = look_later();
    assert_true(after.player_count == 1 && after.thing_count == 2 && after.tree_count == 0);
    assert_near(hypot(thing_in(&after, "walker", "eve")->at.x - walker->at.x,
                      thing_in(&after, "walker", "eve")->at.z - walker->at.z),
                0, 0.02);
    // It was listening all along.
    say(eve, "in");
    const view driving = look_later();
    assert_string_equal(thing_in(&driving, "car", "eve")->state, "driven");
    assert_int_equal(stop_program(&server, SIGTERM), 0);
}

// A client that hears nothing for a while hangs up and calls again, so this may take several tries.
static bool has_taken_garbage(void) {
    service();
    ENetPeer *peer = host->peers;
    const uint32_t call = peer->connectID;
    if (peer->state != ENET_PEER_STATE_CONNECTED)
        return false;
    put(peer, CHANNEL_ROSTER, &(roster_packet){.names = {"ann"}}, sizeof(roster_packet), true);
    put(peer, CHANNEL_ROSTER, &(roster_packet){.you = 255}, sizeof(roster_packet), true);
    put_garbage(peer);
    return peer->state == ENET_PEER_STATE_CONNECTED && peer->connectID == call;
}

TEST(a_client_takes_no_garbage_for_a_world) {
    open_host(1);
    start_client(&client, "ann", host->address.port);
    tell(&client, "look");
    AWAIT(has_taken_garbage());
    assert_int_equal(stop_program(&client, SIGTERM), 0);
    assert_string_equal(client.text, "");
}

RUN_TESTS(cmocka_unit_test_teardown(a_server_takes_only_sound_names_that_are_free_while_it_has_camps, close_all),
          cmocka_unit_test_teardown(packets_that_are_garbage_or_against_the_rules_change_nothing_on_a_server,
                                    close_all),
          cmocka_unit_test_teardown(a_client_takes_no_garbage_for_a_world, close_all))
