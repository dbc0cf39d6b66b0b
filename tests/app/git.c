// A world folder in a real git repository.
#include "app/support/inputs.h"

#define CELL "w/cells/0_-1/plants.csv"

static const char *git(const char *arguments) {
    outcome result = run_command("git -C w -c user.name=a -c user.email=a@example.com %s", arguments);
    if (result.status)
        fail_msg("git %s\n%s%s", arguments, result.out, result.err);
    return result.out;
}

static void plant(const char *rows) {
    write_printed("a.csv", "x,y,species\n%s", rows);
    assert_done(add_plants("w", "a.csv", (plant_options){.add = true}));
}

static void commit(void) {
    git("add -A");
    git("commit -qm change");
}

// As someone would in an editor. With no `new`, the line goes.
static void edit(const char *file, const char *old, const char *new) {
    char *text = read_text_file(file, NULL), *start = strstr(text, old);
    assert_non_null(start);
    char *rest = new ? start + strlen(old) : strchr(start, '\n') + 1;
    while (!new &&start[-1] != '\n')
        start--;
    write_printed(file, "%.*s%s%s", (int)(start - text), text, new ? new : "", rest);
    free(text);
}

// Three trees on neighbouring lines of one cell, and one in another cell.
static void start(void) {
    enter_scratch_folder();
    setenv("GIT_CONFIG_GLOBAL", "/dev/null", true);
    setenv("GIT_CONFIG_NOSYSTEM", "1", true);
    unsetenv("GIT_DIR");
    unsetenv("GIT_INDEX_FILE");
    plant("10,10,oak\n20,20,oak\n30,30,oak\n300,10,oak\n");
    git("init -qb main");
    git("config merge.vast.driver '\"" VAST_PROGRAM "\" merge %O %A %B'");
    commit();
    git("checkout -qb other");
}

static void go_to_main(void) {
    commit();
    git("checkout -q main");
}

static int merge_other(void) {
    commit();
    return run_command("git -C w -c user.name=a -c user.email=a@example.com merge -q --no-edit other").status;
}

static void assert_xs(const double *xs, size_t count) {
    map_plants plants = plants_of("w");
    assert_int_equal(plants.count, count);
    for (size_t i = 0; i < count; i++) {
        size_t found = 0;
        for (size_t j = 0; j < count; j++)
            found += plants.items[j].x == xs[i];
        assert_int_equal(found, 1);
    }
    free(plants.items);
}

TEST(saving_with_no_change_rewrites_nothing) {
    start();
    const char *const files[] = {CELL, "w/world.json", "w/.gitattributes"};
    struct stat before[COUNT(files)], after;
    for (size_t i = 0; i < COUNT(files); i++)
        assert_int_equal(stat(files[i], &before[i]), 0);
    plant("300,10,oak\n30,30,oak\n10,10,oak\n");
    vast("export w -o all.csv");
    vast("import plants all.csv w");
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_int_equal(stat(files[i], &after), 0);
        assert_int_equal(after.st_ino, before[i].st_ino);
        assert_memory_equal(&after.st_mtim, &before[i].st_mtim, sizeof after.st_mtim);
    }
    assert_string_equal(git("status --porcelain"), "");
}

TEST(moving_one_tree_changes_one_line) {
    start();
    vast("export w -o all.csv");
    edit("all.csv", ",20,20,", ",25.5,21,");
    vast("import plants all.csv w");
    assert_string_equal(git("diff --numstat"), "1\t1\tcells/0_-1/plants.csv\n");
    commit();
    edit("all.csv", ",25.5,21,", ",400,21,");
    vast("import plants all.csv w");
    assert_string_equal(git("diff --numstat"), "0\t1\tcells/0_-1/plants.csv\n1\t0\tcells/1_-1/plants.csv\n");
}

TEST(branches_that_edit_different_cells_merge_with_no_driver) {
    start();
    git("config --remove-section merge.vast");
    edit(CELL, ",10,10,", ",11,10,");
    go_to_main();
    plant("310,10,oak\n");
    assert_int_equal(merge_other(), 0);
    assert_xs((double[]){11, 20, 30, 300, 310}, 5);
}

TEST(branches_that_edit_and_add_in_one_cell_merge_by_id) {
    start();
    edit(CELL, ",10,10,", ",11,10,");
    edit(CELL, ",30,30,", NULL);
    plant("40,40,birch\n60,60,oak\n-5,-5,oak\n");
    go_to_main();
    edit(CELL, ",20,20,", ",22,20,");
    edit(CELL, ",10,10,,0,,,,", ",10,10,,0,,,,2.5");
    plant("50,50,pine\n60,60,oak\n-6,-6,oak\n");
    git("config --rename-section merge.vast merge.off");
    assert_int_not_equal(merge_other(), 0);
    git("merge --abort");
    git("config --rename-section merge.off merge.vast");
    git("merge -q --no-edit other");
    assert_xs((double[]){11, 22, 40, 50, 60, 300, -5, -6}, 8);
    char *text = read_text_file(CELL, NULL);
    assert_contains(text, ",11,10,,0,,,,2.5,");
    free(text);
    assert_int_equal(json_array_size(json_object_get(vast("info w --json").json, "species")), 3);
    vast("check w");
    plant("60,60,oak\n");
    assert_string_equal(git("status --porcelain"), "");
}

TEST(a_true_conflict_is_left_between_markers_for_check_to_find) {
    start();
    edit(CELL, ",10,10,", ",11,10,");
    edit(CELL, ",20,20,", NULL);
    edit(CELL, ",30,30,", ",33,30,");
    go_to_main();
    edit(CELL, ",10,10,", ",12,10,");
    edit(CELL, ",20,20,", ",22,20,");
    assert_int_not_equal(merge_other(), 0);
    char *text = read_text_file(CELL, NULL), *second = strstr(strstr(text, "<<<<<<<") + 1, "<<<<<<<");
    assert_non_null(second);
    assert_null(strstr(second + 1, "<<<<<<<"));
    const char *const kept[] = {",11,10,", ",12,10,", ",22,20,", ",33,30,"};
    for (size_t i = 0; i < COUNT(kept); i++)
        assert_contains(text, kept[i]);
    free(text);
    vast_refuses(1, "conflict marker", "check w");
}

TEST(a_conflict_in_world_json_marks_only_its_own_lines) {
    start();
    edit("w/world.json", "\"oak\"", "\"red oak\"");
    go_to_main();
    edit("w/world.json", "\"oak\"", "\"pin oak\"");
    assert_int_not_equal(merge_other(), 0);
    char *text = read_text_file("w/world.json", NULL);
    assert_contains(
        text,
        ",\n<<<<<<< ours\n      \"name\": \"pin oak\"\n=======\n      \"name\": \"red oak\"\n>>>>>>> theirs\n    }");
    free(text);
}

TEST(files_that_the_driver_cannot_read_are_both_left_between_markers) {
    start();
    write_text("base.csv", PLANT_LINE_HEADER);
    write_text("ours.csv", PLANT_LINE_HEADER "ours\nboth\n");
    write_text("theirs.csv", PLANT_LINE_HEADER "theirs\r\nboth\r\n");
    vast_refuses(1, "missing.csv", "merge base.csv ours.csv missing.csv");
    vast_refuses(1, "ours.csv, line 2", "merge base.csv ours.csv theirs.csv");
    char *text = read_text_file("ours.csv", NULL);
    assert_string_equal(text, PLANT_LINE_HEADER "<<<<<<< ours\nours\n=======\ntheirs\n>>>>>>> theirs\nboth\n");
    free(text);
}

RUN_TESTS(CASE(saving_with_no_change_rewrites_nothing), CASE(moving_one_tree_changes_one_line),
          CASE(branches_that_edit_different_cells_merge_with_no_driver),
          CASE(branches_that_edit_and_add_in_one_cell_merge_by_id),
          CASE(a_true_conflict_is_left_between_markers_for_check_to_find),
          CASE(a_conflict_in_world_json_marks_only_its_own_lines),
          CASE(files_that_the_driver_cannot_read_are_both_left_between_markers))
