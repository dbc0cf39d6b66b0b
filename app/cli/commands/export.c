#include "world/export/export.h"
#include "cli/commands.h"

#include <math.h>
#include <string.h>

typedef struct output {
    const char *file;
    exporter *write;
} output;

static bool read_output(const char *text, void *out, vast_error *error) {
    const char *ending = strrchr(text, '.');
    bool table = ending && strcasecmp(ending, ".csv") == 0, mesh = ending && strcasecmp(ending, ".obj") == 0;
    *(output *)out = (output){text, table ? export_plants : export_collision};
    return table || mesh || fail(error, "the name ends in .csv or .obj");
}

static int run_export(const invocation *call) {
    const char *name;
    output to;
    export_options how = {.from = {NAN, NAN}, .to = {NAN, NAN}};
    const option options[] = {
        {"WORLD", NULL, read_text, &name, "a world's folder, or a pack", true},
        {"-o", "F.csv|F.obj", read_output, &to, "the placed plants, or the ground and trunks", true},
        {"--from", "X,Y", read_lengths, how.from, "a corner of the part to take, as in the terrain's file", false},
        {"--to", "X,Y", read_lengths, how.to, "the opposite corner", false},
        {"--crs", "EPSG:N", read_text, &how.crs, "of a table's coordinates (default: the terrain's)", false},
    };
    arguments_read(call, options, COUNT_OF(options));
    vast_error error;
    bool ok = (!how.crs || to.write == export_plants ||
               fail(&error, "a mesh is in the land's metres, so --crs does not apply")) &&
              export_to(to.file, to.write, name, &how, &error);
    return command_outcome(ok, &error);
}

const command export_command = {"export", run_export, "Writes the placed plants as CSV, or collision as OBJ."};
