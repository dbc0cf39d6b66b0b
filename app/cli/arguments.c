#include "cli/arguments.h"
#include "base/files.h"
#include "base/name_search.h"
#include "base/number.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <vast/space.h>

bool read_text(const char *text, void *out, vast_error *error) {
    *(const char **)out = text;
    return *text || fail(error, "it is empty");
}

bool read_number(const char *text, void *out, vast_error *error) {
    return number_parse(text, out) || fail(error, "\"%s\" is not a finite number", text);
}
bool read_positive(const char *text, void *out, vast_error *error) {
    return read_number(text, out, error) && (*(double *)out > 0 || fail(error, "it must be more than zero"));
}

bool read_signed_length(const char *text, void *out, vast_error *error) {
    vast_fixed length;
    TRY_VAST(vast_length_parse(text, &length, error));
    // A bare number keeps all of its digits: 0.1 is not a whole count of steps.
    if (!number_parse(text, out))
        *(double *)out = vast_fixed_to_double(length);
    return true;
}

bool read_length(const char *text, void *out, vast_error *error) {
    return read_signed_length(text, out, error) && (*(double *)out >= 0 || fail(error, "it must not be negative"));
}
bool read_size(const char *text, void *out, vast_error *error) {
    return read_signed_length(text, out, error) && (*(double *)out > 0 || fail(error, "it must be more than zero"));
}

bool read_unit(const char *text, void *out, vast_error *error) {
    path length = path_format("%s%s", isalpha((unsigned char)*text) ? "1" : "", text);
    return read_size(length.text, out, error);
}

bool read_list(const char *text, option_reader *read, double *out, size_t count, vast_error *error) {
    path copy = path_format("%s", text);
    char *rest = copy.text;
    size_t done = 0;
    while (rest && done < count)
        TRY(read(strsep(&rest, ","), &out[done++], error));
    return (done == count && !rest) || fail(error, "it takes %zu values with commas between them", count);
}

bool read_lengths(const char *text, void *out, vast_error *error) {
    return read_list(text, read_signed_length, out, 2, error);
}

bool read_pos(const char *text, void *out, vast_error *error) {
    return vast_pos_parse(text, out, error) == VAST_OK;
}

bool read_whole(const char *text, void *out, vast_error *error) {
    char *end;
    errno = 0;
    *(uint64_t *)out = strtoull(text, &end, 10);
    return (isdigit((unsigned char)*text) && !*end && !errno) ||
           fail(error, "\"%s\" is not a whole number from 0 to 2^64 - 1", text);
}

static bool read_threads_from(unsigned fewest, const char *text, unsigned *out, vast_error *error) {
    enum { MOST_THREADS = 256 };
    uint64_t count;
    TRY(read_whole(text, &count, error));
    *out = (unsigned)count;
    return (count >= fewest && count <= MOST_THREADS) || fail(error, "it must be from %u to %d", fewest, MOST_THREADS);
}

bool read_thread_count(const char *text, void *out, vast_error *error) {
    return read_threads_from(1, text, out, error);
}

bool read_extra_threads(const char *text, void *out, vast_error *error) {
    return read_threads_from(0, text, out, error);
}

bool read_png_name(const char *text, void *out, vast_error *error) {
    return path_ends_in(text, ".png") ? read_text(text, out, error) : fail(error, "the name must end in .png");
}

static bool is_word(const option *o) {
    return o->name[0] != '-';
}

static void print_usage(FILE *out, const invocation *call, const option *options, size_t count) {
    fprintf(out, "usage: vast %s", call->command);
    bool has_more = false;
    for (const option *o = options; o < options + count; o++) {
        has_more |= !is_word(o) && !o->required;
        if (is_word(o))
            fprintf(out, o->required ? " %s" : " [%s]", o->name);
        else if (o->required)
            fprintf(out, " %s %s", o->name, o->value);
    }
    fputs(has_more ? " [OPTIONS]\n" : "\n", out);
}

static void print_help(const invocation *call, const option *options, size_t count) {
    print_usage(stdout, call, options, count);
    printf("%s\n\n", call->summary);
    for (const option *o = options; o < options + count; o++)
        printf("  %s %-*s %s\n", o->name, 24 - (int)strlen(o->name), o->value ? o->value : "", o->help);
}

static const option *find_option(const char *argument, bool word, const option *options, size_t count,
                                 const bool *given) {
    size_t length = strcspn(argument, "=");
    for (size_t i = 0; i < count; i++)
        if (word ? is_word(&options[i]) && !given[i]
                 : strncmp(options[i].name, argument, length) == 0 && !options[i].name[length])
            return &options[i];
    return NULL;
}

static bool refuse_option(const char *argument, const option *options, size_t count, vast_error *error) {
    path given = path_format("%.*s", (int)fmin((double)strcspn(argument, "="), 256), argument);
    name_search search = {.given = given.text};
    for (const option *o = options; o < options + count; o++)
        if (!is_word(o))
            name_search_offer(&search, o->name);
    name_hint hint = name_search_hint(&search);
    return fail(error, "there is no option %s%s", argument, search.nearest ? hint.text : "");
}

static bool read_all(const invocation *call, const option *options, size_t count, bool once, bool *given,
                     vast_error *error) {
    bool words_only = false;
    for (char **next = call->arguments; *next; next++) {
        const char *argument = *next;
        bool word = words_only || argument[0] != '-' || isdigit((unsigned char)argument[1]) || argument[1] == '.';
        if (!word && (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0)) {
            print_help(call, options, count);
            exit(0);
        }
        if (!word && strcmp(argument, "--") == 0) {
            words_only = true;
            continue;
        }
        const option *o = find_option(argument, word, options, count, given);
        if (!o)
            return word ? fail(error, "\"%s\" is one argument too many", argument)
                        : refuse_option(argument, options, count, error);
        const char *equals = word ? NULL : strchr(argument, '=');
        if (once && given[o - options] && o->read)
            return fail(error, "%s is given twice; run the command once for each", o->name);
        given[o - options] = true;
        if (!o->read) {
            *(bool *)o->out = true;
            TRY(!equals || fail(error, "%s takes no value", o->name));
            continue;
        }
        const char *value = word ? argument : equals ? equals + 1 : *++next;
        if (!value)
            return fail(error, "%s needs its %s", o->name, o->value);
        if (!o->read(value, o->out, error))
            return blame(error, "%s", o->name);
    }
    for (size_t i = 0; i < count; i++)
        if (options[i].required && !given[i])
            return fail(error, "%s is missing", options[i].name);
    return true;
}

static void read_or_exit(const invocation *call, const option *options, size_t count, bool once) {
    bool *given = allocate(count, sizeof *given);
    vast_error error;
    bool ok = read_all(call, options, count, once, given, &error);
    free(given);
    if (ok)
        return;
    notice("%s", error.message);
    if (error.code == VAST_ERR_RANGE)
        exit(EXIT_BAD_INPUT);
    print_usage(stderr, call, options, count);
    exit(EXIT_BAD_USAGE);
}

void arguments_read(const invocation *call, const option *options, size_t count) {
    read_or_exit(call, options, count, false);
}

void arguments_read_once(const invocation *call, const option *options, size_t count) {
    read_or_exit(call, options, count, true);
}

int command_outcome(bool ok, const vast_error *error) {
    if (!ok)
        notice("%s", error->message);
    else if (fflush(stdout) || ferror(stdout))
        notice("cannot write the output: %s", strerror(errno));
    else
        return 0;
    return !ok && error->code == ERROR_USAGE ? EXIT_BAD_USAGE : EXIT_BAD_INPUT;
}

void print_object(json_t *object, bool as_json) {
    const size_t flags = JSON_REAL_PRECISION(15) | JSON_ENCODE_ANY;
    if (as_json) {
        json_dumpf(object, stdout, flags | JSON_INDENT(2));
        putchar('\n');
    }
    for (void *item = json_object_iter(object); item && !as_json; item = json_object_iter_next(object, item)) {
        const json_t *value = json_object_iter_value(item);
        printf("%-14s", json_object_iter_key(item));
        if (json_is_string(value))
            fputs(json_string_value(value), stdout);
        else
            json_dumpf(value, stdout, flags);
        putchar('\n');
    }
    json_decref(object);
}
