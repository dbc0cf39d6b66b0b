#include "world/bake.h"
#include "cli/commands.h"

static int run_bake(const invocation *call) {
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

const command bake_command = {"bake", run_bake, "Makes a world into a pack: one file for a game to stream."};
