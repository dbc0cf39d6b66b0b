#include "world/check/check.h"
#include "cli/commands.h"

// A file's name may be in any encoding, and JSON has only one.
static json_t *text_json(char *text) {
    json_t *made = json_string(text);
    for (char *at = text; !made && *at; at++)
        if ((unsigned char)*at > 127)
            *at = '?';
    return made ? made : json_string(text);
}

static json_t *messages_json(const messages *list) {
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(array, text_json(list->items[i]));
    return array;
}

static void report(const char *name, const faults *found) {
    for (size_t i = 0; i < found->warnings.count; i++)
        notice("warning: %s", found->warnings.items[i]);
    for (size_t i = 0; i < found->errors.count; i++)
        notice("%s", found->errors.items[i]);
    if (found->errors.count)
        notice("%s has %zu fault%s", name, found->errors.count, found->errors.count > 1 ? "s" : "");
    else
        notice("%s has no faults", name);
}

static int run_check(const invocation *call) {
    const char *name;
    bool as_json = false;
    const option options[] = {{"WORLD", NULL, read_text, &name, "a world's folder, a pack or a save", true},
                              JSON_OPTION(&as_json)};
    arguments_read(call, options, COUNT_OF(options));
    faults found = {0};
    vast_error error;
    bool ok = check_target(name, &found, &error), sound = !found.errors.count;
    if (ok)
        report(name, &found);
    if (ok && as_json)
        print_object(
            json_pack("{s:o, s:o}", "faults", messages_json(&found.errors), "warnings", messages_json(&found.warnings)),
            true);
    faults_release(&found);
    return ok && !sound ? EXIT_BAD_INPUT : command_outcome(ok, &error);
}

const command check_command = {"check", run_check, "Lists every fault of a world, a pack or a save, with its place."};
