#include "cli/commands.h"
#include "scenes/scene.h"

#include <string.h>

static const struct {
    const char *name;
    command *run;
    const char *summary;
} commands[] = {
    {"play", command_play, "Opens a scene, a world or a pack in a window."},
    {"shot", command_shot, "Draws one frame to a PNG, with no window."},
    {"sim", command_sim, "Runs the autopilot with no picture."},
    {"import terrain", command_import_terrain, "Adds a raster of heights to a world, which it creates if need be."},
    {"import plants", command_import_plants, "Adds a CSV table of plants to a world."},
    {"import model", command_import_model, "Gives a species its model."},
    {"scatter", command_scatter, "Adds a rule that grows a species all over a world."},
    {"bake", command_bake, "Makes a world into a pack: one file for a game to stream."},
    {"info", command_info, "Sums up a world or a pack."},
    {"height", command_height, "Gives the ground's height at a place on the map."},
};

static void print_commands(FILE *out) {
    fputs("usage: vast COMMAND [ARGUMENTS]\n\n", out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-16s%s\n", commands[i].name, commands[i].summary);
    fputs("\nScenes:", out);
    for (const scene_kind *const *kind = scene_kinds; *kind; kind++)
        fprintf(out, " %s", (*kind)->name);
    fputs("\n`vast COMMAND --help` lists a command's options.\n", out);
}

// How many arguments the name takes up, or zero if they are not it.
static size_t match(const char *name, char **arguments) {
    size_t length = strcspn(name, " ");
    if (!arguments[0] || strncmp(name, arguments[0], length) != 0 || arguments[0][length])
        return 0;
    return !name[length] ? 1 : arguments[1] && strcmp(name + length + 1, arguments[1]) == 0 ? 2 : 0;
}

int commands_dispatch(char **arguments) {
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        size_t words = match(commands[i].name, arguments);
        if (words)
            return commands[i].run(&(invocation){commands[i].name, commands[i].summary, arguments + words});
    }
    if (match("--version", arguments))
        return puts("vast " VAST_VERSION) < 0;
    bool asked = match("help", arguments) || match("--help", arguments) || match("-h", arguments) ||
                 match("import --help", arguments);
    if (!asked && arguments[0])
        notice("\"%s%s%s\" is not a command", arguments[0], match("import", arguments) && arguments[1] ? " " : "",
               match("import", arguments) && arguments[1] ? arguments[1] : "");
    print_commands(asked ? stdout : stderr);
    return asked ? 0 : EXIT_BAD_USAGE;
}
