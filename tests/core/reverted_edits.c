// Taking an edit back, and making one in a cell that is not loaded.
#include "support/players.h"

static bool has_edits(const world *w) {
    return vast_land_edits_list(w->land, &(size_t){0}, &(vast_cell_key){0}, &(uint64_t){0}) == VAST_OK;
}

// Every loaded cell is as in a land that was never edited.
static void assert_untouched(world *w) {
    world fresh;
    world_begin(&fresh, w->desc);
    world_fill(w, 0, 0);
    assert_false(has_edits(w));
    assert_same_forest(&fresh, w);
    world_end(&fresh);
}

TEST(a_felled_tree_regrows_with_its_id_whether_or_not_its_cell_is_loaded) {
    for (int variant = 0; variant < 4; variant++) {
        world w;
        world_begin(&w, (world_desc){.ring_radius_m = variant & 1 ? 100 : 0});
        world_fill(&w, 0, 0);
        const vast_plant_id tree = world_tree(&w, world_cell(&w, -5, 5), 3);
        assert_int_equal(vast_land_revert(w.land, &tree, NULL), VAST_ERR_NOT_FOUND);
        assert_ok(vast_land_fell(w.land, &tree, NULL, NULL));
        assert_ok(world_plant(&w, 1, 5, -5, NULL));
        vast_land_edits_saved(w.land, vast_land_edits_revision(w.land));
        if (variant & 2)
            world_fill(&w, 0, 900);
        assert_false(world_grows(&w, &tree));
        assert_ok(vast_land_revert(w.land, &tree, NULL));
        assert_ok(vast_land_revert(w.land, &(vast_plant_id){world_cell(&w, 5, -5), 1}, NULL));
        assert_ok(vast_land_edits_unsaved(w.land, &(size_t){0}, &(vast_cell_key){0}));
        assert_untouched(&w);
        assert_true(world_shows(&w, &tree));
        world_end(&w);
    }
}

TEST(a_prop_that_is_put_back_clears_the_next_cell_again) {
    for (int is_loaded = 0; is_loaded < 2; is_loaded++) {
        world w, fresh;
        world_begin(&w, (world_desc){.per_hectare = 3000});
        world_begin(&fresh, w.desc);
        const vast_plant_id hut = {world_cell(&w, 1, 8), HUT_ID};
        const vast_cell_key beside = world_cell(&w, -1, 8);
        vast_patch_info before = {.struct_size = sizeof before}, after = before;
        world_fill(&w, is_loaded ? 0 : -60, 8);
        assert_int_equal(vast_land_find(w.land, &hut.cell) != NULL, is_loaded);
        assert_ok(vast_patch_describe(vast_land_find(w.land, &beside)->patch, &before));
        assert_ok(vast_land_remove(w.land, &hut, NULL, NULL));
        world_fill(&w, is_loaded ? 0 : -60, 8);
        assert_ok(vast_patch_describe(vast_land_find(w.land, &beside)->patch, &after));
        assert_true(after.plant_count > before.plant_count);
        assert_ok(vast_land_revert(w.land, &hut, NULL));
        world_fill(&w, is_loaded ? 0 : -60, 8);
        assert_same_forest(&fresh, &w);
        world_end(&fresh);
        world_end(&w);
    }
}

TEST(an_id_is_removed_in_a_cell_that_is_not_loaded_and_only_once) {
    world w;
    vast_land_change change;
    vast_plant_id listed[3];
    world_begin(&w, (world_desc){.ring_radius_m = 100});
    const vast_plant_id tree = world_tree(&w, world_cell(&w, 5, -5), 0), none = {tree.cell, 12345};
    assert_int_equal(vast_land_fell(w.land, &tree, NULL, NULL), VAST_ERR_NOT_FOUND);
    assert_ok(vast_land_remove(w.land, &tree, &change, NULL));
    assert_null(change.patch);
    assert_int_equal(vast_land_remove(w.land, &tree, NULL, NULL), VAST_ERR_NOT_FOUND);
    assert_int_equal(vast_land_remove(w.land, &(vast_plant_id){{VAST_GRID_PLANTS, .x = -1}, 1}, NULL, NULL),
                     VAST_ERR_NOT_FOUND);
    assert_int_equal(vast_land_remove(w.land, &(vast_plant_id){{VAST_GRID_TERRAIN}, 1}, NULL, NULL),
                     VAST_ERR_NOT_FOUND);
    assert_ok(vast_land_remove(w.land, &none, NULL, NULL));
    assert_int_equal(vast_land_felled(w.land, NULL, listed, 3), 2);
    assert_memory_equal(listed, ((vast_plant_id[]){tree, none}), 2 * sizeof tree);
    assert_int_equal(vast_land_felled(w.land, &tree.cell, listed, 1), 2);
    assert_int_equal(vast_land_felled(w.land, &(vast_cell_key){VAST_GRID_PLANTS, .z = 7}, NULL, 0), 0);

    assert_ok(vast_land_edits_check(w.land, w.loader, NULL));
    assert_int_equal(vast_land_edits_unmatched(w.land, listed, 3), 1);
    assert_int_equal(listed[0].bits, none.bits);
    world_fill(&w, 0, 0);
    assert_false(world_shows(&w, &tree));
    assert_int_equal(vast_land_remove(w.land, &(vast_plant_id){tree.cell, 54321}, NULL, NULL), VAST_ERR_NOT_FOUND);
    world_end(&w);
}

TEST(a_planted_tree_that_is_removed_from_afar_leaves_no_trace) {
    world w;
    vast_land_change change;
    world_begin(&w, (world_desc){0});
    world_fill(&w, 0, 0);
    assert_ok(world_plant(&w, 1, 5, -5, &change));
    world_fill(&w, 0, 900);
    assert_ok(vast_land_remove(w.land, &change.id, &change, NULL));
    assert_untouched(&w);
    world_end(&w);
}

TEST(a_tree_can_be_removed_again_before_it_has_regrown) {
    world w;
    world_begin(&w, (world_desc){0});
    world_fill(&w, 0, 0);
    const vast_plant_id tree = world_tree(&w, world_cell(&w, -5, -5), 0);
    assert_ok(vast_land_fell(w.land, &tree, NULL, NULL));
    assert_ok(vast_land_revert(w.land, &tree, NULL));
    assert_ok(vast_land_remove(w.land, &tree, NULL, NULL));
    world_fill(&w, 0, 0);
    assert_false(world_shows(&w, &tree));
    assert_int_equal(vast_land_edits_unmatched(w.land, NULL, 0), 0);
    world_end(&w);
}

// The felling is in the cell where the statue stood, and that cell's edits say nothing of the one where it stands.
TEST(a_placed_plant_comes_back_in_the_cell_that_it_has_moved_to_even_during_a_load) {
    for (int is_loading = 0; is_loading < 2; is_loading++) {
        world w;
        vast_stream_tasks tasks;
        world_begin(&w, (world_desc){.has_statue_moved = true});
        const vast_plant_id was = {world_cell(&w, 900, 5), STATUE_ID}, is = {world_cell(&w, -5, -5), STATUE_ID};
        assert_ok(vast_land_remove(w.land, &was, NULL, NULL));
        if (is_loading) {
            vast_land_cell *cell;
            assert_ok(vast_land_pin(w.land, &is.cell, NULL));
            assert_ok(vast_land_update(w.land, NULL, 0, 0, &tasks, NULL));
            const vast_stream_task load = tasks.items[0];
            assert_ok(vast_loader_load(w.loader, &is.cell, &cell, NULL));
            assert_ok(vast_land_revert(w.land, &was, NULL));
            assert_int_equal(vast_land_finish(w.land, &load, cell, NULL, NULL), VAST_ERR_STALE);
            vast_land_discard(w.land, cell);
        } else {
            world_fill(&w, 0, 0);
            assert_false(world_shows(&w, &is));
            assert_ok(vast_land_revert(w.land, &was, NULL));
        }
        assert_untouched(&w);
        assert_true(world_shows(&w, &is));
        world_end(&w);
    }
}

TEST(a_placed_plant_that_has_moved_comes_back_though_it_was_once_put_back_and_felled_again_at_once) {
    world w;
    world_begin(&w, (world_desc){.has_statue_moved = true});
    const vast_plant_id was = {world_cell(&w, 900, 5), STATUE_ID};
    assert_ok(vast_land_remove(w.land, &was, NULL, NULL));
    world_fill(&w, 0, 0);
    assert_ok(vast_land_revert(w.land, &was, NULL));
    assert_ok(vast_land_remove(w.land, &was, NULL, NULL));
    world_fill(&w, 0, 0);
    assert_ok(vast_land_revert(w.land, &was, NULL));
    assert_untouched(&w);
    world_end(&w);
}

RUN_TESTS(CASE(a_felled_tree_regrows_with_its_id_whether_or_not_its_cell_is_loaded),
          CASE(a_prop_that_is_put_back_clears_the_next_cell_again),
          CASE(an_id_is_removed_in_a_cell_that_is_not_loaded_and_only_once),
          CASE(a_planted_tree_that_is_removed_from_afar_leaves_no_trace),
          CASE(a_tree_can_be_removed_again_before_it_has_regrown),
          CASE(a_placed_plant_comes_back_in_the_cell_that_it_has_moved_to_even_during_a_load),
          CASE(a_placed_plant_that_has_moved_comes_back_though_it_was_once_put_back_and_felled_again_at_once))
