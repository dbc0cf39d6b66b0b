// What `vast scatter` and world.json set reaches the plants that a game grows.
#include "app/support/game.h"
#include "app/support/worlds.h"

#include <stb_image_write.h>

enum { SIDE = 8 };

static game grow(void) {
    vast_quietly("bake w -o a.vast");
    return game_start("a.vast", "a.save");
}

// The plants of the home cell that are of this species, on the map.
static size_t plants_of(const game *g, uint32_t species, vast_placement *out) {
    vast_patch_info info = {.struct_size = sizeof info};
    size_t count = 0;
    vast_patch_describe(g->patch, &info);
    for (size_t i = 0; i < info.plant_count; i++) {
        assert_ok(vast_patch_get(g->patch, i, &out[count]));
        vast_vec3 pos = out[count].pos;
        out[count].pos = (vast_vec3){pos.x, 256 - pos.z, pos.y};
        count += out[count].species == species;
    }
    return count;
}

TEST(spacing_scale_tilt_and_altitude_hold_for_every_plant) {
    static vast_placement plants[MOST_PLANTS];
    make_small_world();
    vast_quietly("import model tree.obj w --name ash");
    vast_quietly("scatter w --species ash --per-hectare 80 --spacing 5m --scale 2,3 --tilt 10,20 --altitude 105,0.12km "
                 "--max-slope 45 --clump 64");
    game g = grow();
    const vast_scatter_rule *rule = vast_pack_describe(g.pack)->rules;
    assert_near(rule->max_slope, 1, 1e-12);
    assert_true(rule->clump_m == 64 && rule->bare_share == 0.3);
    size_t count = plants_of(&g, 2, plants);
    assert_true(count > 100);
    for (const vast_placement *p = plants; p < plants + count; p++) {
        double tilt = acos(1 - 2.0 * (p->rotation.x * p->rotation.x + p->rotation.z * p->rotation.z)) * 180 / M_PI;
        assert_near(tilt, 15, 5.3);
        assert_near(p->scale, 2.5, 0.51);
        assert_near(100 + p->pos.x / 100 + p->pos.y / 10, 112.5, 7.51);
        for (const vast_placement *other = plants; other < p; other++)
            assert_true(hypot((double)p->pos.x - other->pos.x, (double)p->pos.y - other->pos.y) > 4.99);
    }
    game_stop(&g);
}

TEST(a_density_image_has_north_up_and_clear_pixels_bare) {
    static vast_placement plants[MOST_PLANTS];
    uint8_t grey_and_alpha[SIDE][SIDE][2];
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            memcpy(grey_and_alpha[row][column], (uint8_t[]){row < SIDE / 2 ? 255 : 0, column < SIDE / 2 ? 255 : 0}, 2);
    make_small_world();
    assert_true(stbi_write_png("mask.png", SIDE, SIDE, 2, grey_and_alpha, 0));
    vast_quietly("import model tree.obj w --name ash");
    vast_quietly("scatter w --species ash --per-hectare 200 --density-image mask.png --image-area 0,0,256,256");
    vast_quietly("scatter w --species oak --per-hectare 1 --density-image mask.png");
    game g = grow();
    size_t count = plants_of(&g, 2, plants);
    assert_near((double)count, 200 * 1.28 * 1.28, 40);
    for (size_t i = 0; i < count; i++)
        assert_true(plants[i].pos.x < 144.01 && plants[i].pos.y > 111.99);
    const vast_density_image *whole = &vast_pack_describe(g.pack)->images[1];
    assert_true(whole->u_m == -500 && whole->v_m == -2500 && whole->width_m == 3000 && whole->depth_m == 3000);
    game_stop(&g);
}

TEST(three_rules_with_one_image_on_four_connections_have_it_in_memory_once) {
    static uint8_t noise[512][512];
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i / 512][i % 512] = (uint8_t)random_bits();
    make_small_world();
    assert_true(stbi_write_png("mask.png", 512, 512, 1, noise, 0));
    vast_quietly("scatter w --species oak --per-hectare 1 --density-image mask.png");
    vast_quietly("scatter w --species birch --per-hectare 2 --density-image mask.png");
    vast_quietly("scatter w --species oak --per-hectare 3 --density-image mask.png --image-area 0,0,256,256");
    vast_quietly("bake w -o a.vast");
    test_heap heap = {0};
    const vast_host host = test_host(&heap);
    vast_pack *packs[4];
    assert_ok(vast_pack_open(&host, "a.vast", &packs[0], NULL));
    for (size_t i = 1; i < COUNT(packs); i++)
        assert_ok(vast_pack_reopen(packs[0], &packs[i], NULL));
    assert_in_range(heap.live_bytes, sizeof noise, 3 * sizeof noise / 2);
    for (size_t i = 0; i < COUNT(packs); i++) {
        const vast_pack_info *info = vast_pack_describe(packs[i]);
        for (size_t rule = 0; rule < 3; rule++)
            assert_memory_equal(info->images[info->rules[rule].image - 1].pixels, noise, sizeof noise);
        assert_true(info->images[0].width_m == 3000 && info->images[2].width_m == 256);
        vast_pack_close(packs[i]);
    }
    assert_int_equal(heap.live_bytes, 0);
}

// The ground rises from 100 m in the south of the home cell to 128 m in the north.
TEST(a_rule_grows_on_its_materials_and_at_its_depths) {
    static vast_placement plants[MOST_PLANTS];
    make_small_world();
    vast_quietly("material w grass");
    vast_quietly("material w mud --altitude 120,124");
    vast_quietly("material w scree --altitude 124,200");
    vast_quietly("shape w --disc 128,128,400 --water 108");
    vast_quietly("scatter w --species ash --per-hectare 100 --material scree --material mud");
    vast_quietly("scatter w --species reed --per-hectare 100 --depth 1,3m");
    vast_quietly("material w sand --altitude 0,104");
    game g = grow();
    const double lowest_m[] = {120, 105}, highest_m[] = {129, 107};
    for (uint32_t i = 0; i < 2; i++) {
        const size_t count = plants_of(&g, 2 + i, plants);
        assert_true(count > 40);
        for (const vast_placement *p = plants; p < plants + count; p++)
            assert_true(p->pos.z > lowest_m[i] - 0.01 && p->pos.z < highest_m[i] + 0.01);
    }
    game_stop(&g);
    vast_refuses(1, "did you mean \"scree\"", "scatter w --species ash --per-hectare 1 --material skree");
    vast_refuses(2, "MAX", "scatter w --species ash --per-hectare 1 --depth -2,-1");
    edit_text("w/world.json", "\"materials\": [\n        \"", "\"materials\": [\"0000000000000007\", \"");
    vast_refuses(1, "no material has the key 0000000000000007", "info w");
}

// Zero if it says nothing of that.
static double said_to_fit(const char *options) {
    char line[200];
    snprintf(line, sizeof line, "scatter w --species oak %s", options);
    vast_quietly(line);
    char *said = read_text_file("here.err", NULL), *words = strstr(said, "only about ");
    const double per_hectare = words ? strtod(words + strlen("only about "), NULL) : 0;
    free(said);
    return per_hectare;
}

TEST(it_says_how_many_fit_when_asked_for_more) {
    make_small_world();
    edit_text("w/world.json", "\"name\": \"oak\",",
              "\"name\": \"oak\", \"collider\": {\"shape\": \"capsule\", \"radius_m\": 0.3, \"a\": [0, 0, 0], "
              "\"b\": [0, 6, 0]},");
    assert_true(said_to_fit("--per-hectare 170 --spacing 5") == 0);
    assert_true(said_to_fit("--per-hectare 900 --spacing 5") == 180);
    assert_true(said_to_fit("--per-hectare 900") == 0);
    // Discs that are dropped at random until no more fit cover 54.7% of the ground. These have a radius of 3.25 m.
    assert_near(said_to_fit("--per-hectare 900 --scale 10,10"), 0.547e4 / (M_PI * 3.25 * 3.25) - 10, 10);
}

TEST(a_species_own_settings_reach_the_pack_and_outlive_the_next_command) {
    make_small_world();
    edit_text("w/world.json", "\"name\": \"oak\",",
              "\"name\": \"oak\", \"lod_m\": [30, 900], \"fade_m\": 4, \"sway_m\": 0.3,"
              "\"collider\": {\"shape\": \"box\", \"a\": [-0.1, 0, -0.2], \"b\": [0.1, 2, 0.2]},");
    edit_text("w/world.json", "\"name\": \"birch\",", "\"name\": \"birch\", \"collider\": {\"shape\": \"none\"},");
    vast_quietly("scatter w --species oak --per-hectare 1 --tilt 0,180 --max-slope 33.3");
    char *text = read_text_file("w/world.json", NULL);
    assert_contains(text, "\"sway_m\": 0.3,");
    assert_contains(text, "\"max_tilt_deg\": 180.0");
    assert_contains(text, "\"max_slope_deg\": 33.3\n");
    free(text);
    game g = grow();
    const vast_species *species = vast_pack_describe(g.pack)->species;
    const vast_shape box = {VAST_SHAPE_BOX, 0, {-0.1f, 0, -0.2f}, {0.1f, 2, 0.2f}};
    assert_memory_equal(&species[0].shape, &box, sizeof box);
    assert_true(species[0].lod_m[1] == 900 && species[0].lod_m[2] == 0 && species[0].fade_m == 4);
    assert_true(species[0].sway_m == 0.3f && species[1].shape.kind == VAST_SHAPE_NONE);
    game_stop(&g);
}

TEST(a_rule_that_cannot_be_is_refused_and_changes_nothing) {
    make_small_world();
    uint64_t before = folder_hash("w");
    const char *const cases[][2] = {{"--tilt 0,200", "tilt"},
                                    {"--spacing 1km", "spacing"},

                                    {"--density-image slope.asc", "not a PNG"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        vast_refuses(1, cases[i][1], "scatter w --species fir --per-hectare 5 %s", cases[i][0]);
    vast_refuses(2, "--clump", "scatter w --species fir --per-hectare 5 --bare 0.5");
    vast_refuses(2, "--density-image", "scatter w --species fir --per-hectare 5 --image-area 0,0,1,1");
    vast_refuses(2, "MIN", "scatter w --species fir --per-hectare 5 --scale 3,2");
    assert_int_equal(folder_hash("w"), before);
}

TEST(a_slip_in_world_json_is_named_by_its_key) {
    make_small_world();
    vast_quietly("scatter w --species oak --per-hectare 1 --max-slope 30");
    const char *const cases[][3] = {
        {"256.0", "\"256\"", "\"cell_m\": it must be a number"},
        {"\"per_hectare\"", "\"per_acre\"", "\"rules\": there is no such key as \"per_acre\""},
        {"\"oak\"", "null", "entry 1 of \"species\": \"name\": it must be text"},
        {"30.0", "135", "max_slope_deg must be"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        copy_folder("w", "slip");
        edit_text("slip/world.json", cases[i][0], cases[i][1]);
        vast_refuses(1, cases[i][2], "info slip");
    }
    edit_text("w/world.json", "\"version\": 2", "\"version\": 2.0");
    vast_quietly("check w");
}

RUN_TESTS(CASE(three_rules_with_one_image_on_four_connections_have_it_in_memory_once),
          CASE(a_rule_grows_on_its_materials_and_at_its_depths), CASE(it_says_how_many_fit_when_asked_for_more),
          CASE(a_slip_in_world_json_is_named_by_its_key), CASE(spacing_scale_tilt_and_altitude_hold_for_every_plant),
          CASE(a_density_image_has_north_up_and_clear_pixels_bare),
          CASE(a_species_own_settings_reach_the_pack_and_outlive_the_next_command),
          CASE(a_rule_that_cannot_be_is_refused_and_changes_nothing))
