#include "support/release.h"

#include <fcntl.h>
#include <jansson.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

// With an `output`, what it says of its progress is dropped.
static bool run(const char *const *arguments, FILE *output, vast_error *error) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output) {
        posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    }
    pid_t child;
    int status = 1;
    if (posix_spawn(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0 || fail(error, "%s failed", arguments[0]);
}

bool release_build(vast_error *error) {
    return run((const char *[]){VAST_SOURCE_DIR "/tools/build-release", NULL}, NULL, error);
}

bool release_measure(bool of_release, const char *benchmark, const char *figure, double *out, vast_error *error) {
    const char *program = of_release ? VAST_SOURCE_DIR "/build/release/build/bench/vast-bench" : "/proc/self/exe";
    FILE *output = tmpfile();
    if (!output)
        return fail(error, "cannot make a temporary file");
    bool ran = run((const char *[]){program, benchmark, "--json", NULL}, output, error);
    json_t *all = fseek(output, 0, SEEK_SET) == 0 ? json_loadf(output, 0, NULL) : NULL;
    bool found = json_unpack(json_object_iter_value(json_object_iter(all)), "{s:F}", figure, out) == 0;
    json_decref(all);
    fclose(output);
    return ran && (found || fail(error, "%s %s gave no %s", program, benchmark, figure));
}
