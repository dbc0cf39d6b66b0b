// The options that every command with a target takes.
#ifndef APP_CLI_VIEWING_H
#define APP_CLI_VIEWING_H

#include "cli/arguments.h"
#include "cli/start_target.h"

typedef struct viewing {
    scene_options scene;
    double time_s;
    double fps; // Zero: not given.
    int size[2];
    bool no_hud, as_json;
} viewing;

// Reads them together with a command's own.
void viewing_read(viewing *v, const invocation *call, bool needs_target, const option *own, size_t own_count);
// Starts the scene. With `picture`, the GPU must have been started. Call `viewer_stop` whatever this returns.
bool viewing_start(viewing *v, bool picture, viewer *r, vast_error *error);
// Adds the scene's figures to `figures`, and prints them if `print`. Fails if cells could not be loaded.
bool viewing_report(const viewing *v, const viewer *r, json_t *figures, bool print, vast_error *error);

option_reader read_seconds;

#endif
