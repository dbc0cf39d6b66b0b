#include "support/land.h"

static const vast_layout layout = {.struct_size = sizeof layout,
                                   .cell_m = 64,
                                   .spacing_m = 3,
                                   .corner_x_m = -100,
                                   .corner_z_m = -50,
                                   .columns = 61,
                                   .rows = 41,
                                   .levels = 2};
static const vast_species kind = {.struct_size = sizeof kind, .radius_m = 1};
static const vast_scatter_rule rule = {.struct_size = sizeof rule, .key = 5, .per_hectare = 500};
static const vast_placement given[2] = {{.id = 1, .pos = {10, 2, 20}, .scale = 1},
                                        {.id = 2, .pos = {30, 99, 40}, .scale = 1}};

static double slope_at(double x, double z) {
    return 0.25 * x - 0.125 * z;
}

static vast_result heights(void *user, const vast_cell_key *key, float *out, vast_error *error) {
    (void)user, (void)error;
    double spacing = layout.spacing_m * (1 << key->level);
    for (int j = -1; j < VAST_TILE_SIDE - 1; j++)
        for (int i = -1; i < VAST_TILE_SIDE - 1; i++)
            *out++ = (float)slope_at(layout.corner_x_m + (double)(key->x * VAST_TILE_QUADS + i) * spacing,
                                     layout.corner_z_m + (double)(key->z * VAST_TILE_QUADS + j) * spacing);
    return VAST_OK;
}

static vast_result placed(void *user, const vast_cell_key *key, vast_placed *out, vast_error *error) {
    (void)user, (void)error;
    if (key->x == 0 && key->z == 0)
        *out = (vast_placed){given, 2, 1};
    return VAST_OK;
}

static void check_plants(vast_land *land, const vast_origin *origin) {
    vast_eye *eye;
    vast_visible visible;
    assert_ok(vast_eye_create(NULL, &eye, NULL));
    assert_ok(vast_foliage_cull(vast_land_foliage(land), eye, &(vast_camera){sizeof(vast_camera), .origin = origin},
                                &visible, NULL));
    assert_near((double)visible.plant_count, 180 * 120 * 0.05 + 2, 15);
    int found_given = 0;
    for (const vast_range *range = visible.ranges; range < visible.ranges + visible.range_count; range++) {
        for (uint32_t i = range->first; i < range->first + range->count; i++) {
            vast_placement plant;
            vast_ground ground;
            assert_ok(vast_patch_get(range->patch, i, &plant));
            vast_pos pos;
            assert_ok(vast_patch_pose(range->patch, i, &pos, NULL));
            vast_dvec3 at = vast_origin_to_view(origin, &pos);
            double x = at.x, z = at.z;
            assert_ok(vast_terrain_ground(vast_land_terrain(land), &pos, &ground));
            assert_near(ground.height_m, slope_at(x, z), 1e-4);
            assert_near(at.y, plant.id == 2 ? 99 : ground.height_m + (plant.id == 1 ? 2 : 0), 1e-3);
            assert_true(x > -100.01 && x < 80.01 && z > -50.01 && z < 70.01);
            found_given += plant.id <= 2;
        }
    }
    assert_int_equal(found_given, 2);
    vast_eye_destroy(eye);
}

static vast_result visit_and_leave(const vast_host *host) {
    vast_origin origin = {.pos = parse_pos("1e26,26000ly,0.123"), .units_per_m = 1};
    vast_land_desc desc = {sizeof desc,     host, origin.pos, &layout, &kind, 1, &rule, 1, .plant_radius_m = 130,
                           .horizon_m = 300};
    vast_land *land = NULL;
    vast_loader *loader = NULL;
    vast_result result = vast_land_create(&desc, &land, NULL);
    if (result == VAST_OK)
        result = vast_loader_create(land, &(vast_land_source){sizeof(vast_land_source), NULL, heights, placed}, &loader,
                                    NULL);
    if (result == VAST_OK)
        result = load_land_around(land, loader, origin.pos);
    if (result == VAST_OK) {
        check_plants(land, &origin);
        result = load_land_around(land, loader, moved(origin.pos, 5000, 0, 0));
    }
    if (result == VAST_OK)
        assert_int_equal(vast_terrain_ground(vast_land_terrain(land), &origin.pos, &(vast_ground){0}),
                         VAST_ERR_NOT_FOUND);
    vast_loader_destroy(loader);
    vast_land_destroy(land);
    return result;
}

TEST(plants_stand_on_the_ground_and_a_full_allocator_leaks_nothing) {
    sweep_allocations(visit_and_leave);
}

TEST(cells_come_back_from_bytes_and_every_truncation_is_refused) {
    static unsigned char bytes[VAST_TILE_BYTES];
    float tile[VAST_TILE_SAMPLES], tile_back[VAST_TILE_SAMPLES];
    for (size_t i = 0; i < COUNT(tile); i++)
        tile[i] = (float)random_between(-500, 9000);
    vast_tile_encode(tile, bytes);
    for (size_t size = 0; size <= sizeof bytes; size++)
        assert_int_equal(vast_tile_decode(bytes, size, tile_back, NULL),
                         size < sizeof bytes ? VAST_ERR_CORRUPT : VAST_OK);
    assert_memory_equal(tile, tile_back, sizeof tile);
    bytes[4]++;
    assert_int_equal(vast_tile_decode(bytes, sizeof bytes, tile_back, NULL), VAST_ERR_VERSION);

    vast_placement plants[4];
    vast_placed back;
    vast_placed_encode(&(vast_placed){given, 2, 1}, bytes);
    for (size_t size = 0; size <= vast_placed_size(2); size++)
        assert_int_equal(vast_placed_decode(bytes, size, plants, &back, NULL),
                         size < vast_placed_size(2) ? VAST_ERR_CORRUPT : VAST_OK);
    assert_true(back.count == 2 && back.grounded_count == 1);
    assert_memory_equal(back.plants, given, sizeof given);
}

RUN_TESTS(CASE(plants_stand_on_the_ground_and_a_full_allocator_leaks_nothing),
          CASE(cells_come_back_from_bytes_and_every_truncation_is_refused))
