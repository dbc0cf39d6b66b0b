#include "app/support/repository.h"
#include "base/files.h"

void git(const char *arguments) {
    outcome result = run_command(GIT "%s", arguments);
    if (result.status)
        fail_msg("git %s\n%s%s", arguments, result.out, result.err);
}

void git_commit(void) {
    git("add -A");
    git("commit -qm change");
}

void git_start(void) {
    make_small_world();
    setenv("GIT_CONFIG_GLOBAL", "/dev/null", true);
    setenv("GIT_CONFIG_NOSYSTEM", "1", true);
    unsetenv("GIT_DIR");
    unsetenv("GIT_INDEX_FILE");
    git("init -qb main");
    git("config merge.vast.driver '\"" VAST_PROGRAM "\" merge %O %A %B'");
    git_commit();
    git("checkout -qb other");
}

void git_go_to(const char *branch) {
    git_commit();
    git(path_format("checkout -q %s", branch).text);
}

bool git_merges(const char *branch) {
    return run_command(GIT "merge -q --no-edit %s", branch).status == 0;
}

void assert_file_has(const char *file, const char *part) {
    char *text = read_text_file(file, NULL);
    assert_contains(text, part);
    free(text);
}
