#include "cli/commands.h"
#include "cli/commit.h"
#include "cli/places.h"
#include "cli/shape_effects.h"
#include "world/import/shapes.h"

static bool read_own_coords(const char *text, void *out, vast_error *error) {
    shape_import_options *how = out;
    how->has_coords = true;
    return read_coords(text, &how->coords, error);
}

static int run_import_shapes(const invocation *call) {
    const char *file, *name;
    shape_import_options how = {.effects = NO_SHAPE_EFFECTS};
    const option options[] = {
        {"FILE", NULL, read_text, &file, "GeoJSON, a GeoPackage or a Shapefile", true},
        {"WORLD", NULL, read_text, &name, "the world's folder", true},
        {"--radius", "D", read_size, &how.radius_m, "of the disc round each point", false},
        {"--width", "D", read_size, &how.width_m, "of each line", false},
        SHAPE_EFFECT_OPTIONS(how.effects),
        {"--name", "NAME", read_text, &how.name, "of them all; replaces any of this name (default: the file's)", false},
        {"--layer", "NAME", read_text, &how.layer, "one of a GeoPackage's layers", false},
        {"--crs", "EPSG:N", read_text, &how.crs, "of the coordinates (default: the file's, or the terrain's)", false},
        {"--coords", "map|land", read_own_coords, &how, "they are the map's east and north, or the land's X and Z",
         false},
        {"--skip-bad", NULL, NULL, &how.skip_bad,
         "leave out features that cross themselves, lie off the terrain and so on", false}};
    arguments_read_once(call, options, COUNT_OF(options));
    world w;
    shape_import_outcome done = {0};
    vast_error error;
    int status =
        command_commit(&w, world_open(&w, name, false, &error) && import_shapes(&w, file, &how, &done, &error), &error);
    if (!status)
        notice("%zu shape%s, called \"%s\"%s", done.count, done.count == 1 ? "" : "s", done.name,
               done.replaced ? ", in place of those that were" : "");
    return status;
}

const command import_shapes_command = {"import shapes", run_import_shapes,
                                       "Makes a shape of each feature of a GIS file."};
