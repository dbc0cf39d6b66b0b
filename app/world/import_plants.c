#include "world/cells.h"
#include "world/geo.h"
#include "world/heightfield.h"
#include "world/import.h"

#include <math.h>
#include <string.h>

// How a table's columns and angles become a map's.
typedef struct axes {
    const char *name, *east_axis, *north_axis, *east, *north, *up;
    double unit_m, north_sign, yaw_sign, pitch_sign, roll_sign;
} axes;

static const axes known_axes[] = {
    {"map", "x", "y", "easting,east,x,px,lon,long,lng,longitude", "northing,north,y,py,lat,latitude",
     "elevation,elev,altitude,alt,z", 1, 1, 1, 1, 1},
    {"gltf", "x", "z", "x,pos_x,position_x", "z,pos_z,position_z", "y,pos_y,position_y", 1, -1, -1, 1, -1},
    {"unity", "x", "z", "x,pos_x,position_x", "z,pos_z,position_z", "y,pos_y,position_y", 1, 1, 1, -1, -1},
    {"unreal", "y", "x", "y,pos_y,location_y", "x,pos_x,location_x", "z,pos_z,location_z", 0.01, 1, 1, 1, 1},
};

typedef struct import {
    world *w;
    const plant_options *options;
    const axes *axes;
    table_column columns[PLANT_ID];
    bool chosen[PLANT_ID]; // By --columns.
    char *chosen_names, *crs;
    geo_route route;
    map_plants plants;
} import;

// In --columns, x, y and z are the axes of the table, and the rest are the labels of the columns.
static bool choose_column(import *in, char *pair, vast_error *error) {
    char *name = strchr(pair, '=');
    if (name)
        *name++ = 0;
    const char *const axis_names[] = {in->axes->east, in->axes->north, in->axes->up};
    for (size_t i = 0; name && i < COUNT_OF(in->columns); i++)
        if (strlen(pair) == 1 ? i < COUNT_OF(axis_names) && table_header_is(pair, axis_names[i])
                              : strcmp(pair, in->columns[i].label) == 0) {
            in->columns[i].names = name;
            in->chosen[i] = true;
            return true;
        }
    return fail(error,
                "--columns takes pairs such as x=NAME, for x, y, z, elevation, above_ground, yaw, pitch, roll, scale "
                "and species; not \"%s\"",
                pair);
}

static bool choose_columns(import *in, vast_error *error) {
    for (size_t i = 0; i < COUNT_OF(known_axes); i++)
        if (strcmp(known_axes[i].name, in->options->axes ? in->options->axes : "map") == 0)
            in->axes = &known_axes[i];
    if (!in->axes)
        return fail(error, "--axes is map, gltf, unity or unreal, not \"%s\"", in->options->axes);
    const table_column usual[PLANT_ID] = {{in->axes->east_axis, in->axes->east, true},
                                          {in->axes->north_axis, in->axes->north, true},
                                          {"elevation", in->axes->up, false},
                                          {"above_ground", "above_ground", false},
                                          {"yaw", "yaw,heading", false},
                                          {"pitch", "pitch", false},
                                          {"roll", "roll", false},
                                          {"scale", "scale", false},
                                          {"species", "species,sp,species_name", false}};
    memcpy(in->columns, usual, sizeof usual);
    char *rest = in->chosen_names = in->options->columns ? strdup(in->options->columns) : NULL;
    while (rest)
        TRY(choose_column(in, strsep(&rest, ","), error));
    return true;
}

// The first row decides what the coordinates mean.
static bool choose_crs(import *in, const table_row *row, const map_plant *first, vast_error *error) {
    const plant_options *options = in->options;
    world *w = in->w;
    if (!options->axes && !options->crs && table_header_is(row->headers[PLANT_X], "x") &&
        table_header_is(row->headers[PLANT_Y], "y") && table_header_is(row->headers[PLANT_ELEVATION], "z") &&
        !in->chosen[PLANT_ELEVATION])
        return fail(error, "with columns x, y and z, either y or z may be up; give --axes map, gltf, unity or unreal");
    for (size_t i = 0; i < COUNT_OF(in->columns); i++)
        if (!row->headers[i] && in->chosen[i])
            return fail(error, "there is no column \"%s\"", in->columns[i].names);
    bool degrees = table_header_is(row->headers[PLANT_X], "lon,long,lng,longitude");
    if (options->crs || degrees)
        TRY(geo_crs_from_epsg(options->crs ? options->crs : "EPSG:4326", &in->crs, error));
    else if (w->terrain_crs && in->axes == known_axes)
        in->crs = strdup(w->terrain_crs);
    bool had_crs = w->crs;
    if (in->crs && !w->crs)
        TRY(geo_crs_for_map(in->crs, first->x, first->y, &w->crs, error));
    TRY(geo_route_open(&in->route, in->crs, w->crs, error));
    return !in->route.transform || had_crs || !w->has_map ||
           fail(error, "the plants must be projected, but this world has no CRS to project them to; give them in its "
                       "own metres");
}

static bool read_row(void *user, table_row *row, vast_error *error) {
    import *in = user;
    const axes *from = in->axes;
    map_plant plant = {0};
    size_t species;
    TRY(plant_from_row(row, &plant, error));
    if (!in->plants.count)
        TRY(choose_crs(in, row, &plant, error));
    plant.x *= from->unit_m;
    plant.y *= from->unit_m * from->north_sign;
    plant.height *= from->unit_m;
    plant.yaw *= from->yaw_sign;
    plant.pitch *= from->pitch_sign;
    plant.roll *= from->roll_sign;
    TRY(geo_route_apply(&in->route, &plant.x, &plant.y, error));
    const char *name = *row->fields[PLANT_SPECIES] ? row->fields[PLANT_SPECIES]
                       : in->options->species      ? in->options->species
                                                   : "tree";
    TRY(world_species_named(in->w, name, &species, error));
    plant.species = (uint32_t)species;
    plant.id = vast_hash(in->w->species.items[species].key,
                         (double[]){plant.x + 0.0, plant.y + 0.0, plant.height + 0.0}, 3 * sizeof(double));
    world_anchor(in->w, plant.x, plant.y);
    PUSH(in->plants, plant);
    return true;
}

static int compare_cells(const void *a, const void *b, void *w) {
    vast_cell_key first = plant_cell(w, a), second = plant_cell(w, b);
    if (first.z != second.z)
        return first.z < second.z ? -1 : 1;
    return first.x != second.x ? (first.x < second.x ? -1 : 1) : plant_compare_ids(a, b);
}

// A plant that is there already is replaced, so importing a file twice is importing it once.
static bool merge_cell(const world *w, map_plant *added, size_t count, size_t *replaced, vast_error *error) {
    // Stems that share a place get a chain of hashes.
    uint64_t shared = added[0].id;
    for (size_t i = 1; i < count; i++)
        if (added[i].id == shared)
            added[i].id = vast_hash(added[i - 1].id, &shared, sizeof shared);
        else
            shared = added[i].id;
    qsort(added, count, sizeof *added, plant_compare_ids);
    vast_cell_key key = plant_cell(w, added);
    map_plants all = {0};
    bool ok = cell_read(w, &key, &all, error);
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++)
        if (!bsearch(&all.items[i], added, count, sizeof *added, plant_compare_ids))
            all.items[kept++] = all.items[i];
    *replaced += all.count - kept;
    all.count = kept;
    for (size_t i = 0; i < count; i++)
        PUSH(all, added[i]);
    ok = ok && cell_write(w, &key, &all, error);
    free(all.items);
    return ok;
}

static bool report_strays(const import *in, vast_error *error) {
    vast_layout layout;
    TRY(heightfield_layout(in->w, &layout, error));
    size_t strays = 0;
    for (size_t i = 0; layout.columns && i < in->plants.count; i++) {
        double column = (in->plants.items[i].x - in->w->map_x - layout.corner_x_m) / layout.spacing_m,
               row = (in->w->map_y - in->plants.items[i].y - layout.corner_z_m) / layout.spacing_m;
        strays +=
            column < -0.5 || row < -0.5 || column > (double)layout.columns - 0.5 || row > (double)layout.rows - 0.5;
    }
    if (strays)
        notice("%zu plants lie off the terrain, and are kept at the height of its edge%s", strays,
               strays == in->plants.count ? "; are they in another CRS (see --crs)?" : "");
    return true;
}

static bool add_plants(import *in, const char *file, vast_error *error) {
    TRY(choose_columns(in, error) && table_read(file, in->columns, COUNT_OF(in->columns), read_row, in, error));
    if (!in->plants.count)
        return fail(error, "%s has a header but no plants", file);
    map_plant *plants = in->plants.items;
    size_t cells = 0, replaced = 0;
    qsort_r(plants, in->plants.count, sizeof *plants, compare_cells, in->w);
    for (size_t start = 0, end = 1; start < in->plants.count; end++) {
        vast_cell_key key = plant_cell(in->w, &plants[start]),
                      next = end < in->plants.count ? plant_cell(in->w, &plants[end]) : (vast_cell_key){0};
        if (memcmp(&key, &next, sizeof key) == 0)
            continue;
        TRY(merge_cell(in->w, plants + start, end - start, &replaced, error));
        start = end;
        cells++;
    }
    notice("%zu plants in %zu cells", in->plants.count, cells);
    if (replaced)
        notice("%zu of them were there already", replaced);
    return report_strays(in, error);
}

bool import_plants(world *w, const char *file, const plant_options *options, vast_error *error) {
import in = {.w = w, .options = options };
    bool ok = add_plants(&in, file, error);
    geo_route_close(&in.route);
    free(in.chosen_names);
    free(in.crs);
    free(in.plants.items);
    return ok;
}
