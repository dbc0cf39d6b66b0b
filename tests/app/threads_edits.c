// Loaders, commits and peeks on threads of their own, while the land is edited. Run under TSan too.
#include "support/land.h"

#include <pthread.h>
#include <stdatomic.h>
#include <vast/store.h>

enum { WORLD = 5, TURNS = 40, PLANTS_A_TURN = 10 };

static const vast_cell_key home = {VAST_GRID_PLANTS};
static atomic_bool done;
static atomic_int faults;

static vast_result one_placed_plant(void *user, const vast_cell_key *key, vast_placed *placed, vast_error *error) {
    (void)user, (void)key, (void)error;
    static const vast_placement plant = {UINT64_MAX};
    *placed = (vast_placed){&plant, 1};
    return VAST_OK;
}

static vast_land *make_land(vast_loader **loader) {
    const vast_species tree = {.struct_size = sizeof tree, .radius_m = 1};
    vast_land *land;
    assert_ok(vast_land_create(
        &(vast_land_desc){sizeof(vast_land_desc), .species = &tree, .species_count = 1, .unique_placed_ids = 1}, &land,
        NULL));
    assert_ok(vast_loader_create(land, &(vast_land_source){sizeof(vast_land_source), .placed = one_placed_plant},
                                 loader, NULL));
    return land;
}

// The planted ids count up from zero, so any moment of the land has the first so many. Returns how many.
static size_t load_planted(const vast_land *land, vast_loader *loader) {
    vast_land_cell *cell;
    vast_patch_info info = {.struct_size = sizeof info};
    if (vast_loader_load(loader, &home, &cell, NULL) != VAST_OK)
        abort();
    vast_patch_describe(cell->patch, &info);
    for (size_t i = 0; i < info.plant_count; i++)
        faults += info.ids[i] + 1 >= info.plant_count;
    vast_land_discard(land, cell);
    return info.plant_count - 1;
}

static void *load_again_and_again(void *land) {
    vast_loader *loader;
    if (vast_loader_create(land, &(vast_land_source){sizeof(vast_land_source), .placed = one_placed_plant}, &loader,
                           NULL) != VAST_OK)
        abort();
    while (!done)
        load_planted(land, loader);
    vast_loader_destroy(loader);
    return NULL;
}

// Returns the count of plants that the save's item gives, which its land must have too.
static size_t peek(void) {
    vast_save *save;
    vast_loader *loader;
    vast_file item = {.bytes = &(size_t){0}};
    vast_land *land = make_land(&loader);
    if (vast_save_peek(NULL, "a.save", &save, NULL) != VAST_OK || vast_save_restore(save, land, NULL) != VAST_OK)
        abort();
    vast_save_get(save, "count", &item, NULL);
    size_t count = *(const size_t *)item.bytes;
    faults += load_planted(land, loader) != count;
    vast_save_close(save);
    vast_loader_destroy(loader);
    vast_land_destroy(land);
    return count;
}

static void *peek_again_and_again(void *user) {
    while (!done)
        peek();
    return user;
}

static void *commit_staged(void *save) {
    faults += vast_save_commit(save, NULL, NULL, 0, NULL) != VAST_OK;
    return NULL;
}

TEST(loads_commits_and_peeks_each_see_one_moment_of_a_land_that_is_changing) {
    vast_loader *loader;
    vast_save *save;
    pthread_t loading, peeking, committing;
    enter_scratch_folder();
    vast_land *land = make_land(&loader);
    assert_ok(vast_save_open(NULL, "a.save", WORLD, &save, NULL));
    assert_ok(vast_land_pin(land, &home, NULL));
    assert_ok(vast_land_fill(land, loader, NULL, 0, NULL));
    assert_int_equal(pthread_create(&loading, NULL, load_again_and_again, land), 0);
    assert_int_equal(pthread_create(&peeking, NULL, peek_again_and_again, NULL), 0);
    size_t count = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        assert_ok(vast_save_stage(save, land, &(vast_file){"count", &count, sizeof count}, 1, NULL));
        assert_int_equal(pthread_create(&committing, NULL, commit_staged, save), 0);
        for (int i = 0; i < PLANTS_A_TURN; i++) {
            vast_pos pos = moved((vast_pos){0}, random_between(0, 255), 0, random_between(0, 255));
            assert_ok(vast_land_plant(land, &(vast_planting){sizeof(vast_planting), count++, pos}, NULL, NULL));
            assert_ok(vast_land_fell(land, &(vast_plant_id){home, count - 1}, NULL, NULL));
            assert_ok(vast_land_plant(land, &(vast_planting){sizeof(vast_planting), count - 1, pos}, NULL, NULL));
        }
        assert_int_equal(pthread_join(committing, NULL), 0);
    }
    done = true;
    assert_int_equal(pthread_join(loading, NULL), 0);
    assert_int_equal(pthread_join(peeking, NULL), 0);
    assert_int_equal(peek(), count - PLANTS_A_TURN);
    assert_int_equal(faults, 0);
    vast_save_close(save);
    vast_loader_destroy(loader);
    vast_land_destroy(land);
}

TEST(a_load_sees_one_moment_of_a_client_that_takes_edits_and_takes_them_back) {
    vast_loader *loaders[2];
    vast_land *server = make_land(&loaders[0]), *client = make_land(&loaders[1]);
    vast_edit_sender *sender;
    vast_edit_receiver *receiver;
    vast_edit_receipt receipt = {0};
    pthread_t loading;
    assert_ok(vast_edit_sender_create(server, 1, &sender, NULL));
    assert_ok(vast_edit_receiver_create(client, NULL, &receiver, NULL));
    assert_ok(vast_land_pin(server, &home, NULL));
    assert_ok(vast_land_pin(client, &home, NULL));
    done = false;
    assert_int_equal(pthread_create(&loading, NULL, load_again_and_again, client), 0);
    uint64_t count = 0;
    for (int turn = 0; turn < TURNS * PLANTS_A_TURN; turn++) {
        unsigned char packet[1200];
        size_t size;
        assert_ok(vast_land_fill(server, loaders[0], NULL, 0, NULL));
        if (turn % 4 == 3)
            assert_ok(vast_land_revert(server, &(vast_plant_id){home, --count}, NULL));
        else
            assert_ok(vast_land_plant(server, &(vast_planting){sizeof(vast_planting), count++}, NULL, NULL));
        assert_ok(vast_edit_sender_write(sender, &receipt, 0.01, packet, sizeof packet, &size, NULL));
        if (size)
            assert_ok(vast_edit_receiver_read(receiver, packet, size, NULL));
        assert_ok(vast_edit_receiver_update(receiver, 0.01, &receipt, NULL));
        assert_ok(vast_land_fill(client, loaders[1], NULL, 0, NULL));
    }
    done = true;
    assert_int_equal(pthread_join(loading, NULL), 0);
    assert_int_equal(load_planted(client, loaders[1]), count);
    assert_int_equal(faults, 0);
    vast_edit_sender_destroy(sender);
    vast_edit_receiver_destroy(receiver);
    vast_loader_destroy(loaders[0]);
    vast_loader_destroy(loaders[1]);
    vast_land_destroy(server);
    vast_land_destroy(client);
}

RUN_TESTS(CASE(loads_commits_and_peeks_each_see_one_moment_of_a_land_that_is_changing),
          CASE(a_load_sees_one_moment_of_a_client_that_takes_edits_and_takes_them_back))
