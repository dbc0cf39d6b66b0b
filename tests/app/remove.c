// `vast remove`, on the small world. A world that has had a thing added and removed is the one that never had it.
#include "app/support/inputs.h"
#include "app/support/listed.h"
#include "app/support/worlds.h"

#include <stb_image_write.h>
#include <unistd.h>

static void assert_undoes(const char *adding, const char *removing) {
    uint64_t before = folder_hash("w");
    vast_quietly(adding);
    assert_int_not_equal(folder_hash("w"), before);
    vast_quietly(removing);
    assert_int_equal(folder_hash("w"), before);
}

static double mound(double x, double y) {
    return 500 + 0 * (x + y);
}

TEST(removing_what_was_added_leaves_every_file_as_it_was) {
    make_small_world();
    stbi_write_png("white.png", 1, 1, 1, "\xff", 0);
    stbi_write_png("red.png", 1, 1, 3, "\xff\0\0", 0);
    write_text("more.csv", "x,y,species\n11,29,oak\n1500,1500,birch\n");
    write_raster(
        (sample_raster){"mound.tif", NULL, GDT_Float32, 4, 4, .place = {500, 10, 0, 540, 0, -10}, .sample = mound});
    assert_undoes("import model tree.obj w --name elm", "remove w species elm");
    assert_undoes("scatter w --species oak --per-hectare 5 --density-image white.png", "remove w rule oak");
    assert_undoes("shape w --disc 100,100,20 --clear --name glade", "remove w shape glade");
    assert_undoes("material w clay --texture red.png --image white.png", "remove w material clay");
    assert_undoes("import plants more.csv w", "remove w plants more.csv");
    assert_undoes("import plants more.csv w", "remove w plants more");
    assert_undoes("import terrain mound.tif w", "remove w terrain mound.tif");
    assert_int_not_equal(access("w/cells/5_-6", F_OK), 0);
    assert_int_not_equal(access("w/images", F_OK), 0);
}

TEST(a_thing_in_use_names_its_users_and_stays) {
    make_small_world();
    vast_quietly("material w sand");
    vast_quietly("scatter w --species oak --per-hectare 5 --material sand");
    vast_quietly("shape w --disc 100,100,20 --clear --species oak --material sand --name beach");
    uint64_t before = folder_hash("w");
    const char *const users[] = {"3 placed plants", "the rule", "the shape \"beach\""};
    for (size_t i = 0; i < COUNT(users); i++) {
        vast_refuses(1, users[i], "remove w species oak");
        if (i)
            vast_refuses(1, users[i], "remove w material sand");
    }
    assert_int_equal(folder_hash("w"), before);
    const char *const steps[] = {"shape beach", "rule oak", "plants oak", "species oak", "material sand"};
    for (size_t i = 0; i < COUNT(steps); i++)
        assert_contains(vast("remove w %s", steps[i]).err, "removed");
    vast("check w");
}

TEST(an_unknown_name_suggests_or_lists_and_changes_nothing) {
    make_small_world();
    vast_quietly("material w sand");
    vast_quietly("scatter w --species birch --per-hectare 5");
    vast_quietly("scatter w --species birch --per-hectare 7");
    vast_quietly("shape w --disc 100,100,20 --clear --name glade");
    uint64_t before = folder_hash("w");
    const char *const cases[][2] = {{"species brich", "did you mean \"birch\""},
                                    {"species elm", "oak, birch"},
                                    {"rule brich", "did you mean \"birch\""},
                                    {"rule oak", "7 birch a hectare"},
                                    {"rule birch", "2 rules"},
                                    {"shape galde", "did you mean \"glade\""},
                                    {"material snad", "did you mean \"sand\""},
                                    {"terrain slop.asc", "\"slope.tif\""},
                                    {"plants plant.csv", "\"plants.csv\""},
                                    {"shape ../world", "no shape"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        vast_refuses(1, cases[i][1], "remove w %s", cases[i][0]);
    vast_refuses(2, "did you mean \"shape\"", "remove w shapes glade");
    vast_refuses(1, "No such file", "remove nowhere species oak");
    assert_int_equal(folder_hash("w"), before);
}

TEST(what_stays_keeps_its_ids_its_places_and_its_species) {
    make_small_world();
    vast_quietly("material w sand");
    vast_quietly("material w rock --altitude 110,1000");
    vast_quietly("scatter w --species birch --per-hectare 20 --material rock");
    vast_quietly("scatter w --species birch --per-hectare 3 --altitude 250,1000");
    vast_quietly("export w -o before.csv --scattered --area 0,0,400,400");
    const json_t *second = json_array_get(json_object_get(vast("info w --json").json, "scatter_rules"), 1);
    path key = path_format("%s", json_string_value(json_object_get(second, "key")));
    // Each of these comes before one that stays, whose index then changes.
    vast_quietly("remove w plants oak");
    vast_quietly("remove w species oak");
    vast_quietly("remove w material sand");
    vast("remove w rule %s", key.text);
    vast_quietly("export w -o after.csv --scattered --area 0,0,400,400");
    listed_plants before = listed_in("before.csv"), after = listed_in("after.csv");
    assert_true(before.count > 200);
    for (const listed_plant *p = before.items; p < before.items + before.count; p++) {
        const listed_plant *now = listed_find(&after, p);
        if (strcmp(p->species, "oak") == 0)
            assert_null(now);
        else
            assert_true(now && now->x == p->x && now->y == p->y && strcmp(now->species, "birch") == 0);
    }
    for (const listed_plant *p = after.items; p < after.items + after.count; p++)
        assert_true(strcmp(p->placed_by, "rule") != 0 || p->elevation > 108);
    free(before.items);
    free(after.items);
}

static double bumps(double x, double y) {
    return 50 + 9 * sin(x / 7) * cos(y / 5);
}

TEST(removing_the_first_terrain_keeps_the_origin_and_the_grid) {
    enter_scratch_folder();
    write_raster(
        (sample_raster){"first.tif", NULL, GDT_Float32, 20, 20, .place = {1000, 10, 0, 2200, 0, -10}, .sample = bumps});
    write_raster((sample_raster){"second.tif", NULL, GDT_Float32, 20, 20, .place = {1603, 11, 0, 2207, 0, -11},
                                 .sample = bumps});
    vast_quietly("import terrain first.tif w");
    vast_quietly("import terrain second.tif w");
    double before = height_of("w", 1711, 2103), origin = figure(vast("info w --json"), "map.x");
    vast_quietly("remove w terrain first");
    assert_near(height_of("w", 1711, 2103), before, 1e-4);
    assert_near(figure(vast("info w --json"), "map.x"), origin, 0);
    vast_refuses(1, "outside the terrain", "height w 1100 2100");
    vast_quietly("import terrain second.tif w");
    assert_near(height_of("w", 1711, 2103), before, 1e-4);
    vast_quietly("remove w terrain second.tif");
    assert_near(figure(vast("info w --json"), "map.x"), origin, 0);
    vast("check w");
}

RUN_TESTS(CASE(removing_what_was_added_leaves_every_file_as_it_was), CASE(a_thing_in_use_names_its_users_and_stays),
          CASE(an_unknown_name_suggests_or_lists_and_changes_nothing),
          CASE(what_stays_keeps_its_ids_its_places_and_its_species),
          CASE(removing_the_first_terrain_keeps_the_origin_and_the_grid))
