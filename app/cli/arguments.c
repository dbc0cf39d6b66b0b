#include "cli/arguments.h"
#include "base/files.h"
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

static bool parse_length(const char *text, double *out, vast_error *error) {
    vast_fixed length;
    TRY_VAST(vast_length_parse(text, &length, error));
    // A bare number keeps all of its digits: 0.1 is not a whole count of steps.
    if (!number_parse(text, out))
        *out = vast_fixed_to_double(length);
    return true;
}

bool read_length(const char *text, void *out, vast_error *error) {
    return parse_length(text, out, error) && (*(double *)out >= 0 || fail(error, "it must not be negative"));
}
bool read_size(const char *text, void *out, vast_error *error) {
    return parse_length(text, out, error) && (*(double *)out > 0 || fail(error, "it must be more than zero"));
}

bool read_lengths(const char *text, void *out, vast_error *error) {
    const char *comma = strchr(text, ',');
    if (!comma)
        return fail(error, "it takes two lengths with a comma between them");
    path first = path_format("%.*s", (int)(comma - text), text);
    return parse_length(first.text, out, error) && parse_length(comma + 1, (double *)out + 1, error);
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

static bool is_word(const option *o) {
    return o->name[0] != '-';
}

static void print_usage(FILE *out, const invocation *call, const option *options, size_t count) {
    fprintf(out, "usage: vast %s", call->command);
    for (const option *o = options; o < options + count; o++) {
        if (is_word(o))
            fprintf(out, o->required ? " %s" : " [%s]", o->name);
        else if (o->required)
            fprintf(out, " %s %s", o->name, o->value);
    }
    fputs(" [OPTIONS]\n", out);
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

static bool read_all(const invocation *call, const option *options, size_t count, bool *given, vast_error *error) {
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
            return fail(error, word ? "\"%s\" is one argument too many" : "there is no option %s", argument);
        const char *equals = word ? NULL : strchr(argument, '=');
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

void arguments_read(const invocation *call, const option *options, size_t count) {
    bool *given = allocate(count, sizeof *given);
    vast_error error;
    bool ok = read_all(call, options, count, given, &error);
    free(given);
    if (ok)
        return;
    notice("%s", error.message);
    if (error.code == VAST_ERR_RANGE)
        exit(EXIT_BAD_INPUT);
    print_usage(stderr, call, options, count);
    exit(EXIT_BAD_USAGE);
}

int command_outcome(bool ok, const vast_error *error) {
    if (!ok)
        notice("%s", error->message);
    else if (fflush(stdout) || ferror(stdout))
        notice("cannot write the output: %s", strerror(errno));
    else
        return 0;
    return EXIT_BAD_INPUT;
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
