#include "cli/commands.h"
#include "cli/commit.h"
#include "cli/places.h"
#include "world/import/plants.h"

static int run_import_plants(const invocation *call) {
    const char *file, *name;
    plant_options how = {0};
    const option options[] = {
        {"FILE", NULL, read_text, &file, "a CSV table, GeoJSON, a GeoPackage or a Shapefile", true},
        {"WORLD", NULL, read_text, &name, "the world's folder, which is made if need be", true},
        {"--species", "NAME", read_text, &how.species, "for rows that name none (default: tree)", false},
        {"--columns", "x=NAME,...", read_text, &how.columns, "headers that are not the usual ones", false},
        {"--crs", "EPSG:N", read_text, &how.crs, "of the coordinates (default: the file's, or the terrain's)", false},
        COORDS_OPTION(&how.coords),
        {"--axes", "AXES", read_text, &how.axes, "whose table it is: map, gltf, unity or unreal", false},
        {"--encoding", "NAME", read_text, &how.encoding,
         "the code page of text that is not UTF-8, such as windows-1252", false},
        {"--layer", "NAME", read_text, &how.layer, "one of a GeoPackage's layers", false},
        {"--add", NULL, NULL, &how.add, "it is more plants, however like an earlier table it is", false},
        {"--replace", NULL, NULL, &how.replace, "it is a new version of a table: remove the plants that it lacks",
         false},
    };
    arguments_read(call, options, COUNT_OF(options));
    world w;
    vast_error error;
    return command_commit(&w, world_open(&w, name, true, &error) && import_plants(&w, file, &how, &error), &error);
}

const command import_plants_command = {"import plants", run_import_plants,
                                       "Adds a table of plants to a world, or updates one."};
