#include "world/export/export.h"
#include "cli/commands.h"
#include "cli/places.h"

#include <math.h>

typedef struct output {
    const char *file;
    exporter *write;
} output;

static bool read_output(const char *text, void *out, vast_error *error) {
    bool table = path_ends_in(text, ".csv"), mesh = path_ends_in(text, ".obj");
    *(output *)out = (output){text, table ? export_plants : export_collision};
    return table || mesh || fail(error, "the name must end in .csv or .obj");
}

static int run_export(const invocation *call) {
    const char *name;
    output to;
    export_options how = {.area = {NAN}};
    const option options[] = {
        {"WORLD", NULL, read_text, &name, "a world's folder, or a pack", true},
        {"-o", "F.csv|F.obj", read_output, &to, "a table of plants, or a mesh of all that is solid", true},
        {"--area", "W,S,E,N", read_corners, how.area, "the part to take", false},
        COORDS_OPTION(&how.coords),
        {"--scattered", NULL, NULL, &how.scattered, "list the plants that rules grow too, with their ids", false},
        SAVE_OPTION(&how.save),
        {"--crs", "EPSG:N", read_text, &how.crs, "of a table's coordinates (default: as --coords says)", false},
    };
    arguments_read(call, options, COUNT_OF(options));
    vast_error error;
    bool ok = (!how.crs || to.write == export_plants ||
               fail_usage(&error, "a mesh is in the land's metres, so --crs does not apply")) &&
              export_to(to.file, to.write, name, &how, &error);
    return command_outcome(ok, &error);
}

const command export_command = {"export", run_export, "Writes plants as CSV, or collision as OBJ."};
