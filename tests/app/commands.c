// The commands that make and read worlds, on small files whose answers are known.
#include "app/support/program.h"

// Its samples are 10 m apart, and the height at x, y is 100 + x/10 + y.
static void make_world(void) {
    enter_scratch_folder();
    write_text("slope.asc", "ncols 3\nnrows 3\nxllcenter 0\nyllcenter 0\ncellsize 10\n"
                            "120 121 122\n110 111 112\n100 101 102\n");
    write_text("plants.csv", "x,y,species\n1,2,oak\n15,12,birch\n");
    vast("import terrain slope.asc w");
    vast("import plants plants.csv w");
}

TEST(a_folder_and_its_pack_give_the_same_answers) {
    make_world();
    vast("bake w -o 'a pack.vast'");
    const char *const targets[] = {"w", "'a pack.vast'"};
    for (size_t i = 0; i < COUNT(targets); i++) {
        assert_near(figure(vast("height %s 15 2.5 --json", targets[i]), "height_m"), 104, 1e-4);
        outcome info = vast("info %s --json", targets[i]);
        assert_near(figure(info, "plants"), 2, 0);
        assert_near(figure(info, "terrain.max_m"), 122, 0);
        assert_int_equal(json_array_size(json_object_get(info.json, "species")), 2);
    }
}

TEST(a_change_to_a_folder_reaches_its_cached_bake) {
    make_world();
    assert_near(figure(vast("info w --json"), "plants"), 2, 0);
    write_text("more.csv", "x,y\n3,3\n");
    vast("import plants more.csv w");
    assert_near(figure(vast("info w --json"), "plants"), 3, 0);
}

TEST(bad_input_names_its_cause_and_changes_nothing) {
    make_world();
    write_text("empty.csv", "");
    write_text("nan.csv", "x,y\n1,2\n3,nan\n");
    write_text("far.csv", "x,y\n1e30,2\n");
    write_text("cut.csv", "x,y,species\n1,2,\"oa");
    write_text("cut.asc", "ncols 3\nnrows 3\nxllcenter 30\nyllcenter 0\ncellsize 10\n120 121 122\n110");
    write_text("text.glb", "not a model");
    vast("bake w -o whole.vast");
    copy_start("whole.vast", "cut.vast", 6000);
    uint64_t before = folder_hash("w");
    const char *const cases[][2] = {{"import plants missing.csv w", "No such file"},
                                    {"import terrain missing.tif w", "No such file"},
                                    {"import model missing.glb w", "No such file"},
                                    {"import plants empty.csv w", "empty"},
                                    {"import terrain empty.csv w", "empty"},
                                    {"import model empty.csv w", "empty"},
                                    {"import plants nan.csv w", "line 3"},
                                    {"import plants far.csv w", "out of range"},
                                    {"import plants cut.csv w", "quot"},
                                    {"import terrain cut.asc w", "cut.asc"},
                                    {"import model text.glb w", "text.glb"},
                                    {"scatter w --species oak --per-hectare 1e12", "limit"},
                                    {"height w 500 500", "outside the terrain"},
                                    {"info cut.vast", "cut off"},
                                    {"info plants.csv", "not a vast pack"},
                                    {"sim nowhere --seconds 1", "no such world"},
                                    {"sim forest --seconds 1 --at 1e29,0,0", "out of range"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        vast_refuses(1, cases[i][1], "%s", cases[i][0]);
    assert_int_equal(folder_hash("w"), before);
}

TEST(bad_usage_ends_with_status_two) {
    enter_scratch_folder();
    vast_refuses(2, "not a command", "fly");
    vast_refuses(2, "-o", "shot forest");
    vast_refuses(2, "--colour", "shot forest -o a.png --colour");
    vast_refuses(2, "1280x720", "shot forest -o a.png --size big");
    vast_refuses(2, "--per-hectare", "scatter w --species oak --per-hectare nan");
    write_text("a.csv", "x,y\n1,2\n");
    vast_refuses(2, "--axes is", "import plants a.csv w --axes maya");
    vast_refuses(2, "--columns takes", "import plants a.csv w --columns east");
    vast_refuses(2, "EPSG:", "import plants a.csv w --crs utm");
    vast_refuses(2, "--raw takes", "import terrain a.csv w --raw 2x2");
    vast_refuses(2, ".png", "habitat --radius 12 --rpm 1 --plot a.jpg");
    assert_contains(vast("shot --help").out, "--shift-at");
    assert_contains(vast("help import plants").out, "--axes");
}

TEST(a_world_from_a_newer_release_is_refused) {
    make_world();
    write_text("w/world.json", "{\"version\": 999}");
    vast_refuses(1, "newer vast", "info w");
}

RUN_TESTS(CASE(a_folder_and_its_pack_give_the_same_answers), CASE(a_change_to_a_folder_reaches_its_cached_bake),
          CASE(bad_input_names_its_cause_and_changes_nothing), CASE(bad_usage_ends_with_status_two),
          CASE(a_world_from_a_newer_release_is_refused))
