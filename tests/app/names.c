// What the program says of a name that it does not know.
#include "app/support/worlds.h"
#include "base/files.h"
#include "base/name_search.h"

static name_search search_among(const char *given, const char *const *names) {
    name_search search = {.given = given};
    while (*names)
        name_search_offer(&search, *names++);
    return search;
}

TEST(a_slip_or_a_change_of_case_finds_the_name_and_another_word_does_not) {
    const char *const names[] = {"oak", "house", "horse", "silver birch", "épicéa", "b", NULL};
    const char *const cases[][2] = {{"huose", "house"},
                                    {"HOUSE", "house"},
                                    {"houses", "house"},
                                    {"hors", "horse"},
                                    {"oka", "oak"},
                                    {"epicéa", "épicéa"},
                                    {"Silver_brich", "silver birch"},
                                    {"ash", NULL},
                                    {"hut", NULL},
                                    {"a", NULL},
                                    {"", NULL}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *found = search_among(cases[i][0], names).nearest;
        assert_string_equal(found ? found : "nothing", cases[i][1] ? cases[i][1] : "nothing");
    }
}

TEST(with_no_near_name_the_hint_lists_as_many_as_fit) {
    name_search search = search_among("elm", (const char *[]){"oak", "birch", NULL});
    name_hint hint = name_search_hint(&search);
    assert_string_equal(hint.text, "; there are oak, birch");
    for (int i = 0; i < 1000; i++)
        name_search_offer(&search, "a rather long name");
    hint = name_search_hint(&search);
    assert_contains(hint.text, "and 993 more");
}

TEST(a_misspelt_command_or_option_is_told_the_right_one) {
    enter_scratch_folder();
    vast_refuses(2, "did you mean \"height\"?", "hieght w 1 2");
    vast_refuses(2, "did you mean \"import plants\"?", "import plant a.csv w");
    vast_refuses(2, "terrain", "import");
    vast_refuses(2, "did you mean \"--coords\"?", "height w 1 2 --cords=map");
}

TEST(a_misspelt_species_is_said_to_be_new_and_told_its_near_match) {
    make_small_world();
    vast_quietly("import model tree.obj w --name house");
    write_text("more.csv", "x,y,species\n700,700,huose\n800,800,fern\n900,900,oak\n");
    const char *const commands[] = {"import plants more.csv copy", "scatter copy --species huose --per-hectare 1",
                                    "import model tree.obj copy --name huose"};
    for (size_t i = 0; i < COUNT(commands); i++) {
        folder_remove("copy");
        copy_folder("w", "copy");
        assert_contains(vast("%s", commands[i]).err, "\"huose\" is a new species; did you mean \"house\"?");
    }
    assert_contains(vast("import plants more.csv w").err, "\"fern\" is a new species\n");
    assert_null(strstr(vast("import model tree.obj w --name house2").err, "did you mean"));
    assert_null(strstr(vast("scatter w --species house --per-hectare 1").err, "new species"));
}

RUN_TESTS(CASE(a_misspelt_species_is_said_to_be_new_and_told_its_near_match),
          CASE(a_slip_or_a_change_of_case_finds_the_name_and_another_word_does_not),
          CASE(with_no_near_name_the_hint_lists_as_many_as_fit),
          CASE(a_misspelt_command_or_option_is_told_the_right_one))
