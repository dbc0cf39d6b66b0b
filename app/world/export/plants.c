// A folder gives its plants just as they were imported. A pack gives them as the game gets them.
#include "base/atomic_file.h"
#include "world/cells/cells.h"
#include "world/export/export.h"
#include "world/geo/crs.h"

#include <string.h>

typedef struct table {
    exporting *e;
    FILE *out;
    world *w; // NULL for a pack.
    ARRAY(char *) names;
    geo_route route;
    map_plants plants;
    size_t count;
} table;

static void add_name(table *t, const char *name) {
    PUSH(t->names, memory_granted(strndup(name, WORLD_NAME_SIZE - 1)));
}

static bool name_species(table *t, vast_error *error) {
    for (size_t i = 0; t->w && i < t->w->species.count; i++)
        add_name(t, t->w->species.items[i].name);
    for (size_t i = 0; !t->w && i < t->e->info->species_count; i++) {
        const vast_model *m;
        TRY_VAST(vast_pack_model(t->e->pack, i, VAST_AXES_Y_UP, &m, error));
        add_name(t, m->name);
    }
    return true;
}

// A float has no more digits than these to give.
static double tidy(double value) {
    return round(value * 1e4) / 1e4;
}

static bool read_packed(table *t, const vast_cell_key *key, vast_error *error) {
    const vast_pack_info *info = t->e->info;
    vast_placed placed = {0};
    TRY_VAST(t->e->ground.source.placed(t->e->ground.source.user, key, &placed, error));
    for (size_t i = 0; i < placed.count; i++) {
        const vast_placement *p = &placed.plants[i];
        if (p->species >= t->names.count)
            return fail(error, "%s is damaged: a plant has no species", t->e->target);
        map_plant plant = {.id = p->id,
                           .x = tidy(info->map_x + (double)key->x * info->layout->cell_m + p->pos.x),
                           .y = tidy(info->map_y - (double)key->z * info->layout->cell_m - p->pos.z),
                           .height = tidy(p->pos.y),
                           .scale = p->scale != 0 ? fmax(tidy(p->scale), 1.0 / 256) : 1,
                           .species = p->species,
                           .grounded = i < placed.grounded_count};
        plant_turn(&plant, (vast_dquat){p->rotation.x, p->rotation.y, p->rotation.z, p->rotation.w});
        PUSH(t->plants, plant);
    }
    return true;
}

static bool write_plant(table *t, map_plant plant, vast_error *error) {
    exporting *e = t->e;
    double x_m = plant.x - e->info->map_x, z_m = e->info->map_y - plant.y, ground_m = 0;
    if (e->cropped && !area_holds(&e->area, x_m, z_m))
        return true;
    TRY(!plant.grounded || !e->info->layout->columns || land_reader_height(&e->ground, x_m, z_m, &ground_m, error));
    TRY(geo_route_apply(&t->route, &plant.x, &plant.y, error));
    key_text id = key_field(plant.id);
    fprintf(t->out, "%s,", id.text);
    table_write_text(t->out, t->names.items[plant.species]);
    plant_numbers_write(t->out, &plant, ground_m);
    fputc('\n', t->out);
    t->count++;
    return true;
}

// By default it is the CRS that an import into this world would take for granted.
static bool choose_crs(table *t, vast_error *error) {
    const vast_pack_info *info = t->e->info;
    const char *asked = t->e->options->crs;
    if (asked && !*info->crs)
        return fail(error, "the world has no CRS, so --crs does not apply");
    char *named = NULL;
    bool ok = (!asked || geo_crs_from_epsg(asked, &named, error)) &&
              geo_route_open(&t->route, info->crs, asked ? named : info->terrain_crs, error);
    free(named);
    if (!asked && *info->terrain_crs)
        notice("x and y are as in the terrain's file, and not in metres; see --crs, here and on import");
    return ok;
}

static bool write_table(table *t, vast_error *error) {
    exporting *e = t->e;
    TRY(name_species(t, error) && choose_crs(t, error));
    fputs(PLANT_LINE_HEADER, t->out);
    size_t count;
    const vast_pack_entry *entries = vast_pack_entries(e->pack, &count);
    for (const vast_pack_entry *cell = entries; cell < entries + count; cell++) {
        if (!cell->plant_count || (e->cropped && !export_wants_cell(e, &cell->key, 0)))
            continue;
        t->plants.count = 0;
        TRY(t->w ? cell_read(t->w, &cell->key, &t->plants, error) : read_packed(t, &cell->key, error));
        for (size_t i = 0; i < t->plants.count; i++)
            TRY(write_plant(t, t->plants.items[i], error));
    }
    notice("%zu placed plants%s", t->count, e->info->rule_count ? "; scattered ones are not listed" : "");
    return true;
}

bool export_plants(exporting *e, vast_error *error) {
    atomic_file f;
    TRY(atomic_file_open(&f, e->file, error));
    world w;
    table t = {.e = e, .out = f.out, .w = is_folder(e->target) ? &w : NULL};
    bool ok =
        atomic_file_finish(&f, (!t.w || world_open(&w, e->target, false, error)) && write_table(&t, error), error);
    if (t.w)
        world_close(&w);
    for (size_t i = 0; i < t.names.count; i++)
        free(t.names.items[i]);
    free(t.names.items);
    free(t.plants.items);
    geo_route_close(&t.route);
    return ok;
}
