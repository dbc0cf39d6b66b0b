// It reads the pack, so it answers as a game would.
#include "base/land_reader.h"
#include "cli/commands.h"
#include "cli/places.h"
#include "world/bake/open_target.h"
#include "world/terrain/heightfield.h"

static bool find_height(vast_pack *pack, coords_kind kind, double given_x, double given_y, double *height_m,
                        vast_error *error) {
    const vast_pack_info *info = vast_pack_describe(pack);
    const vast_layout *layout = info->layout;
    if (!layout->columns)
        return fail(error, "the world has no terrain");
    coords places = coords_of_pack(kind, info);
    double x_m = given_x, z_m = given_y;
    bool ok = coords_to_land(&places, &x_m, &z_m, error) &&
              (heightfield_covers(layout, x_m, z_m) ||
               fail(error, "%.10g, %.10g is outside the terrain; give %s", given_x, given_y, coords_meaning(&places)));
    coords_close(&places);
    TRY(ok);
    land_reader ground;
    ok = land_reader_open(&ground, pack, error) && land_reader_height(&ground, x_m, z_m, height_m, error);
    land_reader_close(&ground);
    return ok;
}

static int run_height(const invocation *call) {
    const char *name;
    double x, y, height_m = 0;
    bool as_json = false;
    coords_kind kind = COORDS_TERRAIN;
    const option options[] = {
        {"WORLD", NULL, read_text, &name, "a world's folder, or a pack", true},
        {"X", NULL, read_number, &x, "easting or longitude, as in the terrain's file", true},
        {"Y", NULL, read_number, &y, "northing or latitude", true},
        COORDS_OPTION(&kind),
        JSON_OPTION(&as_json),
    };
    arguments_read(call, options, COUNT_OF(options));
    path file;
    vast_pack *pack = NULL;
    vast_error error;
    bool ok = open_target(name, &file, &pack, &error) && find_height(pack, kind, x, y, &height_m, &error);
    vast_pack_close(pack);
    if (ok && as_json)
        print_object(json_pack("{s:f}", "height_m", height_m), true);
    else if (ok)
        printf("%.3f m\n", height_m);
    return command_outcome(ok, &error);
}

const command height_command = {"height", run_height, "Gives the ground's height at a place on the map."};
