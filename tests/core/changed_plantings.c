// What changes at run time do to the plants that a land already has, on hills as wide as a real land's.
#include "support/test.h"

typedef struct hills {
    vast_scatter_rule rule;
    vast_ground_desc ground;
    vast_land_desc desc;
    vast_land *land;
    vast_loader *loader;
    vast_loading *loading;
    vast_observer player;
} hills;

static vast_pos at(double x, double y, double z) {
    return moved((vast_pos){0}, x, y, z);
}

static vast_result heights(void *user, const vast_cell_key *key, float *out, vast_error *error) {
    (void)user, (void)error;
    const double spacing_m = ldexp(8, (int)key->level);
    for (int j = -1; j <= VAST_TILE_QUADS + 1; j++)
        for (int i = -1; i <= VAST_TILE_QUADS + 1; i++)
            *out++ = (float)(100 + 10 * sin((double)(key->x * VAST_TILE_QUADS + i) * spacing_m / 70) *
                                       cos((double)(key->z * VAST_TILE_QUADS + j) * spacing_m / 90));
    return VAST_OK;
}

// The source has one plant, with the id 2, in the cell at 1, 0.
static vast_result placed(void *user, const vast_cell_key *key, vast_placed *out, vast_error *error) {
    (void)user, (void)error;
    static const vast_placement plant = {.id = 2, .pos = {9, 0, 9}};
    *out = (vast_placed){.plants = &plant, .count = key->x == 1 && key->z == 0, .grounded_count = 1};
    return VAST_OK;
}

static void describe(hills *h) {
    static const vast_species pine = {
        .struct_size = sizeof pine, .radius_m = 9, .shape = {VAST_SHAPE_CAPSULE, 0.3f, .b.y = 8}};
    *h = (hills){.rule = {.struct_size = sizeof h->rule, .key = 1, .version = 1, .per_hectare = 20},
                 .ground = {.struct_size = sizeof h->ground},
                 .desc = {.struct_size = sizeof h->desc,
                          .species = &pine,
                          .species_count = 1,
                          .rules = &h->rule,
                          .rule_count = 1,
                          .plant_radius_m = 800,
                          .horizon_m = 3000,
                          .ground = &h->ground},
                 .player = {.struct_size = sizeof h->player, .pos = at(100, 110, 100)}};
}

static void settle(hills *h) {
    assert_ok(vast_loading_wait(h->loading, &h->player, 1, INFINITY, NULL));
}

static void start(hills *h) {
    const vast_land_source source = {.struct_size = sizeof source, .heights = heights, .placed = placed};
    const vast_loading_desc loading = {.struct_size = sizeof loading, .sources = &source, .source_count = 1};
    assert_ok(vast_land_create(&h->desc, &h->land, NULL));
    assert_ok(vast_loader_create(h->land, &source, &h->loader, NULL));
    assert_ok(vast_loading_create(h->land, &loading, &h->loading, NULL));
    settle(h);
}

static void end(hills *h) {
    vast_loader_destroy(h->loader);
    vast_loading_destroy(h->loading);
    vast_land_destroy(h->land);
}

static void reload(hills *h) {
    assert_ok(vast_land_redo(h->land, VAST_GRID_PLANTS, NULL, NULL, NULL));
    settle(h);
}

static vast_stream_status status_of(const hills *h) {
    vast_stream_status status = {.struct_size = sizeof status};
    assert_ok(vast_land_status(h->land, NULL, 0, &status, NULL));
    return status;
}

static double ground_at(const hills *h, vast_pos pos) {
    vast_ground ground;
    assert_ok(vast_loader_ground(h->loader, &pos, &ground, NULL));
    return ground.height_m;
}

static vast_plant_id plant_at(hills *h, uint64_t id, double x, double z) {
    const vast_planting plant = {sizeof plant, id, at(x, ground_at(h, at(x, 0, z)), z)};
    vast_land_change change;
    assert_ok(vast_land_plant(h->land, &plant, &change, NULL));
    return change.id;
}

static double above_ground(const hills *h, vast_plant_id id) {
    const vast_patch *patch = vast_land_find(h->land, &id.cell)->patch;
    size_t index;
    vast_pos pos;
    assert_ok(vast_patch_find(patch, id.bits, &index));
    assert_ok(vast_patch_pose(patch, index, &pos, NULL));
    return vast_pos_to_metres(&pos).y - ground_at(h, pos);
}

static void raise_disc(hills *h, uint64_t key, double x, double z, double radius_m, double raise_m) {
    const vast_land_shape shape = {.struct_size = sizeof shape,
                                   .key = key,
                                   .anchor = at(x, 0, z),
                                   .radius_m = radius_m,
                                   .falloff_m = 1,
                                   .effects = VAST_EFFECT_RAISE,
                                   .raise_m = raise_m};
    assert_ok(vast_land_set_shape(h->land, &shape, NULL));
}

TEST(a_planting_far_from_any_fine_tile_follows_the_ground_under_it) {
    // With detail or none, and with the shape set before the planting, or after it in the same frame.
    for (int i = 0; i < 4; i++) {
        hills h;
        describe(&h);
        h.ground.detail = i < 2 ? 0 : 1;
        start(&h);
        const double x = i % 2 ? 258 : 770;
        if (i % 2)
            raise_disc(&h, 1, x, 100, 3, 5);
        settle(&h);
        const vast_plant_id id = plant_at(&h, 77, x, 100);
        raise_disc(&h, 1, x, 100, 3, 12);
        settle(&h);
        assert_near(above_ground(&h, id), 0, 0.01);
        end(&h);
    }
}

TEST(a_change_elsewhere_does_not_make_a_coarse_tile_pass_for_the_finest) {
    hills h;
    describe(&h);
    start(&h);
    raise_disc(&h, 1, 403, 100, 2, 3);
    settle(&h);
    raise_disc(&h, 2, -100, -100, 5, 1);
    const vast_plant_id id = plant_at(&h, 77, 403, 100);
    reload(&h);
    assert_near(above_ground(&h, id), 0, 0.01);
    end(&h);
}

TEST(planting_on_every_frame_keeps_no_change_out_and_loads_nothing_on_a_plain_land) {
    hills h;
    describe(&h);
    start(&h);
    const vast_plant_id id = plant_at(&h, 1000, 770, 100);
    const vast_land_cell *cell = vast_land_find(h.land, &id.cell);
    settle(&h);
    assert_true(cell == vast_land_find(h.land, &id.cell));
    const double before_m = ground_at(&h, at(0, 0, 0));
    raise_disc(&h, 1, 0, 0, 20, 5);
    for (uint64_t i = 0; i < 10; i++) {
        plant_at(&h, 1001 + i, 780 + (double)i, 100);
        assert_ok(vast_loading_update(h.loading, &h.player, 1, 0.01, NULL));
    }
    assert_near(ground_at(&h, at(0, 0, 0)), before_m + 5, 0.01);
    end(&h);
}

static bool stands(const hills *h, int64_t x, uint64_t id) {
    return vast_patch_find(vast_land_find(h->land, &(vast_cell_key){VAST_GRID_PLANTS, .x = x})->patch, id,
                           &(size_t){0}) == VAST_OK;
}

TEST(a_felling_follows_no_id_into_a_batch_or_out_of_one) {
    hills h;
    describe(&h);
    h.desc.unique_placed_ids = 1;
    start(&h);
    const vast_planting plants[] = {{sizeof *plants, 1, at(10, 0, 10)},
                                    {sizeof *plants, 2, at(20, 0, 10)},
                                    {sizeof *plants, 1, at(300, 0, 10)},
                                    {sizeof *plants, 2, at(-20, 99, 10)}};
    assert_ok(vast_land_set_batch(h.land, &(vast_plant_batch){sizeof(vast_plant_batch), 1, plants, 4, 3}, NULL));
    settle(&h);
    for (uint64_t id = 1; id <= 2; id++)
        assert_ok(vast_land_fell(h.land, &(vast_plant_id){{VAST_GRID_PLANTS}, id}, NULL, NULL));
    reload(&h);
    assert_true(!stands(&h, 0, 1) && !stands(&h, 0, 2) && stands(&h, 1, 1) && stands(&h, 1, 2));
    assert_ok(vast_land_fell(h.land, &(vast_plant_id){{VAST_GRID_PLANTS, .x = 1}, 2}, NULL, NULL));
    reload(&h);
    assert_true(!stands(&h, 1, 2) && stands(&h, -1, 2));
    assert_int_equal(vast_land_edits_unmatched(h.land, NULL, 0), 0);
    end(&h);
}

TEST(a_cell_loads_with_all_its_plants_however_high_a_shape_lifts_some) {
    hills h;
    describe(&h);
    start(&h);
    const vast_plant_id id = plant_at(&h, 77, 100, 100);
    // The first lifts scattered plants too, and the second only the planting.
    for (int i = 0; i < 2; i++) {
        raise_disc(&h, 1, 100, 100, i ? 1 : 40, 2500);
        settle(&h);
        assert_int_equal(status_of(&h).failed, 0);
        assert_near(above_ground(&h, id), 0, 0.01);
    }
    end(&h);
}

static size_t plant_count(const vast_land_cell *cell) {
    vast_patch_info info = {.struct_size = sizeof info};
    vast_patch_describe(cell->patch, &info);
    return info.plant_count;
}

TEST(the_first_rule_of_version_2_redoes_thickened_plants_far_from_its_image) {
    static const uint8_t pixels[] = {255, 255, 255, 255};
    const vast_density_image image = {pixels, 2, 2, 50000, 50000, 100, 100};
    const vast_land_shape thicket = {.struct_size = sizeof thicket,
                                     .key = 1,
                                     .anchor = at(128, 0, 128),
                                     .radius_m = 200,
                                     .effects = VAST_EFFECT_PLANTS,
                                     .plant_share = 4};
    const vast_scatter_rule later = {
        .struct_size = sizeof later, .key = 2, .version = 2, .per_hectare = 10, .image = 1};
    const vast_cell_key key = {VAST_GRID_PLANTS};
    hills h;
    describe(&h);
    h.rule.per_hectare = 400;
    h.desc.images = &image;
    h.desc.image_count = 1;
    h.desc.plant_radius_m = 50;
    start(&h);
    assert_ok(vast_land_set_shape(h.land, &thicket, NULL));
    settle(&h);
    for (int i = 0; i < 2; i++) {
        vast_land_cell *fresh;
        assert_ok(i ? vast_land_remove_rule(h.land, 2, NULL) : vast_land_set_rule(h.land, &later, NULL, NULL));
        settle(&h);
        assert_ok(vast_loader_load(h.loader, &key, &fresh, NULL));
        assert_int_equal(plant_count(vast_land_find(h.land, &key)), plant_count(fresh));
        vast_land_discard(h.land, fresh);
    }
    end(&h);
}

static uint64_t outdated_by_a_redo(hills *h) {
    const vast_pos corner = at(0, 0, 0);
    settle(h);
    assert_ok(vast_land_redo(h->land, VAST_GRID_TERRAIN, &corner, &corner, NULL));
    return status_of(h).outdated;
}

TEST(only_a_smoothing_near_a_change_of_the_source_widens_it) {
    hills h;
    describe(&h);
    start(&h);
    const uint64_t plain = outdated_by_a_redo(&h);
    vast_land_shape smoothing = {.struct_size = sizeof smoothing,
                                 .key = 1,
                                 .anchor = at(500000, 0, 0),
                                 .radius_m = 10,
                                 .effects = VAST_EFFECT_SMOOTH,
                                 .smooth_m = 300};
    settle(&h);
    assert_ok(vast_land_set_shape(h.land, &smoothing, NULL));
    assert_int_equal(outdated_by_a_redo(&h), plain);
    smoothing.anchor = at(-270, 0, 0);
    assert_ok(vast_land_set_shape(h.land, &smoothing, NULL));
    assert_true(outdated_by_a_redo(&h) > plain);
    end(&h);
}

RUN_TESTS(CASE(a_planting_far_from_any_fine_tile_follows_the_ground_under_it),
          CASE(a_change_elsewhere_does_not_make_a_coarse_tile_pass_for_the_finest),
          CASE(planting_on_every_frame_keeps_no_change_out_and_loads_nothing_on_a_plain_land),
          CASE(a_felling_follows_no_id_into_a_batch_or_out_of_one),
          CASE(a_cell_loads_with_all_its_plants_however_high_a_shape_lifts_some),
          CASE(the_first_rule_of_version_2_redoes_thickened_plants_far_from_its_image),
          CASE(only_a_smoothing_near_a_change_of_the_source_widens_it))
