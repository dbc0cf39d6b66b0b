// Ground materials and water, as samples and maps give them.
#include "support/land.h"
#include "support/shaped.h"

enum { NONE = VAST_NO_MATERIAL, MOST_SIDE = 129, MOST_POINTS = MOST_SIDE * MOST_SIDE };

static shaped s;

static void create(shaped_desc desc) {
    assert_ok(shaped_create(&s, desc, NULL));
}

static vast_ground_sample sample_at(double x, double z) {
    const vast_pos pos = shaped_place(&s, x, z);
    vast_ground_sample sample;
    assert_ok(vast_loader_sample(s.loader, &pos, &sample, NULL));
    const uint8_t *weights = sample.mix.weights;
    assert_int_equal(weights[0] + weights[1] + weights[2] + weights[3], 255);
    assert_true(weights[0] >= weights[1] && weights[1] >= weights[2] && weights[2] >= weights[3]);
    return sample;
}

static int weight_of(vast_material_mix mix, int material) {
    int weight = 0;
    for (int i = 0; i < 4; i++)
        weight += mix.materials[i] == material ? mix.weights[i] : 0;
    return weight;
}

static vast_land_shape disc(uint64_t key, double x, double z, double radius_m, uint32_t effects) {
    return (vast_land_shape){sizeof(vast_land_shape), key, .effects = effects, .anchor = moved((vast_pos){0}, x, 0, z),
                             .radius_m = radius_m};
}

// A tenth of x high.
static double ramp(double x, double z) {
    (void)z;
    return x / 10;
}

// Its slope is x / 1,000.
static double bowl(double x, double z) {
    (void)z;
    return x * x / 2000;
}

TEST(the_strongest_material_changes_at_each_altitude_and_nothing_shows_between_two_that_meet) {
    const vast_ground_material materials[] = {
        {sizeof *materials, 1},
        {sizeof *materials, 2, .min_altitude_m = 10, .max_altitude_m = 20},
        {sizeof *materials, 3, .min_altitude_m = 20, .max_altitude_m = 40},
        {sizeof *materials, 4, .min_altitude_m = 60, .max_altitude_m = INFINITY, .fade_m = 16},
        {sizeof *materials, 5, .min_altitude_m = 80, .max_altitude_m = 80.5},
        {sizeof *materials, 6, .only_painted = 1}};
    create((shaped_desc){.ground = {.materials = materials, .material_count = 6}, .height_at = ramp});
    for (int i = 0; i < 2000; i++) {
        const double h = (i + 0.5) / 20;
        const vast_material_mix mix = sample_at(10 * h, 7).mix;
        assert_int_equal(mix.materials[0], h > 80 && h < 80.5 ? 4 : h > 60 ? 3 : h > 40 || h < 10 ? 0 : h > 20 ? 2 : 1);
        assert_true(h < 11 || h > 39 || weight_of(mix, 0) == 0);
        if (h > 45 && h < 75)
            assert_near(weight_of(mix, 3), 255 * fmin(fmax((h - 52) / 16, 0), 1), 1.01);
    }
    shaped_destroy(&s);
}

TEST(slope_blends_smoothly_across_triangles_and_changes_at_its_limit) {
    const vast_ground_material rock = {sizeof rock, 1, .min_slope = 0.7, .max_slope = 1.5, .bare_share = 0.8};
    create((shaped_desc){.ground = {.materials = &rock, .material_count = 1}, .height_at = bowl});
    int last = 0;
    for (int x = 0; x < 2000; x++) {
        const vast_ground_sample sample = sample_at(x + 0.5, 0.37 * x);
        const int weight = weight_of(sample.mix, 0);
        assert_int_equal(sample.mix.materials[0], x >= 700 && x < 1500 ? 0 : NONE);
        assert_true(abs(weight - last) <= 3);
        assert_near(sample.grass_share, 1 - 0.8 * weight / 255, 0.005);
        last = weight;
    }
    shaped_destroy(&s);
}

// The shape paints nothing here, but its outline makes the tiles finer.
TEST(a_tile_that_only_repeats_the_sources_triangles_does_not_show_their_facets) {
    const vast_ground_material materials[] = {{sizeof *materials, 1, .min_slope = 0.7}, {sizeof *materials, 2, 1}};
    vast_land_shape spot = disc(1, 700, 20, 1, VAST_EFFECT_MATERIAL);
    spot.material = 1;
    create((shaped_desc){.ground = {0, &spot, 1, materials, 2}, .height_at = bowl});
    assert_ok(load_land_around(s.land, s.loader, moved(shaped_place(&s, 700, 20), 0, 245, 0)));
    vast_cell_key key;
    assert_ok(vast_land_locate(s.land, VAST_GRID_TERRAIN, (uint32_t)-3, &spot.anchor, &key, NULL, NULL));
    assert_non_null(vast_land_find(s.land, &key));
    for (int x = 660; x < 740; x++) {
        const vast_pos pos = shaped_place(&s, x, 30);
        vast_ground_sample loaded;
        assert_ok(vast_land_sample(s.land, &pos, &loaded));
        const double expected = 255 * (0.5 + (x / 1000.0 - 0.7) / (0.14 * 1.49));
        assert_near(weight_of(loaded.mix, 0), expected, 1.1);
        assert_near(weight_of(sample_at(x, 30).mix, 0), expected, 1.1);
    }
    shaped_destroy(&s);
}

TEST(an_image_masks_a_material_and_shapes_paint_over_all_in_their_order) {
    const vast_density_image image = {(const uint8_t[]){255, 255, 51, 51}, 4, 1, 0, 0, 400, 100};
    const vast_ground_material materials[] = {{sizeof *materials, 1},
                                              {sizeof *materials, 2, .image = 1},
                                              {sizeof *materials, 3, .only_painted = 1, .bare_share = 1},
                                              {sizeof *materials, 4, .only_painted = 1}};
    vast_land_shape shapes[] = {disc(1, 50, 50, 20, VAST_EFFECT_MATERIAL), disc(2, 65, 50, 10, VAST_EFFECT_MATERIAL),
                                disc(3, 65, 50, 2, VAST_EFFECT_GRASS), disc(4, 350, 50, 9, VAST_EFFECT_GRASS)};
    shapes[0].material = 2, shapes[0].falloff_m = 10;
    shapes[1].material = 3, shapes[1].strength = 0.4;
    shapes[2].grass_share = 2, shapes[3].grass_share = 0.25;
    create((shaped_desc){.ground = {0, shapes, 4, materials, 4}, .image = &image, .height_at = ramp});
    assert_int_equal(weight_of(sample_at(120, 50).mix, 1), 255);
    assert_near(weight_of(sample_at(300, 50).mix, 1), 51, 1);
    assert_int_equal(weight_of(sample_at(120, 101).mix, 0), 255);
    assert_true(weight_of(sample_at(40, 50).mix, 2) == 255 && sample_at(40, 50).grass_share == 0);
    assert_near(weight_of(sample_at(25, 50).mix, 2), 127.5, 1);
    assert_near(weight_of(sample_at(60, 50).mix, 3), 0.4 * 255, 1);
    assert_near(sample_at(60, 50).grass_share, 0.4, 1e-9);
    assert_near(sample_at(65, 50).grass_share, 0.8, 1e-9);
    assert_near(sample_at(350, 50).grass_share, 0.25, 1e-9);
    shaped_destroy(&s);
}

TEST(the_last_water_shape_sets_the_level_in_place_of_the_sea) {
    vast_land_shape shapes[] = {disc(1, 1950, 0, 80, VAST_EFFECT_WATER), disc(2, 500, 0, 100, VAST_EFFECT_WATER),
                                disc(3, 500, 0, 10, VAST_EFFECT_WATER)};
    shapes[0].water_m = 195, shapes[0].falloff_m = 20, shapes[0].strength = 0.1;
    shapes[1].water_m = -1000, shapes[2].water_m = 52;
    create((shaped_desc){.ground = {0, shapes, 3, .has_sea = 1, .sea_m = 100}, .height_at = ramp});
    const double cases[][2] = {{1900, 5}, {1860, 9}, {1840, 0}, {1951, 0}, {300, 70}, {1001, 0}, {450, 0}, {500, 2}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const vast_ground_sample sample = sample_at(cases[i][0], 0);
        assert_near(sample.depth_m, cases[i][1], 1e-4);
        assert_int_equal(isnan(sample.water_m) != 0, cases[i][1] == 0);
        assert_true(sample.grass_share == (cases[i][1] == 0));
    }
    assert_true(sample_at(1900, 0).water_m == 195);
    shaped_destroy(&s);
}

// ---- Maps

typedef struct tile_maps {
    vast_material_mix mixes[MOST_POINTS];
    float grass_shares[MOST_POINTS], water_m[MOST_POINTS];
} tile_maps;

static tile_maps maps, beside;

static void map_tile(int level, int64_t x, int64_t z, size_t side, tile_maps *out) {
    vast_land_cell *tile;
    assert_ok(vast_loader_load(s.loader, &(vast_cell_key){VAST_GRID_TERRAIN, (uint32_t)level, x, 0, z}, &tile, NULL));
    memset(out, 0x55, sizeof *out);
    assert_ok(vast_land_maps(
        s.land, tile, &(vast_tile_maps){sizeof(vast_tile_maps), side, out->mixes, out->grass_shares, out->water_m},
        NULL));
    vast_land_discard(s.land, tile);
}

static const vast_density_image stripes = {(const uint8_t[]){0, 255, 90, 0, 200, 10}, 3, 2, 100, 200, 1500, 600};

static void create_patchwork(double ring_radius_m, int64_t zero_tile) {
    vast_ground_material materials[8];
    for (size_t i = 0; i < COUNT(materials); i++) {
        vast_ground_material *m = &materials[i];
        *m = (vast_ground_material){sizeof *m, i, .image = i == 5, .bare_share = random_between(0, 1)};
        m->min_altitude_m = i % 3 ? random_between(200, 270) : 0;
        m->max_altitude_m = i % 3 ? m->min_altitude_m + random_between(1, 20) : 0;
        m->min_slope = i % 3 == 1 ? 0 : random_between(0.1, 0.5);
    }
    create((shaped_desc){.ground = {.materials = materials, .material_count = 8, .has_sea = 1, .sea_m = 215},
                         .ring_radius_m = ring_radius_m,
                         .zero_tile = zero_tile,
                         .image = &stripes});
}

TEST(every_point_of_a_map_agrees_with_a_sample_there) {
    const size_t sides[] = {2, 20, 33, 97, 129};
    for (size_t round = 0; round < COUNT(sides); round++) {
        const size_t side = sides[round];
        create_patchwork(0, round == 2 ? INT64_C(1) << 40 : 0);
        map_tile(0, s.zero_tile, s.zero_tile, side, &maps);
        for (size_t at = 0; at<side * side; at += side> 50 ? 3 : 1) {
            const size_t column = at % side, row = at / side;
            const double step_m = 1024 / (double)(side - 1);
            const vast_ground_sample sample = sample_at((double)column * step_m, (double)row * step_m);
            for (int i = 0; i < 4; i++)
                assert_near(weight_of(maps.mixes[at], sample.mix.materials[i]),
                            weight_of(sample.mix, sample.mix.materials[i]), 2);
            assert_near(maps.grass_shares[at], sample.grass_share, 1e-4);
            assert_true(maps.water_m[at] == 215);
        }
        shaped_destroy(&s);
    }
}

TEST(maps_agree_along_the_edges_of_tiles_and_across_the_seam_of_a_ring) {
    create_patchwork(1400, 0);
    const int64_t last = (int64_t)(2 * M_PI * 1400 / (32 * s.layout.spacing_m) + 0.5) - 1;
    for (int64_t x = 0; x <= last; x += last) {
        map_tile(0, x, 0, 65, &maps);
        map_tile(0, x == last ? 0 : 1, 0, 65, &beside);
        for (size_t row = 0; row < 65; row++)
            assert_memory_equal(&maps.mixes[row * 65 + 64], &beside.mixes[row * 65], sizeof *maps.mixes);
    }
    shaped_destroy(&s);
}

TEST(a_road_is_whole_on_a_fine_map_and_faint_but_unbroken_on_a_far_one) {
    const vast_land_point ends[] = {{-50, 10}, {2100, 500}};
    const vast_land_shape road = {sizeof road,  1, 0, VAST_OUTLINE_STROKE, VAST_EFFECT_MATERIAL, .points = ends, 2,
                                  .radius_m = 4};
    create((shaped_desc){.ground = {0, &road, 1}});
    for (int level = -3; level <= 1; level += 4) {
        map_tile(level, 0, 0, 65, &maps);
        const double step_m = ldexp(16, level);
        for (size_t column = 0; column < 65; column++) {
            double width_m = 0;
            for (size_t row = 0; row < 65; row++)
                width_m += weight_of(maps.mixes[row * 65 + column], 0) * step_m / 255;
            assert_near(width_m, 8.2, 2);
        }
        assert_true(isnan(maps.water_m[0]));
    }
    shaped_destroy(&s);
}

TEST(the_loaded_land_gives_what_a_loader_does) {
    const vast_ground_material materials[] = {{sizeof *materials, 1}, {sizeof *materials, 2, .min_slope = 0.3}};
    vast_land_shape pond = disc(1, -10, 20, 30, VAST_EFFECT_WATER | VAST_EFFECT_LEVEL | VAST_EFFECT_MATERIAL);
    pond.level_m = 190, pond.water_m = 195, pond.falloff_m = 25, pond.material = 1;
    for (int ring = 0; ring < 2; ring++) {
        create((shaped_desc){.ground = {0, &pond, 1, materials, 2}, .ring_radius_m = 1400 * ring});
        const vast_pos middle = shaped_place(&s, -10, 20);
        vast_ground_sample loaded;
        assert_int_equal(vast_land_sample(s.land, &middle, &loaded), VAST_ERR_NOT_FOUND);
        assert_ok(load_land_around(s.land, s.loader, middle));
        for (int x = -70; x < 50; x += 3) {
            const vast_pos pos = shaped_place(&s, x + 0.1, 23);
            const vast_ground_sample finest = sample_at(x + 0.1, 23);
            assert_ok(vast_land_sample(s.land, &pos, &loaded));
            assert_near(loaded.depth_m, finest.depth_m, 1e-6);
            assert_near(weight_of(loaded.mix, 1), weight_of(finest.mix, 1), 1);
            assert_true(abs(x + 10) > 28 || (fabs(loaded.depth_m - 5) < 0.01 && weight_of(loaded.mix, 1) == 255));
        }
        shaped_destroy(&s);
    }
}

static vast_result sample_and_map(const vast_host *host) {
    const vast_land_shape pond = disc(1, 0, 0, 300, VAST_EFFECT_WATER);
    vast_result result = shaped_create(&s, (shaped_desc){host, {0, &pond, 1}}, NULL);
    vast_land_cell *tile = NULL;
    if (result == VAST_OK)
        result = vast_loader_sample(s.loader, &s.zero, &(vast_ground_sample){0}, NULL);
    if (result == VAST_OK)
        result = vast_loader_load(s.loader, &(vast_cell_key){VAST_GRID_TERRAIN}, &tile, NULL);
    if (result == VAST_OK)
        result = vast_land_maps(s.land, tile, &(vast_tile_maps){sizeof(vast_tile_maps), .water_m = maps.water_m}, NULL);
    vast_land_discard(s.land, tile);
    shaped_destroy(&s);
    return result;
}

TEST(bad_materials_and_maps_are_refused_with_their_fault_named) {
    sweep_allocations(sample_and_map);
    const struct {
        vast_ground_material material;
        const char *words;
    } cases[] = {{{.key = 7}, "one key"},
                 {{.min_slope = 1, .max_slope = 0.5}, "slopes"},
                 {{.max_slope = NAN}, "slopes"},
                 {{.min_altitude_m = 5}, "altitudes"},
                 {{.max_altitude_m = NAN}, "altitudes"},
                 {{.fade_m = -1}, "fade"},
                 {{.bare_share = 1.5}, "bare share"},
                 {{.image = 1}, "image"}};
    vast_error error;
    for (size_t i = 0; i < COUNT(cases); i++) {
        vast_ground_material materials[] = {{sizeof *materials, 7}, cases[i].material};
        materials[1].struct_size = sizeof *materials;
        assert_true(shaped_create(&s, (shaped_desc){.ground = {.materials = materials, .material_count = 2}}, &error));
        assert_contains(error.message, cases[i].words);
        shaped_destroy(&s);
    }
    create((shaped_desc){0});
    const float heights[VAST_TILE_SAMPLES] = {0};
    const size_t sides[] = {1, 1026, 33};
    for (size_t i = 0; i < COUNT(sides); i++)
        assert_int_equal(vast_land_maps(s.land, &(vast_land_cell){.heights = i < 2 ? heights : NULL},
                                        &(vast_tile_maps){sizeof(vast_tile_maps), sides[i]}, NULL),
                         VAST_ERR_ARGUMENT);
    shaped_destroy(&s);
}

RUN_TESTS(CASE(the_strongest_material_changes_at_each_altitude_and_nothing_shows_between_two_that_meet),
          CASE(slope_blends_smoothly_across_triangles_and_changes_at_its_limit),
          CASE(a_tile_that_only_repeats_the_sources_triangles_does_not_show_their_facets),
          CASE(an_image_masks_a_material_and_shapes_paint_over_all_in_their_order),
          CASE(the_last_water_shape_sets_the_level_in_place_of_the_sea),
          CASE(every_point_of_a_map_agrees_with_a_sample_there),
          CASE(maps_agree_along_the_edges_of_tiles_and_across_the_seam_of_a_ring),
          CASE(a_road_is_whole_on_a_fine_map_and_faint_but_unbroken_on_a_far_one),
          CASE(the_loaded_land_gives_what_a_loader_does),
          CASE(bad_materials_and_maps_are_refused_with_their_fault_named))
