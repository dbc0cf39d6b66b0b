// How a command that changes a world ends.
#ifndef APP_CLI_COMMIT_H
#define APP_CLI_COMMIT_H

#include "cli/arguments.h"
#include "world/check/change.h"
#include "world/import/new_species.h"

// Commits what was staged if all went well and it passes its check, closes the world, and gives the exit status.
static inline int command_commit(world *w, bool ok, vast_error *error) {
    ok = ok && check_change(w, error) && world_commit(w, error);
    if (ok)
        new_species_report(w);
    world_close(w);
    return command_outcome(ok, error);
}

#endif
