#include "cli/commands.h"
#include "cli/commit.h"
#include "world/import/stars.h"

static int run_import_stars(const invocation *call) {
    const char *file, *name;
    star_options how = {0};
    const option options[] = {
        {"FILE", NULL, read_text, &file, "a CSV or ECSV table with x, y and z, or ra, dec and distance", true},
        {"WORLD", NULL, read_text, &name, "the world's folder, which is made if need be", true},
        {"--columns", "ra=NAME,...", read_text, &how.columns, "headers that are not the usual ones", false},
        {"--unit", "UNIT", read_unit, &how.unit_m, "of lengths whose header names none, such as ly (default: pc)",
         false},
        {"--ra", "deg|hours", read_text, &how.ascension_unit, "the unit of right ascension, if its header names none",
         false},
        {"--encoding", "NAME", read_text, &how.encoding, "of text that is not UTF-8, such as windows-1252", false},
        {"--add", NULL, NULL, &how.add, "stars that are like the world's own are other stars", false},
        {"--replace", NULL, NULL, &how.replace, "stars that are like the world's own are the same, and replace them",
         false},
    };
    arguments_read(call, options, COUNT_OF(options));
    world w;
    vast_error error;
    return command_commit(&w, world_open(&w, name, true, &error) && import_stars(&w, file, &how, &error), &error);
}

const command import_stars_command = {"import stars", run_import_stars, "Adds a CSV table of stars to a world."};
