// Rules, stars and terrain across branches, and clones on other people's machines.
#include "app/support/repository.h"
#include "base/png.h"
#include "world/stars/star_table.h"

#define POINTER                                                                                                        \
    "version https://git-lfs.github.com/spec/v1\n"                                                                     \
    "oid sha256:0000000000000000000000000000000000000000000000000000000000000000\nsize 12345\n"

// How many plants a cell has that has no placed ones, and how many of them stand where an earlier one does.
static size_t scattered(size_t *coinciding) {
    world w;
    vast_error error;
    assert_true(world_open(&w, "w", false, &error));
    vast_placement plants[2000];
    size_t count = 0;
    const vast_scatter_cell cell = {.struct_size = sizeof cell, .size_m = 256};
    for (size_t i = 0, grown; i < w.rules.count; i++, count += grown)
        assert_ok(vast_scatter_grow(&w.rules.items[i], &cell, plants + count, COUNT(plants) - count, &grown, &error));
    *coinciding = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            *coinciding += plants[i].pos.x == plants[j].pos.x && plants[i].pos.z == plants[j].pos.z;
    world_close(&w);
    return count;
}

TEST(two_branches_that_each_add_a_rule_get_both_and_the_plants_of_neither_move) {
    git_start();
    size_t coinciding;
    vast_quietly("scatter w --species pine --per-hectare 40 --tilt 0,5");
    vast_quietly("scatter w --species ash --per-hectare 10");
    size_t theirs = scattered(&coinciding);
    char *before = read_text_file("w/world.json", NULL);
    git_go_to("main");
    vast_quietly("scatter w --species ash --per-hectare 10");
    size_t shared = scattered(&coinciding);
    vast_quietly("scatter w --species pine --per-hectare 40 --scale 1,2");
    size_t ours = scattered(&coinciding);
    git_commit();
    assert_true(git_merges("other"));
    assert_true(shared > 30 && ours > shared + 200);
    assert_int_equal(scattered(&coinciding), ours + theirs - shared);
    assert_int_equal(coinciding, 0);
    assert_file_has("w/world.json", path_format("%.26s", strstr(strstr(before, "\"rules\""), "\"key\"")).text);
    free(before);
    vast_quietly("check w");
}

// With the key that version 1 of the format gave the oak's first rule, or with one of its own.
static void write_rule(bool old_key, const char *more) {
    key_text oak = key_format(vast_hash(0, "oak", 3)), key = key_format(old_key ? vast_hash(0, oak.text, 16) : 7);
    edit_text(
        "w/world.json", "\"rules\": []",
        path_format("\"rules\": [{\"key\": \"%s\", \"version\": 1, \"species\": \"%s\", \"per_hectare\": 40, %s}]",
                    key.text, oak.text, more)
            .text);
}

TEST(rules_that_share_a_key_are_two_if_it_is_their_species_and_otherwise_a_conflict) {
    for (int old_key = 0; old_key < 2; old_key++) {
        git_start();
        write_rule(old_key, "\"max_tilt_deg\": 5");
        git_go_to("main");
        write_rule(old_key, "\"max_slope_deg\": 80");
        git_commit();
        assert_int_equal(git_merges("other"), old_key);
        assert_file_has("w/world.json", "max_tilt_deg");
        assert_file_has("w/world.json", old_key ? "max_slope_deg" : "<<<<<<< ours");
        size_t coinciding;
        if (old_key)
            assert_true(scattered(&coinciding) > 450 && !coinciding);
    }
}

TEST(changes_that_make_a_bad_world_json_together_are_a_conflict) {
    git_start();
    vast_quietly("scatter w --species elm --per-hectare 5");
    git_go_to("main");
    edit_text("w/world.json", "\"birch\"", "\"elm\"");
    git_commit();
    assert_false(git_merges("other"));
    assert_file_has("w/world.json", "<<<<<<< ours");
    assert_file_has("w/world.json", "per_hectare");
}

TEST(a_criss_cross_merge_whose_bases_conflict_leaves_both_sides) {
    const char *const cases[][4] = {{"w/cells/1_-1/plants.csv", ",300,", ",301,", ",302,"},
                                    {"w/world.json", "\"oak\"", "\"red oak\"", "\"pin oak\""}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        git_start();
        edit_text(cases[i][0], cases[i][1], cases[i][2]);
        git_go_to("main");
        edit_text(cases[i][0], cases[i][1], cases[i][3]);
        git_commit();
        git("merge -q --no-edit -s ours other");
        git("checkout -q other");
        git("merge -q --no-edit -s ours main^");
        assert_false(git_merges("main"));
        assert_file_has(cases[i][0], "<<<<<<< ours");
        assert_file_has(cases[i][0], cases[i][2]);
        assert_file_has(cases[i][0], cases[i][3]);
    }
}

TEST(the_branch_that_reordered_the_terrain_says_what_lies_on_top) {
    enter_scratch_folder();
    write_text("base", "{\"files\": [{\"file\": \"a\"}, {\"file\": \"b\"}, {\"file\": \"c\"}]}");
    write_text("ours", "{\"files\": [{\"file\": \"a\"}, {\"file\": \"b\"}, {\"file\": \"c\"}, {\"file\": \"d\"}]}");
    write_text("theirs", "{\"files\": [{\"file\": \"b\"}, {\"file\": \"c\"}, {\"file\": \"a\"}]}");
    vast_quietly("merge base ours theirs");
    json_t *merged = json_load_file("ours", 0, NULL), *files = json_object_get(merged, "files");
    assert_int_equal(json_array_size(files), 4);
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(*json_string_value(json_object_get(json_array_get(files, i), "file")), "bcad"[i]);
    json_decref(merged);
    write_text("theirs", "{\"files\": [{\"file\": \"c\"}, {\"file\": \"b\"}, {\"file\": \"a\"}]}");
    vast_refuses(1, "conflicts", "merge base ours theirs");
}

static void add_stars(const char *rows) {
    write_text("stars.csv", path_format("name,x,y,z\n%s", rows).text);
    vast_quietly("import stars stars.csv w");
}

TEST(stars_that_two_branches_add_are_merged_and_not_doubled) {
    git_start();
    add_stars("Ash,1,2,3\nElm,2,0,1\n");
    git_go_to("main");
    add_stars("Elm,2,0,1\nYew,1.5,4,0\n");
    git_commit();
    assert_true(git_merges("other"));
    char *text = read_text_file("w/" STAR_PATH, NULL);
    assert_string_equal(text, STAR_HEADER "Ash,1,2,3,,\nYew,1.5,4,0,,\nElm,2,0,1,,\n");
    free(text);
    add_stars("Ash,2,4,6\n");
    git_go_to("other");
    add_stars("Ash,3,6,9\n");
    git_commit();
    assert_false(git_merges("main"));
    assert_file_has("w/" STAR_PATH, "Elm,2,0,1,,\n<<<<<<< ours\nAsh,3,6,9,,\n=======\nAsh,2,4,6,,\n>>>>>>> theirs\n");
}

static void add_textured_model(void) {
    const unsigned char pixels[16] = {200};
    assert_true(png_save("bark.png", pixels, 2, 2, &(vast_error){0}));
    write_text("elm.mtl", "newmtl bark\nKd 1 1 1\nmap_Kd bark.png\n");
    write_text("elm.obj", "mtllib elm.mtl\nusemtl bark\nv 0 0 0\nv 1 0 0\nv 0 5 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    vast_quietly("import model elm.obj w --name elm");
}

static void assert_same_pack(const char *clone) {
    vast_quietly("bake w -o a.vast");
    vast_quietly(path_format("bake %s -o %s.vast", clone, clone).text);
    assert_true(files_match("a.vast", path_format("%s.vast", clone).text));
}

TEST(a_clone_with_windows_line_endings_bakes_the_same_pack) {
    git_start();
    add_textured_model();
    add_stars("Ash,1,2,3\n");
    // Longer than a block of a digest.
    FILE *out = fopen("many.csv", "w");
    fputs("x,y\n", out);
    for (int i = 0; i < 5000; i++)
        fprintf(out, "%g,%d\n", 1300 + i * 0.01, 1300 + i % 97);
    fclose(out);
    vast_quietly("import plants many.csv w");
    // With no attributes, git changes every file that vast reads as text.
    assert_int_equal(remove("w/.gitattributes"), 0);
    git_commit();
    git("clone -qc core.autocrlf=true . ../bare");
    assert_file_has("bare/world.json", "\r\n");
    assert_same_pack("bare");

    write_file("w/cells/0_-1/quest.txt", "one\ntwo\n", 8);
    write_file("w/cells/cave/notes.txt", "one\r\ntwo\r\n", 10);
    write_text("w/.gitattributes", "/world.json text eol=lf merge=vast\r\n*.png filter=mine\r\n");
    assert_contains(vast("check w").err, "line endings");
    vast_quietly("scatter w --species oak --per-hectare 5");
    assert_null(strstr(vast("check w").err, "line endings"));
    assert_file_has("w/.gitattributes",
                    "/terrain/** binary\n/world.json text eol=lf merge=vast\r\n*.png filter=mine\r\n");
    git_commit();
    git("clone -qc core.autocrlf=true . ../windows");
    assert_same_pack("windows");
}

TEST(an_lfs_pointer_is_named_wherever_it_stands) {
    make_small_world();
    add_textured_model();
    add_stars("Ash,1,2,3\n");
    vast_quietly("scatter w --species oak --per-hectare 5 --density-image bark.png");
    write_file("w/cells/cave/mesh.bin", "a", 1);
    char *files = memory_granted(strdup(run_command("find w -type f -not -path */.*").out));
    size_t count = 0;
    for (char *rest = files, *file; *(file = strsep(&rest, "\n")); count++) {
        assert_int_equal(rename(file, "kept"), 0);
        write_text(file, POINTER);
        path cause = path_format("%s is a Git LFS pointer", path_name(file));
        vast_refuses(1, cause.text, "check w");
        vast_refuses(1, cause.text, "bake w -o a.vast");
        assert_int_equal(rename("kept", file), 0);
    }
    free(files);
    assert_int_equal(count, 14);
    const char *const commands[][2] = {{"p.tif", "import terrain p.tif w"},
                                       {"p.glb", "import model p.glb w"},
                                       {"bark.png", "import model elm.obj w"},
                                       {"elm.mtl", "import model elm.obj w"},
                                       {"p.gpkg", "import plants p.gpkg w"},
                                       {"p.csv.gz", "import stars p.csv.gz w"},
                                       {"p.png", "scatter w --species oak --per-hectare 5 --density-image p.png"},
                                       {"p.vast", "check p.vast"},
                                       {"p.vast", "info p.vast"},
                                       {"p.vast", "sim p.vast --seconds 0"}};
    for (size_t i = 0; i < COUNT(commands); i++) {
        write_text(commands[i][0], POINTER);
        vast_refuses(1, path_format("%s is a Git LFS pointer", commands[i][0]).text, "%s", commands[i][1]);
    }
}

RUN_TESTS(CASE(two_branches_that_each_add_a_rule_get_both_and_the_plants_of_neither_move),
          CASE(rules_that_share_a_key_are_two_if_it_is_their_species_and_otherwise_a_conflict),
          CASE(changes_that_make_a_bad_world_json_together_are_a_conflict),
          CASE(a_criss_cross_merge_whose_bases_conflict_leaves_both_sides),
          CASE(the_branch_that_reordered_the_terrain_says_what_lies_on_top),
          CASE(stars_that_two_branches_add_are_merged_and_not_doubled),
          CASE(a_clone_with_windows_line_endings_bakes_the_same_pack), CASE(an_lfs_pointer_is_named_wherever_it_stands))
