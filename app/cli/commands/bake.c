#include "world/bake/bake.h"
#include "cli/commands.h"

static json_t *count_json(bake_count count) {
    return json_pack("{s:I, s:I}", "baked", (json_int_t)count.baked, "kept", (json_int_t)count.kept);
}

static int run_bake(const invocation *call) {
    const char *name, *file;
    bake_options how = {0};
    bool as_json = false;
    const option options[] = {
        {"WORLD", NULL, read_text, &name, "the world's folder", true},
        {"-o", "F.vast", read_text, &file, "the pack to write, or to bring up to date", true},
        {"--full", NULL, NULL, &how.full, "redo what has not changed too", false},
        {"--threads", "N", read_thread_count, &how.threads, "to work on (default: one for each processor)", false},
        JSON_OPTION(&as_json)};
    arguments_read(call, options, COUNT_OF(options));
    world w;
    bake_report report;
    vast_error error;
    bool ok = world_open(&w, name, false, &error) && bake(&w, file, &how, &report, &error);
    world_close(&w);
    if (ok)
        notice(report.written ? "wrote %s" : "%s is up to date", file);
    if (ok && as_json)
        print_object(json_pack("{s:o, s:o, s:I, s:o, s:o, s:o, s:o, s:b, s:b}", "terrain", count_json(report.terrain),
                               "tiles", count_json(report.tiles), "resampled", (json_int_t)report.resampled, "models",
                               count_json(report.models), "materials", count_json(report.materials), "shapes",
                               count_json(report.shapes), "cells", count_json(report.cells), "written", report.written,
                               "patched", report.patched),
                     true);
    return command_outcome(ok, &error);
}

const command bake_command = {"bake", run_bake, "Makes a world into a pack: one file for a game to stream."};
