// `vast check`, and worlds that try to lead out of their folders.
#include "app/support/worlds.h"
#include "base/files.h"
#include "support/damage.h"

#include <sqlite3.h>
#include <unistd.h>

#define OAK "w/cells/1_-1/plants.csv"

static outcome check_finds(const char *target, size_t count) {
    outcome found = run_command("'%s' check %s --json", VAST_PROGRAM, target);
    if (found.status != 1 || json_array_size(json_object_get(found.json, "faults")) != count)
        fail_msg("%zu faults were expected:\n%s", count, found.err);
    return found;
}

// Appends the last line of one file to another, with an edit.
static void repeat_line(const char *from, const char *to, const char *was, const char *is) {
    char *text = read_text_file(from, NULL);
    write_text("line", strchr(text, '\n') + 1);
    free(text);
    edit_text("line", was, is);
    text = read_text_file("line", NULL);
    FILE *out = fopen(to, "a");
    fputs(text, out);
    assert_int_equal(fclose(out), 0);
    free(text);
}

static path first_file(const char *folder, const char *ending) {
    outcome listed = run_command("find %s -name *%s", folder, ending);
    return path_format("%.*s", (int)strcspn(listed.out, "\n"), listed.out);
}

TEST(every_fault_of_a_folder_is_reported_with_its_place) {
    make_small_world();
    assert_contains(vast("check w").err, "no faults");
    repeat_line(OAK, "w/cells/2_-1/plants.csv", ",300,", ",700,");
    repeat_line(OAK, OAK, ",300,", ",301,");
    edit_text("w/cells/0_-1/plants.csv", ",10,20,", ",ten,20,");
    edit_text("w/cells/0_-1/plants.csv", ",30,40,", ",3000,40,");
    edit_text("w/cells/4_-5/plants.csv", "\n", "\n<<<<<<< HEAD\n");
    const char *merged = "a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> theirs\n";
    write_file("w/cells/cave/rooms.txt", merged, strlen(merged));
    write_file("w/cells/03_1/note", "a", 1);
    write_file("w/cells/stray.txt", "a", 1);
    edit_text("w/world.json", "\"rules\": []", "\"rules\": [{\"per_hectare\": \"many\"}, {\"colour\": 1}]");
    path raster = first_file("w/terrain", ".tif"), mesh = first_file("w/models", ".obj");
    assert_int_equal(truncate(raster.text, 20), 0);
    assert_int_equal(unlink(mesh.text), 0);
    outcome found = check_finds("w", 11);
    const char *const places[] = {"1_-1/plants.csv, line 3: the id",
                                  "2_-1/plants.csv, line 3: the id",
                                  "0_-1/plants.csv, line 2",
                                  "0_-1/plants.csv, line 3",
                                  "4_-5/plants.csv, line 2",
                                  "cave/rooms.txt, line 2: a git conflict",
                                  "cells/03_1",
                                  "entry 1 of \"rules\"",
                                  "entry 2 of \"rules\"",
                                  raster.text + 2,
                                  mesh.text + 2,
                                  "warning: cells/stray.txt"};
    for (size_t i = 0; i < COUNT(places); i++)
        assert_contains(found.err, places[i]);
}

TEST(a_conflict_in_world_json_is_named_as_one_and_does_not_hide_the_others) {
    make_small_world();
    edit_text("w/world.json", "\n", "\n<<<<<<< HEAD\n");
    edit_text(OAK, "\n", "\n<<<<<<< HEAD\n");
    outcome found = check_finds("w", 2);
    assert_contains(found.err, "world.json, line 2: a git conflict");
    assert_contains(found.err, "1_-1/plants.csv, line 2: a git conflict");
    vast_refuses(1, "git conflict", "info w");
}

TEST(a_cell_that_no_game_could_load_is_a_fault) {
    make_small_world();
    vast_quietly("scatter w --species oak --per-hectare 5");
    // It is within 2,048 m of the highest ground, but not of the ground where it stands.
    edit_text(OAK, ",300,50,,0", ",300,50,2300,");
    assert_contains(check_finds("w", 1).err, "cell 1_-1");
    edit_text(OAK, ",2300,", ",9999,");
    vast_refuses(1, "cells/1_-1: its plants stand", "bake w -o a.vast");
}

TEST(every_fault_of_a_pack_is_reported_with_its_place) {
    make_small_world();
    write_file("w/cells/0_-1/note", "a", 1);
    vast_quietly("bake w -o a.vast");
    vast("check a.vast");
    change_database("a.vast", "UPDATE blobs SET data = x'00' WHERE grid = 1 AND x = 1 AND z = -2;"
                              "DELETE FROM blobs WHERE (grid = 2 AND x = 4) OR (grid = 4 AND x = 1) OR "
                              "(grid = 101 AND level = 2)");
    outcome found = check_finds("a.vast", 4);
    assert_contains(found.err, "terrain tile 1, -2 of level 0");
    assert_contains(found.err, "plants of cell 4_-5");
    assert_contains(found.err, "files of cell 0_-1");
    assert_contains(found.err, "model of species 2");
    assert_contains(check_finds("plants.csv", 1).err, "not a vast pack");
}

TEST(a_link_anywhere_in_a_world_is_refused_and_nothing_outside_changes) {
    const char *const places[] = {"world.json",
                                  "terrain",
                                  "models",
                                  "cells",
                                  "cells/0_-1",
                                  "cells/0_-1/plants.csv",
                                  "cells/0_-1/secret",
                                  ".cache",
                                  ".cache/world.vast",
                                  ".committed",
                                  ".gitattributes"};
    make_small_world();
    write_file("w/cells/0_-1/secret", "a", 1);
    vast_quietly("check w");
    assert_int_equal(rename("w", "outside"), 0);
    write_file("outside/.committed/cells/0_0/note", "a", 1);
    uint64_t before = folder_hash("outside");
    char here[2048];
    assert_non_null(getcwd(here, sizeof here));
    for (size_t i = 0; i < COUNT(places); i++) {
        path link = path_format("w/%s", places[i]), above = path_folder(link.text),
             target = path_format("%s/outside/%s", here, places[i]);
        copy_folder("outside", "w");
        folder_remove(link.text);
        assert_true(folder_create(above.text, &(vast_error){0}));
        assert_int_equal(symlink(target.text, link.text), 0);
        vast_refuses(1, "symbolic link",
                     i % 3 == 0   ? "info w"
                     : i % 3 == 1 ? "import plants plants.csv w"
                                  : "bake w -o a.vast");
        assert_int_equal(folder_hash("outside"), before);
    }
}

TEST(names_and_leftovers_in_a_world_cannot_lead_out_of_it) {
    make_small_world();
    write_file("outside/kept", "a", 1);
    uint64_t before = folder_hash("outside");
    assert_int_equal(symlink("../outside", "w/.staged"), 0);
    assert_int_equal(symlink("../outside", "w/notes"), 0);
    vast("import plants plants.csv w");
    write_file("w/.committed/notes/kept", "b", 1);
    vast_refuses(1, "not left by vast", "info w");
    folder_remove("w/.committed");
    assert_int_equal(mkfifo("w/cells/0_-1/pipe", 0600), 0);
    assert_contains(check_finds("w", 1).err, "not a plain file");
    assert_int_equal(unlink("w/cells/0_-1/pipe"), 0);
    edit_text("w/world.json", "tree.obj", "../../../tree.obj");
    vast_refuses(1, "no folder", "info w");
    assert_int_equal(folder_hash("outside"), before);
}

RUN_TESTS(CASE(every_fault_of_a_folder_is_reported_with_its_place),
          CASE(a_conflict_in_world_json_is_named_as_one_and_does_not_hide_the_others),
          CASE(a_cell_that_no_game_could_load_is_a_fault), CASE(every_fault_of_a_pack_is_reported_with_its_place),
          CASE(a_link_anywhere_in_a_world_is_refused_and_nothing_outside_changes),
          CASE(names_and_leftovers_in_a_world_cannot_lead_out_of_it))
