#include "cli/commands.h"
#include "world/export/export.h"

#include <math.h>
#include <string.h>

static bool read_picture_name(const char *text, void *out, vast_error *error) {
    const char *ending = strrchr(text, '.');
    return ending && strcasecmp(ending, ".png") == 0 ? read_text(text, out, error)
                                                     : fail(error, "the name ends in .png");
}

static int run_map(const invocation *call) {
    const char *name, *file;
    export_options how = {.from = {NAN, NAN}, .to = {NAN, NAN}, .pixels = 1024};
    const option options[] = {
        {"WORLD", NULL, read_text, &name, "a world's folder, or a pack", true},
        {"-o", "F.png", read_picture_name, &file, "the picture", true},
        {"--from", "X,Y", read_lengths, how.from, "a corner of the part to draw, as in the terrain's file", false},
        {"--to", "X,Y", read_lengths, how.to, "the opposite corner", false},
        {"--pixels", "N", read_whole, &how.pixels, "along the longer side (default 1024)", false},
    };
    arguments_read(call, options, COUNT_OF(options));
    vast_error error;
    return command_outcome(export_to(file, export_map, name, &how, &error), &error);
}

const command map_command = {"map", run_map, "Draws shaded relief, with plant density, cells and a scale."};
