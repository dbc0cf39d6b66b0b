// `height`, `info`, `export` and `map` agree with shapes, water, materials and props, and with a player's save.
// The small world's ground is at 100 + x/100 + y/10.
#include "app/support/game.h"
#include "app/support/listed.h"
#include "app/support/worlds.h"
#include "base/files.h"

#include <stb_image.h>
#include <vast/land/changes.h>

static void make_village(void) {
    make_small_world();
    // A box of 10 by 6 m, and 4 m high.
    write_text("hut.obj", "v -5 0 -3\nv 5 0 -3\nv 5 0 3\nv -5 0 3\nv -5 4 -3\nv 5 4 -3\nv 5 4 3\nv -5 4 3\n"
                          "f 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\nf 8 7 6 5\n");
    write_text("huts.csv", "x,y,species\n200,200,hut\n");
    const char *const steps[] = {"material w meadow --colour 40a040",
                                 "material w tar --colour 202020 --painted",
                                 "scatter w --species oak --per-hectare 300",
                                 "shape w --path 0,100,128,100,256,100 --width 8 --clear --material tar --name road",
                                 "shape w --disc 30,40,8 --level 110 --name pad",
                                 "shape w --disc 100,200,30 --level 115 --water 118 --name pond",
                                 "import model hut.obj w --prop",
                                 "import plants huts.csv w"};
    for (size_t i = 0; i < COUNT(steps); i++)
        vast_quietly(steps[i]);
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "null";
}

static const json_t *entry_of(outcome of, const char *list, size_t index) {
    return json_array_get(json_object_get(of.json, list), index);
}

TEST(height_gives_the_material_the_water_and_the_place) {
    make_village();
    outcome pond = vast("height w 100 200 --json");
    assert_near(figure(pond, "height_m"), 115, 1e-3);
    assert_near(figure(pond, "water_m"), 118, 1e-3);
    assert_near(figure(pond, "water_depth_m"), 3, 1e-3);
    assert_true(figure(pond, "terrain.y") == 200 && figure(pond, "map.y") == 200 && figure(pond, "land.z") == -200);
    assert_string_equal(text_at(pond.json, "material"), "meadow");
    outcome road = vast("height w 50 -100 --coords land --json");
    assert_string_equal(text_at(road.json, "material"), "tar");
    assert_true(json_is_null(json_object_get(road.json, "water_m")) && figure(road, "water_depth_m") == 0);
    assert_contains(vast("height w 100 200").out, "3.000 m deep");

    vast_quietly("new bare");
    outcome nothing = vast("height bare 1e6 -5 --json");
    assert_true(figure(nothing, "height_m") == 0 && json_is_null(json_object_get(nothing.json, "material")));
}

TEST(info_lists_all_that_was_added) {
    make_village();
    vast_quietly("bake w -o w.vast");
    for (int packed = 0; packed <= 1; packed++) {
        outcome info = vast("info %s --json", packed ? "w.vast" : "w");
        assert_true(figure(info, "shape_count") == 3 && figure(info, "water.lakes") == 1 && figure(info, "props") == 1);
        assert_string_equal(text_at(entry_of(info, "shapes", 1), "name"), packed ? "null" : "pad");
        assert_true(figure(info, "shapes.1.effects.level_m") == 110 && figure(info, "shapes.1.at.1") == 40);
        assert_string_equal(text_at(entry_of(info, "materials", 1), "colour"), "#202020");
        assert_true(json_is_true(json_object_get(entry_of(info, "species", 2), "prop")));
        assert_near(figure(info, "scatter_rules.0.version"), VAST_SCATTER_VERSION, 0);
    }
    const char *const lines[] = {"road: a path at 128,100; clear of plants, painted with tar", "prop     hut",
                                 "material tar", "oak, scattered at 300 a hectare", "table    huts.csv"};
    outcome info = vast("info w");
    for (size_t i = 0; i < COUNT(lines); i++)
        assert_contains(info.out, lines[i]);
}

TEST(an_export_has_no_tree_on_the_road_in_the_pond_or_in_the_hut) {
    make_village();
    vast_quietly("export w -o a.csv --scattered --area 0,0,256,256");
    listed_plants plants = listed_in("a.csv");
    size_t on_pad = 0;
    assert_true(plants.count > 1500);
    for (const listed_plant *p = plants.items; p < plants.items + plants.count; p++) {
        if (hypot(p->x - 30, p->y - 40) < 7) {
            assert_near(p->elevation, 110, 0.01);
            on_pad += strcmp(p->placed_by, "designer") == 0;
        }
        if (strcmp(p->placed_by, "rule") == 0)
            assert_true(fabs(p->y - 100) >= 4 && hypot(p->x - 100, p->y - 200) > 29 &&
                        (fabs(p->x - 200) > 5 || fabs(p->y - 200) > 3));
    }
    assert_int_equal(on_pad, 1);
    free(plants.items);
}

// The lowest and highest vertex of one object, within `reach_m` of a place on the map.
static void heights_in_mesh(const char *object, double x, double y, double reach_m, double range[2]) {
    char *text = read_text_file("a.obj", NULL), *rest = text;
    bool wanted = false;
    range[0] = INFINITY, range[1] = -INFINITY;
    for (char *line; (line = strsep(&rest, "\n"));) {
        wanted = *line == 'o' ? strcmp(line + 2, object) == 0 : wanted;
        if (!wanted || *line != 'v')
            continue;
        double east = strtod(line + 1, &line), up = strtod(line, &line), south = strtod(line, NULL);
        if (hypot(east - x, south + y) <= reach_m)
            range[0] = fmin(range[0], up), range[1] = fmax(range[1], up);
    }
    free(text);
}

TEST(the_mesh_has_a_pad_finer_than_the_terrain_and_a_prop_s_own_triangles) {
    make_village();
    assert_contains(vast("export w -o a.obj --area 0,0,256,256").err, "1 props");
    double range[2];
    heights_in_mesh("ground", 30, 40, 7, range);
    assert_near(range[0], 110, 0.01);
    assert_near(range[1], 110, 0.01);
    heights_in_mesh("props", 200, 200, 6, range);
    assert_near(range[0], 122, 0.01);
    assert_near(range[1], 126, 0.01);
}

typedef struct colour {
    int red, green, blue;
} colour;

// In a map of 0,0,256,256 with 1,024 pixels.
static colour colour_at(const char *file, int x, int y) {
    enum { MARGIN = 16, PIXELS_A_METRE = 4 };
    int width, height;
    uint8_t *pixels = stbi_load(file, &width, &height, &(int){0}, 3);
    assert_non_null(pixels);
    const uint8_t *at = pixels + 3 * ((MARGIN + PIXELS_A_METRE * (256 - y)) * width + MARGIN + PIXELS_A_METRE * x);
    colour found = {at[0], at[1], at[2]};
    stbi_image_free(pixels);
    return found;
}

static bool is_blue(colour c) {
    return c.blue > c.green + 10 && c.blue > c.red + 40;
}

TEST(the_map_shows_the_road_the_pond_and_the_hut) {
    make_village();
    vast_quietly("map w -o a.png --area 0,0,256,256");
    colour road = colour_at("a.png", 70, 100), hut = colour_at("a.png", 204, 202), wood = colour_at("a.png", 200, 205);
    assert_true(road.green < 90 && abs(road.green - road.red) < 5);
    assert_true(is_blue(colour_at("a.png", 100, 200)) && !is_blue(colour_at("a.png", 100, 160)));
    assert_true(hut.red > 2 * hut.green && wood.green > wood.red);
}

TEST(a_player_s_shapes_show_with_the_save_and_not_without) {
    make_village();
    vast_quietly("bake w -o w.vast");
    game g = game_start("w.vast", "a.vsave");
    const vast_land_shape pool = {.struct_size = sizeof pool,
                                  .key = 1,
                                  .anchor = parse_pos("200,0,-40"),
                                  .radius_m = 20,
                                  .effects = VAST_EFFECT_LEVEL | VAST_EFFECT_WATER,
                                  .level_m = 90,
                                  .water_m = 92};
    assert_ok(vast_land_fell(g.land, &(vast_plant_id){home_cell, game_standing(&g).items[0]}, NULL, NULL));
    assert_ok(vast_land_set_shape(g.land, &pool, NULL));
    assert_ok(vast_save_commit(g.save, g.land, &(vast_file){"bag", "logs", 4}, 1, NULL));
    game_stop(&g);

    outcome save = vast("info a.vsave --json");
    assert_string_equal(text_at(save.json, "world_id"), "00000000000000aa");
    assert_true(figure(save, "fellings") == 1 && figure(save, "plantings") == 0 && figure(save, "shapes") == 1);
    assert_true(figure(save, "items.0.bytes") == 4);
    assert_contains(vast("info a.vsave").out, "bag: 4 bytes");
    assert_near(figure(vast("info w --save a.vsave --json"), "water.lakes"), 2, 0);
    assert_near(figure(vast("height w 200 40 --save a.vsave --json"), "water_depth_m"), 2, 1e-3);
    assert_near(figure(vast("height w 200 40 --json"), "height_m"), 106, 1e-3);
    vast_quietly("map w.vast -o a.png --area 0,0,256,256 --save a.vsave");
    assert_true(is_blue(colour_at("a.png", 200, 40)));
    assert_contains(vast("export w -o a.csv --scattered --save a.vsave --area 190,30,210,50").err, " 0 scattered");
    vast_refuses(1, "--save a.vsave", "export a.vsave -o a.csv");
}

TEST(on_a_ring_an_area_may_lie_across_the_seam) {
    enter_scratch_folder();
    write_text("a.csv", "x,y\n-10,500\n20,500\n");
    const char *const steps[] = {"new w --ring 1km --length 2km",
                                 "import plants a.csv w",
                                 "scatter w --species oak --per-hectare 50",
                                 "shape w --disc 0,500,40 --raise 7",
                                 "export w -o seam.csv --scattered --area -100,400,100,600",
                                 "export w -o all.csv --scattered",
                                 "map w -o a.png --area -100,400,100,600 --pixels 64"};
    for (size_t i = 0; i < COUNT(steps); i++)
        vast_quietly(steps[i]);
    const double round_m = 2000 * M_PI;
    listed_plants seam = listed_in("seam.csv"), all = listed_in("all.csv");
    size_t near = 0;
    for (const listed_plant *p = all.items; p < all.items + all.count; p++) {
        double x = remainder(p->x, round_m);
        const listed_plant *same = listed_find(&seam, p);
        assert_true(p->x >= 0 && p->x <= round_m && fabs(p->pitch) < 0.5);
        assert_int_equal(same != NULL, fabs(x) <= 100 && fabs(p->y - 500) <= 100);
        if (same && fabs(hypot(x, p->y - 500) - 40) > 2) {
            assert_near(same->x, x, 1e-3);
            assert_near(same->elevation, hypot(x, p->y - 500) < 40 ? 7 : 0, 0.01);
        }
        near += same != NULL;
    }
    assert_true(near == seam.count && near > 150);
    free(seam.items);
    free(all.items);
    outcome spot = vast("height w -10 500 --json");
    assert_near(figure(spot, "height_m"), 7, 1e-3);
    assert_near(figure(spot, "land.x"), round_m - 10, 1e-6);
    assert_near(figure(vast("info w --json"), "ring.radius_m"), 1000, 0);
    assert_contains(vast("export w -o a.obj --area -15,495,-5,505").err, "trunks");
    double range[2];
    heights_in_mesh("ground", -10, 500, 5, range);
    assert_near(range[0], 7, 0.01);
    heights_in_mesh("trunks", -10, 500, 1, range);
    assert_near(range[0], 7, 1);
}

RUN_TESTS(CASE(height_gives_the_material_the_water_and_the_place), CASE(info_lists_all_that_was_added),
          CASE(an_export_has_no_tree_on_the_road_in_the_pond_or_in_the_hut),
          CASE(the_mesh_has_a_pad_finer_than_the_terrain_and_a_prop_s_own_triangles),
          CASE(the_map_shows_the_road_the_pond_and_the_hut), CASE(a_player_s_shapes_show_with_the_save_and_not_without),
          CASE(on_a_ring_an_area_may_lie_across_the_seam))
