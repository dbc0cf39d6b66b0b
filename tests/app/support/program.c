#include "app/support/program.h"

#include <fcntl.h>
#include <fts.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LINE_SIZE = 4096, MOST_WORDS = 64, EXIT_SKIPPED = 77 };

#define FORMAT_LINE(line, prefix)                                                                                      \
    char line[LINE_SIZE] = prefix;                                                                                     \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    vsnprintf((line) + strlen(line), sizeof(line) - strlen(line), format, arguments);                                  \
    va_end(arguments)

char *read_text_file(const char *file, size_t *size) {
    FILE *in = fopen(file, "rb");
    assert_non_null(in);
    fseek(in, 0, SEEK_END);
    size_t length = ftell(in);
    char *text = calloc(length + 1, 1);
    rewind(in);
    assert_int_equal(fread(text, 1, length, in), length);
    fclose(in);
    if (size)
        *size = length;
    return text;
}

static void write_bytes(const char *file, const char *bytes, size_t size) {
    FILE *out = fopen(file, "wb");
    assert_non_null(out);
    assert_int_equal(fwrite(bytes, 1, size, out), size);
    assert_int_equal(fclose(out), 0);
}

void write_text(const char *file, const char *text) {
    write_bytes(file, text, strlen(text));
}

void copy_start(const char *from, const char *to, size_t size) {
    size_t whole;
    char *bytes = read_text_file(from, &whole);
    assert_true(size <= whole);
    write_bytes(to, bytes, size);
    free(bytes);
}

static const char *output_file(const char *name, const char *stream) {
    static char file[LINE_SIZE];
    snprintf(file, sizeof file, "%s.%s", name, stream);
    return file;
}

static pid_t start(const char *name, const char *line) {
    char copy[LINE_SIZE], *rest = copy, *words[MOST_WORDS + 1] = {0};
    snprintf(copy, sizeof copy, "%s", line);
    for (size_t count = 0; rest && *(rest += strspn(rest, " ")) && count < MOST_WORDS; count++) {
        bool quoted = *rest == '\'';
        rest += quoted;
        words[count] = strsep(&rest, quoted ? "'" : " ");
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, output_file(name, "out"), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, output_file(name, "err"), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t process;
    int failure = posix_spawnp(&process, words[0] ? words[0] : "", &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        fail_msg("%s: %s", line, strerror(failure));
    return process;
}

pid_t start_command(const char *name, const char *format, ...) {
    FORMAT_LINE(line, "");
    return start(name, line);
}

outcome finish_command(const char *name, pid_t process) {
    static outcome last;
    int status;
    assert_int_equal(waitpid(process, &status, 0), process);
    free((char *)last.out);
    free((char *)last.err);
    json_decref(last.json);
    last.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    last.out = read_text_file(output_file(name, "out"), NULL);
    last.err = read_text_file(output_file(name, "err"), NULL);
    last.json = json_loads(last.out, 0, NULL);
    return last;
}

outcome run_command(const char *format, ...) {
    FORMAT_LINE(line, "");
    return finish_command("command", start("command", line));
}

// A sanitizer's report ends the program with status 1 too, and must not pass for a refusal.
static outcome expect(const char *line, int status) {
    outcome result = run_command("%s", line);
    if (result.status != status || strstr(result.err, "Sanitizer") || strstr(result.err, "runtime error"))
        fail_msg("%s\nended with %d, and %d was expected:\n%s", line, result.status, status, result.err);
    return result;
}

outcome vast(const char *format, ...) {
    FORMAT_LINE(line, "'" VAST_PROGRAM "' ");
    return expect(line, 0);
}

void vast_refuses(int status, const char *cause, const char *format, ...) {
    FORMAT_LINE(line, "'" VAST_PROGRAM "' ");
    assert_contains(expect(line, status).err, cause);
}

double figure(outcome of, const char *keys) {
    char copy[LINE_SIZE], *rest = copy;
    snprintf(copy, sizeof copy, "%s", keys);
    const json_t *value = of.json;
    while (rest) {
        const char *key = strsep(&rest, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10)) : json_object_get(value, key);
    }
    if (!json_is_number(value))
        fail_msg("there is no number at %s in:\n%s", keys, of.out);
    return json_number_value(value);
}

uint64_t state_hash(outcome of) {
    const char *text = json_string_value(json_object_get(of.json, "state_hash"));
    assert_non_null(text);
    return strtoull(text, NULL, 16);
}

uint64_t folder_hash(const char *folder) {
    FTS *tree = fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    uint64_t sum = 0;
    for (FTSENT *entry; (entry = fts_read(tree));) {
        if (strcmp(entry->fts_name, ".cache") == 0)
            fts_set(tree, entry, FTS_SKIP);
        if (entry->fts_info != FTS_F)
            continue;
        size_t size;
        const char *name = entry->fts_path + strlen(folder);
        char *bytes = read_text_file(entry->fts_path, &size);
        sum += vast_hash(vast_hash(0, name, strlen(name)), bytes, size);
        free(bytes);
    }
    fts_close(tree);
    return sum;
}

void link_test_data(void) {
    const char *data = getenv("VAST_TEST_DATA");
    if (!data) {
        puts("skipped: VAST_TEST_DATA is not set");
        exit(EXIT_SKIPPED);
    }
    assert_int_equal(symlink(data, "data"), 0);
}
