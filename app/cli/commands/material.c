#include "world/import/material.h"
#include "cli/commands.h"
#include "cli/commit.h"
#include "cli/places.h"

#include <math.h>
#include <string.h>

static bool read_slopes(const char *text, void *out, vast_error *error) {
    double *range = out;
    TRY(read_list(strcmp(text, "none") == 0 ? "0,90" : text, read_number, range, 2, error));
    return (range[0] >= 0 && range[0] < range[1] && range[1] <= 90) ||
           fail(error, "MIN must be less than MAX, and both from 0 to 90 degrees");
}

static bool read_altitudes(const char *text, void *out, vast_error *error) {
    double *range = out;
    range[0] = -INFINITY, range[1] = INFINITY;
    return strcmp(text, "none") == 0 ||
           (read_lengths(text, range, error) &&
            ((-MAP_HEIGHT_M <= range[0] && range[0] < range[1] && range[1] <= MAP_HEIGHT_M) ||
             fail(error, "MIN must be less than MAX, and both within %g km of zero", MAP_HEIGHT_M / 1000)));
}

static bool read_share(const char *text, void *out, vast_error *error) {
    const double *share = out;
    return read_number(text, out, error) && ((*share >= 0 && *share <= 1) || fail(error, "it is from 0 to 1"));
}

static int run_material(const invocation *call) {
    const char *name;
    material_options how = MATERIAL_DEFAULTS;
    const option options[] = {
        {"WORLD", NULL, read_text, &name, "the world's folder", true},
        {"NAME", NULL, read_text, &how.name,
         "a new one, or one to change: what is not given stays, and \"none\" takes it away", true},
        {"--texture", "F", read_text, &how.texture, "a JPEG or a PNG that repeats", false},
        {"--repeat", "D", read_size, &how.repeat_m, "the width of ground that it covers once (default: 4)", false},
        {"--colour", "RRGGBB", read_text, &how.colour,
         "tints a texture (default: the texture's, or one that fits the name)", false},
        {"--grass", "SHARE", read_share, &how.grass_share, "how much grass grows on it (default: as fits the name)",
         false},
        {"--slope", "MIN,MAX", read_slopes, how.slope_deg, "it lies on ground this steep, in degrees", false},
        {"--altitude", "MIN,MAX", read_altitudes, how.altitude_m, "it lies between these heights", false},
        {"--fade", "D", read_size, &how.fade_m, "over how much height it blends in (default: 2)", false},
        {"--image", "F.png", read_text, &how.image, "it lies where this is white; north is up", false},
        {"--image-area", "W,S,E,N", read_corners, how.area, "what that covers (default: the terrain)", false},
        {"--painted", NULL, NULL, &how.painted, "it lies only where a shape paints it", false},
        COORDS_OPTION(&how.coords)};
    arguments_read_once(call, options, COUNT_OF(options));
    world w;
    path account = {0};
    vast_error error;
    int status =
        command_commit(&w, world_open(&w, name, false, &error) && material_set(&w, &how, &account, &error), &error);
    if (!status)
        notice("%s", account.text);
    return status;
}

const command material_command = {"material", run_material,
                                  "Adds a kind of ground, such as rock or sand, or changes one."};
