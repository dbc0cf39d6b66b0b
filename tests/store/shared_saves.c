// Saves of a land whose edits are taken back, or come from a server.
#include "support/players.h"

#include <vast/store.h>

enum { WORLD = 31 };

static vast_save *begin_from(const char *file, world *w) {
    vast_save *save;
    world_begin(w, (world_desc){0});
    assert_ok(vast_save_open(NULL, file, WORLD, &save, NULL));
    assert_ok(vast_save_restore(save, w->land, NULL));
    return save;
}

static void assert_holds(vast_save *save, uint64_t fellings, uint64_t plantings, uint64_t shapes) {
    vast_save_counts counts = {.struct_size = sizeof counts};
    assert_ok(vast_save_count(save, &counts, NULL));
    assert_int_equal(counts.fellings, fellings);
    assert_int_equal(counts.plantings, plantings);
    assert_int_equal(counts.shapes, shapes);
}

TEST(a_tree_that_was_felled_and_has_regrown_stands_after_a_restart_and_the_save_holds_nothing_for_it) {
    enter_scratch_folder();
    for (int is_committed_felled = 0; is_committed_felled < 2; is_committed_felled++) {
        world w;
        vast_save *save = begin_from("game.vsave", &w);
        world_fill(&w, 0, 0);
        const vast_plant_id tree = world_tree(&w, world_cell(&w, -5, -5), 2), hut = {{VAST_GRID_PLANTS}, HUT_ID};
        assert_ok(vast_land_fell(w.land, &tree, NULL, NULL));
        assert_ok(vast_land_remove(w.land, &hut, NULL, NULL));
        if (is_committed_felled) {
            assert_ok(vast_save_commit(save, w.land, NULL, 0, NULL));
            assert_holds(save, 2, 0, 0);
        }
        assert_ok(vast_land_revert(w.land, &tree, NULL));
        assert_ok(vast_land_revert(w.land, &hut, NULL));
        assert_ok(vast_save_commit(save, w.land, NULL, 0, NULL));
        vast_save_close(save);
        world_end(&w);

        save = begin_from("game.vsave", &w);
        world_fill(&w, 0, 0);
        assert_true(world_shows(&w, &tree) && world_shows(&w, &hut));
        assert_holds(save, 0, 0, 0);
        assert_int_equal(vast_land_edits_list(w.land, &(size_t){0}, &(vast_cell_key){0}, &(uint64_t){0}),
                         VAST_ERR_NOT_FOUND);
        vast_save_close(save);
        world_end(&w);
    }
}

static size_t count_unsaved(const world *w) {
    size_t count = 0;
    for (size_t cursor = 0; vast_land_edits_unsaved(w->land, &cursor, &(vast_cell_key){0}) == VAST_OK;)
        count++;
    return count;
}

TEST(a_clients_save_follows_a_server_forward_and_back_to_its_older_save) {
    enter_scratch_folder();
    world server, reopened;
    client player = {.sky = {.lost = 0.2, .repeated = 0.2, .most_delay = 5}, .may_be_saved = true};
    vast_save *servers = begin_from("server.vsave", &server), *players = begin_from("player.vsave", &player.world);
    client_begin(&player, false);
    world_fill(&server, 0, 0);
    const vast_plant_id early = world_tree(&server, world_cell(&server, -5, -5), 0),
                        late = world_tree(&server, world_cell(&server, 900, -5), 0);
    assert_ok(vast_land_fell(server.land, &early, NULL, NULL));
    assert_ok(vast_save_commit(servers, server.land, NULL, 0, NULL));
    client_connect(&player, &server, 1);
    client_settle(&player);
    assert_ok(vast_land_remove(server.land, &late, NULL, NULL));
    assert_ok(world_plant(&server, 1, 9, -9, NULL));
    const vast_land_shape glade = {.struct_size = sizeof glade, .key = 4, .radius_m = 5, .effects = VAST_EFFECT_PLANTS};
    assert_ok(vast_land_set_shape(server.land, &glade, NULL));
    client_settle(&player);
    assert_int_equal(count_unsaved(&player.world), 4);
    assert_ok(vast_save_commit(players, player.world.land, NULL, 0, NULL));
    assert_holds(players, 2, 1, 1);

    client_disconnect(&player);
    vast_save_close(servers);
    world_end(&server);
    servers = begin_from("server.vsave", &server);
    client_connect(&player, &server, 2);
    client_settle(&player);
    assert_int_equal(count_unsaved(&player.world), 3);
    assert_ok(vast_save_commit(players, player.world.land, NULL, 0, NULL));
    vast_save_close(players);
    client_end(&player);

    players = begin_from("player.vsave", &reopened);
    assert_holds(players, 1, 0, 0);
    assert_true(world_grows(&reopened, &late) && !world_grows(&reopened, &early));
    assert_same_forest(&server, &reopened);
    vast_save_close(players);
    vast_save_close(servers);
    world_end(&reopened);
    world_end(&server);
}

TEST(joining_a_server_cannot_cost_a_player_their_own_game) {
    enter_scratch_folder();
    world server;
    client player = {0};
    vast_save *own = begin_from("own.vsave", &player.world);
    const vast_plant_id tree = world_tree(&player.world, world_cell(&player.world, -5, -5), 0);
    assert_ok(vast_land_remove(player.world.land, &tree, NULL, NULL));
    assert_ok(vast_save_commit(own, player.world.land, NULL, 0, NULL));
    world_begin(&server, (world_desc){0});
    client_begin(&player, false);
    client_connect(&player, &server, 1);
    client_settle(&player);
    assert_true(world_grows(&player.world, &tree));

    vast_error error;
    assert_int_equal(vast_save_commit(own, player.world.land, NULL, 0, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "joined a server");
    assert_holds(own, 1, 0, 0);
    vast_save_close(own);
    client_end(&player);
    world_end(&server);
}

RUN_TESTS(CASE(joining_a_server_cannot_cost_a_player_their_own_game),
          CASE(a_tree_that_was_felled_and_has_regrown_stands_after_a_restart_and_the_save_holds_nothing_for_it),
          CASE(a_clients_save_follows_a_server_forward_and_back_to_its_older_save))
