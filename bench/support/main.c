// vast-bench [NAME] [--json]
#include "cli/arguments.h"
#include "support/bench.h"

#include <stdio.h>

static const struct {
    const char *name;
    bool (*run)(vast_error *error);
} benchmarks[] = {
#define ENTRY(name) {#name, bench_##name},
#include "benchmarks.inc"
};

// With --json the table goes to standard error, as progress.
static FILE *table;
static json_t *figures;
static size_t missed_count;

static void report_line(const char *key, double value, const char *target) {
    json_object_set_new(figures, key, json_real(value));
    fprintf(table, fabs(value) < 1e4 ? "  %-36s %12.4g%s\n" : "  %-36s %12.0f%s\n", key, value, target);
}

static void report_target(const char *key, double value, const char *bound, double target, bool met) {
    char text[80];
    missed_count += !met;
    snprintf(text, sizeof text, "   at %s %g: %s", bound, target, met ? "met" : "MISSED");
    report_line(key, value, text);
}

void report(const char *key, double value) {
    report_line(key, value, "");
}

void report_at_least(const char *key, double value, double target) {
    report_target(key, value, "least", target, value >= target);
}

void report_at_most(const char *key, double value, double target) {
    report_target(key, value, "most", target, value <= target);
}

void report_text(const char *key, const char *text) {
    json_object_set_new(figures, key, json_string(text));
    fprintf(table, "  %-36s %s\n", key, text);
}

void must(vast_result result) {
    if (result == VAST_OK)
        return;
    notice("%s", vast_result_text(result));
    exit(EXIT_FAILURE);
}

int main(int count, char **arguments) {
    const char *wanted = NULL;
    bool as_json = false;
    const option options[] = {{"NAME", NULL, read_text, &wanted, "one benchmark (default: all)", false},
                              {"--json", NULL, NULL, &as_json, "print one JSON object", false}};
    arguments_read(&(invocation){"bench", "Measures vast beside its peers.", arguments + (count > 0)}, options,
                   COUNT_OF(options));
    table = as_json ? stderr : stdout;
    setvbuf(table, NULL, _IOLBF, 0);
    json_t *all = json_object();
    char known[1024] = "";
    vast_error error;
    for (size_t i = 0; i < COUNT_OF(benchmarks); i++) {
        // A file's name has an underscore where the benchmark's has a dash.
        char *name = known + strlen(known) + 1;
        snprintf(name - 1, sizeof known - strlen(known), " %s", benchmarks[i].name);
        for (char *mark = name; (mark = strchr(mark, '_'));)
            *mark = '-';
        if (wanted && strcmp(wanted, name) != 0)
            continue;
        fprintf(table, "%s\n", name);
        json_object_set_new(all, name, figures = json_object());
        if (!benchmarks[i].run(&error))
            return command_outcome(false, &error);
    }
    if (!json_object_size(all)) {
        notice("\"%s\" is not one of:%s", wanted, known);
        return EXIT_BAD_USAGE;
    }
    if (as_json)
        print_object(all, true);
    if (missed_count)
        notice("%zu %s missed", missed_count, missed_count == 1 ? "target was" : "targets were");
    return missed_count ? EXIT_FAILURE : EXIT_SUCCESS;
}
