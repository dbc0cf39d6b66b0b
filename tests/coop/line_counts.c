// The co-op example's glue stays small, and its README counts every line.
#include "support/test.h"

#include <glob.h>

#define EXAMPLE VAST_SOURCE_DIR "/examples/coop/"

// Those that are not blank, and not only a comment.
static size_t lines_in(const char *pattern) {
    glob_t files;
    size_t count = 0;
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        FILE *file = fopen(files.gl_pathv[i], "r");
        assert_non_null(file);
        for (char line[256]; fgets(line, sizeof line, file);) {
            const char *text = line + strspn(line, " \r\n");
            assert_true(strcspn(line, "\r\n") <= 120);
            assert_null(strstr(line, "clang-format"));
            count += *text && strncmp(text, "//", 2) != 0;
        }
        fclose(file);
    }
    globfree(&files);
    return count;
}

TEST(the_glue_of_the_server_and_the_client_together_is_under_120_lines) {
    assert_in_range(lines_in(EXAMPLE "glue/*"), 1, 119);
}

TEST(the_readme_gives_the_lines_of_every_part) {
    static char readme[1 << 15];
    FILE *file = fopen(EXAMPLE "README.md", "r");
    assert_non_null(file);
    assert_true(fread(readme, 1, sizeof readme - 1, file) > 0);
    fclose(file);
    const char *const parts[] = {"glue/*", "game/*", "net/*", "terminal/*", "*.c"};
    size_t total = 0;
    for (size_t i = 0; i < COUNT(parts); i++) {
        char pattern[sizeof EXAMPLE + 16], row[64];
        snprintf(pattern, sizeof pattern, "%s%s", EXAMPLE, parts[i]);
        total += lines_in(pattern);
        snprintf(row, sizeof row, "| `%s` | %zu |", parts[i], lines_in(pattern));
        assert_contains(readme, row);
    }
    assert_int_equal(total, lines_in(EXAMPLE "*.[ch]") + lines_in(EXAMPLE "*/*.[ch]"));
}

RUN_TESTS(CASE(the_glue_of_the_server_and_the_client_together_is_under_120_lines),
          CASE(the_readme_gives_the_lines_of_every_part))
