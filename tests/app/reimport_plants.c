// A table is imported into a world that has plants already. Each plant must stay itself, and be there once.
#include "app/support/inputs.h"
#include "app/support/worlds.h"
#include "base/number.h"

#define CELL "w/cells/0_-1/plants.csv"
#define THREE "x,y\n10,10\n30,10\n50,40\n"
#define NUMBERED "id,x,y\n1,10,10\n2,30,10\n3,50,40\n"

static const plant_options usual, add = {.add = true}, replace = {.replace = true};

static const char *import(const char *file, const char *text, plant_options options) {
    write_text(file, text);
    return add_plants("w", file, options);
}

static void assert_refused(const char *file, const char *text, const char *cause) {
    uint64_t before = folder_hash("w");
    const char *message = import(file, text, usual);
    assert_contains(message, cause);
    assert_contains(message, "--add");
    assert_contains(message, "--replace");
    assert_int_equal(folder_hash("w"), before);
}

// Also holds that no two have one id.
static size_t plant_count(void) {
    map_plants plants = plants_of("w");
    if (plants.count)
        qsort(plants.items, plants.count, sizeof *plants.items, plant_compare_ids);
    for (size_t i = 1; i < plants.count; i++)
        assert_int_not_equal(plants.items[i].id, plants.items[i - 1].id);
    free(plants.items);
    return plants.count;
}

static map_plant plant_at(double x, double y) {
    map_plants plants = plants_of("w");
    map_plant found = {0};
    size_t count = 0;
    for (size_t i = 0; i < plants.count; i++)
        if (plants.items[i].x == x && plants.items[i].y == y)
            found = plants.items[i], count++;
    free(plants.items);
    assert_int_equal(count, 1);
    return found;
}

static uint64_t id_at(double x, double y) {
    return plant_at(x, y).id;
}

static uint64_t first, second, third;

static void start(const char *text) {
    enter_scratch_folder();
    assert_done(import("a.csv", text, usual));
    first = id_at(10, 10), second = id_at(30, 10), third = id_at(50, 40);
}

static size_t table_count(void) {
    json_t *root = json_load_file("w/world.json", 0, NULL);
    size_t count = json_array_size(json_object_get(root, "tables"));
    json_decref(root);
    return count;
}

TEST(the_same_rows_change_nothing_in_any_order_or_under_any_name) {
    start(THREE "10,11\n10,11\n");
    uint64_t before = folder_hash("w");
    const plant_options ways[] = {usual, add, replace};
    for (size_t i = 0; i < COUNT(ways); i++)
        assert_done(import("a.csv", "x,y\n10,11\n50,40\n30,10\n10,11\n10,10\n", ways[i]));
    assert_done(import("copy.csv", THREE "10,11\n10,11\n", usual));
    assert_int_equal(folder_hash("w"), before);
    vast_refuses(2, "not both", "import plants a.csv w --add --replace");
}

TEST(own_ids_of_any_form_follow_their_plants_however_far) {
    const char *const forms[][6] = {{"1", "2", "3", "1", "2", "3"},
                                    {"007", "008", "009", "7", "8.0", "9"},
                                    {"Ä-1", "ä-1", "1.10", "Ä-1", "ä-1", "1.10"},
                                    {"{6f1c-aa}", "1e5", "c000000000000001", "{6f1c-aa}", "1e5", "c000000000000001"}};
    for (size_t i = 0; i < COUNT(forms); i++) {
        const char *const *id = forms[i];
        path text = path_format("id,x,y\n%s,10,10\n%s,30,10\n%s,50,40\n", id[0], id[1], id[2]);
        start(text.text);
        text = path_format("id,x,y\n%s,50,40.5\n%s,9000,10\n%s,10,10\n", id[5], id[4], id[3]);
        assert_done(import("a.csv", text.text, usual));
        assert_true(id_at(10, 10) == first && id_at(9000, 10) == second && id_at(50, 40.5) == third);
        assert_int_equal(plant_count(), 3);
    }
}

TEST(two_rows_that_trade_places_take_their_ids_along) {
    start(NUMBERED);
    assert_done(import("a.csv", "id,x,y\n1,30,10\n2,10,10\n3,50,40\n", usual));
    assert_true(id_at(30, 10) == first && id_at(10, 10) == second);
}

TEST(rows_with_no_ids_are_found_by_species_and_nearness) {
    start("x,y,species\n10,10,oak\n30,10,oak\n50,40,oak\n10.9,10,pine\n255.9,5,oak\n");
    uint64_t pine = id_at(10.9, 10), border = id_at(255.9, 5);
    assert_done(import(
        "a.csv", "x,y,species\n10.1,10,pine\n10.8,10,oak\n30,14,oak\n50,40,ash\n256.1,5,oak\n90,90,oak\n", usual));
    assert_true(id_at(10.8, 10) == first && id_at(30, 14) == second && id_at(50, 40) == third);
    assert_true(id_at(10.1, 10) == pine && id_at(256.1, 5) == border);
    assert_int_not_equal(plant_at(50, 40).species, plant_at(30, 14).species);
    assert_int_equal(plant_count(), 6);
    vast("check w");
}

TEST(a_corrected_file_of_a_new_name_is_an_update_only_where_that_is_plain) {
    start(THREE);
    assert_done(import("b.csv", "x,y\n10.01,10\n30.01,10\n50.01,40\n", usual));
    assert_int_equal(id_at(10.01, 10), first);
    assert_refused("c.csv", "x,y\n11,10\n31,10\n50,41\n", "the earlier b.csv");
    assert_refused("c.csv", "x,y\n13,10\n33,10\n50,44\n", "the earlier b.csv");
    assert_done(add_plants("w", "c.csv", replace));
    assert_true(id_at(13, 10) == first && id_at(33, 10) == second && id_at(50, 44) == third);
    assert_done(import("d.csv", "x,y\n20,20\n40,20\n60,60\n", usual));
    assert_true(plant_count() == 6 && table_count() == 2);
}

TEST(another_survey_with_the_same_name_or_numbers_takes_no_plant) {
    start(NUMBERED);
    assert_refused("a.csv", "id,x,y\n1,900,10\n2,910,70\n3,950,45\n", "of this name");
    assert_done(add_plants("w", "a.csv", add));
    assert_refused("b.csv", "id,x,y\n1,5000,10\n2,5010,70\n", "the ids of");
    assert_done(add_plants("w", "b.csv", add));
    assert_done(import("c.csv", "id,x,y,species\n1,7000,10,yew\n2,7010,70,yew\n", usual));
    uint64_t other = id_at(910, 70);
    assert_done(import("a.csv", "id,x,y\n1,900,10\n2,31,11\n3,950,45\n", usual));
    assert_done(import("a.csv", "id,x,y\n1,10,10\n2,30,12\n3,50,40\n", usual));
    assert_true(id_at(31, 11) == other && id_at(30, 12) == second && id_at(10, 10) == first);
    assert_true(plant_count() == 10 && table_count() == 4);
}

// So dense that every row has some plant of the first survey close by.
TEST(another_survey_of_the_same_ground_name_and_numbers_is_refused) {
    enter_scratch_folder();
    for (int survey = 0; survey < 2; survey++) {
        FILE *out = fopen("a.csv", "w");
        fputs("id,x,y\n", out);
        for (int i = 0; i < 2000; i++)
            fprintf(out, "%d,%.2f,%.2f\n", i, random_between(0, 50), random_between(0, 50));
        fclose(out);
        assert_contains(add_plants("w", "a.csv", usual), survey ? "the ids of the earlier a.csv, in other places" : "");
    }
}

TEST(a_copied_line_never_takes_the_place_of_its_original) {
    start(THREE);
    char *text = read_text_file(CELL, NULL), *line = strstr(text, ",10,10,");
    write_printed(CELL, "%sa000000000000001,%.16s,90,90,%.*s", text, line - KEY_DIGITS, (int)strcspn(line, "\n") - 6,
                  line + 7);
    free(text);
    assert_refused("a.csv", THREE, "no row for 1 plant");
    assert_done(add_plants("w", "a.csv", replace));
    assert_true(plant_count() == 3 && id_at(10, 10) == first);
}

TEST(plants_are_removed_only_by_replace_and_only_from_their_table) {
    start(THREE "900,900\n");
    assert_done(import("b.csv", "x,y\n20,20\n", usual));
    assert_refused("a.csv", "x,y\n10,10\n50,40\n", "no row for 2 plants");
    assert_contains(vast("import plants a.csv w --replace").err, "0 changed, 0 added, 2 removed");
    assert_true(plant_count() == 3 && id_at(10, 10) == first && id_at(50, 40) == third);
    assert_contains(import("far.csv", "x,y\n5000,5000\n", replace), "nothing says which table");
    assert_contains(import("between.csv", "x,y\n30,30\n15,30\n0,25\n", replace), "nothing says which table");
    assert_int_equal(plant_count(), 3);
    vast("check w");
}

TEST(renumbered_rows_keep_the_plants_of_their_places) {
    start(NUMBERED);
    assert_done(import("a.csv", "id,x,y\n1,50,40\n2,10,10\n3,30,10\n", usual));
    assert_done(import("a.csv", "id,x,y\n1,70,70\n2,50.01,40\n3,10.01,10\n4,30.01,10\n", usual));
    assert_done(import("a.csv", "id,x,y\n101,70,70\n102,50,40\n103,10,10\n104,30,10\n", usual));
    assert_refused("a.csv", "id,x,y\n101,70,70\n102,10,10\n103,30,10\n", "no row for 1 plant");
    assert_contains(vast("import plants a.csv w --replace").err, "renumbered");
    assert_true(plant_count() == 3 && id_at(10, 10) == first && id_at(30, 10) == second);
}

// Each new id still names a stem in the same place, but for one in each clump.
TEST(stems_that_share_places_are_renumbered_without_a_swap) {
    enter_scratch_folder();
    uint64_t last = 0;
    for (int lost = 0; lost < 2; lost++) {
        FILE *out = fopen("a.csv", "w");
        fputs("id,x,y,yaw\n", out);
        for (int i = lost; i < 61; i++)
            fprintf(out, "%d,%d,%d,%d\n", i - lost, i / 3 * 7 + lost, i / 3 * (i / 3) % 41, i);
        fclose(out);
        assert_done(add_plants("w", "a.csv", replace));
        last = lost ? last : id_at(140, 31);
    }
    assert_true(plant_count() == 60 && id_at(141, 31) == last);
}

TEST(ids_that_would_move_most_plants_onto_each_other_are_refused) {
    start(NUMBERED "4,70,70\n");
    assert_refused("a.csv", "id,x,y\n1,30,10\n2,50,40\n3,10,10\n4,70,74\n", "--columns id=");
    vast("import plants a.csv w --columns id=");
    assert_true(id_at(10, 10) == first && id_at(30, 10) == second && id_at(50, 40) == third);
}

TEST(a_new_id_beside_a_lost_one_is_a_new_plant) {
    start(NUMBERED);
    assert_refused("a.csv", "id,x,y\n1,10,10\n2,30,10\n4,50,41\n", "no row for 1 plant");
    assert_done(add_plants("w", "a.csv", replace));
    assert_int_not_equal(id_at(50, 41), third);
}

TEST(a_row_between_two_plants_is_refused) {
    start(THREE "12,10\n");
    assert_refused("a.csv", "x,y\n11,10.5\n11,9.5\n30,10\n50,40\n", "about as near");
    assert_done(add_plants("w", "a.csv", replace));
    assert_int_equal(plant_count(), 4);
}

TEST(a_new_plant_never_gets_the_id_of_one_that_moved_away) {
    start(THREE);
    vast("export w -o all.csv");
    edit_text("all.csv", ",10,10,", ",900,10,");
    assert_done(add_plants("w", "all.csv", usual));
    assert_done(import("b.csv", "x,y\n10,10\n", add));
    assert_true(plant_count() == 4 && id_at(900, 10) == first);
    vast("check w");
}

TEST(a_world_with_an_id_in_two_cells_is_refused) {
    start(THREE);
    char *text = read_text_file(CELL, NULL);
    write_printed("line.csv", PLANT_LINE_HEADER "%.34s300,10,,0,,,,\n", strchr(text, '\n') + 1);
    free(text);
    text = read_text_file("line.csv", NULL);
    write_file("w/cells/1_-1/plants.csv", text, strlen(text));
    free(text);
    assert_contains(import("b.csv", "x,y\n5000,10\n", usual), "two cells of the world have the id");
}

TEST(a_survey_in_two_files_keeps_the_stems_that_share_a_place) {
    start(THREE);
    const char *const rest = "x,y\n50,40\n200,200\n220,200\n";
    assert_refused("b.csv", rest, "the earlier a.csv");
    assert_contains(vast("import plants b.csv w --add").err, "1 of them share a place");
    uint64_t before = folder_hash("w");
    assert_done(import("a.csv", THREE, usual));
    assert_done(import("b.csv", rest, usual));
    assert_done(import("whole.csv", THREE "50,40\n200,200\n220,200\n", replace));
    assert_int_equal(folder_hash("w"), before);
    assert_refused("whole.csv", "x,y\n10,10.1\n30,10.1\n50,40.1\n50,40.1\n200,200.1\n220,200.1\n", "at or near");
    assert_done(add_plants("w", "whole.csv", replace));
    assert_true(plant_count() == 6 && table_count() == 1 && id_at(10, 10.1) == first);
}

TEST(joined_surveys_follow_their_ids_however_far) {
    start(NUMBERED "4,70,70\n5,90,20\n");
    assert_done(import("b.csv", "id,x,y\n6,200,200\n7,220,200\n8,240,210\n", usual));
    uint64_t near = id_at(200, 200), far = id_at(240, 210);
    assert_refused("whole.csv", NUMBERED "4,70,70\n5,90,20\n6,203,200\n7,220,196\n8,240,240\n", "the earlier b.csv");
    assert_done(add_plants("w", "whole.csv", replace));
    assert_true(plant_count() == 8 && table_count() == 1 && id_at(203, 200) == near && id_at(240, 240) == far);
}

// Forty trees at least 7 m apart, on no grid.
static void write_survey(const char *file, bool ids, const char *species, double east_m, double scatter_m) {
    FILE *out = fopen(file, "w");
    fprintf(out, "%s,x,y,species\n", ids ? "id" : "note");
    for (int i = 0; i < 40; i++)
        fprintf(out, "%d,%g,%d,%s%d\n", i, i * 7 + east_m + i % 3 * scatter_m, i * i * 13 % 97, species, i % 2);
    fclose(out);
}

TEST(a_survey_whose_species_were_renamed_as_it_was_corrected_is_not_doubled) {
    const struct {
        bool ids;
        double east_m, scatter_m;
    } corrections[] = {{true, 12, 0}, {false, 12, 0}, {false, 0.5, 0.5}};
    for (size_t i = 0; i < COUNT(corrections); i++) {
        enter_scratch_folder();
        write_survey("a.csv", corrections[i].ids, "code", 0, 0);
        assert_done(add_plants("w", "a.csv", usual));
        uint64_t id = id_at(21, 20);
        write_survey("b.csv", corrections[i].ids, "Latin", corrections[i].east_m, corrections[i].scatter_m);
        assert_contains(add_plants("w", "b.csv", usual), "40 of its rows stand at or near those of the earlier a.csv");
        assert_done(add_plants("w", "b.csv", replace));
        assert_true(plant_count() == 40 && id_at(21 + corrections[i].east_m, 20) == id);
    }
}

TEST(another_species_of_the_same_wood_is_added) {
    enter_scratch_folder();
    const char *const files[] = {"oak.csv", "ash.csv"};
    for (size_t i = 0; i < COUNT(files); i++) {
        FILE *out = fopen(files[i], "w");
        fputs("x,y,species\n", out);
        for (int row = 0; row < 1000; row++)
            fprintf(out, "%.3f,%.3f,%.3s\n", random_between(0, 100), random_between(0, 100), files[i]);
        fclose(out);
        assert_done(add_plants("w", files[i], usual));
    }
    assert_true(plant_count() == 2000 && table_count() == 2);
}

TEST(edits_in_the_world_outlast_a_row_that_has_not_changed) {
    start(THREE);
    edit_text(CELL, ",10,10,", ",100,100,");
    edit_text(CELL, ",30,10,,0,,,,", ",30,10,,0,,,,2.5");
    uint64_t before = folder_hash("w");
    assert_contains(vast("import plants a.csv w").err, "kept in 2 plants");
    assert_int_equal(folder_hash("w"), before);
    write_text("a.csv", "x,y\n10,10\n30,11\n50,40\n");
    assert_contains(vast("import plants a.csv w").err, "overrule edits made in the world to 1 plant");
    assert_true(plant_count() == 3 && id_at(100, 100) == first && id_at(30, 11) == second);
    assert_near(plant_at(30, 11).scale, 2.5, 0);
}

TEST(an_export_edits_plants_and_leaves_them_with_their_table) {
    start(NUMBERED);
    vast("export w -o all.csv");
    edit_text("all.csv", ",10,10,", ",900,10,");
    edit_text("all.csv", "scale\n", "scale\n,tree,30.1,10\n");
    for (int i = 0; i < 2; i++)
        assert_done(add_plants("w", "all.csv", usual));
    uint64_t added = id_at(30.1, 10);
    edit_text("all.csv", ",30.1,10", ",31,10");
    assert_done(add_plants("w", "all.csv", usual));
    assert_done(import("a.csv", "id,x,y\n1,10,10\n2,30,10\n3,50,41\n", usual));
    assert_true(plant_count() == 4 && id_at(900, 10) == first && id_at(31, 10) == added && id_at(50, 41) == third);

    vast("export w -o all.csv --area 0,0,200,200");
    assert_done(add_plants("w", "all.csv", usual));
    assert_int_equal(plant_count(), 4);
    assert_contains(vast("import plants all.csv w --replace").err, "1 removed");
    assert_true(plant_count() == 3 && id_at(31, 10) == added);
}

// The ids are those that release 1.0.0 gave to these places.
static void start_version_1(void) {
    enter_scratch_folder();
    const char manifest[] = "{\"version\": 1, \"id\": \"00000000000000aa\", \"surface\": \"flat\", \"cell_m\": 256, "
                            "\"map\": {\"x\": 0, \"y\": 0}, \"species\": [{\"key\": \"5d13e88c24ad5712\", \"name\": "
                            "\"oak\"}, {\"key\": \"1234567890123456\", \"name\": \"elm\"}]}",
               cell[] = PLANT_LINE_HEADER "0000000000012e34,1234567890123456,200,200,,0,,,,\n"
                                          "c000000000000002,5d13e88c24ad5712,30,10,,0,,,,\n"
                                          "c000000000000003,5d13e88c24ad5712,50,40,,0,,,,\n"
                                          "d5d9166ca4f4d238,5d13e88c24ad5712,10.125,20.5,,0,,,,\n";
    write_file("w/world.json", manifest, strlen(manifest));
    write_file(CELL, cell, strlen(cell));
}

TEST(plants_of_version_1_keep_their_ids_when_their_survey_comes_again) {
    start_version_1();
    edit_text(CELL, ",10.125,20.5,", ",100,100,");
    uint64_t before = folder_hash("w");
    vast("check w");
    vast("export w -o all.csv");
    assert_int_equal(folder_hash("w"), before);
    const char *const survey = "id,species,x,y\n1,oak,10.125,20.5\n2,oak,30.01,10\n3,oak,50,40\n4,oak,70,70\n";
    assert_refused("a.csv", survey, "1 of its rows are new");
    assert_done(add_plants("w", "a.csv", replace));
    assert_done(import("a.csv", "id,species,x,y\n1,oak,10.125,20.5\n2,oak,30.01,10\n3,oak,600,40\n", replace));
    assert_true(id_at(100, 100) == 0xd5d9166ca4f4d238 && id_at(30.01, 10) == 0xc000000000000002);
    assert_true(id_at(600, 40) == 0xc000000000000003 && id_at(200, 200) == 0x12e34 && plant_count() == 4);
}

// Saves it as a spreadsheet would: whatever reads as a number keeps 6 digits.
static void pass_through_spreadsheet(const char *file) {
    char *text = read_text_file(file, NULL);
    FILE *out = fopen(file, "w");
    for (char *field = text; *field;) {
        size_t length = strcspn(field, ",\n");
        char ending = field[length];
        field[length] = 0;
        double number;
        if (number_parse(field, &number))
            fprintf(out, "%G", number);
        else
            fputs(field, out);
        fputs(ending == ',' ? "," : "\r\n", out);
        field += length + 1;
    }
    fclose(out);
    free(text);
}

TEST(keys_that_look_like_numbers_survive_a_spreadsheet) {
    start_version_1();
    vast("export w -o all.csv");
    pass_through_spreadsheet("all.csv");
    edit_text("all.csv", ",200,200,", ",201,200,");
    assert_done(add_plants("w", "all.csv", usual));
    pass_through_spreadsheet(CELL);
    assert_true(plant_count() == 4 && id_at(201, 200) == 0x12e34 && plant_at(201, 200).species == 1);

    // As version 1 wrote them, with no 0x.
    start_version_1();
    edit_text(CELL, "0000000000012e34", "c000000000000001");
    pass_through_spreadsheet(CELL);
    assert_int_equal(plant_at(200, 200).species, 1);
    assert_contains(import("old.csv", "id,x,y\nc000000000000002,30,10\n1.23457E+15,1,1\n", usual), "id on line 3");
}

static void write_side(const char *file, const char *lines) {
    write_printed(file, "%s%s", strstr(lines, ",e") ? PLANT_ORIGIN_HEADER : PLANT_LINE_HEADER, lines);
}

#define A "c000000000000001,5d13e88c24ad5712,"
#define B "c000000000000002,5d13e88c24ad5712,"
#define C "c000000000000003,5d13e88c24ad5712,"
#define FROM(table) ",e00000000000000" #table ",,f000000000000001\n"

TEST(a_merge_carries_origins_between_files_of_either_version) {
    enter_scratch_folder();
    const char *const sides[] = {A "1,1,,0,,,," FROM(1) B "2,2,,0,,,," FROM(1) C "3,3,,0,,,," FROM(1),
                                 A "1,5,,0,,,,\n" C "3,3,,0,,,,\n", A "1,5,,0,,,," FROM(2) C "3,3,,0,,,," FROM(2)};
    const char *const merged[] = {PLANT_ORIGIN_HEADER A "1,5,,0,,,," FROM(1) C "3,3,,0,,,," FROM(1),
                                  PLANT_ORIGIN_HEADER A "1,5,,0,,,," FROM(2) C "3,3,,0,,,," FROM(2)};
    write_side("base", A "1,1,,0,,,,\n" B "2,2,,0,,,,\n");
    for (size_t i = 0; i < 4; i++) {
        write_side(i % 2 ? "ours" : "theirs", sides[0]);
        write_side(i % 2 ? "theirs" : "ours", sides[1 + i / 2]);
        vast("merge base ours theirs");
        char *text = read_text_file("ours", NULL);
        assert_string_equal(text, merged[i / 2]);
        free(text);
    }
}

TEST(two_branches_that_import_tables_of_one_name_keep_both) {
    start(THREE);
    copy_folder("w", "base");
    const char *const halves[] = {"id,x,y\n1,100,100\n2,120,100\n", "id,x,y\n3,100,100\n4,140,150\n"};
    assert_done(import("b.csv", halves[0], usual));
    copy_folder("w", "theirs");
    folder_remove("w");
    copy_folder("base", "w");
    assert_done(import("b.csv", halves[1], usual));
    vast("merge base/world.json w/world.json theirs/world.json");
    vast("merge base/cells/0_-1/plants.csv " CELL " theirs/cells/0_-1/plants.csv");
    assert_true(plant_count() == 7 && table_count() == 3);
    uint64_t before = folder_hash("w");
    for (size_t i = 0; i < COUNT(halves); i++)
        assert_done(import("b.csv", halves[i], replace));
    assert_int_equal(folder_hash("w"), before);
}

TEST(two_branches_that_import_versions_of_one_survey_conflict_over_its_corrected_trees) {
    const char *const versions[][2] = {
        {"id,x,y\n1,100,100\n2,120,100\n3,140,150\n", "id,x,y\n1,100,100\n2,117,100\n4,141,150\n"},
        {"x,y\n100,100\n120,100\n140,150\n", "x,y\n100,100\n120.1,100\n141,150\n"}};
    for (size_t i = 0; i < COUNT(versions); i++) {
        start(THREE);
        copy_folder("w", "base");
        assert_done(import("b.csv", versions[i][1], usual));
        copy_folder("w", "theirs");
        folder_remove("w");
        copy_folder("base", "w");
        assert_done(import("b.csv", versions[i][0], usual));
        vast("merge base/world.json w/world.json theirs/world.json");
        vast_refuses(1, "one thing: 1", "merge base/cells/0_-1/plants.csv " CELL " theirs/cells/0_-1/plants.csv");
        char *text = read_text_file(CELL, NULL), *ours = strstr(text, "<<<<<<<"), *theirs = strstr(text, "=======");
        assert_true(ours && theirs);
        assert_contains(theirs, i ? ",120.1,100," : ",117,100,");
        write_printed(CELL, "%.*s%.*s%s", (int)(ours - text), text, (int)(theirs - strchr(ours, '\n')) - 1,
                      strchr(ours, '\n') + 1, strchr(strstr(theirs, ">>>>>>>"), '\n') + 1);
        free(text);
        assert_true(plant_count() == 7 && id_at(120, 100));
    }
}

// The scale tells which row a plant came from. Each twentieth place has four stems.
static void write_stand(size_t count, double east_m, double north_m) {
    FILE *out = fopen("a.csv", "w");
    fputs("x,y,scale\n", out);
    uint64_t luck = 1;
    double x = 0, y = 0;
    for (size_t i = 0; i < count; i++) {
        if (i % 20 > 2 || !i)
            x = round(random_range(&luck, 2200, 2900)) / 10, y = round(random_range(&luck, 0, 700)) / 10;
        fprintf(out, "%.3f,%.3f,%.4f\n", x + east_m, y + north_m, 1 + (double)i / 1e4);
    }
    fclose(out);
}

static uint64_t hash_of_ids_and_scales(void) {
    map_plants plants = plants_of("w");
    uint64_t sum = 0;
    for (size_t i = 0; i < plants.count; i++)
        sum += vast_hash(plants.items[i].id, &plants.items[i].scale, sizeof(double));
    free(plants.items);
    return sum;
}

// Half a metre is farther than most stems are from a neighbour.
TEST(a_dense_stand_that_shifts_as_a_whole_swaps_no_stem) {
    enter_scratch_folder();
    enum { STEMS = 7000 };
    write_stand(STEMS, 0, 0);
    assert_done(add_plants("w", "a.csv", usual));
    uint64_t before = hash_of_ids_and_scales();
    const double shifts[][2] = {{0.01, 0}, {0.2, 0.1}, {0.7, -0.4}, {-17, 12}};
    for (size_t i = 0; i < COUNT(shifts); i++) {
        write_stand(STEMS, shifts[i][0], shifts[i][1]);
        assert_done(add_plants("w", "a.csv", i < 3 ? usual : replace));
        assert_int_equal(hash_of_ids_and_scales(), before);
    }
    write_stand(STEMS, 0, 0);
    assert_int_equal(rename("a.csv", "b.csv"), 0);
    assert_contains(add_plants("w", "b.csv", usual), "--replace");
}

// Trying each row against each plant would take hours.
TEST(a_great_many_stems_may_share_one_place_and_one_id) {
    enter_scratch_folder();
    enum { STEMS = 100000 };
    for (int version = 0; version < 2; version++) {
        FILE *out = fopen("a.csv", "w");
        fputs("id,x,y\n", out);
        for (int i = 0; i < STEMS; i++)
            fprintf(out, "7,%d,10\n", 10 + version);
        fclose(out);
        assert_done(add_plants("w", "a.csv", usual));
    }
    assert_int_equal(plant_count(), STEMS);
}

RUN_TESTS(
    CASE(the_same_rows_change_nothing_in_any_order_or_under_any_name),
    CASE(own_ids_of_any_form_follow_their_plants_however_far), CASE(two_rows_that_trade_places_take_their_ids_along),
    CASE(rows_with_no_ids_are_found_by_species_and_nearness),
    CASE(a_corrected_file_of_a_new_name_is_an_update_only_where_that_is_plain),
    CASE(another_survey_with_the_same_name_or_numbers_takes_no_plant),
    CASE(another_survey_of_the_same_ground_name_and_numbers_is_refused),
    CASE(a_copied_line_never_takes_the_place_of_its_original),
    CASE(plants_are_removed_only_by_replace_and_only_from_their_table),
    CASE(renumbered_rows_keep_the_plants_of_their_places), CASE(stems_that_share_places_are_renumbered_without_a_swap),
    CASE(ids_that_would_move_most_plants_onto_each_other_are_refused), CASE(a_new_id_beside_a_lost_one_is_a_new_plant),
    CASE(a_row_between_two_plants_is_refused), CASE(a_new_plant_never_gets_the_id_of_one_that_moved_away),
    CASE(a_world_with_an_id_in_two_cells_is_refused), CASE(a_survey_in_two_files_keeps_the_stems_that_share_a_place),
    CASE(joined_surveys_follow_their_ids_however_far),
    CASE(a_survey_whose_species_were_renamed_as_it_was_corrected_is_not_doubled),
    CASE(another_species_of_the_same_wood_is_added), CASE(edits_in_the_world_outlast_a_row_that_has_not_changed),
    CASE(an_export_edits_plants_and_leaves_them_with_their_table),
    CASE(plants_of_version_1_keep_their_ids_when_their_survey_comes_again),
    CASE(keys_that_look_like_numbers_survive_a_spreadsheet),
    CASE(a_merge_carries_origins_between_files_of_either_version),
    CASE(two_branches_that_import_tables_of_one_name_keep_both),
    CASE(two_branches_that_import_versions_of_one_survey_conflict_over_its_corrected_trees),
    CASE(a_dense_stand_that_shifts_as_a_whole_swaps_no_stem), CASE(a_great_many_stems_may_share_one_place_and_one_id))
