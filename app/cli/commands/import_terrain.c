#include "cli/commands.h"
#include "cli/commit.h"
#include "cli/places.h"
#include "world/import/terrain.h"

static int run_import_terrain(const invocation *call) {
    const char *file, *name;
    terrain_options how = TERRAIN_DEFAULTS;
    const option options[] = {
        {"FILE", NULL, read_text, &file, "GeoTIFF, HGT, Esri ASCII, PNG, or bare samples", true},
        {"WORLD", NULL, read_text, &name, "the world's folder, which is made if need be", true},
        {"--spacing", "D", read_size, &how.spacing_m, "between samples; if the file says, how finely to bake it",
         false},
        {"--heights", "MIN,MAX", read_lengths, how.heights_m,
         "what the sample type's range stands for (0 to 1 for floats)", false},
        {"--unit", "UNIT", read_unit, &how.unit_m, "of the heights, such as ft or 0.1m (default: the file's, or m)",
         false},
        {"--crs", "EPSG:N", read_text, &how.crs, "if the file does not say, or says wrongly; N+M gives its heights too",
         false},
        {"--raw", "WxH:TYPE", read_text, &how.raw, "bare samples: u8, u16le, u16be, i16le, i16be, f32le or f32be",
         false},
        {"--nodata", "V", read_number, &how.nodata, "the sample that marks a void", false},
        {"--origin", "X,Y", read_lengths, how.origin, "where the south-west sample is, if the file does not say",
         false},
        {"--area", "W,S,E,N", read_corners, how.area, "its outer edges, if the file does not say where it lies", false},
        COORDS_OPTION(&how.coords),
        {"--flip-rows", NULL, NULL, &how.flip_rows, "the first row is south", false},
    };
    arguments_read(call, options, COUNT_OF(options));
    world w;
    vast_error error;
    return command_commit(&w, world_open(&w, name, true, &error) && import_terrain(&w, file, &how, &error), &error);
}

const command import_terrain_command = {"import terrain", run_import_terrain, "Adds a raster of heights to a world."};
