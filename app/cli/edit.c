// The commands that change or bake a world.
#include "cli/commands.h"
#include "world/bake.h"
#include "world/heightfield.h"
#include "world/import.h"

#include <math.h>

#define FILE_AND_WORLD(kinds)                                                                                          \
    {"FILE", NULL, read_text, &file, kinds, true}, {                                                                   \
        "WORLD", NULL, read_text, &name, "the world's folder", true                                                    \
    }

static int finish(world *w, bool ok, vast_error *error) {
    ok = ok && world_commit(w, error);
    world_close(w);
    return command_outcome(ok, error);
}

int command_import_terrain(const invocation *call) {
    const char *file, *name;
    terrain_options how = {NAN, {NAN, NAN}, NAN, {NAN, NAN}, NULL, false};
    const option options[] = {
        FILE_AND_WORLD("GeoTIFF, HGT, Esri ASCII, PNG, or bare samples"),
        {"--spacing", "D", read_size, &how.spacing_m, "between samples; if the file says, resample to this", false},
        {"--heights", "MIN,MAX", read_lengths, how.heights_m,
         "what the sample type's range stands for (0 to 1 for floats)", false},
        {"--raw", "WxH:TYPE", read_text, &how.raw, "bare samples: u8, u16le, u16be, i16le, i16be, f32le or f32be",
         false},
        {"--nodata", "V", read_number, &how.nodata, "the sample that marks a void", false},
        {"--origin", "X,Y", read_lengths, how.origin, "where the south-west sample is, if the file does not say",
         false},
        {"--flip-rows", NULL, NULL, &how.flip_rows, "the first row is south", false},
    };
    arguments_read(call, options, COUNT_OF(options));
    world w;
    vast_error error;
    return finish(&w, world_open(&w, name, true, &error) && import_terrain(&w, file, &how, &error), &error);
}

int command_import_plants(const invocation *call) {
    const char *file, *name;
    plant_options how = {0};
    const option options[] = {
        FILE_AND_WORLD("a CSV table with a row for each plant"),
        {"--species", "NAME", read_text, &how.species, "for rows that name none (default: tree)", false},
        {"--columns", "x=NAME,...", read_text, &how.columns, "headers that are not the usual ones", false},
        {"--crs", "EPSG:N", read_text, &how.crs, "of the coordinates (default: the terrain's)", false},
        {"--axes", "AXES", read_text, &how.axes, "map, gltf, unity or unreal", false},
    };
    arguments_read(call, options, COUNT_OF(options));
    world w;
    vast_error error;
    return finish(&w, world_open(&w, name, true, &error) && import_plants(&w, file, &how, &error), &error);
}

int command_import_model(const invocation *call) {
    const char *file, *name;
    model_options how = {NULL, NAN};
    const option options[] = {
        FILE_AND_WORLD("glTF, GLB, OBJ or FBX"),
        {"--name", "NAME", read_text, &how.name, "of the species (default: the file's)", false},
        {"--height", "D", read_size, &how.height_m, "scale the model to this", false},
    };
    arguments_read(call, options, COUNT_OF(options));
    world w;
    vast_error error;
    return finish(&w, world_open(&w, name, true, &error) && import_model(&w, file, &how, &error), &error);
}

static bool scatter(world *w, const char *name, double per_hectare, vast_error *error) {
    size_t species;
    vast_layout layout;
    TRY(world_species_named(w, name, &species, error) && world_add_rule(w, species, per_hectare, error) &&
        heightfield_layout(w, &layout, error));
    if (!*w->species.items[species].model)
        notice("%s has no model, so it grows as a built-in tree", name);
    if (layout.columns)
        notice("about %.0f plants, none of them stored", (double)(layout.columns - 1) * (double)(layout.rows - 1) *
                                                             layout.spacing_m * layout.spacing_m / 1e4 * per_hectare);
    return true;
}

int command_scatter(const invocation *call) {
    const char *name, *species;
    double per_hectare;
    const option options[] = {
        {"WORLD", NULL, read_text, &name, "the world's folder", true},
        {"--species", "NAME", read_text, &species, "what grows", true},
        {"--per-hectare", "N", read_positive, &per_hectare, "how densely", true},
    };
    arguments_read(call, options, COUNT_OF(options));
    world w;
    vast_error error;
    return finish(&w, world_open(&w, name, false, &error) && scatter(&w, species, per_hectare, &error), &error);
}

int command_bake(const invocation *call) {
    const char *name, *file;
    const option options[] = {{"WORLD", NULL, read_text, &name, "the world's folder", true},
                              {"-o", "F.vast", read_text, &file, "the pack to write", true}};
    arguments_read(call, options, COUNT_OF(options));
    world w;
    vast_error error;
    bool ok = world_open(&w, name, false, &error) && bake(&w, file, &error);
    world_close(&w);
    if (ok)
        notice("wrote %s", file);
    return command_outcome(ok, &error);
}
