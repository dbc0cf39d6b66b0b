#include "cli/commands.h"
#include "base/files.h"
#include "base/name_search.h"
#include "scenes/list.h"

#include <string.h>

#define ENTRY(name) extern const command name##_command;
#include "commands.inc"
#undef ENTRY

static const command *const commands[] = {
#define ENTRY(name) &name##_command,
#include "commands.inc"
};

static void print_commands(FILE *out) {
    fputs("usage: vast COMMAND [ARGUMENTS]\n\n", out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-16s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nScenes:", out);
    for (const scene_kind *const *kind = scene_kinds; *kind; kind++)
        fprintf(out, " %s", (*kind)->name);
    fputs("\nLengths take units, as in 5mm, 18ft or 26000ly; a bare number is metres.\n"
          "Places are as in the terrain's first file, such as longitude then latitude, unless --coords says.\n"
          "`vast COMMAND --help` lists a command's options.\n",
          out);
}

// How many arguments the name takes up, or zero if they are not it.
static size_t match(const char *name, char **arguments) {
    size_t length = strcspn(name, " ");
    if (!arguments[0] || strncmp(name, arguments[0], length) != 0 || arguments[0][length])
        return 0;
    return !name[length] ? 1 : arguments[1] && strcmp(name + length + 1, arguments[1]) == 0 ? 2 : 0;
}

static void refuse_command(char **arguments) {
    bool importing = match("import", arguments);
    path given = path_format("%.64s%s%.64s", arguments[0], importing && arguments[1] ? " " : "",
                             importing && arguments[1] ? arguments[1] : ""),
         kinds = {0};
    name_search search = {.given = given.text};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *second = strchr(commands[i]->name, ' ');
        name_search_offer(&search, commands[i]->name);
        if (second)
            kinds = path_format("%s%s%s", kinds.text, *kinds.text ? "," : "", second);
    }
    name_hint hint = name_search_hint(&search);
    if (importing && !search.nearest)
        notice("say what to import:%s", kinds.text);
    else
        notice("\"%s\" is not a command%s", given.text, search.nearest ? hint.text : "");
}

int commands_dispatch(char **arguments) {
    bool asked = match("help", arguments) || match("--help", arguments) || match("-h", arguments);
    char **named = arguments + asked, *help[] = {"--help", NULL};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        size_t words = match(commands[i]->name, named);
        if (words)
            return commands[i]->run(
                &(invocation){commands[i]->name, commands[i]->summary, asked ? help : named + words});
    }
    if (match("--version", arguments))
        return puts("vast " VAST_VERSION) < 0;
    asked |= match("import --help", arguments) || match("import -h", arguments);
    if (!asked && arguments[0])
        refuse_command(arguments);
    print_commands(asked ? stdout : stderr);
    return asked ? 0 : EXIT_BAD_USAGE;
}
