// A folder gives its placed plants just as they were imported. All others are as the game gets them.
#include "base/atomic_file.h"
#include "world/export/standing.h"

#include <inttypes.h>
#include <string.h>

// Some 2 GB of text.
#define MOST_SCATTERED 2e7
#define MOST_CELLS 1e6

static const char *const placer_names[] = {
    [PLACED_BY_DESIGNER] = "designer", [PLACED_BY_RULE] = PLANT_PLACED_BY_RULE, [PLACED_BY_PLAYER] = "player"};

typedef struct table {
    exporting *e;
    FILE *out;
    world *w; // NULL for a pack.
    ARRAY(char *) names;
    geo_route route; // For --crs.
    bool with_placer;
    map_plants imported;
    standing_plants standing;
    size_t counts[COUNT_OF(placer_names)];
} table;

static void add_name(table *t, const char *name) {
    PUSH(t->names, memory_granted(strndup(name, WORLD_NAME_SIZE - 1)));
}

static bool name_species(table *t, vast_error *error) {
    const vast_pack_info *info = t->e->info;
    for (size_t i = 0; i < info->species_count; i++) {
        const vast_model *m = NULL;
        if (t->w && (t->w->species.count != info->species_count || t->w->species.items[i].key != info->species_keys[i]))
            return fail(error, "%s changed while it was being exported; try again", t->e->target);
        TRY(t->w || vast_pack_model(t->e->pack, i, VAST_AXES_Y_UP, &m, error) == VAST_OK);
        add_name(t, t->w ? t->w->species.items[i].name : m->name);
    }
    return true;
}

// A float has no more digits than these to give.
static double tidy(double value) {
    return round(value * 1e4) / 1e4;
}

// An area of longitudes and latitudes is no box on the map.
static bool is_in_area(const exporting *e, double x, double y) {
    const double *area = e->options->area;
    return !e->places.from_map.transform || (x >= area[0] && y >= area[1] && x <= area[2] && y <= area[3]);
}

// `ground_m` is NaN if it is not known yet.
static bool write_plant(table *t, const vast_cell_key *cell, map_plant plant, placer by, double ground_m,
                        vast_error *error) {
    exporting *e = t->e;
    double x_m = export_unwrap(e, plant.x - e->info->map_x), z_m = e->info->map_y - plant.y;
    if (e->cropped && !area_holds(&e->area, x_m, z_m))
        return true;
    if (x_m != plant.x - e->info->map_x)
        plant.x = tidy(e->info->map_x + x_m);
    double x = plant.x, y = plant.y;
    TRY((!e->cropped && e->options->crs) || coords_from_map(&e->places, &x, &y, error));
    if (e->cropped && !is_in_area(e, x, y))
        return true;
    if (e->options->crs)
        TRY(geo_route_apply(&t->route, &plant.x, &plant.y, error));
    else if (e->places.kind == COORDS_LAND)
        plant.x = tidy(x), plant.y = tidy(y);
    else
        plant.x = x, plant.y = y;
    TRY(!plant.grounded || !isnan(ground_m) || land_reader_height(&e->ground, x_m, z_m, &ground_m, error));
    key_text id = key_field(plant.id);
    fprintf(t->out, "%s,", id.text);
    table_write_text(t->out, t->names.items[plant.species]);
    plant_numbers_write(t->out, &plant, ground_m);
    if (t->with_placer)
        fprintf(t->out, ",%s,%" PRId64 ",%" PRId64, placer_names[by], cell->x, cell->z);
    fputc('\n', t->out);
    t->counts[by]++;
    return true;
}

static bool write_standing(table *t, const vast_cell_key *cell, const standing_plant *p, vast_error *error) {
    const vast_pack_info *info = t->e->info;
    bool scattered = p->placer == PLACED_BY_RULE;
    map_plant plant = {.id = p->id,
                       .x = tidy(info->map_x + p->place.x),
                       .y = tidy(info->map_y - p->place.z),
                       .height = scattered ? 0 : tidy(p->place.y),
                       .scale = fmax(tidy(p->scale), 1.0 / 256),
                       .species = p->species,
                       .grounded = scattered || p->grounded};
    plant_turn(&plant, p->rotation);
    return write_plant(t, cell, plant, p->placer, scattered ? p->place.y : NAN, error);
}

static bool write_cell(table *t, const vast_cell_key *key, vast_error *error) {
    exporting *e = t->e;
    t->imported.count = t->standing.count = 0;
    TRY((t->w && !t->with_placer) || standing_read(e, key, e->options->scattered, &t->standing, error));
    size_t designed = 0;
    while (t->w && designed < t->standing.count && t->standing.items[designed].placer == PLACED_BY_DESIGNER)
        designed++;
    TRY(!t->w || cell_read(t->w, key, &t->imported, error));
    for (size_t i = 0; i < t->imported.count; i++)
        if (!e->save || standing_has(t->standing.items, designed, t->imported.items[i].id))
            TRY(write_plant(t, key, t->imported.items[i], PLACED_BY_DESIGNER, NAN, error));
    for (size_t i = designed; i < t->standing.count; i++)
        TRY(write_standing(t, key, &t->standing.items[i], error));
    return true;
}

// By default it is the CRS that an import into this world would take for granted.
static bool choose_crs(table *t, vast_error *error) {
    const vast_pack_info *info = t->e->info;
    const char *asked = t->e->options->crs;
    if (!asked && *info->terrain_crs && t->e->places.kind == COORDS_TERRAIN)
        notice("x and y are as in the terrain's file, and not in metres; see --coords and --crs, here and on import");
    if (!asked)
        return true;
    if (!*info->crs)
        return fail(error, "the world has no CRS, so --crs does not apply");
    char *named = NULL;
    bool ok = geo_crs_from_epsg(asked, &named, error) && geo_route_open(&t->route, info->crs, named, error);
    free(named);
    return ok;
}

static void report(const table *t) {
    const exporting *e = t->e;
    path scattered = {0}, planted = {0};
    if (e->options->scattered)
        scattered = path_format(", %zu scattered", t->counts[PLACED_BY_RULE]);
    if (e->save)
        planted = path_format(", %zu planted by the player", t->counts[PLACED_BY_PLAYER]);
    notice("%zu placed plants%s%s%s", t->counts[PLACED_BY_DESIGNER], scattered.text, planted.text,
           e->info->rule_count && !e->options->scattered ? "; --scattered lists the scattered ones too" : "");
}

static bool write_table(table *t, vast_error *error) {
    exporting *e = t->e;
    TRY(name_species(t, error) && choose_crs(t, error));
    t->with_placer = e->options->scattered || e->save;
    // With z for y, the table cannot be taken for one of the map's coordinates.
    fputs(e->places.kind == COORDS_LAND && !e->options->crs ? PLANT_LAND_HEADER : PLANT_HEADER, t->out);
    fputs(t->with_placer ? "," PLANT_PLACED_BY ",cell_x,cell_z\n" : "\n", t->out);
    cell_keys cells = standing_cells(e, e->options->scattered, 0);
    bool ok = true;
    for (size_t i = 0; ok && i < cells.count && !ferror(t->out); i++)
        ok = write_cell(t, &cells.items[i], error);
    free(cells.items);
    return ok;
}

static bool check_size(const exporting *e, vast_error *error) {
    if (!e->options->scattered || !e->info->rule_count)
        return true;
    if (!e->cropped && !e->info->layout->rows)
        return fail(error, "the land has no end, and nor have its scattered plants; choose a part with --area W,S,E,N");
    standing_load load = standing_estimate(e, 0);
    return (load.plants <= MOST_SCATTERED && load.cells <= MOST_CELLS) ||
           fail(error,
                "up to %.0f scattered plants in %.0f cells is past the limit of %.0f plants or %.0f cells; choose a "
                "smaller part with --area W,S,E,N",
                load.plants, load.cells, MOST_SCATTERED, MOST_CELLS);
}

bool export_plants(exporting *e, vast_error *error) {
    atomic_file f;
    TRY(check_size(e, error) && atomic_file_open(&f, e->file, error));
    world w;
    table t = {.e = e, .out = f.out, .w = is_folder(e->target) ? &w : NULL};
    bool ok =
        atomic_file_finish(&f, (!t.w || world_open(&w, e->target, false, error)) && write_table(&t, error), error);
    if (ok)
        report(&t);
    if (t.w)
        world_close(&w);
    for (size_t i = 0; i < t.names.count; i++)
        free(t.names.items[i]);
    free(t.names.items);
    free(t.imported.items);
    free(t.standing.items);
    geo_route_close(&t.route);
    return ok;
}
