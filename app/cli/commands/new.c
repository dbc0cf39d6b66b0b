#include "cli/commands.h"
#include "cli/commit.h"
#include "world/manifest/surface.h"

#include <math.h>

typedef struct new_world {
    double radius_m, length_m, detail, sea_m;
} new_world;

// A length is read in steps of 2^-32 m, which would show in world.json.
static double tidy(double length_m) {
    return round(length_m * 1e9) / 1e9;
}

static bool describe(world *w, const new_world *wish, vast_error *error) {
    if ((wish->radius_m > 0) != (wish->length_m > 0))
        return fail_usage(error, "a ring needs both --ring RADIUS and --length D");
    w->ring_radius_m = wish->radius_m;
    w->ring_length_m = wish->length_m;
    w->detail = wish->detail;
    w->detail_version = wish->detail > 0 ? VAST_DETAIL_VERSION : 0;
    w->has_sea = !isnan(wish->sea_m);
    w->sea_m = w->has_sea ? tidy(wish->sea_m) : 0;
    TRY(surface_settle(w, error));
    w->ring_radius_m = tidy(w->ring_radius_m), w->ring_length_m = tidy(w->ring_length_m);
    return true;
}

static int run_new(const invocation *call) {
    const char *name;
    new_world wish = {.sea_m = NAN};
    const option options[] = {
        {"WORLD", NULL, read_text, &name, "a folder that is missing or empty", true},
        {"--ring", "RADIUS", read_size, &wish.radius_m, "the land is the inside of a ring (default: it is flat)",
         false},
        {"--length", "D", read_size, &wish.length_m, "of the ring, along its axis", false},
        {"--detail", "SHARE", read_number, &wish.detail,
         "roughness between the terrain's samples, up to 4; 1 is like real ground (default: 0)", false},
        {"--sea", "H", read_signed_length, &wish.sea_m, "water stands at this height (default: none)", false},
    };
    arguments_read(call, options, COUNT_OF(options));
    vast_error error;
    // Before the folder is opened, which makes those above it too.
    if (!describe(&(world){.cell_m = USUAL_CELL_M}, &wish, &error))
        return command_outcome(false, &error);
    world w;
    bool ok = world_open(&w, name, true, &error) &&
              (!listing_has(&w.folder.listing, "world.json") ||
               fail(&error, "%s is a world already; its sea and detail are in its world.json", name)) &&
              describe(&w, &wish, &error);
    if (ok && w.ring_radius_m > 0)
        notice("X goes round the ring, from 0 to %.6g m, and Y along it, from 0 to %.6g m", world_round_m(&w),
               w.ring_length_m);
    return command_commit(&w, ok, &error);
}

const command new_command = {"new", run_new, "Makes an empty world, flat or a ring."};
