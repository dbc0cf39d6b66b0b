// A land whose host does the loading, and what a land refuses to load.
#include "support/land.h"

enum { MOST_LOADS = 16 };

static vast_stream_status status_of(const hills *h) {
    vast_stream_status status = {.struct_size = sizeof status};
    assert_ok(vast_land_status(h->land, NULL, 0, &status, NULL));
    return status;
}

static vast_stream_tasks update_at(hills *h, vast_pos pos, double elapsed_s) {
    vast_stream_tasks tasks;
    assert_ok(vast_land_update(h->land, &(vast_observer){sizeof(vast_observer), pos}, 1, elapsed_s, &tasks, NULL));
    return tasks;
}

static vast_result load(hills *h, const vast_stream_task *task, void *user) {
    vast_land_cell *cell;
    assert_ok(vast_loader_load(h->loader, &task->key, &cell, NULL));
    vast_result result = vast_land_finish(h->land, task, cell, user, NULL);
    if (result != VAST_OK)
        vast_land_discard(h->land, cell);
    return result;
}

TEST(a_failed_load_is_asked_for_again_and_an_unload_hands_back_its_user) {
    hills h;
    vast_stream_tasks tasks;
    const vast_cell_key key = {VAST_GRID_TERRAIN, .x = -7};
    assert_ok(hills_create(&h, (hills_desc){.height_m = 3}));
    assert_ok(vast_land_pin(h.land, &key, NULL));
    assert_ok(vast_land_update(h.land, NULL, 0, 0, &tasks, NULL));
    const vast_stream_task first = tasks.items[0];
    assert_ok(vast_land_fail(h.land, &first));
    assert_int_equal(vast_land_fail(h.land, &first), VAST_ERR_STALE);
    assert_int_equal(status_of(&h).failed, 1);
    assert_ok(vast_land_update(h.land, NULL, 0, 0.4, &tasks, NULL));
    assert_int_equal(tasks.count, 0);
    assert_ok(vast_land_update(h.land, NULL, 0, 0.2, &tasks, NULL));
    assert_true(tasks.count == 1 && tasks.items[0].failures == 1);
    assert_int_equal(load(&h, &first, NULL), VAST_ERR_STALE);
    assert_ok(load(&h, &tasks.items[0], &h));

    vast_ground ground;
    vast_pos pos = hills_place(&h, -400.3, 0, 9.1);
    assert_ok(vast_loader_ground(h.loader, &pos, &ground, NULL));
    assert_near(hills_ground(&h, -400.3, 9.1), ground.height_m, 1e-9);
    assert_ok(vast_land_unpin(h.land, &key));
    assert_ok(vast_land_update(h.land, NULL, 0, 0, &tasks, NULL));
    assert_true(tasks.count == 1 && tasks.items[0].kind == VAST_TASK_UNLOAD && tasks.items[0].data == &h);
    assert_int_equal(vast_terrain_ground(vast_land_terrain(h.land), &pos, &ground), VAST_ERR_NOT_FOUND);
    hills_destroy(&h);
}

TEST(a_fill_takes_over_the_loads_that_are_under_way) {
    hills h;
    assert_ok(hills_create(&h, (hills_desc){0}));
    vast_stream_tasks tasks = update_at(&h, h.origin, 0);
    assert_int_equal(tasks.count, MOST_LOADS);
    const vast_stream_task slow = tasks.items[0];
    assert_ok(load_land_around(h.land, h.loader, h.origin));
    assert_int_equal(status_of(&h).pending, 0);
    assert_int_equal(load(&h, &slow, NULL), VAST_ERR_STALE);
    hills_destroy(&h);
}

// Such a tile could never load, and such a cell would grow its plants a second time.
TEST(a_cell_that_the_land_lacks_cannot_be_pinned) {
    hills h;
    vast_cell_range tiles;
    assert_ok(hills_create(&h, (hills_desc){.ring_radius_m = 150}));
    assert_ok(vast_layout_tiles(&h.layout, 1, &tiles, NULL));
    assert_near((double)(tiles.max[0] - tiles.min[0] + 1) * 2 * VAST_TILE_QUADS * h.layout.spacing_m, 300 * M_PI, 1e-9);
    int64_t cells = llround(300 * M_PI / h.layout.cell_m);
    const vast_cell_key lacking[] = {{VAST_GRID_PLANTS, .level = 1},  {VAST_GRID_PLANTS, .y = 1},
                                     {VAST_GRID_PLANTS, .x = -1},     {VAST_GRID_PLANTS, .x = cells},
                                     {VAST_GRID_TERRAIN, .level = 3}, {VAST_GRID_TERRAIN, .level = 99},
                                     {VAST_GRID_TERRAIN, .y = -1},    {VAST_GRID_TERRAIN, 1, tiles.max[0] + 1}};
    for (size_t i = 0; i < COUNT(lacking); i++)
        assert_int_equal(vast_land_pin(h.land, &lacking[i], NULL), VAST_ERR_ARGUMENT);
    assert_ok(vast_land_pin(h.land, &(vast_cell_key){VAST_GRID_PLANTS, .x = cells - 1, .z = -9}, NULL));
    assert_ok(vast_land_pin(h.land, &(vast_cell_key){VAST_GRID_TERRAIN, 1, tiles.max[0]}, NULL));
    assert_ok(vast_land_fill(h.land, h.loader, NULL, 0, NULL));
    assert_int_equal(status_of(&h).loaded, 2);
    hills_destroy(&h);
}

static const vast_species kinds[2] = {{sizeof *kinds, .radius_m = 1}, {sizeof *kinds, .radius_m = 2}};

TEST(species_that_share_a_key_and_a_rule_with_no_image_are_refused_at_once) {
    vast_land *land = NULL;
    vast_error error;
    vast_land_desc desc = {sizeof desc, .species = kinds, .species_count = 2, .species_keys = (uint64_t[]){7, 7}};
    assert_int_equal(vast_land_create(&desc, &land, &error), VAST_ERR_ARGUMENT);
    assert_contains(error.message, "key");
    desc.species_keys = NULL;
    desc.rules = &(vast_scatter_rule){sizeof(vast_scatter_rule), .per_hectare = 1, .image = 1};
    desc.rule_count = 1;
    assert_int_equal(vast_land_create(&desc, &land, &error), VAST_ERR_NOT_FOUND);
    assert_contains(error.message, "image");
    assert_null(land);
}

// The ground rises a metre for each metre east of flat zero.
static vast_result ramp_heights(void *user, const vast_cell_key *key, float *out, vast_error *error) {
    (void)error;
    const vast_layout *layout = user;
    for (int i = 0; i < VAST_TILE_SAMPLES; i++)
        out[i] = (float)(layout->corner_x_m + (double)(key->x * VAST_TILE_QUADS + i % VAST_TILE_SIDE - 1) *
                                                  layout->spacing_m * (1 << key->level));
    return VAST_OK;
}

TEST(cover_fades_with_altitude_and_ends_with_the_samples) {
    vast_layout layout = {sizeof layout, 50, 2, .corner_x_m = -100, .corner_z_m = 17, .columns = 200, .rows = 21};
    const vast_scatter_rule rule = {sizeof rule, .per_hectare = 100, .min_altitude_m = 40, .max_altitude_m = 900,
                                    .fade_m = 80};
    vast_land *land;
    vast_loader *loader;
    vast_land_cell *tile;
    static float shares[VAST_TILE_VERTICES];
    assert_ok(vast_land_create(&(vast_land_desc){sizeof(vast_land_desc), NULL, {0}, &layout, kinds, 1, &rule, 1}, &land,
                               NULL));
    assert_ok(
        vast_loader_create(land, &(vast_land_source){sizeof(vast_land_source), &layout, ramp_heights}, &loader, NULL));
    assert_ok(vast_loader_load(loader, &(vast_cell_key){VAST_GRID_TERRAIN, 1, 1}, &tile, NULL));
    assert_int_equal(vast_land_cover(land, tile, 1, shares, NULL), VAST_ERR_ARGUMENT);
    assert_ok(vast_land_cover(land, tile, 0, shares, NULL));
    for (int row = 0; row <= VAST_TILE_QUADS; row++)
        for (int column = 0; column <= VAST_TILE_QUADS; column++)
            assert_near(shares[row * (VAST_TILE_QUADS + 1) + column],
                        row > 10 ? 0 : fmin(fmax((28 + 4 * column - 40) / 80.0, 0), 1), 1e-6);
    vast_land_discard(land, tile);
    vast_loader_destroy(loader);
    vast_land_destroy(land);
}

RUN_TESTS(CASE(a_failed_load_is_asked_for_again_and_an_unload_hands_back_its_user),
          CASE(a_fill_takes_over_the_loads_that_are_under_way), CASE(a_cell_that_the_land_lacks_cannot_be_pinned),
          CASE(species_that_share_a_key_and_a_rule_with_no_image_are_refused_at_once),
          CASE(cover_fades_with_altitude_and_ends_with_the_samples))
