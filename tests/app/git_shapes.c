// Shapes and materials across branches. The ground at 500, 500 is at 155 m.
#include "app/support/inputs.h"
#include "app/support/repository.h"

// Both branches get what has been done so far.
static void branch_here(void) {
    git_commit();
    git("branch -f main");
}

static void import_points(const char *points) {
    write_printed("dots.geojson", "{\"type\": \"MultiPoint\", \"coordinates\": [%s]}", points);
    vast_quietly("import shapes dots.geojson w --radius 5 --raise 1 --coords map");
}

TEST(branches_that_add_change_and_remove_shapes_at_one_spot_merge_with_no_driver_and_alike_either_way) {
    git_start();
    git("config --remove-section merge.vast");
    vast_quietly("shape w --disc 500,500,30 --raise 1 --name a");
    vast_quietly("shape w --disc 500,500,30 --raise 2 --name b");
    vast_quietly("shape w --disc 500,500,30 --raise 4 --name c");
    import_points("[100,100],[200,100],[300,100],[400,100]");
    branch_here();
    vast_quietly("shape w --disc 500,500,30 --raise 8 --name a");
    vast_quietly("shape w --disc 500,500,9 --level 10");
    assert_int_equal(remove("w/shapes/c.jsonl"), 0);
    import_points("[100,100],[200,150],[300,100],[400,100]");
    git_go_to("main");
    vast_quietly("shape w --disc 500,500,30 --raise 16 --name b");
    vast_quietly("shape w --disc 500,500,9 --level 20");
    import_points("[100,100],[200,100],[300,150],[400,100]");
    git_commit();
    git("branch before");
    assert_true(git_merges("other"));
    vast_quietly("check w");
    assert_near(height_of("w", 520, 500), 155.2 + 8 + 16, 1e-3);
    assert_near(height_of("w", 200, 150) + height_of("w", 300, 150), 118 + 119, 1e-3);
    double top_m = height_of("w", 500, 500);
    assert_true(top_m == 10 || top_m == 20);
    vast_quietly("bake w -o one.vast");
    git("checkout -q other");
    assert_true(git_merges("before"));
    vast_quietly("bake w -o other.vast");
    assert_true(files_match("one.vast", "other.vast"));
    git("clone -qc core.autocrlf=true . ../windows");
    run_command("sed -i s/$/\\r/ windows/shapes/a.jsonl");
    vast_quietly("bake windows -o other.vast --full");
    assert_true(files_match("one.vast", "other.vast"));
    // The next lies over both.
    vast_quietly("shape w --disc 500,500,9 --level 30");
    assert_true(height_of("w", 500, 500) == 30);
}

TEST(the_driver_merges_shapes_that_are_added_or_removed_at_one_place_in_a_file) {
    git_start();
    import_points("[100,100],[200,100],[300,100]");
    branch_here();
    import_points("[200,100],[300,100],[400,100]");
    vast_quietly("shape w --disc 900,900,9 --raise 1 --name twin");
    git_go_to("main");
    import_points("[100,100],[300,100],[500,100]");
    vast_quietly("shape w --disc 5,5,5 --clear");
    vast_quietly("shape w --disc 900,900,9 --raise 1 --name twin");
    git_commit();
    assert_true(git_merges("other"));
    vast_quietly("check w");
    for (int x = 100; x <= 500; x += 100)
        assert_near(height_of("w", x, 100), 110 + x / 100.0 + (x >= 300), 1e-3);
    assert_near(height_of("w", 900, 900), 200, 1e-3);
}

TEST(two_changes_to_one_shape_are_a_conflict_that_check_finds) {
    git_start();
    import_points("[100,100],[200,100],[300,100]");
    vast_quietly("shape w --disc 500,500,9 --raise 1 --name a");
    vast_quietly("shape w --disc 500,500,9 --raise 1 --name b");
    branch_here();
    import_points("[100,100],[200,111],[300,100]");
    vast_quietly("shape w --disc 600,500,9 --raise 1 --name a");
    vast_quietly("shape w --disc 600,500,9 --raise 1 --name b");
    git_go_to("main");
    import_points("[100,100],[200,122],[300,100]");
    vast_quietly("shape w --disc 700,500,9 --raise 1 --name a");
    vast_quietly("shape w --disc 500,500,9 --raise 7 --name b");
    git_commit();
    assert_false(git_merges("other"));
    const char *said = run_command(VAST_PROGRAM " check w").err;
    assert_contains(said, "shapes/a.jsonl, line 3: a git conflict");
    assert_contains(said, "shapes/dots.jsonl, line 5: a git conflict");
    assert_null(strstr(said, "b.jsonl"));
    assert_file_has("w/shapes/b.jsonl", "\"raise_m\": 7}\n\n{\"id\": 1, \"radius_m\": 9, \"disc\": [600,500]}");
}

TEST(branches_that_add_materials_get_both_unless_they_differ_over_one) {
    git_start();
    vast_quietly("material w sand --altitude 0,120");
    vast_quietly("material w snow --altitude 290,400");
    vast_quietly("shape w --disc 500,500,9 --material sand");
    git_go_to("main");
    vast_quietly("material w grass");
    vast_quietly("material w snow --altitude 290,400");
    git_commit();
    assert_true(git_merges("other"));
    vast_quietly("bake w -o w.vast");
    vast_pack *pack;
    assert_ok(vast_pack_open(NULL, "w.vast", &pack, NULL));
    const vast_pack_info *info = vast_pack_describe(pack);
    assert_int_equal(info->ground->material_count, 3);
    assert_string_equal(info->material_names[info->ground->shapes->material], "sand");
    vast_pack_close(pack);

    vast_quietly("material w rock --slope 30,90");
    git_go_to("other");
    vast_quietly("material w rock --altitude 200,300");
    git_commit();
    assert_false(git_merges("main"));
}

RUN_TESTS(CASE(branches_that_add_change_and_remove_shapes_at_one_spot_merge_with_no_driver_and_alike_either_way),
          CASE(the_driver_merges_shapes_that_are_added_or_removed_at_one_place_in_a_file),
          CASE(two_changes_to_one_shape_are_a_conflict_that_check_finds),
          CASE(branches_that_add_materials_get_both_unless_they_differ_over_one))
