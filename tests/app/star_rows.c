// The page's small reader of stars, against the one that the program uses.
#include "app/support/worlds.h"
#include "world/stars/star_table.h"

static const star_row stars[] = {{{1.5, -2, 3.25}, 4.5, 0.65, "Mira"},
                                 {{1e-2, 0.1 + 0.2, -99999.125}, NAN, NAN, ""},
                                 {{3, 4, 5}, -1.46, NAN, "a, \"b\"; c"},
                                 {{0, 0, 0}, -26.7, 0.65, "Sol"},
                                 {{4, 5, 6}, NAN, 1, "=Ünï"},
                                 {{5, 6, 7}, 1, 1, "'tis"},
                                 {{6, 7, 8}, 1, 1, "'-123456789012345678901234567890123456789012345"}};

static char *written_table(size_t *size) {
    char *text;
    FILE *out = open_memstream(&text, size);
    fputs(STAR_HEADER, out);
    for (size_t i = 0; i < COUNT(stars); i++)
        star_line_write(out, &stars[i]);
    fclose(out);
    return text;
}

TEST(it_reads_what_the_import_writes_as_the_program_does) {
    size_t size, skipped;
    char *text = written_table(&size);
    star_rows small = {0}, full = {0};
    vast_error error;
    assert_true(star_rows_parse(text, size, &small, &error));
    assert_true(star_table_read(STAR_PATH, text, size, &(star_options){0}, &full, &skipped, &error));
    assert_int_equal(full.count, COUNT(stars) - 1);
    assert_int_equal(small.count, full.count);
    for (size_t i = 0; i < full.count; i++) {
        const star_row *a = &small.items[i], *b = &full.items[i];
        assert_string_equal(a->name, b->name);
        assert_memory_equal(&a->parsecs, &b->parsecs, sizeof a->parsecs);
        assert_true(a->magnitude == b->magnitude || (isnan(a->magnitude) && isnan(b->magnitude)));
        assert_true(a->colour == b->colour || (isnan(a->colour) && isnan(b->colour)));
    }
    free(small.items);
    free(full.items);
    free(text);
}

TEST(a_table_cut_anywhere_gives_an_error_or_the_stars_before_the_cut) {
    size_t size;
    char *text = written_table(&size);
    for (size_t cut = 0; cut < size; cut++) {
        // A block of just that size, so that a sanitizer sees a read past it.
        char *start = memcpy(allocate(cut, 1), text, cut);
        star_rows rows = {0};
        vast_error error;
        if (!star_rows_parse(start, cut, &rows, &error))
            assert_contains(error.message, "stars.csv, line");
        for (size_t i = 0; i < rows.count; i++)
            assert_string_equal(rows.items[i].name, stars[i + (i >= 3)].name);
        free(rows.items);
        free(start);
    }
    free(text);
}

TEST(any_other_table_is_refused) {
    const char *const tables[] = {"name,ra,dec,distance\nA,1,2,3\n",
                                  STAR_HEADER "A,1,2,3,4\n",
                                  STAR_HEADER "A,1,2,3,4,5,6\n",
                                  STAR_HEADER "A,1e300,2,3,4,5\n",
                                  STAR_HEADER "A,one,2,3,4,5\n",
                                  STAR_HEADER "\"A,1,2,3,4,5\n",
                                  STAR_HEADER "123456789012345678901234567890123456789012345678,1,2,3,4,5\n"};
    for (size_t i = 0; i < COUNT(tables); i++) {
        star_rows rows = {0};
        vast_error error;
        assert_false(star_rows_parse(tables[i], strlen(tables[i]), &rows, &error));
        assert_int_equal(rows.count, 0);
    }
}

TEST(a_table_that_a_spreadsheet_saved_is_baked_for_the_page) {
    enter_scratch_folder();
    write_text("given.csv", STAR_HEADER "Mira,1.5,-2,3.25,4.5,0.65\n");
    vast("import stars given.csv sky");
    write_text("sky/" STAR_PATH, "\"name\";x_pc;y_pc;z_pc;vmag;b_v\r\n\"Mira\";1,5;-2;3,25;4,5;0,65\r\n");
    vast("bake sky -o sky.vast");
    vast_pack *pack;
    vast_file table;
    star_rows rows = {0};
    vast_error error;
    const vast_cell_key cell = vast_cell_key_named(STAR_CELL);
    assert_ok(vast_pack_open(NULL, "sky.vast", &pack, NULL));
    assert_ok(vast_pack_file(pack, &cell, STAR_FILE, &table, NULL));
    assert_true(star_rows_parse(table.bytes, table.size, &rows, &error));
    assert_int_equal(rows.count, 1);
    assert_true(rows.items[0].parsecs.z == 3.25 && strcmp(rows.items[0].name, "Mira") == 0);
    free(rows.items);
    vast_pack_close(pack);
}

RUN_TESTS(CASE(it_reads_what_the_import_writes_as_the_program_does),
          CASE(a_table_cut_anywhere_gives_an_error_or_the_stars_before_the_cut), CASE(any_other_table_is_refused),
          CASE(a_table_that_a_spreadsheet_saved_is_baked_for_the_page))
