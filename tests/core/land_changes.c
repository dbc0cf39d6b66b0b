// Changing a land while it runs. tests/app/threads_changes.c has real threads.
#include "support/changing.h"

#define RING_M 400

static double ground_at(const game *g, double x, double z) {
    const vast_pos pos = planned_place(&g->world, x, 0, z);
    vast_ground ground;
    assert_ok(vast_terrain_ground(vast_land_terrain(g->world.land), &pos, &ground));
    return ground.height_m;
}

static void start_settled(game *g, driver by, double ring_radius_m) {
    const plan plain = plain_plan(ring_radius_m);
    game_begin(g, &plain, by, 0, NULL);
    game_settle(g);
    assert_one_moment(g);
}

static const vast_patch *patch_at(const game *g, int64_t x, int64_t z) {
    const vast_land_cell *cell = vast_land_find(g->world.land, &(vast_cell_key){VAST_GRID_PLANTS, .x = x, .z = z});
    return cell ? cell->patch : NULL;
}

static bool fell_one(game *g, int64_t x, int64_t z, uint64_t *id) {
    vast_placement plant;
    if (!patch_at(g, x, z) || vast_patch_get(patch_at(g, x, z), 0, &plant) != VAST_OK)
        return false;
    *id = plant.id;
    assert_ok(
        vast_land_fell(g->world.land, &(vast_plant_id){{VAST_GRID_PLANTS, .x = x, .z = z}, plant.id}, NULL, NULL));
    return true;
}

static void wander(game *g) {
    const vast_dvec3 to = random_vector(130);
    g->player.pos = planned_place(&g->world, to.x, 30, to.z);
}

static void change_for_a_while(driver by, double ring_radius_m, uint64_t budget_bytes, double physics_radius_m) {
    game g;
    const plan plain = plain_plan(ring_radius_m);
    game_begin(&g, &plain, by, budget_bytes, NULL);
    g.player.physics_radius_m = physics_radius_m;
    for (int round = 0; round < 3; round++) {
        for (int frame = 0; frame < (by == BY_FILL ? 4 : 40); frame++) {
            while (random_bits() % (by == BY_FILL ? 2 : 7) == 0)
                game_change_at_random(&g);
            if (random_bits() % 12 == 0)
                wander(&g);
            if (round == 2 && random_bits() % 4 == 0)
                fell_one(&g, 0, (int64_t)(random_bits() % 2), &(uint64_t){0});
            game_frame(&g);
            assert_one_moment(&g);
        }
        game_settle(&g);
        game_change_source(&g, 3 + round, round % 2);
        game_settle(&g);
        assert_one_moment(&g);
        assert_fresh(&g);
        assert_true(!budget_bytes || (game_status(&g).bytes <= budget_bytes && game_status(&g).over_budget));
    }
    game_end(&g);
}

TEST(no_frame_shows_part_of_a_change_and_every_cell_ends_as_a_fresh_one) {
    for (int by = 0; by < DRIVERS; by++) {
        change_for_a_while((driver)by, 0, 0, 0);
        change_for_a_while((driver)by, RING_M, 0, 0);
    }
}

TEST(the_same_holds_under_a_budget_and_on_a_server) {
    for (int by = 0; by < DRIVERS; by++) {
        change_for_a_while((driver)by, by % 2 * RING_M, 90000, 0);
        change_for_a_while((driver)by, !(by % 2) * RING_M, 0, 40);
    }
}

TEST(only_the_cells_that_a_change_touches_load_again) {
    game g;
    start_settled(&g, BY_LOADING, 0);
    vast_land_shape clearing = level_disc(32, 32, 10, 0);
    clearing.effects = VAST_EFFECT_PLANTS;
    size_t before = g.removed;
    game_set_shape(&g, 0, &clearing);
    // Its cell of plants, and the tile of each level, for their cover.
    assert_int_equal(game_status(&g).outdated, 3);
    assert_int_equal(game_settle(&g), 1);
    assert_int_equal(g.removed - before, 3);

    game_set_shape(&g, 0, &clearing);
    game_set_rule(&g, 0, &plain_plan(0).rules[0]);
    clearing.anchor = moved(clearing.anchor, 5000, 0, 0);
    game_set_shape(&g, 1, &clearing);
    assert_int_equal(game_status(&g).outdated, 0);

    game_change_source(&g, 0, true);
    assert_int_equal(game_status(&g).outdated, 1);
    game_settle(&g);

    // No tile is that high, so none has cover to change.
    const vast_patch *patch = patch_at(&g, 0, 0);
    const vast_land_cell *tile = vast_land_find(g.world.land, &(vast_cell_key){VAST_GRID_TERRAIN});
    game_set_rule(
        &g, 1,
        &(vast_scatter_rule){sizeof(vast_scatter_rule), .per_hectare = 9, .min_altitude_m = 80, .max_altitude_m = 90});
    game_settle(&g);
    assert_true(patch != patch_at(&g, 0, 0) &&
                tile == vast_land_find(g.world.land, &(vast_cell_key){VAST_GRID_TERRAIN}));
    assert_fresh(&g);
    game_end(&g);
}

TEST(a_hill_under_a_road_redoes_the_road_beyond_it) {
    game g;
    start_settled(&g, BY_FILL, 0);
    const vast_land_shape road = {sizeof road,
                                  .order = 1,
                                  .outline = VAST_OUTLINE_STROKE,
                                  .effects = VAST_EFFECT_GRADE,
                                  .points = (vast_land_point[]){{-300, 5}, {300, 5}},
                                  .point_count = 2,
                                  .radius_m = 4,
                                  .falloff_m = 50,
                                  .smooth_m = 200};
    game_set_shape(&g, 0, &road);
    game_frame(&g);
    const double before_m = ground_at(&g, -8, 5);
    const vast_land_shape hill = level_disc(50, 5, 8, 90);
    game_set_shape(&g, 1, &hill);
    game_frame(&g);
    assert_true(ground_at(&g, -8, 5) > before_m + 1);
    assert_fresh(&g);
    game_end(&g);
}

static double height_of(const game *g, uint64_t id) {
    size_t index;
    vast_pos pos;
    assert_ok(vast_patch_find(patch_at(g, 0, 0), id, &index));
    assert_ok(vast_patch_pose(patch_at(g, 0, 0), index, &pos, NULL));
    assert_ok(vast_surface_flatten(vast_land_surface(g->world.land), &pos, &pos, NULL));
    return vast_fixed_to_double(pos.y);
}

static void plant_at(game *g, uint64_t id, double x, double z) {
    const vast_planting tree = {sizeof tree, id, planned_place(&g->world, x, ground_at(g, x, z), z)};
    assert_ok(vast_land_plant(g->world.land, &tree, NULL, NULL));
}

// Returns how many frames it took.
static int watch_pad_go(game *g, double from_m, double to_m, uint64_t planted_id) {
    int frames = 0;
    for (; game_status(g).outdated || game_status(g).pending; frames++) {
        if (frames == 2)
            plant_at(g, planted_id, 10, 10);
        const bool was_old = fabs(ground_at(g, 10, 10) - from_m) < 1e-3;
        game_frame(g);
        const double ground_m = ground_at(g, 10, 10);
        // Not just the tiles under the player have come with it.
        assert_true(!was_old || fabs(ground_m - from_m) < 1e-3 || game_status(g).pending <= 4);
        assert_true(fabs(ground_m - from_m) < 1e-3 || fabs(ground_m - to_m) < 1e-3);
        assert_near(height_of(g, 1), ground_m, 0.01);
        if (frames >= 2)
            assert_near(height_of(g, planted_id), ground_m, 0.01);
    }
    assert_near(ground_at(g, 10, 10), to_m, 1e-3);
    return frames;
}

TEST(fine_tiles_come_and_go_in_the_frame_that_the_trees_move_in) {
    for (int i = 0; i < 4; i++) {
        game g;
        start_settled(&g, BY_HAND, i % 2 * RING_M);
        g.player.physics_radius_m = i < 2 ? 0 : 30;
        game_settle(&g);
        // It lies between the samples of level 0, so only finer tiles show it.
        vast_land_shape pad = level_disc(10, 10, 1, 40);
        pad.falloff_m = 1.5;
        const double wild_m = ground_at(&g, 10, 10);
        const uint64_t loaded = game_status(&g).loaded;
        plant_at(&g, 1, 10, 10);
        game_set_shape(&g, 0, &pad);
        assert_true(watch_pad_go(&g, wild_m, 40, 2) > 2);
        assert_true(game_status(&g).loaded > loaded);
        game_set_shape(&g, 0, NULL);
        assert_true(watch_pad_go(&g, 40, wild_m, 3) > 2);
        game_settle(&g);
        assert_null(vast_land_find(g.world.land, &(vast_cell_key){VAST_GRID_TERRAIN, (uint32_t)-1}));
        game_end(&g);
    }
}

TEST(a_change_on_every_frame_does_not_starve_the_swaps) {
    for (int by = 0; by < DRIVERS; by++) {
        game g;
        start_settled(&g, (driver)by, 0);
        double shown_m = 0;
        int longest_wait = 0;
        for (int frame = 0, since = 0; frame < 60; frame++) {
            vast_land_shape brush = level_disc(20, 20, 10, 50 + frame);
            brush.falloff_m = 50;
            game_set_shape(&g, 0, &brush);
            assert_near(vast_land_find_shape(g.world.land, 1)->level_m, 50 + frame, 0);
            game_frame(&g);
            since = ground_at(&g, 20, 20) == shown_m ? since + 1 : 0;
            longest_wait = since > longest_wait ? since : longest_wait;
            shown_m = ground_at(&g, 20, 20);
        }
        assert_in_range(longest_wait, 0, by == BY_HAND ? 24 : by == BY_JOBS ? 14 : 1);
        game_settle(&g);
        assert_near(ground_at(&g, 20, 20), 109, 1e-4);
        game_end(&g);
    }
}

TEST(felling_on_every_frame_is_kept_and_does_not_keep_a_change_out) {
    game g;
    start_settled(&g, BY_HAND, 0);
    game_set_rule(&g, 0, &(vast_scatter_rule){sizeof(vast_scatter_rule), .per_hectare = 900});
    game_settle(&g);
    const vast_land_shape pad = level_disc(20, 20, 5, 50);
    game_set_shape(&g, 0, &pad);
    uint64_t felled[300] = {0};
    size_t count = 0;
    while (ground_at(&g, 20, 20) < 49) {
        assert_true(count < COUNT(felled) && fell_one(&g, 0, 0, &felled[count++]));
        game_frame(&g);
    }
    game_settle(&g);
    while (count)
        assert_int_equal(vast_patch_find(patch_at(&g, 0, 0), felled[--count], &(size_t){0}), VAST_ERR_NOT_FOUND);
    assert_fresh(&g);
    game_end(&g);
}

TEST(a_felled_tree_that_a_shape_then_clears_still_fits_and_does_not_come_back) {
    for (uint32_t version = 1; version <= VAST_SCATTER_VERSION; version++) {
        game g;
        uint64_t id = 0;
        start_settled(&g, BY_FILL, 0);
        game_set_rule(&g, 0, &(vast_scatter_rule){sizeof(vast_scatter_rule), .version = version, .per_hectare = 60});
        game_frame(&g);
        assert_true(fell_one(&g, 0, 0, &id));
        vast_land_shape clearing = level_disc(32, 32, 50, 0);
        clearing.effects = VAST_EFFECT_PLANTS;
        game_set_shape(&g, 0, &clearing);
        game_frame(&g);
        assert_true(!patch_at(&g, 0, 0) && !vast_land_edits_unmatched(g.world.land, NULL, 0));
        game_set_shape(&g, 0, NULL);
        game_frame(&g);
        assert_int_equal(vast_patch_find(patch_at(&g, 0, 0), id, &(size_t){0}), VAST_ERR_NOT_FOUND);
        game_set_rule(&g, 0, NULL);
        game_frame(&g);
        assert_int_equal(vast_land_edits_unmatched(g.world.land, NULL, 0), 1);
        game_end(&g);
    }
}

// Every load of the tile of level 1 at 0, 0 gives this.
static vast_result gate(void *result, const vast_cell_key *key) {
    return key->level == 1 && !key->x && !key->z ? *(vast_result *)result : VAST_OK;
}

static void start_gated(game *g, driver by, vast_result *result) {
    start_settled(g, by, 0);
    g->world.gate = gate;
    g->world.gate_user = result;
    vast_land_shape hill = level_disc(20, 20, 10, 50);
    hill.falloff_m = 50;
    game_set_shape(g, 0, &hill);
    // So that no loader has it still.
    assert_ok(vast_land_redo(g->world.land, VAST_GRID_TERRAIN, &hill.anchor, &hill.anchor, NULL));
}

TEST(a_failed_redo_keeps_the_old_cells_and_is_tried_again) {
    for (int by = 0; by < DRIVERS; by++) {
        game g;
        vast_result result = VAST_ERR_IO;
        start_gated(&g, (driver)by, &result);
        const uint64_t loaded = game_status(&g).loaded;
        for (int frame = 0; frame < (by == BY_FILL ? 3 : 40); frame++) {
            game_frame(&g);
            assert_true(ground_at(&g, 20, 20) < 40 && game_status(&g).loaded == loaded);
        }
        assert_true(g.failed >= 2 && game_status(&g).failed == 1);
        if (g.loading)
            assert_ok(vast_loading_wait(g.loading, &g.player, 1, INFINITY, NULL));
        result = VAST_OK;
        game_settle(&g);
        assert_int_equal(game_status(&g).failed, 0);
        assert_near(ground_at(&g, 20, 20), 50, 1e-4);
        assert_fresh(&g);
        game_end(&g);
    }
}

TEST(a_cell_that_goes_on_failing_keeps_no_change_out_for_ever) {
    game g;
    vast_result result = VAST_ERR_CORRUPT;
    start_gated(&g, BY_LOADING, &result);
    // A frame is a tenth of a second.
    assert_in_range(game_settle(&g), 300, 340);
    assert_true(ground_at(&g, 20, 20) > 49 && game_status(&g).failed == 1);
    game_set_shape(&g, 0, NULL);
    assert_int_equal(game_settle(&g), 1);
    result = VAST_OK;
    while (game_status(&g).failed)
        game_frame(&g);
    game_settle(&g);
    assert_fresh(&g);
    game_end(&g);
}

TEST(waiting_takes_in_every_change_even_those_that_wait_for_another) {
    for (int by = BY_LOADING; by <= BY_JOBS; by++) {
        game g;
        vast_result result = VAST_ERR_NOT_READY;
        start_gated(&g, (driver)by, &result);
        assert_int_equal(vast_loading_wait(g.loading, &g.player, 1, 20, NULL), VAST_ERR_NOT_READY);
        const vast_land_shape pad = level_disc(20, 20, 3, 60);
        game_set_shape(&g, 1, &pad);
        result = VAST_OK;
        assert_ok(vast_loading_wait(g.loading, &g.player, 1, by == BY_JOBS ? 20 : INFINITY, NULL));
        assert_int_equal(game_status(&g).outdated, 0);
        assert_near(ground_at(&g, 20, 20), 60, 1e-4);
        game_end(&g);
    }
}

TEST(a_land_may_stop_at_any_frame_of_a_change) {
    for (int frames = 0; frames < 8; frames++) {
        game g;
        start_settled(&g, frames % 2 ? BY_HAND : BY_JOBS, 0);
        for (int frame = 0; frame < 1 + frames / 2; frame++) {
            const vast_land_shape pad = level_disc(20, 20, 3, 60 + frame);
            game_set_shape(&g, 0, &pad);
            game_set_batch(&g, 0, true);
            game_set_rule(&g, 1, &(vast_scatter_rule){sizeof(vast_scatter_rule), .per_hectare = 1 + frame});
            game_frame(&g);
        }
        game_end(&g);
    }
}

TEST(a_pinned_cell_far_from_anyone_is_redone) {
    game g;
    start_settled(&g, BY_FILL, 0);
    assert_ok(vast_land_pin(g.world.land, &(vast_cell_key){VAST_GRID_PLANTS, .x = 7}, NULL));
    game_settle(&g);
    assert_non_null(patch_at(&g, 7, 0));
    vast_land_shape clearing = level_disc(480, 32, 50, 0);
    clearing.effects = VAST_EFFECT_PLANTS;
    game_set_shape(&g, 0, &clearing);
    game_settle(&g);
    assert_null(patch_at(&g, 7, 0));
    assert_fresh(&g);
    game_end(&g);
}

static bool is_beyond(const vast_land_shape *shape, double x, double z) {
    const vast_dvec3 anchor = vast_pos_diff(&shape->anchor, &(vast_pos){0});
    double reach_m = 0;
    for (size_t i = 0; i < shape->point_count; i++)
        reach_m = fmax(reach_m, hypot(shape->points[i].x_m, shape->points[i].z_m));
    return hypot(x - anchor.x, z - anchor.z) > reach_m + shape->radius_m + shape->falloff_m + 0.01;
}

// Counts the plants of one land's cell that are outside all of `shapes`, each of which the other land must have too.
static size_t count_shared(const game *from, const game *in, const plan *shapes, int64_t x, int64_t z) {
    size_t count = 0, index;
    vast_placement plant, twin;
    for (size_t i = 0; patch_at(from, x, z) && vast_patch_get(patch_at(from, x, z), i, &plant) == VAST_OK; i++) {
        bool is_outside = true;
        for (const vast_land_shape *shape = shapes->shapes; shape < shapes->shapes + PLAN_SHAPES; shape++)
            is_outside &=
                !shape->struct_size || is_beyond(shape, (double)x * 64 + plant.pos.x, (double)z * 64 + plant.pos.z);
        if (!is_outside)
            continue;
        assert_ok(vast_patch_find(patch_at(in, x, z), plant.id, &index));
        assert_ok(vast_patch_get(patch_at(in, x, z), index, &twin));
        assert_true(twin.pos.x == plant.pos.x && twin.pos.z == plant.pos.z && fabsf(twin.pos.y - plant.pos.y) < 0.01f);
        count++;
    }
    return count;
}

TEST(plants_outside_every_shape_keep_their_ids_and_places) {
    plan wood = plain_plan(0);
    wood.rules[1] =
        (vast_scatter_rule){sizeof *wood.rules, 2, VAST_SCATTER_VERSION, 1, 200, .max_slope = 0.2, .spacing_m = 3};
    wood.rules[2] = (vast_scatter_rule){sizeof *wood.rules, 3, VAST_SCATTER_VERSION, 0, 200};
    game wild, g;
    game_begin(&wild, &wood, BY_FILL, 0, NULL);
    game_begin(&g, &wood, BY_FILL, 0, NULL);
    game_frame(&wild);
    size_t outside = 0;
    for (int round = 0; round < 12; round++) {
        game_frame(&g);
        const vast_dvec3 at = random_vector(60);
        vast_land_shape shape = level_disc(at.x, at.z, 10, 27 + at.y / 10);
        shape.effects =
            (uint32_t[]){VAST_EFFECT_LEVEL, VAST_EFFECT_PLANTS, VAST_EFFECT_SMOOTH | VAST_EFFECT_PLANTS}[round % 3];
        shape.plant_share = round % 2 * 3;
        game_set_shape(&g, (size_t)round % 4, &shape);
        game_frame(&g);
        for (int i = 0; i < 4; i++) {
            const size_t count = count_shared(&wild, &g, &g.world.plan, i % 2 - 1, i / 2 - 1);
            assert_int_equal(count, count_shared(&g, &wild, &g.world.plan, i % 2 - 1, i / 2 - 1));
            outside += count;
        }
    }
    assert_true(outside > 2000);
    game_end(&wild);
    game_end(&g);
}

TEST(a_rule_keeps_its_index_and_a_removed_one_has_no_cover) {
    game g;
    start_settled(&g, BY_FILL, 0);
    vast_land *land = g.world.land;
    size_t index;
    float shares[VAST_TILE_VERTICES];
    const struct {
        uint64_t key;
        int index; // Or −1 to remove it.
    } steps[] = {{5, 1}, {6, 2}, {5, 1}, {1, -1}, {5, -1}, {6, 2}, {7, 0}};
    for (size_t i = 0; i < COUNT(steps); i++) {
        const vast_scatter_rule rule = {sizeof rule, steps[i].key, .per_hectare = 10};
        assert_ok(steps[i].index < 0 ? vast_land_remove_rule(land, rule.key, NULL)
                                     : vast_land_set_rule(land, &rule, &index, NULL));
        assert_true(steps[i].index < 0 || index == (size_t)steps[i].index);
    }
    const vast_land_cell *tile = vast_land_find(land, &(vast_cell_key){VAST_GRID_TERRAIN});
    for (size_t rule = 0; rule < 3; rule++) {
        assert_ok(vast_land_cover(land, tile, rule, shares, NULL));
        assert_near(shares[100], rule != 1, 0);
    }
    assert_int_equal(vast_land_cover(land, tile, 3, shares, NULL), VAST_ERR_ARGUMENT);
    game_end(&g);
}

TEST(a_felled_plant_of_a_batch_stays_felled_when_the_batch_is_set_again) {
    game g;
    start_settled(&g, BY_FILL, 0);
    const vast_planting plants[] = {{sizeof *plants, 7, moved((vast_pos){0}, 9, 1, 9)},
                                    {sizeof *plants, 8, moved((vast_pos){0}, 19, 90, 9)}};
    const vast_plant_batch batch = {sizeof batch, 1, plants, 2, .grounded_count = 1};
    assert_ok(vast_land_set_batch(g.world.land, &batch, NULL));
    game_frame(&g);
    assert_near(height_of(&g, 7), ground_at(&g, 9, 9) + 1, 0.01);
    assert_ok(vast_land_fell(g.world.land, &(vast_plant_id){{VAST_GRID_PLANTS}, 7}, NULL, NULL));
    assert_ok(vast_land_remove_batch(g.world.land, 1, NULL));
    game_frame(&g);
    assert_int_equal(vast_patch_find(patch_at(&g, 0, 0), 8, &(size_t){0}), VAST_ERR_NOT_FOUND);
    assert_ok(vast_land_set_batch(g.world.land, &batch, NULL));
    game_frame(&g);
    assert_near(height_of(&g, 8), 90, 0.01);
    assert_int_equal(vast_patch_find(patch_at(&g, 0, 0), 7, &(size_t){0}), VAST_ERR_NOT_FOUND);
    game_end(&g);
}

static void assert_refused(const game *g, vast_result result, vast_result expected, const vast_error *error,
                           const char *part) {
    assert_int_equal(result, expected);
    assert_contains(error->message, part);
    assert_true(!game_status(g).outdated && !vast_land_edits_revision(g->world.land));
    assert_null(vast_land_next_shape(g->world.land, &(size_t){0}));
}

TEST(a_bad_change_gets_a_message_and_changes_nothing) {
    game g;
    start_settled(&g, BY_FILL, 0);
    vast_land *land = g.world.land;
    vast_error e;
    vast_land_shape shape = level_disc(0, 0, 5, NAN);
    assert_refused(&g, vast_land_set_shape(land, &shape, &e), VAST_ERR_ARGUMENT, &e, "NaN");
    shape.effects = VAST_EFFECT_MATERIAL;
    shape.material = 2;
    assert_refused(&g, vast_land_set_shape(land, &shape, &e), VAST_ERR_NOT_FOUND, &e, "material");
    shape = level_disc(0, 0, 0, 9);
    shape.outline = VAST_OUTLINE_POLYGON;
    shape.points = (vast_land_point[]){{0, 0}, {9, 9}, {9, 0}, {0, 12}};
    shape.point_count = 4;
    assert_refused(&g, vast_land_set_shape(land, &shape, &e), VAST_ERR_ARGUMENT, &e, "cross");
    shape.point_count = VAST_MAX_SHAPE_POINTS + 1;
    assert_refused(&g, vast_land_set_shape(land, &shape, &e), VAST_ERR_LIMIT, &e, "points");
    assert_refused(&g, vast_land_remove_shape(land, 4, &e), VAST_ERR_NOT_FOUND, &e, "no shape");

    vast_scatter_rule rule = {sizeof rule, 8, .species = 2};
    assert_refused(&g, vast_land_set_rule(land, &rule, NULL, &e), VAST_ERR_NOT_FOUND, &e, "species 2");
    assert_refused(&g, vast_land_remove_rule(land, 8, &e), VAST_ERR_NOT_FOUND, &e, "no rule");

    vast_planting plants[] = {{sizeof *plants, 7}, {sizeof *plants, 7}};
    const vast_plant_batch batch = {sizeof batch, 1, plants, 2};
    assert_refused(&g, vast_land_set_batch(land, &batch, &e), VAST_ERR_ARGUMENT, &e, "one id");
    plants[1] = (vast_planting){sizeof *plants, 8, .species = 2};
    assert_refused(&g, vast_land_set_batch(land, &batch, &e), VAST_ERR_NOT_FOUND, &e, "plant 1 of the batch");
    plants[1] = (vast_planting){sizeof *plants, 8, .scale = 300};
    assert_refused(&g, vast_land_set_batch(land, &batch, &e), VAST_ERR_ARGUMENT, &e, "scale");
    plants[1] = (vast_planting){sizeof *plants, 8, moved((vast_pos){0}, 0, 3000, 0)};
    assert_refused(&g, vast_land_set_batch(land, &batch, &e), VAST_ERR_LIMIT, &e, "above or below");
    assert_refused(&g, vast_land_remove_batch(land, 1, &e), VAST_ERR_NOT_FOUND, &e, "no batch");

    const vast_pos low = {0}, high = moved(low, 5, 0, 5);
    assert_refused(&g, vast_land_redo(land, VAST_GRID_TERRAIN, &high, &low, &e), VAST_ERR_ARGUMENT, &e, "past its max");
    assert_refused(&g, vast_land_redo(land, VAST_GRID_TERRAIN, &low, NULL, &e), VAST_ERR_ARGUMENT, &e, "both");
    assert_refused(&g, vast_land_redo(land, VAST_GRID_SHAPES, NULL, NULL, &e), VAST_ERR_ARGUMENT, &e, "grid 5");
    assert_ok(vast_land_redo(land, VAST_GRID_TERRAIN, NULL, NULL, NULL));
    assert_int_equal(game_status(&g).outdated, game_status(&g).loaded);
    game_end(&g);
}

static vast_result make_change(const planned *p, int step, const vast_observer *player) {
    vast_land_shape pad = level_disc(20, 20, 5, 50 + step);
    pad.key = 1;
    pad.falloff_m = 30;
    const vast_planting tree = {sizeof tree, 7, moved((vast_pos){0}, 9, 1, 9)};
    switch (step) {
    case 0:
    case 4:
        return vast_land_set_shape(p->land, &pad, NULL);
    case 1:
    case 5:
        return vast_land_set_batch(
            p->land, &(vast_plant_batch){sizeof(vast_plant_batch), (uint64_t)step, &tree, step == 1, step == 1}, NULL);
    // The changes after this one wait.
    case 2:
        return vast_land_update(p->land, player, 1, 0, &(vast_stream_tasks){0}, NULL);
    case 3:
        return vast_land_set_rule(p->land, &(vast_scatter_rule){sizeof(vast_scatter_rule), 2, .per_hectare = 9}, NULL,
                                  NULL);
    case 6:
        return vast_land_redo(p->land, VAST_GRID_PLANTS, NULL, NULL, NULL);
    default:
        return vast_land_fill(p->land, p->loader, player, 1, NULL);
    }
}

// Returns a hash of the plants round the player, or zero if the refused call was never reached.
static uint64_t change_with_one_refusal(size_t refused) {
    test_heap heap = {0};
    const vast_host host = test_host(&heap);
    plan bare = plain_plan(0);
    bare.rules[0] = (vast_scatter_rule){0};
    planned p;
    assert_ok(planned_create(&p, &bare, &host, 0));
    const vast_observer player = {sizeof player, moved((vast_pos){0}, 20, 0, 20), .physics_radius_m = 5};
    assert_ok(vast_land_fill(p.land, p.loader, &player, 1, NULL));
    heap.refuse_call = refused ? heap.calls + refused : 0;
    for (int step = 0; step < 8; step++) {
        const uint64_t revision = vast_land_edits_revision(p.land);
        const vast_result result = make_change(&p, step, &player);
        if (result == VAST_OK)
            continue;
        assert_true(result == VAST_ERR_MEMORY && revision == vast_land_edits_revision(p.land));
        assert_true(step ? vast_land_find_shape(p.land, 1)->level_m == (step <= 4 ? 50 : 54)
                         : !vast_land_find_shape(p.land, 1));
        assert_ok(make_change(&p, step, &player));
    }
    vast_ground ground;
    vast_patch_info info = {.struct_size = sizeof info};
    assert_ok(vast_terrain_ground(vast_land_terrain(p.land), &player.pos, &ground));
    assert_near(ground.height_m, 54, 1e-4);
    assert_ok(vast_patch_describe(vast_land_find(p.land, &(vast_cell_key){VAST_GRID_PLANTS})->patch, &info));
    const uint64_t hash = vast_hash(0, info.plants, info.plant_count * sizeof *info.plants);
    const bool was_refused = heap.calls >= heap.refuse_call;
    planned_destroy(&p);
    assert_int_equal(heap.live_bytes, 0);
    return was_refused ? hash : 0;
}

TEST(any_failed_allocation_changes_nothing_and_may_be_tried_again) {
    const uint64_t expected = change_with_one_refusal(0);
    size_t refused = 1;
    for (uint64_t hash; (hash = change_with_one_refusal(refused)); refused++)
        assert_true(hash == expected);
    assert_true(refused > 30);
}

RUN_TESTS(CASE(no_frame_shows_part_of_a_change_and_every_cell_ends_as_a_fresh_one),
          CASE(the_same_holds_under_a_budget_and_on_a_server), CASE(only_the_cells_that_a_change_touches_load_again),
          CASE(a_hill_under_a_road_redoes_the_road_beyond_it),
          CASE(fine_tiles_come_and_go_in_the_frame_that_the_trees_move_in),
          CASE(a_change_on_every_frame_does_not_starve_the_swaps),
          CASE(felling_on_every_frame_is_kept_and_does_not_keep_a_change_out),
          CASE(a_felled_tree_that_a_shape_then_clears_still_fits_and_does_not_come_back),
          CASE(a_failed_redo_keeps_the_old_cells_and_is_tried_again),
          CASE(a_cell_that_goes_on_failing_keeps_no_change_out_for_ever),
          CASE(waiting_takes_in_every_change_even_those_that_wait_for_another),
          CASE(a_land_may_stop_at_any_frame_of_a_change), CASE(a_pinned_cell_far_from_anyone_is_redone),
          CASE(plants_outside_every_shape_keep_their_ids_and_places),
          CASE(a_rule_keeps_its_index_and_a_removed_one_has_no_cover),
          CASE(a_felled_plant_of_a_batch_stays_felled_when_the_batch_is_set_again),
          CASE(a_bad_change_gets_a_message_and_changes_nothing),
          CASE(any_failed_allocation_changes_nothing_and_may_be_tried_again))
