#include "world/import/plant_table.h"
#include "base/number.h"
#include "world/geo/crs.h"

#include <string.h>

enum { X, Y, Z, W };
// A game engine's columns follow a map's: rotations about its axes or a quaternion, and a scale along each axis.
enum { ROTATION = PLANT_COLUMNS, STRETCH = ROTATION + 4, COLUMNS = STRETCH + 3, SPECIES_GUESSES = 4096 };

#define LONGITUDE "lon,long,lng,longitude,decimal_longitude"
#define GEOMETRY "wkt,geometry,geom,the_geom"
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

static const table_column map_columns[COLUMNS] = {
    {"x",
     "easting,east," POSITION(x) ",point_x,x_coord,x_coordinate,utm_x,utm_e,utm_easting,gx," LONGITUDE "," GEOMETRY,
     true},
    {"y",
     "northing,north," POSITION(
         y) ",point_y,y_coord,y_coordinate,utm_y,utm_n,utm_northing,gy,lat,latitude,decimal_latitude," GEOMETRY,
     true},
    {"elevation", "elevation,elev,altitude,alt," POSITION(z) ",point_z", false},
    {"above_ground", "above_ground", false},
    {"yaw", "yaw,rotation_yaw,rot_yaw,heading,rotation", false},
    {"pitch", "pitch,rotation_pitch,rot_pitch", false},
    {"roll", "roll,rotation_roll,rot_roll", false},
    {"scale", "scale", false},
    {"species",
     "species,species_name,species_code,sp,spp,scientific_name,common_name,prefab,prototype,static_mesh,mesh", false},
    {"id", "id", false},
    {"rot_x", TURN(x), false},
    {"rot_y", TURN(y), false},
    {"rot_z", TURN(z), false},
    {"rot_w", TURN(w), false},
    {"scale_x", SIZE(x), false},
    {"scale_y", SIZE(y), false},
    {"scale_z", SIZE(z), false}};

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
    size_t count, stretched;
    uint16_t guesses[SPECIES_GUESSES]; // By a hash of its name, the species that was last found.
} intake;

// In --columns, x, y and z are the axes of the table, and the rest are the labels of the columns.
static bool choose_column(intake *in, char *pair, vast_error *error) {
    char *name = strchr(pair, '=');
    if (name)
        *name++ = 0;
    const char up[] = {"xyz"[in->axes->up], 0};
    for (size_t i = 0; name && *name && i < COLUMNS; i++)
        if (table_header_is(pair, in->columns[i].label) || (i == PLANT_ELEVATION && table_header_is(pair, up))) {
            in->columns[i].names = name;
            in->chosen[i] = true;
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
    memcpy(in->columns, map_columns, sizeof map_columns);
    if (in->axes != map_axes) {
        in->columns[PLANT_X] = (table_column){labels[in->axes->east], positions[in->axes->east], true};
        in->columns[PLANT_Y] = (table_column){labels[in->axes->north], positions[in->axes->north], true};
        in->columns[PLANT_ELEVATION].names = positions[in->axes->up];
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
    if (!in->options->axes && !in->options->crs && table_header_is(row->headers[PLANT_X], POSITION(x)) &&
        table_header_is(row->headers[PLANT_Y], POSITION(y)) &&
        table_header_is(row->headers[PLANT_ELEVATION], POSITION(z)) && !in->chosen[PLANT_ELEVATION])
        return fail(error, "with columns x, y and z, either y or z may be up; give --axes map, gltf, unity or unreal");
    if (in->axes == map_axes && has_euler_columns(row) && !row->headers[PLANT_YAW])
        return fail(error, "a map has no order for turns about x, y and z; give --axes, or --columns yaw=NAME");
    if (row->headers[ROTATION + W] &&
        !(row->headers[ROTATION + X] && row->headers[ROTATION + Y] && row->headers[ROTATION + Z]))
        return fail(error, "\"%s\" is part of a quaternion, which needs x, y, z and w", row->headers[ROTATION + W]);
    if (*row->unread)
        notice("these columns are not read (see --columns): %s", row->unread);
    return true;
}

static bool choose_crs(intake *in, const table_row *row, const map_plant *first, vast_error *error) {
    world *w = in->w;
    const char *header = row->headers[PLANT_X];
    if (in->options->crs || table_header_is(header, LONGITUDE))
        TRY(geo_crs_from_epsg(in->options->crs ? in->options->crs : "EPSG:4326", &in->crs, error));
    else if (w->terrain_crs && in->axes == map_axes)
        in->crs = memory_granted(strdup(w->terrain_crs));
    if (in->crs && geo_crs_unit_m(in->crs) == 0 && !(fabs(first->x) <= 360 && fabs(first->y) <= 90))
        return fail(error, "%.10g, %.10g is not a longitude and a latitude; give its CRS with --crs", first->x,
                    first->y);
    bool had_crs = w->crs;
    if (in->crs && !w->crs)
        TRY(geo_crs_for_map(in->crs, first->x, first->y, &w->crs, error));
    TRY(geo_route_open(&in->route, in->crs, w->crs, error));
    return !in->route.transform || had_crs || !w->has_map ||
           fail(error, "the plants must be projected, but this world has no CRS to project them to; give them in its "
                       "own metres, or import its terrain with --crs");
}

static void choose_units(intake *in, const table_row *row) {
    for (size_t i = 0; i < COLUMNS; i++) {
        double named = table_unit(row, i);
        in->units[i] = named > 0 ? named : i <= PLANT_ABOVE_GROUND ? in->axes->unit_m : 1;
    }
    if (!in->crs || in->axes != map_axes)
        return;
    // A CRS has a unit of its own.
    in->units[PLANT_X] = in->units[PLANT_Y] = 1;
    double unit_m = geo_crs_unit_m(in->crs);
    if (unit_m > 0 && unit_m != 1 && row->headers[PLANT_ELEVATION] && table_unit(row, PLANT_ELEVATION) == 0)
        notice("the CRS is not in metres, but \"%s\" is taken to be; for feet, end its header in (ft)",
               row->headers[PLANT_ELEVATION]);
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

static bool read_species(intake *in, const table_row *row, map_plant *plant, vast_error *error) {
    const char *name = *row->fields[PLANT_SPECIES] ? table_text(row->fields[PLANT_SPECIES])
                       : in->options->species      ? in->options->species
                                                   : "tree";
    uint16_t *guess = &in->guesses[vast_hash(0, name, strlen(name)) % SPECIES_GUESSES];
    size_t species = *guess;
    size_t known = in->w->species.count;
    if (species >= known || strcmp(in->w->species.items[species].name, name) != 0)
        TRY(world_species_named(in->w, name, &species, error));
    for (size_t i = 0; species == known && i < known; i++)
        if (strcasecmp(in->w->species.items[i].name, name) == 0)
            notice("\"%s\" and \"%s\" are two species", in->w->species.items[i].name, name);
    plant->species = *guess = (uint16_t)species;
    return true;
}

// An id starts with a letter, so that no spreadsheet takes it for a number and rounds it.
static uint64_t id_from_hash(uint64_t hash) {
    return hash | UINT64_C(0xc) << 60;
}

uint64_t plant_next_id(uint64_t id) {
    return id_from_hash(vast_hash(0, &id, sizeof id));
}

// Dividing by 100 gives the double nearest to the decimal, which multiplying by 0.01 does not.
static double in_metres(double length, double unit_m) {
    return unit_m == 0.01 ? length / 100 : length * unit_m;
}

// A GIS may write x and y in one column, as POINT (x y), and with them the elevation of a row that has no other.
static bool read_point(table_row *row, map_plant *plant, vast_error *error) {
    const char *text = row->fields[PLANT_X];
    row->fields[PLANT_X] = row->fields[PLANT_Y] = "0";
    TRY(plant_from_row(row, plant, error));
    double point[3];
    if (!geo_parse_point(text, point))
        return fail(error, "\"%s\" is \"%.60s\", and not a point such as POINT (1 2)", row->headers[PLANT_X], text);
    plant->x = point[X], plant->y = point[Y];
    if (!isnan(point[Z]) && !*row->fields[PLANT_ELEVATION] && !*row->fields[PLANT_ABOVE_GROUND])
        plant->height = point[Z], plant->grounded = false;
    return true;
}

static bool read_row(void *user, table_row *row, vast_error *error) {
    intake *in = user;
    map_plant plant = {0};
    TRY((row->headers[PLANT_X] == row->headers[PLANT_Y] ? read_point : plant_from_row)(row, &plant, error));
    // The first row decides what the coordinates mean.
    if (in->count++ == 0) {
        TRY(check_header(in, row, error) && choose_crs(in, row, &plant, error));
        choose_units(in, row);
    }
    plant.x = in_metres(plant.x, in->units[PLANT_X]);
    plant.y = in_metres(plant.y, in->units[PLANT_Y]) * in->axes->north_sign;
    plant.height = in_metres(plant.height, in->units[plant.grounded ? PLANT_ABOVE_GROUND : PLANT_ELEVATION]);
    TRY(geo_route_apply(&in->route, &plant.x, &plant.y, error));
    // The last digits of a projection differ between machines, and would change the line and the id.
    if (in->route.transform) {
        plant.x = round(plant.x * 1e4) / 1e4;
        plant.y = round(plant.y * 1e4) / 1e4;
    }
    TRY(read_rotation(in, row, &plant, error) && read_stretch(in, row, &plant, error) && plant_check(&plant, error) &&
        read_species(in, row, &plant, error));
    // A survey's own numbering is no id: two surveys would clash.
    bool named = key_parse(row->fields[PLANT_ID], &plant.id, error);
    const double place[] = {plant.x + 0.0, plant.y + 0.0, plant.height + 0.0};
    if (!named)
        plant.id = id_from_hash(vast_hash(in->w->species.items[plant.species].key, place, sizeof place));
    world_anchor(in->w, plant.x, plant.y);
    return in->visit(in->user, &plant, named, error);
}

bool import_table(world *w, const char *file, const plant_options *options, plant_visitor *visit, void *user,
                  vast_error *error) {
    intake *in = allocate(1, sizeof *in);
    *in = (intake){.w = w, .options = options, .visit = visit, .user = user};
    bool ok = choose_columns(in, error) && table_read(file, in->columns, COLUMNS, read_row, in, error) &&
              (in->count || fail(error, "%s has a header but no plants", file));
    if (ok && in->stretched)
        notice("%zu plants have a scale for each axis, and take the one along their height", in->stretched);
    geo_route_close(&in->route);
    free(in->chosen_names);
    free(in->crs);
    free(in);
    return ok;
}
