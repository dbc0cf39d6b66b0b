// It reads the pack, so it answers as a game would.
#include "cli/commands.h"
#include "cli/places.h"
#include "cli/summary_lines.h"
#include "world/export/summary.h"

#include <math.h>

static bool sum_up_save(const char *file, const export_options *how, json_t *all, vast_error *error) {
    if (how->save)
        return fail_usage(error, "%s is a save itself; give its world there, and the save to --save", file);
    vast_save *save = NULL;
    bool ok = (vast_save_peek(NULL, file, &save, error) == VAST_OK && summarise_save(save, all, error)) ||
              blame(error, "%s", file);
    vast_save_close(save);
    return ok;
}

static bool sum_up_world(const char *name, const export_options *how, json_t *all, vast_error *error) {
    exporting e;
    bool ok = exporting_open(&e, name, how, error) && summarise_world(&e, all, error);
    exporting_close(&e);
    return ok;
}

static int run_info(const invocation *call) {
    const char *name;
    bool as_json = false;
    export_options how = {.area = {NAN}};
    const option options[] = {{"WORLD", NULL, read_text, &name, "a world's folder, a pack or a save", true},
                              COORDS_OPTION(&how.coords),
                              SAVE_OPTION(&how.save),
                              JSON_OPTION(&as_json)};
    arguments_read(call, options, COUNT_OF(options));
    json_t *all = json_object();
    vast_error error;
    bool is_save = file_is_save(name), ok = (is_save ? sum_up_save : sum_up_world)(name, &how, all, &error);
    if (ok && as_json)
        print_object(json_incref(all), true);
    else if (ok)
        (is_save ? print_save_summary : print_world_summary)(all);
    json_decref(all);
    return command_outcome(ok, &error);
}

const command info_command = {"info", run_info, "Sums up a world, a pack or a save."};
