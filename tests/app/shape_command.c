// `vast shape`, and the files that it leaves. The small world's ground is at 100 + x/100 + y/10.
#include "app/support/inputs.h"
#include "app/support/shaped.h"
#include "app/support/worlds.h"
#include "world/shapes/shape_index.h"

#include <unistd.h>

TEST(each_option_reaches_the_pack_as_its_field) {
    make_small_world();
    vast_quietly("material w grass");
    vast_quietly("material w road");
    vast_quietly("shape w --disc 500.125,700,12ft --level -3.5 --raise -1 --water 2 --falloff 4 --strength 0.5");
    vast_quietly("shape w --path -20,100,200,150,300,100 --width 8 --grade --smooth 50 --material road --grass 0");
    vast_quietly("shape w --stroke 900,900 --width 30 --smooth 20 --density 2.5 --species birch");
    vast_quietly("shape w --polygon 10,-10,90,-10,90,-80,10,-10 --coords land --clear");
    baked_shapes baked = shapes_baked("w");
    assert_int_equal(baked.count, 4);
    const vast_land_shape *disc = &baked.shapes[0], *road = &baked.shapes[1], *dab = &baked.shapes[2],
                          *plot = &baked.shapes[3];
    assert_int_equal(disc->effects, VAST_EFFECT_LEVEL | VAST_EFFECT_RAISE | VAST_EFFECT_WATER);
    assert_true(disc->outline == VAST_OUTLINE_DISC && disc->level_m == -3.5 && disc->raise_m == -1 &&
                disc->water_m == 2);
    assert_true(disc->falloff_m == 4 && disc->strength == 0.5);
    assert_near(disc->radius_m, 12 * 0.3048, 1e-9);
    assert_point(&baked, 0, 0, 500.125, 700, 0);
    assert_int_equal(road->effects, VAST_EFFECT_GRADE | VAST_EFFECT_MATERIAL | VAST_EFFECT_GRASS);
    assert_true(road->outline == VAST_OUTLINE_PATH && road->radius_m == 4 && road->smooth_m == 50);
    assert_true(road->material == 1 && road->grass_share == 0 && road->falloff_m == 0);
    assert_point(&baked, 1, 0, -20, 100, 0);
    assert_point(&baked, 1, 2, 300, 100, 0);
    assert_int_equal(dab->effects, VAST_EFFECT_SMOOTH | VAST_EFFECT_PLANTS);
    assert_true(dab->outline == VAST_OUTLINE_STROKE && dab->smooth_m == 20 && dab->plant_share == 2.5 &&
                dab->only_species == 2);
    assert_true(plot->outline == VAST_OUTLINE_POLYGON && plot->point_count == 3 && plot->effects == VAST_EFFECT_PLANTS);
    assert_point(&baked, 3, 2, 90, 80, 0);
    assert_true(plot->order < 0);
    shapes_close(&baked);
    vast_quietly("check w");
}

TEST(later_shapes_lie_on_top_and_a_name_keeps_its_place_and_its_key) {
    make_small_world();
    vast_quietly("shape w --disc 500,500,20 --level 10 --name zed");
    vast_quietly("shape w --disc 500,500,8 --raise 2 --name able");
    assert_near(height_of("w", 500, 500), 12, 1e-4);
    baked_shapes before = shapes_baked("w");
    uint64_t key = before.shapes[0].key;
    shapes_close(&before);
    assert_contains(vast("shape w --polygon 450,450,550,450,500,560 --level -30 --name zed").err, "replaced");
    assert_near(height_of("w", 500, 500), -28, 1e-4);
    baked_shapes after = shapes_baked("w");
    assert_true(after.count == 2 && after.shapes[0].key == key);
    shapes_close(&after);
}

TEST(a_shape_with_no_name_gets_a_new_one_that_is_printed) {
    make_small_world();
    path first = path_format("%s", vast("shape w --disc 500,500,9 --raise 1").out);
    assert_true(strcmp(first.text, vast("shape w --disc 500,500,9 --raise 1").out) != 0);
    assert_near(height_of("w", 500, 500), 157, 1e-4);
    *strchr(first.text, '\n') = '\0';
    vast("shape w --disc 500,500,9 --raise 5 --name %s", first.text);
    assert_near(height_of("w", 500, 500), 161, 1e-4);
}

TEST(any_name_has_a_file_of_its_own_that_every_system_can_hold) {
    static const char *const names[] = {"road", "Road",   "ro ad", "ro-ad", "../../up", "a:b\\c",
                                        "con",  "дорога", "мост",  ".git",  "a\"b"};
    make_small_world();
    for (size_t i = 0; i < COUNT(names); i++) {
        path file = shape_file_name(names[i]);
        const char *within = file.text + strlen("shapes/");
        assert_true(!within[strspn(within, "abcdefghijklmnopqrstuvwxyz0123456789+-_.")] && *within != '.');
        assert_int_not_equal(strncmp(within, "con.", 4), 0);
        vast("shape w --disc 500,500,9 --raise 1 --name '%s'", names[i]);
    }
    assert_near(height_of("w", 500, 500), 155 + (int)COUNT(names), 1e-4);
    assert_int_equal(access("w/shapes/road.jsonl", F_OK), 0);
}

TEST(a_bad_shape_is_refused_with_its_cause_and_changes_nothing) {
    static const struct {
        int status;
        const char *cause, *options;
    } bad[] = {{1, "\"tie\": the polygon crosses itself", "--polygon 0,0,90,90,90,0,0,90 --clear --name tie"},
               {1, "three points", "--polygon 0,0,90,90,0,0 --clear"},
               {1, "value 2, \"nan\"", "--disc 5,nan,5 --clear"},
               {2, "\"nan\"", "--disc 5,5,5 --level nan"},
               {1, "did you mean \"sand\"?", "--disc 5,5,5 --material snad"},
               {1, "did you mean \"birch\"?", "--disc 5,5,5 --clear --species brich"},
               {1, "off the terrain, and starts 3.000 km", "--disc 5000,500,50 --clear"},
               {1, "off the terrain", "--stroke -50,-50,-50,2050,2050,2050 --width 8 --clear"},
               {1, "a map reaches", "--disc 1e300,5,5 --clear"},
               {1, "radius", "--disc 5,5,-5 --clear"},
               {1, "blank", "--disc 5,5,5 --clear --name ' '"},
               {2, "say where", "--clear"},
               {2, "say where", "--disc 5,5,5 --polygon 0,0,9,9,9,0 --clear"},
               {2, "say what it does", "--disc 5,5,5 --falloff 3"},
               {2, "needs --width", "--path 0,0,9,9 --clear"},
               {2, "an X and a Y", "--path 0,0,9 --width 3 --clear"},
               {2, "--grade is for", "--disc 5,5,5 --grade"},
               {2, "--species needs", "--disc 5,5,5 --level 3 --species oak"},
               {2, "from 0 to 8", "--disc 5,5,5 --density 9"}};
    make_small_world();
    vast_quietly("material w sand");
    uint64_t before = folder_hash("w");
    for (size_t i = 0; i < COUNT(bad); i++)
        vast_refuses(bad[i].status, bad[i].cause, "shape w %s", bad[i].options);
    assert_int_equal(folder_hash("w"), before);
}

TEST(a_shape_may_spread_the_plants_of_a_cell_over_any_height) {
    make_small_world();
    // The cell has two plants, and this lifts one.
    vast_quietly("shape w --disc 10,20,3 --raise 3km --name spike");
    vast_quietly("shape w --disc 1500,1500,60 --level 3000 --name mesa");
    vast_quietly("scatter w --species oak --per-hectare 30");
    vast_quietly("check w");
}

TEST(a_huge_gentle_shape_on_endless_ground_is_checked_whole) {
    enter_scratch_folder();
    write_text("one.csv", "x,y\n0,0\n");
    vast_quietly("import plants one.csv w");
    vast_quietly("scatter w --species oak --per-hectare 5");
    assert_null(strstr(vast("shape w --disc 100,100,400km --raise 3km --falloff 400km").err, "tried"));
}

#define HEAD "{\"name\": \"a\", \"order\": 1, \"raise_m\": 1}\n"
#define DISC "{\"radius_m\": 5, \"disc\": [500,500]}\n"

TEST(check_names_the_line_of_each_bad_shape) {
    static const char *const bad[][2] = {
        {HEAD "<<<<<<< ours\n" DISC "=======\n>>>>>>> theirs\n", "a.jsonl, line 2: a git conflict"},
        {HEAD DISC "\n{\"disc\": [500.0, 5e2], \"radius_m\": 5}\n", "line 4: it repeats the shape of line 2"},
        {HEAD "{\"id\": 3, \"polygon\": [0,0, 9,0, 9,9]}\n{\"id\": 3, \"polygon\": [0,0, 8,0, 9,9]}",
         "line 3: it repeats"},
        {HEAD "{\"polygon\": [0,0, 9,9, 9,0, 0,9]}\n", "line 2: the polygon crosses itself"},
        {HEAD "{\"radius\": 5, \"disc\": [1,1]}\n", "no such key as \"radius\""},
        {HEAD "{\"radius_m\": 5, \"disc\": [1,NaN]}\n", "line 2: it is not one line of JSON"},
        {HEAD "{\"radius_m\": 5, \"stroke\": [1,1,2]}\n", "x, y, x, y"},
        {HEAD "{\"radius_m\": 5}\n", "one of \"disc\""},
        {HEAD "{\"radius_m\": 5, \"disc\": [1,1], \"material\": \"00000000000000aa\"}\n", "no material has the key"},
        {"{\"name\": \"b\", \"order\": 1}\n" DISC, "belongs in shapes/b.jsonl"},
        {"{\"name\": \"a\", \"order\": 1}\n" DISC, "no effect"},
        {"\n", "is empty"}};
    make_small_world();
    for (size_t i = 0; i < COUNT(bad); i++) {
        write_file("w/shapes/a.jsonl", bad[i][0], strlen(bad[i][0]));
        vast_refuses(1, bad[i][1], "check w");
    }
    vast_refuses(1, "is empty", "bake w -o w.vast");
    // It can still be replaced.
    vast_quietly("shape w --disc 500,500,5 --raise 1 --name a");
    write_text("w/shapes/notes.txt", "mine");
    vast_quietly("check w");
    edit_text("w/shapes/a.jsonl", "[500,500]", "[9500,500]");
    assert_contains(vast("check w").err, "line 3: the shape lies off the terrain");
}

TEST(a_line_may_have_effects_and_an_anchor_of_its_own_however_it_is_saved) {
    make_small_world();
    static const char text[] =
        "\xef\xbb\xbf{\"name\": \"a\", \"order\": 1, \"smooth\": true, \"falloff_m\": 2}\r\n\r\n"
        "{\"id\": 7, \"smooth\": false, \"level_m\": 40, \"anchor\": [500, 600], "
        "\"polygon\": [-50,-50, 50,-50, 50,50, -50,50], \"holes\": [[10,10, 40,10, 40,40, 10,40]]}\r\n"
        "{\"id\": 2, \"smooth\": false, \"raise_m\": 3, \"radius_m\": 5, \"disc\": [480, 580]}";
    write_file("w/shapes/a.jsonl", text, strlen(text));
    assert_near(height_of("w", 480, 580), 43, 1e-4);
    assert_near(height_of("w", 525, 625), 167.75, 1e-3);
}

TEST(a_bake_redoes_only_the_file_that_changed_and_gives_the_bytes_of_a_full_one) {
    make_small_world();
    vast_quietly("shape w --disc 500,500,9 --clear --species birch --name a");
    vast_quietly("shape w --disc 600,500,9 --raise 1 --name b");
    vast_quietly("bake w -o w.vast");
    vast_quietly("shape w --disc 700,500,9 --raise 1 --name b");
    outcome again = vast("bake w -o w.vast --json");
    assert_true(figure(again, "shapes.baked") == 1 && figure(again, "shapes.kept") == 1 &&
                figure(again, "terrain.kept") == 1);
    assert_int_equal(remove("w/shapes/b.jsonl"), 0);
    vast_quietly("bake w -o w.vast");
    vast_quietly("bake w -o full.vast");
    assert_true(files_match("w.vast", "full.vast"));

    // A large pack is patched, however few its pieces are.
    folder_remove("w/cells");
    vast_quietly("shape w --disc 700,500,9 --raise 1 --name b");
    write_noise("w/cells/ballast/noise", 9 << 20);
    vast_quietly("bake w -o w.vast");
    vast_quietly("shape w --disc 500,500,9 --raise 2 --name a");
    vast_quietly("shape w --disc 700,500,9 --raise 3 --name b");
    again = vast("bake w -o w.vast --json");
    assert_true(json_is_true(json_object_get(again.json, "patched")));
    assert_near(height_of("w.vast", 700, 500), 160, 1e-4);
}

// While the world is open, its listing does not show that the file has changed.
TEST(adding_a_shape_goes_by_what_is_remembered_of_the_others) {
    make_small_world();
    FILE *out = file_create("w/shapes/a.jsonl", &(vast_error){0});
    fputs("{\"name\": \"a\", \"order\": 41, \"plant_share\": 0}\n", out);
    for (int i = 0; i < 1000; i++)
        fprintf(out, "{\"radius_m\": 1, \"disc\": [%d,500]}\n", i);
    fclose(out);
    world w;
    vast_error error;
    assert_true(world_open(&w, "w", false, &error));
    w.folder.listing.items[shape_files(&w).first].settled = true;
    free(shape_index_read(&w));
    edit_text("w/shapes/a.jsonl", "41", "77");
    shape_summary *remembered = shape_index_read(&w);
    assert_int_equal(remembered->order, 41);
    free(remembered);
    world_close(&w);
    vast_quietly("shape w --disc 5,5,5 --clear --name b");
    char *text = read_text_file("w/shapes/b.jsonl", NULL);
    assert_contains(text, "\"order\": 78");
    free(text);
}

RUN_TESTS(CASE(each_option_reaches_the_pack_as_its_field),
          CASE(later_shapes_lie_on_top_and_a_name_keeps_its_place_and_its_key),
          CASE(a_shape_with_no_name_gets_a_new_one_that_is_printed),
          CASE(any_name_has_a_file_of_its_own_that_every_system_can_hold),
          CASE(a_bad_shape_is_refused_with_its_cause_and_changes_nothing),
          CASE(a_shape_may_spread_the_plants_of_a_cell_over_any_height),
          CASE(a_huge_gentle_shape_on_endless_ground_is_checked_whole), CASE(check_names_the_line_of_each_bad_shape),
          CASE(a_line_may_have_effects_and_an_anchor_of_its_own_however_it_is_saved),
          CASE(a_bake_redoes_only_the_file_that_changed_and_gives_the_bytes_of_a_full_one),
          CASE(adding_a_shape_goes_by_what_is_remembered_of_the_others))
