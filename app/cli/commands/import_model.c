#include "cli/commands.h"
#include "cli/commit.h"
#include "world/import/model.h"

#include <math.h>

static int run_import_model(const invocation *call) {
    const char *file, *name;
    model_options how = {.height_m = NAN};
    const option options[] = {
        {"FILE", NULL, read_text, &file, "glTF, GLB, OBJ or FBX", true},
        {"WORLD", NULL, read_text, &name, "the world's folder, which is made if need be", true},
        {"--name", "NAME", read_text, &how.name, "of the species (default: the file's)", false},
        {"--height", "D", read_size, &how.height_m, "scale the model to this", false},
        {"--prop", NULL, NULL, &how.is_prop, "it is no plant, but a house, a rock or the like", false},
        {"--root", "DIR", read_text, &how.root, "a folder that its textures may be in, besides its own", false},
    };
    arguments_read(call, options, COUNT_OF(options));
    world w;
    vast_error error;
    return command_commit(&w, world_open(&w, name, true, &error) && import_model(&w, file, &how, &error), &error);
}

const command import_model_command = {"import model", run_import_model, "Adds a model to a world, as a species."};
