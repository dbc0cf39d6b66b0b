#include "cli/commands.h"
#include "cli/places.h"
#include "world/export/export.h"

#include <math.h>

static int run_map(const invocation *call) {
    const char *name, *file;
    export_options how = {.area = {NAN}, .pixels = 1024};
    const option options[] = {
        {"WORLD", NULL, read_text, &name, "a world's folder, or a pack", true},
        {"-o", "F.png", read_png_name, &file, "the picture", true},
        {"--area", "W,S,E,N", read_corners, how.area, "the part to draw", false},
        COORDS_OPTION(&how.coords),
        SAVE_OPTION(&how.save),
        {"--pixels", "N", read_whole, &how.pixels, "along the longer side (default: 1024)", false},
    };
    arguments_read(call, options, COUNT_OF(options));
    vast_error error;
    return command_outcome(export_to(file, export_map, name, &how, &error), &error);
}

const command map_command = {"map", run_map, "Draws the ground, water, plants and props from above."};
