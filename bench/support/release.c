#include "support/release.h"
#include "base/files.h"
#include "support/bench.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define BUILDER VAST_SOURCE_DIR "/tools/build-release"

// With an `output`, what it says of its progress is dropped.
static bool run(const char *const *arguments, FILE *output) {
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
    return status == 0;
}

// Its status is not asked, since a benchmark that misses a target still gives its figures.
json_t *printed_by(const char *const *arguments) {
    FILE *output = tmpfile();
    if (!output)
        return NULL;
    run(arguments, output);
    json_t *printed = fseek(output, 0, SEEK_SET) == 0 ? json_loadf(output, 0, NULL) : NULL;
    fclose(output);
    return printed;
}

bool release_build(vast_error *error) {
    return run((const char *[]){BUILDER, NULL}, NULL) || fail(error, "the last release does not build");
}

bool release_measure(bool of_release, const char *benchmark, const char *figure, double *out, vast_error *error) {
    const char *program = of_release ? VAST_SOURCE_DIR "/build/release/build/bench/vast-bench" : "/proc/self/exe";
    json_t *all = printed_by((const char *[]){program, benchmark, "--json", NULL});
    bool found = json_unpack(json_object_iter_value(json_object_iter(all)), "{s:F}", figure, out) == 0;
    json_decref(all);
    return found || fail(error, "%s %s gave no %s", program, benchmark, figure);
}

bool release_build_program(const char *source, vast_error *error) {
    return run((const char *[]){BUILDER, source, VAST_LIBRARY, NULL}, NULL) ||
           fail(error, "%s does not build against both libraries", source);
}

bool release_run_program(bool of_release, const char *source, const char *argument, raced_figure *figures, size_t count,
                         vast_error *error) {
    const char *slash = strrchr(source, '/'), *name = slash ? slash + 1 : source;
    path program = path_format(VAST_SOURCE_DIR "/build/release/both/%s-%.*s", of_release ? "then" : "now",
                               (int)strcspn(name, "."), name);
    json_t *printed = printed_by((const char *[]){program.text, argument, NULL});
    size_t found = 0;
    while (found < count && json_unpack(printed, "{s:F}", figures[found].key,
                                        of_release ? &figures[found].then : &figures[found].now) == 0)
        found++;
    json_decref(printed);
    return found == count || fail(error, "%s gave no %s", program.text, figures[found].key);
}

bool release_race(const char *source, const char *argument, size_t rounds, raced_figure *figures, size_t count,
                  vast_error *error) {
    TRY(release_build_program(source, error));
    double *then = allocate(2 * count * rounds, sizeof *then), *now = then + count * rounds;
    bool ok = true;
    for (size_t round = 0; ok && round < rounds; round++) {
        ok = release_run_program(true, source, argument, figures, count, error) &&
             release_run_program(false, source, argument, figures, count, error);
        for (size_t i = 0; i < count; i++) {
            then[i * rounds + round] = figures[i].then;
            now[i * rounds + round] = figures[i].now;
        }
    }
    for (size_t i = 0; ok && i < count; i++) {
        figures[i].then = percentile(then + i * rounds, rounds, 0.5);
        figures[i].now = percentile(now + i * rounds, rounds, 0.5);
    }
    free(then);
    return ok;
}
