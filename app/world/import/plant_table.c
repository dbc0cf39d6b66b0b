#include "world/import/plant_table.h"
#include "base/number.h"
#include "world/geo/crs.h"
#include "world/geo/system.h"

#include <cpl_conv.h>
#include <ctype.h>
#include <string.h>

enum { X, Y, Z, W };
// A game engine's columns follow a map's: rotations about its axes or a quaternion, and a scale along each axis.
enum { ROTATION = PLANT_COLUMNS, STRETCH = ROTATION + 4, PLACED_BY = STRETCH + 3, COLUMNS };
enum { SPECIES_GUESSES = 4096 };

#define LONGITUDE "lon,long,lng,longitude,decimal_longitude"
#define GEOMETRY "wkt,geometry,geom,the_geom"
#define LAT_LON "lat_lon,lat_long,lat_lng,latitude_longitude,geo_point_2d,geo_point,geolocation,location,coordinates"
#define LON_LAT "lon_lat,long_lat,lng_lat,longitude_latitude"
#define POINTS GEOMETRY "," LON_LAT "," LAT_LON
#define POSITION(a) #a ",pos_" #a ",position_" #a ",location_" #a ",loc_" #a ",translation_" #a ",p" #a
#define TURN(a) "q" #a ",quat_" #a ",quaternion_" #a ",rot_" #a ",rotation_" #a ",euler_" #a ",euler_angles_" #a ",r" #a
#define SIZE(a) "scale_" #a ",local_scale_" #a ",scale3d_" #a ",s" #a

typedef struct axes {
    const char *name;
    int east, north, up; // Which of the table's axes each is.
    double unit_m, north_sign;
    double handedness;                      // 1 for right, −1 for left.
    double yaw_sign, pitch_sign, roll_sign; // From its angles to an aircraft's.
} axes;

static const axes known_axes[] = {{"map", X, Y, Z, 1, 1, 1, 1, 1, 1},
                                  {"gltf", X, Z, Y, 1, -1, 1, -1, 1, -1},
                                  {"unity", X, Z, Y, 1, 1, -1, 1, -1, -1},
                                  {"unreal", Y, X, Z, 0.01, 1, -1, 1, 1, 1}};
static const axes *const map_axes = known_axes;
// As an export with --coords land has them: the land's axes, and an aircraft's angles.
static const axes land_axes = {"land", X, Z, Y, 1, -1, 1, 1, 1, 1};

static const table_column map_columns[COLUMNS] = {
    {"x", "easting,east," POSITION(x) ",point_x,x_coord,x_coordinate,utm_x,utm_e,utm_easting,gx," LONGITUDE "," POINTS,
     true},
    {"y",
     "northing,north," POSITION(
         y) ",point_y,y_coord,y_coordinate,utm_y,utm_n,utm_northing,gy,lat,latitude,decimal_latitude," POINTS,
     true},
    {"elevation", "elevation,elev,altitude,alt," POSITION(z) ",point_z", false},
    {"above_ground", "above_ground,above_grou", false}, // A Shapefile keeps ten letters of a name.
    {"yaw", "yaw,rotation_yaw,rot_yaw,heading,rotation", false},
    {"pitch", "pitch,rotation_pitch,rot_pitch", false},
    {"roll", "roll,rotation_roll,rot_roll", false},
    {"scale", "scale", false},
    {"species",
     "species,species_name,species_code,sp,spp,scientific_name,common_name,prefab,prototype,static_mesh,mesh", false},
    {"id", "id,stem_id,stem,plant_id,tree_id,tree_tag,uuid,guid,global_id,object_id,fid", false},
    {"rot_x", TURN(x), false},
    {"rot_y", TURN(y), false},
    {"rot_z", TURN(z), false},
    {"rot_w", TURN(w), false},
    {"scale_x", SIZE(x), false},
    {"scale_y", SIZE(y), false},
    {"scale_z", SIZE(z), false},
    {PLANT_PLACED_BY, PLANT_PLACED_BY, false}};

typedef struct intake {
    world *w;
    const plant_options *options;
    plant_visitor *visit;
    void *user;
    const axes *axes;
    table_column columns[COLUMNS];
    bool chosen[COLUMNS];  // By --columns.
    double units[COLUMNS]; // To metres and degrees.
    char *chosen_names, *crs;
    geo_route route;
    double geometry_unit_m; // Of a feature's z.
    bool degrees;           // The one column of x and y has them.
    bool has_named;
    bool ruled[VAST_MAX_SPECIES]; // Whether a rule grows the species.
    size_t count, placeless, scattered, stretched, rounded_line;
    uint16_t guesses[SPECIES_GUESSES]; // By a hash of its name, the species that was last found.
} intake;

// In --columns, x, y and z are the axes of the table, and the rest are the labels of the columns.
// A pair with no name leaves its column unread.
static bool choose_column(intake *in, char *pair, vast_error *error) {
    char *name = strchr(pair, '=');
    if (name)
        *name++ = 0;
    const char up[] = {"xyz"[in->axes->up], 0};
    for (size_t i = 0; name && i < COLUMNS; i++)
        if ((*name || !in->columns[i].required) &&
            (table_header_is(pair, in->columns[i].label) || (i == PLANT_ELEVATION && table_header_is(pair, up)))) {
            in->columns[i].names = name;
            in->chosen[i] = *name;
            return true;
        }
    return fail_usage(
        error,
        "--columns takes pairs such as x=NAME, for x, y, z, elevation, above_ground, yaw, pitch, roll, scale, "
        "species and id; not \"%s\"",
        pair);
}

static bool choose_columns(intake *in, vast_error *error) {
    static const char *const labels[] = {"x", "y", "z"}, *const positions[] = {POSITION(x), POSITION(y), POSITION(z)};
    for (size_t i = 0; i < COUNT_OF(known_axes); i++)
        if (strcasecmp(known_axes[i].name, in->options->axes ? in->options->axes : "map") == 0)
            in->axes = &known_axes[i];
    if (!in->axes)
        return fail_usage(error, "--axes is map, gltf, unity or unreal, not \"%s\"", in->options->axes);
    if (in->options->crs && in->options->coords != COORDS_TERRAIN)
        return fail_usage(error, "--crs and --coords both say what x and y are; give one");
    if (in->options->coords == COORDS_LAND && !in->options->axes)
        in->axes = &land_axes;
    memcpy(in->columns, map_columns, sizeof map_columns);
    if (in->axes != map_axes) {
        in->columns[PLANT_X] = (table_column){labels[in->axes->east], positions[in->axes->east], true};
        in->columns[PLANT_Y] = (table_column){labels[in->axes->north], positions[in->axes->north], true};
        in->columns[PLANT_ELEVATION].names =
            in->axes == &land_axes ? "elevation," POSITION(y) : positions[in->axes->up];
    }
    char *rest = in->chosen_names = in->options->columns ? memory_granted(strdup(in->options->columns)) : NULL;
    while (rest)
        TRY(choose_column(in, strsep(&rest, ","), error));
    // A column that was given one meaning has no other.
    for (size_t i = 0; i < COLUMNS; i++)
        for (size_t j = 0; j < COLUMNS && !in->chosen[i] && !in->columns[i].required; j++)
            if (in->chosen[j] && table_header_is(in->columns[j].names, in->columns[i].names))
                in->columns[i].names = "";
    return true;
}

static bool has_euler_columns(const table_row *row) {
    return !row->headers[ROTATION + W] &&
           (row->headers[ROTATION + X] || row->headers[ROTATION + Y] || row->headers[ROTATION + Z]);
}

static bool check_header(const intake *in, const table_row *row, vast_error *error) {
    for (size_t i = 0; i < COLUMNS; i++)
        if (!row->headers[i] && in->chosen[i])
            return fail(error, "there is no column \"%s\"", in->columns[i].names);
    if (!in->options->axes && !in->options->crs && in->options->coords == COORDS_TERRAIN &&
        table_header_is(row->headers[PLANT_X], POSITION(x)) && table_header_is(row->headers[PLANT_Y], POSITION(y)) &&
        table_header_is(row->headers[PLANT_ELEVATION], POSITION(z)) && !in->chosen[PLANT_ELEVATION])
        return fail(error, "with columns x, y and z, either y or z may be up; give --axes map, gltf, unity or unreal");
    if (!in->options->axes && in->axes == &land_axes && has_euler_columns(row) && !row->headers[PLANT_YAW])
        return fail(error, "engines differ in their turns about x, y and z; give --axes, or --columns yaw=NAME");
    if (in->axes == map_axes && has_euler_columns(row) && !row->headers[PLANT_YAW])
        return fail(error, "a map has no order for turns about x, y and z; give --axes, or --columns yaw=NAME");
    if (row->headers[ROTATION + W] &&
        !(row->headers[ROTATION + X] && row->headers[ROTATION + Y] && row->headers[ROTATION + Z]))
        return fail(error, "\"%s\" is part of a quaternion, which needs x, y, z and w", row->headers[ROTATION + W]);
    return true;
}

static bool choose_crs(intake *in, const table_row *row, const map_plant *first, vast_error *error) {
    world *w = in->w;
    const char *header = row->headers[PLANT_X];
    if (in->options->coords != COORDS_TERRAIN)
        return !(in->degrees || table_header_is(header, LONGITUDE)) ||
               fail(error, "\"%s\" is in degrees, and --coords is for metres", header);
    if (!in->options->crs && row->has_geometry && row->crs)
        in->crs = memory_granted(strdup(row->crs));
    else if (in->options->crs || in->degrees || table_header_is(header, LONGITUDE))
        TRY(geo_crs_from_epsg(in->options->crs ? in->options->crs : "EPSG:4326", &in->crs, error));
    else if (w->terrain_crs && in->axes == map_axes)
        in->crs = memory_granted(strdup(w->terrain_crs));
    if (in->crs && geo_crs_unit_m(in->crs) == 0 && !(fabs(first->x) <= 360 && fabs(first->y) <= 90))
        return fail(error, "%.10g, %.10g is not a longitude and a latitude; give its CRS with --crs, or --coords map",
                    first->x, first->y);
    bool had_crs = w->crs;
    if (in->crs && !w->crs)
        TRY(geo_crs_for_map(in->crs, first->x, first->y, &w->crs, error));
    TRY(geo_route_open(&in->route, in->crs, w->crs, error));
    return !in->route.transform || had_crs || !w->has_map ||
           fail(error, "the plants must be projected, but this world has no CRS to project them to; give them in its "
                       "own metres, or import its terrain with --crs");
}

// The CRS as it was given, which may have a vertical part.
static bool read_system(const intake *in, const table_row *row, geo_system *system, vast_error *error) {
    if (in->options->crs)
        return geo_system_from_epsg(in->options->crs, system, error);
    OGRSpatialReferenceH reference = row->geometry && row->crs ? OGR_G_GetSpatialReference(row->geometry) : NULL;
    char *text = NULL;
    bool ok = !reference || OSRExportToWktEx(reference, &text, (const char *[]){"FORMAT=WKT2", NULL}) != OGRERR_NONE ||
              geo_system_from_wkt(text, system, error);
    CPLFree(text);
    return ok;
}

static bool choose_units(intake *in, const table_row *row, vast_error *error) {
    for (size_t i = 0; i < COLUMNS; i++) {
        double named = table_unit(row, i);
        in->units[i] = named > 0 ? named : i <= PLANT_ABOVE_GROUND ? in->axes->unit_m : 1;
    }
    in->geometry_unit_m = 1;
    if (!in->crs || in->axes != map_axes)
        return true;
    // A CRS has a unit of its own.
    in->units[PLANT_X] = in->units[PLANT_Y] = 1;
    geo_system system = {0};
    bool ok = read_system(in, row, &system, error);
    free(system.crs);
    TRY(ok);
    double unit_m = geo_crs_unit_m(in->crs), height_unit_m = system.height_unit_m * (system.down ? -1 : 1);
    bool unsaid = table_unit(row, PLANT_ELEVATION) == 0;
    in->geometry_unit_m = height_unit_m != 0 ? height_unit_m : unit_m > 0 ? unit_m : 1;
    if (unsaid && height_unit_m != 0)
        in->units[PLANT_ELEVATION] = height_unit_m;
    else if (unsaid && row->headers[PLANT_ELEVATION] && unit_m > 0 && unit_m != 1)
        notice("the CRS is not in metres, but \"%s\" is taken to be; for feet, end its header in (ft)",
               row->headers[PLANT_ELEVATION]);
    return true;
}

static bool turn_by_quaternion(const axes *from, const double *q, map_plant *plant, vast_error *error) {
    double length = sqrt(q[X] * q[X] + q[Y] * q[Y] + q[Z] * q[Z] + q[W] * q[W]), k = from->handedness / length;
    if (!(fabs(length - 1) < 0.05))
        return fail(error, "the quaternion's length is %g, and must be 1", length);
    plant_turn(plant,
               (vast_dquat){k * q[from->east], k * q[from->up], -k * from->north_sign * q[from->north], q[W] / length});
    return true;
}

static bool read_rotation(const intake *in, table_row *row, map_plant *plant, vast_error *error) {
    const axes *from = in->axes;
    double given[4];
    for (size_t i = 0; i < COUNT_OF(given); i++)
        TRY(table_number(row, ROTATION + i, &given[i], error));
    if (!isnan(given[W]))
        return turn_by_quaternion(from, given, plant, error);
    double *const angles[] = {&plant->yaw, &plant->pitch, &plant->roll};
    const double signs[] = {from->yaw_sign, from->pitch_sign, from->roll_sign};
    const int about[] = {from->up, from->east, from->north};
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        if (isnan(*angles[i]) && from != map_axes && has_euler_columns(row))
            *angles[i] = given[about[i]] * in->units[ROTATION + about[i]] * signs[i];
        else
            *angles[i] *= in->units[PLANT_YAW + i] * signs[i];
    }
    return true;
}

static bool read_stretch(intake *in, table_row *row, map_plant *plant, vast_error *error) {
    double along[3];
    for (size_t i = 0; i < COUNT_OF(along); i++)
        TRY(table_number(row, STRETCH + i, &along[i], error));
    if (!isnan(plant->scale))
        return true;
    plant->scale = isnan(along[in->axes->up]) ? along[X] : along[in->axes->up];
    in->stretched += fmax(fmax(along[X], along[Y]), along[Z]) > 1.01 * fmin(fmin(along[X], along[Y]), along[Z]);
    return true;
}

// R writes NA for a species that is missing. A world that has a species with such a name keeps it.
static bool names_species(const world *w, const char *field) {
    bool named = !table_is_blank(field);
    for (size_t i = 0; !named && *field && i < w->species.count; i++)
        named = strcmp(w->species.items[i].name, field) == 0;
    return named;
}

static bool read_species(intake *in, const table_row *row, map_plant *plant, vast_error *error) {
    const char *field = row->fields[PLANT_SPECIES], *otherwise = in->options->species ? in->options->species : "tree",
               *name = names_species(in->w, field) ? table_text(field) : otherwise;
    uint16_t *guess = &in->guesses[vast_hash(0, name, strlen(name)) % SPECIES_GUESSES];
    size_t species = *guess;
    size_t known = in->w->species.count;
    if (species >= known || strcmp(in->w->species.items[species].name, name) != 0)
        TRY(world_species_named(in->w, name, &species, error));
    for (size_t i = in->w->known_species; species == known && i < known; i++)
        if (strcasecmp(in->w->species.items[i].name, name) == 0)
            notice("\"%s\" and \"%s\" are two species", in->w->species.items[i].name, name);
    plant->species = *guess = (uint16_t)species;
    return true;
}

// Dividing by 100 gives the double nearest to the decimal, which multiplying by 0.01 does not.
static double in_metres(double length, double unit_m) {
    return unit_m == 0.01 ? length / 100 : length * unit_m;
}

// As in "40.1, -100.2" and "(40.1, -100.2)".
static bool parse_degrees(const char *text, const char *header, double point[3]) {
    char first[32], second[32];
    int end = 0;
    text += *text == '(';
    TRY(sscanf(text, " %31[-+.0-9eE]%*[ ,;]%31[-+.0-9eE] %n", first, second, &end) == 2 &&
        strcmp(text + end + (text[end] == ')'), "") == 0);
    bool east_first = table_header_is(header, LON_LAT);
    point[Z] = NAN;
    return number_parse(first, &point[east_first ? X : Y]) && number_parse(second, &point[east_first ? Y : X]);
}

// One column may have both x and y: as a GIS writes them, with the elevation of a row that has no other, or in degrees.
static bool read_point(intake *in, table_row *row, map_plant *plant, vast_error *error) {
    const char *text = row->fields[PLANT_X], *header = row->headers[PLANT_X];
    row->fields[PLANT_X] = row->fields[PLANT_Y] = "0";
    TRY(plant_from_row(row, plant, error));
    double point[3];
    bool degrees = !table_header_is(header, GEOMETRY) && parse_degrees(text, header, point);
    if (!degrees && !geo_parse_point(text, point))
        return fail(error,
                    "\"%s\" is \"%.60s\", and not a point such as POINT (1 2), or a latitude and a longitude "
                    "such as 40.1, -100.2",
                    header, text);
    if (degrees && !(fabs(point[X]) <= 360 && fabs(point[Y]) <= 90))
        return fail(error,
                    "\"%s\" is \"%.60s\", and not a latitude and a longitude; its header gives their order, as "
                    "lat_lon or lon_lat",
                    header, text);
    in->degrees = degrees || (!table_header_is(header, GEOMETRY) && table_header_is(header, LAT_LON "," LON_LAT) &&
                              fabs(point[X]) <= 360 && fabs(point[Y]) <= 90);
    plant->x = point[X], plant->y = point[Y];
    if (!isnan(point[Z]) && !*row->fields[PLANT_ELEVATION] && !*row->fields[PLANT_ABOVE_GROUND])
        plant->height = point[Z], plant->grounded = false;
    return true;
}

static bool has_no_place(const table_row *row) {
    const char *x = row->fields[PLANT_X];
    if (row->headers[PLANT_X] == row->headers[PLANT_Y])
        return table_is_blank(x) || !x[strspn(x, "(), ")] || strcasestr(x, " EMPTY");
    return table_is_blank(x) && table_is_blank(row->fields[PLANT_Y]);
}

// As a spreadsheet leaves an id that was all digits, such as 1.23457E+15.
static bool is_rounded(const char *id) {
    return isdigit((unsigned char)id[0]) && (id[1] == '.' || id[1] == ',') && strstr(id, "E+");
}

// A spreadsheet turns 007 into 7, and pandas 7 into 7.0.
static uint64_t hash_own_id(const char *id) {
    size_t length = strspn(id, "0123456789");
    if (!length || (id[length] && strcmp(id + length, ".0") != 0))
        return plant_hash_row_id(id, strlen(id));
    while (*id == '0' && length > 1)
        id++, length--;
    return plant_hash_row_id(id, length);
}

static bool is_scattered(const table_row *row) {
    return strcasecmp(row->fields[PLACED_BY], PLANT_PLACED_BY_RULE) == 0;
}

static bool identify(intake *in, const table_row *row, map_plant *plant, vast_error *error) {
    // A scattered plant's id may be the same in every cell, and stays its rule's.
    const char *id = is_scattered(row) ? "" : row->fields[PLANT_ID];
    plant->named = strlen(id) >= KEY_DIGITS &&
                   (in->chosen[PLANT_ID] || table_header_is(row->headers[PLANT_ID], "id")) &&
                   key_parse(id, &plant->id, error);
    if (plant->named) {
        plant->origin.row_id = plant_hash_row_id(&plant->id, sizeof plant->id);
    } else {
        plant->origin.row_id = table_is_blank(id) ? 0 : hash_own_id(id);
        plant->id = plant_first_id(in->w, plant);
    }
    plant->origin.row_hash = plant_hash(in->w, plant);
    in->has_named |= plant->named;
    in->rounded_line = is_rounded(id) ? row->line : in->rounded_line;
    return !in->has_named || !in->rounded_line ||
           fail(error, "a spreadsheet has rounded the id on %s %zu; take it from a new export, whose ids stay whole",
                row->noun, in->rounded_line);
}

static bool read_row(void *user, table_row *row, vast_error *error) {
    intake *in = user;
    map_plant plant = {0};
    if (has_no_place(row)) {
        in->placeless++;
        return true;
    }
    TRY(row->headers[PLANT_X] == row->headers[PLANT_Y] ? read_point(in, row, &plant, error)
                                                       : plant_from_row(row, &plant, error));
    // The first row decides what the coordinates mean.
    if (in->count++ == 0)
        TRY(check_header(in, row, error) && choose_crs(in, row, &plant, error) && choose_units(in, row, error));
    plant.x = in_metres(plant.x, in->units[PLANT_X]);
    plant.y = in_metres(plant.y, in->units[PLANT_Y]) * in->axes->north_sign;
    plant.height = in_metres(plant.height, in->units[plant.grounded ? PLANT_ABOVE_GROUND : PLANT_ELEVATION]);
    // A GIS writes zero for the z of a layer that has no heights.
    if (!isnan(row->z) && row->z != 0 && !*row->fields[PLANT_ELEVATION] && !*row->fields[PLANT_ABOVE_GROUND])
        plant.height = row->z * in->geometry_unit_m, plant.grounded = false;
    TRY(geo_route_apply(&in->route, &plant.x, &plant.y, error));
    if (in->options->coords == COORDS_LAND) {
        world_anchor(in->w, 0, 0);
        plant.x += in->w->map_x, plant.y += in->w->map_y;
    }
    // The last digits of a projection differ between machines, and would change the line and the id.
    if (in->route.transform || in->options->coords == COORDS_LAND) {
        plant.x = round(plant.x * 1e4) / 1e4;
        plant.y = round(plant.y * 1e4) / 1e4;
    }
    TRY(read_rotation(in, row, &plant, error) && read_stretch(in, row, &plant, error) && plant_check(&plant, error) &&
        read_species(in, row, &plant, error));
    TRY(identify(in, row, &plant, error));
    // The rule that grew it is still growing it.
    if (in->ruled[plant.species] && is_scattered(row)) {
        in->scattered++;
        return true;
    }
    world_anchor(in->w, plant.x, plant.y);
    return in->visit(in->user, &plant, error);
}

bool import_table(world *w, const char *file, const plant_options *options, plant_visitor *visit, void *user,
                  vast_error *error) {
    intake *in = allocate(1, sizeof *in);
    *in = (intake){.w = w, .options = options, .visit = visit, .user = user};
    for (size_t i = 0; i < w->rules.count; i++)
        in->ruled[w->rules.items[i].species] = true;
    const table_options how = {.encoding = options->encoding,
                               .layer = options->layer,
                               .reads_points = true,
                               .x_column = PLANT_X,
                               .y_column = PLANT_Y};
    bool ok = choose_columns(in, error) && table_import(file, &how, in->columns, COLUMNS, read_row, in, error) &&
              (in->count ||
               fail(error, in->placeless ? "%s has no row with a place" : "%s has a header but no plants", file));
    if (ok && in->scattered == in->count)
        ok = fail(error,
                  "%s lists only scattered plants, which this world's rules grow already; to place them in their "
                  "stead, first `vast remove WORLD rule NAME`",
                  file);
    if (ok && in->scattered)
        notice("%zu row%s skipped, as scattered plants that this world's rules grow already", in->scattered,
               in->scattered > 1 ? "s are" : " is");
    if (ok && in->placeless)
        notice("%zu row%s with no place %s skipped", in->placeless, in->placeless > 1 ? "s" : "",
               in->placeless > 1 ? "are" : "is");
    if (ok && in->stretched)
        notice("%zu plants have a scale for each axis, and take the one along their height", in->stretched);
    geo_route_close(&in->route);
    free(in->chosen_names);
    free(in->crs);
    free(in);
    return ok;
}
