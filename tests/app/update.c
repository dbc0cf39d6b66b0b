// A save, as the world is changed and baked again under it.
#include "app/support/game.h"
#include "app/support/worlds.h"

enum { SAPLING = 0x5a9, FELLED_COUNT = 2 };

static game start_on_new_bake(const char *save) {
    vast_quietly("bake w -o a.vast");
    return game_start("a.vast", save);
}

static id_list untouched(void) {
    game fresh = start_on_new_bake("new.save");
    id_list list = game_standing(&fresh);
    game_stop(&fresh);
    return list;
}

// Of the cell's placed plant that is this far from its western edge.
static uint64_t placed_id_at(const game *g, vast_cell_key cell, float x_m) {
    vast_land_source source = {.struct_size = sizeof source};
    vast_placed placed = {0};
    vast_pack_source(g->pack, &source);
    assert_ok(source.placed(source.user, &cell, &placed, NULL));
    for (size_t i = 0; i < placed.count; i++)
        if (fabsf(placed.plants[i].pos.x - x_m) < 0.01f)
            return placed.plants[i].id;
    fail_msg("no plant is at %g", x_m);
    return 0;
}

// What stands is what a new game has, less the felled trees, and with the sapling.
static void assert_edited(const game *g, const id_list *wild, const uint64_t *felled) {
    id_list now = game_standing(g);
    assert_int_equal(now.count, wild->count - FELLED_COUNT + 1);
    assert_true(ids_have(&now, SAPLING));
    for (size_t i = 0; i < wild->count; i++)
        assert_int_equal(ids_have(&now, wild->items[i]), wild->items[i] != felled[0] && wild->items[i] != felled[1]);
}

// Fells a placed tree and a scattered one, and plants a birch.
static game play(uint64_t *felled) {
    make_small_world();
    vast_quietly("scatter w --species oak --per-hectare 40");
    game g = start_on_new_bake("a.save");
    id_list wild = game_standing(&g);
    felled[0] = placed_id_at(&g, home_cell, 10);
    felled[1] = wild.items[wild.count / 2];
    for (int i = 0; i < FELLED_COUNT; i++)
        assert_ok(vast_land_fell(g.land, &(vast_plant_id){home_cell, felled[i]}, NULL, NULL));
    const vast_planting birch = {sizeof birch, SAPLING, moved((vast_pos){0}, 99, 110, -99), .species = 1};
    assert_ok(vast_land_plant(g.land, &birch, NULL, NULL));
    return g;
}

TEST(felled_trees_stay_felled_through_unloading_and_a_restart) {
    uint64_t felled[FELLED_COUNT];
    game g = play(felled);
    id_list wild = untouched();
    game_walk_to(&g, 1900, -1900);
    assert_null(g.patch);
    assert_ok(vast_save_commit(g.save, g.land, NULL, 0, NULL));
    game_walk_to(&g, 128, -128);
    assert_edited(&g, &wild, felled);
    game_stop(&g);
    g = start_on_new_bake("a.save");
    assert_edited(&g, &wild, felled);
    game_stop(&g);
    assert_contains(vast("check a.save").err, "no faults");
}

TEST(an_update_brings_no_felled_tree_back_and_fells_no_other) {
    uint64_t felled[FELLED_COUNT];
    game g = play(felled);
    assert_ok(vast_save_commit(g.save, g.land, NULL, 0, NULL));
    game_stop(&g);
    size_t before = untouched().count;
    edit_text("w/world.json", "\"per_hectare\": 40.0", "\"per_hectare\": 90.0");
    write_text("hill.asc", "ncols 2\nnrows 2\nxllcenter 0\nyllcenter 0\ncellsize 1000\n400 300\n150 110\n");
    write_text("more.csv", "x,y,species\n5,5,birch\n");
    vast_quietly("import terrain hill.asc w");
    vast_quietly("import plants more.csv w");
    edit_text("w/world.json", "\"species\": [", "\"species\": [{\"key\": \"0000000000000001\", \"name\": \"fir\"},");
    id_list wild = untouched();
    assert_true(wild.count > 2 * before);
    g = start_on_new_bake("a.save");
    assert_edited(&g, &wild, felled);
    assert_int_equal(vast_land_edits_unmatched(g.land, NULL, 0), 0);
    game_stop(&g);
}

TEST(a_felled_tree_stays_felled_when_a_corrected_survey_moves_it_to_another_cell) {
    make_small_world();
    write_text("edge.csv", "x,y,species\n256.4,100,oak\n256.6,120,oak\n");
    vast_quietly("import plants edge.csv w");
    game g = start_on_new_bake("a.save");
    const vast_cell_key east = {VAST_GRID_PLANTS, 0, 1, 0, -1};
    const size_t before = game_standing(&g).count;
    game_walk_to(&g, 250, -100);
    const uint64_t felled = placed_id_at(&g, east, 0.4f), spared = placed_id_at(&g, east, 0.6f);
    assert_ok(vast_land_fell(g.land, &(vast_plant_id){east, felled}, NULL, NULL));
    assert_ok(vast_save_commit(g.save, g.land, NULL, 0, NULL));
    game_stop(&g);

    write_text("edge.csv", "x,y,species\n255.7,100,oak\n255.9,120,oak\n");
    vast_quietly("import plants edge.csv w");
    g = start_on_new_bake("a.save");
    id_list now = game_standing(&g);
    assert_int_equal(now.count, before + 1);
    assert_true(ids_have(&now, spared) && !ids_have(&now, felled));
    assert_ok(vast_land_edits_check(g.land, g.loader, NULL));
    assert_int_equal(vast_land_edits_unmatched(g.land, NULL, 0), 0);
    game_stop(&g);
}

TEST(an_edit_that_no_longer_fits_is_reported_and_kept_for_when_it_does) {
    uint64_t felled[FELLED_COUNT];
    vast_plant_id unmatched;
    game g = play(felled);
    assert_ok(vast_save_commit(g.save, g.land, NULL, 0, NULL));
    game_stop(&g);
    edit_text("w/world.json", "\"per_hectare\": 40.0", "\"per_hectare\": 0.001");
    g = start_on_new_bake("a.save");
    assert_int_equal(vast_land_edits_unmatched(g.land, &unmatched, 1), 1);
    assert_int_equal(unmatched.bits, felled[1]);
    // Another edit has the cell stored again.
    assert_ok(vast_land_plant(g.land, &(vast_planting){sizeof(vast_planting), 1, moved((vast_pos){0}, 9, 100, -9)},
                              NULL, NULL));
    assert_ok(vast_land_fell(g.land, &(vast_plant_id){home_cell, 1}, NULL, NULL));
    assert_ok(vast_save_commit(g.save, g.land, NULL, 0, NULL));
    game_stop(&g);
    edit_text("w/world.json", "\"per_hectare\": 0.001", "\"per_hectare\": 40");
    id_list wild = untouched();
    g = start_on_new_bake("a.save");
    assert_edited(&g, &wild, felled);
    game_stop(&g);
}

RUN_TESTS(CASE(felled_trees_stay_felled_through_unloading_and_a_restart),
          CASE(an_update_brings_no_felled_tree_back_and_fells_no_other),
          CASE(a_felled_tree_stays_felled_when_a_corrected_survey_moves_it_to_another_cell),
          CASE(an_edit_that_no_longer_fits_is_reported_and_kept_for_when_it_does))
