// --coords, in a world whose terrain is in degrees, so that all three kinds differ.
#include "app/support/inputs.h"
#include "app/support/listed.h"
#include "app/support/worlds.h"

static double slope(double lon, double lat) {
    return 100 + 1000 * (lon + 71) + 3000 * (lat - 44);
}

static void make_world(const char *name) {
    write_raster((sample_raster){"a.tif", NULL, GDT_Float32, 21, 21, .place = {-71.0105, 0.001, 0, 44.0105, 0, -0.001},
                                 .crs = "EPSG:4326", .sample = slope});
    assert_done(add_terrain(name, "a.tif", (terrain_options)TERRAIN_DEFAULTS));
}

static listed_plant only_plant(const char *target, const char *options) {
    vast("export %s -o one.csv --scattered %s", target, options);
    listed_plants plants = listed_in("one.csv");
    if (plants.count != 1)
        fail_msg("there are %zu plants", plants.count);
    listed_plant plant = plants.items[0];
    free(plants.items);
    return plant;
}

TEST(one_place_is_the_same_in_each_kind_of_coordinates) {
    enter_scratch_folder();
    make_world("w");
    write_text("a.csv", "lon,lat,yaw,pitch\n-70.996,44.005,30,5\n");
    vast_quietly("import plants a.csv w");
    outcome info = vast("info w --json");
    double zero_x = figure(info, "map.x"), zero_y = figure(info, "map.y");
    listed_plant on_map = only_plant("w", "--coords map"), on_land = only_plant("w", "--coords land");
    assert_near(hypot(on_land.x - (on_map.x - zero_x), on_land.y - (zero_y - on_map.y)), 0, 1e-3);
    // From the middle of the terrain, a degree is 80.2 km of longitude and 111.1 km of latitude.
    assert_near(hypot(on_land.x - 321, on_land.y + 556), 0, 182);

    const char *const kinds[] = {"terrain", "map", "land"};
    const double places[][2] = {{-70.996, 44.005}, {on_map.x, on_map.y}, {on_land.x, on_land.y}};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        double x = places[i][0], y = places[i][1], reach = i ? 1 : 1e-5;
        assert_near(figure(vast("height w %.9f %.9f --coords %s --json", x, y, kinds[i]), "height_m"), 119, 0.01);
        path area =
            path_format("--coords %s --area %.9f,%.9f,%.9f,%.9f", kinds[i], x - reach, y - reach, x + reach, y + reach);
        assert_true(only_plant("w", area.text).id == on_map.id);

        folder_remove("again");
        make_world("again");
        vast("import plants one.csv again --coords %s", kinds[i]);
        listed_plant back = only_plant("again", "--coords map");
        assert_near(hypot(back.x - on_map.x, back.y - on_map.y), 0, 1e-3);
        assert_true(back.id == on_map.id && back.yaw == 30 && back.pitch == 5);
    }
    // The table in the land's metres cannot be taken for any other.
    vast_refuses(1, "one.csv", "import plants one.csv w");
}

TEST(an_area_in_degrees_has_no_plant_from_outside_it) {
    enter_scratch_folder();
    make_world("w");
    vast_quietly("scatter w --species oak --per-hectare 100");
    vast_quietly("export w -o all.csv --scattered");
    vast_quietly("export w -o part.csv --scattered --area -70.9925,43.991,-70.9915,44.009");
    listed_plants all = listed_in("all.csv"), part = listed_in("part.csv");
    size_t inside = 0;
    for (const listed_plant *p = all.items; p < all.items + all.count; p++) {
        bool is_inside = p->x >= -70.9925 && p->x <= -70.9915 && p->y >= 43.991 && p->y <= 44.009;
        assert_int_equal(listed_find(&part, p) != NULL, is_inside);
        inside += is_inside;
    }
    assert_true(inside == part.count && inside > 1000);
    free(all.items);
    free(part.items);
}

TEST(a_place_in_the_wrong_coordinates_is_told_which_are_wanted) {
    enter_scratch_folder();
    make_world("w");
    vast_refuses(1, "longitude then latitude", "height w 300 200");
    vast_refuses(1, "longitude then latitude", "height w 44 -71");
    vast_refuses(1, "X then Z", "height w 5000 0 --coords land");
    vast_refuses(2, "south than north", "map w -o a.png --area 0,100,100,0 --coords map");
    vast_refuses(2, "map, land", "map w -o a.png --coords utm");
    vast_quietly("map w -o a.png --area 0,100,100,0 --coords land --pixels 64");
    vast_quietly("map w -o b.png --area 0,0,100,100 --coords land --pixels 64");
    assert_true(files_match("a.png", "b.png"));
}

RUN_TESTS(CASE(one_place_is_the_same_in_each_kind_of_coordinates),
          CASE(an_area_in_degrees_has_no_plant_from_outside_it),
          CASE(a_place_in_the_wrong_coordinates_is_told_which_are_wanted))
