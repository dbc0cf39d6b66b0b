// It reads the pack, so it answers as a game would.
#include "cli/commands.h"
#include "cli/places.h"
#include "world/export/export.h"
#include "world/manifest/world.h"

#include <math.h>
#include <vast/land/ground.h>

typedef struct spot {
    double places[3][2]; // For each coords_kind.
    vast_ground_sample ground;
} spot;

static bool find_spot(exporting *e, double x, double y, spot *s, vast_error *error) {
    double x_m = x, z_m = y, rim_m = e->info->layout->spacing_m / 2;
    TRY(coords_to_land(&e->places, &x_m, &z_m, error));
    land_area terrain = terrain_area(e->info->layout);
    if (e->round_m > 0)
        x_m -= e->round_m * floor(x_m / e->round_m);
    if (!area_holds(
            &(land_area){terrain.west - rim_m, terrain.east + rim_m, terrain.north - rim_m, terrain.south + rim_m}, x_m,
            z_m))
        return fail(error, "%.10g, %.10g is outside the terrain; give %s", x, y, coords_meaning(&e->places));
    if (!(fmax(fabs(x_m), fabs(z_m)) <= 4 * MAP_REACH_M))
        return fail(error, "the place is out of range: a map reaches %g m", MAP_REACH_M);
    for (size_t kind = 0; kind < COUNT_OF(s->places); kind++) {
        double *place = s->places[kind];
        bool is_given = kind == e->places.kind && e->round_m == 0;
        place[0] = is_given ? x : x_m, place[1] = is_given ? y : z_m;
        coords other = coords_of_pack((coords_kind)kind, e->info);
        bool ok = is_given || coords_from_land(&other, &place[0], &place[1], error);
        coords_close(&other);
        TRY(ok);
    }
    vast_pos pos;
    return land_reader_place(&e->ground, x_m, z_m, &pos, error) &&
           vast_loader_sample(e->ground.loader, &pos, &s->ground, error) == VAST_OK;
}

static const char *material_name(const vast_pack_info *info, uint8_t material) {
    return material < info->ground->material_count ? info->material_names[material] : NULL;
}

static double slope_deg(const spot *s) {
    return atan(s->ground.slope) / DEGREE;
}

static json_t *spot_json(const vast_pack_info *info, const spot *s) {
    const vast_ground_sample *ground = &s->ground;
    const double *terrain = s->places[COORDS_TERRAIN], *map = s->places[COORDS_MAP], *land = s->places[COORDS_LAND];
    return json_pack(
        "{s:f, s:f, s:s?, s:o?, s:f, s:{s:f, s:f}, s:{s:f, s:f}, s:{s:f, s:f}}", "height_m", ground->height_m,
        "slope_deg", slope_deg(s), "material", material_name(info, ground->mix.materials[0]), "water_m",
        isnan(ground->water_m) ? NULL : json_real(ground->water_m), "water_depth_m", ground->depth_m, "terrain", "x",
        terrain[0], "y", terrain[1], "map", "x", map[0], "y", map[1], "land", "x", land[0], "z", land[1]);
}

static void print_spot(const vast_pack_info *info, const spot *s) {
    const vast_ground_sample *ground = &s->ground;
    const char *material = material_name(info, ground->mix.materials[0]);
    printf("%.3f m\nslope     %.1f degrees\nmaterial  %s\n", ground->height_m, slope_deg(s),
           material ? material : "none");
    if (isnan(ground->water_m))
        puts("water     none");
    else
        printf("water     %.3f m deep, with its surface at %.3f m\n", ground->depth_m, ground->water_m);
    printf("terrain   %.10g,%.10g\n", s->places[COORDS_TERRAIN][0], s->places[COORDS_TERRAIN][1]);
    printf("map       %.3f,%.3f\n", s->places[COORDS_MAP][0], s->places[COORDS_MAP][1]);
    printf("land      %.3f,%.3f\n", s->places[COORDS_LAND][0], s->places[COORDS_LAND][1]);
}

static int run_height(const invocation *call) {
    const char *name;
    double x, y;
    bool as_json = false;
    export_options how = {.area = {NAN}};
    const option options[] = {
        {"WORLD", NULL, read_text, &name, "a world's folder, or a pack", true},
        {"X", NULL, read_signed_length, &x, "easting or longitude", true},
        {"Y", NULL, read_signed_length, &y, "northing or latitude", true},
        COORDS_OPTION(&how.coords),
        SAVE_OPTION(&how.save),
        JSON_OPTION(&as_json),
    };
    arguments_read(call, options, COUNT_OF(options));
    exporting e;
    spot s;
    vast_error error;
    bool ok = exporting_open(&e, name, &how, &error) && find_spot(&e, x, y, &s, &error);
    if (ok && as_json)
        print_object(spot_json(e.info, &s), true);
    else if (ok)
        print_spot(e.info, &s);
    exporting_close(&e);
    return command_outcome(ok, &error);
}

const command height_command = {"height", run_height, "Gives the ground's height, material and water at a place."};
