// What a client ends with, what it is sent, and what it does meanwhile. edit_packets.c has packets that are refused.
#include "support/players.h"

static const weather storm = {.lost = 0.2, .repeated = 0.3, .least_delay = 1, .most_delay = 8};

static world server;
static client player;

static void begin(world_desc desc, weather sky) {
    world_begin(&server, desc);
    player = (client){.sky = sky};
    world_begin(&player.world, desc);
    client_begin(&player, false);
}

static void join(void) {
    client_connect(&player, &server, random_bits());
    client_settle(&player);
}

static void end(void) {
    client_end(&player);
    world_end(&server);
}

static void wait_s(double wait_s) {
    for (int tick = 0; tick * TICK_S < wait_s; tick++)
        client_tick(&player);
}

static vast_plant_id remove_a_tree(double x, double z) {
    const vast_plant_id tree = world_tree(&server, world_cell(&server, x, z), random_bits());
    assert_ok(vast_land_remove(server.land, &tree, NULL, NULL));
    return tree;
}

// Ids that the world lacks serve where only their number matters.
static void remove_ids(world *w, int64_t z, uint64_t first, uint64_t count) {
    for (uint64_t i = first; i < first + count; i++)
        assert_ok(
            vast_land_remove(w->land, &(vast_plant_id){{VAST_GRID_PLANTS, .z = z}, vast_hash(i, NULL, 0)}, NULL, NULL));
}

static void set_disc(world *w, uint64_t key, double raise_m) {
    const vast_land_shape disc = {.struct_size = sizeof disc,
                                  .key = key,
                                  .radius_m = 12,
                                  .falloff_m = 8,
                                  .effects = VAST_EFFECT_RAISE,
                                  .raise_m = raise_m};
    assert_ok(vast_land_set_shape(w->land, &disc, NULL));
}

// ---- Joining

TEST(a_late_joiner_sees_felled_trees_in_loaded_and_unloaded_cells_though_packets_come_twice_and_out_of_order) {
    begin((world_desc){0}, storm);
    player.packet_bytes = VAST_MIN_EDIT_PACKET;
    vast_plant_id felled[60];
    world_fill(&server, 0, 0);
    for (size_t i = 0; i < COUNT(felled); i++)
        felled[i] = remove_a_tree(random_between(-20, 20), i % 2 ? random_between(-20, 20) : 500 + 20.0 * (double)i);
    assert_ok(world_plant(&server, 1, 3, -4, NULL));
    set_disc(&server, 7, 3);
    assert_ok(vast_land_remove(server.land, &(vast_plant_id){world_cell(&server, 1, 8), HUT_ID}, NULL, NULL));
    wait_s(0.5);
    assert_true(world_shows(&player.world, &felled[1]));
    assert_false(vast_edit_receiver_has_joined(player.receiver));
    join();
    for (size_t i = 0; i < COUNT(felled); i++)
        assert_false(world_shows(&player.world, &felled[i]) || world_grows(&player.world, &felled[i]));
    assert_same_forest(&server, &player.world);
    end();
}

TEST(a_player_who_comes_back_is_sent_only_the_cells_that_differ) {
    begin((world_desc){0}, (weather){0});
    for (int64_t z = 100; z < 300; z++)
        remove_ids(&server, z, 0, 50);
    join();
    const size_t all = player.down.bytes;
    assert_in_range(all, 200 * 50 * 9, 200 * 50 * 10);
    client_disconnect(&player);
    remove_ids(&server, 120, 50, 1);
    remove_ids(&server, 299, 50, 1);
    for (uint64_t i = 0; i < 50; i++)
        assert_ok(
            vast_land_revert(server.land, &(vast_plant_id){{VAST_GRID_PLANTS, .z = 200}, vast_hash(i, NULL, 0)}, NULL));
    join();
    assert_in_range(player.down.bytes - all, 2 * 51 * 9, 200 * 16 + 2 * 51 * 10);
    assert_same_forest(&server, &player.world);
    end();
}

static size_t count_felled(const world *w, int64_t z) {
    return vast_land_felled(w->land, &(vast_cell_key){VAST_GRID_PLANTS, .z = z}, NULL, 0);
}

// If they did, a busy server would forget the first of them before then, and start its list again for ever.
TEST(edits_that_are_made_during_a_long_list_do_not_wait_for_its_end) {
    enum { FIRST = 100, LAST = 699, UNLISTED = 700 };
    world_begin(&server, (world_desc){0});
    player = (client){.packet_bytes = VAST_MIN_EDIT_PACKET};
    world_begin(&player.world, server.desc);
    for (int64_t z = FIRST; z <= LAST; z++) {
        remove_ids(&server, z, 0, 2);
        remove_ids(&player.world, z, 0, 2);
    }
    remove_ids(&player.world, UNLISTED, 0, 2);
    client_begin(&player, false);
    client_connect(&player, &server, 1);
    wait_s(0.5);
    remove_ids(&server, FIRST, 2, 1);
    remove_ids(&server, LAST, 2, 1);
    remove_ids(&server, UNLISTED, 2, 1);
    wait_s(0.2);
    assert_false(vast_edit_receiver_has_joined(player.receiver));
    assert_int_equal(count_felled(&player.world, FIRST), 3);
    assert_int_equal(count_felled(&player.world, LAST), 2);
    assert_int_equal(count_felled(&player.world, UNLISTED), 1);
    client_settle(&player);
    for (int64_t z = FIRST; z <= UNLISTED; z++)
        assert_int_equal(count_felled(&player.world, z), count_felled(&server, z));
    end();
}

TEST(a_placed_plant_that_was_felled_before_it_moved_goes_from_a_loaded_cell) {
    begin((world_desc){.has_statue_moved = true}, (weather){0});
    const vast_plant_id is = {world_cell(&server, -5, -5), STATUE_ID};
    assert_ok(vast_land_remove(server.land, &(vast_plant_id){world_cell(&server, 900, 5), STATUE_ID}, NULL, NULL));
    wait_s(0.5);
    assert_true(world_shows(&player.world, &is));
    join();
    assert_false(world_shows(&player.world, &is));
    end();
}

TEST(a_planting_from_before_the_ground_was_raised_stands_on_the_new_ground) {
    begin((world_desc){0}, (weather){0});
    world_fill(&server, 0, 0);
    assert_ok(world_plant(&server, 1, 3, -4, NULL));
    set_disc(&server, 7, 3);
    set_disc(&player.world, 7, 3);
    wait_s(0.5);
    join();
    assert_same_forest(&server, &player.world);
    end();
}

// ---- What is sent

TEST(one_felling_among_ten_thousand_takes_a_few_dozen_bytes_and_an_idle_land_sends_nothing) {
    test_heap heap = {0};
    const vast_host host = test_host(&heap);
    begin((world_desc){.host = &host}, (weather){.least_delay = 2, .most_delay = 2});
    remove_ids(&server, 100, 0, 10000);
    join();
    const size_t before = player.down.bytes, calls = heap.calls;
    wait_s(30);
    assert_int_equal(player.down.bytes, before);
    assert_int_equal(heap.calls, calls);
    remove_ids(&server, 100, 10000, 1);
    wait_s(5);
    assert_int_equal(player.down.bytes - before, 31);
    assert_int_equal(vast_land_felled(player.world.land, NULL, NULL, 0), 10001);
    end();
    assert_int_equal(heap.live_bytes, 0);
}

TEST(a_shape_that_is_larger_than_a_packet_comes_whole_or_not_at_all) {
    begin((world_desc){0}, storm);
    join();
    vast_land_point points[2000];
    for (size_t i = 0; i < COUNT(points); i++)
        points[i] = (vast_land_point){(double)i, 900.0 + (double)(i % 2)};
    const vast_land_shape trail = {.struct_size = sizeof trail,
                                   .key = 3,
                                   .outline = VAST_OUTLINE_STROKE,
                                   .effects = VAST_EFFECT_PLANTS,
                                   .points = points,
                                   .point_count = COUNT(points),
                                   .radius_m = 2};
    assert_ok(vast_land_set_shape(server.land, &trail, NULL));
    int ticks = 0;
    for (; ticks < 1000 && !vast_land_find_shape(player.world.land, 3); ticks++)
        client_tick(&player);
    assert_in_range(ticks, sizeof points / 1200, 999);
    assert_memory_equal(vast_land_find_shape(player.world.land, 3)->points, points, sizeof points);
    assert_ok(vast_land_remove_shape(server.land, 3, NULL));
    client_settle(&player);
    assert_null(vast_land_find_shape(player.world.land, 3));
    end();
}

TEST(of_a_shape_that_changes_many_times_between_packets_only_the_last_is_sent) {
    begin((world_desc){0}, (weather){0});
    join();
    const size_t before = player.down.bytes;
    for (int i = 1; i <= 100; i++)
        set_disc(&server, 7, i / 50.0);
    client_settle(&player);
    assert_in_range(player.down.bytes - before, 152, 200);
    assert_same_forest(&server, &player.world);
    end();
}

TEST(a_client_that_was_cut_off_during_more_edits_than_are_remembered_catches_up) {
    begin((world_desc){0}, (weather){0});
    join();
    player.sky.lost = 1;
    for (int64_t z = 100; z < 500; z++)
        remove_ids(&server, z, 0, 100);
    wait_s(3);
    player.sky.lost = 0;
    client_settle(&player);
    assert_int_equal(vast_land_felled(player.world.land, NULL, NULL, 0), 40000);
    end();
}

TEST(a_slow_round_trip_is_learnt_so_that_packets_are_not_sent_twice) {
    begin((world_desc){0}, (weather){.least_delay = 12, .most_delay = 12});
    join();
    for (uint64_t i = 0; i < 300; i++, client_tick(&player))
        remove_ids(&server, 100, i, 1);
    client_settle(&player);
    const size_t before = player.down.count;
    for (uint64_t i = 300; i < 310; i++, wait_s(1))
        remove_ids(&server, 100, i, 1);
    assert_int_equal(player.down.count - before, 10);
    end();
}

static size_t write_after_a_stall(const vast_edit_receipt *receipt) {
    unsigned char packet[1200];
    size_t size;
    assert_ok(vast_edit_sender_write(player.sender, receipt, 10, packet, sizeof packet, &size, NULL));
    return size;
}

TEST(a_stall_of_the_server_is_taken_neither_for_a_slow_link_nor_for_a_lost_client) {
    begin((world_desc){0}, (weather){0});
    join();
    const vast_edit_receipt late = player.heard;
    remove_ids(&server, 100, 0, 1);
    client_tick(&player);
    assert_int_equal(write_after_a_stall(&player.heard), 0);
    assert_int_equal(write_after_a_stall(&late), 0);
    player.sky.lost = 1;
    remove_ids(&server, 100, 1, 1);
    client_tick(&player);
    player.sky.lost = 0;
    wait_s(0.3);
    assert_int_equal(count_felled(&player.world, 100), 2);
    end();
}

// ---- What a client does

TEST(fellings_and_plantings_edit_the_patch_in_the_same_tick_and_no_cell_loads_again) {
    begin((world_desc){0}, (weather){0});
    world_fill(&server, 0, 0);
    join();
    const size_t loads = player.loads;
    for (uint64_t i = 1; i <= 10; i++) {
        vast_land_change planted;
        const vast_plant_id tree = world_tree(&server, world_cell(&server, -5, -5), i);
        assert_ok(vast_land_fell(server.land, &tree, NULL, NULL));
        assert_ok(world_plant(&server, i, (double)i, -9, &planted));
        client_tick(&player);
        assert_false(world_shows(&player.world, &tree));
        assert_true(world_shows(&player.world, &planted.id));
    }
    client_settle(&player);
    assert_int_equal(player.loads, loads);
    assert_int_equal(player.uploads, 20);
    assert_same_forest(&server, &player.world);
    end();
}

TEST(a_pool_of_colliders_loses_a_trunk_that_the_server_fells) {
    begin((world_desc){0}, (weather){0});
    join();
    vast_colliders *pool;
    vast_collider_events events;
    const vast_actor actor = {.pos = world_place(&server, -16, 2, -16), .radius_m = 10};
    const vast_colliders_desc desc = {.struct_size = sizeof desc, .foliage = vast_land_foliage(player.world.land)};
    assert_ok(vast_colliders_create(&desc, &pool, NULL));
    assert_ok(vast_colliders_update(pool, &actor, 1, TICK_S, &events, NULL));
    const uint32_t slot = events.entered[0];
    const vast_plant_id tree = vast_land_identify(player.world.land, events.pool[slot].patch, events.pool[slot].id);
    assert_ok(vast_land_remove(server.land, &tree, NULL, NULL));
    client_tick(&player);
    assert_ok(vast_colliders_update(pool, &actor, 1, TICK_S, &events, NULL));
    assert_int_equal(events.left_count, 1);
    assert_int_equal(events.left[0], slot);
    assert_int_equal(events.entered_count, 0);
    vast_colliders_destroy(pool);
    end();
}

static void load_a_busy_cell(bool is_loaded_on_server) {
    begin((world_desc){.per_hectare = 2000}, (weather){0});
    if (is_loaded_on_server)
        world_fill(&server, 0, 0);
    player.player.pos = world_place(&server, 0, 0, 900);
    join();
    player.player.pos = world_place(&server, 0, 0, 0);
    const vast_cell_key cell = world_cell(&server, -5, -5);
    int ticks = 0;
    for (; ticks < 50 && !vast_land_find(player.world.land, &cell); ticks++, client_tick(&player))
        remove_a_tree(-5, -5);
    assert_in_range(ticks, 1, 10);
    client_settle(&player);
    assert_same_forest(&server, &player.world);
    end();
}

TEST(a_cell_that_has_a_felling_on_every_tick_still_loads) {
    load_a_busy_cell(false);
    load_a_busy_cell(true);
}

TEST(ids_that_are_removed_unseen_next_to_loaded_cells_load_none_of_them_again) {
    begin((world_desc){0}, (weather){0});
    join();
    assert_non_null(vast_land_find(player.world.land, &(vast_cell_key){VAST_GRID_PLANTS, .x = -1, .z = -2}));
    assert_null(vast_land_find(player.world.land, &(vast_cell_key){VAST_GRID_PLANTS, .x = -1, .z = -3}));
    const size_t loads = player.loads;
    for (int tick = 0; tick < 10; tick++, client_tick(&player))
        remove_a_tree(-5, -70);
    client_settle(&player);
    assert_int_equal(player.loads, loads);
    end();
}

TEST(a_prediction_that_the_server_makes_too_never_flickers) {
    begin((world_desc){0}, (weather){.least_delay = 3, .most_delay = 3});
    world_fill(&server, 0, 0);
    join();
    vast_land_change felled, planted;
    const vast_plant_id tree = world_tree(&server, world_cell(&server, -5, -5), 0);
    assert_ok(vast_land_fell(player.world.land, &tree, &felled, NULL));
    client_upload(&player, &felled);
    assert_ok(world_plant(&player.world, 1, -3, -3, &planted));
    client_upload(&player, &planted);
    const size_t loads = player.loads;
    // Other news of the same cell crosses the request.
    assert_ok(world_plant(&server, 2, -9, -9, NULL));
    for (int tick = 0; tick * TICK_S < 5; tick++) {
        if (tick == 10) {
            assert_ok(vast_land_fell(server.land, &tree, NULL, NULL));
            assert_ok(world_plant(&server, 1, -3, -3, NULL));
        }
        client_tick(&player);
        assert_false(world_shows(&player.world, &tree));
        assert_true(world_shows(&player.world, &planted.id));
    }
    assert_int_equal(player.loads, loads);
    assert_int_equal(player.uploads, 3);
    end();
}

TEST(a_prediction_that_the_server_never_hears_is_taken_back_even_with_no_link) {
    begin((world_desc){0}, (weather){0});
    world_fill(&server, 0, 0);
    set_disc(&server, 7, 1);
    const vast_plant_id gone = remove_a_tree(5, -5), tree = world_tree(&server, world_cell(&server, -5, -5), 0);
    join();
    player.sky.lost = 1;
    vast_land_change change;
    assert_ok(vast_land_fell(player.world.land, &tree, &change, NULL));
    client_upload(&player, &change);
    assert_ok(world_plant(&player.world, 1, -3, -3, &change));
    client_upload(&player, &change);
    assert_ok(vast_land_revert(player.world.land, &gone, NULL));
    set_disc(&player.world, 7, 2);
    set_disc(&player.world, 8, 2);
    wait_s(1.9);
    assert_true(!world_shows(&player.world, &tree) && world_shows(&player.world, &change.id));
    assert_true(world_shows(&player.world, &gone) && vast_land_find_shape(player.world.land, 8));
    wait_s(0.4);
    assert_same_forest(&server, &player.world);
    end();
}

TEST(a_planting_that_the_server_puts_elsewhere_moves_at_once) {
    begin((world_desc){0}, (weather){0});
    world_fill(&server, 0, 0);
    join();
    vast_land_change change;
    assert_ok(world_plant(&player.world, 1, -3, -3, &change));
    client_upload(&player, &change);
    assert_ok(world_plant(&server, 1, -8, -3, NULL));
    client_tick(&player);
    assert_same_forest(&server, &player.world);
    end();
}

// ---- Restarts

static void copy_edits(const world *from, world *to) {
    vast_cell_key key;
    for (size_t cursor = 0; vast_land_edits_list(from->land, &cursor, &key, &(uint64_t){0}) == VAST_OK;) {
        const size_t size = vast_land_edits_encode(from->land, &key, NULL, 0);
        void *bytes = malloc(size);
        vast_land_edits_encode(from->land, &key, bytes, size);
        assert_ok(vast_land_edits_decode(to->land, &key, bytes, size, NULL));
        free(bytes);
    }
}

static void restore(world *w, const world *save) {
    const world_desc desc = w->desc;
    world_end(w);
    world_begin(w, desc);
    copy_edits(save, w);
}

TEST(a_server_that_restarts_from_an_older_save_wins_and_no_packet_from_before_undoes_anything) {
    static unsigned char stale[200][1200];
    size_t sizes[COUNT(stale)], count = 0;
    world save;
    begin((world_desc){0}, (weather){0});
    world_begin(&save, server.desc);
    const vast_plant_id saved = remove_a_tree(-5, -5);
    copy_edits(&server, &save);
    client_connect(&player, &server, 1);
    // Every packet of the first run is kept, and the last of them never arrive.
    for (int tick = 0; tick < 40; tick++) {
        if (tick == 10)
            set_disc(&server, 7, 2);
        if (tick > 10)
            remove_a_tree(random_between(-60, 60), 40);
        if (tick == 30)
            assert_ok(vast_land_revert(server.land, &saved, NULL));
        assert_ok(
            vast_edit_sender_write(player.sender, &player.heard, TICK_S, stale[count], 1200, &sizes[count], NULL));
        if (sizes[count] && tick < 25)
            assert_ok(vast_edit_receiver_read(player.receiver, stale[count], sizes[count], NULL));
        assert_ok(vast_edit_receiver_update(player.receiver, TICK_S, &player.heard, NULL));
        count += sizes[count] > 0;
    }
    assert_true(vast_land_felled(player.world.land, NULL, NULL, 0) > 10);
    client_disconnect(&player);
    restore(&server, &save);
    join();
    assert_int_equal(vast_land_felled(player.world.land, NULL, NULL, 0), 1);
    const uint64_t revision = vast_land_edits_revision(player.world.land);
    const size_t sent = player.down.count;
    for (size_t i = 0; i < count; i++, client_tick(&player))
        assert_ok(vast_edit_receiver_read(player.receiver, stale[i], sizes[i], NULL));
    client_settle(&player);
    assert_int_equal(vast_land_edits_revision(player.world.land), revision);
    assert_int_equal(player.down.count, sent);
    assert_same_forest(&server, &player.world);
    world_end(&save);
    end();
}

TEST(edits_that_are_decoded_while_connected_spread_from_a_server_and_are_undone_on_a_client) {
    world other;
    begin((world_desc){0}, (weather){0});
    world_begin(&other, server.desc);
    remove_ids(&server, 100, 0, 6);
    join();
    remove_ids(&other, 100, 3, 6);
    set_disc(&other, 7, 1);
    copy_edits(&other, &server);
    client_settle(&player);
    assert_same_forest(&other, &player.world);
    remove_ids(&other, 101, 0, 6);
    copy_edits(&other, &player.world);
    client_settle(&player);
    assert_int_equal(vast_land_felled(player.world.land, NULL, NULL, 0), 6);
    world_end(&other);
    end();
}

// ---- All at once

static void edit_at_random(world *w, client *renderer) {
    const double x = random_between(-60, 60), z = random_between(-60, 60);
    vast_plant_id id = {world_cell(w, x, z), 1 + random_bits() % 4}, felled[64];
    vast_land_change change = {0};
    const size_t count = vast_land_felled(w->land, &id.cell, felled, COUNT(felled));
    const uint64_t choice = random_bits() % 40;
    if (choice < 16)
        id = world_tree(w, id.cell, random_bits());
    else if (choice == 16 || choice == 17)
        id = (vast_plant_id){world_cell(w, 5, 5), choice == 16 ? HUT_ID : STATUE_ID};
    else if (choice < 26 && count)
        id = felled[random_bits() % count % COUNT(felled)];
    // A felled id may be planted again, and one that has no edit cannot be reverted.
    if (choice < 8)
        vast_land_fell(w->land, &id, &change, NULL);
    else if (choice < 18)
        vast_land_remove(w->land, &id, &change, NULL);
    else if (choice < 24 || choice == 26)
        vast_land_revert(w->land, &id, NULL);
    else if (choice < 38 && id.bits != HUT_ID)
        world_plant(w, id.bits, x, z, &change);
    else if (choice == 38)
        set_disc(w, 1 + random_bits() % 2, random_between(-2, 2));
    else
        vast_land_remove_shape(w->land, 1 + random_bits() % 2, NULL);
    if (renderer && change.patch)
        client_upload(renderer, &change);
}

static void begin_client(client *c, world_desc desc, size_t index) {
    desc.is_reordered = index == 1;
    world_begin(&c->world, desc);
    client_begin(c, index == 2);
}

// With the same sender, or with a new one.
static void restart_client(client *c, size_t index) {
    world save;
    world_begin(&save, server.desc);
    copy_edits(&c->world, &save);
    vast_edit_receiver_destroy(c->receiver);
    vast_loading_destroy(c->loading);
    world_end(&c->world);
    begin_client(c, server.desc, index);
    if (random_bits() % 2)
        copy_edits(&save, &c->world);
    if (random_bits() % 2)
        client_connect(c, &server, random_bits());
    world_end(&save);
}

static void restart_server(client *clients, size_t count, const world *save) {
    const uint64_t session = random_bits();
    for (size_t i = 0; i < count; i++)
        client_disconnect(&clients[i]);
    restore(&server, save);
    for (size_t i = 0; i < count; i++)
        client_connect(&clients[i], &server, session);
}

static void play(client *clients, size_t count, world *save, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        const size_t index = (size_t)(random_bits() % count);
        client *c = &clients[index];
        const uint64_t choice = random_bits() % 200;
        if (choice < 100)
            edit_at_random(&server, NULL);
        else if (choice < 120)
            edit_at_random(&c->world, c);
        else if (choice < 124)
            c->player.pos = world_place(&server, random_between(-70, 70), 0, random_between(-70, 70));
        else if (choice < 130)
            world_fill(&server, random_between(-50, 50), random_between(-50, 50));
        else if (choice < 132)
            restore(save, &server);
        else if (choice == 132)
            restart_server(clients, count, save);
        else if (choice == 133)
            restart_client(c, index);
        for (size_t i = 0; i < count; i++)
            client_tick(&clients[i]);
    }
}

TEST(clients_end_with_the_servers_forest_through_loss_restarts_loads_and_predictions) {
    const char *asked = getenv("VAST_TEST_ROUNDS");
    for (long round = 0, rounds = asked ? strtol(asked, NULL, 10) : 4; round < rounds; round++) {
        const world_desc desc = {.ring_radius_m = round % 2 ? 100 : 0};
        client clients[3] = {{.sky = storm, .packet_bytes = VAST_MIN_EDIT_PACKET, .load_chance = 0.3},
                             {.sky = {.lost = 0.4, .repeated = 0.5, .most_delay = 40}, .packet_bytes = 300},
                             {.sky = {.lost = 0.05, .most_delay = 2}, .load_chance = 0.5}};
        world save;
        world_begin(&server, desc);
        world_begin(&save, desc);
        for (size_t i = 0; i < COUNT(clients); i++)
            begin_client(&clients[i], desc, i);
        restart_server(clients, COUNT(clients), &save);
        for (int spell = 0; spell < 3; spell++) {
            play(clients, COUNT(clients), &save, 200);
            world_fill(&server, 0, 0);
            for (size_t i = 0; i < COUNT(clients); i++) {
                client_settle(&clients[i]);
                assert_same_forest(&server, &clients[i].world);
            }
        }
        for (size_t i = 0; i < COUNT(clients); i++)
            client_end(&clients[i]);
        world_end(&save);
        world_end(&server);
    }
}

RUN_TESTS(CASE(a_late_joiner_sees_felled_trees_in_loaded_and_unloaded_cells_though_packets_come_twice_and_out_of_order),
          CASE(a_player_who_comes_back_is_sent_only_the_cells_that_differ),
          CASE(edits_that_are_made_during_a_long_list_do_not_wait_for_its_end),
          CASE(a_placed_plant_that_was_felled_before_it_moved_goes_from_a_loaded_cell),
          CASE(a_planting_from_before_the_ground_was_raised_stands_on_the_new_ground),
          CASE(one_felling_among_ten_thousand_takes_a_few_dozen_bytes_and_an_idle_land_sends_nothing),
          CASE(a_shape_that_is_larger_than_a_packet_comes_whole_or_not_at_all),
          CASE(of_a_shape_that_changes_many_times_between_packets_only_the_last_is_sent),
          CASE(a_client_that_was_cut_off_during_more_edits_than_are_remembered_catches_up),
          CASE(a_slow_round_trip_is_learnt_so_that_packets_are_not_sent_twice),
          CASE(a_stall_of_the_server_is_taken_neither_for_a_slow_link_nor_for_a_lost_client),
          CASE(fellings_and_plantings_edit_the_patch_in_the_same_tick_and_no_cell_loads_again),
          CASE(a_pool_of_colliders_loses_a_trunk_that_the_server_fells),
          CASE(a_cell_that_has_a_felling_on_every_tick_still_loads),
          CASE(ids_that_are_removed_unseen_next_to_loaded_cells_load_none_of_them_again),
          CASE(a_prediction_that_the_server_makes_too_never_flickers),
          CASE(a_prediction_that_the_server_never_hears_is_taken_back_even_with_no_link),
          CASE(a_planting_that_the_server_puts_elsewhere_moves_at_once),
          CASE(a_server_that_restarts_from_an_older_save_wins_and_no_packet_from_before_undoes_anything),
          CASE(edits_that_are_decoded_while_connected_spread_from_a_server_and_are_undone_on_a_client),
          CASE(clients_end_with_the_servers_forest_through_loss_restarts_loads_and_predictions))
