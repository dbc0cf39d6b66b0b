#include "world/merge/merge.h"
#include "cli/commands.h"

static int run_merge(const invocation *call) {
    merge_files files;
    const option options[] = {
        {"BASE", NULL, read_text, &files.base, "the file as both branches had it (%O)", true},
        {"OURS", NULL, read_text, &files.ours, "this branch's, which gets the result (%A)", true},
        {"THEIRS", NULL, read_text, &files.theirs, "the other branch's (%B)", true},
    };
    arguments_read(call, options, COUNT_OF(options));
    vast_error error;
    size_t conflicts;
    bool ok = merge(&files, &conflicts, &error) &&
              (!conflicts ||
               fail(&error, "conflicts left between markers, where both branches changed one thing: %zu", conflicts));
    return command_outcome(ok, &error);
}

const command merge_command = {
    "merge", run_merge, "Merges a plants.csv, a stars.csv, a file of shapes or a world.json, as git's merge driver."};
